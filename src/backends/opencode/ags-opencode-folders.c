/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/ags-opencode-folders.h"

#include "backends/opencode/ags-opencode-round.h"
#include "base/ags-util.h"
#include "net/ags-json.h"

#include <glib/gi18n.h>

#define MAX_MATCHES 50
#define LOCATION "location[directory]"
#define GET_PATHS (&(AgsOpencodeCall){ .name = "paths", .path = g_strdup ("/path") })

static void
add_folder (GPtrArray *folders, const char *folder)
{
  if (!ags_is_empty (folder)
      && !g_ptr_array_find_with_equal_func (folders, folder, g_str_equal, NULL))
    g_ptr_array_add (folders, g_strdup (folder));
}

static void
got_folders (GTask *task, AgsOpencodeRound *answers)
{
  JsonArray *sessions = ags_opencode_round_get_array (answers, "sessions");
  JsonArray *projects = ags_opencode_round_get_array (answers, "projects");
  GPtrArray *folders = g_ptr_array_new ();

  add_folder (folders,
              ags_json_string (ags_opencode_round_get_object (answers, "paths"), "directory"));
  for (guint i = 0; i < ags_json_length (sessions); i++)
    add_folder (folders, ags_json_string (ags_json_object_at (sessions, i), "directory"));

  /* One project stands for everything that is not in a repository. */
  for (guint i = 0; i < ags_json_length (projects); i++)
    if (!ags_json_is (ags_json_object_at (projects, i), "worktree", "/"))
      add_folder (folders, ags_json_string (ags_json_object_at (projects, i), "worktree"));

  g_ptr_array_add (folders, NULL);
  g_task_return_pointer (task, g_ptr_array_free (folders, FALSE), (GDestroyNotify) g_strfreev);
}

static void
got_spelling (GTask *task, AgsOpencodeRound *answers)
{
  const char *folder =
      ags_json_string (ags_opencode_round_get_object (answers, "paths"), "directory");

  g_task_return_pointer (task, g_strdup (folder ?: g_task_get_task_data (task)), g_free);
}

static void
got_contents (GTask *task, AgsOpencodeRound *answers)
{
  const char *folder = g_task_get_task_data (task);

  if (ags_opencode_round_get_object (answers, "contents") == NULL)
    g_task_return_new_error (task, AGS_ERROR, AGS_ERROR_REFUSED,
                             _ ("The server has no folder “%s”, or cannot read it."), folder);
  else
    ags_opencode_call (
        task,
        &(AgsOpencodeCall){ .name = "paths",
                            .path = ags_http_format_path ("/path?directory=%s", folder) },
        got_spelling);
}

static void
got_paths (GTask *task, AgsOpencodeRound *answers)
{
  JsonObject *paths = ags_opencode_round_get_object (answers, "paths");
  const char *folder = g_task_get_task_data (task);
  const char *home = ags_json_string (paths, "home");
  char *path;

  if (home != NULL && (g_str_equal (folder, "~") || g_str_has_prefix (folder, "~/")))
    g_task_set_task_data (task, g_strconcat (home, folder + 1, NULL), g_free);

  /* The classic routes take any name for a folder. This one fails, if only with a 500. It would
   * remember a missing location for an hour, so we look from the root where there is one. */
  folder = g_task_get_task_data (task);
  path = *folder == '/' ? ags_http_format_path ("/api/fs/list?%s=/&path=.%s", LOCATION, folder)
                        : ags_http_format_path ("/api/fs/list?%s=%s", LOCATION, folder);
  ags_opencode_call (
      task,
      &(AgsOpencodeCall){ .name = "contents", .path = path, .do_without = AGS_OPENCODE_IF_FAILING },
      got_contents);
}

static void
peeked (GTask *task, AgsOpencodeRound *answers)
{
  JsonObject *answer = ags_opencode_round_get_object (answers, "peek");
  JsonArray *entries = ags_json_array (answer, "data");
  GString *text = g_string_new (ags_json_string (answer, "content"));

  for (guint i = 0; i < ags_json_length (entries); i++)
    g_string_append_printf (text, "%s\n",
                            ags_json_string (ags_json_object_at (entries, i), "path") ?: "");

  g_task_return_pointer (task, g_string_free (text, FALSE), g_free);
}

/* From the root, because a request that names a folder starts its plug-ins. */
static void
peek_from_root (GTask *task, AgsOpencodeRound *answers)
{
  JsonObject *paths = answers != NULL ? ags_opencode_round_get_object (answers, "paths") : NULL;
  const char *given = g_task_get_task_data (task);
  gboolean is_at_home = g_str_has_prefix (given, "~/");
  const char *base =
      *given == '/' ? NULL : ags_json_string (paths, is_at_home ? "home" : "directory");
  g_autofree char *path = g_build_filename ("/", base ?: "", given + is_at_home, NULL);

  ags_opencode_call (
      task,
      &(AgsOpencodeCall){
          .name = "peek",
          .path = g_str_has_suffix (given, "/")
                      ? ags_http_format_path ("/api/fs/list?%s=/&path=.%s", LOCATION, path)
                      : ags_http_format_path ("/file/content?directory=/&path=.%s", path),
          .do_without = AGS_OPENCODE_IF_FAILING },
      peeked);
}

static void
got_files (GTask *task, AgsOpencodeRound *answers)
{
  JsonArray *files = ags_opencode_round_get_array (answers, "files");
  g_autoptr (GStrvBuilder) paths = g_strv_builder_new ();

  for (guint i = 0; i < ags_json_length (files); i++)
    if (!ags_is_empty (ags_json_string_at (files, i)))
      g_strv_builder_add (paths, ags_json_string_at (files, i));

  g_task_return_pointer (task, g_strv_builder_end (paths), (GDestroyNotify) g_strfreev);
}

static void
find_files_in (GTask *task, const char *folder)
{
  const char *query = g_task_get_task_data (task);
  char *path = ags_http_format_path ("/find/file?directory=%s&type=file&limit=%u&query=%s", folder,
                                     MAX_MATCHES, query);

  ags_opencode_call (task, &(AgsOpencodeCall){ .name = "files", .path = path, .is_list = TRUE },
                     got_files);
}

static void
got_session (GTask *task, AgsOpencodeRound *answers)
{
  find_files_in (task,
                 ags_json_string (ags_opencode_round_get_object (answers, "session"), "directory"));
}

void
ags_opencode_find_files (AgsBackend *backend, const AgsTopic *topic, const char *query, GTask *task)
{
  g_task_set_task_data (task, g_strdup (query), g_free);
  if (topic->folder == NULL && topic->id != NULL)
    ags_opencode_call (task, AGS_OPENCODE_GET_SESSION (topic->id), got_session);
  else
    find_files_in (task, topic->folder);
  g_object_unref (task);
}

void
ags_opencode_list_folders (AgsBackend *backend, GTask *task)
{
  AgsOpencodeRound *round = ags_opencode_round_new (task);

  ags_opencode_round_add (round, GET_PATHS);
  ags_opencode_round_add (round,
                          &(AgsOpencodeCall){ .name = "sessions",
                                              .path = g_strdup ("/experimental/session?roots=true"),
                                              .is_list = TRUE });
  ags_opencode_round_add (
      round,
      &(AgsOpencodeCall){ .name = "projects", .path = g_strdup ("/project"), .is_list = TRUE });
  ags_opencode_round_then (round, got_folders);
  g_object_unref (task);
}

void
ags_opencode_check_folder (AgsBackend *backend, const char *folder, GTask *task)
{
  g_task_set_task_data (task, g_strdup (folder), g_free);
  ags_opencode_call (task, GET_PATHS, got_paths);
  g_object_unref (task);
}

void
ags_opencode_peek (AgsBackend *backend, const char *path, GTask *task)
{
  g_task_set_task_data (task, g_strdup (path), g_free);
  if (*path == '/')
    peek_from_root (task, NULL);
  else
    ags_opencode_call (task, GET_PATHS, peek_from_root);
  g_object_unref (task);
}
