/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/ags-opencode-http.h"

#include "backends/ags-http-backend.h"
#include "net/ags-error.h"

#include <glib/gi18n.h>

AgsFuture *
ags_opencode_start (AgsBackend *backend, const char *method, char *path, JsonObject *body,
                    guint deadline_ms)
{
  g_autofree char *taken = path;
  /* The server keeps a connection for seconds only, and most requests follow an outage. */
  AgsHttpRequest request = {
    .method = method,
    .path = taken,
    .body = body,
    .flags = AGS_HTTP_FRESH_CONNECTION,
    .deadline_ms = deadline_ms,
  };

  return ags_http_start (ags_backend_get_http (backend), &request);
}

gboolean
ags_opencode_finish (AgsFuture *future, GError **error)
{
  g_autoptr (AgsFuture) taken = future;

  return ags_future_await (taken, NULL, error);
}

JsonObject *
ags_opencode_finish_object (AgsFuture *future, GError **error)
{
  g_autoptr (AgsFuture) taken = future;
  JsonObject *object = ags_http_await_object (taken, error);

  return object != NULL ? json_object_ref (object) : NULL;
}

JsonArray *
ags_opencode_finish_array (AgsFuture *future, GError **error)
{
  g_autoptr (AgsFuture) taken = future;
  JsonArray *array = ags_http_await_array (taken, error);

  return array != NULL ? json_array_ref (array) : NULL;
}

gboolean
ags_opencode_excuse_failing (GError **error)
{
  return ags_error_excuse (error, AGS_ERROR_GONE) || ags_error_excuse (error, AGS_ERROR_SERVER);
}

void
ags_opencode_make_doubtful (GError **error)
{
  g_autoptr (GError) cause = NULL;

  if (ags_error_is_doubtful (*error))
    return;

  cause = g_steal_pointer (error);
  g_set_error_literal (error, AGS_ERROR, AGS_ERROR_DROPPED, cause->message);
}

gboolean
ags_opencode_refuse (GError **error, const char *message)
{
  g_set_error_literal (error, AGS_ERROR, AGS_ERROR_REFUSED, message);
  return FALSE;
}

gboolean
ags_opencode_refuse_folder (GError **error, const char *folder)
{
  g_set_error (error, AGS_ERROR, AGS_ERROR_REFUSED,
               _ ("There is no folder “%s”, or the agent cannot read it."), folder);
  return FALSE;
}

gboolean
ags_opencode_refuse_busy (GError **error)
{
  return ags_opencode_refuse (error,
                              _ ("The agent is at work. Stop it, or wait until it is done."));
}
