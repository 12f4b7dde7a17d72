/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/ags-opencode-changes.h"

#include "backends/opencode/ags-opencode-diff.h"
#include "backends/opencode/ags-opencode-walk.h"
#include "net/ags-json.h"

typedef struct
{
  char *execution_id;
  char *folder; /* within its repository */
  AgsOpencodeDiff *diff;
  gboolean is_untracked;
} Job;

static void
free_job (gpointer data)
{
  Job *job = data;

  g_free (job->execution_id);
  g_free (job->folder);
  ags_opencode_diff_free (job->diff);
  g_free (job);
}

static gboolean
visit (GTask *task, JsonObject *message)
{
  Job *job = g_task_get_task_data (task);
  gboolean is_the_prompt = ags_json_is (message, "info.id", job->execution_id);

  if (job->execution_id == NULL || is_the_prompt
      || ags_json_is (message, "info.parentID", job->execution_id))
    {
      job->is_untracked |= ags_opencode_message_is_untracked (message);
      ags_opencode_diff_add_earlier (job->diff, ags_json_array (message, "info.summary.diffs"));
    }

  return !is_the_prompt;
}

static void
format (GTask *worker, gpointer source, gpointer data, GCancellable *cancellable)
{
  Job *job = data;

  g_task_return_pointer (worker, ags_opencode_diff_format (job->diff, job->folder), g_free);
}

static void
formatted_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;

  g_task_return_pointer (task, g_task_propagate_pointer (G_TASK (result), NULL), g_free);
}

static void
visited (GTask *task, JsonObject *session)
{
  Job *job = g_task_get_task_data (task);
  g_autoptr (GTask) worker = NULL;

  if (job->is_untracked)
    {
      g_task_return_error (task, ags_opencode_new_untracked_error ());
      return;
    }

  job->folder = g_strdup (ags_json_string (session, "path") ?: "");
  worker = g_task_new (NULL, NULL, formatted_cb, g_object_ref (task));
  g_task_set_task_data (worker, job, NULL);
  g_task_run_in_thread (worker, format);
}

void
ags_opencode_list_changes (AgsBackend *backend, const AgsTopic *topic, const char *execution_id,
                           GTask *task)
{
  Job *job = g_new0 (Job, 1);

  job->execution_id = g_strdup (execution_id);
  job->diff = ags_opencode_diff_new ();
  g_task_set_task_data (task, job, free_job);
  ags_opencode_walk (task, topic->id, visit, visited);
  g_object_unref (task);
}
