/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/ags-opencode-activity.h"

#include "backends/opencode/ags-opencode-round.h"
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

typedef struct
{
  AgsOpencodeActivity *activity;
  GPtrArray *busy;
  GPtrArray *listed_requests;
} Load;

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
free_load (gpointer data)
{
  Load *load = data;

  ags_opencode_activity_unref (load->activity);
  g_ptr_array_unref (load->busy);
  g_ptr_array_unref (load->listed_requests);
  g_free (load);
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

static void
got_details (GTask *task, AgsOpencodeRound *answers)
{
  Load *load = g_task_get_task_data (task);

  for (guint i = 0; i < load->busy->len; i++)
    note_parent (load->activity, ags_opencode_round_get_object (answers, load->busy->pdata[i]));

  /* The requests of a stopped turn stay listed for good. Their message has ended, though. */
  for (guint i = 0; i < load->listed_requests->len; i++)
    {
      JsonObject *request = load->listed_requests->pdata[i];
      JsonObject *message =
          ags_opencode_round_get_object (answers, ags_json_string (request, "id"));

      if (!ags_json_has (request, "tool.messageID")
          || (message != NULL && !ags_json_has (message, "info.time.completed")))
        add_request (load->activity, request);
      for (guint j = 0; j < ags_json_length (ags_json_array (message, "parts")); j++)
        note_call (load->activity, ags_json_object_at (ags_json_array (message, "parts"), j));
    }

  g_task_return_boolean (task, TRUE);
}

static void
look_into_requests (Load *load, JsonArray *requests, AgsOpencodeRound *round)
{
  for (guint i = 0; i < ags_json_length (requests); i++)
    {
      JsonObject *request = ags_json_object_at (requests, i);
      const char *session_id = ags_json_string (request, "sessionID");
      const char *message_id = ags_json_string (request, "tool.messageID");

      if (ags_json_string (request, "id") == NULL
          || ags_opencode_activity_get_status (load->activity, session_id) == NULL)
        continue;

      g_ptr_array_add (load->listed_requests, json_object_ref (request));
      if (message_id != NULL)
        ags_opencode_round_add (
            round, &(AgsOpencodeCall){ .name = ags_json_string (request, "id"),
                                       .path = ags_http_format_path ("/session/%s/message/%s",
                                                                     session_id, message_id),
                                       .do_without = AGS_OPENCODE_IF_GONE });
    }
}

static void
got_lists (GTask *task, AgsOpencodeRound *answers)
{
  Load *load = g_task_get_task_data (task);
  AgsOpencodeRound *round = ags_opencode_round_new (task);
  JsonObject *statuses = ags_opencode_round_get_object (answers, "statuses");
  JsonObjectIter iter;
  JsonNode *status;
  const char *id;

  json_object_iter_init (&iter, statuses);
  while (json_object_iter_next (&iter, &id, &status))
    {
      set_status (load->activity, id, ags_json_as_object (status));

      /* A sub-agent keeps the sessions above it busy, so one that is busy alone is none. */
      if (json_object_get_size (statuses) == 1)
        break;

      g_ptr_array_add (load->busy, g_strdup (id));
      ags_opencode_round_add (round,
                              &(AgsOpencodeCall){ .name = id,
                                                  .path = ags_http_format_path ("/session/%s", id),
                                                  .do_without = AGS_OPENCODE_IF_GONE });
    }

  look_into_requests (load, ags_opencode_round_get_array (answers, "permissions"), round);
  look_into_requests (load, ags_opencode_round_get_array (answers, "questions"), round);
  ags_opencode_round_then (round, got_details);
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

void
ags_opencode_activity_load_async (AgsOpencodeActivity *self, AgsBackend *backend,
                                  const char *folder, GCancellable *cancellable,
                                  GAsyncReadyCallback callback, gpointer user_data)
{
  g_autoptr (GTask) task = g_task_new (backend, cancellable, callback, user_data);
  AgsOpencodeRound *round = ags_opencode_round_new (task);
  Load *load = g_new0 (Load, 1);

  load->activity = ags_opencode_activity_ref (self);
  load->busy = g_ptr_array_new_with_free_func (g_free);
  load->listed_requests = g_ptr_array_new_with_free_func ((GDestroyNotify) json_object_unref);
  g_task_set_source_tag (task, ags_opencode_activity_load_async);
  g_task_set_task_data (task, load, free_load);

  ags_opencode_round_add (round, AGS_OPENCODE_GET_STATUSES (folder));
  ags_opencode_round_add (
      round, &(AgsOpencodeCall){ .name = "permissions",
                                 .path = ags_http_format_path ("/permission?directory=%s", folder),
                                 .is_list = TRUE });
  ags_opencode_round_add (
      round, &(AgsOpencodeCall){ .name = "questions",
                                 .path = ags_http_format_path ("/question?directory=%s", folder),
                                 .is_list = TRUE });
  ags_opencode_round_then (round, got_lists);
}

gboolean
ags_opencode_activity_load_finish (GAsyncResult *result, GError **error)
{
  return g_task_propagate_boolean (G_TASK (result), error);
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
