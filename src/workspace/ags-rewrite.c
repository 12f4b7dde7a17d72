/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "workspace/ags-rewrite.h"

#include <glib/gi18n.h>

#include "base/ags-util.h"
#include "net/ags-error.h"
#include "workspace/ags-writer.h"

struct _AgsRewrite
{
  AgsCheckout *checkout;
  gboolean is_in_index;
  GPtrArray *edits;
  GPtrArray *staged; /* of one on the disk: what it does to the index too */
  GHashTable *permissions;
  GArray *reverted; /* the keys of changes in the journal */
};

static void
clear (gpointer data)
{
  AgsRewrite *self = data;

  g_object_unref (self->checkout);
  g_ptr_array_unref (self->edits);
  g_ptr_array_unref (self->staged);
  g_hash_table_unref (self->permissions);
  g_array_unref (self->reverted);
}

static AgsRewrite *
new_rewrite (AgsCheckout *checkout, gboolean is_in_index)
{
  AgsRewrite self = { g_object_ref (checkout),
                      is_in_index,
                      ags_file_edits_new (),
                      ags_file_edits_new (),
                      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL),
                      g_array_new (FALSE, FALSE, sizeof (gint64)) };

  return g_rc_box_dup (sizeof self, &self);
}

static const AgsGit *
get_git (AgsRewrite *self)
{
  return ags_checkout_get_git (self->checkout);
}

static gboolean
write_files (AgsRewrite *self, GPtrArray *edits, GPtrArray *staged, GError **error)
{
  return ags_write_files (get_git (self), edits, staged, self->permissions,
                          ags_checkout_get_folders (self->checkout), error);
}

/* After a failure halfway, of which there would be no Undo. */
static void
roll_back (AgsRewrite *self)
{
  g_autoptr (AgsSnapshot) snapshot = ags_checkout_scan (self->checkout, NULL);
  g_autoptr (GHashTable) now =
      snapshot != NULL ? ags_tree_look_up (get_git (self), snapshot->work_tree, self->edits, NULL)
                       : NULL;
  g_autoptr (GPtrArray) back = ags_file_edits_new (), none = ags_file_edits_new ();

  for (guint i = 0; now != NULL && i < self->edits->len; i++)
    {
      const AgsFileEdit *edit = self->edits->pdata[i];

      if (g_str_equal (g_hash_table_lookup (now, edit->path), edit->after))
        ags_file_edits_add (back, edit->path, edit->after, edit->before);
    }
  write_files (self, back, none, NULL);
  ags_write_index (get_git (self), self->staged, FALSE, NULL);
}

/* Under a hold. The second checkpoint keeps a running turn from being blamed for it. */
static gboolean
carry_out (AgsRewrite *self, GError **error)
{
  g_autoptr (GError) failure = NULL;
  gboolean is_written = self->is_in_index
                            ? ags_write_index (get_git (self), self->edits, TRUE, &failure)
                            : write_files (self, self->edits, self->staged, &failure);
  g_autoptr (AgsSnapshot) after = NULL;

  /* Whatever else fails does so before it writes. */
  if (!self->is_in_index
      && (g_error_matches (failure, AGS_GIT_ERROR, AGS_GIT_ERROR_FAILED)
          || g_error_matches (failure, AGS_ERROR, AGS_ERROR_DROPPED)))
    roll_back (self);
  after = ags_checkout_mark (self->checkout, is_written && !self->is_in_index ? self->edits : NULL,
                             NULL);
  if (after == NULL && is_written && !self->is_in_index)
    ags_recorder_note_gap (ags_checkout_get_recorder (self->checkout));

  if (!is_written)
    g_propagate_error (error, g_steal_pointer (&failure));
  return is_written;
}

/* Or the next commit would hold what has just been taken out of the files. */
static gboolean
include_staged (AgsRewrite *self, const AgsSnapshot *snapshot, GError **error)
{
  g_autoptr (GHashTable) committed = NULL;
  g_autoptr (GHashTable) staged = NULL;
  guint n_losses = ags_git_count_losses (get_git (self));

  if (g_str_equal (snapshot->head_tree, snapshot->index_tree))
    return TRUE;

  committed = ags_tree_look_up (get_git (self), snapshot->head_tree, self->edits, error);
  staged = committed != NULL
               ? ags_tree_look_up (get_git (self), snapshot->index_tree, self->edits, error)
               : NULL;
  for (guint i = 0; staged != NULL && i < self->edits->len; i++)
    {
      const AgsFileEdit *edit = self->edits->pdata[i];
      const char *version = g_hash_table_lookup (staged, edit->path);
      g_autofree char *wanted = NULL;

      if (!g_str_equal (version, g_hash_table_lookup (committed, edit->path))
          && !ags_snapshot_has_conflict (snapshot, edit->path))
        wanted = ags_versions_merge (get_git (self), edit->before, version, edit->after, NULL);
      if (wanted != NULL && !g_str_equal (wanted, version))
        ags_file_edits_add (self->staged, edit->path, version, wanted);
    }
  return staged != NULL && ags_git_check_losses (get_git (self), n_losses, error);
}

static void
mark_reverted (AgsRewrite *self, gboolean is_reverted)
{
  AgsWrite *write = ags_write_new ();

  for (guint i = 0; i < self->reverted->len; i++)
    ags_write_reverted (write, g_array_index (self->reverted, gint64, i), is_reverted);
  ags_write_commit (write, ags_checkout_get_store (self->checkout), NULL, NULL, NULL);
  ags_checkout_note_journal (self->checkout);
}

/* Picks */

static void
clear_pick (gpointer data)
{
  AgsPick *pick = data;

  g_object_unref (pick->file);
  g_clear_pointer (&pick->hunks, g_array_unref);
}

/* From its old version to its new, or with @is_backward the other way. */
static void
add_whole_file (GPtrArray *edits, AgsListedFile *file, gboolean is_backward)
{
  gboolean is_renamed = !g_str_equal (file->path, file->old_path);
  const char *here = is_renamed ? "" : file->before;

  ags_file_edits_add (edits, file->path, is_backward ? file->after : here,
                      is_backward ? here : file->after);
  if (is_renamed)
    ags_file_edits_add (edits, file->old_path, is_backward ? "" : file->before,
                        is_backward ? file->before : "");
}

static gboolean
add_pick (AgsRewrite *self, AgsRewriteKind kind, const AgsPick *pick, GError **error)
{
  AgsListedFile *file = pick->file;
  g_autofree char *mixed = NULL;

  if (pick->hunks == NULL || !ags_rewrite_is_divisible (file))
    {
      add_whole_file (self->edits, file, kind != AGS_REWRITE_STAGE);
      return TRUE;
    }

  mixed = ags_versions_mix (get_git (self), &(AgsFileEdit){ file->path, file->before, file->after },
                            file->diff, pick->hunks, kind == AGS_REWRITE_STAGE, error);
  if (mixed != NULL)
    ags_file_edits_add (self->edits, file->path,
                        kind == AGS_REWRITE_STAGE ? file->before : file->after, mixed);
  return mixed != NULL;
}

/* Taking edits back */

/* Each path’s edits in order, with those that follow each other at once made into one. */
static GPtrArray *
group_by_path (GPtrArray *edits)
{
  g_autoptr (GHashTable) by_path = g_hash_table_new (g_str_hash, g_str_equal);
  GPtrArray *groups = g_ptr_array_new_with_free_func ((GDestroyNotify) g_ptr_array_unref);

  for (guint i = 0; i < edits->len; i++)
    {
      const AgsFileEdit *edit = edits->pdata[i];
      GPtrArray *group = g_hash_table_lookup (by_path, edit->path);
      AgsFileEdit *last = group != NULL ? group->pdata[group->len - 1] : NULL;

      if (group == NULL)
        {
          g_ptr_array_add (groups, group = ags_file_edits_new ());
          g_hash_table_insert (by_path, edit->path, group);
        }
      if (last != NULL && g_str_equal (last->after, edit->before))
        ags_set_string (&last->after, edit->after);
      else
        ags_file_edits_add (group, edit->path, edit->before, edit->after);
    }
  return groups;
}

/* Adds to @wanted what takes @edits back out of @tree, and to @conflicts what stands in the way. */
static gboolean
take_back (AgsRewrite *self, GPtrArray *wanted, const char *tree, GPtrArray *edits,
           GString *conflicts, GError **error)
{
  g_autoptr (GHashTable) now = ags_tree_look_up (get_git (self), tree, edits, error);
  g_autoptr (GPtrArray) groups = group_by_path (edits);

  for (guint i = 0; now != NULL && i < groups->len; i++)
    {
      GPtrArray *group = groups->pdata[i];
      const char *path = ((AgsFileEdit *) group->pdata[0])->path;
      g_autofree char *version = g_strdup (g_hash_table_lookup (now, path));
      g_autoptr (GError) failure = NULL;

      for (guint j = group->len; j > 0 && version != NULL; j--)
        {
          const AgsFileEdit *edit = group->pdata[j - 1];
          g_autofree char *ours = version;

          version = ags_versions_merge (get_git (self), edit->after, ours, edit->before, &failure);
        }

      if (failure != NULL && g_error_matches (failure, AGS_GIT_ERROR, AGS_GIT_ERROR_CONFLICT))
        g_string_append_printf (conflicts, "%s%s\n%s", conflicts->len > 0 ? "\n\n" : "", path,
                                failure->message);
      else if (version == NULL)
        {
          g_propagate_error (error, g_steal_pointer (&failure));
          return FALSE;
        }
      else if (!g_str_equal (version, g_hash_table_lookup (now, path)))
        ags_file_edits_add (wanted, path, g_hash_table_lookup (now, path), version);
    }
  return now != NULL;
}

static gboolean
check_conflicts (const GString *conflicts, GError **error)
{
  return conflicts->len == 0
         || ags_git_fail (error, AGS_GIT_ERROR_CONFLICT, "%s\n\n%s",
                          _ ("Later changes are in the way, so nothing was written."),
                          conflicts->str);
}

/* Adds to @self what puts each file back as it was before the first of @edits. */
static gboolean
restore (AgsRewrite *self, const char *tree, GPtrArray *edits, GError **error)
{
  g_autoptr (GPtrArray) net = ags_file_edits_join (edits);
  g_autoptr (GHashTable) now = ags_tree_look_up (get_git (self), tree, net, error);

  for (guint i = 0; now != NULL && i < net->len; i++)
    {
      const AgsFileEdit *edit = net->pdata[i];

      if (!g_str_equal (g_hash_table_lookup (now, edit->path), edit->before))
        ags_file_edits_add (self->edits, edit->path, g_hash_table_lookup (now, edit->path),
                            edit->before);
    }
  return now != NULL;
}

/* What @session changed in the turn of that execution and since, and still stands. */
static GPtrArray *
list_changes (const AgsJournal *journal, AgsSession *session, const char *execution_id)
{
  g_autoptr (GHashTable) turns = g_hash_table_new (NULL, NULL);
  GPtrArray *changes = g_ptr_array_new ();

  for (guint i = 0; i < journal->turns->len; i++)
    {
      AgsTurnRecord *turn = journal->turns->pdata[i];

      if (ags_turn_record_is_of (turn, session)
          && (g_hash_table_size (turns) > 0 || g_strcmp0 (turn->execution_id, execution_id) == 0))
        g_hash_table_add (turns, turn);
    }

  for (guint i = 0; i < journal->changes->len; i++)
    {
      AgsChangeRecord *change = journal->changes->pdata[i];

      if (g_hash_table_contains (turns, change->turn) && !change->is_reverted)
        g_ptr_array_add (changes, change);
    }
  return changes;
}

static AgsRewrite *
work_out_revert (AgsCheckout *checkout, GPtrArray *changes, const AgsSnapshot *snapshot,
                 const AgsRevertChoice *choice, GString *conflicts, GError **error)
{
  g_autoptr (AgsRewrite) self = new_rewrite (checkout, FALSE);
  g_autoptr (GPtrArray) edits = ags_file_edits_new ();

  for (guint i = 0; i < changes->len; i++)
    {
      const AgsChangeRecord *change = changes->pdata[i];
      g_autofree char *shown = g_utf8_make_valid (change->path, -1);

      if ((change->certainty == AGS_CERTAINTY_DOUBTFUL && choice->reach != AGS_REVERT_ALL_FILES)
          || ags_strv_has (choice->spared, shown))
        continue;

      ags_file_edits_add (edits, change->path, change->before, change->after);
      g_array_append_val (self->reverted, change->key);
    }

  return (choice->reach == AGS_REVERT_ALL_FILES
              ? restore (self, snapshot->work_tree, edits, error)
              : take_back (self, self->edits, snapshot->work_tree, edits, conflicts, error))
             ? g_steal_pointer (&self)
             : NULL;
}

static AgsJournal *
mark_and_read (AgsCheckout *checkout, AgsSnapshot **snapshot, GError **error)
{
  *snapshot = ags_checkout_mark (checkout, NULL, error);
  return *snapshot != NULL
             ? ags_recorder_foresee (ags_checkout_get_recorder (checkout), *snapshot, error)
             : NULL;
}

GArray *
ags_picks_new (void)
{
  GArray *picks = g_array_new (FALSE, TRUE, sizeof (AgsPick));

  g_array_set_clear_func (picks, clear_pick);
  return picks;
}

gboolean
ags_rewrite_is_possible (AgsRewriteKind kind, AgsListedFile *file)
{
  if (kind != AGS_REWRITE_DISCARD)
    return file->stage == (kind == AGS_REWRITE_STAGE ? AGS_STAGE_UNSTAGED : AGS_STAGE_STAGED);

  return file->path != NULL && file->stage != AGS_STAGE_STAGED
         && ags_version_get_mode (file->before) != AGS_MODE_SUBMODULE
         && ags_version_get_mode (file->after) != AGS_MODE_SUBMODULE;
}

gboolean
ags_rewrite_is_divisible (AgsListedFile *file)
{
  /* To stage a part of a conflict would call all of it resolved. */
  return file->path != NULL && ags_version_is_file (file->before)
         && ags_version_is_file (file->after) && file->diff->lines->len > 0 && !file->is_conflicted
         && (file->stage != AGS_STAGE_UNSTAGED || g_str_equal (file->path, file->old_path));
}

AgsRewrite *
ags_rewrite_picks (AgsCheckout *checkout, AgsRewriteKind kind, GArray *picks, GError **error)
{
  g_autoptr (AgsRewrite) self = new_rewrite (checkout, kind != AGS_REWRITE_DISCARD);
  g_autoptr (GPtrArray) shown = ags_file_edits_new ();
  g_autoptr (AgsHold) hold = ags_checkout_hold (checkout, error);
  g_autoptr (AgsSnapshot) snapshot =
      hold != NULL ? ags_checkout_mark (checkout, NULL, error) : NULL;

  if (snapshot == NULL)
    return NULL;

  for (guint i = 0; i < picks->len; i++)
    {
      if (!add_pick (self, kind, &g_array_index (picks, AgsPick, i), error))
        return NULL;
      if (kind == AGS_REWRITE_STAGE)
        add_whole_file (shown, g_array_index (picks, AgsPick, i).file, TRUE);
    }

  if (!ags_check_versions (get_git (self),
                           self->is_in_index ? snapshot->index_tree : snapshot->work_tree,
                           self->edits, FALSE, error)
      || !ags_check_versions (get_git (self), snapshot->work_tree, shown, FALSE, error)
      || (!self->is_in_index && !include_staged (self, snapshot, error))
      || !carry_out (self, error))
    return NULL;
  return g_steal_pointer (&self);
}

AgsRevertPlan *
ags_rewrite_plan_revert (AgsCheckout *checkout, AgsSession *session, const char *execution_id,
                         GError **error)
{
  g_autoptr (GHashTable) presumed = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GHashTable) outcomes = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GString) conflicts = g_string_new (NULL);
  g_autoptr (AgsHold) hold = ags_checkout_hold (checkout, error);
  g_autoptr (AgsSnapshot) snapshot = NULL;
  g_autoptr (AgsJournal) journal = hold != NULL ? mark_and_read (checkout, &snapshot, error) : NULL;
  g_autoptr (GPtrArray) changes =
      journal != NULL ? list_changes (journal, session, execution_id) : NULL;
  g_autoptr (AgsRewrite) own =
      changes != NULL ? work_out_revert (
          checkout, changes, snapshot, &(AgsRevertChoice){ AGS_REVERT_OWN_FILES }, conflicts, error)
                      : NULL;
  g_autoptr (AgsRewrite) all =
      own != NULL ? work_out_revert (checkout, changes, snapshot,
                                     &(AgsRevertChoice){ AGS_REVERT_ALL_FILES }, NULL, error)
                  : NULL;
  AgsRevertPlan *plan;

  if (all == NULL)
    return NULL;

  plan = ags_revert_plan_new ();
  plan->is_by_hunk = TRUE;
  plan->conflicts = conflicts->len > 0 ? g_utf8_make_valid (conflicts->str, -1) : NULL;
  for (guint i = 0; i < changes->len; i++)
    if (((AgsChangeRecord *) changes->pdata[i])->certainty == AGS_CERTAINTY_PRESUMED)
      g_hash_table_add (presumed, ((AgsChangeRecord *) changes->pdata[i])->path);
  for (guint i = 0; i < own->edits->len; i++)
    {
      AgsFileEdit *edit = own->edits->pdata[i];

      g_hash_table_insert (outcomes, edit->path, edit->after);
      g_ptr_array_add (g_hash_table_contains (presumed, edit->path) ? plan->presumed : plan->own,
                       g_utf8_make_valid (edit->path, -1));
    }
  for (guint i = 0; i < all->edits->len; i++)
    {
      const AgsFileEdit *edit = all->edits->pdata[i];

      if (g_strcmp0 (g_hash_table_lookup (outcomes, edit->path), edit->after) != 0)
        g_ptr_array_add (plan->others, g_utf8_make_valid (edit->path, -1));
    }
  return plan;
}

AgsRewrite *
ags_rewrite_revert (AgsCheckout *checkout, AgsSession *session, const char *execution_id,
                    const AgsRevertChoice *choice, GError **error)
{
  g_autoptr (GString) conflicts = g_string_new (NULL);
  g_autoptr (AgsHold) hold = ags_checkout_hold (checkout, error);
  g_autoptr (AgsSnapshot) snapshot = NULL;
  g_autoptr (AgsJournal) journal = hold != NULL ? mark_and_read (checkout, &snapshot, error) : NULL;
  g_autoptr (GPtrArray) changes =
      journal != NULL ? list_changes (journal, session, execution_id) : NULL;
  g_autoptr (AgsRewrite) self =
      changes != NULL ? work_out_revert (checkout, changes, snapshot, choice, conflicts, error)
                      : NULL;

  if (self == NULL || !check_conflicts (conflicts, error) || !include_staged (self, snapshot, error)
      || !carry_out (self, error))
    return NULL;
  mark_reverted (self, TRUE);
  return g_steal_pointer (&self);
}

gboolean
ags_rewrite_undo (AgsRewrite *self, GError **error)
{
  g_autoptr (AgsRewrite) undoing = new_rewrite (self->checkout, self->is_in_index);
  g_autoptr (GString) conflicts = g_string_new (NULL);
  g_autoptr (AgsHold) hold = ags_checkout_hold (self->checkout, error);
  g_autoptr (AgsSnapshot) snapshot =
      hold != NULL ? ags_checkout_mark (self->checkout, NULL, error) : NULL;

  g_hash_table_unref (undoing->permissions);
  undoing->permissions = g_hash_table_ref (self->permissions);
  if (snapshot == NULL
      || !take_back (undoing, undoing->edits,
                     self->is_in_index ? snapshot->index_tree : snapshot->work_tree, self->edits,
                     conflicts, error)
      || !check_conflicts (conflicts, error)
      /* What is staged has moved on, if that conflicts. */
      || !take_back (undoing, undoing->staged, snapshot->index_tree, self->staged, conflicts, error)
      || !carry_out (undoing, error))
    return FALSE;

  /* Once is enough. */
  g_ptr_array_set_size (self->edits, 0);
  g_ptr_array_set_size (self->staged, 0);
  mark_reverted (self, FALSE);
  g_array_set_size (self->reverted, 0);
  return TRUE;
}

AgsRewrite *
ags_rewrite_ref (AgsRewrite *self)
{
  return g_rc_box_acquire (self);
}

void
ags_rewrite_unref (AgsRewrite *self)
{
  g_rc_box_release_full (self, clear);
}
