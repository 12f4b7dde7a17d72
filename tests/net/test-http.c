/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ags-test-server.h"
#include "net/ags-http-private.h"
#include "net/ags-json.h"

#include <string.h>

#define MEBIBYTE ((gsize) 1024 * 1024)
#define OK_JSON "HTTP/1.1 200 OK\r\n" JSON_HEADER

static AgsTestCall *
call_and_answer (AgsTestServer *server, guint status, const char *headers, const char *body)
{
  AgsTestCall *call =
      ags_test_call_start (server, &(AgsHttpRequest){ .method = "POST", .path = "/" });
  g_autoptr (AgsTestPeer) peer = ags_test_server_receive (server);

  ags_test_peer_answer (peer, status, headers, body);
  return call;
}

static void
test_round_trip (AgsTestServer *server)
{
  g_autofree char *url = g_strdup_printf ("http://127.0.0.1:%u/prefix/", server->port);
  g_autofree char *path = ags_http_format_path ("/s/%s?in=%s&n=%u", "a/b", "é &", 5);
  g_autoptr (JsonObject) body = json_object_new ();
  g_autoptr (AgsTestCall) call = NULL;
  g_autoptr (AgsTestPeer) peer = NULL;
  AgsHttpResponse *response;

  ags_http_set_base_url (server->http, url);
  ags_http_set_authorization (server->http, "Bearer token");
  ags_json_set_string (body, "text", "hi");
  call = ags_test_call_start (server,
                              &(AgsHttpRequest){
                                  .method = "POST",
                                  .path = path,
                                  .body = body,
                                  .headers = (const char *[]){ "X-No", NULL, "X-Id", "7", NULL },
                              });

  peer = ags_test_server_receive (server);
  ags_test_assert_contains (peer->head, "POST /prefix/s/a%2Fb?in=%C3%A9%20%26&n=5 HTTP/1.1\r\n");
  ags_test_assert_contains (peer->head, "Authorization: Bearer token\r\n");
  ags_test_assert_contains (peer->head, "User-Agent: AgentShell/");
  ags_test_assert_contains (peer->head, "X-Id: 7\r\n");
  ags_test_assert_contains (peer->head, JSON_HEADER);
  g_assert_null (strstr (peer->head, "X-No"));
  g_assert_cmpstr (peer->body, ==, "{\"text\":\"hi\"}");

  ags_test_peer_answer (peer, 202, JSON_HEADER "X-Next: c\r\nX-Bad: \xff\r\n", "{\"id\":\"p\"}");
  response = ags_test_call_succeeds (call);
  g_assert_cmpuint (ags_http_response_get_status (response), ==, 202);
  g_assert_cmpstr (ags_http_response_get_header (response, "x-next"), ==, "c");
  g_assert_cmpstr (ags_http_response_get_header (response, "x-bad"), ==, "�");
  g_assert_true (ags_json_is (ags_http_response_get_object (response), "id", "p"));
  g_assert_null (ags_http_response_get_array (response));
}

static void
test_bytes_without_credential (AgsTestServer *server)
{
  g_autoptr (GBytes) bytes = g_bytes_new_static ("raw", 3);
  g_autoptr (AgsTestCall) call = NULL;
  g_autoptr (AgsTestPeer) peer = NULL;

  ags_http_set_authorization (server->http, "Bearer token");
  call = ags_test_call_start (server,
                              &(AgsHttpRequest){
                                  .method = "PUT",
                                  .path = "/",
                                  .bytes = bytes,
                                  .headers = (const char *[]){ "Content-Type", "image/png", NULL },
                                  .flags = AGS_HTTP_NO_CREDENTIAL,
                              });
  peer = ags_test_server_receive (server);
  g_assert_null (strstr (peer->head, "token"));
  ags_test_assert_contains (peer->head, "Content-Type: image/png\r\n");
  g_assert_cmpstr (peer->body, ==, "raw");

  ags_test_peer_answer (peer, 401, "WWW-Authenticate: Basic realm=\"r\"\r\n", "");
  ags_test_call_fails (call, AGS_ERROR_AUTH, "needs a password");
}

static void
test_small_bodies (AgsTestServer *server)
{
  g_autoptr (AgsTestCall) none = call_and_answer (server, 204, "", "");
  g_autoptr (AgsTestCall) empty = call_and_answer (server, 200, JSON_HEADER, "");
  g_autoptr (AgsTestCall) scalar = call_and_answer (server, 200, JSON_HEADER, "true");

  g_assert_null (ags_http_response_get_json (ags_test_call_succeeds (none)));
  g_assert_null (ags_http_response_get_json (ags_test_call_succeeds (empty)));
  g_assert_true (
      json_node_get_boolean (ags_http_response_get_json (ags_test_call_succeeds (scalar))));
}

static void
test_classifies_answers (AgsTestServer *server)
{
  static const struct
  {
    guint status;
    const char *headers;
    const char *body;
    AgsError code;
    gboolean doubtful;
    const char *words;
  } cases[] = {
    { 200, HTML_HEADER, "<html>", AGS_ERROR_FOREIGN, TRUE, "web page" },
    { 200, "", "pong", AGS_ERROR_FOREIGN, TRUE, "agent server" },
    { 200, JSON_HEADER, "{]", AGS_ERROR_SERVER, TRUE, "could not be read" },
    { 302, "Location: /in?key=token\r\n", "", AGS_ERROR_FOREIGN, FALSE, "redirects to http://127" },
    { 307, "", "", AGS_ERROR_FOREIGN, FALSE, "redirect" },
    { 400, JSON_HEADER, "{\"data\":{\"message\":\"No\\n \\u202ekey\"}}", AGS_ERROR_REFUSED, FALSE,
      "“No key”" },
    { 401, HTML_HEADER, "<html>", AGS_ERROR_AUTH, FALSE, "did not accept" },
    { 403, JSON_HEADER, "{\"error\":\"Bad token\"}", AGS_ERROR_REFUSED, FALSE, "HTTP 403" },
    { 404, JSON_HEADER, "{\"message\":\"100%s\"}", AGS_ERROR_GONE, FALSE, "“100%s”" },
    { 404, HTML_HEADER, "<html>", AGS_ERROR_FOREIGN, FALSE, "web page" },
    { 404, "", "no such route", AGS_ERROR_FOREIGN, FALSE, "HTTP 404" },
    { 413, HTML_HEADER, "<html>", AGS_ERROR_LIMIT, FALSE, "larger" },
    { 429, "", "", AGS_ERROR_BUSY, FALSE, "busy" },
    { 499, "", "", AGS_ERROR_BUSY, FALSE, "busy" },
    { 500, JSON_HEADER, "{", AGS_ERROR_SERVER, TRUE, "HTTP 500" },
    { 501, "", "", AGS_ERROR_UNSUPPORTED, FALSE, "not support" },
    { 502, HTML_HEADER, "<html>", AGS_ERROR_FOREIGN, TRUE, "gateway" },
    { 503, "", "", AGS_ERROR_FOREIGN, TRUE, "gateway" },
    { 503, JSON_HEADER, "{\"error\":\"Queue full\"}", AGS_ERROR_BUSY, FALSE, "“Queue full”" },
    { 504, JSON_HEADER, "{}", AGS_ERROR_SERVER, TRUE, "HTTP 504" },
  };

  ags_http_set_authorization (server->http, "Bearer token");

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (AgsTestCall) call =
          call_and_answer (server, cases[i].status, cases[i].headers, cases[i].body);
      const GError *error = ags_test_call_fails (call, cases[i].code, cases[i].words);

      g_assert_cmpuint (ags_error_get_status (error), ==, cases[i].status);
      g_assert_cmpint (ags_error_is_doubtful (error), ==, cases[i].doubtful);
      if (cases[i].code != AGS_ERROR_AUTH)
        g_assert_null (strstr (error->message, "token"));
    }
}

static void
test_error_details (AgsTestServer *server)
{
  g_autofree char *filler = g_strnfill (5000, 'x');
  g_autofree char *body = g_strdup_printf ("{\"code\":\"full\",\"error\":\"%s\"}", filler);
  g_autoptr (AgsTestCall) call =
      call_and_answer (server, 503, JSON_HEADER "Retry-After: 5\r\n", body);
  g_autoptr (AgsTestCall) dated = call_and_answer (server, 429,
                                                   "Date: Mon, 01 Jan 2001 00:00:00 GMT\r\n"
                                                   "Retry-After: Mon, 01 Jan 2001 00:00:07 GMT\r\n",
                                                   "");
  g_autoptr (GError) copy = g_error_copy (ags_test_call_fails (call, AGS_ERROR_BUSY, "x…”"));

  g_clear_error (&call->error);
  g_assert_cmpuint (strlen (copy->message), <, 300);
  g_assert_true (ags_json_is (ags_error_get_body (copy), "code", "full"));
  g_assert_cmpint (ags_error_get_retry_after (copy), ==, 5000);
  g_assert_true (ags_error_is_transient (copy));
  g_assert_false (ags_error_is_transport (copy));
  g_assert_cmpint (ags_error_get_retry_after (ags_test_call_fails (dated, AGS_ERROR_BUSY, "")), ==,
                   7000);
}

static void
test_cut (AgsTestServer *server)
{
  static const char *const beginnings[] = {
    "",
    OK_JSON "Content-Length: 9\r\n\r\n[1,",
    OK_JSON "Transfer-Encoding: chunked\r\n\r\n",
    OK_JSON "Transfer-Encoding: chunked\r\n\r\n3\r\n[1,\r\n",
    OK_JSON "\r\n[1,",
    "HTTP/1.1 200 OK\r\n",
  };

  for (gsize i = 0; i < G_N_ELEMENTS (beginnings); i++)
    {
      g_autoptr (AgsTestCall) call = ags_test_call_start (server, NULL);
      g_autoptr (AgsTestPeer) peer = ags_test_server_receive (server);

      g_test_message ("case %zu", i);
      ags_test_peer_write (peer, beginnings[i]);
      ags_test_peer_hang_up (peer);
      g_assert_true (ags_error_is_doubtful (ags_test_call_fails (call, AGS_ERROR_DROPPED, "")));
    }
}

static void
test_misdirected_is_not_repeated (AgsTestServer *server)
{
  g_autoptr (AgsTestCall) call =
      ags_test_call_start (server, &(AgsHttpRequest){ .method = "POST", .path = "/" });
  g_autoptr (AgsTestPeer) peer = ags_test_server_receive (server);

  ags_test_peer_answer (peer, 421, "", "");
  ags_test_call_fails (call, AGS_ERROR_REFUSED, "421");
  ags_http_forget_connections (server->http);
  g_assert_false (ags_test_peer_read_request (peer));
}

static void
test_not_http (AgsTestServer *server)
{
  g_autoptr (AgsTestCall) call = ags_test_call_start (server, NULL);
  g_autoptr (AgsTestPeer) peer = ags_test_server_receive (server);

  ags_test_peer_write (peer, "SSH-2.0-Test\r\n");
  ags_test_peer_hang_up (peer);
  ags_test_call_fails (call, AGS_ERROR_FOREIGN, "not in HTTP");
}

static void
test_stall (AgsTestServer *server)
{
  static const char *const beginnings[] = { "", OK_JSON "Content-Length: 9\r\n\r\n[1," };

  for (gsize i = 0; i < G_N_ELEMENTS (beginnings); i++)
    {
      g_autoptr (AgsTestCall) call =
          ags_test_call_start (server, &(AgsHttpRequest){ .path = "/", .deadline_ms = 1000 });
      g_autoptr (AgsTestPeer) peer = ags_test_server_receive (server);

      ags_test_peer_write (peer, beginnings[i]);
      ags_test_call_fails (call, AGS_ERROR_TIMED_OUT, "too long");
      g_assert_false (ags_test_peer_read_request (peer));
    }
}

static void
test_cancel (AgsTestServer *server)
{
  g_autoptr (AgsTestCall) unsent = ags_test_call_start (server, NULL);
  g_autoptr (AgsTestCall) sent = NULL;
  g_autoptr (AgsTestPeer) peer = NULL;

  g_cancellable_cancel (unsent->cancellable);
  ags_test_wait_until (unsent->error != NULL);
  g_assert_error (unsent->error, G_IO_ERROR, G_IO_ERROR_CANCELLED);

  sent = ags_test_call_start (server, &(AgsHttpRequest){ .path = "/second" });
  do
    {
      g_clear_pointer (&peer, ags_test_peer_free);
      peer = ags_test_server_accept (server);
    }
  while (!ags_test_peer_read_request (peer));
  ags_test_assert_contains (peer->head, "/second");

  g_cancellable_cancel (sent->cancellable);
  ags_test_wait_until (sent->error != NULL);
  g_assert_error (sent->error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  g_assert_false (ags_test_peer_read_request (peer));
}

static void
test_reuse (AgsTestServer *server)
{
  g_autoptr (AgsTestPeer) kept = NULL;
  const AgsHttpRequest fresh_ones[] = {
    { .path = "/", .flags = AGS_HTTP_FRESH_CONNECTION },
    { .path = "/", .method = "DELETE" },
  };

  for (guint i = 0; i < 2; i++)
    {
      g_autoptr (AgsTestCall) call = ags_test_call_start (server, NULL);

      if (kept == NULL)
        kept = ags_test_server_accept (server);
      g_assert_true (ags_test_peer_read_request (kept));
      ags_test_peer_answer (kept, 200, JSON_HEADER, "[]");
      ags_test_call_succeeds (call);
    }

  for (gsize i = 0; i < G_N_ELEMENTS (fresh_ones); i++)
    {
      g_autoptr (AgsTestCall) call = ags_test_call_start (server, &fresh_ones[i]);
      g_autoptr (AgsTestPeer) peer = ags_test_server_receive (server);

      ags_test_peer_answer (peer, 204, "", "");
      ags_test_call_succeeds (call);
    }

  ags_http_forget_connections (server->http);
  g_assert_false (ags_test_peer_read_request (kept));
}

static void
test_request_outlives_move (AgsTestServer *server)
{
  g_autoptr (AgsTestCall) call = ags_test_call_start (server, NULL);
  g_autoptr (AgsTestPeer) peer = ags_test_server_receive (server);
  g_autoptr (AgsTestCall) later = NULL;

  ags_http_set_base_url (server->http, NULL);
  later = ags_test_call_start (server, NULL);
  ags_test_call_fails (later, AGS_ERROR_BAD_ADDRESS, "not valid");

  ags_test_peer_answer (peer, 200, JSON_HEADER, "[]");
  g_assert_nonnull (ags_http_response_get_array (ags_test_call_succeeds (call)));
}

static void
test_line_breaks (AgsTestServer *server)
{
  g_autoptr (AgsTestCall) header = ags_test_call_start (
      server, &(AgsHttpRequest){ .path = "/", .headers = (const char *[]){ "X-Id", "1\n", NULL } });
  g_autoptr (AgsTestCall) token = NULL;

  ags_http_set_authorization (server->http, "Bearer a\r\nb");
  token = ags_test_call_start (server, NULL);
  ags_test_call_fails (header, AGS_ERROR_REFUSED, "X-Id");
  ags_test_call_fails (token, AGS_ERROR_AUTH, "line break");
}

static void
test_no_proxy_for_loopback (AgsTestServer *server)
{
  g_autoptr (AgsHttp) remote = ags_http_new ("https://agent.example");

  g_assert_null (soup_session_get_proxy_resolver (ags_http_get_session (server->http, FALSE)));
  g_assert_null (soup_session_get_proxy_resolver (ags_http_get_session (server->http, TRUE)));
  g_assert_nonnull (soup_session_get_proxy_resolver (ags_http_get_session (remote, FALSE)));
}

/* Answers with an empty array, padded to @size bytes before it is compressed. */
static AgsTestCall *
call_for_compressed (AgsTestServer *server, gsize size)
{
  AgsTestCall *call;
  g_autoptr (AgsTestPeer) peer = NULL;
  g_autofree char *text = g_strnfill (size, ' ');
  g_autofree char *packed = g_malloc (MEBIBYTE);
  g_autoptr (GZlibCompressor) gzip = g_zlib_compressor_new (G_ZLIB_COMPRESSOR_FORMAT_GZIP, 1);
  gsize used;
  gsize packed_size;

  text[0] = '[';
  text[size - 1] = ']';
  g_assert_cmpint (g_converter_convert (G_CONVERTER (gzip), text, size, packed, MEBIBYTE,
                                        G_CONVERTER_INPUT_AT_END, &used, &packed_size, NULL),
                   ==, G_CONVERTER_FINISHED);

  call = ags_test_call_start (server, NULL);
  peer = ags_test_server_receive (server);
  ags_test_peer_write (peer, OK_JSON "Content-Encoding: gzip\r\n\r\n");
  ags_test_peer_write_bytes (peer, packed, packed_size);
  return call;
}

static void
test_limit_after_decompression (AgsTestServer *server)
{
  g_autoptr (AgsTestCall) largest = call_for_compressed (server, 128 * MEBIBYTE);
  g_autoptr (AgsTestCall) too_large = NULL;

  g_assert_nonnull (ags_http_response_get_array (ags_test_call_succeeds (largest)));
  too_large = call_for_compressed (server, 128 * MEBIBYTE + 1);
  ags_test_call_fails (too_large, AGS_ERROR_LIMIT, "128 MiB");
}

static void
test_endless (AgsTestServer *server)
{
  static const struct
  {
    const char *head;
    AgsError code;
  } cases[] = {
    { OK_JSON "\r\n", AGS_ERROR_LIMIT },
    { OK_JSON "Content-Length: 999999999999\r\n\r\n", AGS_ERROR_LIMIT },
    { "HTTP/1.1 200 OK\r\n" HTML_HEADER "\r\n", AGS_ERROR_FOREIGN },
    { "HTTP/1.1 500 Error\r\n" JSON_HEADER "\r\n", AGS_ERROR_SERVER },
  };
  g_autofree char *filler = g_strnfill (MEBIBYTE, ' ');

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (AgsTestCall) call = ags_test_call_start (server, NULL);
      g_autoptr (AgsTestPeer) peer = ags_test_server_receive (server);

      ags_test_peer_write (peer, cases[i].head);
      while (ags_test_peer_write (peer, filler))
        continue;
      ags_test_call_fails (call, cases[i].code, "");
    }
}

static void
test_raw_answer (AgsTestServer *server)
{
  g_autoptr (AgsTestCall) call =
      ags_test_call_start (server, &(AgsHttpRequest){ .path = "/", .flags = AGS_HTTP_RAW_ANSWER });
  g_autoptr (AgsTestPeer) peer = ags_test_server_receive (server);
  GBytes *bytes;

  ags_test_peer_answer (peer, 200, "Content-Type: image/png\r\n", "\x89PNG");
  bytes = ags_http_response_get_bytes (ags_test_call_succeeds (call));
  g_assert_cmpmem (g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes), "\x89PNG", 4);
}

static void
test_extra_headers (AgsTestServer *server)
{
  g_autoptr (AgsTestCall) call = NULL;
  g_autoptr (AgsTestPeer) peer = NULL;

  ags_http_set_access (server->http, &(AgsAccess){ .headers = (GStrv) (const char *[]){
                                                       "X-Key", "Token hush-hush", NULL } });
  call = ags_test_call_start (server,
                              &(AgsHttpRequest){ .path = "/", .flags = AGS_HTTP_NO_CREDENTIAL });
  peer = ags_test_server_receive (server);
  ags_test_assert_contains (peer->head, "X-Key: Token hush-hush\r\n");

  ags_test_peer_answer (peer, 403, JSON_HEADER, "{\"error\":\"Unknown key hush-hush\"}");
  g_assert_null (strstr (ags_test_call_fails (call, AGS_ERROR_REFUSED, "403")->message, "hush"));
}

static void
test_secrets (AgsTestServer *server)
{
  const char *headers[] = { "X-Version", "2", "X-Key", "Token hush-hush", NULL };
  g_auto (GStrv) secrets = NULL;

  ags_http_set_authorization (server->http, "Basic bWU6d29yZA==");
  ags_http_set_access (server->http, &(AgsAccess){ .headers = (GStrv) headers });
  secrets = ags_http_dup_secrets (server->http);
  g_assert_cmpstrv (secrets, ((const char *[]){ "bWU6d29yZA==", "word", "hush-hush", NULL }));
}

static void
test_bad_extra_headers (void)
{
  g_autofree char *long_value = g_strnfill (9000, 'a');
  struct
  {
    const char *headers[5];
    const char *words;
  } cases[] = {
    { { "", "hush" }, "needs a name" },
    { { "X-Key: hush", "" }, "colons" },
    { { "Schlüssel", "hush" }, "special characters" },
    { { "HOST", "hush" }, "set by the app" },
    { { "authorization", "hush" }, "already carries" },
    { { "X-Key", "" }, "needs a value" },
    { { "X-Key" }, "needs a value" },
    { { "X-Key", "hush\r\nX-Other: 1" }, "line break" },
    { { "X-Key", "hush…" }, "not ASCII" },
    { { "X-Key", long_value }, "8 KiB" },
    { { "X-Key", "hush", "x-key", "hush" }, "twice" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GError) error = NULL;

      g_assert_false (ags_access_check_headers (
          &(AgsAccess){ (char *) "word", (GStrv) cases[i].headers }, &error));
      ags_test_assert_contains (error->message, cases[i].words);
      g_assert_null (strstr (error->message, "hush"));
    }

  g_assert_true (ags_access_check_headers (
      &(AgsAccess){ .headers = (GStrv) (const char *[]){ "Authorization", "Basic YQ==", NULL } },
      NULL));
}

int
main (int argc, char **argv)
{
  ags_test_init (&argc, &argv);

  ags_test_add ("/http/round-trip", test_round_trip);
  ags_test_add ("/http/bytes-without-credential", test_bytes_without_credential);
  ags_test_add ("/http/raw-answer", test_raw_answer);
  ags_test_add ("/http/extra-headers", test_extra_headers);
  ags_test_add ("/http/secrets", test_secrets);
  g_test_add_func ("/http/bad-extra-headers", test_bad_extra_headers);
  ags_test_add ("/http/small-bodies", test_small_bodies);
  ags_test_add ("/http/classifies-answers", test_classifies_answers);
  ags_test_add ("/http/error-details", test_error_details);
  ags_test_add ("/http/not-http", test_not_http);
  ags_test_add ("/http/stall", test_stall);
  ags_test_add ("/http/cancel", test_cancel);
  ags_test_add ("/http/reuse", test_reuse);
  ags_test_add ("/http/request-outlives-move", test_request_outlives_move);
  ags_test_add ("/http/line-breaks", test_line_breaks);
  ags_test_add ("/http/no-proxy-for-loopback", test_no_proxy_for_loopback);
  ags_test_add ("/http/limit-after-decompression", test_limit_after_decompression);
  ags_test_add ("/http/endless", test_endless);
  ags_test_add ("/http/cut", test_cut);
  ags_test_add ("/http/misdirected-is-not-repeated", test_misdirected_is_not_repeated);

  return g_test_run ();
}
