/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/stigmer/ags-stigmer-log.h"

#include "backends/stigmer/ags-stigmer-catalog.h"
#include "backends/stigmer/ags-stigmer-event.h"
#include "backends/stigmer/ags-stigmer-resource.h"
#include "base/ags-util.h"

#define PAGE_SIZE 500
#define MAX_TOTAL (G_GINT64_CONSTANT (1) << 52)

struct _AgsStigmerLog
{
  char *workflow;

  /* The rest is the cursor. */
  gint64 sequence;
  char *event_id;
  guint phase;
  gint64 cost; /* in millionths of a dollar */
  gint64 tokens;
  GPtrArray *open_requests; /* their parts' ids */
};

static char *
dup_cursor (AgsStigmerLog *self)
{
  g_autoptr (GVariant) cursor = g_variant_ref_sink (g_variant_new (
      "(xsuxx@as)", self->sequence, self->event_id, self->phase, self->cost, self->tokens,
      g_variant_new_strv ((const char *const *) self->open_requests->pdata,
                          self->open_requests->len)));

  return g_variant_print (cursor, FALSE);
}

static void
start_afresh (AgsStigmerLog *self)
{
  self->sequence = self->cost = self->tokens = 0;
  self->phase = AGS_PHASE_UNKNOWN;
  ags_set_string (&self->event_id, "");
  g_ptr_array_set_size (self->open_requests, 0);
}

static gint64
read_amount (JsonObject *event, const char *path)
{
  gint64 amount = ags_json_int (event, path, 0);

  return CLAMP (amount, 0, MAX_TOTAL);
}

/* Tasks add to a total. A checkpoint or the end states it, with what no finished task has told. */
static gint64
advance_total (gint64 total, JsonObject *event, const char *share, const char *checkpoint,
               const char *final)
{
  gint64 stated = MAX (read_amount (event, checkpoint), read_amount (event, final));

  total = MAX (total + read_amount (event, share), stated);
  return MIN (total, MAX_TOTAL);
}

static void
close_requests (AgsStigmerLog *self, JsonObject *event, AgsPartState state, AgsBatch *batch)
{
  for (guint i = 0; i < self->open_requests->len;)
    {
      const char *id = self->open_requests->pdata[i], *task_name;

      ags_stigmer_parse_request_id (id, &task_name);
      if (!g_str_equal (task_name, ags_json_string (event, "taskName") ?: ""))
        {
          i++;
          continue;
        }

      ags_batch_put_part (batch,
                          &(AgsPartRecord){ .id = id,
                                            .execution_id = self->workflow,
                                            .state = state,
                                            .ended_at = ags_json_date (event, "occurredAt") });
      g_ptr_array_remove_index (self->open_requests, i);
      if (state != AGS_PART_STATE_CUT)
        break;
    }
}

static gboolean
read_event (AgsStigmerLog *self, JsonObject *event, AgsBatch *batch)
{
  if (ags_stigmer_event_get_sequence (event) <= self->sequence)
    return FALSE;

  self->sequence = ags_stigmer_event_get_sequence (event);
  ags_set_string (&self->event_id, ags_json_string (event, "eventId") ?: "");
  self->cost =
      advance_total (self->cost, event, "taskCompleted.costMicros",
                     "budgetCheckpoint.costConsumedMicros", "executionCompleted.totalCostMicros");
  self->tokens =
      advance_total (self->tokens, event, "taskCompleted.tokensUsed",
                     "budgetCheckpoint.tokensConsumed", "executionCompleted.totalTokens");
  ags_stigmer_put_event (batch, self->workflow, event);

  if (ags_json_is (event, "eventType", "approval_requested"))
    g_ptr_array_add (self->open_requests, ags_stigmer_event_dup_id (event));
  else if (ags_json_is (event, "eventType", "approval_resolved"))
    close_requests (self, event, AGS_PART_STATE_DONE, batch);
  else if (ags_json_has (event, "taskCompleted") || ags_json_has (event, "taskFailed")
           || ags_json_has (event, "taskSkipped"))
    close_requests (self, event, AGS_PART_STATE_CUT, batch);
  return TRUE;
}

static AgsBatch *
seal (AgsStigmerLog *self, AgsBatch *batch)
{
  g_autofree char *cursor = dup_cursor (self);

  ags_batch_put_execution (batch, &(AgsExecutionRecord){ .id = self->workflow,
                                                         .tokens = self->tokens,
                                                         .cost = self->cost / 1e6 });
  ags_batch_set_cursor (batch, cursor);
  return ags_batch_ref (batch);
}

static void
read_workflow (AgsStigmerLog *self, JsonObject *workflow, AgsBatch *batch)
{
  AgsSessionRecord session = ags_stigmer_read_workflow (workflow);

  ags_batch_put_session (batch, &session);
  /* Whatever is held belongs to no log that we know. Only a live execution can be added. */
  if (self->phase == AGS_PHASE_UNKNOWN)
    {
      ags_batch_remove_execution (batch, self->workflow);
      ags_batch_put_execution (
          batch, &(AgsExecutionRecord){ .id = self->workflow, .phase = AGS_PHASE_PENDING });
    }

  self->phase = ags_stigmer_get_phase (workflow);
  ags_batch_put_execution (
      batch, &(AgsExecutionRecord){ .id = self->workflow,
                                    .phase = self->phase,
                                    .started_at = ags_json_date (workflow, "status.startedAt"),
                                    .ended_at = ags_json_date (workflow, "status.completedAt") });
}

static JsonObject *
get_page (AgsStigmerLog *self, AgsBackend *backend, gint64 after, GError **error)
{
  JsonObject *request = ags_stigmer_request ("executionId", self->workflow, NULL);

  ags_json_set_int (request, "afterSequence", after);
  ags_json_set_int (request, "pageSize", PAGE_SIZE);
  return ags_stigmer_call (backend, AGS_STIGMER_WORKFLOWS ("Query", "getEventLog"), request, error);
}

static gboolean
begins_with (JsonObject *page, const char *event_id)
{
  JsonObject *first = ags_json_object_at (ags_json_array (page, "events"), 0);

  return first != NULL && g_str_equal (ags_json_string (first, "eventId") ?: "", event_id);
}

static AgsBatch *
read_page (AgsStigmerLog *self, JsonObject *workflow, JsonObject *page, gboolean *is_news)
{
  g_autoptr (AgsBatch) batch = ags_batch_new (AGS_BATCH_LIVE);
  JsonArray *events = ags_json_array (page, "events");
  AgsPhase phase_before = self->phase;
  gboolean has_read = FALSE;

  read_workflow (self, workflow, batch);
  for (guint i = 0; i < ags_json_length (events); i++)
    has_read |= read_event (self, ags_json_object_at (events, i), batch);

  batch->has_more = has_read && ags_json_boolean (page, "hasMore");
  if (is_news != NULL)
    *is_news = has_read || self->phase != phase_before;
  return seal (self, batch);
}

AgsStigmerLog *
ags_stigmer_log_new (const char *workflow, const char *cursor)
{
  AgsStigmerLog *self = g_new0 (AgsStigmerLog, 1);
  g_autoptr (GVariant) state =
      cursor != NULL ? g_variant_parse (G_VARIANT_TYPE ("(xsuxxas)"), cursor, NULL, NULL, NULL)
                     : NULL;
  g_auto (GStrv) requests = NULL;

  self->workflow = g_strdup (workflow);
  self->open_requests = g_ptr_array_new_with_free_func (g_free);
  if (state == NULL)
    {
      start_afresh (self);
      return self;
    }

  g_variant_get (state, "(xsuxx^as)", &self->sequence, &self->event_id, &self->phase, &self->cost,
                 &self->tokens, &requests);
  for (guint i = 0; requests[i] != NULL; i++)
    g_ptr_array_add (self->open_requests, g_strdup (requests[i]));
  return self;
}

void
ags_stigmer_log_free (AgsStigmerLog *self)
{
  g_free (self->workflow);
  g_free (self->event_id);
  g_ptr_array_unref (self->open_requests);
  g_free (self);
}

gint64
ags_stigmer_log_get_sequence (AgsStigmerLog *self)
{
  return self->sequence;
}

AgsPhase
ags_stigmer_log_get_phase (AgsStigmerLog *self)
{
  return self->phase;
}

JsonObject *
ags_stigmer_log_new_request (AgsStigmerLog *self)
{
  JsonObject *request = ags_stigmer_request ("executionId", self->workflow, NULL);

  ags_json_set_int (request, "afterSequence", self->sequence);
  return request;
}

AgsBatch *
ags_stigmer_log_read_event (AgsStigmerLog *self, JsonObject *event)
{
  g_autoptr (AgsBatch) batch = ags_batch_new (AGS_BATCH_LIVE);

  return read_event (self, event, batch) ? seal (self, batch) : NULL;
}

AgsBatch *
ags_stigmer_log_load (AgsStigmerLog *self, AgsBackend *backend, gboolean *is_news, GError **error)
{
  gint64 last = self->sequence;
  g_autofree char *last_id = g_strdup (self->event_id);
  g_autoptr (JsonObject) workflow = NULL;
  g_autoptr (JsonObject) page = NULL;

  /* The state comes first, so that the log of a finished workflow is known to be whole. */
  workflow =
      ags_stigmer_get (backend, AGS_STIGMER_WORKFLOWS ("Query", "get"), self->workflow, error);
  if (workflow == NULL)
    return NULL;

  /* From the last event that we hold: if that is no longer there, Recover has begun a new log. */
  page = get_page (self, backend, MAX (last - 1, 0), error);
  if (page != NULL && last > 0 && !begins_with (page, last_id))
    {
      json_object_unref (page);
      page = get_page (self, backend, 0, error);
      if (page != NULL)
        start_afresh (self);
    }

  return page != NULL ? read_page (self, workflow, page, is_news) : NULL;
}

AgsBatch *
ags_stigmer_fetch_log (AgsBackend *backend, const AgsTopic *topic, GError **error)
{
  g_autoptr (AgsStigmerLog) log = ags_stigmer_log_new (topic->id, topic->cursor);

  return ags_stigmer_log_load (log, backend, NULL, error);
}
