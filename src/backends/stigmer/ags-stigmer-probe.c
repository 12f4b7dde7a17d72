/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/stigmer/ags-stigmer-probe.h"

#include <glib/gi18n.h>

#include "backends/stigmer/ags-stigmer-call.h"

static JsonObject *
new_probe (void)
{
  return ags_stigmer_request ("value", "agent-shell-probe", NULL);
}

static gboolean
is_connect_error (const GError *error)
{
  return ags_json_string (ags_error_get_body (error), "code") != NULL
         && ags_json_string (ags_error_get_body (error), "message") != NULL;
}

static gboolean
is_unknown_method (const GError *error)
{
  return error != NULL && ags_error_get_status (error) == 404 && !is_connect_error (error);
}

static void
return_other_generation (GTask *task, const char *message)
{
  g_task_return_error (task, g_error_new_literal (AGS_ERROR, AGS_ERROR_UNSUPPORTED, message));
}

static void
grpc_web_probed_cb (GObject *http, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  g_autoptr (GError) error = NULL;
  g_autoptr (AgsHttpResponse) response = ags_http_send_finish (AGS_HTTP (http), result, &error);

  if (response != NULL || ags_error_get_status (error) == 200)
    return_other_generation (task,
                             _ ("This seems to be an older generation of Stigmer, which speaks "
                                "only gRPC. Agent Shell needs one that speaks Connect."));
  else
    ags_stigmer_fail (task, g_task_get_task_data (task));
}

static void
runs_probed (GTask *task, JsonObject *run, const GError *error)
{
  static const char *const headers[] = { "Content-Type", "application/grpc-web+proto", NULL };
  g_autoptr (GBytes) empty_message = g_bytes_new_static ("\0\0\0\0", 5);

  if (is_connect_error (error))
    return_other_generation (task, _ ("This is a newer generation of Stigmer, with runs in place "
                                      "of executions, which Agent Shell does not speak yet."));
  else
    ags_http_send_async (ags_backend_get_http (g_task_get_source_object (task)),
                         &(AgsHttpRequest){ .method = "POST",
                                            .path = "/grpc.health.v1.Health/Check",
                                            .bytes = empty_message,
                                            .headers = headers,
                                            .flags = AGS_HTTP_NO_CREDENTIAL },
                         g_task_get_cancellable (task), grpc_web_probed_cb, g_object_ref (task));
}

static void
executions_probed (GTask *task, JsonObject *execution, const GError *error)
{
  gboolean is_refusal = g_error_matches (error, AGS_ERROR, AGS_ERROR_AUTH);
  GError *other;

  if (is_unknown_method (error))
    {
      g_task_set_task_data (task, g_error_copy (error), (GDestroyNotify) g_error_free);
      ags_stigmer_call (task, "ai.stigmer.agentic.run.v1.RunQueryController/get", new_probe (),
                        runs_probed);
    }
  else if (ags_error_is_transient (error) || (error != NULL && ags_error_get_status (error) == 0))
    ags_stigmer_fail (task, error);
  else if (is_connect_error (error))
    ags_stigmer_finish (task, NULL, is_refusal ? error : NULL);
  else
    {
      other = g_error_new_literal (AGS_ERROR, AGS_ERROR_NOT_AN_AGENT,
                                   _ ("This is not a Stigmer server."));
      if (is_refusal)
        ags_error_set_status (other, ags_error_get_status (error));
      g_task_return_error (task, other);
    }
}

/* Asks for an execution that does not exist, which tries the secret and the generation at once. */
void
ags_stigmer_ping (AgsBackend *backend, GTask *task)
{
  ags_stigmer_call (task, AGS_STIGMER_TURNS ("Query", "get"), new_probe (), executions_probed);
  g_object_unref (task);
}
