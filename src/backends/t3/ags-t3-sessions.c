/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/t3/ags-t3-sessions.h"

#include <glib/gi18n.h>

#include "backends/t3/ags-t3-call.h"
#include "backends/t3/ags-t3-directory.h"
#include "backends/t3/ags-t3-failure.h"
#include "backends/t3/ags-t3-setup.h"
#include "net/ags-json.h"

#define MAX_FOUND_FILES 50
#define MAX_QUERY_LENGTH 128

typedef struct
{
  char *folder;
  JsonObject *command; /* that creates the thread */
  JsonObject *list;
} Job;

static void
free_job (gpointer data)
{
  Job *job = data;

  g_free (job->folder);
  g_clear_pointer (&job->command, json_object_unref);
  g_clear_pointer (&job->list, json_object_unref);
  g_free (job);
}

static Job *
add_job (GTask *task)
{
  Job *job = g_new0 (Job, 1);

  g_task_set_task_data (task, job, free_job);
  return job;
}

/* Gets the list of projects and threads into the job, and then the server’s configuration. */
static void
got_list (GTask *task, JsonObject *list, AgsT3Step step)
{
  Job *job = g_task_get_task_data (task);

  job->list = list != NULL ? json_object_ref (list) : NULL;
  ags_t3_call (task, AGS_T3_GET_CONFIG, NULL, AGS_T3_THEN (step));
}

static void
return_members (GTask *task, const char *first, JsonArray *objects, const char *member)
{
  g_autoptr (GStrvBuilder) strings = g_strv_builder_new ();

  if (first != NULL)
    g_strv_builder_add (strings, first);
  for (guint i = 0; i < ags_json_length (objects); i++)
    {
      const char *string = ags_json_string (ags_json_object_at (objects, i), member);

      if (string != NULL && g_strcmp0 (string, first) != 0)
        g_strv_builder_add (strings, string);
    }

  g_task_return_pointer (task, g_strv_builder_end (strings), (GDestroyNotify) g_strfreev);
}

static void
return_folders (GTask *task, JsonObject *config)
{
  Job *job = g_task_get_task_data (task);

  return_members (task, ags_json_string (config, "cwd"), ags_json_array (job->list, "projects"),
                  "workspaceRoot");
}

static void
got_list_for_folders (GTask *task, JsonObject *list)
{
  got_list (task, list, return_folders);
}

void
ags_t3_list_folders (AgsBackend *backend, GTask *task)
{
  add_job (task);
  ags_t3_http (task, &(AgsHttpRequest){ .path = AGS_T3_SHELL_PATH },
               AGS_T3_THEN (got_list_for_folders));
  g_object_unref (task);
}

static void
browsed (GTask *task, JsonObject *answer)
{
  g_task_return_pointer (task, g_strdup (ags_json_string (answer, "parentPath")), g_free);
}

static gboolean
is_no_folder (GTask *task, const GError *error)
{
  if (!ags_json_is (ags_error_get_body (error), "_tag", "FilesystemBrowseError"))
    return FALSE;

  g_task_return_new_error (task, AGS_ERROR, AGS_ERROR_REFUSED, _ ("The server has no folder “%s”."),
                           (char *) g_task_get_task_data (task));
  return TRUE;
}

void
ags_t3_check_folder (AgsBackend *backend, const char *folder, GTask *task)
{
  g_autoptr (JsonObject) payload = json_object_new ();
  g_autofree char *inside = g_strconcat (folder, "/", NULL);

  g_task_set_task_data (task, g_strdup (folder), g_free);
  ags_json_set_string (payload, "partialPath", inside);
  ags_t3_call (task, "filesystem.browse", payload, AGS_T3_THEN (browsed, is_no_folder));
  g_object_unref (task);
}

/* A folder that exists counts as full, because the server leaves links out of its list. */
static void
peeked (GTask *task, JsonObject *answer)
{
  g_task_return_pointer (task, g_strdup (ags_json_has (answer, "entries") ? "…\n" : ags_json_string (answer, "contents") ?: ""), g_free);
}

static gboolean
is_not_there (GTask *task, const GError *error)
{
  if (!g_str_has_prefix (ags_json_string (ags_error_get_body (error), "_tag") ?: "", "Project"))
    return FALSE;

  peeked (task, NULL);
  return TRUE;
}

void
ags_t3_peek (AgsBackend *backend, const char *path, GTask *task)
{
  g_autoptr (JsonObject) payload = json_object_new ();
  gboolean is_at_home = g_str_has_prefix (path, "~/");
  gboolean is_folder = g_str_has_suffix (path, "/");

  ags_json_set_string (payload, "cwd", is_at_home ? "~" : *path == '/' ? "/" : ".");
  ags_json_set_string (payload, is_folder ? "directoryPath" : "relativePath",
                       path + is_at_home + (path[is_at_home] == '/'));
  ags_t3_call (task, is_folder ? "projects.listEntries" : "projects.readFile", payload,
               AGS_T3_THEN (peeked, is_not_there));
  g_object_unref (task);
}

static void
found_files (GTask *task, JsonObject *answer)
{
  return_members (task, NULL, ags_json_array (answer, "entries"), "path");
}

void
ags_t3_find_files (AgsBackend *backend, const AgsTopic *topic, const char *query, GTask *task)
{
  g_autoptr (JsonObject) payload = json_object_new ();
  g_autofree char *start =
      g_utf8_substring (query, 0, MIN (g_utf8_strlen (query, -1), MAX_QUERY_LENGTH));

  ags_json_set_string (payload, "cwd", topic->folder);
  ags_json_set_string (payload, "query", start);
  ags_json_set_string (payload, "kind", "file");
  ags_json_set_int (payload, "limit", MAX_FOUND_FILES);
  ags_t3_call (task, "projects.searchEntries", payload, AGS_T3_THEN (found_files));
  g_object_unref (task);
}

static gboolean
succeed_if_said (GTask *task, const GError *error, const char *words)
{
  if (!ags_t3_failure_says (error, words))
    return FALSE;

  g_task_return_boolean (task, TRUE);
  return TRUE;
}

static gboolean
exists_already (GTask *task, const GError *error)
{
  return succeed_if_said (task, error, "already exists");
}

static void
create_thread (GTask *task, JsonObject *receipt)
{
  Job *job = g_task_get_task_data (task);

  ags_t3_dispatch (task, job->command, AGS_T3_THEN (ags_t3_succeed, exists_already));
}

/* Another new session has made the project meanwhile. */
static gboolean
lost_race (GTask *task, const GError *error)
{
  if (!ags_t3_failure_says (error, "already exists"))
    return FALSE;

  g_task_return_new_error (task, AGS_ERROR, AGS_ERROR_RESYNC, "%s", error->message);
  return TRUE;
}

static void
create_project (GTask *task)
{
  Job *job = g_task_get_task_data (task);
  g_autoptr (JsonObject) command = ags_t3_command_new ("project.create", NULL, NULL);
  g_autofree char *id = g_uuid_string_random ();
  g_autofree char *title = g_path_get_basename (job->folder);

  ags_json_set_string (job->command, "projectId", id);
  ags_json_set_string (command, "projectId", id);
  ags_json_set_string (command, "title", title);
  ags_json_set_string (command, "workspaceRoot", job->folder);
  ags_t3_dispatch (task, command, AGS_T3_THEN (create_thread, lost_race));
}

static void
got_config_for_thread (GTask *task, JsonObject *config)
{
  Job *job = g_task_get_task_data (task);
  g_autofree char *model = ags_t3_get_default_model (config);
  JsonObject *project;

  if (job->folder == NULL)
    job->folder = g_strdup (ags_json_string (config, "cwd") ?: "");
  project = ags_json_find (ags_json_array (job->list, "projects"), "workspaceRoot", job->folder);

  if (model == NULL && ags_t3_is_looking_for_providers (config))
    g_task_return_new_error (task, AGS_ERROR, AGS_ERROR_RESYNC, "%s",
                             _ ("T3 Code is still looking for its agents."));
  else if (model == NULL)
    ags_t3_refuse (task, _ ("T3 Code has no agent that is ready. Set one up in its settings."));
  else
    {
      ags_t3_set_model (job->command, model);
      ags_json_set_string (job->command, "projectId", ags_json_string (project, "id"));
      if (project != NULL)
        create_thread (task, NULL);
      else
        create_project (task);
    }
}

static void
got_list_for_thread (GTask *task, JsonObject *list)
{
  Job *job = g_task_get_task_data (task);

  if (ags_json_find (ags_json_array (list, "threads"), "id",
                     ags_json_string (job->command, "threadId")))
    g_task_return_boolean (task, TRUE);
  else
    got_list (task, list, got_config_for_thread);
}

void
ags_t3_create_session (AgsBackend *backend, const AgsTopic *topic, GTask *task)
{
  Job *job = add_job (task);

  job->folder = g_strdup (topic->folder);
  job->command = ags_t3_command_new ("thread.create", NULL, topic->id);
  ags_json_set_string (job->command, "title", AGS_T3_UNTITLED);
  ags_json_set_string (job->command, "runtimeMode", AGS_T3_FIRST_ASKING);
  ags_json_set_string (job->command, "interactionMode", AGS_T3_FIRST_MODE);
  json_object_set_null_member (job->command, "branch");
  json_object_set_null_member (job->command, "worktreePath");

  ags_t3_http (task, &(AgsHttpRequest){ .path = AGS_T3_SHELL_PATH },
               AGS_T3_THEN (got_list_for_thread));
  g_object_unref (task);
}

/* Takes @task and @command. */
static void
run (GTask *task, JsonObject *command, AgsT3Rescue rescue)
{
  ags_t3_dispatch (task, command, AGS_T3_THEN (ags_t3_succeed, rescue));
  json_object_unref (command);
  g_object_unref (task);
}

void
ags_t3_rename (AgsBackend *backend, const AgsTopic *topic, const char *title, GTask *task)
{
  JsonObject *command = ags_t3_command_new ("thread.meta.update", NULL, topic->id);

  ags_json_set_string (command, "title", title);
  run (task, command, NULL);
}

static gboolean
is_shelved_already (GTask *task, const GError *error)
{
  return succeed_if_said (task, error, "is already archived")
         || succeed_if_said (task, error, "is not archived");
}

void
ags_t3_archive (AgsBackend *backend, const AgsTopic *topic, gboolean archived, GTask *task)
{
  run (task, ags_t3_command_new (archived ? "thread.archive" : "thread.unarchive", NULL, topic->id),
       is_shelved_already);
}

void
ags_t3_settle (AgsBackend *backend, const AgsTopic *topic, gboolean settled, GTask *task)
{
  JsonObject *command =
      ags_t3_command_new (settled ? "thread.settle" : "thread.unsettle", NULL, topic->id);

  ags_json_set_string (command, "reason", settled ? NULL : "user");
  run (task, command, NULL);
}

static gboolean
is_gone_already (GTask *task, const GError *error)
{
  return succeed_if_said (task, error, "does not exist");
}

void
ags_t3_remove (AgsBackend *backend, const AgsTopic *topic, GTask *task)
{
  run (task, ags_t3_command_new ("thread.delete", NULL, topic->id), is_gone_already);
}
