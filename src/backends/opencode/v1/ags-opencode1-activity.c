/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/v1/ags-opencode1-activity.h"

#include "backends/opencode/ags-opencode-http.h"
#include "backends/opencode/v1/ags-opencode1-routes.h"
#include "net/ags-error.h"
#include "net/ags-json.h"

/* A request that the server lists, and the message of its tool if it has one. */
typedef struct
{
  JsonObject *request;
  AgsFuture *message;
} Listed;

static void
note_call (AgsOpencodeActivity *self, JsonObject *part)
{
  if (ags_json_is (part, "type", "tool"))
    ags_opencode_activity_set_arguments (
        self, ags_json_string (part, "sessionID"), ags_json_string (part, "messageID"),
        ags_json_string (part, "callID"),
        ags_json_is (part, "state.status", "running") ? ags_json_object (part, "state.input")
                                                      : NULL);
}

static void
set_status (AgsOpencodeActivity *self, const char *session_id, JsonObject *status)
{
  if (ags_json_string (status, "type") != NULL)
    ags_opencode_activity_set_status (self, session_id,
                                      ags_json_is (status, "type", "idle") ? NULL : status);
}

static void
note_parent (AgsOpencodeActivity *self, JsonObject *session)
{
  ags_opencode_activity_set_parent (self, ags_json_string (session, "id"),
                                    ags_json_string (session, "parentID"));
}

/* Returns the requests for those sessions that may be sub-agents. */
static GPtrArray *
take_statuses (AgsOpencodeActivity *self, AgsBackend *backend, JsonObject *statuses)
{
  GPtrArray *sessions = g_ptr_array_new_with_free_func ((GDestroyNotify) ags_future_unref);
  JsonObjectIter iter;
  JsonNode *status;
  const char *id;

  json_object_iter_init (&iter, statuses);
  while (json_object_iter_next (&iter, &id, &status))
    {
      set_status (self, id, ags_json_as_object (status));

      /* A sub-agent keeps the sessions above it busy, so one that is busy alone is none. */
      if (json_object_get_size (statuses) > 1)
        g_ptr_array_add (sessions, ags_opencode1_get_session (backend, id));
    }

  return sessions;
}

static void
clear_listed (gpointer data)
{
  g_clear_pointer (&((Listed *) data)->message, ags_future_unref);
}

static void
look_into_requests (AgsOpencodeActivity *self, AgsBackend *backend, JsonArray *requests,
                    GArray *listed)
{
  for (guint i = 0; i < ags_json_length (requests); i++)
    {
      Listed entry = { ags_json_object_at (requests, i) };
      const char *session_id = ags_json_string (entry.request, "sessionID");
      const char *message_id = ags_json_string (entry.request, "tool.messageID");

      if (ags_json_string (entry.request, "id") == NULL
          || ags_opencode_activity_get_status (self, session_id) == NULL)
        continue;

      if (message_id != NULL)
        entry.message = ags_opencode1_get_message (backend, session_id, message_id);
      g_array_append_val (listed, entry);
    }
}

static gboolean
take_request (AgsOpencodeActivity *self, const Listed *listed, GError **error)
{
  JsonObject *message =
      listed->message != NULL ? ags_http_await_object (listed->message, error) : NULL;
  JsonArray *parts = ags_json_array (message, "parts");

  if (*error != NULL && !ags_error_excuse (error, AGS_ERROR_GONE))
    return FALSE;

  /* The requests of a stopped turn stay listed for good. Their message has ended, though. */
  if (!ags_json_has (listed->request, "tool.messageID")
      || (message != NULL && !ags_json_has (message, "info.time.completed")))
    ags_opencode_activity_add_request (self, listed->request);
  for (guint i = 0; i < ags_json_length (parts); i++)
    note_call (self, ags_json_object_at (parts, i));

  return TRUE;
}

gboolean
ags_opencode1_activity_load (AgsOpencodeActivity *self, AgsBackend *backend, const char *folder,
                             GError **error)
{
  g_autoptr (AgsFuture) asked_statuses = ags_opencode1_get_statuses (backend, folder);
  g_autoptr (AgsFuture) asked_permissions =
      AGS_OPENCODE_GET (backend, "/permission?directory=%s", folder);
  g_autoptr (AgsFuture) asked_questions =
      AGS_OPENCODE_GET (backend, "/question?directory=%s", folder);
  JsonObject *statuses = ags_http_await_object (asked_statuses, error);
  JsonArray *permissions =
      statuses != NULL ? ags_http_await_array (asked_permissions, error) : NULL;
  JsonArray *questions = permissions != NULL ? ags_http_await_array (asked_questions, error) : NULL;
  g_autoptr (GArray) listed = g_array_new (FALSE, FALSE, sizeof (Listed));
  g_autoptr (GPtrArray) sessions = NULL;

  if (questions == NULL)
    return FALSE;

  g_array_set_clear_func (listed, clear_listed);
  sessions = take_statuses (self, backend, statuses);
  look_into_requests (self, backend, permissions, listed);
  look_into_requests (self, backend, questions, listed);

  for (guint i = 0; i < sessions->len; i++)
    {
      JsonObject *session = ags_http_await_object (sessions->pdata[i], error);

      if (session == NULL && !ags_error_excuse (error, AGS_ERROR_GONE))
        return FALSE;
      note_parent (self, session);
    }

  for (guint i = 0; i < listed->len; i++)
    if (!take_request (self, &g_array_index (listed, Listed, i), error))
      return FALSE;

  return TRUE;
}

void
ags_opencode1_activity_apply (AgsOpencodeActivity *self, JsonObject *event)
{
  JsonObject *properties = ags_json_object (event, "properties");
  const char *type = ags_json_string (event, "type") ?: "";

  if (g_str_equal (type, "session.status"))
    set_status (self, ags_json_string (properties, "sessionID"),
                ags_json_object (properties, "status"));
  else if (g_str_equal (type, "session.created") || g_str_equal (type, "session.updated"))
    note_parent (self, ags_json_object (properties, "info"));
  else if (g_str_equal (type, "permission.asked") || g_str_equal (type, "question.asked"))
    ags_opencode_activity_add_request (self, properties);
  else if (g_str_has_prefix (type, "permission.") || g_str_has_prefix (type, "question."))
    ags_opencode_activity_remove_request (self, ags_json_string (properties, "requestID"));
  else if (g_str_equal (type, "message.part.updated"))
    note_call (self, ags_json_object (properties, "part"));
}
