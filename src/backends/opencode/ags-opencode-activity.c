/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/ags-opencode-activity.h"

#include "backends/opencode/ags-opencode-routes.h"
#include "net/ags-json.h"

/* Ends the climb if sessions claim to be each other's parents. */
#define MAX_DEPTH 64

struct _AgsOpencodeActivity
{
  GHashTable *statuses; /* of busy sessions */
  GHashTable *parents;
  GPtrArray *requests;
  GPtrArray *calls; /* the parts of tools that run, or wait to */
};

/* A request that the server lists, and the message of its tool if it has one. */
typedef struct
{
  JsonObject *request;
  AgsFuture *message;
} Listed;

static void
clear_activity (gpointer data)
{
  AgsOpencodeActivity *self = data;

  g_hash_table_unref (self->statuses);
  g_hash_table_unref (self->parents);
  g_ptr_array_unref (self->requests);
  g_ptr_array_unref (self->calls);
}

static void
remove_those (GPtrArray *objects, const char *member, const char *value)
{
  for (guint i = objects->len; i > 0; i--)
    if (ags_json_is (objects->pdata[i - 1], member, value))
      g_ptr_array_remove_index (objects, i - 1);
}

static void
note_call (AgsOpencodeActivity *self, JsonObject *part)
{
  if (!ags_json_is (part, "type", "tool"))
    return;

  remove_those (self->calls, "id", ags_json_string (part, "id"));
  if (ags_json_is (part, "state.status", "running"))
    g_ptr_array_add (self->calls, json_object_ref (part));
}

static void
add_request (AgsOpencodeActivity *self, JsonObject *request)
{
  const char *id = ags_json_string (request, "id");

  if (id == NULL)
    return;

  remove_those (self->requests, "id", id);
  g_ptr_array_add (self->requests, json_object_ref (request));
}

static void
set_status (AgsOpencodeActivity *self, const char *session_id, JsonObject *status)
{
  if (session_id == NULL || ags_json_string (status, "type") == NULL)
    return;

  if (!ags_json_is (status, "type", "idle"))
    {
      g_hash_table_insert (self->statuses, g_strdup (session_id), json_object_ref (status));
      return;
    }

  /* No event closes the requests of a turn that is stopped. */
  g_hash_table_remove (self->statuses, session_id);
  remove_those (self->requests, "sessionID", session_id);
  remove_those (self->calls, "sessionID", session_id);
}

static void
note_parent (AgsOpencodeActivity *self, JsonObject *session)
{
  const char *id = ags_json_string (session, "id");
  const char *parent_id = ags_json_string (session, "parentID");

  if (id != NULL && parent_id != NULL)
    g_hash_table_insert (self->parents, g_strdup (id), g_strdup (parent_id));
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
        g_ptr_array_add (sessions, ags_opencode_get_session (backend, id));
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
        entry.message = ags_opencode_get_message (backend, session_id, message_id);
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
    add_request (self, listed->request);
  for (guint i = 0; i < ags_json_length (parts); i++)
    note_call (self, ags_json_object_at (parts, i));

  return TRUE;
}

AgsOpencodeActivity *
ags_opencode_activity_new (void)
{
  AgsOpencodeActivity *self = g_rc_box_new0 (AgsOpencodeActivity);

  self->statuses =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) json_object_unref);
  self->parents = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  self->requests = g_ptr_array_new_with_free_func ((GDestroyNotify) json_object_unref);
  self->calls = g_ptr_array_new_with_free_func ((GDestroyNotify) json_object_unref);
  return self;
}

AgsOpencodeActivity *
ags_opencode_activity_ref (AgsOpencodeActivity *self)
{
  return g_rc_box_acquire (self);
}

void
ags_opencode_activity_unref (AgsOpencodeActivity *self)
{
  g_rc_box_release_full (self, clear_activity);
}

gboolean
ags_opencode_activity_load (AgsOpencodeActivity *self, AgsBackend *backend, const char *folder,
                            GError **error)
{
  g_autoptr (AgsFuture) asked_statuses = ags_opencode_get_statuses (backend, folder);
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
ags_opencode_activity_apply (AgsOpencodeActivity *self, JsonObject *event)
{
  JsonObject *properties = ags_json_object (event, "properties");
  const char *type = ags_json_string (event, "type") ?: "";

  if (g_str_equal (type, "session.status"))
    set_status (self, ags_json_string (properties, "sessionID"),
                ags_json_object (properties, "status"));
  else if (g_str_equal (type, "session.created") || g_str_equal (type, "session.updated"))
    note_parent (self, ags_json_object (properties, "info"));
  else if (g_str_equal (type, "permission.asked") || g_str_equal (type, "question.asked"))
    add_request (self, properties);
  else if (g_str_has_prefix (type, "permission.") || g_str_has_prefix (type, "question."))
    remove_those (self->requests, "id", ags_json_string (properties, "requestID"));
  else if (g_str_equal (type, "message.part.updated"))
    note_call (self, ags_json_object (properties, "part"));
}

JsonObject *
ags_opencode_activity_get_arguments (AgsOpencodeActivity *self, JsonObject *request)
{
  for (guint i = 0; i < self->calls->len; i++)
    if (ags_json_is (self->calls->pdata[i], "callID", ags_json_string (request, "tool.callID"))
        && ags_json_is (self->calls->pdata[i], "messageID",
                        ags_json_string (request, "tool.messageID")))
      return ags_json_object (self->calls->pdata[i], "state.input");

  return NULL;
}

JsonObject *
ags_opencode_activity_get_status (AgsOpencodeActivity *self, const char *session_id)
{
  return session_id != NULL ? g_hash_table_lookup (self->statuses, session_id) : NULL;
}

const char *
ags_opencode_activity_get_root (AgsOpencodeActivity *self, const char *session_id)
{
  for (guint depth = 0; depth < MAX_DEPTH && g_hash_table_contains (self->parents, session_id);
       depth++)
    session_id = g_hash_table_lookup (self->parents, session_id);

  return session_id;
}

gboolean
ags_opencode_activity_is_within (AgsOpencodeActivity *self, const char *session_id,
                                 const char *ancestor_id)
{
  for (guint depth = 0; depth < MAX_DEPTH && session_id != NULL; depth++)
    {
      if (g_strcmp0 (session_id, ancestor_id) == 0)
        return TRUE;
      session_id = g_hash_table_lookup (self->parents, session_id);
    }

  return FALSE;
}

GPtrArray *
ags_opencode_activity_list_requests (AgsOpencodeActivity *self, const char *session_id)
{
  GPtrArray *requests = g_ptr_array_new ();

  for (guint i = 0; i < self->requests->len; i++)
    if (ags_opencode_activity_is_within (
            self, ags_json_string (self->requests->pdata[i], "sessionID"), session_id))
      g_ptr_array_add (requests, self->requests->pdata[i]);

  return requests;
}

AgsStatus
ags_opencode_activity_summarize (AgsOpencodeActivity *self, const char *session_id)
{
  g_autoptr (GPtrArray) requests = NULL;

  if (ags_opencode_activity_get_status (self, session_id) == NULL)
    return AGS_STATUS_IDLE;

  requests = ags_opencode_activity_list_requests (self, session_id);
  return requests->len > 0 ? AGS_STATUS_NEEDS_YOU : AGS_STATUS_WORKING;
}
