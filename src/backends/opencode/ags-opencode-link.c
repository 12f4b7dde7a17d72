/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/ags-opencode-link.h"

#include "backends/ags-http-backend.h"
#include "backends/opencode/ags-opencode-fields.h"
#include "backends/opencode/ags-opencode-http.h"
#include "net/ags-address.h"
#include "net/ags-error.h"
#include "net/ags-json.h"

#include <glib/gi18n.h>

#define PAIRING_PATH "/auth/connect/"

static gboolean
encodes (const char *segment, const char *pattern)
{
  g_autofree char *text = ags_opencode_decode_base64 (segment);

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
  g_autofree char *pair =
      token != NULL && g_str_is_ascii (token) ? ags_opencode_decode_base64 (token) : NULL;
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

  /* The link stands for the secret until its code is used. */
  if (end > 3 && g_str_equal (segments[end - 3], "auth")
      && g_str_equal (segments[end - 2], "connect"))
    {
      link->secret = g_strconcat (PAIRING_PATH, segments[end - 1], NULL);
      link->base_url = g_strndup (url, length - strlen (link->secret));
      return TRUE;
    }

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

char *
ags_opencode_read_pairing_code (const char *secret)
{
  g_auto (GStrv) pieces =
      g_regex_split_simple (PAIRING_PATH "([\\w-]+)/?\\s*$", secret, G_REGEX_RAW, 0);

  return g_strv_length (pieces) > 1 ? g_strdup (pieces[1]) : NULL;
}

char *
ags_opencode_pair (AgsBackend *backend, const char *code, GError **error)
{
  g_autofree char *path = ags_http_format_path (PAIRING_PATH "%s", code);
  AgsHttpRequest request = { .path = path,
                             .flags = AGS_HTTP_FRESH_CONNECTION | AGS_HTTP_NO_CREDENTIAL };
  g_autoptr (JsonObject) answer =
      ags_opencode_finish_object (ags_http_start (ags_backend_get_http (backend), &request), error);
  const char *token = ags_json_string (answer, "token");

  if (ags_error_excuse (error, AGS_ERROR_AUTH))
    g_set_error_literal (error, AGS_ERROR, AGS_ERROR_AUTH,
                         _ ("This pairing link has expired or has been used. Run “opencode pair” "
                            "on the server for a new one."));
  else if (answer != NULL && token == NULL)
    g_propagate_error (error, ags_error_new_unreadable ());

  return g_strdup (token);
}
