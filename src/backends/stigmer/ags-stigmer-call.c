/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/stigmer/ags-stigmer-call.h"

typedef struct
{
  GTask *task;
  AgsStigmerReply reply;
} Call;

static void
called_cb (GObject *http, GAsyncResult *result, gpointer user_data)
{
  g_autofree Call *call = user_data;
  g_autoptr (GTask) task = call->task;
  g_autoptr (GError) error = NULL;
  g_autoptr (JsonObject) answer = ags_connect_call_finish (AGS_HTTP (http), result, &error);

  if (!g_task_return_error_if_cancelled (task))
    call->reply (task, answer, error);
}

void
ags_stigmer_call (GTask *task, const char *method, JsonObject *request, AgsStigmerReply reply)
{
  Call *call = g_new (Call, 1);

  *call = (Call){ g_object_ref (task), reply };
  ags_connect_call_async (ags_backend_get_http (g_task_get_source_object (task)), method, request,
                          g_task_get_cancellable (task), called_cb, call);
  json_object_unref (request);
}

JsonObject *
ags_stigmer_request (const char *path, ...)
{
  JsonObject *request = json_object_new ();
  va_list members;

  va_start (members, path);
  for (; path != NULL; path = va_arg (members, const char *))
    ags_json_set_string (request, path, va_arg (members, const char *));
  va_end (members);
  return request;
}

JsonObject *
ags_stigmer_new_resource (const char *kind, const char *name, const char *organization)
{
  return ags_stigmer_request ("apiVersion", "agentic.stigmer.ai/v1", "kind", kind, "metadata.name",
                              name, "metadata.slug", name, "metadata.org", organization, NULL);
}

gboolean
ags_stigmer_fail (GTask *task, const GError *error)
{
  if (error != NULL)
    g_task_return_error (task, g_error_copy (error));
  return error != NULL;
}

void
ags_stigmer_finish (GTask *task, JsonObject *answer, const GError *error)
{
  if (!ags_stigmer_fail (task, error))
    g_task_return_boolean (task, TRUE);
}

void
ags_stigmer_keep (GTask *task, const char *key, const char *value)
{
  g_object_set_data_full (G_OBJECT (task), key, g_strdup (value), g_free);
}

const char *
ags_stigmer_recall (GTask *task, const char *key)
{
  return g_object_get_data (G_OBJECT (task), key);
}

const char *
ags_stigmer_get_id (JsonObject *resource)
{
  return ags_json_string (resource, "metadata.id");
}

gint64
ags_stigmer_get_creation_time (JsonObject *resource)
{
  return ags_json_date (resource, "status.audit.specAudit.createdAt");
}

AgsPhase
ags_stigmer_get_phase (JsonObject *execution)
{
  static const char *const names[] = {
    [AGS_PHASE_PENDING] = "EXECUTION_PENDING",
    [AGS_PHASE_WAITING] = "EXECUTION_WAITING_FOR_APPROVAL",
    [AGS_PHASE_PAUSED] = "EXECUTION_PAUSED",
    [AGS_PHASE_COMPLETED] = "EXECUTION_COMPLETED",
    [AGS_PHASE_FAILED] = "EXECUTION_FAILED",
    [AGS_PHASE_CANCELLED] = "EXECUTION_CANCELLED",
    [AGS_PHASE_INTERRUPTED] = "EXECUTION_TERMINATED",
  };

  for (gsize phase = 0; phase < G_N_ELEMENTS (names); phase++)
    if (names[phase] != NULL && ags_json_is (execution, "status.phase", names[phase]))
      return phase;

  return ags_json_has (execution, "status.phase") ? AGS_PHASE_RUNNING : AGS_PHASE_PENDING;
}

AgsStatus
ags_stigmer_get_status (JsonObject *execution)
{
  AgsPhase phase = ags_stigmer_get_phase (execution);

  if (ags_phase_is_terminal (phase))
    return phase == AGS_PHASE_FAILED ? AGS_STATUS_FAILED : AGS_STATUS_IDLE;
  if (ags_json_length (ags_json_array (execution, "status.pendingApprovals")) > 0
      || ags_json_find (ags_json_array (execution, "status.tasks"), "status",
                        "WORKFLOW_TASK_WAITING_APPROVAL"))
    return AGS_STATUS_NEEDS_YOU;

  return AGS_STATUS_WORKING;
}
