/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The sockets are real, on loopback. What comes after them is the fake backend's. */

#include "ags-fake-backend.h"
#include "ags-fake-clock.h"
#include "ags-test-server.h"
#include "sync/ags-check.h"
#include "sync/link/ags-timing.h"

static AgsClock *fake_clock;
static AgsFakeBackend *fake;

static void
aim (AgsTestServer *server, const char *origin)
{
  g_autofree char *url = g_strdup_printf ("%s:%u", origin, server->port);

  ags_fake_backend_set_down (fake, FALSE);
  ags_backend_set_endpoint (AGS_BACKEND (fake), &(AgsEndpoint){ url });
}

static AgsCheck *
start (void)
{
  return ags_check_new (AGS_BACKEND (fake), fake_clock, &(AgsTopic){ "s" }, FALSE);
}

static void
wait_for_step (AgsCheck *check, AgsCheckStep step)
{
  ags_test_wait_until (ags_check_get_finding (check, step)->verdict == AGS_VERDICT_RUNNING);
}

/* A mark for each step: not reached ".", passed "+", skipped "-", untested "?", failed "X". */
static void
expect (AgsCheck *taken, const char *marks, const char *detail, const char *remedy)
{
  g_autoptr (AgsCheck) check = taken;
  char seen[AGS_CHECK_N_STEPS + 1] = "";
  g_autofree char *advice = NULL;
  const AgsFinding *failure = NULL;

  ags_test_wait_until (!ags_check_is_running (check));
  for (guint i = 0; i < AGS_CHECK_N_STEPS; i++)
    {
      const AgsFinding *finding = ags_check_get_finding (check, i);

      if (finding->title != NULL)
        seen[strlen (seen)] = ".r+-?X"[finding->verdict];
      if (finding->verdict == AGS_VERDICT_FAILED)
        failure = finding;
    }

  g_assert_cmpstr (seen, ==, marks);
  g_assert_cmpuint (fake->streams->len, ==, 0);
  g_object_get (check, "remedy", &advice, NULL);
  if (detail == NULL)
    {
      g_assert_null (advice);
      return;
    }

  ags_test_assert_contains (failure->detail, detail);
  ags_test_assert_contains (advice, remedy);
  g_assert_null (strstr (failure->plain_detail, "Fault"));
}

static void
test_healthy (AgsTestServer *server)
{
  aim (server, "http://127.0.0.1");
  expect (start (), "-+-+++", NULL, NULL);
  aim (server, "http://localhost");
  expect (start (), "++-+++", NULL, NULL);
}

static void
check_with_certificate (AgsTestServer *server, const char *name, const char *marks,
                        const char *detail)
{
  g_autofree char *path = g_strdup_printf (CERTIFICATE_DIR "/%s.pem", name);
  g_autoptr (AgsTestPeer) peer = NULL;
  AgsCheck *check;

  g_clear_object (&server->certificate);
  server->certificate = g_tls_certificate_new_from_files (path, CERTIFICATE_DIR "/key.pem", NULL);
  aim (server, "https://127.0.0.1");
  check = start ();
  peer = ags_test_server_accept (server);
  g_assert_false (ags_test_peer_read_request (peer));
  expect (check, marks, detail, "valid certificate");
}

static void
test_certificates (AgsTestServer *server)
{
  check_with_certificate (server, "valid", "-+++++", NULL);
  check_with_certificate (server, "self-signed", "-+X...", "is self-signed");
  check_with_certificate (server, "expired", "-+X...", "has expired");
  check_with_certificate (server, "wrong-host", "-+X...", "another address");
}

static void
test_hangs_up (AgsTestServer *server)
{
  g_autoptr (AgsTestPeer) peer = NULL;
  AgsCheck *check;

  server->certificate = g_tls_certificate_new_from_files (CERTIFICATE_DIR "/valid.pem",
                                                          CERTIFICATE_DIR "/key.pem", NULL);
  aim (server, "https://127.0.0.1");
  fake->outcomes[AGS_FAKE_PING] = AGS_FAKE_HANGS;
  check = start ();
  peer = ags_test_server_accept (server);
  g_assert_false (ags_test_peer_read_request (peer));
  wait_for_step (check, AGS_CHECK_SIGN_IN);
  ags_fake_clock_advance (fake_clock, AGS_ATTEMPT_DEADLINE);
  expect (check, "-++?X.", "no answer in time", "agent is running at this address");
}

static void
test_stalled_handshake (AgsTestServer *server)
{
  AgsCheck *check;

  aim (server, "https://127.0.0.1");
  check = start ();
  wait_for_step (check, AGS_CHECK_ENCRYPTION);
  ags_fake_clock_advance (fake_clock, AGS_ATTEMPT_DEADLINE);
  expect (check, "-+X...", "no answer in time", "certificate");
}

static void
test_refusals (AgsTestServer *server)
{
  aim (server, "http://127.0.0.1");
  fake->outcomes[AGS_FAKE_PING] = AGS_ERROR_AUTH;
  expect (start (), "-+-X..", "Fault", "Sign in again");
  fake->outcomes[AGS_FAKE_PING] = AGS_ERROR_NOT_AN_AGENT;
  expect (start (), "-+-?X.", "Fault", "agent is running at this address");
  fake->outcomes[AGS_FAKE_PING] = AGS_ERROR_SERVER;
  expect (start (), "-+-?X.", "Fault", "agent’s log");
}

static void
test_buffering (AgsTestServer *server)
{
  AgsCheck *check;

  aim (server, "http://127.0.0.1");
  fake->outcomes[AGS_FAKE_OPEN] = AGS_FAKE_HANGS;
  check = start ();
  wait_for_step (check, AGS_CHECK_EVENTS);
  ags_fake_clock_advance (fake_clock, AGS_ATTEMPT_DEADLINE - 1);
  g_assert_true (ags_check_is_running (check));
  ags_fake_clock_advance (fake_clock, 1);
  expect (check, "-+-++X", "do not get through", "buffering");
}

static void
test_no_events (AgsTestServer *server)
{
  aim (server, "http://127.0.0.1");
  expect (ags_check_new (AGS_BACKEND (fake), fake_clock, NULL, FALSE), "-+-++?", NULL, NULL);
  fake->outcomes[AGS_FAKE_OPEN] = AGS_ERROR_UNSUPPORTED;
  expect (start (), "-+-++-", NULL, NULL);
}

static void
test_agent_not_running (AgsTestServer *server)
{
  ags_backend_set_endpoint (AGS_BACKEND (fake), &(AgsEndpoint){ NULL });
  expect (start (), "-X....", "not running", "Start the agent");
}

static void
test_cancelling (AgsTestServer *server)
{
  AgsCheck *check;

  aim (server, "http://127.0.0.1");
  g_assert_finalize_object (start ());

  fake->outcomes[AGS_FAKE_OPEN] = AGS_FAKE_HANGS;
  check = start ();
  wait_for_step (check, AGS_CHECK_EVENTS);
  ags_check_cancel (check);
  ags_fake_clock_advance (fake_clock, AGS_ATTEMPT_DEADLINE);
  expect (check, "-+-++.", NULL, NULL);
}

int
main (int argc, char **argv)
{
  g_autoptr (GTlsDatabase) database = NULL;
  int status;

  ags_test_init (&argc, &argv);
  database = g_tls_file_database_new (CERTIFICATE_DIR "/authority.pem", NULL);
  g_tls_backend_set_default_database (g_tls_backend_get_default (), database);
  fake_clock = ags_fake_clock_new ();
  fake = ags_fake_backend_new (fake_clock);

  ags_test_add ("/check/passes-and-skips-what-does-not-apply", test_healthy);
  ags_test_add ("/check/names-what-is-wrong-with-a-certificate", test_certificates);
  ags_test_add ("/check/hangs-up-before-it-signs-in", test_hangs_up);
  ags_test_add ("/check/a-stalled-handshake-meets-the-deadline", test_stalled_handshake);
  ags_test_add ("/check/tells-sign-in-from-protocol", test_refusals);
  ags_test_add ("/check/names-buffering", test_buffering);
  ags_test_add ("/check/says-when-events-cannot-be-tested", test_no_events);
  ags_test_add ("/check/says-that-our-agent-is-not-running", test_agent_not_running);
  ags_test_add ("/check/cancelling-closes-its-stream", test_cancelling);

  status = g_test_run ();
  g_object_unref (fake);
  g_object_unref (fake_clock);
  return status;
}
