/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "net/ags-http-exchange.h"

#include "net/ags-error.h"
#include "net/ags-http-failure.h"
#include "net/ags-http-private.h"
#include "net/ags-json.h"

#include <glib/gi18n.h>

/* That of GTK's frame clock. Above it a flood of events would stop all drawing, and below it a
 * costly animation would stop all reading; as equals they take turns. Input comes before both. */
#define IO_PRIORITY (G_PRIORITY_HIGH_IDLE + 20)
#define TURN_DURATION (4 * G_TIME_SPAN_MILLISECOND)
#define READ_SIZE (16 * 1024)

#define MAX_RESPONSE_SIZE ((gsize) AGS_HTTP_MAX_RESPONSE_MIB * 1024 * 1024)
#define MAX_FAILURE_SIZE ((gsize) 64 * 1024)

typedef enum
{
  PHASE_CONNECTING,
  PHASE_WAITING, /* the request has begun to leave */
  PHASE_READING_ANSWER,
  PHASE_READING_FAILURE, /* or a success that has no body */
  PHASE_STREAMING,
  PHASE_PARSING,
} Phase;

/* Referenced by itself until it is over, and by each asynchronous call under way. */
struct _AgsHttpExchange
{
  const AgsHttpReader *reader; /* NULL once it is over */
  gpointer user_data;
  Phase phase;
  gboolean is_raw;
  gboolean is_paused;
  gint64 started_at;

  AgsHttp *http;
  SoupSession *session;
  SoupMessage *message;
  GInputStream *input;
  GSocket *socket; /* of a WebSocket */
  GByteArray *body;
  char buffer[READ_SIZE];

  /* libsoup may never call back after a cancellation, so the timer also reports that, and
   * @early_error. */
  GSource *timer;
  guint deadline_ms;
  GError *early_error;
  GCancellable *cancellable;
  GCancellable *caller_cancellable;
  gulong cancelled_id;

  char *pinned_certificate;
  GError *certificate_error;
};

static void
clear_exchange (gpointer data)
{
  AgsHttpExchange *self = data;

  g_clear_object (&self->input);
  g_clear_object (&self->socket);
  g_clear_object (&self->message);
  g_clear_object (&self->session);
  g_clear_object (&self->http);
  g_clear_object (&self->cancellable);
  g_clear_object (&self->caller_cancellable);
  g_clear_pointer (&self->body, g_byte_array_unref);
  g_clear_pointer (&self->timer, g_source_unref);
  g_clear_error (&self->early_error);
  g_clear_error (&self->certificate_error);
  g_free (self->pinned_certificate);
}

static void
release (AgsHttpExchange *self)
{
  g_rc_box_release_full (self, clear_exchange);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AgsHttpExchange, release)

static void
finish (AgsHttpExchange *self, AgsHttpResponse *response, const GError *error)
{
  const AgsHttpReader *reader = self->reader;
  gpointer user_data = self->user_data;

  ags_http_exchange_abandon (self);
  reader->finished (response, error, user_data);
}

static void
succeed (AgsHttpExchange *self, JsonNode *json, GBytes *bytes)
{
  g_autoptr (AgsHttpResponse) response = ags_http_response_new (self->message, json, bytes);

  finish (self, response, NULL);
}

/* Takes @error. */
static void
fail (AgsHttpExchange *self, GError *error)
{
  if (error->domain == AGS_ERROR && self->phase > PHASE_WAITING)
    ags_error_set_status (error, soup_message_get_status (self->message));

  finish (self, NULL, error);
  g_error_free (error);
}

static void
fail_with_answer (AgsHttpExchange *self)
{
  fail (self,
        ags_http_failure_from_answer (self->message, (char *) self->body->data, self->body->len));
}

static void
fail_with_cause (AgsHttpExchange *self, const GError *cause)
{
  GError *cancellation = NULL;

  if (g_cancellable_set_error_if_cancelled (self->cancellable, &cancellation))
    fail (self, cancellation);
  else if (self->certificate_error != NULL)
    fail (self, g_steal_pointer (&self->certificate_error));
  else if (self->phase == PHASE_CONNECTING)
    fail (self, ags_http_failure_from_connecting (self->message, cause,
                                                  ags_http_get_reached (self->http)));
  else if (self->phase == PHASE_READING_FAILURE
           && !SOUP_STATUS_IS_SUCCESSFUL (soup_message_get_status (self->message)))
    fail_with_answer (self);
  else
    fail (self, ags_http_failure_from_transfer (self->message, cause));
}

static void
fail_too_large (AgsHttpExchange *self)
{
  fail (self, g_error_new (AGS_ERROR, AGS_ERROR_LIMIT,
                           _ ("The agent’s answer is larger than the limit of %d MiB."),
                           AGS_HTTP_MAX_RESPONSE_MIB));
}

static void
note_progress (AgsHttpExchange *self)
{
  gint64 deadline = g_get_monotonic_time () + self->deadline_ms * G_TIME_SPAN_MILLISECOND;

  if (!g_cancellable_is_cancelled (self->cancellable))
    g_source_set_ready_time (self->timer, self->phase < PHASE_STREAMING ? deadline : -1);
}

static void
enter_phase (AgsHttpExchange *self, Phase phase)
{
  self->phase = phase;
  note_progress (self);
}

static gboolean
timer_cb (gpointer user_data)
{
  AgsHttpExchange *self = user_data;
  g_autoptr (GError) cause = g_error_new_literal (G_IO_ERROR, G_IO_ERROR_TIMED_OUT, "Timed out");

  if (self->early_error != NULL)
    {
      fail (self, g_steal_pointer (&self->early_error));
      return G_SOURCE_REMOVE;
    }

  /* Whatever silenced this connection has probably silenced the kept ones. */
  if (!g_cancellable_is_cancelled (self->cancellable))
    ags_http_forget_connections (self->http);

  fail_with_cause (self, cause);
  return G_SOURCE_REMOVE;
}

static void
cancelled_cb (GCancellable *cancellable, AgsHttpExchange *self)
{
  g_cancellable_cancel (self->cancellable);
  g_source_set_ready_time (self->timer, 0);
}

static gboolean
accept_certificate_cb (AgsHttpExchange *self, GTlsCertificate *certificate,
                       GTlsCertificateFlags problems)
{
  g_clear_error (&self->certificate_error);
  self->certificate_error = ags_http_failure_from_certificate (self->message, certificate, problems,
                                                               self->pinned_certificate);
  return self->certificate_error == NULL;
}

static void
starting_cb (AgsHttpExchange *self)
{
  /* A resumed TLS session is not verified again, and may date from a pin that has since gone. */
  if (!accept_certificate_cb (self, soup_message_get_tls_peer_certificate (self->message),
                              soup_message_get_tls_peer_certificate_errors (self->message)))
    {
      fail (self, g_steal_pointer (&self->certificate_error));
      return;
    }

  ags_http_set_reached (self->http);
  enter_phase (self, PHASE_WAITING);
}

/* libsoup would answer a 421 by sending the request again, without its body. */
static void
got_headers_cb (AgsHttpExchange *self)
{
  if (soup_message_get_status (self->message) != SOUP_STATUS_MISDIRECTED_REQUEST)
    return;

  enter_phase (self, PHASE_READING_FAILURE);
  fail_with_answer (self);
}

static void
parsed_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (AgsHttpExchange) self = user_data;
  g_autoptr (GError) error = NULL;
  g_autoptr (JsonNode) json = ags_json_parse_finish (result, &error);

  if (self->reader == NULL)
    return;

  if (json != NULL)
    succeed (self, json, NULL);
  else
    fail (self, g_steal_pointer (&error));
}

/* libsoup reports a cut in the headers, or before the first chunk, as an empty answer. */
static gboolean
is_meant_to_be_empty (AgsHttpExchange *self)
{
  SoupEncoding encoding =
      soup_message_headers_get_encoding (soup_message_get_response_headers (self->message));

  return soup_message_get_status (self->message) == SOUP_STATUS_NO_CONTENT
         || encoding == SOUP_ENCODING_CONTENT_LENGTH
         || (encoding == SOUP_ENCODING_CHUNKED && self->phase != PHASE_READING_ANSWER);
}

static void
handle_end (AgsHttpExchange *self)
{
  gboolean successful = SOUP_STATUS_IS_SUCCESSFUL (soup_message_get_status (self->message));
  g_autoptr (GBytes) text = NULL;

  if (self->phase == PHASE_STREAMING)
    fail_with_cause (self, NULL);
  else if (successful && self->body->len == 0)
    {
      if (is_meant_to_be_empty (self))
        succeed (self, NULL, NULL);
      else
        fail_with_cause (self, NULL);
    }
  else if (self->phase == PHASE_READING_FAILURE)
    fail_with_answer (self);
  else
    {
      enter_phase (self, PHASE_PARSING);
      text = g_byte_array_free_to_bytes (g_steal_pointer (&self->body));
      if (self->is_raw)
        succeed (self, NULL, text);
      else
        ags_json_parse_async (text, self->cancellable, parsed_cb, g_rc_box_acquire (self));
    }
}

static void
handle_bytes (AgsHttpExchange *self, gsize length)
{
  if (self->phase == PHASE_STREAMING)
    self->reader->received (self->buffer, length, self->user_data);
  else if (self->phase == PHASE_READING_FAILURE && self->body->len + length > MAX_FAILURE_SIZE)
    fail_with_answer (self);
  else if (self->body->len + length > MAX_RESPONSE_SIZE)
    fail_too_large (self);
  else
    {
      g_byte_array_append (self->body, (guint8 *) self->buffer, length);
      if (self->phase == PHASE_READING_ANSWER)
        note_progress (self);
    }
}

static void read_more (AgsHttpExchange *self);

static void
read_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (AgsHttpExchange) self = user_data;
  g_autoptr (GError) error = NULL;
  gint64 end_of_turn = g_get_monotonic_time () + TURN_DURATION;
  gssize length = g_input_stream_read_finish (self->input, result, &error);

  /* A read yields one HTTP chunk at most, often a single word of a reply: take what else waits. */
  while (self->reader != NULL && length > 0)
    {
      handle_bytes (self, length);
      if (self->reader == NULL || self->is_paused || g_get_monotonic_time () >= end_of_turn)
        break;

      length = g_pollable_stream_read (self->input, self->buffer, sizeof self->buffer, FALSE,
                                       self->cancellable, &error);
    }

  if (self->reader == NULL || self->is_paused)
    return;

  if (length > 0 || g_error_matches (error, G_IO_ERROR, G_IO_ERROR_WOULD_BLOCK))
    read_more (self);
  else if (length == 0)
    handle_end (self);
  else
    fail_with_cause (self, error);
}

static void
read_more (AgsHttpExchange *self)
{
  g_input_stream_read_async (self->input, self->buffer, sizeof self->buffer, IO_PRIORITY,
                             self->cancellable, read_cb, g_rc_box_acquire (self));
}

static void
open_stream (AgsHttpExchange *self)
{
  g_autoptr (AgsHttpResponse) response = ags_http_response_new (self->message, NULL, NULL);
  GError *error = ags_http_failure_from_stream (self->message, self->reader->stream_type);

  enter_phase (self, PHASE_STREAMING);
  if (error != NULL)
    fail (self, error);
  else
    self->reader->opened (response, self->user_data);
}

static void
handle_headers (AgsHttpExchange *self)
{
  SoupMessageHeaders *headers = soup_message_get_response_headers (self->message);
  gboolean successful = SOUP_STATUS_IS_SUCCESSFUL (soup_message_get_status (self->message));

  if (successful && g_get_monotonic_time () - self->started_at < G_TIME_SPAN_SECOND)
    ags_http_note_date (self->http, self->message);

  if (successful && self->reader->stream_type != NULL)
    open_stream (self);
  else if (successful && (self->is_raw || ags_http_message_has_json (self->message)))
    {
      enter_phase (self, PHASE_READING_ANSWER);
      if (soup_message_headers_get_content_length (headers) > (goffset) MAX_RESPONSE_SIZE)
        fail_too_large (self);
    }
  else
    enter_phase (self, PHASE_READING_FAILURE);
}

static void
sent_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (AgsHttpExchange) self = user_data;
  g_autoptr (GError) error = NULL;

  self->input = soup_session_send_finish (self->session, result, &error);
  if (self->reader == NULL)
    return;

  if (self->input == NULL)
    fail_with_cause (self, error);
  else
    handle_headers (self);

  if (self->reader != NULL)
    read_more (self);
}

static void
network_event_cb (AgsHttpExchange *self, GSocketClientEvent event, GIOStream *stream)
{
  g_autoptr (GIOStream) base = NULL;

  if (event != G_SOCKET_CLIENT_COMPLETE || stream == NULL)
    return;

  if (G_IS_TLS_CONNECTION (stream))
    g_object_get (stream, "base-io-stream", &base, NULL);
  else
    base = g_object_ref (stream);

  if (G_IS_SOCKET_CONNECTION (base))
    g_set_object (&self->socket, g_socket_connection_get_socket (G_SOCKET_CONNECTION (base)));
}

static void
upgraded_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (AgsHttpExchange) self = user_data;
  g_autoptr (GError) error = NULL;
  g_autoptr (SoupWebsocketConnection) connection =
      soup_session_websocket_connect_finish (self->session, result, &error);
  const AgsHttpReader *reader = self->reader;

  if (reader == NULL)
    return;

  if (connection != NULL)
    {
      ags_http_exchange_abandon (self);
      reader->upgraded (self->message, connection, self->socket, self->user_data);
    }
  else if (soup_message_get_status (self->message) >= SOUP_STATUS_OK)
    {
      enter_phase (self, PHASE_READING_FAILURE);
      fail (self, ags_http_failure_from_upgrade (self->message));
    }
  else
    fail_with_cause (self, error);
}

static void
send_message (AgsHttpExchange *self, const char *stream_type)
{
  const char *answer_type = self->is_raw ? "*/*" : "application/json";
  gboolean is_lasting = stream_type != NULL || self->reader->upgraded != NULL;

  soup_message_headers_replace (soup_message_get_request_headers (self->message), "Accept",
                                stream_type != NULL ? stream_type : answer_type);
  if (is_lasting)
    soup_message_add_flags (self->message, SOUP_MESSAGE_NEW_CONNECTION);

  g_signal_connect_swapped (self->message, "starting", G_CALLBACK (starting_cb), self);
  g_signal_connect_swapped (self->message, "wrote-body-data", G_CALLBACK (note_progress), self);
  g_signal_connect_swapped (self->message, "got-headers", G_CALLBACK (got_headers_cb), self);
  g_signal_connect_swapped (self->message, "accept-certificate", G_CALLBACK (accept_certificate_cb),
                            self);

  self->session = g_object_ref (ags_http_get_session (self->http, is_lasting));
  if (self->reader->upgraded == NULL)
    {
      soup_session_send_async (self->session, self->message, IO_PRIORITY, self->cancellable,
                               sent_cb, g_rc_box_acquire (self));
      return;
    }

  g_signal_connect_swapped (self->message, "network-event", G_CALLBACK (network_event_cb), self);
  soup_session_websocket_connect_async (self->session, self->message, NULL, NULL, IO_PRIORITY,
                                        self->cancellable, upgraded_cb, g_rc_box_acquire (self));
}

AgsHttpExchange *
ags_http_exchange_start (AgsHttp *http, const AgsHttpRequest *request, GCancellable *cancellable,
                         const AgsHttpReader *reader, gpointer user_data)
{
  AgsHttpExchange *self = g_rc_box_new0 (AgsHttpExchange);

  self->reader = reader;
  self->is_raw = (request->flags & AGS_HTTP_RAW_ANSWER) != 0;
  self->started_at = g_get_monotonic_time ();
  self->user_data = user_data;
  self->http = g_object_ref (http);
  self->pinned_certificate = g_strdup (ags_http_get_certificate (http));
  self->body = g_byte_array_new ();
  self->cancellable = g_cancellable_new ();
  self->deadline_ms = request->deadline_ms > 0 ? request->deadline_ms : AGS_HTTP_DEADLINE_MS;

  if (!g_cancellable_set_error_if_cancelled (cancellable, &self->early_error))
    self->message = ags_http_create_message (http, request, &self->early_error);

  self->timer = g_timeout_source_new (self->message != NULL ? self->deadline_ms : 0);
  g_source_set_priority (self->timer, IO_PRIORITY);
  g_source_set_callback (self->timer, timer_cb, self, NULL);
  g_source_attach (self->timer, g_main_context_get_thread_default ());

  if (g_set_object (&self->caller_cancellable, cancellable))
    self->cancelled_id = g_cancellable_connect (cancellable, G_CALLBACK (cancelled_cb), self, NULL);

  if (self->message != NULL)
    send_message (self, reader->stream_type);

  return self;
}

void
ags_http_exchange_pause (AgsHttpExchange *self)
{
  self->is_paused = TRUE;
}

void
ags_http_exchange_resume (AgsHttpExchange *self)
{
  self->is_paused = FALSE;
  read_more (self);
}

void
ags_http_exchange_abandon (AgsHttpExchange *self)
{
  self->reader = NULL;
  g_source_destroy (self->timer);
  g_cancellable_disconnect (self->caller_cancellable, self->cancelled_id);
  if (self->message != NULL)
    g_signal_handlers_disconnect_by_data (self->message, self);

  g_cancellable_cancel (self->cancellable);
  release (self);
}
