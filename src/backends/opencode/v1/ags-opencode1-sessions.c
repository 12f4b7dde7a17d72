/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/v1/ags-opencode1-sessions.h"

#include "backends/opencode/ags-opencode-http.h"
#include "backends/opencode/v1/ags-opencode1-launch.h"
#include "backends/opencode/v1/ags-opencode1-routes.h"
#include "backends/opencode/v1/ags-opencode1-settings.h"
#include "net/ags-error.h"
#include "net/ags-json.h"

gboolean
ags_opencode1_rename (AgsBackend *backend, const AgsTopic *topic, const char *title, GError **error)
{
  g_autoptr (JsonObject) body = json_object_new ();

  ags_json_set_string (body, "title", title);
  return ags_opencode1_patch_session (backend, topic->id, body, error);
}

gboolean
ags_opencode1_archive (AgsBackend *backend, const AgsTopic *topic, gboolean archived,
                       GError **error)
{
  g_autoptr (JsonObject) body = json_object_new ();

  /* The time cannot be unset. */
  ags_json_set_int (body, "time.archived",
                    archived ? g_get_real_time () / G_TIME_SPAN_MILLISECOND : 0);
  return ags_opencode1_patch_session (backend, topic->id, body, error);
}

gboolean
ags_opencode1_remove (AgsBackend *backend, const AgsTopic *topic, GError **error)
{
  /* A turn would go on running in a deleted session. */
  if (!ags_opencode_finish (
          AGS_OPENCODE_SEND (backend, "POST", NULL, "/session/%s/abort", topic->id), error)
      && !ags_opencode_excuse_failing (error))
    return FALSE;

  return ags_opencode_finish (AGS_OPENCODE_SEND (backend, "DELETE", NULL, "/session/%s", topic->id),
                              error)
         || ags_error_excuse (error, AGS_ERROR_GONE);
}

gboolean
ags_opencode1_compact (AgsBackend *backend, const AgsTopic *topic, GError **error)
{
  g_autoptr (AgsOpencode1Settings) settings =
      ags_opencode1_settings_load (backend, topic, FALSE, NULL, error);
  g_autoptr (JsonObject) body = json_object_new ();

  if (settings == NULL || !ags_opencode1_require_idle (backend, settings->session, error))
    return FALSE;

  ags_json_set_string (body, "providerID", settings->provider_id);
  ags_json_set_string (body, "modelID", settings->model_id);
  return ags_opencode1_launch (
      backend, &(AgsTopic){ topic->id, ags_json_string (settings->session, "directory") },
      "summarize", body, NULL, error);
}
