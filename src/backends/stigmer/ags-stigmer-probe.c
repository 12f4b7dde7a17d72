/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/stigmer/ags-stigmer-probe.h"

#include <glib/gi18n.h>

#include "backends/stigmer/ags-stigmer-client.h"

/* Asks for something that does not exist. NULL if the server has it all the same. */
static GError *
probe (AgsBackend *backend, const char *method)
{
  GError *error = NULL;

  ags_stigmer_tell (backend, method, ags_stigmer_request ("value", "agent-shell-probe", NULL),
                    &error);
  return error;
}

static gboolean
is_connect_error (const GError *error)
{
  return ags_json_string (ags_error_get_body (error), "code") != NULL
         && ags_json_string (ags_error_get_body (error), "message") != NULL;
}

static gboolean
speaks_grpc_web (AgsBackend *backend)
{
  static const char *const headers[] = { "Content-Type", "application/grpc-web+proto", NULL };
  g_autoptr (GBytes) empty_message = g_bytes_new_static ("\0\0\0\0", 5);
  AgsHttpRequest request = { .method = "POST",
                             .path = "/grpc.health.v1.Health/Check",
                             .bytes = empty_message,
                             .headers = headers,
                             .flags = AGS_HTTP_NO_CREDENTIAL };
  g_autoptr (AgsFuture) future = ags_http_start (ags_backend_get_http (backend), &request);
  g_autoptr (GError) error = NULL;

  return ags_http_await (future, &error) != NULL || ags_error_get_status (error) == 200;
}

/* NULL if it is no Stigmer at all. */
static const char *
describe_other_generation (AgsBackend *backend)
{
  g_autoptr (GError) error = probe (backend, "ai.stigmer.agentic.run.v1.RunQueryController/get");

  if (is_connect_error (error))
    return _ ("This is a newer generation of Stigmer, with runs in place "
              "of executions, which Agent Shell does not speak yet.");
  if (speaks_grpc_web (backend))
    return _ ("This seems to be an older generation of Stigmer, which speaks "
              "only gRPC. Agent Shell needs one that speaks Connect.");

  return NULL;
}

/* Asking for an execution tries the secret and the generation at once. */
gboolean
ags_stigmer_ping (AgsBackend *backend, GError **error)
{
  g_autoptr (GError) cause = probe (backend, AGS_STIGMER_TURNS ("Query", "get"));
  gboolean is_refusal = g_error_matches (cause, AGS_ERROR, AGS_ERROR_AUTH);
  guint status = ags_error_get_status (cause);
  gboolean is_unknown_method = status == 404 && !is_connect_error (cause);
  const char *generation = is_unknown_method ? describe_other_generation (backend) : NULL;

  if (generation != NULL)
    g_set_error_literal (error, AGS_ERROR, AGS_ERROR_UNSUPPORTED, generation);
  else if (is_unknown_method || ags_error_is_transient (cause) || (cause != NULL && status == 0)
           || (is_connect_error (cause) && is_refusal))
    g_propagate_error (error, g_steal_pointer (&cause));
  else if (!is_connect_error (cause))
    {
      g_set_error_literal (error, AGS_ERROR, AGS_ERROR_NOT_AN_AGENT,
                           _ ("This is not a Stigmer server."));
      if (is_refusal)
        ags_error_set_status (*error, status);
    }

  return *error == NULL;
}
