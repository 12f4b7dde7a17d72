/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/v1/ags-opencode1-setup.h"

#include "backends/opencode/ags-opencode-commands.h"
#include "backends/opencode/ags-opencode-http.h"
#include "backends/opencode/v1/ags-opencode1-options.h"
#include "backends/opencode/v1/ags-opencode1-routes.h"
#include "backends/opencode/v1/ags-opencode1-rules.h"
#include "backends/opencode/v1/ags-opencode1-settings.h"
#include "net/ags-error.h"
#include "net/ags-json.h"

/* The server copies one part at a time. */
#define FORK_DEADLINE_MS 300000

static gboolean
make_it_ask (AgsBackend *backend, const char *session_id, AgsOpencode1Settings *settings,
             GError **error)
{
  g_autoptr (JsonObject) rules = ags_opencode1_rules_make_first (settings);

  return ags_opencode1_patch_session (backend, session_id, rules, error);
}

AgsSetup *
ags_opencode1_describe (AgsBackend *backend, const AgsTopic *topic, GError **error)
{
  g_autoptr (AgsOpencode1Settings) settings =
      ags_opencode1_settings_load (backend, topic, TRUE, NULL, error);
  JsonObject *provider, *model;
  AgsSetup *setup;

  if (settings == NULL)
    return NULL;

  provider = ags_opencode1_settings_get_provider (settings);
  model = ags_opencode1_settings_get_model (settings);
  setup = g_new0 (AgsSetup, 1);
  setup->options = g_variant_ref_sink (ags_opencode1_options_list (settings));
  setup->commands = g_variant_ref_sink (ags_opencode_list_commands (settings->commands));
  setup->exceptions = ags_opencode1_options_describe_exceptions (settings);
  if (model != NULL)
    {
      setup->model = g_strdup (ags_json_string (model, "name") ?: settings->model_id);
      setup->provider = g_strdup (ags_json_string (provider, "name") ?: settings->provider_id);
      setup->hosted_fallback = ags_json_is (provider, "id", "opencode")
                               && ags_json_is (provider, "options.apiKey", "public");
    }

  return setup;
}

char *
ags_opencode1_create_session (AgsBackend *backend, const AgsTopic *topic, GError **error)
{
  g_autoptr (AgsOpencode1Settings) settings =
      ags_opencode1_settings_load (backend, &(AgsTopic){ NULL, topic->folder }, FALSE, NULL, error);
  g_autoptr (JsonObject) body = json_object_new ();
  g_autoptr (JsonObject) session = NULL;

  if (ags_error_is_transport (*error))
    return NULL;
  /* Without settings, the session is marked as one that has yet to get its rules. */
  g_clear_error (error);

  /* Only the newer route takes our id, which makes it safe to repeat. It takes no rules. */
  ags_json_set_string (body, "id", topic->id);
  ags_json_set_string (body, "location.directory", topic->folder);
  if (!ags_opencode_finish (AGS_OPENCODE_SEND (backend, "POST", body, "/api/session"), error))
    return NULL;

  session = ags_opencode_finish_object (ags_opencode1_get_session (backend, topic->id), error);
  if (session == NULL)
    return NULL;
  if (!ags_opencode1_rules_are_ours (session) && !make_it_ask (backend, topic->id, settings, error))
    return NULL;

  return g_strdup (topic->id);
}

char *
ags_opencode1_fork (AgsBackend *backend, const AgsTopic *topic, const char *execution_id,
                    GError **error)
{
  g_autoptr (AgsOpencode1Settings) settings =
      ags_opencode1_settings_load (backend, topic, FALSE, NULL, error);
  g_autoptr (JsonObject) message = NULL, mark = NULL, copy = NULL;
  g_autoptr (JsonObject) body = json_object_new ();
  const char *id;

  if (settings == NULL)
    return NULL;

  /* For a message that it does not have, the server would copy everything. */
  message = ags_opencode_finish_object (
      ags_opencode1_get_message (backend, topic->id, execution_id), error);
  if (message == NULL)
    return NULL;

  mark = ags_opencode1_rules_mark_for_fork (settings->session);
  if (mark != NULL && !ags_opencode1_patch_session (backend, topic->id, mark, error))
    return NULL;

  ags_json_set_string (body, "messageID", execution_id);
  copy = ags_opencode_finish_object (
      ags_opencode_start (backend, "POST", ags_http_format_path ("/session/%s/fork", topic->id),
                          body, FORK_DEADLINE_MS),
      error);
  id = ags_json_string (copy, "id");
  if (copy != NULL && id == NULL)
    g_propagate_error (error, ags_error_new_unreadable ());

  /* A fork inherits no rules. */
  return id != NULL && make_it_ask (backend, id, settings, error) ? g_strdup (id) : NULL;
}
