/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/t3/ags-t3-pairing.h"

#include <glib/gi18n.h>
#include <libsoup/soup.h>

#include "backends/t3/ags-t3-call.h"
#include "backends/t3/ags-t3-failure.h"
#include "backends/t3/ags-t3-rpc.h"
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

static void
paired (GTask *task, JsonObject *answer)
{
  const char *token = ags_json_string (answer, "access_token");

  if (token != NULL)
    g_task_return_pointer (task, g_strdup (token), g_free);
  else
    g_task_return_new_error (task, AGS_ERROR, AGS_ERROR_SERVER, "%s",
                             _ ("The server could not handle the request."));
}

static gboolean
not_paired (GTask *task, const GError *error)
{
  if (!g_error_matches (error, AGS_ERROR, AGS_ERROR_AUTH))
    return FALSE;

  g_task_return_new_error (task, AGS_ERROR, AGS_ERROR_AUTH, "%s",
                           _ ("This pairing code is wrong, has expired or has been used. Run "
                              "“t3 pair” on the server for a new one."));
  return TRUE;
}

void
ags_t3_pair (AgsBackend *backend, const char *code, GTask *task)
{
  char *form = soup_form_encode (
      "grant_type", "urn:ietf:params:oauth:grant-type:token-exchange", "subject_token", code,
      "subject_token_type", "urn:t3:params:oauth:token-type:environment-bootstrap",
      "requested_token_type", "urn:ietf:params:oauth:token-type:access_token", "scope",
      "orchestration:read orchestration:operate", "client_label", "Agent Shell", NULL);
  g_autoptr (GBytes) bytes = g_bytes_new_take (form, strlen (form));

  ags_t3_http (
      task,
      &(AgsHttpRequest){
          .method = "POST",
          .path = "/oauth/token",
          .bytes = bytes,
          .headers = (const char *[]){ "Content-Type", SOUP_FORM_MIME_TYPE_URLENCODED, NULL },
          .flags = AGS_HTTP_NO_CREDENTIAL,
      },
      AGS_T3_THEN (paired, not_paired));
  g_object_unref (task);
}

/* It answers 200 for a bad token too. */
static void
session_described (GTask *task, JsonObject *session)
{
  if (ags_json_boolean (session, "authenticated"))
    g_task_return_boolean (task, TRUE);
  else
    g_task_return_new_error (task, AGS_ERROR, AGS_ERROR_AUTH, "%s",
                             _ ("This computer is not paired with the server."));
}

static gboolean
is_other_server (GTask *task, const GError *cause)
{
  GError *error;

  if (cause != NULL && !g_error_matches (cause, AGS_ERROR, AGS_ERROR_AUTH)
      && ags_error_get_status (cause) != SOUP_STATUS_NOT_FOUND)
    return FALSE;

  error =
      g_error_new_literal (AGS_ERROR, AGS_ERROR_NOT_AN_AGENT, _ ("This is not a T3 Code server."));
  if (cause != NULL)
    ags_error_set_status (error, ags_error_get_status (cause));
  g_task_return_error (task, error);
  return TRUE;
}

static void
environment_described (GTask *task, JsonObject *environment)
{
  gint64 protocol = ags_json_int (environment, "orchestrationProtocolVersion", 1);

  if (!ags_json_has (environment, "environmentId"))
    is_other_server (task, NULL);
  else if (protocol != AGS_T3_PROTOCOL)
    g_task_return_new_error (
        task, AGS_ERROR, AGS_ERROR_UNSUPPORTED,
        _ ("This T3 Code server speaks protocol %1$d, and Agent Shell only protocol %2$d."),
        (int) protocol, AGS_T3_PROTOCOL);
  else
    ags_t3_http (task, &(AgsHttpRequest){ .path = AGS_T3_SESSION_PATH },
                 AGS_T3_THEN (session_described));
}

void
ags_t3_ping (AgsBackend *backend, GTask *task)
{
  ags_t3_http (task,
               &(AgsHttpRequest){ .path = "/.well-known/t3/environment",
                                  .flags = AGS_HTTP_FRESH_CONNECTION | AGS_HTTP_NO_CREDENTIAL },
               AGS_T3_THEN (environment_described, is_other_server));
  g_object_unref (task);
}
