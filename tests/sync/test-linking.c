/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A server on a host at the end of a link. */

#include "ags-fake-host.h"
#include "ags-test-subscription.h"

static AgsFakeHost *host;

static void
set_up_host (Fixture *f, gconstpointer data)
{
  set_up (f, data);
  host = ags_fake_host_new ();
  ags_supervisor_set_host (f->supervisor, AGS_HOST (host));
}

static void
tear_down_host (Fixture *f, gconstpointer data)
{
  tear_down (f, data);
  g_assert_finalize_object (g_steal_pointer (&host));
}

static void
break_link (Fixture *f, AgsActivity activity, int outcome)
{
  start (f, activity);
  PASS (2000);
  EXPECT_STATE (STREAMING);
  host->n_dials = 0;
  ags_fake_host_lose (host, outcome);
}

static void
test_host_is_reached_first (Fixture *f, gconstpointer data)
{
  g_assert_cmpuint (host->n_dials, ==, 0);
  host->outcome = AGS_FAKE_HANGS;
  start (f, AGS_ACTIVITY_IDLE);
  EXPECT_CALLS (PING, 0);

  ags_fake_host_bring_up (host);
  PASS (0);
  EXPECT_CALLS (PING, 1);
  EXPECT_STATE (STREAMING);
}

static void
test_loss_ends_streams_at_once (Fixture *f, gconstpointer data)
{
  break_link (f, AGS_ACTIVITY_RUNNING, AGS_FAKE_WORKS);
  g_assert_cmpuint (f->server->streams->len, ==, 0);
  g_assert_false (ags_subscription_is_caught_up (f->subscription));

  PASS (0);
  EXPECT_STATE (STREAMING);
  g_assert_cmpuint (host->n_dials, ==, 1);
  EXPECT_NO_NOTICE_EVER ();
}

static void
test_ladder_gives_up_and_heals (Fixture *f, gconstpointer data)
{
  break_link (f, AGS_ACTIVITY_IDLE, AGS_ERROR_UNREACHABLE);
  PASS (1000);
  EXPECT_NOTICE (RECONNECTING);
  g_assert_cmpstr (get_notice (f).cause, ==, "The machine says no.");
  while (ags_subscription_get_state (f->subscription) != AGS_SUBSCRIPTION_FAILED)
    PASS (500);
  g_assert_cmpuint (host->n_dials, ==, 10);
  EXPECT_CALLS (PING, 1);

  host->outcome = AGS_FAKE_WORKS;
  PASS (5000);
  EXPECT_STATE (STREAMING);
}

static void
test_turn_knocks (Fixture *f, gconstpointer data)
{
  break_link (f, AGS_ACTIVITY_RUNNING, AGS_ERROR_UNREACHABLE);
  PASS (20000);
  host->outcome = AGS_FAKE_WORKS;
  PASS (1000);
  EXPECT_STATE (STREAMING);
}

static void
test_new_link_resumes_at_once (Fixture *f, gconstpointer data)
{
  break_link (f, AGS_ACTIVITY_IDLE, AGS_ERROR_UNREACHABLE);
  PASS (40000);
  EXPECT_STATE (RECONNECTING);

  ags_fake_host_bring_up (host);
  PASS (0);
  EXPECT_STATE (STREAMING);
}

static void
test_wake_up_and_silence_reach_the_host (Fixture *f, gconstpointer data)
{
  start (f, AGS_ACTIVITY_RUNNING);
  ags_supervisor_wake (f->supervisor);
  g_assert_cmpuint (host->n_wakes, ==, 1);

  f->server->silent = TRUE;
  PASS (2999);
  g_assert_cmpuint (host->n_checks, ==, 0);
  PASS (1);
  g_assert_cmpuint (host->n_checks, ==, 1);

  ags_fake_backend_end_streams (f->server, AGS_ERROR_TIMED_OUT);
  g_assert_cmpuint (host->n_checks, ==, 2);
}

static void
test_switched_off (Fixture *f, gconstpointer data)
{
  g_object_set (f->policy, "reconnect", FALSE, NULL);
  break_link (f, AGS_ACTIVITY_RUNNING, AGS_FAKE_WORKS);
  EXPECT_NOTICE (GAVE_UP);
  PASS (600000);
  g_assert_cmpuint (host->n_dials, ==, 0);

  ags_fake_host_bring_up (host);
  PASS (0);
  EXPECT_NOTICE (GAVE_UP);
  ags_subscription_retry (f->subscription);
  PASS (0);
  EXPECT_STATE (STREAMING);
}

static void
test_machine_asks_to_sign_in (Fixture *f, gconstpointer data)
{
  break_link (f, AGS_ACTIVITY_RUNNING, AGS_ERROR_AUTH);
  PASS (600000);
  ags_subscription_wake (f->subscription);
  PASS (0);
  EXPECT_NOTICE (MACHINE_SIGN_IN);
  g_assert_cmpstr (get_notice (f).cause, ==, "The machine says no.");
  g_assert_cmpuint (host->n_dials, ==, 1);

  ags_fake_host_bring_up (host);
  PASS (0);
  EXPECT_STATE (STREAMING);
  EXPECT_NOTICE (NONE);
}

static void
test_agent_asks_to_sign_in (Fixture *f, gconstpointer data)
{
  OUTCOME (PING) = AGS_ERROR_AUTH;
  start (f, AGS_ACTIVITY_IDLE);
  EXPECT_NOTICE (SIGN_IN);

  ags_fake_host_lose (host, AGS_FAKE_WORKS);
  EXPECT_NOTICE (SIGN_IN);
  ags_fake_host_bring_up (host);
  PASS (0);
  EXPECT_CALLS (PING, 1);
}

static void
test_refusal_is_final (Fixture *f, gconstpointer data)
{
  break_link (f, AGS_ACTIVITY_RUNNING, AGS_ERROR_REFUSED);
  PASS (600000);
  ags_subscription_wake (f->subscription);
  PASS (0);
  EXPECT_NOTICE (GAVE_UP);
  g_assert_cmpstr (get_notice (f).cause, ==, "The machine says no.");
  g_assert_cmpuint (host->n_dials, ==, 1);
  g_assert_cmpuint (host->n_pardons, ==, 0);

  host->outcome = AGS_FAKE_WORKS;
  ags_subscription_retry (f->subscription);
  PASS (0);
  g_assert_cmpuint (host->n_pardons, ==, 1);
  EXPECT_STATE (STREAMING);
}

/* A server of ours can start only once the link is up. */
static void
test_held_server_still_dials (Fixture *f, gconstpointer data)
{
  host->outcome = AGS_ERROR_UNREACHABLE;
  ags_supervisor_set_held (f->supervisor, TRUE);
  start (f, AGS_ACTIVITY_WAITING);
  PASS (20000);
  EXPECT_NOTICE (RECONNECTING);

  host->outcome = AGS_FAKE_WORKS;
  PASS (1000);
  g_assert_true (host->is_reached);
  PASS (60000);
  EXPECT_CALLS (PING, 0);

  ags_fake_host_lose (host, AGS_FAKE_WORKS);
  PASS (0);
  g_assert_true (host->is_reached);
  ags_supervisor_set_held (f->supervisor, FALSE);
  PASS (0);
  EXPECT_STATE (STREAMING);
}

static void
test_slow_link_shows_but_slow_start_does_not (Fixture *f, gconstpointer data)
{
  g_autoptr (AgsSubscription) later = subscribe (f, NULL);
  AgsNotice notice;

  host->outcome = AGS_FAKE_HANGS;
  ags_supervisor_set_held (f->supervisor, TRUE);
  start (f, AGS_ACTIVITY_IDLE);
  PASS (3000);
  EXPECT_NOTICE (RECONNECTING);

  ags_fake_host_bring_up (host);
  ags_subscription_start (later);
  PASS (30000);
  ags_subscription_get_notice (later, &notice);
  g_assert_cmpint (notice.kind, ==, AGS_NOTICE_NONE);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

#define ADD(path, test)                                                                            \
  g_test_add ("/linking/" path, Fixture, NULL, set_up_host, test, tear_down_host)
  ADD ("host-is-reached-first", test_host_is_reached_first);
  ADD ("loss-ends-streams-at-once", test_loss_ends_streams_at_once);
  ADD ("ladder-gives-up-and-heals", test_ladder_gives_up_and_heals);
  ADD ("turn-knocks", test_turn_knocks);
  ADD ("new-link-resumes-at-once", test_new_link_resumes_at_once);
  ADD ("wake-up-and-silence-reach-the-host", test_wake_up_and_silence_reach_the_host);
  ADD ("switched-off", test_switched_off);
  ADD ("machine-asks-to-sign-in", test_machine_asks_to_sign_in);
  ADD ("agent-asks-to-sign-in", test_agent_asks_to_sign_in);
  ADD ("refusal-is-final", test_refusal_is_final);
  ADD ("held-server-still-dials", test_held_server_still_dials);
  ADD ("slow-link-shows-but-slow-start-does-not", test_slow_link_shows_but_slow_start_does_not);

  return g_test_run ();
}
