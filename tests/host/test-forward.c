/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include <gio/gunixsocketaddress.h>
#include <glib/gstdio.h>

#include "ags-test-machine.h"
#include "ags-test-server.h"
#include "host/ags-forward.h"
#include "host/ags-native-host.h"
#include "net/ags-web-socket.h"

/* Nothing listens there, so a request that works has taken the forward. */
#define FAR_URL "http://127.0.0.1:1"

typedef struct
{
  AgsTestMachine *machine;
  AgsForward *forward;
  char *url;
} Way;

static void
reach (gpointer host)
{
  g_assert_true (ags_host_reach (host, NULL));
}

static void
open_way (Way *way, AgsTestServer *server, const char *name)
{
  way->machine = ags_test_machine_new (name, NULL);
  way->forward = ags_forward_new (way->machine->host);
  way->url = g_strdup_printf ("http://127.0.0.1:%u", server->port);
  ags_test_run_fiber (reach, way->machine->host);
  g_assert_true (ags_forward_open (way->forward, way->url, NULL));
  ags_http_set_base_url (server->http, FAR_URL);
  ags_http_set_forward (server->http, ags_forward_get_socket (way->forward), name);
}

static void
way_clear (Way *way)
{
  g_assert_finalize_object (way->forward);
  ags_test_machine_free (way->machine);
  g_free (way->url);
  while (g_main_context_iteration (NULL, FALSE))
    continue;
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Way, way_clear)

static void
assert_request_works (AgsTestServer *server)
{
  g_autoptr (AgsTestCall) call = ags_test_call_start (server, NULL);
  g_autoptr (AgsTestPeer) peer = ags_test_server_receive (server);

  ags_test_assert_contains (peer->head, "Host: 127.0.0.1:1\r\n");
  ags_test_peer_answer (peer, 200, JSON_HEADER "Connection: close\r\n", "{}");
  ags_test_peer_hang_up (peer);
  ags_test_call_succeeds (call);
}

static char *
dup_folder (void)
{
  return g_build_filename (g_get_user_runtime_dir (), "agent-shell-forwards", NULL);
}

static guint
count_sockets (void)
{
  g_autofree char *folder = dup_folder ();
  g_autoptr (GDir) listing = g_dir_open (folder, 0, NULL);
  guint count = 0;

  while (g_dir_read_name (listing) != NULL)
    count++;
  return count;
}

static guint
get_mode (const char *path)
{
  GStatBuf status;

  g_assert_no_errno (g_stat (path, &status));
  return status.st_mode & 0777;
}

static void
test_carries_requests_and_web_sockets (AgsTestServer *server)
{
  g_auto (Way) way = { 0 };
  g_autoptr (AgsWebSocket) socket = NULL;
  g_autoptr (AgsTestPeer) peer = NULL;

  open_way (&way, server, "far");
  assert_request_works (server);

  socket = ags_web_socket_new (server->http, "/ws");
  peer = ags_test_server_receive (server);
  ags_test_assert_contains (peer->head, "Upgrade: websocket");
}

static void
test_is_private_and_cleaned_up (AgsTestServer *server)
{
  g_autofree char *folder = dup_folder ();
  g_auto (Way) way = { 0 };

  g_assert_no_errno (g_mkdir_with_parents (folder, 0755));
  open_way (&way, server, "far");
  g_assert_cmpuint (get_mode (folder), ==, 0700);
  g_assert_cmpuint (get_mode (ags_forward_get_socket (way.forward)), ==, 0600);

  ags_forward_close (way.forward);
  g_assert_cmpuint (count_sockets (), ==, 0);
}

static GSocket *
listen_beside (AgsForward *forward, const char *name)
{
  g_autofree char *folder = g_path_get_dirname (ags_forward_get_socket (forward));
  g_autofree char *path = g_build_filename (folder, name, NULL);
  g_autoptr (GSocketAddress) address = g_unix_socket_address_new (path);
  GSocket *socket = g_socket_new (G_SOCKET_FAMILY_UNIX, G_SOCKET_TYPE_STREAM, 0, NULL);

  g_assert_true (g_socket_bind (socket, address, FALSE, NULL) && g_socket_listen (socket, NULL));
  return socket;
}

static void
test_removes_only_what_is_abandoned (AgsTestServer *server)
{
  g_auto (Way) first = { 0 }, second = { 0 };
  g_autoptr (GSocket) living = NULL;

  open_way (&first, server, "far");
  living = listen_beside (first.forward, "living");
  g_object_unref (listen_beside (first.forward, "killed"));

  open_way (&second, server, "other");
  g_assert_cmpuint (count_sockets (), ==, 3);
}

static void
test_closes_with_the_link (AgsTestServer *server)
{
  g_auto (Way) way = { 0 };
  g_autoptr (AgsTestCall) cut = NULL, refused = NULL;
  g_autoptr (AgsTestPeer) peer = NULL;

  open_way (&way, server, "far");
  cut = ags_test_call_start (server, NULL);
  peer = ags_test_server_receive (server);
  ags_test_machine_cut (way.machine);
  ags_test_call_fails (cut, AGS_ERROR_DROPPED, "The connection to far was lost.");

  ags_test_run_fiber (reach, way.machine->host);
  refused = ags_test_call_start (server, NULL);
  ags_test_call_fails (refused, AGS_ERROR_UNREACHABLE, "The agent on far cannot be reached.");

  g_assert_true (ags_forward_open (way.forward, way.url, NULL));
  assert_request_works (server);
}

static void
test_leads_only_to_loopback (AgsTestServer *server)
{
  g_autofree char *any = g_strdup_printf ("http://0.0.0.0:%u", server->port);
  g_auto (Way) way = { 0 };

  open_way (&way, server, "far");
  g_assert_false (ags_forward_open (way.forward, "http://server.invalid:1", NULL));
  g_assert_false (ags_forward_open (way.forward, "nonsense", NULL));
  g_assert_false (ags_forward_is_open (way.forward));

  g_assert_true (ags_forward_open (way.forward, any, NULL));
  assert_request_works (server);
}

static void
test_this_computer_needs_none (AgsTestServer *server)
{
  g_autoptr (AgsForward) forward = ags_forward_new (ags_native_host_get ());

  g_assert_true (ags_forward_open (forward, FAR_URL, NULL));
  g_assert_true (ags_forward_is_open (forward));
  g_assert_null (ags_forward_get_socket (forward));
}

int
main (int argc, char **argv)
{
  g_setenv ("GIO_USE_PROXY_RESOLVER", "dummy", TRUE);
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);

  ags_test_add ("/forward/carries-requests-and-web-sockets", test_carries_requests_and_web_sockets);
  ags_test_add ("/forward/is-private-and-cleaned-up/in-a-folder-whose-path-is-longer-than-a-"
                "socket-address-can-hold",
                test_is_private_and_cleaned_up);
  ags_test_add ("/forward/removes-only-what-is-abandoned", test_removes_only_what_is_abandoned);
  ags_test_add ("/forward/closes-with-the-link", test_closes_with_the_link);
  ags_test_add ("/forward/leads-only-to-loopback", test_leads_only_to_loopback);
  ags_test_add ("/forward/this-computer-needs-none", test_this_computer_needs_none);

  return g_test_run ();
}
