/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/v1/ags-opencode1-folders.h"

#include "backends/opencode/ags-opencode-files.h"
#include "backends/opencode/ags-opencode-http.h"
#include "backends/opencode/v1/ags-opencode1-routes.h"
#include "base/ags-util.h"
#include "net/ags-json.h"

#define MAX_MATCHES 50

static AgsFuture *
list_from_root (AgsBackend *backend, const char *path)
{
  return AGS_OPENCODE_GET (backend, "/api/fs/list?%s=/&path=.%s", AGS_OPENCODE_LOCATION, path);
}

GStrv
ags_opencode1_list_folders (AgsBackend *backend, GError **error)
{
  g_autoptr (AgsFuture) asked_paths = AGS_OPENCODE_GET (backend, "/path");
  g_autoptr (AgsFuture) asked_sessions =
      AGS_OPENCODE_GET (backend, "/experimental/session?roots=true");
  g_autoptr (AgsFuture) asked_projects = AGS_OPENCODE_GET (backend, "/project");
  JsonObject *paths = ags_http_await_object (asked_paths, error);
  JsonArray *sessions = paths != NULL ? ags_http_await_array (asked_sessions, error) : NULL;
  JsonArray *projects = sessions != NULL ? ags_http_await_array (asked_projects, error) : NULL;

  if (projects == NULL)
    return NULL;

  return ags_opencode_collect_folders (ags_json_string (paths, "directory"), sessions, projects,
                                       "worktree");
}

char *
ags_opencode1_check_folder (AgsBackend *backend, const char *given, GError **error)
{
  g_autoptr (JsonObject) paths =
      ags_opencode_finish_object (AGS_OPENCODE_GET (backend, "/path"), error);
  const char *home = ags_json_string (paths, "home");
  gboolean is_at_home =
      home != NULL && (g_str_equal (given, "~") || g_str_has_prefix (given, "~/"));
  g_autofree char *folder = is_at_home ? g_strconcat (home, given + 1, NULL) : g_strdup (given);
  g_autoptr (JsonObject) contents = NULL, spelled = NULL;

  if (paths == NULL)
    return NULL;

  /* The classic routes take any name for a folder. This one fails, if only with a 500. It would
   * remember a missing location for an hour, so we look from the root where there is one. */
  contents =
      ags_opencode_finish_object (*folder == '/' ? list_from_root (backend, folder)
                                                 : AGS_OPENCODE_GET (backend, "/api/fs/list?%s=%s",
                                                                     AGS_OPENCODE_LOCATION, folder),
                                  error);
  if (ags_opencode_excuse_failing (error))
    ags_opencode_refuse_folder (error, folder);
  if (contents == NULL)
    return NULL;

  spelled =
      ags_opencode_finish_object (AGS_OPENCODE_GET (backend, "/path?directory=%s", folder), error);
  return spelled != NULL ? g_strdup (ags_json_string (spelled, "directory") ?: folder) : NULL;
}

/* From the root, because a request that names a folder starts its plug-ins. */
char *
ags_opencode1_peek (AgsBackend *backend, const char *given, GError **error)
{
  gboolean is_at_home = g_str_has_prefix (given, "~/");
  g_autoptr (JsonObject) paths = NULL, answer = NULL;
  g_autofree char *path = NULL;
  JsonArray *entries;
  GString *text;

  if (*given != '/')
    {
      paths = ags_opencode_finish_object (AGS_OPENCODE_GET (backend, "/path"), error);
      if (paths == NULL)
        return NULL;
    }

  path = g_build_filename ("/", ags_json_string (paths, is_at_home ? "home" : "directory") ?: "",
                           given + is_at_home, NULL);
  answer = ags_opencode_finish_object (
      g_str_has_suffix (given, "/")
          ? list_from_root (backend, path)
          : AGS_OPENCODE_GET (backend, "/file/content?directory=/&path=.%s", path),
      error);
  if (answer == NULL && !ags_opencode_excuse_failing (error))
    return NULL;

  entries = ags_json_array (answer, "data");
  text = g_string_new (ags_json_string (answer, "content"));
  for (guint i = 0; i < ags_json_length (entries); i++)
    g_string_append_printf (text, "%s\n",
                            ags_json_string (ags_json_object_at (entries, i), "path") ?: "");

  return g_string_free (text, FALSE);
}

GStrv
ags_opencode1_find_files (AgsBackend *backend, const AgsTopic *topic, const char *query,
                          GError **error)
{
  g_autofree char *folder = ags_opencode1_find_folder (backend, topic, error);
  g_autoptr (GStrvBuilder) paths = g_strv_builder_new ();
  g_autoptr (JsonArray) files = NULL;

  if (folder == NULL)
    return NULL;

  files = ags_opencode_finish_array (
      AGS_OPENCODE_GET (backend, "/find/file?directory=%s&type=file&limit=%u&query=%s", folder,
                        MAX_MATCHES, query),
      error);
  for (guint i = 0; i < ags_json_length (files); i++)
    if (!ags_is_empty (ags_json_string_at (files, i)))
      g_strv_builder_add (paths, ags_json_string_at (files, i));

  return files != NULL ? g_strv_builder_end (paths) : NULL;
}
