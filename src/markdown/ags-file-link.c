/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "markdown/ags-file-link.h"

#include <string.h>

#define MAX_BYTES 1000

#define NAME "[\\w@+~./-]"
#define EXTENSION "\\.[A-Za-z]\\w{0,11}"
#define LINE "(?::|#L)(?<line>\\d{1,9})(?:[-:C]L?\\d+){0,3}"

enum
{
  DESTINATION,
  CODE,
  TEXT,
};

static const char *const patterns[] = {
  [DESTINATION] = "^(?:file://(?=/))?(?!//|www\\.)(?<path>[^:?#]*(?:" EXTENSION
                  "|[^:?#\\d](?=#L\\d)|/[^:?#]+(?=:\\d)))(?:" LINE ")?$",
  [CODE] = "^(?!//)(?=.*(?:/|:\\d|#L))(?<path>" NAME "+" EXTENSION ")(?:" LINE ")?$",
  [TEXT] = "(?<![\\w@+~./:-])(?!//)(?=[\\w@+~.-]{0,300}/)(?<path>" NAME "{1,300}" EXTENSION ")" LINE
           "(?!\\w)",
};

static char *
match (int kind, const char *text, gsize *start, gsize *end)
{
  static GRegex *regexes[G_N_ELEMENTS (patterns)];
  g_autoptr (GMatchInfo) found = NULL;
  g_autofree char *path = NULL, *plain = NULL, *escaped = NULL, *line = NULL;
  int from, to;

  if (g_once_init_enter (&regexes[kind]))
    g_once_init_leave (&regexes[kind],
                       g_regex_new (patterns[kind], G_REGEX_DOLLAR_ENDONLY, 0, NULL));
  if (!g_utf8_validate (text, -1, NULL) || !g_regex_match (regexes[kind], text, 0, &found))
    return NULL;

  g_match_info_fetch_pos (found, 0, &from, &to);
  *start = from;
  *end = to;
  path = g_match_info_fetch_named (found, "path");
  line = g_match_info_fetch_named (found, "line");
  plain = kind == DESTINATION ? g_uri_unescape_string (path, NULL) : NULL;
  escaped = g_uri_escape_string (plain ?: path, "/", FALSE);
  return g_strdup_printf (AGS_FILE_LINK_SCHEME ":%s#%s", escaped, line ?: "");
}

static char *
match_whole (int kind, const char *text)
{
  gsize start, end;

  return strnlen (text, MAX_BYTES) < MAX_BYTES
                 && strpbrk (text, kind == CODE ? "/:#" : "/:#.") != NULL
             ? match (kind, text, &start, &end)
             : NULL;
}

char *
ags_file_link_from_destination (const char *destination)
{
  return match_whole (DESTINATION, destination);
}

char *
ags_file_link_from_code (const char *code)
{
  return match_whole (CODE, code);
}

char *
ags_file_link_find (const char *text, gsize *start, gsize *end)
{
  return strchr (text, '/') != NULL && strpbrk (text, ":#") != NULL ? match (TEXT, text, start, end)
                                                                    : NULL;
}

char *
ags_file_link_read (const char *address, guint *number)
{
  const char *mark = strrchr (address, '#');
  g_autofree char *path = NULL;

  if (!g_str_has_prefix (address, AGS_FILE_LINK_SCHEME ":") || mark == NULL)
    return NULL;

  *number = g_ascii_strtoull (mark + 1, NULL, 10);
  path = g_uri_unescape_segment (address + strlen (AGS_FILE_LINK_SCHEME ":"), mark, NULL);
  return path != NULL ? g_utf8_make_valid (path, -1) : NULL;
}
