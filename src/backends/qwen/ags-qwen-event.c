/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/qwen/ags-qwen-event.h"

#include "backends/acp/ags-acp-tools.h"
#include "base/ags-util.h"

static const char *
read_id (JsonObject *object, const char *path)
{
  const char *id = ags_json_string (object, path);

  return ags_is_empty (id) ? NULL : id;
}

static const char *
get_stored_turn (JsonObject *event)
{
  JsonObject *update = ags_qwen_event_get_update (event);
  const char *id = read_id (update, "_meta.promptId");

  if (!ags_qwen_event_is_update (event, "user_message_chunk")
      || ags_json_is (update, "_meta.source", "mid_turn_message_injected"))
    return NULL;

  if (id == NULL)
    id = read_id (update, "_meta.backgroundTurn.turnId");

  /* The terminal program gives its prompts no id. */
  return id != NULL ? id : ags_qwen_event_get_record (event);
}

JsonObject *
ags_qwen_event_get_update (JsonObject *event)
{
  JsonObject *update = ags_json_object (event, "data.update");

  if (!ags_json_is (event, "type", "session_update"))
    return NULL;

  return update != NULL ? update : ags_json_object (event, "data");
}

gboolean
ags_qwen_event_is_update (JsonObject *event, const char *kind)
{
  return ags_json_is (ags_qwen_event_get_update (event), "sessionUpdate", kind);
}

gboolean
ags_qwen_event_is_from_subagent (JsonObject *event)
{
  return ags_json_has (ags_qwen_event_get_update (event), "_meta.parentToolCallId");
}

const char *
ags_qwen_event_get_record (JsonObject *event)
{
  return read_id (ags_qwen_event_get_update (event), "_meta.qwen.session.recordId");
}

JsonObject *
ags_qwen_event_get_annotation (JsonObject *event)
{
  JsonArray *all = ags_json_array (ags_qwen_event_get_update (event), "_meta.inputAnnotations");

  return ags_json_find (all, "type", AGS_QWEN_ANNOTATION);
}

const char *
ags_qwen_event_get_prompt_id (JsonObject *event)
{
  return ags_json_string (ags_qwen_event_get_update (event), "content._meta." AGS_QWEN_PROMPT_TAG)
             ?: ags_json_string (ags_qwen_event_get_annotation (event), "promptId");
}

gint64
ags_qwen_event_get_time (JsonObject *event)
{
  gint64 time = ags_json_int (ags_qwen_event_get_update (event), "_meta.timestamp",
                              ags_json_int (event, "_meta.serverTimestamp", 0));

  return MAX (time, 0);
}

const char *
ags_qwen_event_get_turn (JsonObject *event)
{
  if (ags_qwen_event_is_from_subagent (event))
    return NULL;

  if (ags_qwen_event_get_record (event) != NULL)
    return get_stored_turn (event);

  /* A turn that the agent starts by itself has no prompt. */
  if (ags_qwen_event_is_update (event, "user_message_chunk")
      || ags_qwen_event_is_update (event, "agent_message_chunk")
      || ags_qwen_event_is_update (event, "agent_thought_chunk")
      || ags_qwen_event_is_update (event, "tool_call"))
    return read_id (event, "promptId");

  return NULL;
}

const char *
ags_qwen_event_get_ended_turn (JsonObject *event)
{
  const char *id = read_id (event, "data.promptId");

  if (!ags_json_is (event, "type", "turn_complete") && !ags_json_is (event, "type", "turn_error"))
    return NULL;

  return id != NULL ? id : read_id (event, "promptId");
}

gboolean
ags_qwen_event_is_good_end (JsonObject *event)
{
  return ags_json_is (event, "type", "turn_complete")
         && !ags_json_is (event, "data.stopReason", "cancelled");
}

gboolean
ags_qwen_is_busy (JsonObject *state)
{
  return ags_json_boolean (state, "hasActivePrompt")
         || ags_json_boolean (state, "hasRunningBackgroundTasks");
}

JsonObject *
ags_qwen_find_last_turn_event (JsonObject *loaded)
{
  JsonArray *events = ags_json_array (loaded, "compactedReplay");

  for (guint i = ags_json_length (events); i-- > 0;)
    if (ags_qwen_event_get_turn (ags_json_object_at (events, i)) != NULL)
      return ags_json_object_at (events, i);

  return NULL;
}

JsonObject *
ags_qwen_find_final_answer (GPtrArray *events)
{
  for (guint i = events->len; i-- > 0;)
    {
      JsonObject *update = ags_qwen_event_get_update (events->pdata[i]);

      if (ags_json_has (update, "toolCallId")
          || !ags_is_empty (ags_json_string (update, "content.text")))
        return ags_json_is (update, "sessionUpdate", "agent_message_chunk") ? update : NULL;
    }

  return NULL;
}

GArray *
ags_qwen_find_edits (GPtrArray *events, const char *folder)
{
  g_autoptr (GHashTable) paths = g_hash_table_new (g_str_hash, g_str_equal);
  GArray *edits = g_array_new (FALSE, FALSE, sizeof (AgsQwenEdit));

  for (guint i = 0; i < events->len; i++)
    {
      JsonObject *call = ags_qwen_event_get_update (events->pdata[i]);
      const char *id = ags_json_string (call, "toolCallId");
      const char *path = ags_json_string (call, "rawOutput.filePath")
                             ?: ags_json_string (call, "rawInput.file_path");

      /* The disk keeps none of a sub-agent’s calls. */
      if (id == NULL || ags_qwen_event_is_from_subagent (events->pdata[i]))
        continue;

      if (path != NULL
          && (ags_json_is (call, "kind", "edit") || ags_json_has (call, "rawOutput.fileDiff")))
        g_hash_table_insert (paths, (char *) id, (char *) ags_acp_make_relative (path, folder));

      path = g_hash_table_lookup (paths, id);
      if (path != NULL && ags_json_is (call, "status", "completed"))
        g_array_append_vals (edits, &(AgsQwenEdit){ path, events->pdata[i] }, 1);
    }

  return edits;
}
