/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/ags-opencode-link.h"

#include "net/ags-address.h"

/* NULL unless @encoded is text in base64, of either alphabet. */
static char *
decode (const char *encoded)
{
  g_autofree char *padded = NULL;
  gsize length;

  if (!g_regex_match_simple ("^[A-Za-z0-9+/_-]{2,}=*$", encoded, 0, 0))
    return NULL;

  length = strcspn (encoded, "=");
  padded = g_strdup_printf ("%.*s%.*s", (int) length, encoded, (int) (-length % 4), "===");
  g_base64_decode_inplace (g_strdelimit (g_strdelimit (padded, "-", '+'), "_", '/'), &length);
  return g_utf8_validate_len (padded, length, NULL) ? g_strndup (padded, length) : NULL;
}

static gboolean
encodes (const char *segment, const char *pattern)
{
  g_autofree char *text = decode (segment);

  return text != NULL && g_regex_match_simple (pattern, text, 0, 0);
}

/* The page signs in with "user:password" in base64. */
static char *
read_password (GUri *address)
{
  const char *query = g_uri_get_query (address);
  g_autoptr (GHashTable) parameters =
      query != NULL ? g_uri_parse_params (query, -1, "&", G_URI_PARAMS_NONE, NULL) : NULL;
  const char *token = parameters != NULL ? g_hash_table_lookup (parameters, "auth_token") : NULL;
  g_autofree char *pair = token != NULL && g_str_is_ascii (token) ? decode (token) : NULL;
  const char *colon = pair != NULL ? strchr (pair, ':') : NULL;

  return colon != NULL ? g_strdup (colon + 1) : NULL;
}

/* After any prefix comes /FOLDER or /server/ORIGIN, in base64, and then perhaps /session/ID. */
gboolean
ags_opencode_parse_link (GUri *address, AgsLink *link)
{
  g_autofree char *url = ags_address_to_base_url (address);
  g_auto (GStrv) segments = g_strsplit (g_uri_get_path (address), "/", -1);
  guint n_segments = g_strv_length (segments), end = n_segments;
  const char *session_id = NULL;
  gsize length = strlen (url);

  if (end > 2 && g_str_equal (segments[end - 2], "session"))
    session_id = segments[--end];
  if (end > 1 && g_str_equal (segments[end - 1], "session"))
    end--;

  if (end > 2 && g_str_equal (segments[end - 2], "server")
      && encodes (segments[end - 1], "^https?://"))
    end -= 2;
  else if (end > 1 && encodes (segments[end - 1], "^(/|[A-Za-z]:[/\\\\])\\P{Cc}*$"))
    end--;
  else
    end = n_segments;

  link->secret = read_password (address);
  if (end == n_segments && link->secret == NULL)
    return FALSE;

  for (guint i = end; i < n_segments; i++)
    length -= strlen (segments[i]) + 1;

  link->base_url = g_strndup (url, length);
  if (end < n_segments && session_id != NULL && g_str_has_prefix (session_id, "ses"))
    link->session_id = g_strdup (session_id);
  return TRUE;
}
