/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ags-test-server.h"
#include "net/ags-connect-subscriber.h"
#include "net/ags-json.h"

#define STREAM_HEAD "HTTP/1.1 200 OK\r\nContent-Type: application/connect+json\r\n\r\n"
#define MESSAGE 0
#define COMPRESSED 1
#define END 2

typedef struct
{
  AgsConnectSubscriber *subscriber;
  AgsTestPeer *peer;
  GString *log;
  guint signs_of_life;
  gboolean has_ended;
  GError *error;
} Watch;

static void
alive_cb (Watch *watch)
{
  watch->signs_of_life++;
}

static void
message_cb (Watch *watch, JsonObject *message)
{
  g_string_append_printf (watch->log, "%s;", ags_json_string (message, "n"));
}

static void
ended_cb (Watch *watch, const GError *error)
{
  g_assert_false (watch->has_ended);
  watch->has_ended = TRUE;
  watch->error = error != NULL ? g_error_copy (error) : NULL;
}

static Watch *
watch_new (AgsTestServer *server)
{
  g_autoptr (JsonObject) request = json_object_new ();
  Watch *watch = g_new0 (Watch, 1);

  watch->log = g_string_new (NULL);
  watch->subscriber =
      ags_connect_subscriber_new (server->http, "a.B/c", request, AGS_CONNECT_EVENTS);
  g_signal_connect_swapped (watch->subscriber, "alive", G_CALLBACK (alive_cb), watch);
  g_signal_connect_swapped (watch->subscriber, "message", G_CALLBACK (message_cb), watch);
  g_signal_connect_swapped (watch->subscriber, "ended", G_CALLBACK (ended_cb), watch);
  watch->peer = ags_test_server_receive (server);
  ags_test_peer_write (watch->peer, STREAM_HEAD);
  return watch;
}

static void
watch_free (Watch *watch)
{
  g_object_unref (watch->subscriber);
  ags_test_peer_free (watch->peer);
  g_string_free (watch->log, TRUE);
  g_clear_error (&watch->error);
  g_free (watch);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Watch, watch_free)

static void
write_header (Watch *watch, guint8 flags, guint32 size)
{
  guint8 header[] = { flags, size >> 24, size >> 16, size >> 8, size };

  ags_test_peer_write_bytes (watch->peer, header, sizeof header);
}

static void
write_frame (Watch *watch, guint8 flags, const char *json)
{
  write_header (watch, flags, strlen (json));
  ags_test_peer_write (watch->peer, json);
}

static void
assert_fails (Watch *watch, AgsError code, const char *log)
{
  ags_test_wait_until (watch->has_ended);
  g_assert_error (watch->error, AGS_ERROR, (int) code);
  g_assert_cmpstr (watch->log->str, ==, log);
}

static void
test_byte_by_byte (AgsTestServer *server)
{
  static const char frames[] = "\0\0\0\0\12{\"n\":\"\303\251\"}\2\0\0\0\2{}";
  g_autoptr (Watch) watch = watch_new (server);

  for (gsize i = 0; i < sizeof frames - 1; i++)
    {
      guint before = watch->signs_of_life;

      ags_test_peer_write_bytes (watch->peer, frames + i, 1);
      ags_test_wait_until (watch->signs_of_life > before);
    }

  ags_test_wait_until (watch->has_ended);
  g_assert_no_error (watch->error);
  g_assert_cmpstr (watch->log->str, ==, "é;");
}

static void
test_large_message_keeps_its_place (AgsTestServer *server)
{
  g_autoptr (Watch) watch = watch_new (server);
  g_autofree char *large = g_strdup_printf ("{\"n\":\"1\",\"pad\":\"%*s\"}", 1 << 20, "");

  write_frame (watch, MESSAGE, large);
  write_frame (watch, MESSAGE, "{\"n\":\"2\"}");
  write_frame (watch, END, "{\"error\":{\"code\":\"unimplemented\"}}");
  assert_fails (watch, AGS_ERROR_UNSUPPORTED, "1;2;");
}

static void
test_no_end_mark (AgsTestServer *server)
{
  g_autoptr (Watch) watch = watch_new (server);

  write_frame (watch, MESSAGE, "{\"n\":\"1\"}");
  write_header (watch, MESSAGE, 10);
  ags_test_peer_hang_up (watch->peer);
  assert_fails (watch, AGS_ERROR_DROPPED, "1;");
}

static void
test_bad_frames (AgsTestServer *server)
{
  g_autoptr (Watch) compressed = watch_new (server);
  g_autoptr (Watch) no_object = watch_new (server);
  g_autoptr (Watch) huge = watch_new (server);

  write_frame (compressed, COMPRESSED, "{}");
  assert_fails (compressed, AGS_ERROR_SERVER, "");

  write_frame (no_object, MESSAGE, "[]");
  write_frame (no_object, MESSAGE, "{\"n\":\"1\"}");
  assert_fails (no_object, AGS_ERROR_SERVER, "");

  write_header (huge, MESSAGE, G_MAXUINT32);
  assert_fails (huge, AGS_ERROR_LIMIT, "");
}

int
main (int argc, char **argv)
{
  ags_test_init (&argc, &argv);

  ags_test_add ("/connect/frames-come-byte-by-byte", test_byte_by_byte);
  ags_test_add ("/connect/large-message-keeps-its-place", test_large_message_keeps_its_place);
  ags_test_add ("/connect/no-end-mark-is-a-drop", test_no_end_mark);
  ags_test_add ("/connect/bad-frames-end-the-stream", test_bad_frames);

  return g_test_run ();
}
