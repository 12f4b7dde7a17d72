/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ags-test-subscription.h"

static void
test_not_started_resubscribes_once_then_says_so (Fixture *f, gconstpointer data)
{
  start (f, AGS_ACTIVITY_STARTING);
  f->server->silent = TRUE;
  PASS (19999);
  EXPECT_WAITS (OPEN, 0, "10000");
  EXPECT_NO_NOTICE_EVER ();
  EXPECT_CALLS (FETCH, 0);

  f->server->silent = TRUE;
  PASS (10001);
  EXPECT_NOTICE (NOT_STARTED);
  EXPECT_WAITS (FETCH, 0, "5000 5000");
  PASS (60000);
  EXPECT_CALLS (OPEN, 2);
  EXPECT_CALLS (CHECK, 0);

  ags_subscription_set_activity (f->subscription, AGS_ACTIVITY_RUNNING);
  EXPECT_NOTICE (NONE);
}

static void
test_retry_of_not_started_resubscribes (Fixture *f, gconstpointer data)
{
  start (f, AGS_ACTIVITY_STARTING);
  PASS (20000);
  ags_subscription_retry (f->subscription);
  PASS (0);
  EXPECT_CALLS (OPEN, 3);
  EXPECT_NOTICE (NONE);
}

static void
test_slow_after_a_minute_until_the_next_update (Fixture *f, gconstpointer data)
{
  start (f, AGS_ACTIVITY_RUNNING);
  PASS (30000);
  ags_fake_backend_emit (f->server, "@a/running", NULL);
  PASS (59999);
  EXPECT_NO_NOTICE_EVER ();
  PASS (1);
  EXPECT_NOTICE (SLOW);
  ags_fake_backend_emit (f->server, "@a t:text/active=Hi", NULL);
  EXPECT_NOTICE (NONE);
  EXPECT_CALLS (OPEN, 1);
}

static void
test_waiting_for_the_user_is_not_slow (Fixture *f, gconstpointer data)
{
  start (f, AGS_ACTIVITY_WAITING);
  PASS (600000);
  EXPECT_NO_NOTICE_EVER ();
  EXPECT_CALLS (OPEN, 1);
  EXPECT_CALLS (CHECK, 0);
}

static void
test_missed_heartbeats_are_a_drop (Fixture *f, gconstpointer data)
{
  start (f, AGS_ACTIVITY_IDLE);
  PASS (10000);
  f->server->silent = TRUE;
  PASS (30000);
  EXPECT_WAITS (OPEN, 0, "28000");
}

static void
test_without_heartbeats_it_probes (Fixture *f, gconstpointer data)
{
  g_autoptr (AgsSubscription) probed = NULL;

  ags_backend_set_traits (AGS_BACKEND (f->server), &(AgsTraits){ .heartbeat = 0 });
  probed = subscribe (f, &(AgsTopic){ "s" });

  ags_subscription_start (probed);
  PASS (0);
  f->server->silent = TRUE;
  PASS (45000);
  EXPECT_WAITS (CHECK, 0, "15000 15000");
  EXPECT_CALLS (OPEN, 1);
}

static void
test_silent_stream_is_replaced_within_five_seconds (Fixture *f, gconstpointer data)
{
  start (f, AGS_ACTIVITY_RUNNING);
  f->server->silent = f->server->behind = TRUE;
  PASS (2999);
  EXPECT_CALLS (CHECK, 0);
  PASS (2001);
  EXPECT_CALLS (OPEN, 2);
  EXPECT_NO_NOTICE_EVER ();
}

static void
test_stalled_stream_is_given_time (Fixture *f, gconstpointer data)
{
  start (f, AGS_ACTIVITY_RUNNING);
  f->server->behind = TRUE;
  PASS (4300);
  f->server->behind = FALSE;
  ags_fake_backend_emit (f->server, "@a/running", NULL);
  PASS (20000);
  EXPECT_CALLS (OPEN, 1);
}

static void
test_quiet_stream_is_checked_less_often_and_kept (Fixture *f, gconstpointer data)
{
  start (f, AGS_ACTIVITY_RUNNING);
  PASS (9999);
  EXPECT_WAITS (CHECK, 0, "6000");
  PASS (45000);
  EXPECT_CALLS (OPEN, 1);
  EXPECT_NO_NOTICE_EVER ();
}

static void
test_check_lost_in_an_outage_is_repeated (Fixture *f, gconstpointer data)
{
  start (f, AGS_ACTIVITY_RUNNING);
  f->server->silent = f->server->behind = TRUE;
  OUTCOME (CHECK) = AGS_FAKE_HANGS;
  PASS (4000);
  OUTCOME (CHECK) = AGS_FAKE_WORKS;
  PASS (2000);
  EXPECT_CALLS (OPEN, 2);
}

static void
test_unanswered_checks_thin_out (Fixture *f, gconstpointer data)
{
  start (f, AGS_ACTIVITY_RUNNING);
  f->server->silent = TRUE;
  OUTCOME (CHECK) = AGS_FAKE_HANGS;
  PASS (17000);
  EXPECT_WAITS (CHECK, 0, "2000 4000 6000");
}

static void
test_no_poll_beside_a_healthy_stream (Fixture *f, gconstpointer data)
{
  start (f, AGS_ACTIVITY_RUNNING);
  PASS (120000);
  EXPECT_CALLS (FETCH, 0);
}

static void
test_polls_a_running_turn_after_giving_up (Fixture *f, gconstpointer data)
{
  g_object_set (f->policy, "retries", 0, NULL);
  OUTCOME (OPEN) = AGS_ERROR_SERVER;
  f->server->snapshot = "@a/running";
  start (f, AGS_ACTIVITY_RUNNING);
  PASS (15000);
  EXPECT_WAITS (FETCH, 0, "5000 5000 5000");
  ags_test_assert_transcript (f->transcript, "@a/running");

  ags_subscription_set_activity (f->subscription, AGS_ACTIVITY_IDLE);
  PASS (60000);
  EXPECT_CALLS (FETCH, 4);
}

static void
test_list_without_a_stream_is_polled (Fixture *f, gconstpointer data)
{
  g_autoptr (AgsSubscription) list = subscribe (f, NULL);

  ags_subscription_start (list);
  PASS (15000);
  EXPECT_WAITS (LIST, 0, "5000 5000 5000");
  EXPECT_CALLS (OPEN, 0);
}

static void
test_buffered_stream_is_named_and_fetched_around (Fixture *f, gconstpointer data)
{
  OUTCOME (OPEN) = AGS_FAKE_HANGS;
  f->server->snapshot = "@a/running";
  start (f, AGS_ACTIVITY_RUNNING);
  PASS (3000);
  ags_test_assert_transcript (f->transcript, "@a/running");
  g_assert_true (ags_subscription_is_caught_up (f->subscription));

  PASS (5000);
  f->notices_seen = 0;
  PASS (300000);
  g_assert_cmpuint (f->notices_seen, ==, 1U << AGS_NOTICE_BUFFERED);
  EXPECT_CALLS (FETCH, 62);

  OUTCOME (OPEN) = AGS_FAKE_WORKS;
  PASS (20000);
  EXPECT_STATE (STREAMING);
  g_assert_cmpint (get_notice (f).kind, !=, AGS_NOTICE_BUFFERED);
}

static void
test_mangled_stream_is_named_and_fetched_around (Fixture *f, gconstpointer data)
{
  OUTCOME (OPEN) = AGS_ERROR_FOREIGN;
  f->server->snapshot = "@a/running";
  start (f, AGS_ACTIVITY_IDLE);
  ags_test_assert_transcript (f->transcript, "@a/running");

  PASS (5000);
  f->notices_seen = 0;
  PASS (300000);
  g_assert_cmpuint (f->notices_seen, ==, 1U << AGS_NOTICE_BUFFERED);
  EXPECT_CALLS (FETCH, 62);

  OUTCOME (OPEN) = AGS_FAKE_WORKS;
  PASS (60000);
  EXPECT_STATE (STREAMING);
  EXPECT_NOTICE (NONE);
}

static void
test_stream_overtaken_by_a_fetch_doubles_nothing (Fixture *f, gconstpointer data)
{
  OUTCOME (OPEN) = AGS_FAKE_HANGS;
  f->server->snapshot = "@a/running t:text/active=Once";
  start (f, AGS_ACTIVITY_RUNNING);
  PASS (3000);

  ags_fake_backend_emit (f->server, "@a t+Once", "1");
  ags_test_assert_transcript (f->transcript, "@a/running t:text/active=Once");
  g_assert_cmpstr (f->server->log->str, ==, "resume:fetched");
}

#define ADD(path, test) g_test_add (path, Fixture, NULL, set_up, test, tear_down)

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  ADD ("/silence/not-started-resubscribes-once-then-says-so",
       test_not_started_resubscribes_once_then_says_so);
  ADD ("/silence/retry-of-not-started-resubscribes", test_retry_of_not_started_resubscribes);
  ADD ("/silence/slow-after-a-minute-until-the-next-update",
       test_slow_after_a_minute_until_the_next_update);
  ADD ("/silence/waiting-for-the-user-is-not-slow", test_waiting_for_the_user_is_not_slow);
  ADD ("/silence/missed-heartbeats-are-a-drop", test_missed_heartbeats_are_a_drop);
  ADD ("/silence/without-heartbeats-it-probes", test_without_heartbeats_it_probes);
  ADD ("/silence/silent-stream-is-replaced-within-five-seconds",
       test_silent_stream_is_replaced_within_five_seconds);
  ADD ("/silence/stalled-stream-is-given-time", test_stalled_stream_is_given_time);
  ADD ("/silence/quiet-stream-is-checked-less-often-and-kept",
       test_quiet_stream_is_checked_less_often_and_kept);
  ADD ("/silence/check-lost-in-an-outage-is-repeated", test_check_lost_in_an_outage_is_repeated);
  ADD ("/silence/unanswered-checks-thin-out", test_unanswered_checks_thin_out);
  ADD ("/silence/no-poll-beside-a-healthy-stream", test_no_poll_beside_a_healthy_stream);
  ADD ("/silence/polls-a-running-turn-after-giving-up", test_polls_a_running_turn_after_giving_up);
  ADD ("/silence/list-without-a-stream-is-polled", test_list_without_a_stream_is_polled);
  ADD ("/silence/buffered-stream-is-named-and-fetched-around",
       test_buffered_stream_is_named_and_fetched_around);
  ADD ("/silence/mangled-stream-is-named-and-fetched-around",
       test_mangled_stream_is_named_and_fetched_around);
  ADD ("/silence/stream-overtaken-by-a-fetch-doubles-nothing",
       test_stream_overtaken_by_a_fetch_doubles_nothing);

  return g_test_run ();
}
