/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "workspace/ags-recorder.h"

#include "base/ags-fiber.h"
#include "base/ags-util.h"
#include "workspace/ags-evidence.h"
#include "workspace/ags-excess.h"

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
  gint64 clock_lead; /* of its host */
  GPtrArray *turns;
  GHashTable *unheld;   /* the commands for refs that are yet to be made */
  GHashTable *excesses; /* since the last checkpoint; see find_excess () */
};

typedef struct
{
  AgsOpenTurn *turn;
  AgsChangeRecord change;
} Found;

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

static AgsJournal *
read_journal (AgsRecorder *self, gboolean with_changes, GError **error)
{
  return ags_journal_read (self->store, ags_host_get_machine (self->git->host), self->git->folder,
                           with_changes, error);
}

/* What the open turns had done when the app ended counts towards their tallies. */
static void
load_edits (AgsRecorder *self)
{
  g_autoptr (AgsJournal) journal = self->turns->len > 0 ? read_journal (self, TRUE, NULL) : NULL;

  for (guint i = 0; journal != NULL && i < journal->changes->len; i++)
    for (guint j = 0; j < self->turns->len; j++)
      {
        const AgsChangeRecord *change = journal->changes->pdata[i];
        AgsOpenTurn *turn = self->turns->pdata[j];

        if (g_str_equal (change->turn->name, turn->record->name))
          ags_file_edits_add (turn->edits, change->path, change->before, change->after);
      }
}

static gboolean
load (AgsRecorder *self, GError **error)
{
  g_autoptr (AgsJournal) journal = read_journal (self, FALSE, error);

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

  load_edits (self);
  self->is_loaded = journal != NULL;
  return self->is_loaded;
}

/* Adds to @ids the calls that are over, or that were by @time unless that is 0. */
static void
list_ended (AgsOpenTurn *turn, gint64 time, GHashTable *ids)
{
  AgsKeyedList *parts = turn->execution != NULL ? ags_execution_get_parts (turn->execution) : NULL;

  for (guint i = 0; parts != NULL && i < ags_keyed_list_get_size (parts); i++)
    {
      const AgsPartRecord *part = ags_part_get_record (ags_keyed_list_get (parts, i));

      if (part->kind == AGS_PART_TOOL && part->state > AGS_PART_STATE_ACTIVE
          && (time == 0 || (part->ended_at > 0 && part->ended_at <= time))
          && !g_hash_table_contains (turn->settled, part->id))
        g_hash_table_add (ids, g_strdup (part->id));
    }
}

static void
hold (AgsRecorder *self, AgsOpenTurn *turn, const char *id)
{
  g_hash_table_add (self->unheld, g_strdup_printf ("update " AGS_CHECKPOINT_REFS "%s/%s %s\n",
                                                   turn->record->name, id, id));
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
      gint64 time = (gint64) (g_ascii_strtod (record, &rest) * 1000) - self->clock_lead;

      if (g_str_has_prefix (rest, " ./"))
        g_hash_table_insert (times, g_strdup (rest + strlen (" ./")),
                             g_memdup2 (&time, sizeof time));
    }
  return times;
}

/* NULL if its calls do not tell all that it may have done. */
static AgsEvidence *
gather_evidence (AgsRecorder *self, AgsOpenTurn *turn, GPtrArray *edits)
{
  AgsCallClock clock = { turn->has_host_time ? self->clock_lead : 0,
                         turn->was_unseen && !turn->has_host_time };
  AgsEvidence *evidence;

  if (turn->session == NULL || turn->execution == NULL || turn->is_unseen || turn->lacks_checkpoint)
    return NULL;

  if (turn->is_resumed)
    list_ended (turn, self->marked_at + clock.lead, turn->settled);
  evidence = ags_evidence_new (turn->execution, turn->settled,
                               ags_session_get_record (turn->session)->folder, turn->prefix, clock);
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
  guint n_losses = ags_git_count_losses (self->git);
  char *between;

  if (g_hash_table_lookup_extended (self->excesses, key, NULL, (gpointer *) &between))
    return between;

  between = ags_excess_find (self->git, edit, diffs);
  if (!ags_fiber_is_cancelled () && ags_git_check_losses (self->git, n_losses, NULL))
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
      hold (self, turn, ags_version_get_id (between));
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
  guint n_losses = ags_git_count_losses (self->git);

  self->clock_lead = snapshot->clock_lead;
  if (self->turns->len == 0 || self->tree == NULL || g_str_equal (self->tree, snapshot->work_tree))
    return TRUE;

  edits =
      ags_trees_compare (self->git, self->tree, snapshot->work_tree, may_be_pruned ? NULL : error);
  if (edits == NULL)
    return may_be_pruned && ags_git_check_losses (self->git, n_losses, error);
  times = read_times (self, edits);
  for (guint i = 0; i < edits->len; i++)
    if (*((AgsFileEdit *) edits->pdata[i])->after == '\0')
      g_hash_table_add (deleted, ((AgsFileEdit *) edits->pdata[i])->before);

  for (guint i = 0; users != NULL && i < users->len; i++)
    g_hash_table_add (excused, ((AgsFileEdit *) users->pdata[i])->path);
  evidence = g_new (AgsEvidence *, self->turns->len);
  for (guint i = 0; i < self->turns->len; i++)
    evidence[i] = gather_evidence (self, self->turns->pdata[i], edits);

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
  return ags_git_check_losses (self->git, n_losses, error);
}

static void
clear_found (gpointer data)
{
  Found *found = data;

  g_free (found->change.path);
  g_free (found->change.before);
  g_free (found->change.after);
}

static void
keep_change (AgsOpenTurn *turn, const AgsChangeRecord *change, gpointer changes)
{
  Found found = { turn,
                  { 0, change->turn, g_strdup (change->path), g_strdup (change->before),
                    g_strdup (change->after), change->certainty } };

  g_array_append_val (changes, found);
}

static void
write_changes (AgsRecorder *self, GArray *changes)
{
  AgsWrite *write = ags_write_new ();

  for (guint i = 0; i < changes->len; i++)
    {
      const Found *found = &g_array_index (changes, Found, i);

      ags_file_edits_add (found->turn->edits, found->change.path, found->change.before,
                          found->change.after);
      ags_write_change (write, &found->change);
      /* A late turn does not hold the tree that it changed yet. */
      hold (self, found->turn, self->tree);
    }
  ags_write_commit (write, self->store, NULL, NULL, NULL);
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

static gboolean
settle (gpointer id, gpointer value, gpointer settled)
{
  g_hash_table_add (settled, id);
  return TRUE;
}

AgsRecorder *
ags_recorder_new (AgsStore *store, const AgsGit *git, const char *repository)
{
  AgsRecorder self = { store,
                       git,
                       repository,
                       .turns = g_ptr_array_new_with_free_func (free_turn),
                       .unheld = new_set (),
                       .excesses =
                           g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free) };

  return g_memdup2 (&self, sizeof self);
}

void
ags_recorder_free (AgsRecorder *self)
{
  g_ptr_array_unref (self->turns);
  g_hash_table_unref (self->unheld);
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
    list_ended (self->turns->pdata[i], 0, ((AgsOpenTurn *) self->turns->pdata[i])->settling);
  return TRUE;
}

gboolean
ags_recorder_record (AgsRecorder *self, const AgsSnapshot *snapshot, GPtrArray *users,
                     GError **error)
{
  g_autoptr (GArray) changes = g_array_new (FALSE, FALSE, sizeof (Found));

  g_array_set_clear_func (changes, clear_found);
  for (guint i = 0; i < self->turns->len; i++)
    ags_recorder_write_turn (self, self->turns->pdata[i]);
  /* All of them or none, so that the next checkpoint can make up for this one. */
  if (!assign_all (self, snapshot, users, keep_change, changes, error))
    return FALSE;

  write_changes (self, changes);
  for (guint i = 0; i < self->turns->len; i++)
    {
      AgsOpenTurn *turn = self->turns->pdata[i];

      g_hash_table_foreach_steal (turn->settling, settle, turn->settled);
      turn->lacks_checkpoint = turn->is_resumed = FALSE;
      turn->was_unseen = turn->is_unseen;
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
    ags_recorder_write_turn (self, self->turns->pdata[i]);
  journal = read_journal (self, TRUE, error);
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
                           .is_late = is_late,
                           .machine = g_strdup (ags_host_get_machine (self->git->host)) };
  AgsOpenTurn *turn = add_turn (self, g_memdup2 (&record, sizeof record));

  turn->session = g_object_ref (session);
  turn->prefix = g_strdup (prefix);
  turn->lacks_checkpoint = is_late;
  return turn;
}

AgsOpenTurn *
ags_recorder_resume_turn (AgsRecorder *self, AgsSession *session, const char *prefix)
{
  if (!self->is_loaded && !load (self, NULL))
    return NULL;

  for (guint i = self->turns->len; i > 0; i--)
    {
      AgsOpenTurn *turn = self->turns->pdata[i - 1];

      /* One that was left in this run has a prefix. */
      if (turn->prefix != NULL || !ags_turn_record_is_of (turn->record, session))
        continue;

      turn->session = g_object_ref (session);
      turn->prefix = g_strdup (prefix);
      turn->is_resumed = turn->is_unseen = turn->was_unseen = TRUE;
      return turn;
    }
  return NULL;
}

void
ags_recorder_write_turn (AgsRecorder *self, AgsOpenTurn *turn)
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

gboolean
ags_recorder_save (AgsRecorder *self, const AgsSnapshot *snapshot, GError **error)
{
  /* The store comes first, or nothing would lead to the refs that are to be pruned. */
  for (guint i = 0; i < self->turns->len; i++)
    {
      AgsOpenTurn *turn = self->turns->pdata[i];

      if (ags_set_string (&turn->record->tree, self->tree))
        hold (self, turn, self->tree);
      ags_set_string (&turn->record->head, snapshot->head);
      turn->record->marked_at = self->marked_at;
      ags_recorder_write_turn (self, turn);
    }
  return ags_recorder_hold_trees (self, error);
}

gboolean
ags_recorder_hold_trees (AgsRecorder *self, GError **error)
{
  g_autofree GStrv lines = (GStrv) g_hash_table_get_keys_as_array (self->unheld, NULL);
  g_autofree char *text = g_strjoinv (NULL, lines);
  g_autoptr (GString) commands = g_string_new (text);
  g_autoptr (GError) failure = NULL;

  if (commands->len > 0)
    ags_git_do (self->git, commands, &failure, "git update-ref --stdin", NULL);
  if (failure == NULL || failure->domain == AGS_GIT_ERROR)
    g_hash_table_remove_all (self->unheld);
  if (failure == NULL)
    return TRUE;

  g_propagate_error (error, g_steal_pointer (&failure));
  return FALSE;
}

gboolean
ags_recorder_end_turn (AgsRecorder *self, AgsOpenTurn *turn)
{
  guint n_losses = ags_git_count_losses (self->git);
  g_autoptr (GPtrArray) net = ags_file_edits_join (turn->edits);
  g_auto (GStrv) trees = net->len > 0 ? ags_trees_make (self->git, net, NULL) : NULL;

  if (trees != NULL)
    ags_trees_count (self->git, trees[0], trees[1], &turn->record->tally, NULL);
  if (!ags_git_check_losses (self->git, n_losses, NULL))
    return FALSE;

  turn->record->is_open = FALSE;
  ags_recorder_write_turn (self, turn);
  g_ptr_array_remove (self->turns, turn);
  return TRUE;
}

void
ags_recorder_leave_turn (AgsRecorder *self, AgsOpenTurn *turn)
{
  ags_recorder_write_turn (self, turn);
  g_clear_object (&turn->session);
  g_clear_object (&turn->execution);
}

void
ags_recorder_note_gap (AgsRecorder *self)
{
  for (guint i = 0; i < self->turns->len; i++)
    ((AgsOpenTurn *) self->turns->pdata[i])->lacks_checkpoint = TRUE;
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
ags_recorder_get_time (AgsRecorder *self, gboolean by_host)
{
  return self->marked_at + (by_host && self->marked_at != 0 ? self->clock_lead : 0);
}
