/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/qwen/ags-qwen-tally.h"

#include "backends/qwen/ags-qwen-event.h"
#include "net/ags-json.h"

void
ags_qwen_tally_add (AgsQwenTally *self, JsonObject *event)
{
  JsonObject *update = ags_qwen_event_get_update (event);
  const char *text = ags_json_string (update, "content.text");

  if (ags_qwen_event_is_from_subagent (event) || ags_json_has (update, "_meta.contextCompression")
      || !(ags_qwen_event_is_update (event, "agent_message_chunk")
           || ags_qwen_event_is_update (event, "agent_thought_chunk")))
    return;

  self->n_answers += ags_json_has (update, "_meta.usage");
  for (; text != NULL && *text != '\0'; text++)
    self->n_bytes += !g_ascii_isspace (*text);
}

AgsQwenTally
ags_qwen_tally_events (GPtrArray *events)
{
  AgsQwenTally tally = { 0 };

  for (guint i = 0; i < events->len; i++)
    ags_qwen_tally_add (&tally, events->pdata[i]);

  return tally;
}

gboolean
ags_qwen_tally_has_dropped_text (const AgsQwenTally *streamed, const AgsQwenTally *stored)
{
  /* A disk that lacks an answer is merely behind. */
  return streamed->n_answers > 0 && stored->n_answers >= streamed->n_answers
         && stored->n_bytes < streamed->n_bytes;
}
