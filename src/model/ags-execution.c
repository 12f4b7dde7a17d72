/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "model/ags-execution.h"

#include "base/ags-property.h"
#include "base/ags-util.h"

struct _AgsExecution
{
  GObject parent_instance;

  AgsExecutionRecord record;
  AgsKeyedList *parts;
  GHashTable *open_requests; /* AgsPart */
  gboolean has_open_request;

  gint64 position;
  char *older;

  guint n_part_updates;
  AgsTally tally;
  gboolean has_tally;
};

G_DEFINE_FINAL_TYPE (AgsExecution, ags_execution, G_TYPE_OBJECT)

static guint part_changed_signal;

static gboolean
is_closed (gpointer part, gpointer value, gpointer parts)
{
  return !ags_part_is_open_request (part)
         || ags_keyed_list_lookup (parts, ags_part_get_id (part)) != part;
}

static void
note_request (AgsExecution *self, AgsPart *part)
{
  if (ags_part_is_open_request (part) && !g_hash_table_contains (self->open_requests, part))
    g_hash_table_add (self->open_requests, g_object_ref (part));
}

static void
refresh_open_request (AgsExecution *self)
{
  g_hash_table_foreach_remove (self->open_requests, is_closed, self->parts);
  self->has_open_request = g_hash_table_size (self->open_requests) > 0;
}

static gint64
count_tokens (AgsExecution *self)
{
  return self->record.tokens ?: self->record.input_tokens + self->record.output_tokens;
}

static void
report (AgsExecution *self, AgsPart *part, AgsObserver *observer)
{
  if (observer != NULL)
    observer->part_changed (observer, self, part);
}

static gboolean
update_part (AgsExecution *self, AgsPart *part, const AgsPartRecord *update, AgsObserver *observer)
{
  if (!ags_part_update (part, update))
    return FALSE;

  self->n_part_updates++;
  report (self, part, observer);
  g_signal_emit (self, part_changed_signal, 0);
  return TRUE;
}

/* Whether it ended in a way that leaves the server with all of its text. */
static gboolean
has_lost_nothing (AgsExecution *self)
{
  return self->record.phase == AGS_PHASE_COMPLETED || self->record.phase == AGS_PHASE_CUT_OFF
         || self->record.phase == AGS_PHASE_ENDED;
}

/* Nothing may look busy, or ask for an answer, in an execution that is over. */
static void
close_part_if_over (AgsExecution *self, AgsPart *part, AgsObserver *observer)
{
  const AgsPartRecord *record = ags_part_get_record (part);
  gboolean is_prose = record->kind == AGS_PART_TEXT || record->kind == AGS_PART_REASONING;
  gboolean can_be_cut = is_prose || record->kind == AGS_PART_TOOL || ags_part_is_request (part);
  gboolean is_whole = !can_be_cut || (is_prose && has_lost_nothing (self));

  if (ags_execution_is_live (self) || record->state != AGS_PART_STATE_ACTIVE)
    return;

  update_part (self, part,
               &(AgsPartRecord){ .state = is_whole ? AGS_PART_STATE_DONE : AGS_PART_STATE_CUT },
               observer);
}

static void
close_parts_if_over (AgsExecution *self, AgsObserver *observer)
{
  for (guint i = 0; !ags_execution_is_live (self) && i < ags_keyed_list_get_size (self->parts); i++)
    close_part_if_over (self, ags_keyed_list_get (self->parts, i), observer);

  refresh_open_request (self);
}

typedef struct
{
  AgsExecution *self;
  GPtrArray *theirs; /* AgsPart */
  AgsObserver *observer;
} Reconciling;

/* A server may store a prompt that steered a turn under another id than it had live. */
static gboolean
has_prompt (GPtrArray *parts, const char *text)
{
  for (guint i = 0; i < parts->len; i++)
    if (ags_part_get_record (parts->pdata[i])->kind == AGS_PART_PROMPT
        && g_str_equal (ags_part_get_record (parts->pdata[i])->text, text))
      return TRUE;

  return FALSE;
}

/* Asked about each part that we hold and the server's copy lacks. */
static gboolean
outlives_server_copy (gpointer item, gpointer user_data)
{
  Reconciling *reconciling = user_data;
  AgsExecution *self = reconciling->self;
  AgsPart *part = item;
  const AgsPartRecord *record = ags_part_get_record (part);

  if (ags_part_is_request (part))
    {
      /* Servers list only open requests, so this one was answered or dropped. */
      if (ags_part_is_open_request (part))
        update_part (self, part, &(AgsPartRecord){ .state = AGS_PART_STATE_CUT },
                     reconciling->observer);
      return TRUE;
    }

  if (record->kind == AGS_PART_NOTICE && record->tool == AGS_TOOL_DECISION)
    return TRUE;

  if (record->kind == AGS_PART_RETRY
      || (record->kind == AGS_PART_PROMPT && has_prompt (reconciling->theirs, record->text)))
    return FALSE;

  return record->state == AGS_PART_STATE_CUT
         || (!ags_execution_is_live (self) && !has_lost_nothing (self));
}

/* A part's text as a server that withholds it would report it. */
static AgsPartRecord
describe_part (AgsPart *part)
{
  AgsPartRecord record = *ags_part_get_record (part);
  gsize n_gaps;

  ags_part_get_gaps (part, &n_gaps);
  record.text_withheld = n_gaps > 0;
  if (*record.text == '\0')
    record.text = NULL;
  return record;
}

static void
ags_execution_finalize (GObject *object)
{
  AgsExecution *self = AGS_EXECUTION (object);

  ags_execution_record_clear (&self->record);
  g_object_unref (self->parts);
  g_free (self->older);
  g_hash_table_unref (self->open_requests);

  G_OBJECT_CLASS (ags_execution_parent_class)->finalize (object);
}

static void
ags_execution_class_init (AgsExecutionClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_execution_finalize;

  AGS_PROPERTY (klass, "phase", G_TYPE_UINT, ags_execution_get_phase);
  AGS_FIELD_PROPERTY (klass, "reported-phase", G_TYPE_UINT, AgsExecution, record.phase);
  AGS_FIELD_PROPERTY (klass, "has-open-request", G_TYPE_BOOLEAN, AgsExecution, has_open_request);
  AGS_FIELD_PROPERTY (klass, "model", G_TYPE_STRING, AgsExecution, record.model);
  AGS_FIELD_PROPERTY (klass, "started-at", G_TYPE_INT64, AgsExecution, record.started_at);
  AGS_FIELD_PROPERTY (klass, "ended-at", G_TYPE_INT64, AgsExecution, record.ended_at);
  AGS_FIELD_PROPERTY (klass, "input-tokens", G_TYPE_INT64, AgsExecution, record.input_tokens);
  AGS_FIELD_PROPERTY (klass, "output-tokens", G_TYPE_INT64, AgsExecution, record.output_tokens);
  AGS_PROPERTY (klass, "tokens", G_TYPE_INT64, count_tokens);
  AGS_FIELD_PROPERTY (klass, "cost", G_TYPE_DOUBLE, AgsExecution, record.cost);
  AGS_PROPERTY (klass, "tally", G_TYPE_POINTER, ags_execution_get_tally);

  part_changed_signal = AGS_SIGNAL (klass, "part-changed", 0);
}

static void
ags_execution_init (AgsExecution *self)
{
  self->parts = ags_keyed_list_new (AGS_TYPE_PART, (AgsKeyFunc) ags_part_get_id);
  self->open_requests = g_hash_table_new_full (NULL, NULL, g_object_unref, NULL);
}

AgsExecution *
ags_execution_new (const AgsExecutionRecord *record)
{
  AgsExecution *self = g_object_new (AGS_TYPE_EXECUTION, NULL);

  ags_execution_record_update (&self->record, record);
  return self;
}

const char *
ags_execution_get_id (AgsExecution *self)
{
  return self->record.id;
}

const AgsExecutionRecord *
ags_execution_get_record (AgsExecution *self)
{
  return &self->record;
}

AgsPhase
ags_execution_get_phase (AgsExecution *self)
{
  if (self->has_open_request && ags_execution_is_live (self))
    return AGS_PHASE_WAITING;

  return self->record.phase;
}

gboolean
ags_execution_is_live (AgsExecution *self)
{
  return !ags_phase_is_terminal (self->record.phase);
}

gboolean
ags_execution_has_started (AgsExecution *self)
{
  AgsPart *last = ags_keyed_list_get_last (self->parts);

  if (self->record.phase != AGS_PHASE_PENDING && self->record.phase != AGS_PHASE_INTERRUPTED)
    return TRUE;

  return last != NULL && ags_part_get_record (last)->kind != AGS_PART_PROMPT;
}

gboolean
ags_execution_went_well (AgsExecution *self)
{
  if (self->record.phase != AGS_PHASE_COMPLETED)
    return FALSE;

  /* Servers call a turn complete that a refusal has ended. */
  for (guint i = ags_keyed_list_get_size (self->parts); i > 0; i--)
    {
      AgsPart *part = ags_keyed_list_get (self->parts, i - 1);
      const AgsPartRecord *record = ags_part_get_record (part);

      if (record->kind == AGS_PART_TEXT && *record->text != '\0')
        break;
      if (record->state == AGS_PART_STATE_REJECTED
          || (ags_part_is_request (part) && record->state == AGS_PART_STATE_FAILED))
        return FALSE;
    }

  return TRUE;
}

AgsKeyedList *
ags_execution_get_parts (AgsExecution *self)
{
  return self->parts;
}

void
ags_execution_note_request (AgsExecution *self, AgsPart *request)
{
  AGS_NOTIFY_ON_RETURN (self);

  note_request (self, request);
  refresh_open_request (self);
}

gboolean
ags_execution_update (AgsExecution *self, const AgsExecutionRecord *update, AgsObserver *observer)
{
  AGS_NOTIFY_ON_RETURN (self);
  gboolean was_live = ags_execution_is_live (self);

  if (!ags_execution_record_update (&self->record, update))
    return FALSE;

  if (was_live)
    close_parts_if_over (self, observer);
  return TRUE;
}

gboolean
ags_execution_put_part (AgsExecution *self, const AgsPartRecord *record, AgsObserver *observer)
{
  AgsPart *part = ags_keyed_list_lookup (self->parts, record->id);

  if (part == NULL)
    {
      g_autoptr (AgsPart) added = NULL;

      if (record->kind == AGS_PART_UNKNOWN)
        return FALSE;

      part = added = ags_part_new (record);
      report (self, added, observer);
      ags_keyed_list_append (self->parts, added);
    }
  else if (!update_part (self, part, record, observer))
    return FALSE;

  close_part_if_over (self, part, observer);
  if (ags_part_is_request (part))
    ags_execution_note_request (self, part);
  return TRUE;
}

gboolean
ags_execution_append_text (AgsExecution *self, const char *part_id, const char *text,
                           AgsObserver *observer)
{
  AgsPart *part = ags_keyed_list_lookup (self->parts, part_id);

  if (part == NULL || !ags_part_append_text (part, text))
    return FALSE;

  report (self, part, observer);
  return TRUE;
}

gboolean
ags_execution_remove_part (AgsExecution *self, const char *part_id, AgsObserver *observer)
{
  AGS_NOTIFY_ON_RETURN (self);
  AgsPart *part = ags_keyed_list_lookup (self->parts, part_id);

  if (part == NULL)
    return FALSE;

  report (self, NULL, observer);
  ags_keyed_list_remove (self->parts, part);
  refresh_open_request (self);
  return TRUE;
}

static gsize
measure_text (AgsExecution *self)
{
  gsize length = 0;

  for (guint i = 0; i < ags_keyed_list_get_size (self->parts); i++)
    length += ags_part_get_text_length (ags_keyed_list_get (self->parts, i));

  return length;
}

/* Only of a turn that we did not see end can such a copy hold more. */
static gboolean
choose_between (AgsExecution *self, AgsExecution *copy, AgsObserver *observer)
{
  if (!ags_execution_is_live (self))
    return FALSE;

  if (measure_text (copy) > measure_text (self))
    {
      g_autoptr (GPtrArray) theirs = g_ptr_array_new ();

      for (guint i = 0; i < ags_keyed_list_get_size (copy->parts); i++)
        g_ptr_array_add (theirs, ags_keyed_list_get (copy->parts, i));
      ags_keyed_list_merge (self->parts, 0, theirs, NULL, NULL);
      report (self, NULL, observer);
    }

  ags_execution_record_update (&self->record, &copy->record);
  close_parts_if_over (self, observer);
  return TRUE;
}

/* How much of @text the @reply has yet to match, after that has been moved past it; NULL if they
 * differ. */
static const char *
match_reply (const char **reply, const char *text)
{
  while (**reply != '\0' && **reply == *text)
    (*reply)++, text++;

  return **reply == '\0' || *text == '\0' ? text : NULL;
}

static gboolean
add_from (AgsExecution *self, AgsExecution *copy, AgsObserver *observer)
{
  g_autoptr (GString) reply = g_string_new (NULL);
  AgsPart *last_text = NULL;
  gboolean has_added = FALSE;
  const char *unmatched;

  for (guint i = 0; i < ags_keyed_list_get_size (self->parts); i++)
    if (ags_part_get_record (ags_keyed_list_get (self->parts, i))->kind == AGS_PART_TEXT)
      {
        last_text = ags_keyed_list_get (self->parts, i);
        g_string_append (reply, ags_part_get_record (last_text)->text);
      }

  unmatched = reply->str;
  for (guint i = 0; i < ags_keyed_list_get_size (copy->parts); i++)
    {
      AgsPartRecord theirs = *ags_part_get_record (ags_keyed_list_get (copy->parts, i));
      g_autofree char *id = g_strconcat ("added-", theirs.id, NULL);
      g_autofree char *whole = NULL;

      if (*unmatched != '\0' && theirs.kind == AGS_PART_TEXT)
        {
          const char *rest = match_reply (&unmatched, theirs.text);

          if (rest == NULL)
            break;
          whole = g_strconcat (ags_part_get_record (last_text)->text, rest, NULL);
          has_added |= update_part (self, last_text, &(AgsPartRecord){ .text = whole }, observer);
        }
      else if (*unmatched == '\0'
               && (theirs.kind == AGS_PART_TEXT
                   || (theirs.kind == AGS_PART_TOOL
                       && ags_keyed_list_lookup (self->parts, theirs.id) == NULL)))
        {
          theirs.id = theirs.kind == AGS_PART_TEXT ? id : theirs.id;
          has_added |= ags_execution_put_part (self, &theirs, observer);
        }
    }

  return has_added;
}

gboolean
ags_execution_reconcile (AgsExecution *self, AgsExecution *copy, AgsObserver *observer)
{
  AGS_NOTIFY_ON_RETURN (self);
  g_autoptr (GPtrArray) wanted = g_ptr_array_new ();
  guint n_updates_before = self->n_part_updates;
  gboolean record_changed, reordered;

  if (copy->record.only_adds)
    return add_from (self, copy, observer);
  if (copy->record.is_copy)
    return choose_between (self, copy, observer);

  record_changed = ags_execution_record_update (&self->record, &copy->record);
  for (guint i = 0; i < ags_keyed_list_get_size (copy->parts); i++)
    {
      AgsPart *theirs = ags_keyed_list_get (copy->parts, i);
      AgsPart *ours = ags_keyed_list_lookup (self->parts, ags_part_get_id (theirs));
      AgsPartRecord update = describe_part (theirs);

      if (ours != NULL)
        update_part (self, ours, &update, observer);
      g_ptr_array_add (wanted, ours != NULL ? ours : theirs);
      note_request (self, ours != NULL ? ours : theirs);
    }

  reordered = ags_keyed_list_merge (self->parts, 0, wanted, outlives_server_copy,
                                    &(Reconciling){ self, wanted, observer });
  if (reordered)
    report (self, NULL, observer);
  close_parts_if_over (self, observer);

  return record_changed || reordered || self->n_part_updates != n_updates_before;
}

const AgsTally *
ags_execution_get_tally (AgsExecution *self)
{
  return self->has_tally ? &self->tally : NULL;
}

void
ags_execution_set_tally (AgsExecution *self, const AgsTally *tally)
{
  if (self->has_tally && memcmp (&self->tally, tally, sizeof *tally) == 0)
    return;

  self->tally = *tally;
  self->has_tally = TRUE;
  g_object_notify (G_OBJECT (self), "tally");
}

gint64
ags_execution_get_position (AgsExecution *self)
{
  return self->position;
}

gboolean
ags_execution_set_position (AgsExecution *self, gint64 position)
{
  gboolean changed = self->position != position;

  self->position = position;
  return changed;
}

const char *
ags_execution_get_older (AgsExecution *self)
{
  return self->older;
}

gboolean
ags_execution_set_older (AgsExecution *self, const char *older)
{
  return ags_set_string (&self->older, older);
}
