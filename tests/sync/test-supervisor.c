/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ags-test-subscription.h"

static GPtrArray *
start_others (Fixture *f, guint n)
{
  GPtrArray *others = g_ptr_array_new_with_free_func (g_object_unref);

  for (guint i = 0; i < n; i++)
    {
      g_ptr_array_add (others, subscribe (f, &(AgsTopic){ "other" }));
      ags_subscription_start (others->pdata[i]);
    }

  start (f, AGS_ACTIVITY_IDLE);
  PASS (2000);
  return others;
}

static void
end_one_stream (Fixture *f, AgsError code)
{
  g_autoptr (GError) error = g_error_new_literal (AGS_ERROR, code, "Ended");

  ags_stream_end (f->server->streams->pdata[0], error);
}

static void
test_many_deaths_make_one_reconnect (Fixture *f, gconstpointer data)
{
  g_autoptr (GPtrArray) others = start_others (f, 9);

  EXPECT_CALLS (PING, 1);
  ags_fake_backend_end_streams (f->server, AGS_ERROR_DROPPED);
  PASS (0);
  EXPECT_CALLS (PING, 2);
  EXPECT_CALLS (OPEN, 20);
  g_assert_cmpuint (f->server->streams->len, ==, others->len + 1);
}

static void
test_late_failure_of_the_old_connection_makes_none (Fixture *f, gconstpointer data)
{
  g_autoptr (GPtrArray) others = start_others (f, 1);

  end_one_stream (f, AGS_ERROR_DROPPED);
  PASS (0);
  EXPECT_CALLS (PING, 2);
  /* The stream that still delivered was left alone. */
  EXPECT_CALLS (OPEN, others->len + 2);

  end_one_stream (f, AGS_ERROR_DROPPED);
  PASS (5000);
  EXPECT_CALLS (PING, 2);
  EXPECT_CALLS (OPEN, 4);
}

static void
test_resubscribing_does_not_cancel_the_recovery (Fixture *f, gconstpointer data)
{
  g_autoptr (GPtrArray) others = start_others (f, 2);

  OUTCOME (PING) = AGS_FAKE_HANGS;
  ags_fake_backend_end_streams (f->server, AGS_ERROR_DROPPED);
  PASS (100);
  ags_subscription_stop (others->pdata[0]);
  ags_subscription_start (others->pdata[0]);
  PASS (100);
  EXPECT_CALLS (PING, 2);

  ags_fake_backend_release (f->server, NULL);
  PASS (0);
  g_assert_cmpuint (f->server->streams->len, ==, 3);
}

static void
test_one_resource_never_reconnects_the_server (Fixture *f, gconstpointer data)
{
  g_autoptr (GPtrArray) others = start_others (f, 2);

  end_one_stream (f, AGS_ERROR_GONE);
  end_one_stream (f, AGS_ERROR_RESYNC);
  PASS (249);
  EXPECT_CALLS (OPEN, others->len + 1);
  PASS (1);
  EXPECT_CALLS (OPEN, 4);
  EXPECT_CALLS (PING, 1);
}

static void
test_endless_resyncing_climbs_the_ladder (Fixture *f, gconstpointer data)
{
  OUTCOME (OPEN) = AGS_ERROR_RESYNC;
  start (f, AGS_ACTIVITY_IDLE);
  PASS (4000);
  EXPECT_WAITS (OPEN, 0, "250 250 250 1000 1500");
}

static void
test_knocks_end_a_short_outage_within_a_second (Fixture *f, gconstpointer data)
{
  f->server->retry_hint = 3000;
  start (f, AGS_ACTIVITY_RUNNING);
  PASS (2900);
  ags_fake_backend_set_down (f->server, TRUE);
  PASS (14000);
  /* Knocks are not attempts. */
  g_assert_cmpuint (get_notice (f).attempt, ==, 4);

  ags_fake_backend_set_down (f->server, FALSE);
  PASS (1000);
  EXPECT_STATE (STREAMING);
}

static void
test_knocking_lasts_thirty_seconds (Fixture *f, gconstpointer data)
{
  guint n_pings;

  start (f, AGS_ACTIVITY_RUNNING);
  ags_fake_backend_set_down (f->server, TRUE);
  PASS (31000);
  n_pings = ags_fake_backend_count (f->server, AGS_FAKE_PING);
  g_assert_cmpuint (n_pings, >=, 30);
  PASS (15000);
  g_assert_cmpuint (ags_fake_backend_count (f->server, AGS_FAKE_PING), <=, n_pings + 1);
}

static void
test_no_knocks_when_idle_or_answered (Fixture *f, gconstpointer data)
{
  OUTCOME (PING) = AGS_ERROR_UNREACHABLE;
  start (f, AGS_ACTIVITY_IDLE);
  PASS (5000);
  EXPECT_WAITS (PING, 0, "1000 1500 2500");

  OUTCOME (PING) = AGS_ERROR_SERVER;
  ags_subscription_set_activity (f->subscription, AGS_ACTIVITY_RUNNING);
  PASS (4500);
  EXPECT_WAITS (PING, 3, "1000 3500");
}

static void
test_knock_overtakes_a_stuck_attempt (Fixture *f, gconstpointer data)
{
  OUTCOME (PING) = AGS_FAKE_HANGS;
  start (f, AGS_ACTIVITY_RUNNING);
  PASS (4000);
  EXPECT_NOTICE (RECONNECTING);
  OUTCOME (PING) = AGS_FAKE_WORKS;
  PASS (1000);
  EXPECT_STATE (STREAMING);
}

static void
test_wake_cuts_a_wait_short (Fixture *f, gconstpointer data)
{
  ags_fake_backend_set_down (f->server, TRUE);
  start (f, AGS_ACTIVITY_IDLE);
  PASS (20000);
  ags_fake_backend_set_down (f->server, FALSE);
  ags_subscription_wake (f->subscription);
  PASS (0);
  EXPECT_STATE (STREAMING);
}

static void
test_wakes_coalesce_and_find_a_missed_turn (Fixture *f, gconstpointer data)
{
  start (f, AGS_ACTIVITY_IDLE);
  PASS (5000);
  f->server->snapshot = "@missed/completed";
  for (guint i = 0; i < 3; i++)
    {
      ags_subscription_wake (f->subscription);
      PASS (10);
    }

  ags_test_assert_transcript (f->transcript, "@missed/completed");
  EXPECT_CALLS (OPEN, 2);
  EXPECT_NO_NOTICE_EVER ();
}

static void
test_wake_in_mid_turn_replaces_only_a_dead_stream (Fixture *f, gconstpointer data)
{
  start (f, AGS_ACTIVITY_RUNNING);
  PASS (1000);
  ags_subscription_wake (f->subscription);
  PASS (1000);
  EXPECT_CALLS (OPEN, 1);

  f->server->behind = TRUE;
  ags_subscription_wake (f->subscription);
  PASS (500);
  EXPECT_CALLS (OPEN, 2);
}

static void
test_late_timer_is_a_wake_up (Fixture *f, gconstpointer data)
{
  g_signal_connect_object (f->clock, "woke", G_CALLBACK (ags_subscription_wake), f->subscription,
                           G_CONNECT_SWAPPED);
  start (f, AGS_ACTIVITY_IDLE);
  ags_fake_clock_sleep (f->clock, 10000 + 1999);
  EXPECT_CALLS (OPEN, 1);
  ags_fake_clock_sleep (f->clock, 8000 + 2000);
  EXPECT_CALLS (OPEN, 2);
}

static void
test_being_continued_is_a_wake_up (Fixture *f, gconstpointer data)
{
  g_autoptr (AgsClock) real_clock = ags_clock_new ();

  g_signal_connect_object (real_clock, "woke", G_CALLBACK (ags_subscription_wake), f->subscription,
                           G_CONNECT_SWAPPED);
  start (f, AGS_ACTIVITY_IDLE);
  PASS (1000);
  g_assert_no_errno (raise (SIGCONT));
  PASS (0);
  EXPECT_CALLS (OPEN, 2);
}

#define ADD(path, test) g_test_add (path, Fixture, NULL, set_up, test, tear_down)

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  ADD ("/supervisor/many-deaths-make-one-reconnect", test_many_deaths_make_one_reconnect);
  ADD ("/supervisor/late-failure-of-the-old-connection-makes-none",
       test_late_failure_of_the_old_connection_makes_none);
  ADD ("/supervisor/resubscribing-does-not-cancel-the-recovery",
       test_resubscribing_does_not_cancel_the_recovery);
  ADD ("/supervisor/one-resource-never-reconnects-the-server",
       test_one_resource_never_reconnects_the_server);
  ADD ("/supervisor/endless-resyncing-climbs-the-ladder", test_endless_resyncing_climbs_the_ladder);
  ADD ("/supervisor/knocks-end-a-short-outage-within-a-second",
       test_knocks_end_a_short_outage_within_a_second);
  ADD ("/supervisor/knocking-lasts-thirty-seconds", test_knocking_lasts_thirty_seconds);
  ADD ("/supervisor/no-knocks-when-idle-or-answered", test_no_knocks_when_idle_or_answered);
  ADD ("/supervisor/knock-overtakes-a-stuck-attempt", test_knock_overtakes_a_stuck_attempt);
  ADD ("/supervisor/wake-cuts-a-wait-short", test_wake_cuts_a_wait_short);
  ADD ("/supervisor/wakes-coalesce-and-find-a-missed-turn",
       test_wakes_coalesce_and_find_a_missed_turn);
  ADD ("/supervisor/wake-in-mid-turn-replaces-only-a-dead-stream",
       test_wake_in_mid_turn_replaces_only_a_dead_stream);
  ADD ("/supervisor/late-timer-is-a-wake-up", test_late_timer_is_a_wake_up);
  ADD ("/supervisor/being-continued-is-a-wake-up", test_being_continued_is_a_wake_up);

  return g_test_run ();
}
