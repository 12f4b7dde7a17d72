/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ags-test-subscription.h"

static void
test_waits_climb_the_ladder (Fixture *f, gconstpointer data)
{
  f->server->retry_hint = 3000;
  OUTCOME (OPEN) = AGS_ERROR_SERVER;
  start (f, AGS_ACTIVITY_IDLE);
  PASS (78000);
  EXPECT_WAITS (OPEN, 0, "3000 4500 7500 13500 16500 16500 16500");
}

static void
test_named_wait_is_kept_within_bounds (Fixture *f, gconstpointer data)
{
  g_assert_cmpint (ags_policy_get_wait (f->policy, 0, 0, 0.9), ==, 1000);
  g_assert_cmpint (ags_policy_get_wait (f->policy, 0, 1, 0.9), ==, 250);
  g_assert_cmpint (ags_policy_get_wait (f->policy, 0, 99000, 0.9), ==, 30000);
  g_assert_cmpint (ags_policy_get_wait (f->policy, 999, 0, 1), ==, 30000);

  g_object_set (f->policy, "first-wait", 2.0, "longest-wait", 6.0, NULL);
  g_assert_cmpint (ags_policy_get_wait (f->policy, 0, 0, 1), ==, 2000);
  g_assert_cmpint (ags_policy_get_wait (f->policy, 5, 0, 1), ==, 6000);
}

static void
test_stream_that_was_up_reconnects_at_once (Fixture *f, gconstpointer data)
{
  start (f, AGS_ACTIVITY_IDLE);
  PASS (2000);
  ags_fake_backend_end_streams (f->server, AGS_ERROR_DROPPED);
  PASS (60000);
  EXPECT_WAITS (OPEN, 0, "2000");
  EXPECT_NO_NOTICE_EVER ();
}

static void
test_retry_after_is_obeyed (Fixture *f, gconstpointer data)
{
  f->server->retry_after = 20000;
  OUTCOME (OPEN) = AGS_ERROR_BUSY;
  start (f, AGS_ACTIVITY_RUNNING);
  PASS (5000);
  ags_subscription_wake (f->subscription);
  PASS (15000);
  EXPECT_WAITS (OPEN, 0, "20000");
}

static void
test_listing_uses_the_ladder (Fixture *f, gconstpointer data)
{
  g_autoptr (AgsSubscription) list = subscribe (f, NULL);

  OUTCOME (LIST) = AGS_ERROR_SERVER;
  ags_subscription_start (list);
  PASS (5000);
  EXPECT_WAITS (LIST, 0, "1000 1500 2500");
}

static void
test_delivery_resets_the_ladder (Fixture *f, gconstpointer data)
{
  const char *cursors[] = { "1", "2", "3" };

  f->server->retry_hint = 3000;
  start (f, AGS_ACTIVITY_IDLE);
  for (gsize i = 0; i < G_N_ELEMENTS (cursors); i++)
    {
      ags_fake_backend_emit (f->server, "", cursors[i]);
      ags_fake_backend_end_streams (f->server, AGS_ERROR_DROPPED);
      PASS (3000);
    }

  EXPECT_WAITS (OPEN, 0, "3000 3000 3000");
  g_assert_cmpstr (f->server->log->str, ==, "resume:1 resume:2 resume:3");
}

static void
test_greeting_does_not_reset_it_but_five_seconds_do (Fixture *f, gconstpointer data)
{
  f->server->snapshot = "@a/completed";
  start (f, AGS_ACTIVITY_IDLE);
  for (gint64 wait = 1000; wait <= 1500; wait += 500)
    {
      ags_fake_backend_end_streams (f->server, AGS_ERROR_DROPPED);
      PASS (wait);
    }

  PASS (5000);
  ags_fake_backend_set_down (f->server, TRUE);
  PASS (1500);
  EXPECT_WAITS (PING, 0, "1000 1500 5000 1500");
}

static void
test_server_error_keeps_the_cursor (Fixture *f, gconstpointer data)
{
  ags_subscription_set_cursor (f->subscription, "7");
  OUTCOME (OPEN) = AGS_ERROR_SERVER;
  start (f, AGS_ACTIVITY_IDLE);
  OUTCOME (OPEN) = AGS_FAKE_WORKS;
  PASS (1000);
  g_assert_cmpstr (f->server->log->str, ==, "resume:7 resume:7");
  EXPECT_STATE (STREAMING);
}

static void
test_gone_session_is_asked_for_once (Fixture *f, gconstpointer data)
{
  OUTCOME (OPEN) = AGS_ERROR_GONE;
  start (f, AGS_ACTIVITY_RUNNING);
  PASS (60000);
  ags_subscription_wake (f->subscription);
  PASS (60000);
  EXPECT_CALLS (OPEN, 1);
  EXPECT_CALLS (FETCH, 0);
  EXPECT_CALLS (PING, 1);
  EXPECT_NOTICE (GONE);
}

static void
test_refusal_asks_to_sign_in (Fixture *f, gconstpointer data)
{
  OUTCOME (PING) = AGS_ERROR_AUTH;
  start (f, AGS_ACTIVITY_RUNNING);
  PASS (120000);
  EXPECT_CALLS (PING, 1);
  EXPECT_NOTICE (SIGN_IN);
}

static void
test_unsupported_stream_falls_back_to_fetching (Fixture *f, gconstpointer data)
{
  OUTCOME (OPEN) = AGS_ERROR_UNSUPPORTED;
  f->server->snapshot = "@a/running";
  start (f, AGS_ACTIVITY_IDLE);
  PASS (10000);
  EXPECT_CALLS (OPEN, 1);
  EXPECT_WAITS (FETCH, 0, "5000 5000");
  EXPECT_STATE (UNSUPPORTED);
  ags_test_assert_transcript (f->transcript, "@a/running");
}

static void
test_two_retries_make_three_attempts (Fixture *f, gconstpointer data)
{
  g_object_set (f->policy, "retries", 2, NULL);
  OUTCOME (OPEN) = AGS_ERROR_SERVER;
  start (f, AGS_ACTIVITY_IDLE);
  PASS (2499);
  EXPECT_NOTICE (RECONNECTING);
  g_assert_cmpuint (get_notice (f).attempt, ==, 2);
  PASS (4000);
  EXPECT_CALLS (OPEN, 3);
  EXPECT_NOTICE (GAVE_UP);
  g_assert_cmpstr (get_notice (f).cause, ==, "Fault 5");

  OUTCOME (OPEN) = AGS_FAKE_WORKS;
  ags_subscription_retry (f->subscription);
  PASS (0);
  EXPECT_NOTICE (NONE);
  EXPECT_STATE (STREAMING);
}

static void
test_idle_app_heals_after_an_hour (Fixture *f, gconstpointer data)
{
  guint n_pings;

  start (f, AGS_ACTIVITY_IDLE);
  ags_fake_backend_set_down (f->server, TRUE);
  PASS (200000);
  EXPECT_NOTICE (GAVE_UP);

  n_pings = ags_fake_backend_count (f->server, AGS_FAKE_PING);
  PASS (15000);
  EXPECT_WAITS (PING, n_pings, "5000 5000");
  PASS (3600000);
  n_pings = ags_fake_backend_count (f->server, AGS_FAKE_PING);
  PASS (180000);
  EXPECT_WAITS (PING, n_pings, "60000 60000");

  ags_fake_backend_set_down (f->server, FALSE);
  PASS (60000);
  EXPECT_STATE (STREAMING);
  EXPECT_NOTICE (NONE);
}

static void
test_drop_fails_at_once_when_switched_off (Fixture *f, gconstpointer data)
{
  g_object_set (f->policy, "reconnect", FALSE, NULL);
  start (f, AGS_ACTIVITY_RUNNING);
  ags_fake_backend_end_streams (f->server, AGS_ERROR_DROPPED);
  EXPECT_NOTICE (GAVE_UP);
  PASS (120000);
  EXPECT_CALLS (PING, 1);
  EXPECT_CALLS (FETCH, 0);

  g_object_set (f->policy, "reconnect", TRUE, NULL);
  PASS (5000);
  EXPECT_STATE (STREAMING);
}

static void
test_only_the_end_mark_completes (Fixture *f, gconstpointer data)
{
  start (f, AGS_ACTIVITY_IDLE);
  ags_fake_backend_end_streams (f->server, AGS_ERROR_DROPPED);
  PASS (1000);
  EXPECT_CALLS (OPEN, 2);

  ags_stream_end (f->server->streams->pdata[0], NULL);
  PASS (120000);
  EXPECT_CALLS (OPEN, 2);
  EXPECT_STATE (COMPLETE);
}

static void
test_end_mark_in_mid_turn_is_a_drop (Fixture *f, gconstpointer data)
{
  start (f, AGS_ACTIVITY_RUNNING);
  ags_stream_end (f->server->streams->pdata[0], NULL);
  PASS (1000);
  EXPECT_CALLS (OPEN, 2);
  EXPECT_STATE (STREAMING);
}

static void
test_attempt_has_a_deadline (Fixture *f, gconstpointer data)
{
  OUTCOME (OPEN) = OUTCOME (FETCH) = AGS_FAKE_HANGS;
  start (f, AGS_ACTIVITY_IDLE);
  OUTCOME (OPEN) = AGS_FAKE_WORKS;
  PASS (20000);
  EXPECT_WAITS (OPEN, 0, "15000");
  EXPECT_STATE (STREAMING);
}

static void
test_drop_is_shown_after_a_second (Fixture *f, gconstpointer data)
{
  start (f, AGS_ACTIVITY_RUNNING);
  PASS (2000);
  ags_fake_backend_set_down (f->server, TRUE);
  PASS (999);
  EXPECT_NOTICE (NONE);
  g_assert_true (ags_subscription_is_current (f->subscription));
  g_assert_false (ags_subscription_is_caught_up (f->subscription));
  PASS (1);
  EXPECT_NOTICE (RECONNECTING);
  g_assert_false (ags_subscription_is_current (f->subscription));
}

static void
come_to_rest (Fixture *f, AgsHolding holding)
{
  ags_subscription_set_holding (f->subscription, holding);
  start (f, AGS_ACTIVITY_IDLE);
  ags_stream_end (f->server->streams->pdata[0], NULL);
  EXPECT_STATE (COMPLETE);
}

static void
test_rest_lasts_until_an_execution_is_live (Fixture *f, gconstpointer data)
{
  come_to_rest (f, AGS_HOLDS_HISTORY);
  PASS (600000);
  EXPECT_CALLS (OPEN, 1);
  EXPECT_CALLS (FETCH, 0);

  ags_subscription_set_holding (f->subscription, AGS_HOLDS_LIVE_EXECUTION);
  PASS (0);
  EXPECT_CALLS (OPEN, 2);
  EXPECT_NO_NOTICE_EVER ();
}

static void
test_empty_session_is_polled_until_it_has_history (Fixture *f, gconstpointer data)
{
  guint n_fetches;

  come_to_rest (f, AGS_HOLDS_NOTHING);
  PASS (16000);
  n_fetches = ags_fake_backend_count (f->server, AGS_FAKE_FETCH);
  g_assert_cmpuint (n_fetches, >=, 3);

  ags_subscription_set_holding (f->subscription, AGS_HOLDS_HISTORY);
  PASS (600000);
  EXPECT_CALLS (FETCH, n_fetches);
}

#define ADD(path, test) g_test_add (path, Fixture, NULL, set_up, test, tear_down)

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  ADD ("/retrying/waits-climb-the-ladder", test_waits_climb_the_ladder);
  ADD ("/retrying/named-wait-is-kept-within-bounds", test_named_wait_is_kept_within_bounds);
  ADD ("/retrying/stream-that-was-up-reconnects-at-once",
       test_stream_that_was_up_reconnects_at_once);
  ADD ("/retrying/retry-after-is-obeyed", test_retry_after_is_obeyed);
  ADD ("/retrying/listing-uses-the-ladder", test_listing_uses_the_ladder);
  ADD ("/retrying/delivery-resets-the-ladder", test_delivery_resets_the_ladder);
  ADD ("/retrying/greeting-does-not-reset-it-but-five-seconds-do",
       test_greeting_does_not_reset_it_but_five_seconds_do);
  ADD ("/retrying/server-error-keeps-the-cursor", test_server_error_keeps_the_cursor);
  ADD ("/retrying/gone-session-is-asked-for-once", test_gone_session_is_asked_for_once);
  ADD ("/retrying/refusal-asks-to-sign-in", test_refusal_asks_to_sign_in);
  ADD ("/retrying/unsupported-stream-falls-back-to-fetching",
       test_unsupported_stream_falls_back_to_fetching);
  ADD ("/retrying/two-retries-make-three-attempts", test_two_retries_make_three_attempts);
  ADD ("/retrying/idle-app-heals-after-an-hour", test_idle_app_heals_after_an_hour);
  ADD ("/retrying/drop-fails-at-once-when-switched-off", test_drop_fails_at_once_when_switched_off);
  ADD ("/retrying/only-the-end-mark-completes", test_only_the_end_mark_completes);
  ADD ("/retrying/end-mark-in-mid-turn-is-a-drop", test_end_mark_in_mid_turn_is_a_drop);
  ADD ("/retrying/rest-lasts-until-an-execution-is-live",
       test_rest_lasts_until_an_execution_is_live);
  ADD ("/retrying/empty-session-is-polled-until-it-has-history",
       test_empty_session_is_polled_until_it_has_history);
  ADD ("/retrying/attempt-has-a-deadline", test_attempt_has_a_deadline);
  ADD ("/retrying/drop-is-shown-after-a-second", test_drop_is_shown_after_a_second);

  return g_test_run ();
}
