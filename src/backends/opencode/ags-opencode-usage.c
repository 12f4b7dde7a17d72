/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/ags-opencode-usage.h"

#include "backends/opencode/ags-opencode-records.h"
#include "backends/opencode/ags-opencode-settings.h"
#include "backends/opencode/ags-opencode-walk.h"
#include "net/ags-json.h"

#define MAX_AT_ONCE 4

typedef struct
{
  GPtrArray *family; /* the ids of the session and of the sub-agents found so far */
  guint n_asked;
  guint n_answered;
  AgsUsage usage;
} Job;

static void ask_for_children (GTask *task);

static void
free_job (gpointer data)
{
  Job *job = data;

  g_ptr_array_unref (job->family);
  g_free (job);
}

static void
add_member (Job *job, JsonObject *session)
{
  const char *id = ags_json_string (session, "id");

  if (id == NULL || g_ptr_array_find_with_equal_func (job->family, id, g_str_equal, NULL))
    return;

  g_ptr_array_add (job->family, g_strdup (id));
  job->usage.cost += ags_json_double (session, "cost", 0);
}

static void
got_children (GTask *task, AgsOpencodeRound *answers)
{
  Job *job = g_task_get_task_data (task);

  for (; job->n_answered < job->n_asked; job->n_answered++)
    {
      JsonArray *children =
          ags_opencode_round_get_array (answers, job->family->pdata[job->n_answered]);

      for (guint i = 0; i < ags_json_length (children); i++)
        add_member (job, ags_json_object_at (children, i));
    }

  if (job->n_asked < job->family->len)
    ask_for_children (task);
  else
    g_task_return_pointer (task, g_memdup2 (&job->usage, sizeof job->usage), g_free);
}

static void
ask_for_children (GTask *task)
{
  Job *job = g_task_get_task_data (task);
  AgsOpencodeRound *round = ags_opencode_round_new (task);

  while (job->n_asked < MIN (job->family->len, job->n_answered + MAX_AT_ONCE))
    {
      const char *id = job->family->pdata[job->n_asked++];

      ags_opencode_round_add (
          round, &(AgsOpencodeCall){ .name = id,
                                     .path = ags_http_format_path ("/session/%s/children", id),
                                     .is_list = TRUE,
                                     .do_without = AGS_OPENCODE_IF_GONE });
    }

  ags_opencode_round_then (round, got_children);
}

/* The context is what the last step read and wrote. A summary takes the place of what it read. */
static gboolean
visit (GTask *task, JsonObject *message)
{
  Job *job = g_task_get_task_data (task);
  JsonObject *info = ags_json_object (message, "info");

  job->usage.context_used = ags_opencode_message_count_output (info);
  if (!ags_json_boolean (info, "summary"))
    job->usage.context_used += ags_opencode_message_count_input (info);

  return job->usage.context_used == 0;
}

static void
visited (GTask *task, JsonObject *session)
{
  add_member (g_task_get_task_data (task), session);
  ask_for_children (task);
}

static void
settings_loaded_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  Job *job = g_task_get_task_data (task);
  GError *error = NULL;
  g_autoptr (AgsOpencodeSettings) settings = ags_opencode_settings_load_finish (result, &error);

  if (settings == NULL)
    {
      g_task_return_error (task, error);
      return;
    }

  job->usage.context_size =
      ags_json_int (ags_opencode_settings_get_model (settings), "limit.context", 0);
  ags_opencode_walk (task, ags_json_string (settings->session, "id"), visit, visited);
}

void
ags_opencode_measure (AgsBackend *backend, const AgsTopic *topic, GTask *task)
{
  Job *job = g_new0 (Job, 1);

  job->family = g_ptr_array_new_with_free_func (g_free);
  g_task_set_task_data (task, job, free_job);
  ags_opencode_settings_load_async (backend, topic, FALSE, g_task_get_cancellable (task),
                                    settings_loaded_cb, task);
}
