/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/v2/ags-opencode2-activity.h"

#include "backends/opencode/v2/ags-opencode2-memory.h"
#include "backends/opencode/v2/ags-opencode2-routes.h"
#include "base/ags-util.h"
#include "net/ags-error.h"
#include "net/ags-json.h"

/* Ends the climb if sessions claim to be each other's parents. */
#define MAX_DEPTH 64

typedef struct
{
  AgsOpencodeActivity *activity;
  AgsBackend *backend;
  const char *session_id;
} Climb;

static gboolean
climb (gpointer data, GError **error)
{
  Climb self = *(Climb *) data;
  GHashTable *parents = ags_opencode2_get_memory (self.backend)->parents;
  g_autofree char *id = g_strdup (self.session_id);

  for (guint depth = 0; depth < MAX_DEPTH && *id != '\0'; depth++)
    {
      const char *parent_id;

      if (!g_hash_table_contains (parents, id))
        {
          g_autoptr (JsonObject) session =
              ags_opencode2_finish_object (ags_opencode2_get_session (self.backend, id), error);

          if (session == NULL)
            return ags_error_excuse (error, AGS_ERROR_GONE);
          g_hash_table_insert (parents, g_strdup (id),
                               g_strdup (ags_json_string (session, "parentID") ?: ""));
        }

      parent_id = g_hash_table_lookup (parents, id);
      ags_opencode_activity_set_parent (self.activity, id, *parent_id != '\0' ? parent_id : NULL);
      ags_set_string (&id, parent_id);
    }

  return TRUE;
}

static gboolean
load_arguments (AgsOpencodeActivity *self, AgsBackend *backend, JsonObject *request, GError **error)
{
  const char *session_id = ags_json_string (request, "sessionID");
  const char *step_id = ags_json_string (request, "source.messageID");
  const char *call_id = ags_json_string (request, "source.id");
  g_autoptr (JsonObject) step = NULL;

  if (step_id == NULL)
    return TRUE;

  step =
      ags_opencode2_finish_object (ags_opencode2_get_message (backend, session_id, step_id), error);
  ags_opencode_activity_set_arguments (
      self, session_id, step_id, call_id,
      ags_json_object (ags_json_find (ags_json_array (step, "content"), "id", call_id),
                       "state.input"));
  return step != NULL || ags_error_excuse (error, AGS_ERROR_GONE);
}

static gboolean
take_requests (AgsOpencodeActivity *self, AgsBackend *backend, AgsFuture *asked,
               const char *session_id, GError **error)
{
  JsonArray *requests = ags_opencode2_await_array (asked, error);

  for (guint i = 0; i < ags_json_length (requests); i++)
    {
      JsonObject *request = ags_json_object_at (requests, i);

      ags_opencode_activity_add_request (self, request);
      if (session_id != NULL
          && ags_opencode_activity_is_within (self, ags_json_string (request, "sessionID"),
                                              session_id)
          && !load_arguments (self, backend, request, error))
        return FALSE;
    }

  /* Nothing is asked in a folder that the server cannot load. */
  return requests != NULL || ags_error_excuse (error, AGS_ERROR_REFUSED);
}

static void
apply_to_call (AgsOpencodeActivity *self, const char *type, JsonObject *data)
{
  const char *session_id = ags_json_string (data, "sessionID");
  const char *step_id = ags_json_string (data, "assistantMessageID"),
             *id = ags_json_string (data, "id");

  if (g_str_equal (type, "called"))
    ags_opencode_activity_set_arguments (self, session_id, step_id, id,
                                         ags_json_object (data, "input"));
  else if (g_str_equal (type, "success") || g_str_equal (type, "failed"))
    ags_opencode_activity_set_arguments (self, session_id, step_id, id, NULL);
  /* Nothing else names the parent of a sub-agent that is taken up again. */
  else if (g_str_equal (type, "progress") && ags_json_has (data, "metadata.status")
           && !ags_json_is (data, "metadata.sessionID", session_id))
    ags_opencode_activity_set_parent (self, ags_json_string (data, "metadata.sessionID"),
                                      session_id);
}

const char *
ags_opencode2_event_get_session (JsonObject *event)
{
  return ags_json_string (event, "data.sessionID")
             ?: ags_json_string (event, "data.form.sessionID");
}

gboolean
ags_opencode2_activity_load_busy (AgsOpencodeActivity *self, AgsBackend *backend, AgsFuture *active,
                                  GError **error)
{
  g_autoptr (JsonObject) statuses = ags_opencode2_finish_object (active, error);
  g_autoptr (GList) ids = statuses != NULL ? json_object_get_members (statuses) : NULL;
  AgsFiberGroup *group;

  if (statuses == NULL)
    return FALSE;

  group = ags_fiber_group_new ();
  for (GList *id = ids; id != NULL; id = id->next)
    {
      ags_opencode_activity_set_status (self, id->data, statuses);
      ags_fiber_group_spawn (group, climb, &(Climb){ self, backend, id->data });
    }

  return ags_fiber_group_join (group, error);
}

gboolean
ags_opencode2_activity_load_requests (AgsOpencodeActivity *self, AgsBackend *backend,
                                      const char *folder, const char *session_id, GError **error)
{
  g_autoptr (AgsFuture) permissions =
      ags_opencode2_ask_folder (backend, "/api/permission/request", folder);
  g_autoptr (AgsFuture) forms = ags_opencode2_ask_folder (backend, "/api/form", folder);

  return take_requests (self, backend, permissions, session_id, error)
         && take_requests (self, backend, forms, session_id, error);
}

void
ags_opencode2_activity_apply (AgsOpencodeActivity *self, JsonObject *event)
{
  static const char *const endings[] = { "session.execution.succeeded", "session.execution.failed",
                                         "session.execution.interrupted", "session.deleted", NULL };
  const char *type = ags_json_string (event, "type") ?: "";
  const char *session_id = ags_opencode2_event_get_session (event);
  JsonObject *data = ags_json_object (event, "data");

  if (g_str_has_prefix (type, "session.tool."))
    apply_to_call (self, type + strlen ("session.tool."), data);
  else if (g_str_equal (type, "session.execution.started"))
    ags_opencode_activity_set_status (self, session_id, data);
  else if (g_strv_contains (endings, type))
    ags_opencode_activity_set_status (self, session_id, NULL);
  else if (g_str_equal (type, "session.created"))
    ags_opencode_activity_set_parent (self, session_id, ags_json_string (data, "parentID"));
  else if (g_str_equal (type, "permission.asked"))
    ags_opencode_activity_add_request (self, data);
  else if (g_str_equal (type, "form.created"))
    ags_opencode_activity_add_request (self, ags_json_object (data, "form"));
  else if (g_str_equal (type, "permission.replied"))
    ags_opencode_activity_remove_request (self, ags_json_string (data, "requestID"));
  else if (g_str_equal (type, "form.replied") || g_str_equal (type, "form.cancelled"))
    ags_opencode_activity_remove_request (self, ags_json_string (data, "id"));
}

JsonObject *
ags_opencode2_activity_get_arguments (AgsOpencodeActivity *self, JsonObject *request)
{
  return ags_opencode_activity_get_arguments (self, ags_json_string (request, "source.messageID"),
                                              ags_json_string (request, "source.id"));
}
