/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ags-test-server.h"
#include "net/ags-json.h"
#include "net/ags-sse-subscriber.h"

#include <string.h>

#define STREAM_HEAD "HTTP/1.1 200 OK\r\nContent-Type: Text/Event-Stream; charset=utf-8\r\n"
#define FRAME_CLOCK_PRIORITY (G_PRIORITY_HIGH_IDLE + 20)

typedef struct
{
  AgsSseSubscriber *subscriber;
  GString *log;
  gboolean opened;
  guint signs_of_life;
  guint events;
  GError *error;
} Watch;

static void
opened_cb (Watch *watch, AgsHttpResponse *response)
{
  const char *epoch = ags_http_response_get_header (response, "X-Epoch");

  watch->opened = TRUE;
  if (epoch != NULL)
    g_string_append_printf (watch->log, "epoch %s;", epoch);
}

static void
alive_cb (Watch *watch)
{
  watch->signs_of_life++;
}

static void
event_cb (Watch *watch, const AgsSseEvent *event)
{
  watch->events++;
  if (event->parsed != NULL)
    g_string_append_printf (watch->log, "parsed %s;", ags_json_string (event->parsed, "name"));
  else
    g_string_append_printf (watch->log, "%.8s;", event->data);
}

static void
retry_cb (Watch *watch, guint milliseconds)
{
  g_string_append_printf (watch->log, "retry %u;", milliseconds);
}

static void
ended_cb (Watch *watch, const GError *error)
{
  g_assert_no_error (watch->error);
  watch->error = g_error_copy (error);
}

static Watch *
watch_new (AgsTestServer *server, guint deadline_ms)
{
  Watch *watch = g_new0 (Watch, 1);
  const char *headers[] = { "Last-Event-ID", "4", NULL };

  watch->log = g_string_new (NULL);
  watch->subscriber = ags_sse_subscriber_new (
      server->http,
      &(AgsHttpRequest){ .path = "/events", .headers = headers, .deadline_ms = deadline_ms });
  g_signal_connect_swapped (watch->subscriber, "opened", G_CALLBACK (opened_cb), watch);
  g_signal_connect_swapped (watch->subscriber, "alive", G_CALLBACK (alive_cb), watch);
  g_signal_connect_swapped (watch->subscriber, "event", G_CALLBACK (event_cb), watch);
  g_signal_connect_swapped (watch->subscriber, "retry", G_CALLBACK (retry_cb), watch);
  g_signal_connect_swapped (watch->subscriber, "ended", G_CALLBACK (ended_cb), watch);
  return watch;
}

static void
drop_subscriber (Watch *watch)
{
  g_clear_object (&watch->subscriber);
}

static void
close_subscriber (Watch *watch)
{
  ags_sse_subscriber_close (watch->subscriber);
}

static void
watch_free (gpointer data)
{
  Watch *watch = data;

  drop_subscriber (watch);
  g_string_free (watch->log, TRUE);
  g_clear_error (&watch->error);
  g_free (watch);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Watch, watch_free)

static void
assert_ends (Watch *watch, AgsError code)
{
  ags_test_wait_until (watch->error != NULL);
  g_assert_error (watch->error, AGS_ERROR, (int) code);
}

static AgsTestPeer *
open_stream (AgsTestServer *server, Watch *watch, const char *head)
{
  AgsTestPeer *peer = ags_test_server_receive (server);

  ags_test_peer_write (peer, head);
  ags_test_wait_until (watch->opened);
  return peer;
}

static void
test_delivers (AgsTestServer *server)
{
  g_autoptr (Watch) watch = watch_new (server, 0);
  g_autoptr (AgsTestPeer) peer = open_stream (server, watch, STREAM_HEAD "X-Epoch: e\r\n\r\n");

  ags_test_assert_contains (peer->head, "Accept: text/event-stream\r\n");
  ags_test_assert_contains (peer->head, "Last-Event-ID: 4\r\n");
  g_assert_null (strstr (peer->head, "Accept-Encoding"));

  ags_test_peer_write (peer, ": heartbeat\n\n");
  ags_test_wait_until (watch->signs_of_life > 0);
  ags_test_peer_write (peer, "retry: 3000\ndata: a\n\ndata: \xc3");
  ags_test_wait_until (watch->events == 1);
  ags_test_peer_write (peer, "\xa9\n\ndata: unfinished\n");
  ags_test_peer_hang_up (peer);

  assert_ends (watch, AGS_ERROR_DROPPED);
  g_assert_cmpstr (watch->log->str, ==, "epoch e;retry 3000;a;é;");
}

static void
test_any_end_is_a_drop (AgsTestServer *server)
{
  static const char *const ends[] = { "0\r\n\r\n", "", "9\r\ndata" };

  for (gsize i = 0; i < G_N_ELEMENTS (ends); i++)
    {
      g_autoptr (Watch) watch = watch_new (server, 0);
      g_autoptr (AgsTestPeer) peer = open_stream (
          server, watch, STREAM_HEAD "Transfer-Encoding: chunked\r\n\r\n9\r\ndata: a\n\n\r\n");

      ags_test_peer_write (peer, ends[i]);
      ags_test_peer_hang_up (peer);
      assert_ends (watch, AGS_ERROR_DROPPED);
      g_assert_cmpstr (watch->log->str, ==, "a;");
    }
}

static void
test_not_a_stream (AgsTestServer *server)
{
  static const char *const heads[] = {
    "HTTP/1.1 200 OK\r\n" HTML_HEADER "\r\n",
    "HTTP/1.1 200 OK\r\n" JSON_HEADER "\r\n",
    "HTTP/1.1 204 No Content\r\n\r\n",
    STREAM_HEAD "Content-Encoding: gzip\r\n\r\n",
  };

  for (gsize i = 0; i < G_N_ELEMENTS (heads); i++)
    {
      g_autoptr (Watch) watch = watch_new (server, 0);
      g_autoptr (AgsTestPeer) peer = ags_test_server_receive (server);

      ags_test_peer_write (peer, heads[i]);
      assert_ends (watch, AGS_ERROR_FOREIGN);
      g_assert_false (watch->opened);
    }
}

static void
test_error_status (AgsTestServer *server)
{
  g_autoptr (Watch) watch = watch_new (server, 0);
  g_autoptr (AgsTestPeer) peer = ags_test_server_receive (server);

  ags_test_peer_answer (peer, 404, JSON_HEADER, "{\"code\":\"not_found\"}");
  assert_ends (watch, AGS_ERROR_GONE);
  g_assert_true (ags_json_is (ags_error_get_body (watch->error), "code", "not_found"));
  g_assert_false (watch->opened);
}

static void
test_deadline_ends_on_opening (AgsTestServer *server)
{
  g_autoptr (Watch) quiet = watch_new (server, 1000);
  g_autoptr (AgsTestPeer) peer = open_stream (server, quiet, STREAM_HEAD "\r\n");
  g_autoptr (Watch) unanswered = watch_new (server, 1000);

  assert_ends (unanswered, AGS_ERROR_TIMED_OUT);
  ags_test_peer_write (peer, "data: late\n\n");
  ags_test_wait_until (quiet->events == 1 || quiet->error != NULL);
  g_assert_no_error (quiet->error);
}

static void
test_endless_line (AgsTestServer *server)
{
  g_autoptr (Watch) watch = watch_new (server, 0);
  g_autoptr (AgsTestPeer) peer = open_stream (server, watch, STREAM_HEAD "\r\n");
  g_autofree char *filler = g_strnfill (1024 * 1024, 'x');

  while (ags_test_peer_write (peer, filler))
    continue;
  assert_ends (watch, AGS_ERROR_LIMIT);
}

static void
write_large_event (AgsTestPeer *peer, const char *start, const char *rest)
{
  g_autofree char *filler = g_strnfill (300 * 1024, 'x');
  g_autofree char *text = g_strdup_printf ("data: %s\"text\":\"%s\"}\n\n%s", start, filler, rest);

  ags_test_peer_write (peer, text);
}

static void
test_large_events_keep_their_turn (AgsTestServer *server)
{
  g_autoptr (Watch) watch = watch_new (server, 0);
  g_autoptr (AgsTestPeer) peer = open_stream (server, watch, STREAM_HEAD "\r\ndata: a\n\n");

  write_large_event (peer, "{\"name\":\"b\",", "data: c\n\nretry: 1\n");
  write_large_event (peer, "not JSON", "");
  write_large_event (peer, "{\"name\":\"d\",", "data: e\n\n");
  ags_test_peer_hang_up (peer);

  assert_ends (watch, AGS_ERROR_DROPPED);
  g_assert_cmpstr (watch->log->str, ==, "a;parsed b;c;retry 1;not JSON;parsed d;e;");
}

static void
test_stop_at_a_large_event (AgsTestServer *server)
{
  const GCallback ways[] = { G_CALLBACK (close_subscriber), G_CALLBACK (drop_subscriber) };

  for (gsize way = 0; way < G_N_ELEMENTS (ways); way++)
    {
      g_autoptr (Watch) watch = watch_new (server, 0);
      g_autoptr (AgsTestPeer) peer = open_stream (server, watch, STREAM_HEAD "\r\n");

      g_signal_connect_swapped (watch->subscriber, "event", ways[way], watch);
      write_large_event (peer, "{\"name\":\"a\",", "data: b\n\n");
      g_assert_false (ags_test_peer_read_request (peer));
      g_assert_cmpstr (watch->log->str, ==, "parsed a;");
    }
}

static void
test_stop_from_handler (AgsTestServer *server)
{
  static const char *const cases[][2] = {
    { "opened", "" },
    { "alive", "" },
    { "retry", "retry 1;" },
    { "event", "retry 1;a;" },
  };
  const GCallback ways[] = { G_CALLBACK (close_subscriber), G_CALLBACK (drop_subscriber) };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    for (gsize way = 0; way < G_N_ELEMENTS (ways); way++)
      {
        g_autoptr (Watch) watch = watch_new (server, 0);
        g_autoptr (AgsTestPeer) peer = NULL;

        g_signal_connect_swapped (watch->subscriber, cases[i][0], ways[way], watch);
        peer = open_stream (server, watch, STREAM_HEAD "\r\nretry: 1\ndata: a\n\ndata: b\n\n");
        g_assert_false (ags_test_peer_read_request (peer));
        g_assert_cmpstr (watch->log->str, ==, cases[i][1]);
        g_assert_no_error (watch->error);
      }
}

static void
test_drop_at_any_time (AgsTestServer *server)
{
  g_autoptr (Watch) idle = watch_new (server, 0);
  g_autoptr (AgsTestPeer) idle_peer = open_stream (server, idle, STREAM_HEAD "\r\n");
  g_autoptr (Watch) ending = watch_new (server, 0);

  g_signal_connect_swapped (ending->subscriber, "ended", G_CALLBACK (drop_subscriber), ending);
  ags_test_peer_free (open_stream (server, ending, STREAM_HEAD "\r\n"));
  assert_ends (ending, AGS_ERROR_DROPPED);

  drop_subscriber (idle);
  g_assert_false (ags_test_peer_read_request (idle_peer));
  g_assert_no_error (idle->error);

  /* Stops one at each step of connecting. */
  for (guint steps = 0; steps < 20; steps++)
    {
      g_autoptr (Watch) watch = watch_new (server, 0);

      for (guint i = 0; i < steps; i++)
        g_main_context_iteration (NULL, FALSE);
      g_assert_finalize_object (g_steal_pointer (&watch->subscriber));
    }
}

static void
test_many_streams (AgsTestServer *server)
{
  g_autoptr (GPtrArray) watches = g_ptr_array_new_with_free_func (watch_free);
  g_autolist (AgsTestPeer) peers = NULL;
  g_autoptr (AgsTestCall) call = NULL;

  for (guint i = 0; i < 64; i++)
    {
      g_ptr_array_add (watches, watch_new (server, 0));
      peers = g_list_prepend (peers, open_stream (server, watches->pdata[i], STREAM_HEAD "\r\n"));
    }

  call = ags_test_call_start (server, NULL);
  peers = g_list_prepend (peers, ags_test_server_receive (server));
  ags_test_peer_answer (peers->data, 204, "", "");
  ags_test_call_succeeds (call);
}

typedef struct
{
  Watch *watch;
  guint events_seen;
  guint frames_with_news;
} Painter;

static gboolean
paint_cb (gpointer user_data)
{
  Painter *painter = user_data;

  if (painter->watch->events != painter->events_seen)
    painter->frames_with_news++;
  painter->events_seen = painter->watch->events;
  return G_SOURCE_CONTINUE;
}

static void
slow_handler_cb (void)
{
  g_usleep (10);
}

/* All the events wait in the socket, and a frame is always due: both must get their turns. */
static void
test_flood_shares_the_loop (AgsTestServer *server)
{
  const guint count = 2000;
  g_autoptr (Watch) watch = watch_new (server, 0);
  g_autoptr (AgsTestPeer) peer =
      open_stream (server, watch, STREAM_HEAD "Transfer-Encoding: chunked\r\n\r\n");
  g_autoptr (GString) flood = g_string_new (NULL);
  Painter painter = { .watch = watch };
  guint source = g_idle_add_full (FRAME_CLOCK_PRIORITY, paint_cb, &painter, NULL);

  g_signal_connect (watch->subscriber, "event", slow_handler_cb, NULL);
  for (guint i = 0; i < count; i++)
    g_string_append (flood, "9\r\ndata: a\n\n\r\n");

  ags_test_peer_write (peer, flood->str);
  ags_test_wait_until (watch->events == count);
  g_assert_cmpuint (painter.frames_with_news, >=, 3);
  g_source_remove (source);
}

int
main (int argc, char **argv)
{
  ags_test_init (&argc, &argv);

  ags_test_add ("/sse-subscriber/delivers", test_delivers);
  ags_test_add ("/sse-subscriber/any-end-is-a-drop", test_any_end_is_a_drop);
  ags_test_add ("/sse-subscriber/not-a-stream", test_not_a_stream);
  ags_test_add ("/sse-subscriber/error-status", test_error_status);
  ags_test_add ("/sse-subscriber/deadline-ends-on-opening", test_deadline_ends_on_opening);
  ags_test_add ("/sse-subscriber/endless-line", test_endless_line);
  ags_test_add ("/sse-subscriber/large-events-keep-their-turn", test_large_events_keep_their_turn);
  ags_test_add ("/sse-subscriber/stop-at-a-large-event", test_stop_at_a_large_event);
  ags_test_add ("/sse-subscriber/stop-from-handler", test_stop_from_handler);
  ags_test_add ("/sse-subscriber/many-streams", test_many_streams);
  ags_test_add ("/sse-subscriber/flood-shares-the-loop", test_flood_shares_the_loop);
  ags_test_add ("/sse-subscriber/drop-at-any-time", test_drop_at_any_time);

  return g_test_run ();
}
