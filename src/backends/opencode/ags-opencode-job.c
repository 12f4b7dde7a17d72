/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/ags-opencode-job.h"

static void
free_job (gpointer data)
{
  AgsOpencodeJob *job = data;

  g_free (job->session_id);
  g_free (job->folder);
  g_free (job->execution_id);
  g_clear_pointer (&job->settings, ags_opencode_settings_free);
  g_free (job);
}

static void
settings_loaded_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  AgsOpencodeJob *job = g_task_get_task_data (task);
  GError *error = NULL;

  job->settings = ags_opencode_settings_load_finish (result, &error);
  if (job->settings == NULL)
    g_task_return_error (task, error);
  else
    job->with_settings (task, NULL);
}

void
ags_opencode_job_add (GTask *task, const AgsTopic *topic, const char *execution_id)
{
  AgsOpencodeJob *job = g_new0 (AgsOpencodeJob, 1);

  job->session_id = g_strdup (topic->id);
  job->folder = g_strdup (topic->folder);
  job->execution_id = g_strdup (execution_id);
  g_task_set_task_data (task, job, free_job);
}

void
ags_opencode_job_load_settings (GTask *task, AgsOpencodeStep next)
{
  AgsOpencodeJob *job = g_task_get_task_data (task);

  job->with_settings = next;
  ags_opencode_settings_load_async (g_task_get_source_object (task),
                                    &(AgsTopic){ job->session_id, job->folder }, FALSE,
                                    g_task_get_cancellable (task), settings_loaded_cb, task);
}
