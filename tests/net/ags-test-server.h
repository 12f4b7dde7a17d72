/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "net/ags-error.h"
#include "net/ags-http.h"

G_BEGIN_DECLS

/* A bare socket on loopback, whose side of each conversation the test plays by hand. Functions that
 * wait run the main loop meanwhile. */
typedef struct
{
  GSocketListener *listener;
  GTlsCertificate *certificate; /* set it to speak TLS */
  guint16 port;
  AgsHttp *http; /* a client of this server */
} AgsTestServer;

typedef struct
{
  GIOStream *stream;
  char *head; /* of the latest request */
  char *body;
} AgsTestPeer;

/* A request that the client has made. */
typedef struct
{
  GCancellable *cancellable;
  AgsHttpResponse *response;
  GError *error;
} AgsTestCall;

#define JSON_HEADER "Content-Type: application/json\r\n"
#define HTML_HEADER "Content-Type: text/html; charset=utf-8\r\n"

/* Like g_test_init(), and keeps the machine's proxy settings out. */
void ags_test_init (int *argc, char ***argv);
void ags_test_add (const char *path, void (*test) (AgsTestServer *server));

#define ags_test_wait_until(condition)                                                             \
  while (!(condition))                                                                             \
  g_main_context_iteration (NULL, TRUE)

/* A GAsyncReadyCallback that keeps its result in the GAsyncResult ** it is given. */
void ags_test_store_result (GObject *source, GAsyncResult *result, gpointer location);
void ags_test_assert_contains (const char *text, const char *part);

/* Waits for a connection, but not for a request. */
AgsTestPeer *ags_test_server_accept (AgsTestServer *server);
/* Waits for a connection and its request. */
AgsTestPeer *ags_test_server_receive (AgsTestServer *server);

/* Each returns FALSE if the client has hung up. */
gboolean ags_test_peer_read_request (AgsTestPeer *peer);
gboolean ags_test_peer_write (AgsTestPeer *peer, const char *text);
gboolean ags_test_peer_write_bytes (AgsTestPeer *peer, gconstpointer bytes, gsize length);

/* Each line of @headers ends in CRLF. */
void ags_test_peer_answer (AgsTestPeer *peer, guint status, const char *headers, const char *body);
void ags_test_peer_hang_up (AgsTestPeer *peer);
void ags_test_peer_free (AgsTestPeer *peer);

/* With no @request, it is GET /. */
AgsTestCall *ags_test_call_start (AgsTestServer *server, const AgsHttpRequest *request);
/* Each waits for the outcome, and asserts it. */
AgsHttpResponse *ags_test_call_succeeds (AgsTestCall *call);
const GError *ags_test_call_fails (AgsTestCall *call, AgsError code, const char *words);
void ags_test_call_free (AgsTestCall *call);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AgsTestCall, ags_test_call_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (AgsTestPeer, ags_test_peer_free)

G_END_DECLS
