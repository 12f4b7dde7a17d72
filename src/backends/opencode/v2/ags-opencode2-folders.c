/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/v2/ags-opencode2-folders.h"

#include "backends/opencode/ags-opencode-diffs.h"
#include "backends/opencode/ags-opencode-files.h"
#include "backends/opencode/ags-opencode-http.h"
#include "backends/opencode/ags-opencode-rulebook.h"
#include "backends/opencode/v2/ags-opencode2-routes.h"
#include "base/ags-util.h"
#include "net/ags-error.h"
#include "net/ags-json.h"

#include <glib/gi18n.h>

#define SET_UP_DEADLINE_MS 600000
#define MAX_MATCHES 50
/* A request that names a folder starts its plug-ins, so we look at others from here. */
#define ROOT "/"
#define PLANS "/.opencode/plan/*"

static char *
spell (AgsBackend *backend, const char *folder, GError **error)
{
  g_autoptr (JsonObject) location = ags_opencode_finish_object (
      ags_opencode2_ask_folder (backend, "/api/location", folder), error);

  return location != NULL ? g_strdup (ags_json_string (location, "directory") ?: folder ?: ROOT) : NULL;
}

/* No route names it, but the rule that lets Plan keep its notes there does. */
static char *
find_home (AgsBackend *backend, GError **error)
{
  g_autoptr (JsonArray) agents =
      ags_opencode2_finish_array (ags_opencode2_ask_folder (backend, "/api/agent", ROOT), error);
  JsonArray *rules =
      ags_json_array (ags_json_find (agents, "id", AGS_OPENCODE_PLAN_AGENT), "permissions");

  for (guint i = 0; i < ags_json_length (rules); i++)
    {
      const char *subject = ags_opencode_rule_read (ags_json_object_at (rules, i)).subject;

      if (g_str_has_suffix (subject, PLANS))
        return g_strndup (subject, strlen (subject) - strlen (PLANS));
    }

  if (agents != NULL)
    ags_opencode_refuse_folder (error, "~");
  return NULL;
}

static char *
make_absolute (AgsBackend *backend, const char *path, GError **error)
{
  gboolean is_at_home = g_str_equal (path, "~") || g_str_has_prefix (path, "~/");
  g_autofree char *base = NULL;

  if (*path == '/' || (g_ascii_isalpha (*path) && path[1] == ':'))
    return g_strdup (path);

  base = is_at_home ? find_home (backend, error) : spell (backend, NULL, error);
  return base != NULL ? g_build_filename (base, path + is_at_home, NULL) : NULL;
}

static JsonArray *
list_entries (AgsBackend *backend, const char *path, GError **error)
{
  g_autofree char *route = ags_http_format_path ("/api/fs/list?path=%s", path);

  return ags_opencode2_finish_array (ags_opencode2_ask_folder (backend, route, ROOT), error);
}

static gboolean
excuse_absence (GError **error)
{
  return ags_opencode_excuse_failing (error) || ags_error_excuse (error, AGS_ERROR_REFUSED);
}

static GStrv
list_paths (JsonArray *entries, const char *member)
{
  g_autoptr (GStrvBuilder) paths = g_strv_builder_new ();

  for (guint i = 0; i < ags_json_length (entries); i++)
    if (!ags_is_empty (ags_json_string (ags_json_object_at (entries, i), member)))
      g_strv_builder_add (paths, ags_json_string (ags_json_object_at (entries, i), member));

  return g_strv_builder_end (paths);
}

GStrv
ags_opencode2_list_folders (AgsBackend *backend, GError **error)
{
  g_autoptr (AgsFuture) asked_sessions = AGS_OPENCODE_GET (backend, "/api/session?parentID=null");
  g_autoptr (AgsFuture) asked_projects = AGS_OPENCODE_GET (backend, "/api/project");
  g_autofree char *own = spell (backend, NULL, error);
  JsonArray *sessions = own != NULL ? ags_opencode2_await_array (asked_sessions, error) : NULL;
  JsonArray *projects = sessions != NULL ? ags_http_await_array (asked_projects, error) : NULL;

  return projects != NULL ? ags_opencode_collect_folders (own, sessions, projects, "canonical")
                          : NULL;
}

char *
ags_opencode2_check_folder (AgsBackend *backend, const char *given, GError **error)
{
  g_autofree char *folder = make_absolute (backend, given, error);
  g_autoptr (JsonArray) entries = folder != NULL ? list_entries (backend, folder, error) : NULL;

  if (folder != NULL && excuse_absence (error))
    ags_opencode_refuse_folder (error, folder);

  return entries != NULL ? spell (backend, folder, error) : NULL;
}

char *
ags_opencode2_peek (AgsBackend *backend, const char *given, GError **error)
{
  g_autofree char *path = make_absolute (backend, given, error);
  g_autoptr (JsonArray) entries = NULL;
  g_autoptr (GBytes) bytes = NULL;
  g_auto (GStrv) names = NULL;

  if (path == NULL)
    return NULL;

  if (g_str_has_suffix (given, "/"))
    entries = list_entries (backend, path, error);
  else
    bytes = ags_opencode_read_file (backend, ROOT, path + (*path == '/'), error);

  if (*error != NULL && !excuse_absence (error))
    return NULL;
  if (bytes != NULL)
    return g_utf8_make_valid (g_bytes_get_data (bytes, NULL) ?: "", g_bytes_get_size (bytes));

  names = list_paths (entries, "path");
  return g_strjoinv ("\n", names);
}

GStrv
ags_opencode2_find_files (AgsBackend *backend, const AgsTopic *topic, const char *query,
                          GError **error)
{
  g_autofree char *route =
      ags_http_format_path ("/api/fs/find?type=file&limit=%u&query=%s", MAX_MATCHES, query);
  g_autofree char *folder = ags_opencode2_find_folder (backend, topic, error);
  g_autoptr (JsonArray) files =
      folder != NULL
          ? ags_opencode2_finish_array (ags_opencode2_ask_folder (backend, route, folder), error)
          : NULL;

  return files != NULL ? list_paths (files, "path") : NULL;
}

char *
ags_opencode2_list_checkout (AgsBackend *backend, const AgsTopic *topic, gboolean is_branch,
                             GError **error)
{
  g_autofree char *route =
      ags_http_format_path ("/api/vcs/diff?mode=%s&context=3", is_branch ? "branch" : "working");
  g_autoptr (JsonArray) files =
      ags_opencode2_finish_array (ags_opencode2_ask_folder (backend, route, topic->folder), error);

  return ags_opencode_join_patches (files);
}

char *
ags_opencode2_make_worktree (AgsBackend *backend, const AgsTopic *topic, GError **error)
{
  g_autoptr (JsonObject) location = ags_opencode_finish_object (
      ags_opencode2_ask_folder (backend, "/api/location", topic->folder), error);
  g_autoptr (JsonObject) body = json_object_new ();
  g_autoptr (JsonObject) made = NULL;
  const char *folder;

  if (location == NULL)
    return NULL;
  if (ags_json_is (location, "project.id", "global"))
    {
      ags_opencode_refuse (error,
                           _ ("The agent knows of no Git repository with commits in that folder."));
      return NULL;
    }

  /* It runs the project’s set-up script first. */
  ags_json_set_string (body, "projectID", ags_json_string (location, "project.id"));
  made = ags_opencode_finish_object (
      ags_opencode_start (backend, "POST", g_strdup ("/api/worktree"), body, SET_UP_DEADLINE_MS),
      error);
  folder = ags_json_string (made, "data.directory") ?: ags_json_string (made, "directory");
  if (made != NULL && folder == NULL)
    ags_opencode_refuse (error, _ ("The agent did not say where the worktree is."));
  return g_strdup (folder);
}
