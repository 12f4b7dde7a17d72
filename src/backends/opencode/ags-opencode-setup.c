/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/ags-opencode-setup.h"

#include "backends/opencode/ags-opencode-job.h"
#include "backends/opencode/ags-opencode-options.h"
#include "net/ags-json.h"

/* The server copies one part at a time. */
#define FORK_DEADLINE_MS 300000

static void
described_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  GError *error = NULL;
  g_autoptr (AgsOpencodeSettings) settings = ags_opencode_settings_load_finish (result, &error);
  JsonObject *provider, *model;
  AgsSetup *setup;

  if (settings == NULL)
    {
      g_task_return_error (task, error);
      return;
    }

  provider = ags_opencode_settings_get_provider (settings);
  model = ags_opencode_settings_get_model (settings);
  setup = g_new0 (AgsSetup, 1);
  setup->options = g_variant_ref_sink (ags_opencode_options_list (settings));
  setup->commands = g_variant_ref_sink (ags_opencode_options_list_commands (settings));
  setup->exceptions = ags_opencode_options_describe_exceptions (settings);
  if (model != NULL)
    {
      setup->model = g_strdup (ags_json_string (model, "name") ?: settings->model_id);
      setup->provider = g_strdup (ags_json_string (provider, "name") ?: settings->provider_id);
      setup->hosted_fallback = ags_json_is (provider, "id", "opencode")
                               && ags_json_is (provider, "options.apiKey", "public");
    }

  g_task_return_pointer (task, setup, (GDestroyNotify) ags_setup_free);
}

static void
make_it_ask (GTask *task, const char *session_id, AgsOpencodeStep next)
{
  AgsOpencodeJob *job = g_task_get_task_data (task);
  g_autoptr (JsonObject) rules = ags_opencode_rules_make_first (job->settings);

  ags_opencode_call (task, AGS_OPENCODE_PATCH_SESSION (session_id, rules), next);
}

/* Creating */

static void
got_created (GTask *task, AgsOpencodeRound *answers)
{
  AgsOpencodeJob *job = g_task_get_task_data (task);

  if (ags_opencode_rules_are_ours (ags_opencode_round_get_object (answers, "session")))
    g_task_return_boolean (task, TRUE);
  else
    make_it_ask (task, job->session_id, ags_opencode_return_true);
}

static void
created (GTask *task, AgsOpencodeRound *answers)
{
  AgsOpencodeJob *job = g_task_get_task_data (task);

  ags_opencode_call (task, AGS_OPENCODE_GET_SESSION (job->session_id), got_created);
}

static void
folder_loaded_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  g_autoptr (GError) error = NULL;
  AgsOpencodeJob *job = g_task_get_task_data (task);
  g_autoptr (JsonObject) body = json_object_new ();

  job->settings = ags_opencode_settings_load_finish (result, &error);
  if (job->settings == NULL && ags_error_is_transport (error))
    {
      g_task_return_error (task, g_steal_pointer (&error));
      return;
    }

  /* Only the newer route takes our id, which makes it safe to repeat. It takes no rules. */
  ags_json_set_string (body, "id", job->session_id);
  ags_json_set_string (body, "location.directory", job->folder);
  ags_opencode_call (
      task, &(AgsOpencodeCall){ .method = "POST", .path = g_strdup ("/api/session"), .body = body },
      created);
}

/* Forking */

static void
return_fork (GTask *task, AgsOpencodeRound *answers)
{
  JsonObject *session = ags_opencode_round_get_object (answers, "session");

  g_task_return_pointer (task, g_strdup (ags_json_string (session, "id")), g_free);
}

/* A fork inherits no rules. */
static void
forked (GTask *task, AgsOpencodeRound *answers)
{
  const char *id = ags_json_string (ags_opencode_round_get_object (answers, "fork"), "id");

  if (id != NULL)
    make_it_ask (task, id, return_fork);
  else
    g_task_return_error (task, ags_error_new_unreadable ());
}

static void
fork_at_message (GTask *task, AgsOpencodeRound *answers)
{
  AgsOpencodeJob *job = g_task_get_task_data (task);
  g_autoptr (JsonObject) body = json_object_new ();

  ags_json_set_string (body, "messageID", job->execution_id);
  ags_opencode_call (
      task,
      &(AgsOpencodeCall){ .name = "fork",
                          .method = "POST",
                          .path = ags_http_format_path ("/session/%s/fork", job->session_id),
                          .body = body,
                          .deadline_ms = FORK_DEADLINE_MS },
      forked);
}

static void
mark_original (GTask *task, AgsOpencodeRound *answers)
{
  AgsOpencodeJob *job = g_task_get_task_data (task);
  g_autoptr (JsonObject) mark = ags_opencode_rules_mark_for_fork (job->settings->session);

  if (mark != NULL)
    ags_opencode_call (task, AGS_OPENCODE_PATCH_SESSION (job->session_id, mark), fork_at_message);
  else
    fork_at_message (task, NULL);
}

/* For a message that it does not have, the server would copy everything. */
static void
look_for_message (GTask *task, AgsOpencodeRound *answers)
{
  AgsOpencodeJob *job = g_task_get_task_data (task);

  ags_opencode_call (task, AGS_OPENCODE_GET_MESSAGE (job->session_id, job->execution_id, 0),
                     mark_original);
}

void
ags_opencode_describe (AgsBackend *backend, const AgsTopic *topic, GTask *task)
{
  ags_opencode_settings_load_async (backend, topic, TRUE, g_task_get_cancellable (task),
                                    described_cb, task);
}

void
ags_opencode_create_session (AgsBackend *backend, const AgsTopic *topic, GTask *task)
{
  ags_opencode_job_add (task, topic, NULL);
  ags_opencode_settings_load_async (backend, &(AgsTopic){ NULL, topic->folder }, FALSE,
                                    g_task_get_cancellable (task), folder_loaded_cb, task);
}

void
ags_opencode_fork (AgsBackend *backend, const AgsTopic *topic, const char *execution_id,
                   GTask *task)
{
  ags_opencode_job_add (task, topic, execution_id);
  ags_opencode_job_load_settings (task, look_for_message);
}
