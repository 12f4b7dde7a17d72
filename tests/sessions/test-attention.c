/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "../sync/ags-fake-clock.h"
#include "sync/sessions/ags-attention.h"

typedef struct
{
  AgsClock *clock;
  AgsKeyedList *servers;
  AgsServer *server;
  AgsSession *session;
  AgsAttention *attention;
  GString *log;
} Fixture;

#define BECOME(status) ags_session_set_status (f->session, AGS_STATUS_##status)
#define EXPECT(signals, unread, needy)                                                             \
  G_STMT_START                                                                                     \
  {                                                                                                \
    g_assert_cmpstr (f->log->str, ==, signals);                                                    \
    g_assert_cmpint (ags_session_get_marks (f->session).is_unread, ==, unread);                    \
    g_assert_cmpuint (g_list_model_get_n_items (ags_attention_get_needy (f->attention)), ==,       \
                      needy);                                                                      \
    g_string_truncate (f->log, 0);                                                                 \
  }                                                                                                \
  G_STMT_END

static void
alert_cb (GString *log)
{
  g_string_append (log, "+");
}

static void
withdraw_cb (GString *log)
{
  g_string_append (log, "-");
}

static void
launch (Fixture *f)
{
  g_clear_object (&f->attention);
  BECOME (UNKNOWN);
  f->attention = ags_attention_new (f->servers, f->clock);
  g_signal_connect_swapped (f->attention, "alert", G_CALLBACK (alert_cb), f->log);
  g_signal_connect_swapped (f->attention, "withdraw", G_CALLBACK (withdraw_cb), f->log);
}

static void
set_up (Fixture *f, gconstpointer data)
{
  f->clock = ags_fake_clock_new ();
  f->log = g_string_new (NULL);
  f->servers = ags_keyed_list_new (AGS_TYPE_SERVER, (AgsKeyFunc) ags_server_get_id);
  f->server = ags_server_new (&(AgsServerRecord){ .id = (char *) "server" });
  f->session = ags_session_new ("server", &(AgsSessionRecord){ .id = "s", .updated_at = 1 });
  ags_keyed_list_append (f->servers, f->server);
  launch (f);
  ags_keyed_list_append (ags_server_get_sessions (f->server), f->session);
  ags_fake_clock_advance (f->clock, 60000);
}

static void
tear_down (Fixture *f, gconstpointer data)
{
  g_assert_finalize_object (f->attention);
  g_assert_finalize_object (f->servers);
  g_assert_finalize_object (f->server);
  g_assert_finalize_object (f->session);
  g_assert_finalize_object (f->clock);
  g_string_free (f->log, TRUE);
}

static void
test_request_alerts_once (Fixture *f, gconstpointer data)
{
  BECOME (NEEDS_YOU);
  EXPECT ("+", TRUE, 1);

  BECOME (UNKNOWN);
  EXPECT ("", TRUE, 0);
  BECOME (NEEDS_YOU);
  launch (f);
  BECOME (NEEDS_YOU);
  EXPECT ("", TRUE, 1);

  BECOME (WORKING);
  EXPECT ("-", TRUE, 0);
  BECOME (IDLE);
  EXPECT ("+", TRUE, 0);
}

static void
test_nothing_in_view_alerts (Fixture *f, gconstpointer data)
{
  ags_attention_set_in_view (f->attention, f->session);
  BECOME (NEEDS_YOU);
  EXPECT ("", FALSE, 1);
  BECOME (FAILED);
  ags_attention_set_in_view (f->attention, NULL);
  EXPECT ("-", FALSE, 0);
}

static void
test_the_inbox_in_view_stands_for_alerts (Fixture *f, gconstpointer data)
{
  ags_attention_set_inbox_in_view (f->attention, TRUE);
  BECOME (NEEDS_YOU);
  EXPECT ("", TRUE, 1);
  BECOME (IDLE);
  EXPECT ("-+", TRUE, 0);
}

static void
test_failure_lasts_until_seen (Fixture *f, gconstpointer data)
{
  BECOME (WORKING);
  BECOME (FAILED);
  launch (f);
  BECOME (IDLE);
  EXPECT ("+", TRUE, 1);

  ags_attention_set_in_view (f->attention, f->session);
  EXPECT ("-", FALSE, 0);
}

static void
test_old_failure_is_no_news (Fixture *f, gconstpointer data)
{
  BECOME (FAILED);
  EXPECT ("", FALSE, 0);
}

static void
test_lagging_list_repeats_nothing (Fixture *f, gconstpointer data)
{
  for (guint i = 0; i < 2; i++)
    {
      BECOME (WORKING);
      BECOME (IDLE);
    }
  EXPECT ("+", TRUE, 0);

  BECOME (WORKING);
  ags_fake_clock_advance (f->clock, 60000);
  BECOME (IDLE);
  EXPECT ("+", TRUE, 0);
}

static void
test_missed_turn_is_unread (Fixture *f, gconstpointer data)
{
  BECOME (IDLE);
  ags_session_update (f->session, &(AgsSessionRecord){ .title = "Renamed", .updated_at = 2 });
  EXPECT ("", FALSE, 0);

  ags_fake_clock_advance (f->clock, 60000);
  ags_session_update (f->session, &(AgsSessionRecord){ .updated_at = 3 });
  EXPECT ("", TRUE, 0);
}

static void
test_removal_withdraws (Fixture *f, gconstpointer data)
{
  BECOME (NEEDS_YOU);
  ags_keyed_list_remove (f->servers, f->server);
  EXPECT ("+-", TRUE, 0);
}

#define ADD(path, test) g_test_add (path, Fixture, NULL, set_up, test, tear_down)

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  ADD ("/attention/request-alerts-once", test_request_alerts_once);
  ADD ("/attention/nothing-in-view-alerts", test_nothing_in_view_alerts);
  ADD ("/attention/inbox-in-view", test_the_inbox_in_view_stands_for_alerts);
  ADD ("/attention/failure-lasts-until-seen", test_failure_lasts_until_seen);
  ADD ("/attention/old-failure-is-no-news", test_old_failure_is_no_news);
  ADD ("/attention/lagging-list-repeats-nothing", test_lagging_list_repeats_nothing);
  ADD ("/attention/missed-turn-is-unread", test_missed_turn_is_unread);
  ADD ("/attention/removal-withdraws", test_removal_withdraws);

  return g_test_run ();
}
