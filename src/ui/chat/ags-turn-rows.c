/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/chat/ags-turn-rows.h"

#include "ui/chat/ags-prose-rows.h"
#include "ui/chat/ags-step-run.h"

#define MIN_CALLS_IN_RUN 2
#define NOWHERE G_MAXUINT

/* What a part is to a run of steps. */
typedef enum
{
  ROLE_UNSEEN, /* it has no row in its place */
  ROLE_STEP,   /* it can be folded away */
  ROLE_BREAK,
} Role;

typedef struct _PartRows PartRows;

struct _PartRows
{
  AgsTurnRows *turn;
  AgsPart *part;
  AgsRow *row;         /* or NULL */
  AgsProseRows *prose; /* or NULL */
  AgsRow *run_row;     /* of a run that it begins or once began, or NULL */
  guint index;

  /* As it was last listed. */
  Role role;
  guint first_row;
  AgsRow *run; /* that it is in or, if unseen, amid; or NULL */
  AgsTool tool;
  guint covered; /* of an open request: the index of the call that it stands for, or NOWHERE */
};

/* Rows are listed afresh only from the first part that has changed, which is nearly always the
 * last. Open requests and the ending follow those of the parts. */
struct _AgsTurnRows
{
  AgsExecution *execution;
  AgsViewState *view_state;
  AgsTurnStaleFunc on_stale;
  gpointer user_data;

  GHashTable *parts;       /* AgsPart → PartRows */
  GHashTable *stale_parts; /* PartRows */
  GHashTable *requests;    /* PartRows, of the open ones */
  GHashTable *busy_steps;  /* PartRows */
  GPtrArray *order;        /* PartRows */
  guint first_moved;       /* in that, or NOWHERE */
  guint first_changed;     /* likewise */
  guint n_listed;
  gboolean is_current;

  AgsRow *ending;
  GPtrArray *rows;
  guint n_part_rows;
};

static gboolean
get_row_kind (AgsPart *part, AgsRowKind *kind)
{
  const AgsPartRecord *record = ags_part_get_record (part);

  switch (record->kind)
    {
    case AGS_PART_PROMPT:
      *kind = AGS_ROW_PROMPT;
      return TRUE;
    case AGS_PART_REASONING:
      *kind = AGS_ROW_STEP;
      return record->state == AGS_PART_STATE_ACTIVE || *record->text != '\0';
    case AGS_PART_TOOL:
      *kind = AGS_ROW_STEP;
      return TRUE;
    case AGS_PART_PLAN:
      *kind = AGS_ROW_PLAN;
      return record->details != NULL && g_variant_is_of_type (record->details, AGS_PLAN_TYPE)
             && g_variant_n_children (record->details) > 0;
    case AGS_PART_APPROVAL:
      *kind = AGS_ROW_APPROVAL;
      return ags_part_is_open_request (part);
    case AGS_PART_QUESTION:
      *kind = AGS_ROW_QUESTION;
      return ags_part_is_open_request (part);
    case AGS_PART_FILE:
      *kind = AGS_ROW_FILE;
      return TRUE;
    case AGS_PART_ERROR:
    case AGS_PART_RETRY:
    case AGS_PART_NOTICE:
      *kind = AGS_ROW_REMARK;
      return TRUE;
    default:
      return FALSE;
    }
}

static gboolean
get_block_kind (AgsTurnRows *self, AgsPart *part, AgsRowKind *kind)
{
  const AgsPartRecord *record = ags_part_get_record (part);

  switch (record->kind)
    {
    case AGS_PART_TEXT:
      *kind = AGS_ROW_BLOCK;
      return TRUE;
    case AGS_PART_APPROVAL:
      *kind = AGS_ROW_BLOCK;
      return ags_part_is_open_request (part);
    case AGS_PART_REASONING:
      *kind = AGS_ROW_ASIDE;
      return ags_view_state_is_expanded (self->view_state, part);
    case AGS_PART_TOOL:
      *kind = AGS_ROW_ASIDE;
      return ags_tool_gives_markdown (record->tool)
             && ags_view_state_is_expanded (self->view_state, part);
    default:
      return FALSE;
    }
}

static PartRows *
get_entry (AgsTurnRows *self, guint index)
{
  return self->order->pdata[index];
}

static void
note_change (AgsTurnRows *self, guint index)
{
  self->first_changed = MIN (self->first_changed, index);
}

static void
invalidate_part (PartRows *entry)
{
  g_hash_table_add (entry->turn->stale_parts, entry);
  entry->turn->on_stale (entry->turn, entry->turn->user_data);
}

static void
invalidate_ending (AgsTurnRows *self)
{
  note_change (self, self->order->len);
  self->on_stale (self, self->user_data);
}

static void
invalidate_order (AgsTurnRows *self, guint position)
{
  self->first_moved = MIN (self->first_moved, position);
  invalidate_ending (self);
}

static PartRows *
part_rows_new (AgsTurnRows *turn, AgsPart *part)
{
  PartRows *entry = g_new0 (PartRows, 1);

  entry->turn = turn;
  entry->part = g_object_ref (part);
  entry->covered = NOWHERE;
  g_signal_connect_swapped (part, "changed", G_CALLBACK (invalidate_part), entry);
  g_hash_table_add (turn->stale_parts, entry);
  return entry;
}

static void
part_rows_free (PartRows *entry)
{
  note_change (entry->turn, entry->covered);
  g_hash_table_remove (entry->turn->stale_parts, entry);
  g_hash_table_remove (entry->turn->requests, entry);
  g_hash_table_remove (entry->turn->busy_steps, entry);
  g_signal_handlers_disconnect_by_data (entry->part, entry);
  g_clear_pointer (&entry->prose, ags_prose_rows_free);
  g_clear_object (&entry->row);
  g_clear_object (&entry->run_row);
  g_object_unref (entry->part);
  g_free (entry);
}

static gboolean
update_own_row (PartRows *entry)
{
  gboolean is_active = ags_part_get_record (entry->part)->state == AGS_PART_STATE_ACTIVE;
  AgsRowKind kind;
  gboolean is_wanted = get_row_kind (entry->part, &kind);
  gboolean changed =
      entry->row != NULL ? !is_wanted || ags_row_get_kind (entry->row) != kind : is_wanted;

  if (changed)
    g_clear_object (&entry->row);
  if (changed && is_wanted)
    entry->row =
        ags_row_new_for_part (kind, entry->turn->execution, entry->part, entry->turn->view_state);
  if (entry->row != NULL)
    ags_row_update (entry->row, is_active && entry->turn->is_current, NULL);

  return changed;
}

static gboolean
update_prose (PartRows *entry)
{
  AgsRowKind kind;
  gboolean changed;

  if (!get_block_kind (entry->turn, entry->part, &kind))
    {
      changed = entry->prose != NULL;
      g_clear_pointer (&entry->prose, ags_prose_rows_free);
      return changed;
    }

  if (entry->prose == NULL)
    {
      entry->prose = ags_prose_rows_new (entry->part, kind);
      ags_prose_rows_watch_folds (entry->prose, G_CALLBACK (invalidate_part), entry);
    }

  changed = ags_prose_rows_update (entry->prose);
  if (ags_prose_rows_is_behind (entry->prose))
    invalidate_part (entry);
  return changed;
}

/* Returns whether it was in @set before. */
static gboolean
set_membership (GHashTable *set, PartRows *entry, gboolean is_member)
{
  return is_member ? !g_hash_table_add (set, entry) : g_hash_table_remove (set, entry);
}

static void
update_part (AgsTurnRows *self, PartRows *entry)
{
  AgsTool tool = ags_part_get_record (entry->part)->tool;
  gboolean is_request = ags_part_is_open_request (entry->part);
  gboolean changed = update_own_row (entry);
  gboolean is_step = entry->row != NULL && ags_row_get_kind (entry->row) == AGS_ROW_STEP;
  gboolean is_busy = is_step && ags_row_is_busy (entry->row);
  gboolean was_busy = set_membership (self->busy_steps, entry, is_busy);

  changed |= update_prose (entry);
  /* It may have learnt which call it stands for. */
  changed |= set_membership (self->requests, entry, is_request) || is_request;
  /* Output changes nothing about a run. */
  changed |= is_step && !(was_busy && is_busy && tool == entry->tool);
  entry->tool = tool;

  if (changed)
    {
      note_change (self, entry->index);
      note_change (self, entry->covered);
    }
}

/* Takes back the rows of the parts from @first on, and of any before whose place in a run depends
 * on those. */
static void
unlist_from (AgsTurnRows *self, guint first)
{
  for (; self->n_listed > 0; self->n_listed--)
    {
      PartRows *entry = get_entry (self, self->n_listed - 1);
      AgsStepRun *run = entry->run != NULL ? ags_row_get_subject (entry->run) : NULL;

      if (self->n_listed <= first
          && (run != NULL ? ags_step_run_count_calls (run) >= MIN_CALLS_IN_RUN
                          : entry->role == ROLE_BREAK))
        break;

      if (run != NULL && entry->role == ROLE_STEP)
        ags_step_run_pop (run);
      self->n_part_rows = entry->first_row;
    }
}

static void
track_parts (AgsTurnRows *self)
{
  AgsKeyedList *parts = ags_execution_get_parts (self->execution);
  guint first = MIN (self->first_moved, self->order->len);

  unlist_from (self, first);
  note_change (self, first);
  self->first_moved = NOWHERE;

  while (self->order->len > first)
    {
      PartRows *entry = g_ptr_array_steal_index (self->order, self->order->len - 1);

      if (ags_keyed_list_lookup (parts, ags_part_get_id (entry->part)) != entry->part)
        g_hash_table_remove (self->parts, entry->part);
    }

  for (guint i = first; i < ags_keyed_list_get_size (parts); i++)
    {
      AgsPart *part = ags_keyed_list_get (parts, i);
      PartRows *entry = g_hash_table_lookup (self->parts, part);

      if (entry == NULL)
        g_hash_table_insert (self->parts, part, entry = part_rows_new (self, part));
      entry->index = i;
      g_ptr_array_add (self->order, entry);
    }
}

/* A card says all that its tool call would, and that call is not running yet. */
static void
cover_call (AgsTurnRows *self, PartRows *request)
{
  AgsPart *part = ags_keyed_list_lookup (ags_execution_get_parts (self->execution),
                                         ags_part_get_record (request->part)->link);
  PartRows *call = g_hash_table_lookup (self->parts, part);
  guint covered = call != NULL && ags_part_get_record (part)->state == AGS_PART_STATE_ACTIVE
                          && ags_part_get_record (part)->tool != AGS_TOOL_AGENT
                      ? call->index
                      : NOWHERE;

  if (covered != request->covered)
    note_change (self, MIN (covered, request->covered));
  request->covered = covered;
}

static gboolean
is_covered (PartRows *entry, GList *requests)
{
  for (GList *link = requests; link != NULL; link = link->next)
    if (((PartRows *) link->data)->covered == entry->index)
      return TRUE;

  return FALSE;
}

static AgsFold
get_fold (PartRows *entry)
{
  return ags_view_state_get_fold (entry->turn->view_state, entry->part);
}

/* Whatever went wrong, was put to the user or has a report of its own stays in sight. */
static gboolean
is_routine (PartRows *entry)
{
  const AgsPartRecord *record = ags_part_get_record (entry->part);

  return entry->row != NULL && ags_row_get_kind (entry->row) == AGS_ROW_STEP
         && (record->state == AGS_PART_STATE_DONE || ags_row_is_busy (entry->row))
         && ags_get_exit_code (record) == 0 && !ags_tool_gives_markdown (record->tool)
         && record->tool != AGS_TOOL_QUESTION;
}

static Role
choose_role (PartRows *entry, GList *requests)
{
  if (ags_part_is_request (entry->part) || is_covered (entry, requests)
      || (entry->row == NULL
          && (entry->prose == NULL || ags_prose_rows_get (entry->prose)->len == 0)))
    return ROLE_UNSEEN;
  if (!is_routine (entry))
    return ROLE_BREAK;

  if (get_fold (entry) == AGS_FOLD_AWAY
      && (ags_row_get_expanded (entry->row)
          || (entry->run == NULL && ags_row_has_attention (entry->row))))
    ags_view_state_set_fold (entry->turn->view_state, entry->part, AGS_FOLD_APART);

  return get_fold (entry) == AGS_FOLD_APART ? ROLE_BREAK : ROLE_STEP;
}

/* A step that was unfolded must not vanish into a run that is not. */
static gboolean
ends_run (PartRows *entry, gboolean run_is_open)
{
  return entry->role == ROLE_BREAK
         || (entry->role == ROLE_STEP && !run_is_open && get_fold (entry) == AGS_FOLD_OPEN);
}

/* The row of the run that @first begins. If there are too few calls for one, gives their @end. */
static AgsRow *
begin_run (AgsTurnRows *self, PartRows *first, guint *end)
{
  guint n_calls = 0;

  for (*end = first->index; n_calls < MIN_CALLS_IN_RUN; ++*end)
    {
      PartRows *entry = *end < self->order->len ? get_entry (self, *end) : NULL;

      if (entry == NULL || ends_run (entry, get_fold (first) == AGS_FOLD_OPEN))
        return NULL;
      n_calls +=
          entry->role == ROLE_STEP && ags_part_get_record (entry->part)->kind == AGS_PART_TOOL;
    }

  if (first->run_row == NULL)
    {
      g_autoptr (AgsStepRun) run = ags_step_run_new ();

      first->run_row = ags_row_new (AGS_ROW_RUN, self->execution, run);
    }
  return first->run_row;
}

static void
add_row (AgsTurnRows *self, AgsRow *row)
{
  if (row != NULL)
    g_ptr_array_add (self->rows, g_object_ref (row));
}

static void
add_prose (AgsTurnRows *self, AgsProseRows *prose)
{
  GPtrArray *rows = prose != NULL ? ags_prose_rows_get (prose) : NULL;

  for (guint i = 0; rows != NULL && i < rows->len; i++)
    add_row (self, rows->pdata[i]);
}

static void
list_parts (AgsTurnRows *self, GList *requests)
{
  AgsRow *run = self->n_listed > 0 ? get_entry (self, self->n_listed - 1)->run : NULL;
  guint end_of_loose = 0;

  for (guint i = self->n_listed; i < self->order->len; i++)
    get_entry (self, i)->role = choose_role (get_entry (self, i), requests);

  for (; self->n_listed < self->order->len; self->n_listed++)
    {
      PartRows *entry = get_entry (self, self->n_listed);

      entry->first_row = self->rows->len;
      if (run != NULL && ends_run (entry, ags_row_get_expanded (run)))
        ags_row_update (g_steal_pointer (&run), FALSE, NULL);
      if (run == NULL && entry->role == ROLE_STEP && entry->index >= end_of_loose)
        add_row (self, run = begin_run (self, entry, &end_of_loose));

      entry->run = run;
      if (run != NULL && entry->role == ROLE_STEP)
        ags_step_run_push (ags_row_get_subject (run), entry->row);
      if (entry->role == ROLE_UNSEEN || (run != NULL && !ags_row_get_expanded (run)))
        continue;

      add_row (self, entry->row);
      add_prose (self, entry->prose);
    }

  if (run != NULL)
    ags_row_update (run, FALSE, NULL);
  self->n_part_rows = self->rows->len;
}

static int
compare_places (gconstpointer a, gconstpointer b)
{
  return ((const PartRows *) a)->index < ((const PartRows *) b)->index ? -1 : 1;
}

/* Returns how many rows, from the start, it has left alone. */
static guint
list_rows (AgsTurnRows *self)
{
  g_autoptr (GList) requests = g_list_sort (g_hash_table_get_keys (self->requests), compare_places);
  guint n_kept;

  for (GList *link = requests; link != NULL; link = link->next)
    cover_call (self, link->data);

  unlist_from (self, self->first_changed);
  self->first_changed = NOWHERE;
  n_kept = self->n_part_rows;
  g_ptr_array_set_size (self->rows, (int) n_kept);
  list_parts (self, requests);

  /* Last, so that work in parallel cannot push them out of sight. */
  for (GList *link = requests; link != NULL; link = link->next)
    {
      add_prose (self, ((PartRows *) link->data)->prose);
      add_row (self, ((PartRows *) link->data)->row);
    }

  if (!ags_execution_is_live (self->execution))
    {
      ags_row_update (self->ending, FALSE, NULL);
      add_row (self, self->ending);
    }

  return n_kept;
}

AgsTurnRows *
ags_turn_rows_new (AgsExecution *execution, AgsViewState *view_state, AgsTurnStaleFunc on_stale,
                   gpointer user_data)
{
  AgsTurnRows *self = g_new0 (AgsTurnRows, 1);

  self->execution = g_object_ref (execution);
  self->view_state = view_state;
  self->on_stale = on_stale;
  self->user_data = user_data;
  self->parts = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) part_rows_free);
  self->stale_parts = g_hash_table_new (NULL, NULL);
  self->requests = g_hash_table_new (NULL, NULL);
  self->busy_steps = g_hash_table_new (NULL, NULL);
  self->order = g_ptr_array_new ();
  self->ending = ags_row_new (AGS_ROW_ENDING, execution, NULL);
  self->rows = g_ptr_array_new_with_free_func (g_object_unref);

  g_signal_connect_swapped (execution, "notify", G_CALLBACK (invalidate_ending), self);
  g_signal_connect_swapped (ags_execution_get_parts (execution), "items-changed",
                            G_CALLBACK (invalidate_order), self);
  invalidate_order (self, 0);
  return self;
}

void
ags_turn_rows_free (AgsTurnRows *self)
{
  g_signal_handlers_disconnect_by_data (self->execution, self);
  g_signal_handlers_disconnect_by_data (ags_execution_get_parts (self->execution), self);
  g_hash_table_unref (self->parts);
  g_hash_table_unref (self->stale_parts);
  g_hash_table_unref (self->requests);
  g_hash_table_unref (self->busy_steps);
  g_ptr_array_unref (self->order);
  g_ptr_array_unref (self->rows);
  g_object_unref (self->ending);
  g_object_unref (self->execution);
  g_free (self);
}

AgsExecution *
ags_turn_rows_get_execution (AgsTurnRows *self)
{
  return self->execution;
}

GPtrArray *
ags_turn_rows_get (AgsTurnRows *self)
{
  return self->rows;
}

AgsRow *
ags_turn_rows_get_ending (AgsTurnRows *self)
{
  return self->ending;
}

AgsRow *
ags_turn_rows_get_current_step (AgsTurnRows *self)
{
  PartRows *newest = NULL;
  GHashTableIter iter;
  gpointer entry;

  g_hash_table_iter_init (&iter, self->busy_steps);
  while (g_hash_table_iter_next (&iter, &entry, NULL))
    if (newest == NULL || compare_places (newest, entry) < 0)
      newest = entry;

  return newest != NULL ? newest->row : NULL;
}

AgsRow *
ags_turn_rows_get_run (AgsTurnRows *self, AgsPart *step)
{
  PartRows *entry = g_hash_table_lookup (self->parts, step);

  return entry != NULL && entry->role == ROLE_STEP ? entry->run : NULL;
}

void
ags_turn_rows_note_toggle (AgsTurnRows *self, AgsPart *part)
{
  PartRows *entry = g_hash_table_lookup (self->parts, part);

  if (entry == NULL)
    return;

  note_change (self, entry->index);
  invalidate_part (entry);
}

gboolean
ags_turn_rows_update (AgsTurnRows *self, gboolean is_current, guint *n_kept)
{
  g_autoptr (GList) stale = NULL;

  if (self->first_moved != NOWHERE)
    track_parts (self);

  stale =
      g_hash_table_get_values (self->is_current == is_current ? self->stale_parts : self->parts);
  g_hash_table_remove_all (self->stale_parts);
  self->is_current = is_current;

  for (GList *link = stale; link != NULL; link = link->next)
    update_part (self, link->data);

  if (self->first_changed == NOWHERE)
    return FALSE;

  *n_kept = list_rows (self);
  return TRUE;
}
