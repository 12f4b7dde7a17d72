/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/qwen/ags-qwen-shelf.h"

#include "backends/qwen/ags-qwen-request.h"

#include <glib/gi18n.h>

static JsonObject *
post (AgsBackend *backend, const AgsTopic *topic, const char *path, GError **error)
{
  g_autoptr (JsonObject) body = json_object_new ();

  json_array_add_string_element (ags_json_ensure_array (body, "sessionIds"), topic->id);
  return ags_qwen_request_in_workspace (
      backend, topic->folder, &(AgsHttpRequest){ .method = "POST", .path = path, .body = body },
      error);
}

/* These routes answer 200 whatever became of each session. */
static gboolean
check_answer (JsonObject *answer, GError **error)
{
  JsonObject *failure = ags_json_object_at (ags_json_array (answer, "errors"), 0);

  if (failure != NULL)
    g_set_error_literal (error, AGS_ERROR, AGS_ERROR_REFUSED,
                         ags_json_string (failure, "error") ?: _ ("The agent ran into a problem."));
  return failure == NULL;
}

gboolean
ags_qwen_archive (AgsBackend *backend, const AgsTopic *topic, gboolean archived, GError **error)
{
  g_autoptr (JsonObject) answer =
      post (backend, topic, archived ? "/sessions/archive" : "/sessions/unarchive", error);

  if (answer == NULL || !check_answer (answer, error))
    return FALSE;
  if (ags_json_length (ags_json_array (answer, "notFound")) == 0)
    return TRUE;

  g_set_error_literal (error, AGS_ERROR, AGS_ERROR_GONE,
                       _ ("The agent no longer has this session."));
  return FALSE;
}

gboolean
ags_qwen_remove (AgsBackend *backend, const AgsTopic *topic, GError **error)
{
  g_autoptr (JsonObject) answer = post (backend, topic, "/sessions/delete", error);

  return answer != NULL && check_answer (answer, error);
}

static JsonObject *
add_update (JsonObject *loaded, JsonObject *message, const char *kind)
{
  JsonObject *event = ags_json_append_object (loaded, "compactedReplay");
  g_autofree char *record = g_strconcat ("archived-", ags_json_string (message, "uuid"), NULL);
  JsonObject *update;

  ags_json_set_string (event, "type", "session_update");
  ags_json_set_string (event, "data.sessionUpdate", kind);
  update = ags_json_object (event, "data");
  ags_json_set_int (update, "_meta.timestamp", ags_json_date (message, "timestamp"));
  json_object_set_string_member (ags_json_object (update, "_meta"), "qwen.session.recordId",
                                 record);
  return update;
}

static void
add_text (JsonObject *loaded, JsonObject *message, const char *kind)
{
  JsonArray *parts = ags_json_array (message, "message.parts");

  for (guint i = 0; i < ags_json_length (parts); i++)
    ags_json_set_string (add_update (loaded, message, kind), "content.text",
                         ags_json_string (ags_json_object_at (parts, i), "text"));
}

static void
add_call (JsonObject *loaded, JsonObject *message)
{
  static const char *const members[] = { "toolCallId", "title",     "status",
                                         "rawInput",   "rawOutput", "content" };
  static const char *const kinds[][2] = {
    { "run_shell_command", "execute" }, { "read_file", "read" },
    { "write_file", "edit" },           { "edit", "edit" },
    { "grep_search", "search" },        { "glob", "search" },
    { "web_fetch", "fetch" },
  };
  JsonObject *call = ags_json_object (message, "toolCall");
  JsonObject *update = add_update (loaded, message, "tool_call");

  for (gsize i = 0; i < G_N_ELEMENTS (members); i++)
    if (ags_json_has (call, members[i]))
      json_object_set_member (update, members[i],
                              json_node_copy (ags_json_node (call, members[i])));

  /* Its title is the tool’s name, and its kind always “other”. */
  ags_json_set_string (update, "_meta.toolName", ags_json_string (call, "title"));
  ags_json_set_string (update, "kind", "other");
  for (gsize i = 0; i < G_N_ELEMENTS (kinds); i++)
    if (ags_json_is (call, "title", kinds[i][0]))
      ags_json_set_string (update, "kind", kinds[i][1]);
}

JsonObject *
ags_qwen_read_export (JsonObject *export)
{
  JsonArray *messages = ags_json_array (export, "messages");
  JsonObject *loaded = json_object_new ();

  ags_json_set_boolean (loaded, "isArchived", TRUE);
  ags_json_set_string (loaded, "workspaceCwd", ags_json_string (export, "metadata.cwd"));
  for (guint i = 0; i < ags_json_length (messages); i++)
    {
      JsonObject *message = ags_json_object_at (messages, i);

      if (ags_json_is (message, "type", "tool_call"))
        add_call (loaded, message);
      else if (ags_json_is (message, "message.role", "user"))
        add_text (loaded, message, "user_message_chunk");
      else if (ags_json_is (message, "message.role", "thinking"))
        add_text (loaded, message, "agent_thought_chunk");
      else if (ags_json_is (message, "message.role", "assistant"))
        add_text (loaded, message, "agent_message_chunk");
    }

  return loaded;
}
