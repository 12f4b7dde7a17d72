/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/ags-opencode-glance.h"

/* Room for the path of a folder, which comes before the members. */
#define MAX_HEAD_BYTES 8192

static char *
copy_plain_string (const char *start)
{
  gsize length = strcspn (start, "\"\\");

  return start[length] == '"' ? g_strndup (start, length) : NULL;
}

char *
ags_opencode_peek_type (const char *data)
{
  static const char key[] = "\"type\":\"";
  const char *found = strstr (data, key);

  /* Parts have types of their own. */
  if (found == NULL || g_strstr_len (data, found - data, "\"properties\"") != NULL)
    return NULL;

  return copy_plain_string (found + strlen (key));
}

char *
ags_opencode_peek_session (const char *data)
{
  static const char key[] = "\"sessionID\":\"";
  g_autofree char *head = g_strndup (data, MAX_HEAD_BYTES);
  /* Where each generation's events have their own members. */
  const char *of_first = strstr (head, "\"properties\":{");
  const char *of_second = strstr (head, "\"data\":{");
  const char *members =
      of_second == NULL || (of_first != NULL && of_first < of_second) ? of_first : of_second;
  const char *found = members != NULL ? strstr (members, key) : NULL;

  if (found == NULL || (members == of_first && found != strchr (members, '{') + 1))
    return NULL;

  return copy_plain_string (found + strlen (key));
}
