/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ags-test-server.h"
#include "net/ags-json.h"
#include "net/ags-web-socket.h"

#define KEY_HEADER "Sec-WebSocket-Key: "
#define HANDSHAKE_GUID "258EAFA5-E914-47DA-95CA-C5AB0DC85B11"
#define LIMIT ((gsize) AGS_WEB_SOCKET_MAX_MESSAGE_MIB * 1024 * 1024)
#define WHOLE_TEXT 0x81

typedef struct
{
  AgsWebSocket *socket;
  AgsTestPeer *peer;
  GString *log;
  GError *error;
} Watch;

static void
message_cb (Watch *watch, JsonObject *message)
{
  g_string_append (watch->log, ags_json_string (message, "n"));
}

static void
ended_cb (Watch *watch, const GError *error)
{
  g_assert_no_error (watch->error);
  watch->error = g_error_copy (error);
}

static void
watch_start (Watch *watch, AgsTestServer *server)
{
  watch->log = g_string_new (NULL);
  watch->socket = ags_web_socket_new (server->http, "/ws");
  g_signal_connect_swapped (watch->socket, "message", G_CALLBACK (message_cb), watch);
  g_signal_connect_swapped (watch->socket, "ended", G_CALLBACK (ended_cb), watch);
  watch->peer = ags_test_server_receive (server);
}

static void
watch_clear (Watch *watch)
{
  g_object_unref (watch->socket);
  ags_test_peer_free (watch->peer);
  g_string_free (watch->log, TRUE);
  g_clear_error (&watch->error);
  while (g_main_context_iteration (NULL, FALSE))
    ;
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Watch, watch_clear)

static void
upgrade (Watch *watch)
{
  const char *key = strstr (watch->peer->head, KEY_HEADER) + strlen (KEY_HEADER);
  g_autoptr (GChecksum) checksum = g_checksum_new (G_CHECKSUM_SHA1);
  g_autofree char *proof = NULL;
  g_autofree char *head = NULL;
  guint8 digest[20];
  gsize length = sizeof digest;

  g_checksum_update (checksum, (const guchar *) key, strcspn (key, "\r"));
  g_checksum_update (checksum, (const guchar *) HANDSHAKE_GUID, -1);
  g_checksum_get_digest (checksum, digest, &length);
  proof = g_base64_encode (digest, length);
  head = g_strconcat ("HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\n"
                      "Connection: Upgrade\r\nSec-WebSocket-Accept: ",
                      proof, "\r\n\r\n", NULL);
  ags_test_peer_write (watch->peer, head);
  ags_test_wait_until (ags_web_socket_has_opened (watch->socket));
}

/* A @size is below 126, or above 65535. */
static void
write_header (Watch *watch, gsize size)
{
  guint8 header[10] = { WHOLE_TEXT, MIN (size, 127) };
  guint64 long_size = GUINT64_TO_BE (size);

  memcpy (header + 2, &long_size, sizeof long_size);
  ags_test_peer_write_bytes (watch->peer, header, size < 126 ? 2 : sizeof header);
}

static void
write_message (Watch *watch, const char *name, gsize size)
{
  g_autofree char *text = g_strnfill (size, ' ');

  text[g_snprintf (text, size, "{\"n\":\"%s\"}", name)] = ' ';
  write_header (watch, size);
  ags_test_peer_write_bytes (watch->peer, text, size);
}

/* The large one is parsed on a thread, which the others must not overtake. */
static void
test_order (AgsTestServer *server)
{
  g_auto (Watch) watch = { 0 };

  watch_start (&watch, server);
  upgrade (&watch);
  write_message (&watch, "a", 1000000);
  write_message (&watch, "b", 20);
  ags_test_wait_until (watch.log->len == 2);
  g_assert_cmpstr (watch.log->str, ==, "ab");

  ags_test_peer_hang_up (watch.peer);
  ags_test_wait_until (watch.error != NULL);
  g_assert_error (watch.error, AGS_ERROR, AGS_ERROR_DROPPED);
}

static void
test_limit (AgsTestServer *server)
{
  g_auto (Watch) watch = { 0 };

  watch_start (&watch, server);
  upgrade (&watch);
  write_message (&watch, "a", LIMIT - 1);
  ags_test_wait_until (watch.log->len == 1 || watch.error != NULL);
  g_assert_no_error (watch.error);

  write_header (&watch, LIMIT + 1);
  ags_test_wait_until (watch.error != NULL);
  g_assert_error (watch.error, AGS_ERROR, AGS_ERROR_LIMIT);
  ags_test_assert_contains (watch.error->message, "32 MiB");
}

static void
test_not_upgraded (AgsTestServer *server)
{
  g_auto (Watch) watch = { 0 };

  watch_start (&watch, server);
  ags_test_peer_answer (watch.peer, 400, HTML_HEADER, "");
  ags_test_wait_until (watch.error != NULL);
  g_assert_error (watch.error, AGS_ERROR, AGS_ERROR_FOREIGN);
  ags_test_assert_contains (watch.error->message, "WebSocket");
}

int
main (int argc, char **argv)
{
  ags_test_init (&argc, &argv);

  ags_test_add ("/web-socket/order", test_order);
  ags_test_add ("/web-socket/limit", test_limit);
  ags_test_add ("/web-socket/not-upgraded", test_not_upgraded);

  return g_test_run ();
}
