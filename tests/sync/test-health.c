/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ags-fake-backend.h"
#include "ags-fake-clock.h"
#include "ags-test-store.h"
#include "sync/ags-report.h"
#include "sync/ags-wording.h"

#define PASS(milliseconds) ags_fake_clock_advance (f->clock, milliseconds)

typedef struct
{
  AgsClock *clock;
  AgsPolicy *policy;
  AgsFakeBackend *fake;
  AgsStore *store;
  AgsServer *server;
  AgsConnection *connection;
  AgsConversation *conversation;
  AgsOutageLog *log;
} Fixture;

static AgsConversation *
open_session (Fixture *f, const char *id)
{
  AgsConversation *conversation = ags_connection_open (
      f->connection, ags_keyed_list_lookup (ags_server_get_sessions (f->server), id));

  PASS (0);
  return conversation;
}

static void
set_up (Fixture *f, gconstpointer data)
{
  AgsWrite *write = ags_write_new ();

  f->clock = ags_fake_clock_new ();
  f->policy = ags_policy_new ();
  f->fake = ags_fake_backend_new (f->clock);
  f->fake->session_ids = "s t";
  f->store = ags_store_new (g_get_user_data_dir ());
  f->server = ags_server_new (
      &(AgsServerRecord){ (char *) "x", (char *) "fake", (char *) "Fake", AGS_ORIGIN_REMOTE,
                          (char *) "https://me:hush1@agent.invalid:8443/hush2?token=hush3#hush4" });
  ags_fake_clock_set_store (f->clock, f->store);
  ags_write_server (write, f->server);
  g_assert_true (ags_test_commit (f->store, write, NULL));

  f->connection =
      ags_connection_new (f->server, AGS_BACKEND (f->fake), f->store, f->clock, f->policy);
  f->log = ags_connection_get_outages (f->connection);
  g_assert_cmpint (ags_connection_get_silence (f->connection), <, 0);
  ags_connection_start (f->connection);
  PASS (0);
  f->conversation = open_session (f, "s");
  PASS (6000);
}

static void
tear_down (Fixture *f, gconstpointer data)
{
  ags_connection_end (f->connection, FALSE);
  g_assert_finalize_object (f->conversation);
  g_assert_finalize_object (f->connection);
  ags_fake_backend_close (f->fake);
  PASS (0);
  g_object_unref (f->server);
  g_assert_finalize_object (f->store);
  g_assert_finalize_object (f->fake);
  g_assert_finalize_object (f->policy);
  g_assert_finalize_object (f->clock);
}

static guint
count_outages (Fixture *f)
{
  AgsOutage outage;
  guint n = 0;

  while (ags_outage_log_get (f->log, n, &outage))
    n++;
  return n;
}

static AgsOutage
get_newest (Fixture *f)
{
  AgsOutage outage;

  g_assert_true (ags_outage_log_get (f->log, 0, &outage));
  return outage;
}

static void
expect_catch_up (Fixture *f, const char *words)
{
  AgsOutage outage = get_newest (f);
  g_autofree char *described = ags_describe_catch_up (&outage.catch_up);

  g_assert_true (outage.is_over);
  g_assert_cmpstr (described, ==, words);
}

static void
come_back (Fixture *f)
{
  ags_fake_backend_set_down (f->fake, FALSE);
  ags_connection_retry (f->connection);
  PASS (0);
}

static void
test_unseen_drop (Fixture *f, gconstpointer data)
{
  gint64 start = ags_clock_get_date (f->clock);

  g_assert_cmpuint (count_outages (f), ==, 0);
  ags_fake_backend_end_streams (f->fake, AGS_ERROR_DROPPED);
  g_assert_cmpint (ags_conversation_get_notice (f->conversation)->kind, ==, AGS_NOTICE_NONE);
  PASS (3000);

  g_assert_cmpuint (count_outages (f), ==, 1);
  g_assert_cmpint (get_newest (f).date, ==, start);
  g_assert_cmpint (get_newest (f).length, ==, 0);
  g_assert_error (get_newest (f).cause, AGS_ERROR, AGS_ERROR_DROPPED);
  expect_catch_up (f, NULL);
}

static void
test_dying_together (Fixture *f, gconstpointer data)
{
  AgsConversation *other = open_session (f, "t");

  ags_fake_backend_set_down (f->fake, TRUE);
  PASS (20000);
  g_assert_false (get_newest (f).is_over);
  g_assert_cmpint (get_newest (f).length, ==, 20000);
  g_assert_cmpint (ags_connection_get_silence (f->connection), ==, 20000);

  come_back (f);
  PASS (5000);
  g_assert_cmpuint (count_outages (f), ==, 1);
  g_assert_cmpint (get_newest (f).length, ==, 20000);
  g_assert_error (get_newest (f).cause, AGS_ERROR, AGS_ERROR_DROPPED);
  ags_connection_close (f->connection, other);
}

static void
test_letting_go (Fixture *f, gconstpointer data)
{
  AgsConversation *other;

  f->fake->outcomes[AGS_FAKE_OPEN] = AGS_ERROR_SERVER;
  other = open_session (f, "t");
  g_assert_true (ags_outage_log_is_out (f->log));

  ags_connection_close (f->connection, other);
  PASS (1000);
  g_assert_false (ags_outage_log_is_out (f->log));
}

static void
test_not_outages (Fixture *f, gconstpointer data)
{
  ags_connection_wake (f->connection);
  PASS (2000);
  ags_fake_backend_end_streams (f->fake, AGS_ERROR_RESYNC);
  PASS (2000);
  ags_fake_backend_end_streams (f->fake, AGS_ERROR_REFUSED);
  PASS (60000);
  g_assert_cmpuint (count_outages (f), ==, 0);
}

static void
test_bounded (Fixture *f, gconstpointer data)
{
  for (guint i = 0; i < AGS_MAX_OUTAGES + 5; i++)
    {
      PASS (6000);
      ags_fake_backend_end_streams (f->fake, AGS_ERROR_DROPPED);
    }

  g_assert_cmpuint (count_outages (f), ==, AGS_MAX_OUTAGES);
  g_assert_cmpint (get_newest (f).date, ==, ags_clock_get_date (f->clock));
}

static void
test_catch_up (Fixture *f, gconstpointer data)
{
  ags_fake_backend_emit (f->fake,
                         "@e1/completed a:text/done=Old @e2/running b:text/active=Hé "
                         "r1:approval/active=x",
                         NULL);
  ags_fake_backend_set_down (f->fake, TRUE);
  PASS (4000);
  f->fake->snapshot = "@e1/completed a:text/done=Old @e2/running b:text/done=Héllö "
                      "r1:approval/active=x r2:approval/active=y @e3/running c:text/active=Hi";
  come_back (f);
  ags_fake_backend_emit (f->fake, "@e3 c+Live", NULL);

  expect_catch_up (f, "Caught up: 1 new turn, 5 characters of reply, 1 approval");
}

static void
send_prompt (Fixture *f, const char *text)
{
  g_autoptr (GAsyncResult) result = NULL;

  ags_conversation_send_async (f->conversation, text, FALSE, ags_test_keep_result, &result);
  g_assert_true (ags_conversation_send_finish (f->conversation, ags_test_wait (&result), NULL));
  PASS (0);
}

static void
test_held_prompt (Fixture *f, gconstpointer data)
{
  ags_fake_backend_set_down (f->fake, TRUE);
  send_prompt (f, "held");
  come_back (f);
  expect_catch_up (f, "Caught up: 1 message sent");

  ags_fake_backend_emit (f->fake, "@%p/running @%p/completed", NULL);
  send_prompt (f, "later");
  g_assert_cmpuint (ags_fake_backend_count (f->fake, AGS_FAKE_SEND), ==, 2);
  expect_catch_up (f, "Caught up: 1 message sent");
}

static void
test_prompt_that_runs_before_its_answer (Fixture *f, gconstpointer data)
{
  ags_fake_backend_set_down (f->fake, TRUE);
  send_prompt (f, "held");
  ags_fake_backend_set_down (f->fake, FALSE);
  f->fake->outcomes[AGS_FAKE_SEND] = AGS_FAKE_HANGS;
  PASS (5000);
  expect_catch_up (f, NULL);

  ags_fake_backend_emit (f->fake, "@%p/running a:text/active=Hi", NULL);
  expect_catch_up (f, "Caught up: 1 message sent");
}

static void
test_refused_prompt (Fixture *f, gconstpointer data)
{
  ags_fake_backend_set_down (f->fake, TRUE);
  send_prompt (f, "held");
  ags_fake_backend_set_down (f->fake, FALSE);
  f->fake->outcomes[AGS_FAKE_SEND] = AGS_ERROR_REFUSED;
  PASS (5000);

  g_assert_cmpuint (ags_fake_backend_count (f->fake, AGS_FAKE_SEND), ==, 1);
  expect_catch_up (f, NULL);
}

static void
test_report (Fixture *f, gconstpointer data)
{
  g_autofree char *report = NULL;

  ags_fake_backend_end_streams (f->fake, AGS_ERROR_SERVER);
  report = ags_report_write (f->connection, f->policy, "Toolkit 1");

  g_assert_nonnull (strstr (report, "Toolkit 1, GLib 2."));
  g_assert_nonnull (strstr (report, "Address: https://agent.invalid:8443/...\n"));
  g_assert_nonnull (strstr (report, "Internal error. Ongoing\n"));
  g_assert_null (strstr (report, "hush"));
  g_assert_null (strstr (report, get_newest (f).cause->message));
}

static void
test_check_cuts_the_wait_short (Fixture *f, gconstpointer data)
{
  g_autoptr (GSocketListener) listener = g_socket_listener_new ();
  g_autoptr (GSocketAddress) any_port = g_inet_socket_address_new_from_string ("127.0.0.1", 0);
  g_autoptr (GSocketAddress) bound = NULL;
  g_autofree char *address = NULL;
  AgsCheck *check;

  g_assert_true (g_socket_listener_add_address (listener, any_port, G_SOCKET_TYPE_STREAM,
                                                G_SOCKET_PROTOCOL_TCP, NULL, &bound, NULL));
  address = g_socket_connectable_to_string (G_SOCKET_CONNECTABLE (bound));
  ags_backend_set_endpoint (AGS_BACKEND (f->fake), &(AgsEndpoint){ address });
  ags_fake_backend_set_down (f->fake, TRUE);
  PASS (20000);
  ags_fake_backend_set_down (f->fake, FALSE);

  check = ags_connection_check (f->connection);
  while (ags_check_is_running (check))
    g_main_context_iteration (NULL, TRUE);
  PASS (0);
  g_assert_false (ags_outage_log_is_out (f->log));
}

static void
test_policy_applies_at_once (Fixture *f, gconstpointer data)
{
  guint n_pings;

  g_object_set (f->policy, "first-wait", 300.0, "longest-wait", 300.0, NULL);
  ags_fake_backend_set_down (f->fake, TRUE);
  PASS (20000);
  n_pings = ags_fake_backend_count (f->fake, AGS_FAKE_PING);

  g_object_set (f->policy, "longest-wait", 10.0, NULL);
  PASS (0);
  g_assert_cmpuint (ags_fake_backend_count (f->fake, AGS_FAKE_PING), >, n_pings);
  g_assert_cmpint (ags_conversation_get_notice (f->conversation)->kind, ==,
                   AGS_NOTICE_RECONNECTING);

  g_object_set (f->policy, "reconnect", FALSE, NULL);
  g_assert_cmpint (ags_conversation_get_notice (f->conversation)->kind, ==, AGS_NOTICE_GAVE_UP);
}

int
main (int argc, char **argv)
{
  static const struct
  {
    const char *path;
    void (*test) (Fixture *f, gconstpointer data);
  } tests[] = {
    { "/outages/a-drop-with-no-banner-is-listed", test_unseen_drop },
    { "/outages/subscriptions-that-die-together-are-one", test_dying_together },
    { "/outages/one-ends-when-its-session-is-let-go", test_letting_go },
    { "/outages/wake-ups-resyncs-and-one-refused-session-are-none", test_not_outages },
    { "/outages/only-the-newest-are-kept", test_bounded },
    { "/outages/only-what-was-missed-is-counted", test_catch_up },
    { "/outages/a-held-prompt-is-counted-once", test_held_prompt },
    { "/outages/a-prompt-that-runs-before-its-answer-is-counted",
      test_prompt_that_runs_before_its_answer },
    { "/outages/a-refused-prompt-is-not-counted", test_refused_prompt },
    { "/outages/a-check-that-finds-the-server-ends-one", test_check_cuts_the_wait_short },
    { "/report/holds-no-credential-and-no-message", test_report },
    { "/policy/a-change-applies-to-the-wait-under-way", test_policy_applies_at_once },
  };

  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (tests); i++)
    g_test_add (tests[i].path, Fixture, NULL, set_up, tests[i].test, tear_down);

  return g_test_run ();
}
