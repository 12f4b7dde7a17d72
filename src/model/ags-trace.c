/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "model/ags-trace.h"

#include "base/ags-property.h"
#include "base/ags-util.h"

#define EVENTS_PER_UPDATE 2000

struct _AgsTrace
{
  GObject parent_instance;

  AgsExecution *execution;
  gboolean is_log;
  gboolean is_stale;

  AgsKeyedList *events;
  AgsKeyedList *bars;
  gint64 start;
  gint64 end;
  double budget_left;
};

G_DEFINE_FINAL_TYPE (AgsTrace, ags_trace, G_TYPE_OBJECT)

static guint stale_signal;

static void
invalidate (AgsTrace *self)
{
  if (self->is_stale)
    return;

  self->is_stale = TRUE;
  g_signal_emit (self, stale_signal, 0);
}

static void
note_time (AgsTrace *self, gint64 time)
{
  if (time <= 0)
    return;

  self->start = self->start > 0 ? MIN (self->start, time) : time;
  self->end = MAX (self->end, time);
}

/* A turn */

typedef struct
{
  AgsPart *part;
  gint64 time;
} Dated;

static int
compare_times (gconstpointer a, gconstpointer b)
{
  gint64 first = ((const Dated *) a)->time, second = ((const Dated *) b)->time;

  return (first > second) - (first < second);
}

/* A server may note the start of a call only after the call has asked. */
static gint64
get_time (AgsKeyedList *parts, AgsPart *part)
{
  const AgsPartRecord *record = ags_part_get_record (part);
  AgsPart *call = ags_part_is_request (part) ? ags_keyed_list_lookup (parts, record->link) : NULL;

  if (call == NULL || record->started_at == 0)
    return record->started_at;

  return MAX (record->started_at, ags_part_get_record (call)->started_at);
}

/* A part with no time stays after the one that it followed. */
static GPtrArray *
sort_parts (AgsKeyedList *parts)
{
  g_autoptr (GArray) dated = g_array_new (FALSE, FALSE, sizeof (Dated));
  GPtrArray *sorted = g_ptr_array_new ();
  Dated entry = { 0 };

  for (guint i = 0; i < ags_keyed_list_get_size (parts); i++)
    {
      entry.part = ags_keyed_list_get (parts, i);
      entry.time = get_time (parts, entry.part) ?: entry.time;
      if (ags_part_get_record (entry.part)->kind != AGS_PART_CHANGES)
        g_array_append_val (dated, entry);
    }

  g_array_sort (dated, compare_times);
  for (guint i = 0; i < dated->len; i++)
    g_ptr_array_add (sorted, g_array_index (dated, Dated, i).part);
  return sorted;
}

static AgsBar *
begin_bar (AgsTrace *self, AgsPart *part)
{
  const AgsPartRecord *record = ags_part_get_record (part);
  AgsBar *bar = ags_keyed_list_lookup (self->bars, record->id);

  bar = bar != NULL && bar->part == part ? g_object_ref (bar) : ags_bar_new (record->id, part);
  g_array_set_size (bar->spans, 0);
  bar->state = AGS_BAR_RUNNING;
  if (!ags_part_is_request (part))
    ags_bar_open (bar, AGS_SPAN_WORK, record->started_at);
  return bar;
}

static void
add_wait (AgsBar *bar, AgsPart *request)
{
  const AgsPartRecord *record = ags_part_get_record (request);
  gboolean was_stopped_waiting = record->state == AGS_PART_STATE_CUT
                                 && ags_part_get_record (bar->part)->state == AGS_PART_STATE_CUT;

  ags_bar_open (bar, AGS_SPAN_WAIT, record->started_at);
  if (ags_part_is_open_request (request))
    bar->state = AGS_BAR_WAITING;
  else if (record->started_at > 0 && !was_stopped_waiting)
    {
      ags_bar_close (bar, record->ended_at);
      if (request != bar->part)
        ags_bar_open (bar, AGS_SPAN_WORK, record->ended_at ?: record->started_at);
    }
}

static void
end_bar (AgsBar *bar)
{
  static const AgsBarState states[] = { [AGS_PART_STATE_DONE] = AGS_BAR_DONE,
                                        [AGS_PART_STATE_FAILED] = AGS_BAR_FAILED,
                                        [AGS_PART_STATE_CUT] = AGS_BAR_UNFINISHED,
                                        [AGS_PART_STATE_REJECTED] = AGS_BAR_SKIPPED };
  const AgsPartRecord *record = ags_part_get_record (bar->part);

  if (record->state > AGS_PART_STATE_ACTIVE && record->state < G_N_ELEMENTS (states))
    {
      bar->state = states[record->state];
      ags_bar_close (bar, record->ended_at);
    }
  if (bar->state == AGS_BAR_FAILED)
    ags_bar_fail_attempt (bar);
  ags_bar_emit_changed (bar);
}

static void
read_turn (AgsTrace *self)
{
  AgsKeyedList *parts = ags_execution_get_parts (self->execution);
  g_autoptr (GPtrArray) events = sort_parts (parts);
  g_autoptr (GPtrArray) bars = g_ptr_array_new_with_free_func (g_object_unref);
  g_autoptr (GHashTable) bar_of = g_hash_table_new (NULL, NULL);

  self->start = self->end = 0;
  for (guint i = 0; i < events->len; i++)
    {
      AgsPart *part = events->pdata[i];
      const AgsPartRecord *record = ags_part_get_record (part);

      note_time (self, record->started_at);
      note_time (self, record->ended_at);
      if (record->kind == AGS_PART_STEP || record->kind == AGS_PART_TOOL
          || (ags_part_is_request (part) && ags_keyed_list_lookup (parts, record->link) == NULL))
        {
          g_ptr_array_add (bars, begin_bar (self, part));
          g_hash_table_insert (bar_of, part, bars->pdata[bars->len - 1]);
        }
    }

  for (guint i = 0; i < events->len; i++)
    {
      AgsPart *part = events->pdata[i];
      AgsPart *call = ags_keyed_list_lookup (parts, ags_part_get_record (part)->link);
      AgsBar *bar = g_hash_table_lookup (bar_of, call != NULL ? call : part);

      if (ags_part_is_request (part) && bar != NULL)
        add_wait (bar, part);
    }

  ags_keyed_list_merge (self->events, 0, events, NULL, NULL);
  ags_keyed_list_merge (self->bars, 0, bars, NULL, NULL);
  for (guint i = 0; i < bars->len; i++)
    end_bar (bars->pdata[i]);
}

/* A log */

static void
enter (AgsBar *task, AgsBarState state, AgsSpanKind kind, gint64 time)
{
  task->state = state;
  ags_bar_open (task, kind, time);
}

static void
leave (AgsBar *task, AgsBarState state, gint64 time)
{
  task->state = state;
  ags_bar_close (task, time);
}

static void
advance_task (AgsBar *task, const AgsEvent *event, gint64 time)
{
  if (event->kind == AGS_EVENT_TASK_FAILED || event->kind == AGS_EVENT_ATTEMPT_FAILED)
    ags_bar_fail_attempt (task);

  switch (event->kind)
    {
    case AGS_EVENT_TASK_STARTED:
      task->n_attempts++;
      enter (task, AGS_BAR_RUNNING, AGS_SPAN_WORK, time);
      break;
    case AGS_EVENT_AGENT_STARTED:
      enter (task, AGS_BAR_RUNNING, AGS_SPAN_AGENT, time);
      break;
    case AGS_EVENT_AGENT_ENDED:
    case AGS_EVENT_ANSWERED:
      if (task->state < AGS_BAR_DONE)
        enter (task, AGS_BAR_RUNNING, AGS_SPAN_WORK, time);
      break;
    case AGS_EVENT_ATTEMPT_FAILED:
    case AGS_EVENT_TASK_RETRYING:
      enter (task, AGS_BAR_RETRYING, AGS_SPAN_BACKOFF, time);
      break;
    case AGS_EVENT_TASK_COMPLETED:
      task->cost += event->cost;
      task->tokens += event->tokens;
      leave (task, AGS_BAR_DONE, time);
      break;
    case AGS_EVENT_TASK_FAILED:
      leave (task, AGS_BAR_FAILED, time);
      break;
    case AGS_EVENT_TASK_SKIPPED:
      leave (task, AGS_BAR_SKIPPED, time);
      break;
    default:
      break;
    }
}

/* Returns the task that it changed, if any. */
static AgsBar *
read_event (AgsTrace *self, AgsPart *part, AgsKeyedList *new_tasks)
{
  const AgsPartRecord *record = ags_part_get_record (part);
  AgsEvent event = ags_part_get_event (part);
  AgsBar *task = ags_keyed_list_lookup (self->bars, record->name)
                     ?: ags_keyed_list_lookup (new_tasks, record->name);

  note_time (self, record->started_at);
  if (event.kind == AGS_EVENT_BUDGET)
    self->budget_left = event.number / 1e6;
  if (ags_is_empty (record->name) || event.kind == AGS_EVENT_BUDGET
      || (event.kind < AGS_EVENT_TASK_STARTED && !ags_part_is_request (part)))
    return NULL;

  if (task == NULL)
    {
      g_autoptr (AgsBar) added = task = ags_bar_new (record->name, part);

      ags_keyed_list_append (new_tasks, added);
    }

  /* The log of a finished workflow arrives a page at a time. */
  if (task->state == AGS_BAR_UNFINISHED)
    ags_bar_resume (task);

  if (ags_part_is_request (part))
    enter (task, AGS_BAR_WAITING, AGS_SPAN_WAIT, record->started_at);
  else
    advance_task (task, &event, record->started_at);
  return task;
}

static gboolean
read_log (AgsTrace *self)
{
  g_autoptr (AgsKeyedList) new_tasks =
      ags_keyed_list_new (AGS_TYPE_BAR, (AgsKeyFunc) ags_bar_get_id);
  g_autoptr (GHashTable) changed = g_hash_table_new (NULL, NULL);
  g_autoptr (GPtrArray) added = g_ptr_array_new ();
  g_autoptr (GList) tasks = NULL;
  g_autoptr (GPtrArray) events = g_ptr_array_new ();
  AgsKeyedList *parts = ags_execution_get_parts (self->execution);
  guint n_read = ags_keyed_list_get_size (self->events);
  guint end = MIN (ags_keyed_list_get_size (parts), n_read + EVENTS_PER_UPDATE);

  for (guint i = n_read; i < end; i++)
    {
      AgsBar *task = read_event (self, ags_keyed_list_get (parts, i), new_tasks);

      g_ptr_array_add (events, ags_keyed_list_get (parts, i));
      if (task != NULL)
        g_hash_table_add (changed, task);
    }

  tasks = g_hash_table_get_keys (changed);
  for (GList *link = tasks; link != NULL; link = link->next)
    ags_bar_emit_changed (link->data);

  for (guint i = 0; i < ags_keyed_list_get_size (new_tasks); i++)
    g_ptr_array_add (added, ags_keyed_list_get (new_tasks, i));
  ags_keyed_list_splice (self->bars, ags_keyed_list_get_size (self->bars), 0, added->pdata,
                         added->len);
  /* In one piece: to a list view, each addition costs as much as all the earlier ones. */
  ags_keyed_list_splice (self->events, n_read, 0, events->pdata, events->len);
  return end < ags_keyed_list_get_size (parts);
}

static void
cut_tasks_short (AgsTrace *self)
{
  for (guint i = 0; i < ags_keyed_list_get_size (self->bars); i++)
    {
      AgsBar *task = ags_keyed_list_get (self->bars, i);

      if (task->state < AGS_BAR_DONE)
        {
          leave (task, AGS_BAR_UNFINISHED, 0);
          ags_bar_emit_changed (task);
        }
    }
}

static void
ags_trace_finalize (GObject *object)
{
  AgsTrace *self = AGS_TRACE (object);

  g_object_unref (self->execution);
  g_object_unref (self->events);
  g_object_unref (self->bars);

  G_OBJECT_CLASS (ags_trace_parent_class)->finalize (object);
}

static void
ags_trace_class_init (AgsTraceClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_trace_finalize;

  stale_signal = AGS_SIGNAL (klass, "stale", 0);
}

static void
ags_trace_init (AgsTrace *self)
{
  self->bars = ags_keyed_list_new (AGS_TYPE_BAR, (AgsKeyFunc) ags_bar_get_id);
  self->budget_left = -1;
  self->is_stale = TRUE;
}

AgsTrace *
ags_trace_new (AgsExecution *execution, gboolean is_log)
{
  AgsTrace *self = g_object_new (AGS_TYPE_TRACE, NULL);
  AgsKeyedList *parts = ags_execution_get_parts (execution);

  self->execution = g_object_ref (execution);
  self->is_log = is_log;
  self->events = ags_keyed_list_new (AGS_TYPE_PART, (AgsKeyFunc) ags_part_get_id);

  AGS_WATCH (self, execution, "notify", invalidate);
  AGS_WATCH (self, execution, "part-changed", invalidate);
  AGS_WATCH (self, parts, "items-changed", invalidate);
  return self;
}

gboolean
ags_trace_update (AgsTrace *self)
{
  const AgsExecutionRecord *record = ags_execution_get_record (self->execution);

  if (!self->is_stale)
    return FALSE;

  self->is_stale = FALSE;
  if (!self->is_log)
    read_turn (self);
  else if (read_log (self))
    self->is_stale = TRUE;
  else if (!ags_execution_is_live (self->execution))
    cut_tasks_short (self);

  note_time (self, record->started_at);
  note_time (self, record->ended_at);
  return self->is_stale;
}

AgsExecution *
ags_trace_get_execution (AgsTrace *self)
{
  return self->execution;
}

gboolean
ags_trace_is_log (AgsTrace *self)
{
  return self->is_log;
}

AgsKeyedList *
ags_trace_get_events (AgsTrace *self)
{
  return self->events;
}

AgsKeyedList *
ags_trace_get_bars (AgsTrace *self)
{
  return self->bars;
}

gint64
ags_trace_get_start (AgsTrace *self)
{
  return self->start;
}

gint64
ags_trace_get_end (AgsTrace *self)
{
  return self->end;
}

double
ags_trace_get_budget_left (AgsTrace *self)
{
  return self->budget_left;
}
