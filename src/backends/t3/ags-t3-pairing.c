/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/t3/ags-t3-pairing.h"

#include <glib/gi18n.h>
#include <libsoup/soup.h>

#include "backends/t3/ags-t3-client.h"
#include "backends/t3/ags-t3-failure.h"
#include "net/ags-address.h"
#include "net/ags-json.h"

#define CODE_PATTERN "(?:^|/pair(?:\\?[^#]*#|[#?])token=)([0-9A-Za-z]{12})\\s*$"
/* After any prefix: the page for pairing, or the ids of an environment and a thread. */
#define PAGE_PATTERN "^(.*)/(?:pair|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}/([^/]+))/?$"

static GMatchInfo *
match (const char *pattern, const char *text)
{
  g_autoptr (GRegex) regex = g_regex_new (pattern, 0, 0, NULL);
  g_autoptr (GMatchInfo) found = NULL;

  return g_regex_match (regex, text, 0, &found) ? g_steal_pointer (&found) : NULL;
}

gboolean
ags_t3_parse_link (GUri *address, AgsLink *link)
{
  g_autoptr (GMatchInfo) page = match (PAGE_PATTERN, g_uri_get_path (address));
  g_autofree char *whole = g_uri_to_string (address);
  g_autofree char *prefix = NULL;
  g_autofree char *thread_id = NULL;
  g_autoptr (GUri) base = NULL;

  if (page == NULL)
    return FALSE;

  prefix = g_match_info_fetch (page, 1);
  thread_id = g_match_info_fetch (page, 2);
  base = g_uri_build (g_uri_get_flags (address), g_uri_get_scheme (address), NULL,
                      g_uri_get_host (address), g_uri_get_port (address), prefix, NULL, NULL);
  link->base_url = ags_address_to_base_url (base);
  link->secret = ags_t3_read_pairing_code (whole);
  if (thread_id != NULL && *thread_id != '\0')
    link->session_id = g_uri_unescape_string (thread_id, NULL);
  return TRUE;
}

/* Its makers' web page pairs with the server that “host” names, and is no server itself. */
GUri *
ags_t3_follow_link (GUri *address)
{
  g_autoptr (GHashTable) query =
      g_uri_parse_params (g_uri_get_query (address) ?: "", -1, "&",
                          G_URI_PARAMS_WWW_FORM | G_URI_PARAMS_PARSE_RELAXED, NULL);
  g_autoptr (GMatchInfo) page = match ("/pair/?$", g_uri_get_path (address));
  const char *host = query != NULL ? g_hash_table_lookup (query, "host") : NULL;
  g_autofree char *whole = NULL;
  g_autofree char *secure = NULL;
  const char *code;

  if (page == NULL || host == NULL || *host == '\0')
    return g_uri_ref (address);

  code = g_hash_table_lookup (query, "token");
  secure = g_strconcat (strstr (host, "://") != NULL ? "" : "https://", host,
                        g_str_has_suffix (host, "/") ? "" : "/", NULL);
  whole = code != NULL ? g_strconcat (secure, "pair#token=", code, NULL)
                       : g_strconcat (secure, "pair#", g_uri_get_fragment (address), NULL);
  return ags_address_parse (whole, NULL, NULL, NULL);
}

char *
ags_t3_read_pairing_code (const char *secret)
{
  g_autofree char *text = g_strstrip (g_utf8_make_valid (secret, -1));
  g_autoptr (GMatchInfo) found = match (CODE_PATTERN, text);
  g_autofree char *code = found != NULL ? g_match_info_fetch (found, 1) : NULL;

  return code != NULL ? g_ascii_strup (code, -1) : NULL;
}

char *
ags_t3_pair (AgsBackend *backend, const char *code, GError **error)
{
  char *form = soup_form_encode (
      "grant_type", "urn:ietf:params:oauth:grant-type:token-exchange", "subject_token", code,
      "subject_token_type", "urn:t3:params:oauth:token-type:environment-bootstrap",
      "requested_token_type", "urn:ietf:params:oauth:token-type:access_token", "scope",
      "orchestration:read orchestration:operate", "client_label", "Agent Shell", NULL);
  g_autoptr (GBytes) bytes = g_bytes_new_take (form, strlen (form));
  AgsHttpRequest request = {
    .method = "POST",
    .path = "/oauth/token",
    .bytes = bytes,
    .headers = (const char *[]){ "Content-Type", SOUP_FORM_MIME_TYPE_URLENCODED, NULL },
    .flags = AGS_HTTP_NO_CREDENTIAL,
  };
  g_autoptr (JsonObject) answer = ags_t3_http (backend, &request, error);
  const char *token = ags_json_string (answer, "access_token");

  if (ags_error_excuse (error, AGS_ERROR_AUTH))
    g_set_error_literal (error, AGS_ERROR, AGS_ERROR_AUTH,
                         _ ("This pairing code is wrong, has expired or has been used. Run "
                            "“t3 pair” on the server for a new one."));
  else if (answer != NULL && token == NULL)
    g_set_error_literal (error, AGS_ERROR, AGS_ERROR_SERVER,
                         _ ("The server could not handle the request."));

  return g_strdup (token);
}

static gboolean
recognize (AgsBackend *backend, GError **error)
{
  AgsHttpRequest request = { .path = "/.well-known/t3/environment",
                             .flags = AGS_HTTP_FRESH_CONNECTION | AGS_HTTP_NO_CREDENTIAL };
  g_autoptr (JsonObject) environment = ags_t3_http (backend, &request, error);
  gint64 protocol = ags_json_int (environment, "orchestrationProtocolVersion", 1);
  guint status = ags_error_get_status (*error);

  if (environment == NULL && status != SOUP_STATUS_NOT_FOUND
      && !g_error_matches (*error, AGS_ERROR, AGS_ERROR_AUTH))
    return FALSE;

  if (!ags_json_has (environment, "environmentId"))
    {
      g_clear_error (error);
      g_set_error_literal (error, AGS_ERROR, AGS_ERROR_NOT_AN_AGENT,
                           _ ("This is not a T3 Code server."));
      ags_error_set_status (*error, status);
    }
  else if (protocol != AGS_T3_PROTOCOL)
    g_set_error (
        error, AGS_ERROR, AGS_ERROR_UNSUPPORTED,
        _ ("This T3 Code server speaks protocol %1$d, and Agent Shell only protocol %2$d."),
        (int) protocol, AGS_T3_PROTOCOL);

  return *error == NULL;
}

gboolean
ags_t3_ping (AgsBackend *backend, GError **error)
{
  g_autoptr (JsonObject) session = NULL;

  if (!recognize (backend, error))
    return FALSE;

  /* It answers 200 for a bad token too. */
  session = ags_t3_http (backend, &(AgsHttpRequest){ .path = AGS_T3_SESSION_PATH }, error);
  if (session != NULL && !ags_json_boolean (session, "authenticated"))
    g_set_error_literal (error, AGS_ERROR, AGS_ERROR_AUTH,
                         _ ("This computer is not paired with the server."));

  return *error == NULL;
}
