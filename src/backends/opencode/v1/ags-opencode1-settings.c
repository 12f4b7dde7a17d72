/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/v1/ags-opencode1-settings.h"

#include "backends/opencode/ags-opencode-choices.h"
#include "backends/opencode/ags-opencode-http.h"
#include "backends/opencode/v1/ags-opencode1-routes.h"
#include "base/ags-util.h"
#include "net/ags-error.h"
#include "net/ags-json.h"

/* A folder's settings load on the first request for them. If its client leaves meanwhile, they
 * answer with this status, and every prompt fails, until the folder is reloaded. */
#define STATUS_ABANDONED 499
#define LOADING_DEADLINE_MS 120000

/* The requests about one folder. Those that are not needed are NULL. */
typedef struct
{
  AgsFuture *statuses;
  AgsFuture *commands;
  AgsFuture *agents;
  AgsFuture *tools;
  AgsFuture *mcp;
  AgsFuture *offer;
} Inquiry;

static void
clear_inquiry (Inquiry *self)
{
  g_clear_pointer (&self->statuses, ags_future_unref);
  g_clear_pointer (&self->commands, ags_future_unref);
  g_clear_pointer (&self->agents, ags_future_unref);
  g_clear_pointer (&self->tools, ags_future_unref);
  g_clear_pointer (&self->mcp, ags_future_unref);
  g_clear_pointer (&self->offer, ags_future_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Inquiry, clear_inquiry)

static AgsFuture *
ask (AgsBackend *backend, const char *route, const char *folder)
{
  g_autofree char *query = ags_http_format_path ("?directory=%s", folder);

  return ags_opencode_start (backend, "GET", g_strconcat (route, query, NULL), NULL,
                             LOADING_DEADLINE_MS);
}

static void
inquire (Inquiry *self, AgsBackend *backend, const AgsTopic *topic, gboolean with_commands,
         AgsFuture *statuses)
{
  clear_inquiry (self);
  if (topic->id != NULL)
    self->statuses = statuses != NULL ? ags_future_ref (statuses)
                                      : ags_opencode1_get_statuses (backend, topic->folder);
  if (with_commands)
    self->commands = ask (backend, "/command", topic->folder);
  self->agents = ask (backend, "/agent", topic->folder);
  self->tools = ask (backend, "/experimental/tool/ids", topic->folder);
  self->mcp = ask (backend, "/mcp", topic->folder);
  self->offer = ask (backend, "/config/providers", topic->folder);
}

/* For a request that was not made, these leave the result NULL. */

static gboolean
keep_object (AgsFuture *future, JsonObject **object, GError **error)
{
  *object = future != NULL ? ags_opencode_finish_object (ags_future_ref (future), error) : NULL;
  return future == NULL || *object != NULL;
}

static gboolean
keep_array (AgsFuture *future, JsonArray **array, GError **error)
{
  *array = future != NULL ? ags_opencode_finish_array (ags_future_ref (future), error) : NULL;
  return future == NULL || *array != NULL;
}

/* The model. No route names it, so this retraces the server's choice. */

/* From a session, an agent or a message, each of which spells it differently. */
static gboolean
take_model (AgsOpencode1Settings *self, JsonObject *source)
{
  JsonObject *model = ags_json_object (source, "model") ?: source;
  const char *provider_id = ags_json_string (model, "providerID");
  const char *variant = ags_json_string (model, "variant") ?: ags_json_string (source, "variant");

  if (provider_id == NULL)
    return FALSE;

  ags_opencode1_settings_set_model (
      self, provider_id, ags_json_string (model, "modelID") ?: ags_json_string (model, "id"));
  if (g_strcmp0 (variant, AGS_OPENCODE_NO_VARIANT) != 0)
    ags_set_string (&self->variant, variant);
  return TRUE;
}

static gboolean
take_configured_model (AgsOpencode1Settings *self, JsonObject *config)
{
  g_auto (GStrv) ids = g_strsplit (ags_json_string (config, "model") ?: "", "/", 2);

  if (ids[0] != NULL)
    ags_opencode1_settings_set_model (self, ids[0], ids[1]);
  return ids[0] != NULL;
}

/* The first provider that works, among those that the configuration names if it names any. */
static const char *
find_first_provider (JsonArray *providers, JsonObject *config)
{
  JsonObject *named = ags_json_object (config, "provider");

  for (guint i = 0; i < ags_json_length (providers); i++)
    {
      const char *id = ags_json_string (ags_json_object_at (providers, i), "id");

      if (named == NULL || json_object_get_size (named) == 0 || ags_json_has (named, id))
        return id;
    }

  return NULL;
}

/* The one last picked in its terminal, or else a provider's default. */
static gboolean
fall_back_on_model (AgsOpencode1Settings *self, AgsBackend *backend, JsonObject *offer,
                    JsonObject *config, JsonObject *paths, GError **error)
{
  g_autoptr (AgsFuture) file = AGS_OPENCODE_GET (
      backend, "/file/content?path=model.json&directory=%s", ags_json_string (paths, "state"));
  const char *text = ags_json_string (ags_http_await_object (file, error), "content");
  g_autoptr (JsonObject) state = text != NULL ? ags_json_parse_object (text, -1, NULL) : NULL;
  JsonArray *recent = ags_json_array (state, "recent");
  const char *provider_id = find_first_provider (self->providers, config);

  if (*error != NULL && !ags_opencode_excuse_failing (error))
    return FALSE;

  for (guint i = 0; i < ags_json_length (recent); i++)
    {
      JsonObject *model = ags_json_object_at (recent, i);

      ags_opencode1_settings_set_model (self, ags_json_string (model, "providerID"),
                                        ags_json_string (model, "modelID"));
      if (ags_opencode1_settings_get_model (self) != NULL)
        return TRUE;
    }

  ags_opencode1_settings_set_model (
      self, provider_id, ags_json_string (ags_json_object (offer, "default"), provider_id));
  return TRUE;
}

static gboolean
take_answers (AgsOpencode1Settings *self, AgsBackend *backend, const AgsTopic *topic,
              const Inquiry *inquiry, GError **error)
{
  gboolean has_model = ags_json_string (self->session, "model.providerID") != NULL;
  /* Until its first prompt, only a fork's messages tell what it ran on. */
  g_autoptr (AgsFuture) history = topic->id != NULL && !has_model
                                      ? ags_opencode1_get_messages (backend, topic->id, 1, NULL)
                                      : NULL;
  g_autoptr (AgsFuture) asked_config = has_model ? NULL : ask (backend, "/config", topic->folder);
  g_autoptr (AgsFuture) asked_paths = has_model ? NULL : ask (backend, "/path", topic->folder);
  g_autoptr (JsonObject) statuses = NULL, offer = NULL, config = NULL, paths = NULL;
  g_autoptr (JsonArray) newest = NULL;
  JsonObject *last_used;

  /* Those with the shorter deadline first. */
  if (!keep_object (inquiry->statuses, &statuses, error) || !keep_array (history, &newest, error)
      || !keep_array (inquiry->commands, &self->commands, error)
      || !keep_array (inquiry->agents, &self->agents, error)
      || !keep_array (inquiry->tools, &self->tools, error)
      || !keep_object (inquiry->mcp, &self->mcp, error)
      || !keep_object (inquiry->offer, &offer, error) || !keep_object (asked_config, &config, error)
      || !keep_object (asked_paths, &paths, error))
    return FALSE;

  last_used = ags_json_object (ags_json_object_at (newest, 0), "info") ?: self->session;
  self->is_busy = statuses != NULL && json_object_has_member (statuses, topic->id);
  if (ags_json_array (offer, "providers") != NULL)
    self->providers = json_array_ref (ags_json_array (offer, "providers"));
  self->agent = ags_opencode1_settings_find_agent (self, ags_json_string (last_used, "agent"))
                    ?: ags_opencode1_settings_find_agent (self, NULL);

  return take_model (self, last_used) || take_model (self, self->agent)
         || take_configured_model (self, config)
         || fall_back_on_model (self, backend, offer, config, paths, error);
}

/* @folder may be NULL at first, and ends as the one that the session names. */
static AgsOpencode1Settings *
load (AgsBackend *backend, const char *session_id, char **folder, gboolean with_commands,
      AgsFuture *statuses, GError **error)
{
  g_autoptr (AgsOpencode1Settings) self = g_new0 (AgsOpencode1Settings, 1);
  g_autoptr (AgsFuture) session =
      session_id != NULL ? ags_opencode1_get_session (backend, session_id) : NULL;
  g_auto (Inquiry) inquiry = { 0 };

  /* The caller is all but sure to be right about the folder, so this does not wait to be told. */
  if (session == NULL || *folder != NULL)
    inquire (&inquiry, backend, &(AgsTopic){ session_id, *folder }, with_commands, statuses);
  if (!keep_object (session, &self->session, error))
    return NULL;
  if (session != NULL
      && ags_set_string (folder, ags_json_string (self->session, "directory") ?: ""))
    inquire (&inquiry, backend, &(AgsTopic){ session_id, *folder }, with_commands, NULL);

  if (!take_answers (self, backend, &(AgsTopic){ session_id, *folder }, &inquiry, error))
    return NULL;

  return g_steal_pointer (&self);
}

/* Reloading would stop any turn that runs in the folder. */
static gboolean
reload_if_idle (AgsBackend *backend, const char *folder, GError **error)
{
  g_autoptr (JsonObject) statuses =
      ags_opencode_finish_object (ags_opencode1_get_statuses (backend, folder), error);

  if (statuses == NULL || json_object_get_size (statuses) > 0)
    return statuses != NULL;

  return ags_opencode_finish (
      AGS_OPENCODE_SEND (backend, "POST", NULL, "/instance/dispose?directory=%s", folder), error);
}

AgsOpencode1Settings *
ags_opencode1_settings_load (AgsBackend *backend, const AgsTopic *topic, gboolean with_commands,
                             AgsFuture *statuses, GError **error)
{
  g_autofree char *folder = g_strdup (topic->folder);
  AgsOpencode1Settings *self = load (backend, topic->id, &folder, with_commands, statuses, error);

  if (ags_error_get_status (*error) != STATUS_ABANDONED)
    return self;

  g_clear_error (error);
  if (!reload_if_idle (backend, folder, error))
    return NULL;

  return load (backend, topic->id, &folder, with_commands, NULL, error);
}

void
ags_opencode1_settings_free (AgsOpencode1Settings *self)
{
  g_clear_pointer (&self->session, json_object_unref);
  g_clear_pointer (&self->agents, json_array_unref);
  g_clear_pointer (&self->providers, json_array_unref);
  g_clear_pointer (&self->commands, json_array_unref);
  g_clear_pointer (&self->tools, json_array_unref);
  g_clear_pointer (&self->mcp, json_object_unref);
  g_free (self->provider_id);
  g_free (self->model_id);
  g_free (self->variant);
  g_free (self);
}

JsonObject *
ags_opencode1_settings_get_provider (AgsOpencode1Settings *self)
{
  return ags_json_find (self->providers, "id", self->provider_id);
}

JsonObject *
ags_opencode1_settings_get_model (AgsOpencode1Settings *self)
{
  return ags_json_object (ags_json_object (ags_opencode1_settings_get_provider (self), "models"),
                          self->model_id);
}

JsonObject *
ags_opencode1_settings_find_agent (AgsOpencode1Settings *self, const char *name)
{
  /* The server lists the default one before the others. */
  for (guint i = 0; i < ags_json_length (self->agents); i++)
    {
      JsonObject *agent = ags_json_object_at (self->agents, i);

      if (!ags_json_is (agent, "mode", "subagent") && !ags_json_boolean (agent, "hidden")
          && (name == NULL || ags_json_is (agent, "name", name)))
        return agent;
    }

  return NULL;
}

void
ags_opencode1_settings_set_model (AgsOpencode1Settings *self, const char *provider_id,
                                  const char *model_id)
{
  ags_set_string (&self->provider_id, provider_id);
  ags_set_string (&self->model_id, model_id);
}
