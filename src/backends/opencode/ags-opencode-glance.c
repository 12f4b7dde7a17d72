/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/ags-opencode-glance.h"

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
  static const char key[] = "\"properties\":{\"sessionID\":\"";
  const char *found = strstr (data, "\"properties\"");

  return found != NULL && strncmp (found, key, strlen (key)) == 0
             ? copy_plain_string (found + strlen (key))
             : NULL;
}
