/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "workspace/ags-listing.h"

#include "base/ags-fiber.h"
#include "base/ags-util.h"
#include "workspace/ags-authorship.h"

#define USUAL_CONTEXT 3

typedef struct
{
  const AgsSnapshot *snapshot;
  AgsStage stage;
  GString *output;
  GPtrArray *files;
} Reading;

static AgsListedFile *
read_record (const GString *output, gsize *offset, GHashTable *diffs)
{
  const char *record = ags_git_next_field (output, offset);
  g_autofree char *before = NULL, *after = NULL, *name = NULL;
  g_autoptr (AgsChangedFile) blank = NULL;
  const char *old_path, *path;
  AgsListedFile *file;

  if (!ags_versions_read (record, &before, &after))
    return NULL;

  old_path = ags_git_next_field (output, offset) ?: "";
  path = strrchr (record, ' ')[1] == 'R' ? ags_git_next_field (output, offset) ?: "" : old_path;
  name = g_utf8_make_valid (path, -1);
  if (!g_hash_table_contains (diffs, name))
    blank = ags_changed_file_new_unchanged (name, "", 0);

  file = ags_listed_file_new (blank ?: g_hash_table_lookup (diffs, name));
  file->path = g_strdup (path);
  file->old_path = g_strdup (old_path);
  file->before = g_steal_pointer (&before);
  file->after = g_steal_pointer (&after);
  return file;
}

/* The records come first, and an empty one sets them apart from the patch. */
static gpointer
read_files (gpointer data)
{
  Reading *reading = data;
  const GString *output = reading->output;
  const char *gap = memmem (output->str, output->len, "\0\0", 2);
  g_autofree char *patch =
      gap != NULL ? g_utf8_make_valid (gap + 2, output->str + output->len - gap - 2) : NULL;
  g_autoptr (GPtrArray) diffs = g_ptr_array_new_with_free_func (g_object_unref);
  g_autoptr (GHashTable) by_name = g_hash_table_new (g_str_hash, g_str_equal);
  AgsListedFile *file;
  gsize offset = 0;

  ags_changed_files_read (diffs, patch ?: "", NULL);
  for (guint i = 0; i < diffs->len; i++)
    g_hash_table_insert (by_name, AGS_CHANGED_FILE (diffs->pdata[i])->path, diffs->pdata[i]);

  while ((file = read_record (output, &offset, by_name)) != NULL)
    {
      file->stage = reading->stage;
      file->is_conflicted = ags_snapshot_has_conflict (reading->snapshot, file->path);
      g_ptr_array_add (reading->files, file);
    }
  return NULL;
}

/* Of all files, or only @only. */
static GPtrArray *
compare (const AgsGit *git, Reading reading, const char *const *trees, AgsListedFile *only,
         guint context, GError **error)
{
  g_autofree char *option = g_strdup_printf ("-U%u", context);
  g_autoptr (GString) output = ags_git_run (
      git, NULL, error,
      "option=$1 old=$2 new=$3; shift 3\n"
      "git --literal-pathspecs diff-tree -r -M -z --raw -p \"$option\" \"$old\" \"$new\" -- \"$@\"",
      option, trees[0], trees[1], only != NULL ? only->path : NULL,
      only != NULL ? only->old_path : NULL, NULL);

  if (output == NULL)
    return NULL;

  reading.output = output;
  reading.files = g_ptr_array_new_with_free_func (g_object_unref);
  ags_fiber_run_in_thread (read_files, &reading);
  return reading.files;
}

static gboolean
add_files (GPtrArray *all, const AgsGit *git, const AgsListingRequest *request, Reading reading,
           const char *const *trees, GError **error)
{
  g_autoptr (GPtrArray) files = NULL;

  if (g_str_equal (trees[0], trees[1]))
    return TRUE;
  files = compare (git, reading, trees, NULL, USUAL_CONTEXT, error);

  for (guint i = 0; files != NULL && i < files->len; i++)
    {
      AgsListedFile *file = files->pdata[i];
      gpointer context = request->contexts != NULL
                             ? g_hash_table_lookup (request->contexts, file->diff->path)
                             : NULL;
      g_autoptr (GPtrArray) wider =
          context != NULL ? compare (git, reading, trees, file, GPOINTER_TO_UINT (context), NULL)
                          : NULL;

      g_ptr_array_add (all,
                       g_object_ref (wider != NULL && wider->len == 1 ? wider->pdata[0] : file));
    }
  return files != NULL;
}

/* One that is resolved as it was on our side still has to be staged. */
static gboolean
add_unchanged_conflicts (GPtrArray *files, const AgsGit *git, const AgsSnapshot *snapshot,
                         GError **error)
{
  g_autoptr (GHashTable) listed = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GPtrArray) missing = ags_file_edits_new ();
  g_autoptr (GHashTable) versions = NULL;

  for (guint i = 0; i < files->len; i++)
    if (AGS_LISTED_FILE (files->pdata[i])->is_conflicted)
      g_hash_table_add (listed, AGS_LISTED_FILE (files->pdata[i])->path);
  for (guint i = 0; i < snapshot->conflicted->len; i++)
    if (!g_hash_table_contains (listed, snapshot->conflicted->pdata[i]))
      ags_file_edits_add (missing, snapshot->conflicted->pdata[i], "", "");
  if (missing->len > 0
      && (versions = ags_tree_look_up (git, snapshot->work_tree, missing, error)) == NULL)
    return FALSE;

  for (guint i = 0; i < missing->len; i++)
    {
      const char *path = ((AgsFileEdit *) missing->pdata[i])->path;
      const char *version = g_hash_table_lookup (versions, path);
      g_autofree char *name = g_utf8_make_valid (path, -1);
      g_autoptr (AgsChangedFile) blank = ags_changed_file_new_unchanged (name, "", 0);
      AgsListedFile *file = ags_listed_file_new (blank);

      file->path = g_strdup (path);
      file->old_path = g_strdup (path);
      file->before = g_strdup (version);
      file->after = g_strdup (version);
      file->stage = AGS_STAGE_UNSTAGED;
      file->is_conflicted = TRUE;
      g_ptr_array_add (files, file);
    }
  return TRUE;
}

/* A turn’s files are shown as it left them, and a session’s as they are now. */
static GStrv
make_own_trees (const AgsGit *git, const AgsListingRequest *request, const AgsJournal *journal,
                const AgsSnapshot *snapshot, GError **error)
{
  g_autoptr (GPtrArray) edits = ags_file_edits_new ();
  g_autoptr (GPtrArray) net = NULL;
  g_autoptr (GHashTable) now = NULL;
  gboolean is_turn = request->scope == AGS_SCOPE_TURN;

  for (guint i = 0; i < journal->changes->len; i++)
    {
      const AgsChangeRecord *change = journal->changes->pdata[i];

      if (ags_turn_record_is_of (change->turn, request->session)
          && (is_turn ? g_strcmp0 (change->turn->execution_id, request->execution_id) == 0
                      : !change->is_reverted))
        ags_file_edits_add (edits, change->path, change->before, change->after);
    }

  net = ags_file_edits_join (edits);
  if (!is_turn && (now = ags_tree_look_up (git, snapshot->work_tree, net, error)) == NULL)
    return NULL;
  for (guint i = 0; now != NULL && i < net->len; i++)
    {
      AgsFileEdit *edit = net->pdata[i];

      ags_set_string (&edit->after, g_hash_table_lookup (now, edit->path));
    }
  return ags_trees_make (git, net, error);
}

static gboolean
add_scope (GPtrArray *files, AgsCheckout *checkout, const AgsListingRequest *request,
           const AgsJournal *journal, const AgsSnapshot *snapshot, GError **error)
{
  const AgsGit *git = ags_checkout_get_git (checkout);
  g_auto (GStrv) found = NULL;

  switch (request->scope)
    {
    case AGS_SCOPE_UNCOMMITTED:
      return add_files (files, git, request, (Reading){ snapshot, AGS_STAGE_STAGED },
                        (const char *[]){ snapshot->head_tree, snapshot->index_tree }, error)
             && add_files (files, git, request, (Reading){ snapshot, AGS_STAGE_UNSTAGED },
                           (const char *[]){ snapshot->index_tree, snapshot->work_tree }, error)
             && add_unchanged_conflicts (files, git, snapshot, error);
    case AGS_SCOPE_BRANCH:
      found = ags_checkout_find_base (checkout, snapshot);
      return add_files (
          files, git, request, (Reading){ snapshot },
          (const char *[]){ found != NULL ? found[1] : snapshot->head_tree, snapshot->work_tree },
          error);
    default:
      found = make_own_trees (git, request, journal, snapshot, error);
      return found != NULL
             && add_files (files, git, request, (Reading){ snapshot }, (const char *const *) found,
                           error);
    }
}

GPtrArray *
ags_listing_make (AgsCheckout *checkout, const AgsListingRequest *request, AgsSnapshot **snapshot,
                  GError **error)
{
  g_autoptr (GPtrArray) files = g_ptr_array_new_with_free_func (g_object_unref);
  guint n_losses = ags_git_count_losses (ags_checkout_get_git (checkout));
  g_autoptr (AgsJournal) journal = ags_checkout_read_journal (checkout, snapshot, error);

  if (journal == NULL || !add_scope (files, checkout, request, journal, *snapshot, error)
      || !ags_authorship_fill (ags_checkout_get_git (checkout), files, journal, request->session,
                               request->has_unseen_turns, error)
      || !ags_git_check_losses (ags_checkout_get_git (checkout), n_losses, error))
    return NULL;
  return g_steal_pointer (&files);
}
