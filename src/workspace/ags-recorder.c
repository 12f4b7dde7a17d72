/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "workspace/ags-recorder.h"

#include "base/ags-fiber.h"
#include "base/ags-util.h"
#include "workspace/ags-evidence.h"
#include "workspace/ags-excess.h"

#define REFS "refs/agent-shell/"

static const char hold_script[] = "git update-ref \"" REFS "$1/$2\" \"$2\"";

struct _AgsRecorder
{
  AgsStore *store;
  const AgsGit *git;
  const char *repository;

  gboolean is_loaded;
  char *tree;
  GPtrArray *left_out; /* of that, if it is known */
  gint64 marked_at;
  gint64 marking_at;
  GPtrArray *turns;
  GHashTable *excesses; /* since the last checkpoint; see find_excess () */
};

typedef void (*ChangeFunc) (AgsOpenTurn *turn, const AgsChangeRecord *change, gpointer data);

static GHashTable *
new_set (void)
{
  return g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
}

static void
free_turn (gpointer data)
{
  AgsOpenTurn *turn = data;

  ags_turn_record_free (turn->record);
  g_clear_object (&turn->session);
  g_clear_object (&turn->execution);
  g_free (turn->prefix);
  g_hash_table_unref (turn->settled);
  g_hash_table_unref (turn->settling);
  g_ptr_array_unref (turn->edits);
  g_free (turn);
}

static AgsOpenTurn *
add_turn (AgsRecorder *self, AgsTurnRecord *record)
{
  AgsOpenTurn *turn = g_new (AgsOpenTurn, 1);

  *turn = (AgsOpenTurn){ record, .settled = new_set (), .settling = new_set (),
                         .edits = ags_file_edits_new () };
  g_ptr_array_add (self->turns, turn);
  return turn;
}

static gboolean
load (AgsRecorder *self, GError **error)
{
  g_autoptr (AgsJournal) journal = ags_journal_read (self->store, self->git->folder, FALSE, error);

  for (guint i = 0; journal != NULL && i < journal->turns->len; i++)
    {
      const AgsTurnRecord *record = journal->turns->pdata[i];

      if (record->session_id == NULL)
        continue;
      if (record->marked_at >= self->marked_at)
        {
          self->marked_at = record->marked_at;
          ags_set_string (&self->tree, record->tree);
        }
      /* The app ended in the middle of it. */
      if (record->is_open)
        add_turn (self, g_ptr_array_steal_index (journal->turns, i--));
    }

  self->is_loaded = journal != NULL;
  return self->is_loaded;
}

static void
note_settled (AgsOpenTurn *turn)
{
  AgsKeyedList *parts = turn->execution != NULL ? ags_execution_get_parts (turn->execution) : NULL;

  for (guint i = 0; parts != NULL && i < ags_keyed_list_get_size (parts); i++)
    {
      const AgsPartRecord *part = ags_part_get_record (ags_keyed_list_get (parts, i));

      if (part->kind == AGS_PART_TOOL && part->state > AGS_PART_STATE_ACTIVE
          && !g_hash_table_contains (turn->settled, part->id))
        g_hash_table_add (turn->settling, g_strdup (part->id));
    }
}

/* Path → when it was last written, for those of @edits that are on the disk. */
static GHashTable *
read_times (AgsRecorder *self, GPtrArray *edits)
{
  GHashTable *times = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  g_autoptr (GString) found = ags_file_edits_survey (self->git, edits, "%C@", NULL);
  const char *record;

  for (gsize offset = 0; found != NULL && (record = ags_git_next_field (found, &offset)) != NULL;)
    {
      char *rest;
      gint64 time = (gint64) (g_ascii_strtod (record, &rest) * 1000);

      if (g_str_has_prefix (rest, " ./"))
        g_hash_table_insert (times, g_strdup (rest + strlen (" ./")),
                             g_memdup2 (&time, sizeof time));
    }
  return times;
}

/* NULL if its calls do not tell all that it may have done. */
static AgsEvidence *
gather_evidence (AgsOpenTurn *turn, GPtrArray *edits)
{
  AgsEvidence *evidence;

  if (turn->session == NULL || turn->execution == NULL || turn->is_unseen || turn->lacks_checkpoint)
    return NULL;

  evidence = ags_evidence_new (turn->execution, turn->settled,
                               ags_session_get_record (turn->session)->folder, turn->prefix);
  for (guint i = 0; i < edits->len; i++)
    ags_evidence_note_change (evidence, ((AgsFileEdit *) edits->pdata[i])->path);
  return evidence;
}

/* Review asks about the same files again whenever any file changes. */
static const char *
find_excess (AgsRecorder *self, AgsOpenTurn *turn, const AgsFileEdit *edit, AgsEvidence *evidence)
{
  g_autoptr (GPtrArray) diffs = ags_evidence_list_diffs (evidence, edit->path);
  g_autofree char *key =
      g_strdup_printf ("%s %u %s %s", turn->record->name, diffs->len, edit->after, edit->path);
  char *between;

  if (g_hash_table_lookup_extended (self->excesses, key, NULL, (gpointer *) &between))
    return between;

  between = ags_excess_find (self->git, edit, diffs);
  if (!ags_fiber_is_cancelled ())
    g_hash_table_insert (self->excesses, g_steal_pointer (&key), between);
  else
    g_clear_pointer (&between, g_free);
  return between;
}

/* What its editing tools do not report may be by a command, by hand, or by a formatter. */
static void
assign_edited (AgsRecorder *self, AgsOpenTurn *turn, const AgsFileEdit *edit, gint64 changed_at,
               AgsEvidence *evidence, ChangeFunc func, gpointer data)
{
  const char *between = find_excess (self, turn, edit, evidence);
  AgsChangeRecord change = { 0,           turn->record,       edit->path, edit->before,
                             edit->after, AGS_CERTAINTY_SHOWN };

  if (between != NULL
      && ags_evidence_judge_excess (evidence, edit->path, changed_at) == AGS_CLAIM_COMMAND)
    change.certainty = AGS_CERTAINTY_PRESUMED;
  else if (between != NULL)
    {
      change.before = (char *) between;
      /* No tree holds it. */
      ags_git_do (self->git, NULL, NULL, hold_script, turn->record->name,
                  ags_version_get_id (between), NULL);
      func (turn, &(AgsChangeRecord){ 0, turn->record, edit->path, edit->before, change.before },
            data);
    }
  if (!g_str_equal (change.before, change.after))
    func (turn, &change, data);
}

/* To the turns with the strongest claim, none of which is stronger than @limit. */
static void
assign (AgsRecorder *self, const AgsFileEdit *edit, gint64 changed_at, AgsClaim limit,
        AgsEvidence **evidence, ChangeFunc func, gpointer data)
{
  g_autofree AgsClaim *claims = g_new (AgsClaim, self->turns->len);
  AgsClaim strongest = AGS_CLAIM_VAGUE;
  guint n_strongest = 0;

  for (guint i = 0; i < self->turns->len; i++)
    {
      claims[i] = evidence[i] != NULL ? ags_evidence_judge (evidence[i], edit->path, changed_at)
                                      : AGS_CLAIM_VAGUE;
      /* A wait is when people edit by hand. */
      claims[i] = MIN (
          claims[i], ((AgsOpenTurn *) self->turns->pdata[i])->is_waiting ? AGS_CLAIM_VAGUE : limit);
      n_strongest = claims[i] > strongest ? 1 : n_strongest + (claims[i] == strongest);
      strongest = MAX (strongest, claims[i]);
    }

  for (guint i = 0; i < self->turns->len; i++)
    {
      AgsOpenTurn *turn = self->turns->pdata[i];

      if (claims[i] == strongest && n_strongest == 1 && strongest == AGS_CLAIM_EDIT)
        assign_edited (self, turn, edit, changed_at, evidence[i], func, data);
      else if (claims[i] == strongest)
        func (turn,
              &(AgsChangeRecord){ 0, turn->record, edit->path, edit->before, edit->after,
                                  n_strongest == 1 && strongest == AGS_CLAIM_COMMAND
                                      ? AGS_CERTAINTY_PRESUMED
                                      : AGS_CERTAINTY_DOUBTFUL },
              data);
    }
}

/* It was ignored or too large, and no longer is, or has been staged. A file that came along with
 * its folder has an old time too, but is among the @deleted versions. */
static gboolean
only_seems_new (AgsRecorder *self, const AgsFileEdit *edit, const gint64 *time, GHashTable *deleted)
{
  return *edit->before == '\0'
         && ((time != NULL && *time <= self->marked_at
              && !g_hash_table_contains (deleted, edit->after))
             || (self->left_out != NULL
                 && g_ptr_array_find_with_equal_func (self->left_out, edit->path, g_str_equal,
                                                      NULL)));
}

static gboolean
has_only_old_checkpoint (AgsRecorder *self)
{
  for (guint i = 0; i < self->turns->len; i++)
    {
      AgsOpenTurn *turn = self->turns->pdata[i];

      if (turn->session != NULL && !turn->lacks_checkpoint)
        return FALSE;
    }
  return TRUE;
}

static gboolean
assign_all (AgsRecorder *self, const AgsSnapshot *snapshot, GPtrArray *users, ChangeFunc func,
            gpointer data, GError **error)
{
  g_autoptr (GHashTable) excused = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GHashTable) deleted = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GHashTable) times = NULL;
  g_autoptr (GPtrArray) edits = NULL;
  g_autofree AgsEvidence **evidence = NULL;
  gboolean may_be_pruned = has_only_old_checkpoint (self);

  if (self->turns->len == 0 || self->tree == NULL || g_str_equal (self->tree, snapshot->work_tree))
    return TRUE;

  edits =
      ags_trees_compare (self->git, self->tree, snapshot->work_tree, may_be_pruned ? NULL : error);
  if (edits == NULL)
    return may_be_pruned;
  times = read_times (self, edits);
  for (guint i = 0; i < edits->len; i++)
    if (*((AgsFileEdit *) edits->pdata[i])->after == '\0')
      g_hash_table_add (deleted, ((AgsFileEdit *) edits->pdata[i])->before);

  for (guint i = 0; users != NULL && i < users->len; i++)
    g_hash_table_add (excused, ((AgsFileEdit *) users->pdata[i])->path);
  evidence = g_new (AgsEvidence *, self->turns->len);
  for (guint i = 0; i < self->turns->len; i++)
    evidence[i] = gather_evidence (self->turns->pdata[i], edits);

  for (guint i = 0; i < edits->len; i++)
    {
      const AgsFileEdit *edit = edits->pdata[i];
      const gint64 *time = g_hash_table_lookup (times, edit->path);
      /* It has come to be ignored, or has grown too large. */
      gboolean only_seems_deleted = *edit->after == '\0' && time != NULL;

      if (!only_seems_deleted && !g_hash_table_contains (excused, edit->path))
        assign (self, edit, time != NULL && *time > self->marked_at ? *time : 0,
                only_seems_new (self, edit, time, deleted) ? AGS_CLAIM_VAGUE : AGS_CLAIM_EDIT,
                evidence, func, data);
    }

  for (guint i = 0; i < self->turns->len; i++)
    g_clear_pointer (&evidence[i], ags_evidence_free);
  return TRUE;
}

static void
write_turn (AgsRecorder *self, AgsOpenTurn *turn)
{
  AgsWrite *write = ags_write_new ();

  if (turn->session != NULL)
    {
      ags_set_string (&turn->record->server_id, ags_session_get_server_id (turn->session));
      ags_set_string (&turn->record->session_id, ags_session_get_id (turn->session));
    }
  if (turn->execution != NULL)
    ags_set_string (&turn->record->execution_id, ags_execution_get_id (turn->execution));
  ags_write_turn (write, turn->record);
  ags_write_commit (write, self->store, NULL, NULL, NULL);
}

static void
write_change (AgsOpenTurn *turn, const AgsChangeRecord *change, gpointer write)
{
  ags_file_edits_add (turn->edits, change->path, change->before, change->after);
  ags_write_change (write, change);
}

static void
foresee_change (AgsOpenTurn *turn, const AgsChangeRecord *change, gpointer data)
{
  AgsJournal *journal = data;
  AgsChangeRecord copy = { 0, NULL, NULL, NULL, NULL, change->certainty };

  for (guint i = journal->turns->len; i > 0 && copy.turn == NULL; i--)
    if (g_str_equal (((AgsTurnRecord *) journal->turns->pdata[i - 1])->name, turn->record->name))
      copy.turn = journal->turns->pdata[i - 1];
  if (copy.turn == NULL)
    return;

  copy.path = g_strdup (change->path);
  copy.before = g_strdup (change->before);
  copy.after = g_strdup (change->after);
  g_ptr_array_add (journal->changes, g_memdup2 (&copy, sizeof copy));
}

static void
add_ref (GString *commands, AgsOpenTurn *turn, const char *tree)
{
  g_string_append_printf (commands, "update " REFS "%s/%s %s\n", turn->record->name, tree, tree);
}

static gboolean
settle (gpointer id, gpointer value, gpointer settled)
{
  g_hash_table_add (settled, id);
  return TRUE;
}

AgsRecorder *
ags_recorder_new (AgsStore *store, const AgsGit *git, const char *repository)
{
  AgsRecorder self = { store, git, repository, .turns = g_ptr_array_new_with_free_func (free_turn),
                       .excesses =
                           g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free) };

  return g_memdup2 (&self, sizeof self);
}

void
ags_recorder_free (AgsRecorder *self)
{
  g_ptr_array_unref (self->turns);
  g_hash_table_unref (self->excesses);
  g_free (self->tree);
  g_clear_pointer (&self->left_out, g_ptr_array_unref);
  g_free (self);
}

gboolean
ags_recorder_prepare (AgsRecorder *self, GError **error)
{
  if (!self->is_loaded && !load (self, error))
    return FALSE;

  self->marking_at = g_get_real_time () / G_TIME_SPAN_MILLISECOND;
  for (guint i = 0; i < self->turns->len; i++)
    note_settled (self->turns->pdata[i]);
  return TRUE;
}

gboolean
ags_recorder_record (AgsRecorder *self, const AgsSnapshot *snapshot, GPtrArray *users,
                     GError **error)
{
  AgsWrite *write = ags_write_new ();
  gboolean is_assigned;

  for (guint i = 0; i < self->turns->len; i++)
    write_turn (self, self->turns->pdata[i]);
  is_assigned = assign_all (self, snapshot, users, write_change, write, error);
  ags_write_commit (write, self->store, NULL, NULL, NULL);
  if (!is_assigned)
    return FALSE;

  /* What a late turn changed was before its own first tree, so it holds on to the one before. */
  for (guint i = 0; i < self->turns->len; i++)
    {
      AgsOpenTurn *turn = self->turns->pdata[i];

      if (*turn->record->tree == '\0' && turn->edits->len > 0)
        ags_git_do (self->git, NULL, NULL, hold_script, turn->record->name, self->tree, NULL);
      g_hash_table_foreach_steal (turn->settling, settle, turn->settled);
      turn->lacks_checkpoint = FALSE;
    }
  ags_set_string (&self->tree, snapshot->work_tree);
  g_hash_table_remove_all (self->excesses);
  g_clear_pointer (&self->left_out, g_ptr_array_unref);
  self->left_out = g_ptr_array_ref (snapshot->left_out);
  self->marked_at = self->marking_at;
  if (!ags_recorder_save (self, snapshot, error))
    return FALSE;

  for (guint i = self->turns->len; i > 0; i--)
    if (((AgsOpenTurn *) self->turns->pdata[i - 1])->session == NULL)
      ags_recorder_end_turn (self, self->turns->pdata[i - 1]);
  return TRUE;
}

AgsJournal *
ags_recorder_foresee (AgsRecorder *self, const AgsSnapshot *snapshot, GError **error)
{
  g_autoptr (AgsJournal) journal = NULL;

  for (guint i = 0; i < self->turns->len; i++)
    write_turn (self, self->turns->pdata[i]);
  journal = ags_journal_read (self->store, self->git->folder, TRUE, error);
  return journal != NULL && assign_all (self, snapshot, NULL, foresee_change, journal, error)
             ? g_steal_pointer (&journal)
             : NULL;
}

AgsOpenTurn *
ags_recorder_begin_turn (AgsRecorder *self, AgsSession *session, const char *prefix,
                         gboolean is_late)
{
  AgsTurnRecord record = { g_uuid_string_random (),
                           .checkout = g_strdup (self->git->folder),
                           .repository = g_strdup (self->repository),
                           .tree = g_strdup (""),
                           .is_open = TRUE,
                           .is_late = is_late };
  AgsOpenTurn *turn = add_turn (self, g_memdup2 (&record, sizeof record));

  turn->session = g_object_ref (session);
  turn->prefix = g_strdup (prefix);
  turn->lacks_checkpoint = is_late;
  return turn;
}

gboolean
ags_recorder_save (AgsRecorder *self, const AgsSnapshot *snapshot, GError **error)
{
  g_autoptr (GString) commands = g_string_new (NULL);

  /* The store comes first, or nothing would lead to the refs that are to be pruned. */
  for (guint i = 0; i < self->turns->len; i++)
    {
      AgsOpenTurn *turn = self->turns->pdata[i];

      if (ags_set_string (&turn->record->tree, self->tree))
        add_ref (commands, turn, self->tree);
      ags_set_string (&turn->record->head, snapshot->head);
      turn->record->marked_at = self->marked_at;
      write_turn (self, turn);
    }
  return commands->len == 0
         || ags_git_do (self->git, commands, error, "git update-ref --stdin", NULL);
}

void
ags_recorder_end_turn (AgsRecorder *self, AgsOpenTurn *turn)
{
  g_autoptr (GPtrArray) net = ags_file_edits_join (turn->edits);
  g_auto (GStrv) trees = net->len > 0 ? ags_trees_make (self->git, net, NULL) : NULL;

  if (trees != NULL)
    ags_trees_count (self->git, trees[0], trees[1], &turn->record->tally, NULL);
  turn->record->is_open = FALSE;
  write_turn (self, turn);
  g_ptr_array_remove (self->turns, turn);
}

void
ags_recorder_leave_turn (AgsRecorder *self, AgsOpenTurn *turn)
{
  write_turn (self, turn);
  g_clear_object (&turn->session);
  g_clear_object (&turn->execution);
}

gboolean
ags_recorder_has_open_turns (AgsRecorder *self)
{
  return self->turns->len > 0;
}

gboolean
ags_recorder_has_left_turns (AgsRecorder *self)
{
  for (guint i = 0; i < self->turns->len; i++)
    if (((AgsOpenTurn *) self->turns->pdata[i])->session == NULL)
      return TRUE;
  return FALSE;
}

gint64
ags_recorder_get_time (AgsRecorder *self)
{
  return self->marked_at;
}

void
ags_recorder_prune (AgsStore *store, AgsHost *host)
{
  g_autoptr (AgsJournal) orphans = ags_journal_read_orphans (store, NULL);
  g_autoptr (GString) prefixes = g_string_new (NULL);

  for (guint start = 0, end = 1; orphans != NULL && start < orphans->turns->len; end++)
    {
      AgsTurnRecord **turns = (AgsTurnRecord **) orphans->turns->pdata;
      g_autoptr (GError) error = NULL;
      AgsWrite *write;

      ags_git_add_field (prefixes, REFS, turns[end - 1]->name);
      if (end < orphans->turns->len
          && g_str_equal (turns[end]->repository, turns[start]->repository))
        continue;

      ags_git_do (&(AgsGit){ host, turns[start]->repository }, prefixes, &error,
                  "xargs -0 git --git-dir=. for-each-ref --format='delete %(refname)'"
                  "  | git --git-dir=. update-ref --stdin",
                  NULL);
      write = ags_write_new ();
      for (; start < end; start++)
        if (error == NULL || g_error_matches (error, AGS_GIT_ERROR, AGS_GIT_ERROR_NO_FOLDER))
          ags_write_turn_removal (write, turns[start]);
      ags_write_erasure (write);
      ags_write_commit (write, store, NULL, NULL, NULL);
      g_string_truncate (prefixes, 0);
    }
}
