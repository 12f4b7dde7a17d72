/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ags-test-server.h"
#include "net/ags-certificate.h"

/* Knows no name, and asks nobody. */
G_DECLARE_FINAL_TYPE (AgsEmptyResolver, ags_empty_resolver, AGS, EMPTY_RESOLVER, GResolver)

struct _AgsEmptyResolver
{
  GResolver parent_instance;
};

G_DEFINE_FINAL_TYPE (AgsEmptyResolver, ags_empty_resolver, G_TYPE_RESOLVER)

static void
look_up_async (GResolver *resolver, const char *name, GResolverNameLookupFlags flags,
               GCancellable *cancellable, GAsyncReadyCallback callback, gpointer user_data)
{
  g_task_report_new_error (resolver, callback, user_data, NULL, G_RESOLVER_ERROR,
                           G_RESOLVER_ERROR_NOT_FOUND, "Unknown");
}

static GList *
look_up_finish (GResolver *resolver, GAsyncResult *result, GError **error)
{
  return g_task_propagate_pointer (G_TASK (result), error);
}

static void
ags_empty_resolver_class_init (AgsEmptyResolverClass *klass)
{
  G_RESOLVER_CLASS (klass)->lookup_by_name_with_flags_async = look_up_async;
  G_RESOLVER_CLASS (klass)->lookup_by_name_with_flags_finish = look_up_finish;
}

static void
ags_empty_resolver_init (AgsEmptyResolver *self)
{
}

static char *
find_certificate (const char *name)
{
  return g_strdup_printf ("%s/%s.pem", CERTIFICATE_DIR, name);
}

/* With no @certificate, only the client speaks TLS. */
static void
use_tls (AgsTestServer *server, const char *certificate)
{
  g_autofree char *url = g_strdup_printf ("https://127.0.0.1:%u", server->port);

  ags_http_set_base_url (server->http, url);
  g_clear_object (&server->certificate);

  if (certificate != NULL)
    {
      g_autofree char *path = find_certificate (certificate);
      g_autofree char *key = find_certificate ("key");

      server->certificate = g_tls_certificate_new_from_files (path, key, NULL);
      g_assert_nonnull (server->certificate);
    }
}

static void
test_refused (AgsTestServer *server)
{
  /* Bound but not listening, so that the port stays ours. */
  g_autoptr (GSocket) socket =
      g_socket_new (G_SOCKET_FAMILY_IPV4, G_SOCKET_TYPE_STREAM, G_SOCKET_PROTOCOL_TCP, NULL);
  g_autoptr (GSocketAddress) any_port = g_inet_socket_address_new_from_string ("127.0.0.1", 0);
  g_autoptr (GSocketAddress) bound = NULL;
  g_autoptr (AgsTestCall) call = NULL;
  g_autofree char *address = NULL;

  g_assert_true (g_socket_bind (socket, any_port, FALSE, NULL));
  bound = g_socket_get_local_address (socket, NULL);
  address = g_socket_connectable_to_string (G_SOCKET_CONNECTABLE (bound));
  ags_http_set_base_url (server->http, address);

  call = ags_test_call_start (server, NULL);
  ags_test_call_fails (call, AGS_ERROR_UNREACHABLE, "refused the connection");
  ags_test_assert_contains (call->error->message, address);
  g_assert_true (ags_error_is_transport (call->error));
  g_assert_false (ags_error_is_doubtful (call->error));
}

static void
test_unknown_name (AgsTestServer *server)
{
  g_autoptr (GResolver) resolver = g_object_new (ags_empty_resolver_get_type (), NULL);
  g_autoptr (AgsTestCall) call = NULL;

  g_resolver_set_default (resolver);
  ags_http_set_base_url (server->http, "https://agent.invalid");
  call = ags_test_call_start (server, NULL);
  ags_test_call_fails (call, AGS_ERROR_UNREACHABLE, "“agent.invalid” could not be found");
}

static void
test_bad_certificates (AgsTestServer *server)
{
  static const char *const cases[][2] = {
    { "self-signed", "is self-signed" },
    { "expired", "has expired" },
    { "wrong-host", "another address" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (AgsTestCall) call = NULL;
      g_autoptr (AgsTestPeer) peer = NULL;

      use_tls (server, cases[i][0]);
      call = ags_test_call_start (server, NULL);
      peer = ags_test_server_accept (server);
      g_assert_false (ags_test_peer_read_request (peer));
      g_assert_false (
          ags_error_is_transient (ags_test_call_fails (call, AGS_ERROR_TLS, cases[i][1])));
    }
}

/* Returns the certificate that is offered for review, if any. */
static char *
assert_refused (AgsTestServer *server, const char *words)
{
  g_autoptr (AgsTestCall) call = ags_test_call_start (server, NULL);
  g_autoptr (AgsTestPeer) peer = ags_test_server_accept (server);

  g_assert_false (ags_test_peer_read_request (peer));
  return g_strdup (ags_error_get_certificate (ags_test_call_fails (call, AGS_ERROR_TLS, words)));
}

static void
test_pinning (AgsTestServer *server)
{
  g_autoptr (AgsTestCall) call = NULL;
  g_autoptr (AgsTestPeer) peer = NULL;
  g_autofree char *offered = NULL;
  g_autofree char *other = NULL;

  use_tls (server, "self-signed");
  offered = assert_refused (server, "is self-signed");
  g_assert_true (ags_certificate_matches (server->certificate, offered));

  ags_http_set_access (server->http, &(AgsAccess){ .certificate = offered });
  call = ags_test_call_start (server, NULL);
  peer = ags_test_server_receive (server);
  ags_test_peer_answer (peer, 200, JSON_HEADER, "[]");
  ags_test_call_succeeds (call);

  ags_http_set_access (server->http, &(AgsAccess){ 0 });
  g_free (assert_refused (server, "is self-signed"));

  /* Only a self-signed one is ever offered. */
  ags_http_set_access (server->http, &(AgsAccess){ .certificate = offered });
  use_tls (server, "wrong-host");
  g_assert_null (assert_refused (server, "has changed"));

  g_object_get (server->certificate, "certificate-pem", &other, NULL);
  ags_http_set_access (server->http, &(AgsAccess){ .certificate = other });
  g_assert_null (assert_refused (server, "another address"));
}

static void
test_not_tls (AgsTestServer *server)
{
  g_autoptr (AgsTestCall) call = NULL;
  g_autoptr (AgsTestPeer) peer = NULL;

  use_tls (server, NULL);
  call = ags_test_call_start (server, NULL);
  peer = ags_test_server_accept (server);
  ags_test_peer_answer (peer, 400, "", "");
  ags_test_call_fails (call, AGS_ERROR_TLS, "does not seem to offer");
}

static void
test_stalled_handshake (AgsTestServer *server)
{
  g_autoptr (AgsTestCall) call = NULL;

  use_tls (server, NULL);
  call = ags_test_call_start (server, &(AgsHttpRequest){ .path = "/", .deadline_ms = 200 });
  ags_test_call_fails (call, AGS_ERROR_UNREACHABLE, "timed out");
}

static void
test_secure_then_cut (AgsTestServer *server)
{
  g_autoptr (AgsTestCall) call = NULL;
  g_autoptr (AgsTestCall) cut = NULL;
  g_autoptr (AgsTestPeer) peer = NULL;

  use_tls (server, "valid");
  call = ags_test_call_start (server, NULL);
  peer = ags_test_server_receive (server);
  /* The server offered HTTP/2 first. */
  ags_test_assert_contains (peer->head, "GET / HTTP/1.1\r\n");
  ags_test_peer_answer (peer, 200, JSON_HEADER, "[]");
  ags_test_call_succeeds (call);

  g_clear_object (&server->certificate);
  cut = ags_test_call_start (server, &(AgsHttpRequest){ .method = "POST", .path = "/" });
  ags_test_peer_free (ags_test_server_accept (server));
  ags_test_wait_until (cut->error != NULL);
  g_assert_true (ags_error_is_transport (cut->error));
}

int
main (int argc, char **argv)
{
  g_autofree char *authority = find_certificate ("authority");
  g_autoptr (GTlsDatabase) database = NULL;
  g_autoptr (GError) error = NULL;

  ags_test_init (&argc, &argv);

  database = g_tls_file_database_new (authority, &error);
  g_assert_no_error (error);
  g_tls_backend_set_default_database (g_tls_backend_get_default (), database);

  ags_test_add ("/connecting/refused", test_refused);
  ags_test_add ("/connecting/unknown-name", test_unknown_name);
  ags_test_add ("/connecting/bad-certificates", test_bad_certificates);
  ags_test_add ("/connecting/pinning", test_pinning);
  ags_test_add ("/connecting/not-tls", test_not_tls);
  ags_test_add ("/connecting/stalled-handshake", test_stalled_handshake);
  ags_test_add ("/connecting/secure-then-cut", test_secure_then_cut);

  return g_test_run ();
}
