/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/t3/ags-t3-sessions.h"

#include <glib/gi18n.h>

#include "backends/t3/ags-t3-client.h"
#include "backends/t3/ags-t3-failure.h"
#include "backends/t3/ags-t3-setup.h"
#include "net/ags-json.h"

#define MAX_FOUND_FILES 50
#define MAX_QUERY_LENGTH 128

static GStrv
collect_members (const char *first, JsonArray *objects, const char *member)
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

  return g_strv_builder_end (strings);
}

GStrv
ags_t3_list_folders (AgsBackend *backend, GError **error)
{
  g_autoptr (JsonObject) list = ags_t3_get_list (backend, error);
  g_autoptr (JsonObject) config = list != NULL ? ags_t3_get_config (backend, error) : NULL;

  if (config == NULL)
    return NULL;

  return collect_members (ags_json_string (config, "cwd"), ags_json_array (list, "projects"),
                          "workspaceRoot");
}

char *
ags_t3_check_folder (AgsBackend *backend, const char *folder, GError **error)
{
  g_autoptr (JsonObject) payload = json_object_new ();
  g_autoptr (JsonObject) answer = NULL;
  g_autofree char *inside = g_strconcat (folder, "/", NULL);

  ags_json_set_string (payload, "partialPath", inside);
  answer = ags_t3_call (backend, "filesystem.browse", payload, error);
  if (ags_json_is (ags_error_get_body (*error), "_tag", "FilesystemBrowseError"))
    {
      g_clear_error (error);
      g_set_error (error, AGS_ERROR, AGS_ERROR_REFUSED, _ ("The server has no folder “%s”."),
                   folder);
    }

  return g_strdup (ags_json_string (answer, "parentPath"));
}

char *
ags_t3_peek (AgsBackend *backend, const char *path, GError **error)
{
  g_autoptr (JsonObject) payload = json_object_new ();
  g_autoptr (JsonObject) answer = NULL;
  gboolean is_at_home = g_str_has_prefix (path, "~/");
  gboolean is_folder = g_str_has_suffix (path, "/");

  ags_json_set_string (payload, "cwd", is_at_home ? "~" : *path == '/' ? "/" : ".");
  ags_json_set_string (payload, is_folder ? "directoryPath" : "relativePath",
                       path + is_at_home + (path[is_at_home] == '/'));
  answer = ags_t3_call (backend, is_folder ? "projects.listEntries" : "projects.readFile", payload,
                        error);
  /* That is how it says that there is none. */
  if (g_str_has_prefix (ags_json_string (ags_error_get_body (*error), "_tag") ?: "", "Project"))
    g_clear_error (error);
  else if (answer == NULL)
    return NULL;

  /* A folder that exists counts as full, because the server leaves links out of its list. */
  return g_strdup (ags_json_has (answer, "entries") ? "…\n" : ags_json_string (answer, "contents") ?: "");
}

GStrv
ags_t3_find_files (AgsBackend *backend, const AgsTopic *topic, const char *query, GError **error)
{
  g_autoptr (JsonObject) payload = json_object_new ();
  g_autoptr (JsonObject) answer = NULL;
  g_autofree char *start =
      g_utf8_substring (query, 0, MIN (g_utf8_strlen (query, -1), MAX_QUERY_LENGTH));

  ags_json_set_string (payload, "cwd", topic->folder);
  ags_json_set_string (payload, "query", start);
  ags_json_set_string (payload, "kind", "file");
  ags_json_set_int (payload, "limit", MAX_FOUND_FILES);
  answer = ags_t3_call (backend, "projects.searchEntries", payload, error);
  return answer != NULL ? collect_members (NULL, ags_json_array (answer, "entries"), "path") : NULL;
}

/* Clears a refusal in these words. */
static gboolean
excuse (GError **error, const char *words)
{
  if (!ags_t3_failure_says (*error, words))
    return FALSE;

  g_clear_error (error);
  return TRUE;
}

/* The id of the folder’s project, which it makes if @list has none. */
static char *
ensure_project (AgsBackend *backend, JsonObject *list, const char *folder, GError **error)
{
  JsonObject *project = ags_json_find (ags_json_array (list, "projects"), "workspaceRoot", folder);
  g_autoptr (JsonObject) command = ags_t3_command_new ("project.create", NULL, NULL);
  g_autofree char *id = g_uuid_string_random ();
  g_autofree char *title = g_path_get_basename (folder);

  if (project != NULL)
    return g_strdup (ags_json_string (project, "id") ?: "");

  ags_json_set_string (command, "projectId", id);
  ags_json_set_string (command, "title", title);
  ags_json_set_string (command, "workspaceRoot", folder);
  if (ags_t3_dispatch (backend, command, error))
    return g_steal_pointer (&id);

  /* Another new session has made the project meanwhile. */
  if (ags_t3_failure_says (*error, "already exists"))
    (*error)->code = AGS_ERROR_RESYNC;
  return NULL;
}

static char *
choose_model (JsonObject *config, GError **error)
{
  char *model = ags_t3_get_default_model (config);

  if (model == NULL && ags_t3_is_looking_for_providers (config))
    g_set_error_literal (error, AGS_ERROR, AGS_ERROR_RESYNC,
                         _ ("T3 Code is still looking for its agents."));
  else if (model == NULL)
    g_set_error_literal (error, AGS_ERROR, AGS_ERROR_REFUSED,
                         _ ("T3 Code has no agent that is ready. Set one up in its settings."));

  return model;
}

char *
ags_t3_create_session (AgsBackend *backend, const AgsTopic *topic, GError **error)
{
  g_autoptr (JsonObject) list = ags_t3_get_list (backend, error);
  g_autoptr (JsonObject) config = NULL;
  g_autoptr (JsonObject) command = NULL;
  g_autofree char *model = NULL;
  g_autofree char *project = NULL;

  if (list == NULL)
    return NULL;
  if (ags_json_find (ags_json_array (list, "threads"), "id", topic->id))
    return g_strdup (topic->id);

  config = ags_t3_get_config (backend, error);
  model = config != NULL ? choose_model (config, error) : NULL;
  if (model == NULL)
    return NULL;

  project = ensure_project (backend, list, topic->folder ?: ags_json_string (config, "cwd") ?: "", error);
  if (project == NULL)
    return NULL;

  command = ags_t3_command_new ("thread.create", NULL, topic->id);
  ags_t3_set_model (command, model);
  ags_json_set_string (command, "projectId", project);
  ags_json_set_string (command, "title", AGS_T3_UNTITLED);
  ags_json_set_string (command, "runtimeMode", AGS_T3_FIRST_ASKING);
  ags_json_set_string (command, "interactionMode", AGS_T3_FIRST_MODE);
  json_object_set_null_member (command, "branch");
  json_object_set_null_member (command, "worktreePath");
  if (!ags_t3_dispatch (backend, command, error) && !excuse (error, "already exists"))
    return NULL;

  return g_strdup (topic->id);
}

gboolean
ags_t3_rename (AgsBackend *backend, const AgsTopic *topic, const char *title, GError **error)
{
  g_autoptr (JsonObject) command = ags_t3_command_new ("thread.meta.update", NULL, topic->id);

  ags_json_set_string (command, "title", title);
  return ags_t3_dispatch (backend, command, error);
}

gboolean
ags_t3_archive (AgsBackend *backend, const AgsTopic *topic, gboolean archived, GError **error)
{
  g_autoptr (JsonObject) command =
      ags_t3_command_new (archived ? "thread.archive" : "thread.unarchive", NULL, topic->id);

  return ags_t3_dispatch (backend, command, error) || excuse (error, "is already archived")
         || excuse (error, "is not archived");
}

gboolean
ags_t3_settle (AgsBackend *backend, const AgsTopic *topic, gboolean settled, GError **error)
{
  g_autoptr (JsonObject) command =
      ags_t3_command_new (settled ? "thread.settle" : "thread.unsettle", NULL, topic->id);

  ags_json_set_string (command, "reason", settled ? NULL : "user");
  return ags_t3_dispatch (backend, command, error);
}

gboolean
ags_t3_remove (AgsBackend *backend, const AgsTopic *topic, GError **error)
{
  g_autoptr (JsonObject) command = ags_t3_command_new ("thread.delete", NULL, topic->id);

  return ags_t3_dispatch (backend, command, error) || excuse (error, "does not exist");
}
