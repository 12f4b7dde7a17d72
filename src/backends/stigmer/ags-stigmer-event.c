/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/stigmer/ags-stigmer-event.h"

#include <glib/gi18n.h>

#include "backends/stigmer/ags-stigmer-turn.h"

typedef struct
{
  const char *type;
  AgsEventKind kind;
  /* Members of the payload. */
  const char *title;
  const char *text;
  const char *number;
  const char *cost;
  const char *tokens;
} Reading;

static const Reading readings[] = {
  { "execution_started", AGS_EVENT_RUN_STARTED },
  { "execution_completed", AGS_EVENT_RUN_COMPLETED, .cost = "totalCostMicros",
    .tokens = "totalTokens" },
  { "execution_failed", AGS_EVENT_RUN_FAILED, .text = "error" },
  { "execution_paused", AGS_EVENT_RUN_PAUSED, .text = "reason" },
  { "execution_resumed", AGS_EVENT_RUN_RESUMED },
  { "execution_cancelled", AGS_EVENT_RUN_CANCELLED, .text = "reason" },
  { "execution_terminated", AGS_EVENT_RUN_CANCELLED, .text = "reason" },
  { "task_started", AGS_EVENT_TASK_STARTED, .number = "attemptNumber" },
  { "task_completed", AGS_EVENT_TASK_COMPLETED, .cost = "costMicros", .tokens = "tokensUsed" },
  { "task_failed", AGS_EVENT_TASK_FAILED, .text = "error" },
  { "task_retrying", AGS_EVENT_TASK_RETRYING, .number = "delayMs" },
  { "task_skipped", AGS_EVENT_TASK_SKIPPED, .text = "reason" },
  { "agent_call_started", AGS_EVENT_AGENT_STARTED, .title = "agentSlug" },
  { "agent_call_progress", AGS_EVENT_AGENT_PROGRESS, .title = "currentToolName",
    .tokens = "tokensConsumed" },
  { "agent_call_completed", AGS_EVENT_AGENT_ENDED, .text = "error", .cost = "costMicros",
    .tokens = "tokensConsumed" },
  { "approval_resolved", AGS_EVENT_ANSWERED, .title = "outcome", .text = "comment" },
  { "budget_checkpoint", AGS_EVENT_BUDGET, .number = "costRemainingMicros",
    .cost = "costConsumedMicros", .tokens = "tokensConsumed" },
  { "signal_received", AGS_EVENT_OTHER, .text = "signalName" },
  { "event_emitted", AGS_EVENT_OTHER, .text = "eventType" },
  { "artifact_created", AGS_EVENT_OTHER, .text = "displayName" },
};

static Reading
find_reading (JsonObject *event)
{
  for (gsize i = 0; i < G_N_ELEMENTS (readings); i++)
    if (ags_json_is (event, "eventType", readings[i].type))
      return readings[i];

  return (Reading){ ags_json_string (event, "eventType") ?: "", AGS_EVENT_OTHER };
}

static const char *
read_string (JsonObject *payload, const char *member)
{
  return member != NULL ? ags_json_string (payload, member) : NULL;
}

static gint64
read_number (JsonObject *payload, const char *member)
{
  return member != NULL ? ags_json_int (payload, member, 0) : 0;
}

static const char *
describe_action (JsonObject *payload)
{
  const char *action = ags_json_string (payload, "action");

  if (action == NULL)
    return NULL;
  return g_str_has_prefix (action, "APPROVAL_ACTION_APPROVE") ? _ ("Allowed") : _ ("Rejected");
}

/* What the event holds for its type; NULL if it holds nothing. */
static JsonObject *
get_payload (JsonObject *event)
{
  g_autoptr (GString) member = g_string_new (ags_json_string (event, "eventType"));

  for (gsize i = 0; i < member->len; i++)
    if (member->str[i] == '_')
      {
        g_string_erase (member, (gssize) i, 1);
        member->str[i] = g_ascii_toupper (member->str[i]);
      }

  return ags_json_object (event, member->str);
}

static void
put_happening (AgsBatch *batch, AgsPartRecord part, JsonObject *event)
{
  JsonObject *payload = get_payload (event);
  Reading reading = find_reading (event);
  g_autofree char *type = NULL;

  if (reading.kind == AGS_EVENT_TASK_FAILED && ags_json_boolean (payload, "willRetry"))
    reading.kind = AGS_EVENT_ATTEMPT_FAILED;

  part.kind = AGS_PART_EVENT;
  part.state = AGS_PART_STATE_DONE;
  part.title = read_string (payload, reading.title) ?: describe_action (payload);
  if (reading.kind == AGS_EVENT_OTHER)
    {
      part.title = type = g_strdelimit (g_strdup (reading.type), "_", ' ');
      type[0] = g_ascii_toupper (type[0]);
    }
  part.text = read_string (payload, reading.text);
  if (reading.kind == AGS_EVENT_AGENT_STARTED)
    part.link = ags_json_string (payload, "childExecutionId");
  part.details =
      g_variant_new ("(udxx)", reading.kind, read_number (payload, reading.cost) / 1e6,
                     read_number (payload, reading.tokens), read_number (payload, reading.number));
  ags_batch_put_part (batch, &part);
}

static GVariant *
new_outcome_choices (JsonArray *outcomes)
{
  GVariantBuilder choices;

  g_variant_builder_init (&choices, AGS_CHOICES_TYPE);
  for (guint i = 0; i < ags_json_length (outcomes); i++)
    {
      JsonObject *outcome = ags_json_object_at (outcomes, i);
      const char *name = ags_json_string (outcome, "name") ?: "";

      g_variant_builder_add (&choices, "(sssu)", name, ags_json_string (outcome, "label") ?: name,
                             "", AGS_CHOICE_OTHER);
    }

  if (ags_json_length (outcomes) == 0)
    {
      g_variant_builder_add (&choices, "(sssu)", "approve", _ ("Approve"), "",
                             AGS_CHOICE_ALLOW_ONCE);
      g_variant_builder_add (&choices, "(sssu)", "deny", "", "", AGS_CHOICE_REJECT);
    }
  return g_variant_builder_end (&choices);
}

static void
put_request (AgsBatch *batch, AgsPartRecord part, JsonObject *payload)
{
  part.kind = AGS_PART_APPROVAL;
  part.state = AGS_PART_STATE_ACTIVE;
  part.tool = AGS_TOOL_DECISION;
  part.title = ags_json_string (payload, "prompt");
  part.details = ags_json_has (payload, "toolCallId")
                     ? ags_stigmer_new_tool_choices (FALSE)
                     : new_outcome_choices (ags_json_array (payload, "outcomes"));
  if (ags_json_has (payload, "formSchema.properties"))
    part.text = _ ("This task also has a form, which only Stigmer’s own console can fill in.");
  ags_batch_put_part (batch, &part);
}

gint64
ags_stigmer_event_get_sequence (JsonObject *event)
{
  return ags_json_int (event, "sequenceNumber", 0);
}

char *
ags_stigmer_event_dup_id (JsonObject *event)
{
  gboolean is_request = ags_json_is (event, "eventType", "approval_requested");

  return g_strdup_printf ("%" G_GINT64_FORMAT ":%s", ags_stigmer_event_get_sequence (event),
                          is_request ? ags_json_string (event, "taskName") ?: "" : "");
}

gint64
ags_stigmer_parse_request_id (const char *id, const char **task_name)
{
  char *end;
  gint64 sequence = g_ascii_strtoll (id, &end, 10);

  *task_name = *end == ':' ? end + 1 : end;
  return sequence;
}

void
ags_stigmer_put_event (AgsBatch *batch, const char *workflow, JsonObject *event)
{
  g_autofree char *id = ags_stigmer_event_dup_id (event);
  AgsPartRecord part = { .id = id,
                         .execution_id = workflow,
                         .name = ags_json_string (event, "taskName"),
                         .started_at = ags_json_date (event, "occurredAt") };

  if (ags_json_is (event, "eventType", "approval_requested"))
    put_request (batch, part, get_payload (event));
  else
    put_happening (batch, part, event);
}
