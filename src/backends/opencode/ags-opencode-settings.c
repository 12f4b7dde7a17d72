/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/ags-opencode-settings.h"

#include "backends/opencode/ags-opencode-round.h"
#include "base/ags-util.h"
#include "net/ags-json.h"

/* A folder's settings load on the first request for them. If its client leaves meanwhile, they
 * answer with this status, and every prompt fails, until the folder is reloaded. */
#define STATUS_ABANDONED 499
#define LOADING_DEADLINE_MS 120000

typedef struct
{
  char *session_id;
  char *folder;
  gboolean with_commands;

  AgsOpencodeSettings *settings;
  JsonObject *defaults; /* the model of each provider */
  JsonObject *config;
} Job;

static void
free_job (gpointer data)
{
  Job *job = data;

  g_free (job->session_id);
  g_free (job->folder);
  g_clear_pointer (&job->settings, ags_opencode_settings_free);
  g_clear_pointer (&job->defaults, json_object_unref);
  g_clear_pointer (&job->config, json_object_unref);
  g_free (job);
}

static void
add_job (GTask *task, const AgsTopic *topic, gboolean with_commands)
{
  Job *job = g_new0 (Job, 1);

  job->session_id = g_strdup (topic->id);
  job->folder = g_strdup (topic->folder);
  job->with_commands = with_commands;
  job->settings = g_new0 (AgsOpencodeSettings, 1);
  g_task_set_task_data (task, job, free_job);
}

static JsonArray *
keep_array (JsonArray *array)
{
  return array != NULL ? json_array_ref (array) : NULL;
}

static JsonObject *
keep_object (JsonObject *object)
{
  return object != NULL ? json_object_ref (object) : NULL;
}

static void
return_settings (GTask *task)
{
  Job *job = g_task_get_task_data (task);

  g_task_return_pointer (task, g_steal_pointer (&job->settings),
                         (GDestroyNotify) ags_opencode_settings_free);
}

/* The model. No route names it, so this retraces the server's choice. */

/* The first provider that works, among those that the configuration names if it names any. */
static const char *
find_first_provider (Job *job)
{
  JsonArray *providers = job->settings->providers;
  JsonObject *named = ags_json_object (job->config, "provider");

  for (guint i = 0; i < ags_json_length (providers); i++)
    {
      const char *id = ags_json_string (ags_json_object_at (providers, i), "id");

      if (named == NULL || json_object_get_size (named) == 0 || ags_json_has (named, id))
        return id;
    }

  return NULL;
}

static void
got_recent_models (GTask *task, AgsOpencodeRound *answers)
{
  Job *job = g_task_get_task_data (task);
  const char *text = ags_json_string (ags_opencode_round_get_object (answers, "file"), "content");
  g_autoptr (JsonObject) state = text != NULL ? ags_json_parse_object (text, -1, NULL) : NULL;
  JsonArray *recent = ags_json_array (state, "recent");
  const char *provider_id = find_first_provider (job);

  for (guint i = 0; i < ags_json_length (recent); i++)
    {
      JsonObject *model = ags_json_object_at (recent, i);

      ags_opencode_settings_set_model (job->settings, ags_json_string (model, "providerID"),
                                       ags_json_string (model, "modelID"));
      if (ags_opencode_settings_get_model (job->settings) != NULL)
        {
          return_settings (task);
          return;
        }
    }

  ags_opencode_settings_set_model (job->settings, provider_id,
                                   ags_json_string (job->defaults, provider_id));
  return_settings (task);
}

/* From a session, an agent or a message, each of which spells it differently. */
static gboolean
take_model (AgsOpencodeSettings *self, JsonObject *source)
{
  JsonObject *model = ags_json_object (source, "model") ?: source;
  const char *provider_id = ags_json_string (model, "providerID");
  const char *variant = ags_json_string (model, "variant") ?: ags_json_string (source, "variant");

  if (provider_id == NULL)
    return FALSE;

  ags_opencode_settings_set_model (
      self, provider_id, ags_json_string (model, "modelID") ?: ags_json_string (model, "id"));
  if (g_strcmp0 (variant, AGS_OPENCODE_NO_VARIANT) != 0)
    ags_set_string (&self->variant, variant);
  return TRUE;
}

static void
got_settings (GTask *task, AgsOpencodeRound *answers)
{
  Job *job = g_task_get_task_data (task);
  AgsOpencodeSettings *self = job->settings;
  JsonObject *offer = ags_opencode_round_get_object (answers, "/config/providers");
  JsonObject *newest = ags_json_object_at (ags_opencode_round_get_array (answers, "messages"), 0);
  JsonObject *last_used = ags_json_object (newest, "info") ?: self->session;
  const char *state = ags_json_string (ags_opencode_round_get_object (answers, "/path"), "state");
  g_auto (GStrv) configured = NULL;

  self->agents = keep_array (ags_opencode_round_get_array (answers, "/agent"));
  self->commands = keep_array (ags_opencode_round_get_array (answers, "/command"));
  self->tools = keep_array (ags_opencode_round_get_array (answers, "/experimental/tool/ids"));
  self->mcp = keep_object (ags_opencode_round_get_object (answers, "/mcp"));
  self->is_busy = self->session != NULL
                  && json_object_has_member (ags_opencode_round_get_object (answers, "statuses"),
                                             job->session_id);
  self->providers = keep_array (ags_json_array (offer, "providers"));
  self->agent = ags_opencode_settings_find_agent (self, ags_json_string (last_used, "agent"))
                    ?: ags_opencode_settings_find_agent (self, NULL);
  job->defaults = keep_object (ags_json_object (offer, "default"));
  job->config = keep_object (ags_opencode_round_get_object (answers, "/config"));
  configured = g_strsplit (ags_json_string (job->config, "model") ?: "", "/", 2);

  if (take_model (self, last_used) || take_model (self, self->agent))
    return_settings (task);
  else if (configured[0] != NULL)
    {
      ags_opencode_settings_set_model (self, configured[0], configured[1]);
      return_settings (task);
    }
  else /* the one last picked in its terminal */
    ags_opencode_call (task,
                       &(AgsOpencodeCall){ .name = "file",
                                           .path = ags_http_format_path (
                                               "/file/content?path=model.json&directory=%s", state),
                                           .do_without = AGS_OPENCODE_IF_FAILING },
                       got_recent_models);
}

static void
ask_in_folder (AgsOpencodeRound *round, Job *job, const char *route, gboolean is_list)
{
  g_autofree char *query = ags_http_format_path ("?directory=%s", job->folder);

  ags_opencode_round_add (round, &(AgsOpencodeCall){ .name = route,
                                                     .path = g_strconcat (route, query, NULL),
                                                     .is_list = is_list,
                                                     .deadline_ms = LOADING_DEADLINE_MS });
}

static void
got_session (GTask *task, AgsOpencodeRound *answers)
{
  Job *job = g_task_get_task_data (task);
  JsonObject *session = ags_opencode_round_get_object (answers, "session");
  AgsOpencodeRound *round = ags_opencode_round_new (task);

  job->settings->session = keep_object (session);
  if (session != NULL)
    ags_set_string (&job->folder, ags_json_string (session, "directory"));

  /* Until its first prompt, only a fork's messages tell what it ran on. */
  if (session != NULL && !ags_json_has (session, "model"))
    ags_opencode_round_add (round, AGS_OPENCODE_GET_NEWEST (job->session_id, 1));
  if (session != NULL)
    ags_opencode_round_add (round, AGS_OPENCODE_GET_STATUSES (job->folder));
  if (job->with_commands)
    ask_in_folder (round, job, "/command", TRUE);
  ask_in_folder (round, job, "/agent", TRUE);
  ask_in_folder (round, job, "/experimental/tool/ids", TRUE);
  ask_in_folder (round, job, "/mcp", FALSE);
  ask_in_folder (round, job, "/config", FALSE);
  ask_in_folder (round, job, "/config/providers", FALSE);
  ask_in_folder (round, job, "/path", FALSE);
  ags_opencode_round_then (round, got_settings);
}

static void
load (GTask *task, AgsOpencodeRound *answers)
{
  Job *job = g_task_get_task_data (task);
  AgsOpencodeRound *round = ags_opencode_round_new (task);

  if (job->session_id != NULL)
    ags_opencode_round_add (round, AGS_OPENCODE_GET_SESSION (job->session_id));
  ags_opencode_round_then (round, got_session);
}

/* Reloading would stop any turn that runs in the folder. */
static void
reload_if_idle (GTask *task, AgsOpencodeRound *answers)
{
  Job *job = g_task_get_task_data (task);

  if (json_object_get_size (ags_opencode_round_get_object (answers, "statuses")) > 0)
    load (task, NULL);
  else
    ags_opencode_call (task,
                       &(AgsOpencodeCall){ .method = "POST",
                                           .path = ags_http_format_path (
                                               "/instance/dispose?directory=%s", job->folder) },
                       load);
}

static void
first_try_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  g_autoptr (GError) error = NULL;
  Job *tried = g_task_get_task_data (G_TASK (result));
  AgsOpencodeSettings *self = g_task_propagate_pointer (G_TASK (result), &error);

  if (error == NULL)
    g_task_return_pointer (task, self, (GDestroyNotify) ags_opencode_settings_free);
  else if (ags_error_get_status (error) != STATUS_ABANDONED)
    g_task_return_error (task, g_steal_pointer (&error));
  else
    {
      add_job (task, &(AgsTopic){ tried->session_id, tried->folder }, tried->with_commands);
      ags_opencode_call (task, AGS_OPENCODE_GET_STATUSES (tried->folder), reload_if_idle);
    }
}

void
ags_opencode_settings_load_async (AgsBackend *backend, const AgsTopic *topic,
                                  gboolean with_commands, GCancellable *cancellable,
                                  GAsyncReadyCallback callback, gpointer user_data)
{
  GTask *task = g_task_new (backend, cancellable, callback, user_data);
  g_autoptr (GTask) first_try = g_task_new (backend, cancellable, first_try_cb, task);

  g_task_set_source_tag (task, ags_opencode_settings_load_async);
  add_job (first_try, topic, with_commands);
  load (first_try, NULL);
}

AgsOpencodeSettings *
ags_opencode_settings_load_finish (GAsyncResult *result, GError **error)
{
  return g_task_propagate_pointer (G_TASK (result), error);
}

void
ags_opencode_settings_free (AgsOpencodeSettings *self)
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
ags_opencode_settings_get_provider (AgsOpencodeSettings *self)
{
  return ags_json_find (self->providers, "id", self->provider_id);
}

JsonObject *
ags_opencode_settings_get_model (AgsOpencodeSettings *self)
{
  return ags_json_object (ags_json_object (ags_opencode_settings_get_provider (self), "models"),
                          self->model_id);
}

JsonObject *
ags_opencode_settings_find_agent (AgsOpencodeSettings *self, const char *name)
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
ags_opencode_settings_set_model (AgsOpencodeSettings *self, const char *provider_id,
                                 const char *model_id)
{
  ags_set_string (&self->provider_id, provider_id);
  ags_set_string (&self->model_id, model_id);
}
