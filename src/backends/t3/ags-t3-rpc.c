/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/t3/ags-t3-rpc.h"

#include "backends/t3/ags-t3-failure.h"
#include "net/ags-error.h"
#include "net/ags-json.h"
#include "net/ags-web-socket.h"

/* A ping has this long before the server is asked by a second route, and again at intervals. */
#define PONG_PATIENCE_MS 500
#define PROBE_INTERVAL_MS 1000
/* What a stalled link held back may come just after that answer. */
#define PROBE_GRACE_MS 300

struct _AgsT3Request
{
  AgsT3Rpc *rpc;
  guint id;
  gboolean is_subscription;
  AgsFuture *answer; /* the next one */
  JsonArray *chunk;  /* the last one, until it is acknowledged */
  guint deadline;    /* until its first answer */
  GError *loss;      /* its socket is gone, which it is about to be told */
};

struct _AgsT3Rpc
{
  GObject parent_instance;

  AgsHttp *http;
  AgsWebSocket *socket;
  char *route; /* the address and credentials that the socket was opened with */

  GHashTable *requests; /* by id */
  guint last_id;

  gint64 pinged_at;
  guint ping_timer; /* while a ping is unanswered */
  GCancellable *probing;
};

G_DEFINE_FINAL_TYPE (AgsT3Rpc, ags_t3_rpc, G_TYPE_OBJECT)

static void
clear_request (gpointer data)
{
  AgsT3Request *request = data;

  ags_future_unref (request->answer);
  g_clear_pointer (&request->chunk, json_array_unref);
  g_clear_error (&request->loss);
}

static void
release_request (gpointer data)
{
  AgsT3Request *request = data;

  g_clear_handle_id (&request->deadline, g_source_remove);
  g_rc_box_release_full (request, clear_request);
}

static AgsFuture *
new_answer (void)
{
  return ags_future_new (NULL, (GDestroyNotify) json_object_unref);
}

/* NULL unless it is on the present socket. */
static AgsT3Request *
find_request (AgsT3Rpc *self, guint id)
{
  AgsT3Request *request = g_hash_table_lookup (self->requests, GUINT_TO_POINTER (id));

  return request != NULL && request->loss == NULL ? request : NULL;
}

static void
finish (AgsT3Request *request, JsonObject *value, const GError *error)
{
  g_autoptr (AgsT3Rpc) self = g_object_ref (request->rpc);

  g_hash_table_steal (self->requests, GUINT_TO_POINTER (request->id));
  g_clear_handle_id (&request->deadline, g_source_remove);
  if (error != NULL)
    ags_future_settle (request->answer, NULL, g_error_copy (error));
  else
    ags_future_settle (request->answer,
                       value != NULL ? json_object_ref (value) : json_object_new (), NULL);
  release_request (request);
}

static void
send_frame (AgsT3Rpc *self, const char *tag, guint id)
{
  g_autoptr (JsonObject) frame = json_object_new ();

  ags_json_set_string (frame, "_tag", tag);
  if (id != 0)
    ags_json_set_int (frame, "requestId", id);
  ags_web_socket_send (self->socket, frame);
}

static void
end_ping (AgsT3Rpc *self)
{
  g_clear_handle_id (&self->ping_timer, g_source_remove);
  g_cancellable_cancel (self->probing);
  g_clear_object (&self->probing);
}

static void
close_socket (AgsT3Rpc *self)
{
  end_ping (self);
  if (self->socket != NULL)
    ags_web_socket_close (self->socket);
  g_clear_object (&self->socket);
}

static void
tell_of_loss (gpointer data)
{
  AgsT3Request *request = data;

  request->deadline = 0;
  finish (request, NULL, request->loss);
}

static void
lose_socket (AgsT3Rpc *self, const GError *error)
{
  g_autoptr (GError) dropped = ags_t3_failure_of_socket (AGS_ERROR_DROPPED);
  GHashTableIter iter;
  AgsT3Request *request;

  g_hash_table_iter_init (&iter, self->requests);
  while (g_hash_table_iter_next (&iter, NULL, (gpointer *) &request))
    {
      /* A message over the limit is the answer to one that still waited for its first. */
      gboolean is_bystander =
          g_error_matches (error, AGS_ERROR, AGS_ERROR_LIMIT) && request->deadline == 0;

      if (request->loss != NULL)
        continue;

      request->loss = g_error_copy (is_bystander ? dropped : error);
      g_clear_handle_id (&request->deadline, g_source_remove);
      request->deadline = g_timeout_add_once (0, tell_of_loss, request);
    }

  close_socket (self);
}

static void
give_up_socket (AgsT3Rpc *self, AgsError code)
{
  g_autoptr (GError) error = ags_t3_failure_of_socket (code);

  lose_socket (self, error);
}

static gboolean
has_answered_ping (AgsT3Rpc *self)
{
  return ags_web_socket_get_life_time (self->socket) > self->pinged_at;
}

static void
judge_cb (gpointer user_data)
{
  AgsT3Rpc *self = user_data;

  self->ping_timer = 0;
  if (!has_answered_ping (self))
    give_up_socket (self, AGS_ERROR_TIMED_OUT);
  end_ping (self);
}

static void
probed_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (AgsHttpResponse) response = ags_http_send_finish (AGS_HTTP (source), result, &error);
  AgsT3Rpc *self = user_data;

  /* A probe that got lost says nothing about the socket. */
  if (response == NULL
      && (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED)
          || g_error_matches (error, AGS_ERROR, AGS_ERROR_DROPPED)))
    return;

  end_ping (self);
  self->ping_timer = g_timeout_add_once (PROBE_GRACE_MS, judge_cb, self);
}

static void
probe_cb (gpointer user_data)
{
  AgsT3Rpc *self = user_data;

  self->ping_timer = 0;
  if (has_answered_ping (self))
    {
      end_ping (self);
      return;
    }

  if (self->probing == NULL)
    self->probing = g_cancellable_new ();
  self->ping_timer = g_timeout_add_once (PROBE_INTERVAL_MS, probe_cb, self);
  ags_http_send_async (
      self->http,
      &(AgsHttpRequest){ .path = AGS_T3_SESSION_PATH, .flags = AGS_HTTP_FRESH_CONNECTION },
      self->probing, probed_cb, self);
}

/* The server never pings. A socket that stays silent while the server answers is dead. */
static void
ping (AgsT3Rpc *self)
{
  if (self->ping_timer != 0 || !ags_web_socket_has_opened (self->socket))
    return;

  self->pinged_at = g_get_monotonic_time ();
  self->ping_timer = g_timeout_add_once (PONG_PATIENCE_MS, probe_cb, self);
  send_frame (self, "Ping", 0);
}

static void
take_exit (AgsT3Rpc *self, AgsT3Request *request, JsonObject *exit)
{
  g_autoptr (GError) error = ags_t3_failure_from_exit (exit, request->is_subscription);

  if (request->is_subscription && ags_error_is_transport (error))
    lose_socket (self, error);
  else
    finish (request, ags_json_object (exit, "value"), error);
}

static void
take_chunk (AgsT3Rpc *self, AgsT3Request *request, JsonArray *values)
{
  g_autoptr (AgsFuture) answer = NULL;

  g_clear_handle_id (&request->deadline, g_source_remove);

  /* A chunk that was not waited for would overtake the one in hand. */
  if (request->chunk != NULL)
    {
      give_up_socket (self, AGS_ERROR_DROPPED);
      return;
    }

  request->chunk = values != NULL ? json_array_ref (values) : json_array_new ();
  answer = request->answer;
  request->answer = new_answer ();
  ags_future_settle (answer, NULL, NULL);
}

static void
message_cb (AgsT3Rpc *self, JsonObject *frame)
{
  AgsT3Request *request = find_request (self, ags_json_int (frame, "requestId", 0));

  end_ping (self);
  if (ags_json_is (frame, "_tag", "Defect"))
    {
      g_autoptr (GError) error = ags_t3_failure_from_defect (frame);

      /* It names no request, so any of them may be left without an answer. */
      lose_socket (self, error);
    }
  else if (request != NULL && ags_json_is (frame, "_tag", "Exit"))
    take_exit (self, request, ags_json_object (frame, "exit"));
  else if (request != NULL && request->is_subscription && ags_json_is (frame, "_tag", "Chunk"))
    take_chunk (self, request, ags_json_array (frame, "values"));
}

static void
deadline_cb (gpointer data)
{
  AgsT3Request *request = data;
  AgsT3Rpc *self = request->rpc;
  gint64 silence = g_get_monotonic_time () - ags_web_socket_get_life_time (self->socket);
  g_autoptr (GError) error = ags_t3_failure_of_socket (AGS_ERROR_TIMED_OUT);

  request->deadline = 0;
  if (ags_web_socket_is_receiving (self->socket) && silence < G_TIME_SPAN_SECOND)
    request->deadline = g_timeout_add_once (AGS_HTTP_DEADLINE_MS, deadline_cb, request);
  else if (silence >= (gint64) AGS_HTTP_DEADLINE_MS * G_TIME_SPAN_MILLISECOND)
    lose_socket (self, error);
  else
    {
      send_frame (self, "Interrupt", request->id);
      finish (request, NULL, error);
    }
}

static char *
describe_route (AgsHttp *http)
{
  g_auto (GStrv) secrets = ags_http_dup_secrets (http);
  g_autofree char *joined = g_strjoinv ("\n", secrets);

  return g_strjoin ("\n", joined, ags_http_get_base_url (http), ags_http_get_certificate (http),
                    NULL);
}

static void
ensure_socket (AgsT3Rpc *self)
{
  g_autofree char *route = describe_route (self->http);

  if (self->socket != NULL && !g_str_equal (route, self->route))
    give_up_socket (self, AGS_ERROR_DROPPED);
  if (self->socket != NULL)
    return;

  g_free (self->route);
  self->route = g_steal_pointer (&route);
  self->socket = ags_web_socket_new (self->http, "/ws");
  g_signal_connect_swapped (self->socket, "message", G_CALLBACK (message_cb), self);
  g_signal_connect_swapped (self->socket, "ended", G_CALLBACK (lose_socket), self);
}

/* The table of requests owns it. */
static AgsT3Request *
send_request (AgsT3Rpc *self, const char *method, JsonObject *payload, gboolean is_subscription)
{
  g_autoptr (JsonObject) frame = json_object_new ();
  AgsT3Request *request = g_rc_box_new (AgsT3Request);

  ensure_socket (self);
  *request = (AgsT3Request){ self, ++self->last_id, is_subscription, new_answer () };
  request->deadline = g_timeout_add_once (AGS_HTTP_DEADLINE_MS, deadline_cb, request);
  g_hash_table_insert (self->requests, GUINT_TO_POINTER (request->id), request);

  ags_json_set_string (frame, "_tag", "Request");
  ags_json_set_int (frame, "id", request->id);
  ags_json_set_string (frame, "tag", method);
  json_object_set_object_member (frame, "payload",
                                 payload != NULL ? json_object_ref (payload) : json_object_new ());
  /* Without this member, the server closes the socket. */
  ags_json_ensure_array (frame, "headers");

  ping (self);
  ags_web_socket_send (self->socket, frame);
  return request;
}

static void
ags_t3_rpc_finalize (GObject *object)
{
  AgsT3Rpc *self = AGS_T3_RPC (object);

  close_socket (self);
  g_hash_table_unref (self->requests);
  g_object_unref (self->http);
  g_free (self->route);

  G_OBJECT_CLASS (ags_t3_rpc_parent_class)->finalize (object);
}

static void
ags_t3_rpc_class_init (AgsT3RpcClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_t3_rpc_finalize;
}

static void
ags_t3_rpc_init (AgsT3Rpc *self)
{
  self->requests = g_hash_table_new_full (NULL, NULL, NULL, release_request);
}

AgsT3Rpc *
ags_t3_rpc_new (AgsHttp *http)
{
  AgsT3Rpc *self = g_object_new (AGS_TYPE_T3_RPC, NULL);

  self->http = g_object_ref (http);
  return self;
}

JsonObject *
ags_t3_rpc_call (AgsT3Rpc *self, const char *method, JsonObject *payload, GError **error)
{
  g_autoptr (AgsFuture) answer = NULL;
  gpointer value = NULL;

  if (g_cancellable_set_error_if_cancelled (ags_fiber_get_cancellable (), error))
    return NULL;

  answer = ags_future_ref (send_request (self, method, payload, FALSE)->answer);
  return ags_future_await (answer, &value, error) ? json_object_ref (value) : NULL;
}

AgsT3Request *
ags_t3_rpc_subscribe (AgsT3Rpc *self, const char *method, JsonObject *payload)
{
  return g_rc_box_acquire (send_request (self, method, payload, TRUE));
}

JsonArray *
ags_t3_request_read (AgsT3Request *request, GError **error)
{
  if (request->chunk != NULL && find_request (request->rpc, request->id) != NULL)
    send_frame (request->rpc, "Ack", request->id);
  g_clear_pointer (&request->chunk, json_array_unref);

  return ags_future_await (request->answer, NULL, error) ? request->chunk : NULL;
}

void
ags_t3_request_distrust (AgsT3Request *request)
{
  if (find_request (request->rpc, request->id) != NULL)
    give_up_socket (request->rpc, AGS_ERROR_DROPPED);
}

void
ags_t3_request_cancel (AgsT3Request *request)
{
  AgsT3Rpc *self = request->rpc;

  if (find_request (self, request->id) != NULL)
    send_frame (self, "Interrupt", request->id);
  g_hash_table_remove (self->requests, GUINT_TO_POINTER (request->id));

  /* A handshake that nobody waits for any more may be stuck, and would hold up the next. */
  if (self->socket != NULL && !ags_web_socket_has_opened (self->socket)
      && g_hash_table_size (self->requests) == 0)
    close_socket (self);
}

void
ags_t3_request_free (AgsT3Request *request)
{
  ags_t3_request_cancel (request);
  release_request (request);
}
