/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "net/ags-web-socket.h"

#include <glib/gi18n.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

#include "base/ags-property.h"
#include "net/ags-error.h"
#include "net/ags-http-exchange.h"
#include "net/ags-http-failure.h"
#include "net/ags-json.h"

/* How coarse the kernel’s times can be. */
#define CLOCK_TICK (20 * G_TIME_SPAN_MILLISECOND)

struct _AgsWebSocket
{
  GObject parent_instance;

  GCancellable *cancellable; /* cancelled once it is closed */
  AgsHttpExchange *handshake;
  SoupMessage *message; /* that asked for it */
  SoupWebsocketConnection *connection;
  GSocket *socket;
  gboolean has_opened;
  gboolean is_for_text;
  gint64 message_at;

  GQueue unsent;   /* strings */
  GQueue unparsed; /* GBytes; the first is with the parser */
  GError *ending;  /* told after those */
};

G_DEFINE_FINAL_TYPE (AgsWebSocket, ags_web_socket, G_TYPE_OBJECT)

static guint message_signal;
static guint ended_signal;

static void parse_next (AgsWebSocket *self);

static void
end (AgsWebSocket *self, const GError *error)
{
  g_autoptr (AgsWebSocket) held = g_object_ref (self);

  ags_web_socket_close (held);
  g_signal_emit (held, ended_signal, 0, error);
}

static void
parsed_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (AgsWebSocket) self = user_data;
  g_autoptr (GError) error = NULL;
  g_autoptr (JsonNode) json = ags_json_parse_finish (result, &error);

  if (g_cancellable_is_cancelled (self->cancellable))
    return;

  if (json == NULL)
    {
      end (self, error);
      return;
    }

  g_bytes_unref (g_queue_pop_head (&self->unparsed));
  if (JSON_NODE_HOLDS_OBJECT (json))
    g_signal_emit (self, message_signal, 0, json_node_get_object (json));
  if (!g_cancellable_is_cancelled (self->cancellable))
    parse_next (self);
}

static void
parse_next (AgsWebSocket *self)
{
  if (!g_queue_is_empty (&self->unparsed))
    ags_json_parse_async (g_queue_peek_head (&self->unparsed), self->cancellable, parsed_cb,
                          g_object_ref (self));
  else if (self->ending != NULL)
    end (self, self->ending);
}

static void
message_cb (AgsWebSocket *self, SoupWebsocketDataType type, GBytes *text)
{
  self->message_at = g_get_monotonic_time ();
  if (self->is_for_text)
    {
      if (type == SOUP_WEBSOCKET_DATA_TEXT)
        g_signal_emit_by_name (self, "text", text);
      return;
    }

  g_queue_push_tail (&self->unparsed, g_bytes_ref (text));
  if (self->unparsed.length == 1)
    parse_next (self);
}

static void
end_if_drained (gpointer user_data)
{
  g_autoptr (AgsWebSocket) self = user_data;

  if (!g_cancellable_is_cancelled (self->cancellable) && g_queue_is_empty (&self->unparsed))
    end (self, self->ending);
}

static void
error_cb (AgsWebSocket *self, const GError *cause)
{
  g_signal_handlers_disconnect_by_data (self->connection, self);
  if (g_error_matches (cause, SOUP_WEBSOCKET_ERROR, SOUP_WEBSOCKET_CLOSE_TOO_BIG))
    self->ending = g_error_new (AGS_ERROR, AGS_ERROR_LIMIT,
                                _ ("The agent’s answer is larger than the limit of %d MiB."),
                                AGS_WEB_SOCKET_MAX_MESSAGE_MIB);
  else
    self->ending = ags_http_failure_from_transfer (self->message, NULL);

  /* Not at once: a write that fails gets here from within ags_web_socket_send (). */
  g_idle_add_once (end_if_drained, g_object_ref (self));
}

static void
closing_cb (AgsWebSocket *self)
{
  error_cb (self, NULL);
}

static void
flush (AgsWebSocket *self)
{
  while (self->connection != NULL && !g_queue_is_empty (&self->unsent)
         && soup_websocket_connection_get_state (self->connection) == SOUP_WEBSOCKET_STATE_OPEN)
    {
      g_autofree char *text = g_queue_pop_head (&self->unsent);

      soup_websocket_connection_send_text (self->connection, text);
    }
}

static void
upgraded_cb (SoupMessage *message, SoupWebsocketConnection *connection, GSocket *socket,
             gpointer user_data)
{
  AgsWebSocket *self = user_data;

  self->handshake = NULL;
  self->message = g_object_ref (message);
  self->connection = g_object_ref (connection);
  self->has_opened = TRUE;
  self->message_at = g_get_monotonic_time ();
  g_set_object (&self->socket, socket);

  soup_websocket_connection_set_max_incoming_payload_size (
      connection, (guint64) AGS_WEB_SOCKET_MAX_MESSAGE_MIB * 1024 * 1024);
  g_signal_connect_swapped (connection, "message", G_CALLBACK (message_cb), self);
  g_signal_connect_swapped (connection, "error", G_CALLBACK (error_cb), self);
  g_signal_connect_swapped (connection, "closing", G_CALLBACK (closing_cb), self);
  g_signal_connect_swapped (connection, "closed", G_CALLBACK (closing_cb), self);
  flush (self);
}

static void
refused_cb (AgsHttpResponse *response, const GError *error, gpointer user_data)
{
  AgsWebSocket *self = user_data;

  self->handshake = NULL;
  end (self, error);
}

static void
ags_web_socket_finalize (GObject *object)
{
  AgsWebSocket *self = AGS_WEB_SOCKET (object);

  ags_web_socket_close (self);
  g_queue_clear_full (&self->unsent, g_free);
  g_queue_clear_full (&self->unparsed, (GDestroyNotify) g_bytes_unref);
  g_clear_error (&self->ending);
  g_clear_object (&self->message);
  g_object_unref (self->cancellable);

  G_OBJECT_CLASS (ags_web_socket_parent_class)->finalize (object);
}

static void
ags_web_socket_class_init (AgsWebSocketClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_web_socket_finalize;

  message_signal = AGS_SIGNAL (klass, "message", 1, JSON_TYPE_OBJECT);
  AGS_SIGNAL (klass, "text", 1, G_TYPE_BYTES);
  ended_signal = AGS_SIGNAL (klass, "ended", 1, G_TYPE_ERROR);
}

static void
ags_web_socket_init (AgsWebSocket *self)
{
  self->cancellable = g_cancellable_new ();
}

AgsWebSocket *
ags_web_socket_new (AgsHttp *http, const char *path)
{
  static const AgsHttpReader reader = { .upgraded = upgraded_cb, .finished = refused_cb };
  AgsWebSocket *self = g_object_new (AGS_TYPE_WEB_SOCKET, NULL);

  self->handshake =
      ags_http_exchange_start (http, &(AgsHttpRequest){ .path = path }, NULL, &reader, self);
  return self;
}

AgsWebSocket *
ags_web_socket_new_for_text (AgsHttp *http, const char *path)
{
  AgsWebSocket *self = ags_web_socket_new (http, path);

  self->is_for_text = TRUE;
  return self;
}

void
ags_web_socket_send_text (AgsWebSocket *self, const char *text)
{
  g_queue_push_tail (&self->unsent, g_strdup (text));
  flush (self);
}

gboolean
ags_web_socket_has_opened (AgsWebSocket *self)
{
  return self->has_opened;
}

void
ags_web_socket_send (AgsWebSocket *self, JsonObject *message)
{
  g_queue_push_tail (&self->unsent, ags_json_object_to_string (message, FALSE));
  flush (self);
}

gint64
ags_web_socket_get_life_time (AgsWebSocket *self)
{
  struct tcp_info info = { 0 };
  socklen_t size = sizeof info;

  /* libsoup tells only of whole messages, and a large one can take long on a slow link. */
  if (self->socket == NULL
      || getsockopt (g_socket_get_fd (self->socket), IPPROTO_TCP, TCP_INFO, &info, &size) != 0)
    return self->message_at;

  return MAX (self->message_at,
              g_get_monotonic_time () - info.tcpi_last_data_recv * G_TIME_SPAN_MILLISECOND);
}

gboolean
ags_web_socket_is_receiving (AgsWebSocket *self)
{
  return ags_web_socket_get_life_time (self) > self->message_at + CLOCK_TICK;
}

void
ags_web_socket_close (AgsWebSocket *self)
{
  static const struct linger discard = { .l_onoff = TRUE };

  g_cancellable_cancel (self->cancellable);
  g_clear_pointer (&self->handshake, ags_http_exchange_abandon);

  /* Or the kernel would go on trying to deliver a Stop that is long out of date. */
  if (self->socket != NULL)
    setsockopt (g_socket_get_fd (self->socket), SOL_SOCKET, SO_LINGER, &discard, sizeof discard);
  g_clear_object (&self->socket);

  if (self->connection != NULL)
    {
      g_signal_handlers_disconnect_by_data (self->connection, self);
      /* libsoup may be in the middle of using it. */
      g_idle_add_once (g_object_unref, g_steal_pointer (&self->connection));
    }
}
