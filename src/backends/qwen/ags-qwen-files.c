/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/qwen/ags-qwen-files.h"

#include "backends/qwen/ags-qwen-request.h"

/* The daemon lists matches in no useful order, so it is asked for more than are given. */
#define MAX_CANDIDATES 1000
#define MAX_PATHS 50

/* Matches a name that holds @query in any case; what comes before a slash, a folder’s name. */
static char *
make_pattern (const char *query)
{
  GString *pattern = g_string_new (*query != '\0' ? "**/*" : "*");

  for (const char *next = query; *next != '\0'; next = g_utf8_next_char (next))
    {
      gunichar letter = g_utf8_get_char (next);

      if (g_ascii_isalpha (*next))
        g_string_append_printf (pattern, "[%c%c]", g_ascii_tolower (*next),
                                g_ascii_toupper (*next));
      else if (letter > 127 || g_ascii_isdigit (*next) || strchr ("/._- ", *next) != NULL)
        g_string_append_unichar (pattern, letter);
      else
        g_string_append_c (pattern, '?'); /* The matches are checked. */
    }

  return g_string_free (*query != '\0' ? g_string_append_c (pattern, '*') : pattern, FALSE);
}

/* Lower is better: a name that begins with @query, then a short path. -1 is no match. */
static gssize
rank (const char *path, const char *query)
{
  g_autofree char *lower = g_ascii_strdown (path, -1);
  const char *match = g_strrstr (lower, query);

  if (match == NULL)
    return -1;

  return strlen (path) + (match == lower || match[-1] == '/' ? 0 : G_MAXINT16);
}

static int
compare_paths (gconstpointer first, gconstpointer second, gpointer query)
{
  const char *a = *(char *const *) first, *b = *(char *const *) second;
  gssize difference = rank (a, query) - rank (b, query);

  return difference != 0 ? CLAMP (difference, -1, 1) : strcmp (a, b);
}

GStrv
ags_qwen_find_files (AgsBackend *backend, const AgsTopic *topic, const char *query, GError **error)
{
  g_autofree char *pattern = make_pattern (query);
  g_autofree char *lower = g_ascii_strdown (query, -1);
  g_autofree char *route =
      ags_http_format_path ("/glob?maxResults=%u&pattern=%s", MAX_CANDIDATES, pattern);
  g_autoptr (JsonObject) answer = NULL;
  JsonArray *matches;
  GPtrArray *paths;

  /* No path in the folder has that, and the daemon would call it an error. */
  if (strstr (pattern, "/../") != NULL)
    return g_new0 (char *, 1);

  answer = ags_qwen_request_in_workspace (backend, topic->folder,
                                          &(AgsHttpRequest){ .path = route }, error);
  if (answer == NULL)
    return NULL;

  matches = ags_json_array (answer, "matches");
  paths = g_ptr_array_new_with_free_func (g_free);
  for (guint i = 0; i < ags_json_length (matches); i++)
    {
      const char *path = ags_json_string_at (matches, i);

      if (path != NULL && rank (path, lower) >= 0)
        g_ptr_array_add (paths, g_strdup (path));
    }

  g_ptr_array_sort_with_data (paths, compare_paths, lower);
  g_ptr_array_set_size (paths, MIN (paths->len, MAX_PATHS));
  g_ptr_array_add (paths, NULL);
  return (GStrv) g_ptr_array_free (paths, FALSE);
}

char *
ags_qwen_peek (AgsBackend *backend, const char *path, GError **error)
{
  g_autofree char *route = ags_http_format_path ("/file?path=%s", path);
  g_autoptr (JsonObject) answer =
      ags_qwen_request_in_workspace (backend, NULL, &(AgsHttpRequest){ .path = route }, error);

  return answer != NULL ? g_strdup (ags_json_string (answer, "content") ?: "") : NULL;
}
