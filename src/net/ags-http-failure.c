/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "net/ags-http-failure.h"

#include "net/ags-certificate.h"
#include "net/ags-error.h"
#include "net/ags-http-private.h"
#include "net/ags-json.h"

#include <glib/gi18n.h>
#include <string.h>

#define MAX_QUOTE_CHARACTERS 200
#define MAX_RETRY_AFTER_SECONDS 3600

#define STATUS_TOO_MANY_REQUESTS 429
/* A client left before its answer. Requests that shared the work get this too. */
#define STATUS_CLIENT_CLOSED 499

#define failure(code, ...) g_error_new (AGS_ERROR, code, __VA_ARGS__)

static char *
describe_server (SoupMessage *message)
{
  GUri *uri = soup_message_get_uri (message);
  const char *host = g_uri_get_host (uri);
  int port = g_uri_get_port (uri);

  if (ags_http_message_get_machine (message) != NULL)
    return g_strdup (ags_http_message_get_machine (message));
  if (port < 0 || port == 80 || port == 443)
    return g_strdup (host);
  if (strchr (host, ':') != NULL)
    return g_strdup_printf ("[%s]:%d", host, port);
  return g_strdup_printf ("%s:%d", host, port);
}

static const char *
get_header (SoupMessage *message, const char *name)
{
  return soup_message_headers_get_one (soup_message_get_response_headers (message), name);
}

static char *
dup_media_type (SoupMessage *message)
{
  SoupMessageHeaders *headers = soup_message_get_response_headers (message);
  const char *type = soup_message_headers_get_content_type (headers, NULL);

  return g_ascii_strdown (type != NULL ? type : "", -1);
}

static gboolean
has_web_page (SoupMessage *message)
{
  g_autofree char *type = dup_media_type (message);

  return g_str_equal (type, "text/html") || g_str_equal (type, "application/xhtml+xml");
}

/* A plain HTTP answer to the handshake has no error code of its own. */
static gboolean
is_not_tls (const GError *cause)
{
  return g_error_matches (cause, G_TLS_ERROR, G_TLS_ERROR_NOT_TLS)
         || g_error_matches (cause, G_TLS_ERROR, G_TLS_ERROR_MISC);
}

static gint64
parse_date (const char *text, gint64 fallback)
{
  g_autoptr (GDateTime) date = text != NULL ? soup_date_time_new_from_http_string (text) : NULL;

  return date != NULL ? g_date_time_to_unix (date) : fallback;
}

static gint64
get_retry_after (SoupMessage *message)
{
  const char *text = get_header (message, "Retry-After");
  gint64 seconds;

  if (text == NULL)
    return 0;

  /* A date is measured against the server's clock, since ours may be off. */
  if (g_ascii_isdigit (*text))
    seconds = g_ascii_strtoll (text, NULL, 10);
  else
    seconds = parse_date (text, 0)
              - parse_date (get_header (message, "Date"), g_get_real_time () / G_USEC_PER_SEC);

  return CLAMP (seconds, 0, MAX_RETRY_AFTER_SECONDS) * 1000;
}

/* One short line, with nothing invisible in it. */
static char *
shorten (const char *text)
{
  GString *line = g_string_new (NULL);

  for (guint count = 0; *text != '\0' && count < MAX_QUOTE_CHARACTERS;
       text = g_utf8_next_char (text))
    {
      gunichar c = g_utf8_get_char (text);
      gboolean visible = g_unichar_isgraph (c) && !g_unichar_isspace (c);

      if (visible || (line->len > 0 && line->str[line->len - 1] != ' '))
        {
          g_string_append_unichar (line, visible ? c : ' ');
          count++;
        }
    }

  if (*text != '\0')
    g_string_append (line, "…");

  return g_strchomp (g_string_free (line, FALSE));
}

static gboolean
repeats_credential (SoupMessage *message, const char *text)
{
  for (const char *const *secret = ags_http_message_get_secrets (message);
       secret != NULL && *secret != NULL; secret++)
    if (strstr (text, *secret) != NULL)
      return TRUE;

  return FALSE;
}

static char *
quote_server (SoupMessage *message, JsonObject *body)
{
  static const char *const paths[] = { "message", "error", "error.message", "data.message" };

  for (gsize i = 0; i < G_N_ELEMENTS (paths); i++)
    {
      const char *text = ags_json_string (body, paths[i]);
      g_autofree char *quote = NULL;

      if (text == NULL || repeats_credential (message, text))
        continue;

      quote = shorten (text);
      if (*quote != '\0')
        return g_steal_pointer (&quote);
    }

  return NULL;
}

static GError *
from_redirect (SoupMessage *message)
{
  const char *location = get_header (message, "Location");
  g_autofree char *server = describe_server (message);
  g_autofree char *origin = NULL;
  g_autofree char *quote = NULL;
  g_autoptr (GUri) target = NULL;

  if (location != NULL)
    target =
        g_uri_parse_relative (soup_message_get_uri (message), location, SOUP_HTTP_URI_FLAGS, NULL);

  if (target == NULL || g_uri_get_host (target) == NULL)
    return failure (AGS_ERROR_FOREIGN, _ ("%s answered with a redirect, which was not followed."),
                    server);

  /* The rest of the target may hold a token. */
  origin = g_uri_join (G_URI_FLAGS_NONE, g_uri_get_scheme (target), NULL, g_uri_get_host (target),
                       g_uri_get_port (target), "", NULL, NULL);
  quote = shorten (origin);
  return failure (
      AGS_ERROR_FOREIGN,
      _ ("%s redirects to %s. Check the address, or whether this network needs you to sign in."),
      server, quote);
}

static GError *
from_foreign_answer (SoupMessage *message)
{
  g_autofree char *server = describe_server (message);
  guint status = soup_message_get_status (message);

  if (status >= SOUP_STATUS_BAD_GATEWAY)
    return failure (AGS_ERROR_FOREIGN,
                    _ ("A gateway at %s answered, but could not reach the server (HTTP %u)."),
                    server, status);

  if (has_web_page (message))
    return failure (AGS_ERROR_FOREIGN, _ ("%s answered with a web page instead of data (HTTP %u)."),
                    server, status);

  return failure (AGS_ERROR_FOREIGN,
                  _ ("%s did not answer the way an agent server does (HTTP %u)."), server, status);
}

/* Statuses that mean the same whoever sends them, or NULL. */
static GError *
from_any_status (SoupMessage *message)
{
  SoupMessageHeaders *request = soup_message_get_request_headers (message);
  guint status = soup_message_get_status (message);

  switch (status)
    {
    case SOUP_STATUS_UNAUTHORIZED:
      if (soup_message_headers_get_one (request, "Authorization") == NULL)
        return failure (AGS_ERROR_AUTH, _ ("The server needs a password or token."));
      return failure (AGS_ERROR_AUTH, _ ("The server did not accept the password or token."));
    case SOUP_STATUS_PROXY_AUTHENTICATION_REQUIRED:
      return failure (AGS_ERROR_FOREIGN, _ ("The network proxy needs you to sign in."));
    case SOUP_STATUS_REQUEST_TIMEOUT:
    case STATUS_TOO_MANY_REQUESTS:
    case STATUS_CLIENT_CLOSED:
      return failure (AGS_ERROR_BUSY, _ ("The agent is busy (HTTP %u)."), status);
    case SOUP_STATUS_REQUEST_ENTITY_TOO_LARGE:
      return failure (AGS_ERROR_LIMIT, _ ("The request is larger than the agent accepts."));
    default:
      return SOUP_STATUS_IS_REDIRECTION (status) ? from_redirect (message) : NULL;
    }
}

/* Agent servers explain themselves in JSON. A bare 404 or 502 is a proxy that has lost its server,
 * and must not be taken to mean that a session is gone. */
static gboolean
is_foreign (SoupMessage *message)
{
  guint status = soup_message_get_status (message);

  if (status < SOUP_STATUS_BAD_REQUEST || has_web_page (message))
    return TRUE;

  return !ags_http_message_has_json (message)
         && (status == SOUP_STATUS_NOT_FOUND || status >= SOUP_STATUS_BAD_GATEWAY);
}

static GError *
from_server_status (guint status)
{
  switch (status)
    {
    case SOUP_STATUS_NOT_FOUND:
    case SOUP_STATUS_GONE:
      return failure (AGS_ERROR_GONE, _ ("The agent could not find what was asked for."));
    case SOUP_STATUS_NOT_IMPLEMENTED:
      return failure (AGS_ERROR_UNSUPPORTED, _ ("The agent does not support this."));
    case SOUP_STATUS_SERVICE_UNAVAILABLE:
      return failure (AGS_ERROR_BUSY, _ ("The agent is busy (HTTP %u)."), status);
    default:
      if (SOUP_STATUS_IS_CLIENT_ERROR (status))
        return failure (AGS_ERROR_REFUSED, _ ("The agent refused the request (HTTP %u)."), status);
      return failure (AGS_ERROR_SERVER, _ ("The agent ran into a problem (HTTP %u)."), status);
    }
}

GError *
ags_http_failure_from_connecting (SoupMessage *message, const GError *cause,
                                  gboolean reached_before)
{
  g_autofree char *server = describe_server (message);

  if (ags_http_message_get_machine (message) != NULL)
    /* Translators: %s is the name of another computer. */
    return failure (AGS_ERROR_UNREACHABLE, _ ("The agent on %s cannot be reached."), server);

  if (cause->domain == G_RESOLVER_ERROR)
    return failure (
        AGS_ERROR_UNREACHABLE,
        _ ("The name “%s” could not be found. Check the address and your network connection."),
        g_uri_get_host (soup_message_get_uri (message)));

  if (g_error_matches (cause, G_IO_ERROR, G_IO_ERROR_CONNECTION_REFUSED))
    return failure (AGS_ERROR_UNREACHABLE,
                    _ ("%s refused the connection. Check that the agent is running."), server);

  if (g_error_matches (cause, G_IO_ERROR, G_IO_ERROR_TIMED_OUT))
    return failure (AGS_ERROR_UNREACHABLE, _ ("Connecting to %s timed out."), server);

  if (g_error_matches (cause, G_IO_ERROR, G_IO_ERROR_HOST_UNREACHABLE)
      || g_error_matches (cause, G_IO_ERROR, G_IO_ERROR_NETWORK_UNREACHABLE))
    return failure (AGS_ERROR_UNREACHABLE,
                    _ ("%s cannot be reached. Check your network connection."), server);

  /* A handshake that is merely cut off gives the same error, and that passes. */
  if (is_not_tls (cause) && !reached_before)
    return failure (AGS_ERROR_TLS,
                    _ ("%s does not seem to offer a secure (TLS) connection. Its address may need "
                       "to start with “http://”."),
                    server);

  if (cause->domain == G_TLS_ERROR && cause->code != G_TLS_ERROR_EOF && !reached_before)
    return failure (AGS_ERROR_TLS, _ ("A secure (TLS) connection to %s could not be made: %s"),
                    server, cause->message);

  return failure (AGS_ERROR_UNREACHABLE, _ ("Could not connect to %s: %s"), server, cause->message);
}

static GError *
from_certificate_problems (const char *server, GTlsCertificate *certificate,
                           GTlsCertificateFlags problems)
{
  if (problems & G_TLS_CERTIFICATE_REVOKED)
    return failure (AGS_ERROR_TLS, _ ("The TLS certificate of %s has been revoked."), server);

  if (problems & G_TLS_CERTIFICATE_EXPIRED)
    return failure (AGS_ERROR_TLS, _ ("The TLS certificate of %s has expired."), server);

  if (problems & G_TLS_CERTIFICATE_NOT_ACTIVATED)
    return failure (AGS_ERROR_TLS,
                    _ ("The TLS certificate of %s is not valid yet. Check this computer’s clock."),
                    server);

  if ((problems & G_TLS_CERTIFICATE_UNKNOWN_CA) && ags_certificate_is_self_signed (certificate))
    return failure (AGS_ERROR_TLS,
                    _ ("The TLS certificate of %s is self-signed, so it cannot be verified."),
                    server);

  if (problems & G_TLS_CERTIFICATE_BAD_IDENTITY)
    return failure (AGS_ERROR_TLS, _ ("The TLS certificate of %s was issued for another address."),
                    server);

  return failure (AGS_ERROR_TLS, _ ("The TLS certificate of %s is not trusted by this computer."),
                  server);
}

GError *
ags_http_failure_from_certificate (SoupMessage *message, GTlsCertificate *certificate,
                                   GTlsCertificateFlags problems, const char *pinned)
{
  g_autofree char *server = describe_server (message);
  g_autofree char *pem = NULL;
  gboolean is_pinned, can_be_pinned;
  GError *error;

  if (certificate == NULL || problems == 0)
    return NULL;

  is_pinned = ags_certificate_matches (certificate, pinned);
  can_be_pinned =
      !(problems & G_TLS_CERTIFICATE_REVOKED) && ags_certificate_can_be_pinned (certificate);
  if (is_pinned && can_be_pinned)
    return NULL;

  if (pinned != NULL && !is_pinned)
    error = failure (AGS_ERROR_TLS,
                     _ ("The TLS certificate of %s has changed since you trusted it."), server);
  else
    error = from_certificate_problems (server, certificate, problems);

  if (can_be_pinned)
    g_object_get (certificate, "certificate-pem", &pem, NULL);
  ags_error_set_certificate (error, pem);
  return error;
}

GError *
ags_http_failure_from_transfer (SoupMessage *message, const GError *cause)
{
  g_autofree char *server = describe_server (message);

  if (g_error_matches (cause, G_IO_ERROR, G_IO_ERROR_TIMED_OUT))
    return failure (AGS_ERROR_TIMED_OUT, _ ("%s took too long to answer."), server);

  if (g_error_matches (cause, SOUP_SESSION_ERROR, SOUP_SESSION_ERROR_PARSING))
    return failure (AGS_ERROR_FOREIGN, _ ("%s answered, but not in HTTP. Check the port."), server);

  /* TLS 1.3 finishes its handshake before the server objects. */
  if (g_error_matches (cause, G_TLS_ERROR, G_TLS_ERROR_CERTIFICATE_REQUIRED))
    return failure (AGS_ERROR_TLS, _ ("%s needs a client certificate."), server);

  return failure (AGS_ERROR_DROPPED, _ ("The connection to %s was lost."), server);
}

GError *
ags_http_failure_quoting (int code, const char *sentence, const char *words)
{
  g_autofree char *quote = words != NULL ? shorten (words) : NULL;

  if (quote == NULL || *quote == '\0')
    return g_error_new_literal (AGS_ERROR, code, sentence);

  /* Translators: a sentence about what went wrong, then the server’s own words */
  return failure (code, _ ("%s It said: “%s”"), sentence, quote);
}

GError *
ags_http_failure_from_answer (SoupMessage *message, const char *body, gsize length)
{
  g_autoptr (JsonObject) object = NULL;
  g_autofree char *quote = NULL;
  GError *error = from_any_status (message);

  if (error == NULL && is_foreign (message))
    error = from_foreign_answer (message);
  else if (error == NULL)
    error = from_server_status (soup_message_get_status (message));

  if (ags_http_message_has_json (message))
    object = ags_json_parse_object (body, length, NULL);

  /* After a 401 the server only says “Unauthorized”. */
  if (error->code != AGS_ERROR_AUTH)
    quote = quote_server (message, object);

  if (quote != NULL)
    {
      g_autoptr (GError) plain = error;

      error = ags_http_failure_quoting (plain->code, plain->message, quote);
    }

  ags_error_set_retry_after (error, get_retry_after (message));
  ags_error_set_body (error, object);
  return error;
}

GError *
ags_http_failure_from_stream (SoupMessage *message, const char *media_type)
{
  g_autofree char *type = dup_media_type (message);
  const char *encoding = get_header (message, "Content-Encoding");

  if (!g_str_equal (type, media_type))
    return from_foreign_answer (message);

  if (encoding != NULL && g_ascii_strcasecmp (encoding, "identity") != 0)
    return failure (
        AGS_ERROR_FOREIGN,
        _ ("Live updates arrive compressed. Turn compression off for them in the proxy."));

  return NULL;
}

GError *
ags_http_failure_from_upgrade (SoupMessage *message)
{
  guint status = soup_message_get_status (message);

  /* What a server says when a proxy has taken the request to upgrade out. */
  if (status == SOUP_STATUS_BAD_REQUEST || status == SOUP_STATUS_INTERNAL_SERVER_ERROR)
    return failure (AGS_ERROR_FOREIGN,
                    _ ("Live updates need a WebSocket. Let the proxy pass those through."));

  return ags_http_failure_from_answer (message, "", 0);
}

gboolean
ags_http_message_has_json (SoupMessage *message)
{
  g_autofree char *type = dup_media_type (message);

  return g_str_equal (type, "application/json") || g_str_has_suffix (type, "+json");
}
