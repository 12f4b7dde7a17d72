/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/ags-opencode-files.h"

#include "backends/ags-http-backend.h"
#include "backends/opencode/ags-opencode-fields.h"
#include "backends/opencode/ags-opencode-http.h"
#include "base/ags-util.h"
#include "net/ags-json.h"

static void
add_folder (GPtrArray *folders, const char *folder)
{
  if (!ags_is_empty (folder)
      && !g_ptr_array_find_with_equal_func (folders, folder, g_str_equal, NULL))
    g_ptr_array_add (folders, g_strdup (folder));
}

GStrv
ags_opencode_collect_folders (const char *own, JsonArray *sessions, JsonArray *projects,
                              const char *member)
{
  GPtrArray *folders = g_ptr_array_new ();

  add_folder (folders, own);
  for (guint i = 0; i < ags_json_length (sessions); i++)
    add_folder (folders, ags_opencode_read_session (ags_json_object_at (sessions, i)).folder);

  /* One project stands for everything that is not in a repository. */
  for (guint i = 0; i < ags_json_length (projects); i++)
    if (!ags_json_is (ags_json_object_at (projects, i), member, "/"))
      add_folder (folders, ags_json_string (ags_json_object_at (projects, i), member));

  g_ptr_array_add (folders, NULL);
  return (GStrv) g_ptr_array_free (folders, FALSE);
}

GBytes *
ags_opencode_read_file (AgsBackend *backend, const char *folder, const char *path, GError **error)
{
  g_autofree char *route =
      ags_http_format_path ("/api/fs/read/%s?%s=%s", path, AGS_OPENCODE_LOCATION, folder);
  g_autoptr (AgsFuture) asked = ags_http_start (
      ags_backend_get_http (backend),
      &(AgsHttpRequest){ .path = route, .flags = AGS_HTTP_RAW_ANSWER | AGS_HTTP_FRESH_CONNECTION });
  AgsHttpResponse *response = ags_http_await (asked, error);
  GBytes *bytes = response != NULL ? ags_http_response_get_bytes (response) : NULL;

  if (response == NULL)
    return NULL;

  return bytes != NULL ? g_bytes_ref (bytes) : g_bytes_new (NULL, 0);
}
