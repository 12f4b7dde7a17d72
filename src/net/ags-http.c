/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "base/ags-util.h"
#include "net/ags-address.h"
#include "net/ags-error.h"
#include "net/ags-http-exchange.h"
#include "net/ags-http-private.h"
#include "net/ags-json.h"

#include <gio/gunixsocketaddress.h>
#include <glib/gi18n.h>
#include <string.h>

/* libsoup's default is two, after which a request waits for a stream to end. */
#define MAX_CONNECTIONS 256
/* A Date header has whole seconds, and took a while to come. */
#define CLOCK_TOLERANCE_MS 2500

/* A shorter value of a gateway's header is no secret, and would be found in any text. */
#define MIN_HEADER_SECRET_LENGTH 8
#define SECRETS_KEY "ags-secrets"
#define MACHINE_KEY "ags-machine"

struct _AgsHttp
{
  GObject parent_instance;

  char *base_url;
  char *authorization;
  GStrv extra_headers;
  char *certificate;
  char *socket;
  char *machine;
  gboolean loopback;
  gboolean reached;
  gint64 clock_offset;

  /* Made on demand, and apart, so that no number of streams can hold up a request. */
  SoupSession *request_session;
  SoupSession *stream_session;
};

G_DEFINE_FINAL_TYPE (AgsHttp, ags_http, G_TYPE_OBJECT)

static SoupSession *
create_session (AgsHttp *self, gboolean for_stream)
{
  g_autoptr (GSocketAddress) socket =
      self->socket != NULL ? g_unix_socket_address_new (self->socket) : NULL;
  /* Each exchange keeps a deadline of its own; libsoup's would end a quiet stream. */
  SoupSession *session = soup_session_new_with_options (
      "max-conns", MAX_CONNECTIONS, "max-conns-per-host", MAX_CONNECTIONS, "timeout", 0,
      "user-agent", "AgentShell/" PACKAGE_VERSION, "remote-connectable", socket, NULL);

  /* A proxy that is invited to compress holds events back. */
  if (for_stream)
    soup_session_remove_feature_by_type (session, SOUP_TYPE_CONTENT_DECODER);

  if (self->loopback || socket != NULL)
    soup_session_set_proxy_resolver (session, NULL);

  return session;
}

static gboolean
set_header (SoupMessage *message, const char *name, const char *value)
{
  if (value == NULL)
    return TRUE;
  if (strpbrk (value, "\r\n") != NULL)
    return FALSE;

  soup_message_headers_replace (soup_message_get_request_headers (message), name, value);
  return TRUE;
}

/* A request without encryption takes no tunnel: the proxy itself reads it. */
static void
sign_in_to_proxy (SoupMessage *message)
{
  GSocketAddress *peer = soup_message_get_remote_address (message);
  GProxyAddress *proxy = G_IS_PROXY_ADDRESS (peer) ? G_PROXY_ADDRESS (peer) : NULL;
  g_autofree char *pair = NULL;
  g_autofree char *encoded = NULL;
  g_autofree char *value = NULL;

  if (proxy == NULL || g_proxy_address_get_username (proxy) == NULL
      || !g_str_equal (g_proxy_address_get_protocol (proxy), "http")
      || !g_str_equal (g_uri_get_scheme (soup_message_get_uri (message)), "http"))
    return;

  pair = g_strconcat (g_proxy_address_get_username (proxy), ":",
                      g_proxy_address_get_password (proxy), NULL);
  encoded = g_base64_encode ((const guchar *) pair, strlen (pair));
  value = g_strconcat ("Basic ", encoded, NULL);
  set_header (message, "Proxy-Authorization", value);
}

static void
set_body (SoupMessage *message, const AgsHttpRequest *request)
{
  if (request->body != NULL)
    {
      char *text = ags_json_object_to_string (request->body, FALSE);
      g_autoptr (GBytes) bytes = g_bytes_new_take (text, strlen (text));

      soup_message_set_request_body_from_bytes (message, "application/json", bytes);
    }
  else if (request->bytes != NULL)
    soup_message_set_request_body_from_bytes (message, NULL, request->bytes);
}

/* Without its scheme, such as “Bearer”. */
static void
add_secret (GStrvBuilder *secrets, const char *value, gsize min_length)
{
  const char *space = strchr (value, ' ');
  const char *token = space != NULL && strlen (space + 1) >= min_length ? space + 1 : value;

  if (strlen (token) >= min_length)
    g_strv_builder_add (secrets, token);

  if (g_str_has_prefix (value, "Basic "))
    {
      gsize length;
      g_autofree guchar *bytes = g_base64_decode (token, &length);
      g_autofree char *pair = g_strndup ((char *) bytes, length);
      const char *colon = pair != NULL ? strchr (pair, ':') : NULL;

      if (colon != NULL && strlen (colon + 1) >= min_length)
        g_strv_builder_add (secrets, colon + 1);
    }
}

static void
exchange_finished_cb (AgsHttpResponse *response, const GError *error, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;

  if (response != NULL)
    g_task_return_pointer (task, ags_http_response_ref (response),
                           (GDestroyNotify) ags_http_response_unref);
  else
    g_task_return_error (task, g_error_copy (error));
}

static void
ags_http_finalize (GObject *object)
{
  AgsHttp *self = AGS_HTTP (object);

  ags_http_forget_connections (self);
  g_free (self->base_url);
  g_free (self->authorization);
  g_strfreev (self->extra_headers);
  g_free (self->certificate);
  g_free (self->socket);
  g_free (self->machine);

  G_OBJECT_CLASS (ags_http_parent_class)->finalize (object);
}

static void
ags_http_class_init (AgsHttpClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_http_finalize;
}

static void
ags_http_init (AgsHttp *self)
{
}

SoupMessage *
ags_http_create_message (AgsHttp *self, const AgsHttpRequest *request, GError **error)
{
  const char *method = request->method != NULL ? request->method : SOUP_METHOD_GET;
  g_autoptr (SoupMessage) message = NULL;

  /* Without the slash, a path could lengthen the host's name. */
  if (self->base_url != NULL && *request->path == '/')
    {
      g_autofree char *url = g_strconcat (self->base_url, request->path, NULL);
      g_autoptr (GUri) uri =
          g_uri_parse (url, SOUP_HTTP_URI_FLAGS | G_URI_FLAGS_PARSE_RELAXED, NULL);

      if (uri != NULL)
        message = soup_message_new_from_uri (method, uri);
    }

  if (message == NULL)
    {
      g_set_error_literal (error, AGS_ERROR, AGS_ERROR_BAD_ADDRESS,
                           _ ("The address is not valid."));
      return NULL;
    }

#if SOUP_CHECK_VERSION(3, 4, 0)
  soup_message_set_force_http1 (message, TRUE);
#endif

  soup_message_add_flags (message, SOUP_MESSAGE_NO_REDIRECT);
  /* That signs in to a proxy's tunnels. Here it would drop our credential, or repeat a request. */
  soup_message_disable_feature (message, SOUP_TYPE_AUTH_MANAGER);
  g_signal_connect (message, "starting", G_CALLBACK (sign_in_to_proxy), NULL);
  /* When a kept connection dies, libsoup silently repeats a PUT or DELETE. */
  if ((request->flags & AGS_HTTP_FRESH_CONNECTION) || !g_str_equal (method, SOUP_METHOD_GET))
    soup_message_add_flags (message, SOUP_MESSAGE_NEW_CONNECTION);

  set_body (message, request);

  for (char **header = self->extra_headers; header != NULL && *header != NULL; header += 2)
    set_header (message, header[0], header[1]);
  g_object_set_data_full (G_OBJECT (message), SECRETS_KEY, ags_http_dup_secrets (self),
                          (GDestroyNotify) g_strfreev);
  if (self->socket != NULL)
    g_object_set_data_full (G_OBJECT (message), MACHINE_KEY, g_strdup (self->machine), g_free);

  if (!(request->flags & AGS_HTTP_NO_CREDENTIAL)
      && !set_header (message, "Authorization", self->authorization))
    {
      g_set_error_literal (error, AGS_ERROR, AGS_ERROR_AUTH,
                           _ ("The password or token must not contain a line break."));
      return NULL;
    }

  for (const char *const *header = request->headers; header != NULL && *header != NULL; header += 2)
    if (!set_header (message, header[0], header[1]))
      {
        g_set_error (error, AGS_ERROR, AGS_ERROR_REFUSED,
                     _ ("The request could not be sent: its “%s” header contains a line break."),
                     header[0]);
        return NULL;
      }

  return g_steal_pointer (&message);
}

const char *const *
ags_http_message_get_secrets (SoupMessage *message)
{
  return g_object_get_data (G_OBJECT (message), SECRETS_KEY);
}

const char *
ags_http_message_get_machine (SoupMessage *message)
{
  return g_object_get_data (G_OBJECT (message), MACHINE_KEY);
}

SoupSession *
ags_http_get_session (AgsHttp *self, gboolean for_stream)
{
  SoupSession **session = for_stream ? &self->stream_session : &self->request_session;

  if (*session == NULL)
    *session = create_session (self, for_stream);

  return *session;
}

gboolean
ags_http_get_reached (AgsHttp *self)
{
  return self->reached;
}

void
ags_http_set_reached (AgsHttp *self)
{
  self->reached = TRUE;
}

void
ags_http_note_date (AgsHttp *self, SoupMessage *message)
{
  const char *text =
      soup_message_headers_get_one (soup_message_get_response_headers (message), "Date");
  g_autoptr (GDateTime) date = text != NULL ? soup_date_time_new_from_http_string (text) : NULL;
  gint64 offset;

  if (date == NULL)
    return;

  offset = g_date_time_to_unix (date) * 1000 + 500 - g_get_real_time () / 1000;
  self->clock_offset = ABS (offset) > CLOCK_TOLERANCE_MS ? offset : 0;
}

gint64
ags_http_get_clock_offset (AgsHttp *self)
{
  g_return_val_if_fail (AGS_IS_HTTP (self), 0);

  return self->clock_offset;
}

void
ags_http_set_up (void)
{
  /* Over HTTP/2, libsoup notices neither a reset stream nor a closed connection. Before 3.4 only
   * the environment can turn it off. */
#if !SOUP_CHECK_VERSION(3, 4, 0)
  g_setenv ("SOUP_FORCE_HTTP1", "1", TRUE);
#endif
}

AgsHttp *
ags_http_new (const char *base_url)
{
  AgsHttp *self = g_object_new (AGS_TYPE_HTTP, NULL);

  ags_http_set_base_url (self, base_url);
  return self;
}

const char *
ags_http_get_base_url (AgsHttp *self)
{
  g_return_val_if_fail (AGS_IS_HTTP (self), NULL);

  return self->base_url;
}

void
ags_http_set_base_url (AgsHttp *self, const char *base_url)
{
  g_autoptr (GUri) address = ags_address_parse (base_url, NULL, NULL, NULL);

  g_return_if_fail (AGS_IS_HTTP (self));

  g_free (self->base_url);
  self->base_url = address != NULL ? ags_address_to_base_url (address) : NULL;
  self->loopback = address != NULL && ags_address_is_loopback (address);
  self->reached = FALSE;
  ags_http_forget_connections (self);
}

void
ags_http_set_forward (AgsHttp *self, const char *socket, const char *machine)
{
  g_return_if_fail (AGS_IS_HTTP (self));

  ags_set_string (&self->machine, machine);
  if (ags_set_string (&self->socket, socket))
    ags_http_forget_connections (self);
}

void
ags_http_set_authorization (AgsHttp *self, const char *authorization)
{
  g_return_if_fail (AGS_IS_HTTP (self));

  g_free (self->authorization);
  self->authorization = g_strdup (authorization);
}

void
ags_http_set_access (AgsHttp *self, const AgsAccess *access)
{
  g_return_if_fail (AGS_IS_HTTP (self));

  g_strfreev (self->extra_headers);
  self->extra_headers = g_strdupv (access->headers);
  g_free (self->certificate);
  self->certificate = g_strdup (access->certificate);
  ags_http_forget_connections (self);
}

const char *
ags_http_get_certificate (AgsHttp *self)
{
  g_return_val_if_fail (AGS_IS_HTTP (self), NULL);

  return self->certificate;
}

GStrv
ags_http_dup_secrets (AgsHttp *self)
{
  g_autoptr (GStrvBuilder) secrets = g_strv_builder_new ();

  g_return_val_if_fail (AGS_IS_HTTP (self), NULL);

  if (self->authorization != NULL)
    add_secret (secrets, self->authorization, 1);
  for (char **header = self->extra_headers; header != NULL && *header != NULL; header += 2)
    add_secret (secrets, header[1], MIN_HEADER_SECRET_LENGTH);

  return g_strv_builder_end (secrets);
}

void
ags_http_forget_connections (AgsHttp *self)
{
  g_return_if_fail (AGS_IS_HTTP (self));

  g_clear_object (&self->request_session);
  g_clear_object (&self->stream_session);
}

void
ags_http_send_async (AgsHttp *self, const AgsHttpRequest *request, GCancellable *cancellable,
                     GAsyncReadyCallback callback, gpointer user_data)
{
  static const AgsHttpReader reader = { .finished = exchange_finished_cb };
  GTask *task;

  g_return_if_fail (AGS_IS_HTTP (self));
  g_return_if_fail (request != NULL && request->path != NULL);

  task = g_task_new (self, cancellable, callback, user_data);
  g_task_set_source_tag (task, ags_http_send_async);
  ags_http_exchange_start (self, request, cancellable, &reader, task);
}

AgsHttpResponse *
ags_http_send_finish (AgsHttp *self, GAsyncResult *result, GError **error)
{
  g_return_val_if_fail (g_task_is_valid (result, self), NULL);

  return g_task_propagate_pointer (G_TASK (result), error);
}

AgsFuture *
ags_http_start (AgsHttp *self, const AgsHttpRequest *request)
{
  AgsFuture *future = ags_future_new ((AgsFinishFunc) ags_http_send_finish,
                                      (GDestroyNotify) ags_http_response_unref);

  ags_http_send_async (self, request, ags_fiber_get_cancellable (), ags_future_finish,
                       ags_future_ref (future));
  return future;
}

AgsHttpResponse *
ags_http_await (AgsFuture *future, GError **error)
{
  gpointer response = NULL;

  ags_future_await (future, &response, error);
  return response;
}

static gpointer
require_shape (gpointer value, GError **error)
{
  if (value == NULL)
    g_propagate_error (error, ags_error_new_unreadable ());
  return value;
}

JsonObject *
ags_http_await_object (AgsFuture *future, GError **error)
{
  AgsHttpResponse *response = ags_http_await (future, error);

  return response != NULL ? require_shape (ags_http_response_get_object (response), error) : NULL;
}

JsonArray *
ags_http_await_array (AgsFuture *future, GError **error)
{
  AgsHttpResponse *response = ags_http_await (future, error);

  return response != NULL ? require_shape (ags_http_response_get_array (response), error) : NULL;
}

char *
ags_http_format_path (const char *format, ...)
{
  GString *path = g_string_new (NULL);
  va_list arguments;

  va_start (arguments, format);
  for (; *format != '\0'; format++)
    {
      if (*format != '%')
        g_string_append_c (path, *format);
      else if (*++format == 'u')
        g_string_append_printf (path, "%u", va_arg (arguments, guint));
      else if (*format == 's')
        {
          const char *text = va_arg (arguments, const char *);

          g_string_append_uri_escaped (path, text != NULL ? text : "", NULL, FALSE);
        }
      else
        {
          g_critical ("Unknown conversion in the format of a path");
          break;
        }
    }
  va_end (arguments);

  return g_string_free (path, FALSE);
}
