/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ags-test-server.h"

#include <string.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>

/* GCC 12's leak check can crash on the thread-local storage of modules that GIO loads. */
__attribute__ ((weak)) const char *
__asan_default_options (void)
{
  return "intercept_tls_get_addr=0";
}
#endif

static void
run_test (gconstpointer data)
{
  void (*test) (AgsTestServer *) = data;
  g_autoptr (GSocketAddress) any_port = g_inet_socket_address_new_from_string ("127.0.0.1", 0);
  g_autoptr (GSocketAddress) bound = NULL;
  g_autoptr (GError) error = NULL;
  g_autofree char *url = NULL;
  AgsTestServer server = { .listener = g_socket_listener_new () };

  g_socket_listener_set_backlog (server.listener, 128);
  g_socket_listener_add_address (server.listener, any_port, G_SOCKET_TYPE_STREAM,
                                 G_SOCKET_PROTOCOL_TCP, NULL, &bound, &error);
  g_assert_no_error (error);

  server.port = g_inet_socket_address_get_port (G_INET_SOCKET_ADDRESS (bound));
  url = g_strdup_printf ("http://127.0.0.1:%u", server.port);
  server.http = ags_http_new (url);

  test (&server);

  /* Every exchange holds the client, so this also shows that none is left. */
  g_object_add_weak_pointer (G_OBJECT (server.http), (gpointer *) &server.http);
  g_object_unref (server.http);
  ags_test_wait_until (server.http == NULL);

  g_socket_listener_close (server.listener);
  g_object_unref (server.listener);
  g_clear_object (&server.certificate);
  while (g_main_context_iteration (NULL, FALSE))
    continue;
}

static gboolean
read_exactly (AgsTestPeer *peer, char *buffer, gsize length)
{
  GInputStream *input = g_io_stream_get_input_stream (peer->stream);
  g_autoptr (GAsyncResult) result = NULL;
  gsize count = 0;

  g_input_stream_read_all_async (input, buffer, length, G_PRIORITY_DEFAULT, NULL,
                                 ags_test_store_result, &result);
  ags_test_wait_until (result != NULL);
  return g_input_stream_read_all_finish (input, result, &count, NULL) && count == length;
}

static void
sent_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  AgsTestCall *call = user_data;

  call->response = ags_http_send_finish (AGS_HTTP (source), result, &call->error);
}

void
ags_test_init (int *argc, char ***argv)
{
  ags_http_set_up ();
  g_setenv ("GIO_USE_PROXY_RESOLVER", "dummy", TRUE);
  g_test_init (argc, argv, NULL);
}

void
ags_test_add (const char *path, void (*test) (AgsTestServer *server))
{
  g_test_add_data_func (path, test, run_test);
}

void
ags_test_store_result (GObject *source, GAsyncResult *result, gpointer location)
{
  g_assert_null (*(GAsyncResult **) location);
  *(GAsyncResult **) location = g_object_ref (result);
}

void
ags_test_assert_contains (const char *text, const char *part)
{
  if (strstr (text, part) == NULL)
    g_error ("“%s” is not in “%s”", part, text);
}

AgsTestPeer *
ags_test_server_accept (AgsTestServer *server)
{
  g_autoptr (GAsyncResult) result = NULL;
  g_autoptr (GError) error = NULL;
  AgsTestPeer *peer = g_new0 (AgsTestPeer, 1);

  g_socket_listener_accept_async (server->listener, NULL, ags_test_store_result, &result);
  ags_test_wait_until (result != NULL);
  peer->stream =
      G_IO_STREAM (g_socket_listener_accept_finish (server->listener, result, NULL, &error));
  g_assert_no_error (error);

  if (server->certificate != NULL)
    {
      g_autoptr (GIOStream) plain = peer->stream;

      peer->stream = g_tls_server_connection_new (plain, server->certificate, &error);
      g_assert_no_error (error);
      g_tls_connection_set_advertised_protocols (G_TLS_CONNECTION (peer->stream),
                                                 (const char *[]){ "h2", "http/1.1", NULL });
    }

  return peer;
}

AgsTestPeer *
ags_test_server_receive (AgsTestServer *server)
{
  AgsTestPeer *peer = ags_test_server_accept (server);

  g_assert_true (ags_test_peer_read_request (peer));
  return peer;
}

gboolean
ags_test_peer_read_request (AgsTestPeer *peer)
{
  g_autoptr (GString) head = g_string_new (NULL);
  const char *header;
  gsize length = 0;
  char c;

  while (!g_str_has_suffix (head->str, "\r\n\r\n"))
    {
      if (!read_exactly (peer, &c, 1))
        return FALSE;
      g_string_append_c (head, c);
    }

  header = strstr (head->str, "Content-Length:");
  if (header != NULL)
    length = g_ascii_strtoull (header + strlen ("Content-Length:"), NULL, 10);

  g_free (peer->head);
  g_free (peer->body);
  peer->head = g_strdup (head->str);
  peer->body = g_malloc0 (length + 1);
  return length == 0 || read_exactly (peer, peer->body, length);
}

gboolean
ags_test_peer_write (AgsTestPeer *peer, const char *text)
{
  return ags_test_peer_write_bytes (peer, text, strlen (text));
}

gboolean
ags_test_peer_write_bytes (AgsTestPeer *peer, gconstpointer bytes, gsize length)
{
  GOutputStream *output = g_io_stream_get_output_stream (peer->stream);
  g_autoptr (GAsyncResult) result = NULL;

  g_output_stream_write_all_async (output, bytes, length, G_PRIORITY_DEFAULT, NULL,
                                   ags_test_store_result, &result);
  ags_test_wait_until (result != NULL);
  return g_output_stream_write_all_finish (output, result, NULL, NULL);
}

void
ags_test_peer_answer (AgsTestPeer *peer, guint status, const char *headers, const char *body)
{
  g_autofree char *text = g_strdup_printf ("HTTP/1.1 %u Status\r\n%sContent-Length: %zu\r\n\r\n%s",
                                           status, headers, strlen (body), body);

  g_assert_true (ags_test_peer_write (peer, text));
}

void
ags_test_peer_hang_up (AgsTestPeer *peer)
{
  g_io_stream_close (peer->stream, NULL, NULL);
}

void
ags_test_peer_free (AgsTestPeer *peer)
{
  ags_test_peer_hang_up (peer);
  g_object_unref (peer->stream);
  g_free (peer->head);
  g_free (peer->body);
  g_free (peer);
}

AgsTestCall *
ags_test_call_start (AgsTestServer *server, const AgsHttpRequest *request)
{
  AgsTestCall *call = g_new0 (AgsTestCall, 1);

  call->cancellable = g_cancellable_new ();
  ags_http_send_async (server->http, request != NULL ? request : &(AgsHttpRequest){ .path = "/" },
                       call->cancellable, sent_cb, call);
  return call;
}

AgsHttpResponse *
ags_test_call_succeeds (AgsTestCall *call)
{
  ags_test_wait_until (call->response != NULL || call->error != NULL);
  g_assert_no_error (call->error);
  return call->response;
}

const GError *
ags_test_call_fails (AgsTestCall *call, AgsError code, const char *words)
{
  ags_test_wait_until (call->response != NULL || call->error != NULL);
  g_assert_error (call->error, AGS_ERROR, (int) code);
  ags_test_assert_contains (call->error->message, words);
  return call->error;
}

void
ags_test_call_free (AgsTestCall *call)
{
  g_clear_pointer (&call->response, ags_http_response_unref);
  g_clear_error (&call->error);
  g_object_unref (call->cancellable);
  g_free (call);
}
