/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ags-test-conversation.h"
#include "sync/ags-catalog.h"

static AgsPart *
get_request (Fixture *f, const char *id)
{
  AgsExecution *live = ags_transcript_get_live (ags_conversation_get_transcript (f->conversation));

  return ags_keyed_list_lookup (ags_execution_get_parts (live), id);
}

static void
approve (Fixture *f, const char *id)
{
  ags_controls_answer (ags_conversation_get_controls (f->conversation), get_request (f, id),
                       &(AgsAnswer){ .choice = "yes" });
}

static void
view_new_session (Fixture *f)
{
  g_autoptr (AgsSession) session = ags_session_new ("x", &(AgsSessionRecord){ .id = "new" });

  ags_session_set_presence (session, AGS_SESSION_NOT_CREATED);
  ags_catalog_add (f->server, session, f->store);
  view (f, "new");
}

static void
test_prompt_is_on_disk_before_the_composer_clears (Fixture *f, gconstpointer data)
{
  g_autoptr (AgsStoredSession) stored = NULL;

  ags_fake_backend_set_down (f->fake, TRUE);
  ags_draft_set_text (ags_conversation_get_draft (f->conversation), "Go");
  g_assert_true (try_to_send (f, "Go", NULL));
  EXPECT_PROMPT (0, WAITING);
  g_assert_cmpstr (ags_draft_get_text (ags_conversation_get_draft (f->conversation)), ==, "");

  stored = ags_test_read_session (f->store, f->session);
  g_assert_cmpuint (stored->outbox->len, ==, 1);
  g_assert_cmpstr (stored->draft, ==, "");
}

static void
test_prompt_that_cannot_be_kept_stays_in_the_composer (Fixture *f, gconstpointer data)
{
  g_autofree char *too_long = g_strnfill ((1 << 20) + 1, 'x');
  g_autoptr (GError) error = NULL;

  ags_draft_set_text (ags_conversation_get_draft (f->conversation), "Mine");
  g_assert_false (try_to_send (f, too_long, &error));
  g_assert_error (error, AGS_ERROR, AGS_ERROR_LIMIT);
  g_clear_error (&error);

  ags_test_set_disk_full (f->store, TRUE);
  g_assert_false (try_to_send (f, too_long + 1, &error));
  g_assert_error (error, AGS_STORE_ERROR, AGS_STORE_ERROR_FULL);
  g_assert_cmpstr (ags_draft_get_text (ags_conversation_get_draft (f->conversation)), ==, "Mine");
  EXPECT_OUTBOX (0);
  EXPECT_LOG ("");
}

static void
test_text_and_draft_reach_the_disk_in_half_a_second (Fixture *f, gconstpointer data)
{
  ags_draft_set_text (ags_conversation_get_draft (f->conversation), "Draft");
  ags_fake_backend_emit (f->fake, "@a/running t:text/active=Half", "5");
  PASS (500);
  crash (f);

  ags_fake_backend_set_down (f->fake, TRUE);
  launch (f);
  EXPECT_TRANSCRIPT ("@a/running t:text/active=Half");
  g_assert_cmpstr (ags_draft_get_text (ags_conversation_get_draft (f->conversation)), ==, "Draft");
  g_assert_false (ags_conversation_is_current (f->conversation));
  g_assert_cmpint (ags_session_get_status (f->session), ==, AGS_STATUS_UNKNOWN);

  ags_fake_backend_set_down (f->fake, FALSE);
  PASS (1000);
  EXPECT_LOG ("resume:5");
}

static void
test_history_is_saved_once_the_disk_has_room (Fixture *f, gconstpointer data)
{
  g_autofree char *filler = g_strnfill (100000, 'x');
  g_autofree char *words = g_strconcat ("@a/running t:text/active=", filler, NULL);

  ags_test_set_disk_full (f->store, TRUE);
  emit (f, words);
  PASS (1000);
  ags_test_set_disk_full (f->store, FALSE);
  PASS (5000);
  crash (f);
  launch (f);
  EXPECT_TRANSCRIPT (words);
}

static void
test_prompts_go_in_order_one_turn_at_a_time (Fixture *f, gconstpointer data)
{
  submit (f, "Same");
  submit (f, "Same");
  submit (f, "Withdrawn");
  EXPECT_PROMPT (0, SENT);
  EXPECT_PROMPT (1, QUEUED);

  emit (f, "@%p/running");
  ags_outbox_remove (ags_conversation_get_outbox (f->conversation), get_prompt (f, 1));
  PASS (30000);
  EXPECT_OUTBOX (1);
  EXPECT_LOG ("send:Same");
  g_assert_cmpint (ags_conversation_get_notice (f->conversation)->kind, ==, AGS_NOTICE_NONE);

  emit (f, "@%p/completed");
  emit (f, "@%p/running @%p/completed");
  EXPECT_LOG ("send:Same send:Same");
  EXPECT_OUTBOX (0);
}

static void
test_waiting_prompt_goes_by_itself_after_a_relaunch (Fixture *f, gconstpointer data)
{
  ags_fake_backend_set_down (f->fake, TRUE);
  submit (f, "One");
  submit (f, "Two");
  crash (f);
  launch (f);
  PASS (5000);
  EXPECT_PROMPT (0, WAITING);

  ags_fake_backend_set_down (f->fake, FALSE);
  PASS (1000);
  emit (f, "@%p/running @%p/completed");
  EXPECT_LOG ("send:One send:Two");
}

static void
test_prompt_older_than_an_hour_asks_first (Fixture *f, gconstpointer data)
{
  ags_fake_backend_set_down (f->fake, TRUE);
  submit (f, "Old");
  crash (f);
  PASS (3600001);
  ags_fake_backend_set_down (f->fake, FALSE);
  launch (f);
  EXPECT_PROMPT (0, OVERDUE);
  EXPECT_LOG ("");

  ags_outbox_resend (ags_conversation_get_outbox (f->conversation), get_prompt (f, 0));
  PASS (0);
  EXPECT_LOG ("send:Old");
}

static void
lose_the_answer (Fixture *f, AgsArrival arrival)
{
  OUTCOME (SEND) = AGS_ERROR_DROPPED;
  f->fake->arrival = arrival;
  submit (f, "Go");
  OUTCOME (SEND) = AGS_FAKE_WORKS;
  PASS (5000);
}

static void
test_lost_answer_runs_once (Fixture *f, gconstpointer data)
{
  lose_the_answer (f, AGS_ARRIVAL_YES);
  EXPECT_LOG ("send:Go find:Go");
  EXPECT_PROMPT (0, SENT);
  emit (f, "@untagged/running");
  EXPECT_OUTBOX (0);
}

static void
test_lost_request_is_sent_again (Fixture *f, gconstpointer data)
{
  lose_the_answer (f, AGS_ARRIVAL_NO);
  EXPECT_LOG ("send:Go find:Go send:Go");
}

static void
test_unknowable_outcome_is_left_to_the_user (Fixture *f, gconstpointer data)
{
  lose_the_answer (f, AGS_ARRIVAL_UNKNOWN);
  crash (f);
  launch (f);
  PASS (120000);
  EXPECT_LOG ("send:Go find:Go");
  EXPECT_PROMPT (0, UNCONFIRMED);
}

static void
test_crash_in_mid_send_asks_before_sending (Fixture *f, gconstpointer data)
{
  OUTCOME (SEND) = AGS_FAKE_HANGS;
  f->fake->arrival = AGS_ARRIVAL_YES;
  submit (f, "Go");
  ags_outbox_remove (ags_conversation_get_outbox (f->conversation), get_prompt (f, 0));
  crash (f);
  launch (f);
  PASS (5000);
  EXPECT_LOG ("send:Go find:Go");
}

static void
test_prompt_that_died_with_the_server_is_sent_again (Fixture *f, gconstpointer data)
{
  f->fake->arrival = AGS_ARRIVAL_NO;
  submit (f, "Go");
  ags_fake_backend_end_streams (f->fake, AGS_ERROR_DROPPED);
  PASS (1000);
  EXPECT_LOG ("send:Go find:Go send:Go");
}

static void
test_second_try_is_not_looked_for_by_the_first_receipt (Fixture *f, gconstpointer data)
{
  f->fake->arrival = AGS_ARRIVAL_NO;
  submit (f, "Go");
  g_assert_nonnull (ags_outgoing_get_record (get_prompt (f, 0))->receipt);

  OUTCOME (SEND) = AGS_FAKE_HANGS;
  ags_fake_backend_end_streams (f->fake, AGS_ERROR_DROPPED);
  PASS (1000);
  EXPECT_LOG ("send:Go find:Go send:Go");
  g_assert_null (ags_outgoing_get_record (get_prompt (f, 0))->receipt);
}

static void
test_crash_as_a_turn_begins_keeps_its_prompt (Fixture *f, gconstpointer data)
{
  submit (f, "Go");
  emit (f, "@%p/running p:prompt/done=Go");
  EXPECT_OUTBOX (0);
  crash (f);

  ags_fake_backend_set_down (f->fake, TRUE);
  launch (f);
  g_assert_nonnull (ags_transcript_get_live (ags_conversation_get_transcript (f->conversation)));
}

static void
test_retry_of_not_started_never_resends (Fixture *f, gconstpointer data)
{
  f->fake->arrival = AGS_ARRIVAL_YES;
  submit (f, "Go");
  PASS (20000);
  g_assert_cmpint (ags_conversation_get_notice (f->conversation)->kind, ==, AGS_NOTICE_NOT_STARTED);
  ags_conversation_retry (f->conversation);
  PASS (5000);
  g_assert_cmpuint (ags_fake_backend_count (f->fake, AGS_FAKE_SEND), ==, 1);
}

static void
test_refused_prompt_is_kept_for_retry (Fixture *f, gconstpointer data)
{
  OUTCOME (SEND) = AGS_ERROR_REFUSED;
  submit (f, "Go");
  crash (f);
  launch (f);
  PASS (60000);
  EXPECT_PROMPT (0, FAILED);
  g_assert_cmpstr (ags_outgoing_get_record (get_prompt (f, 0))->problem, ==, "Fault 10");

  OUTCOME (SEND) = AGS_FAKE_WORKS;
  ags_outbox_resend (ags_conversation_get_outbox (f->conversation), get_prompt (f, 0));
  PASS (0);
  EXPECT_LOG ("send:Go send:Go");
}

static void
test_server_that_keeps_failing_a_prompt_is_not_asked_for_ever (Fixture *f, gconstpointer data)
{
  OUTCOME (SEND) = AGS_ERROR_SERVER;
  f->fake->arrival = AGS_ARRIVAL_NO;
  submit (f, "Go");
  PASS (120000);
  EXPECT_LOG ("send:Go find:Go send:Go find:Go send:Go find:Go");
  EXPECT_PROMPT (0, FAILED);
}

static void
test_failed_prompt_that_turns_up_becomes_the_live_turn (Fixture *f, gconstpointer data)
{
  OUTCOME (SEND) = AGS_ERROR_REFUSED;
  submit (f, "Go");
  emit (f, "@%p/running");
  EXPECT_OUTBOX (0);
  g_assert_cmpint (ags_session_get_status (f->session), ==, AGS_STATUS_WORKING);
}

static void
test_failed_creation_keeps_the_prompt (Fixture *f, gconstpointer data)
{
  view_new_session (f);
  OUTCOME (CREATE) = AGS_ERROR_REFUSED;
  submit (f, "Go");
  EXPECT_PROMPT (0, FAILED);

  OUTCOME (CREATE) = AGS_FAKE_WORKS;
  ags_outbox_resend (ags_conversation_get_outbox (f->conversation), get_prompt (f, 0));
  PASS (0);
  EXPECT_LOG ("send:Go");
  g_assert_cmpstr (ags_session_get_title (f->session), ==, "Go");
}

static void
test_session_that_is_slow_to_load_does_not_fail_the_prompt (Fixture *f, gconstpointer data)
{
  view_new_session (f);
  OUTCOME (CREATE) = AGS_ERROR_RESYNC;
  submit (f, "Go");
  PASS (20000);

  OUTCOME (CREATE) = AGS_FAKE_WORKS;
  PASS (20000);
  g_assert_cmpuint (ags_fake_backend_count (f->fake, AGS_FAKE_SEND), ==, 1);
}

static void
test_forgotten_empty_session_does_not_fail_the_prompt (Fixture *f, gconstpointer data)
{
  OUTCOME (SEND) = AGS_ERROR_GONE;
  submit (f, "Go");
  OUTCOME (SEND) = AGS_FAKE_WORKS;
  ags_fake_backend_end_streams (f->fake, AGS_ERROR_GONE);
  PASS (5000);
  g_assert_cmpuint (ags_fake_backend_count (f->fake, AGS_FAKE_CREATE), ==, 1);
  EXPECT_PROMPT (0, SENT);
}

static void
test_expired_token_holds_the_prompt (Fixture *f, gconstpointer data)
{
  OUTCOME (SEND) = AGS_ERROR_AUTH;
  submit (f, "Go");
  PASS (120000);
  EXPECT_LOG ("send:Go");
  EXPECT_PROMPT (0, WAITING);
  g_assert_cmpint (ags_conversation_get_notice (f->conversation)->kind, ==, AGS_NOTICE_SIGN_IN);
  g_assert_cmpint (ags_server_get_state (f->server), ==, AGS_SERVER_SIGNED_OUT);

  OUTCOME (SEND) = AGS_FAKE_WORKS;
  ags_connection_set_secret (f->connection, "new", FALSE);
  PASS (0);
  EXPECT_LOG ("send:Go send:Go");
}

static void
test_stop_in_an_outage_reaches_its_turn (Fixture *f, gconstpointer data)
{
  emit (f, "@a/running");
  ags_fake_backend_set_down (f->fake, TRUE);
  ags_conversation_stop (f->conversation);
  g_assert_true (ags_controls_is_stopping (ags_conversation_get_controls (f->conversation)));
  PASS (3000);

  ags_fake_backend_set_down (f->fake, FALSE);
  PASS (5000);
  EXPECT_LOG ("stop:a");
  emit (f, "@a/cancelled");
  g_assert_false (ags_controls_is_stopping (ags_conversation_get_controls (f->conversation)));
}

static void
test_stop_never_hits_a_later_turn (Fixture *f, gconstpointer data)
{
  emit (f, "@a/running");
  ags_fake_backend_set_down (f->fake, TRUE);
  ags_conversation_stop (f->conversation);
  PASS (3000);

  f->fake->snapshot = "@a/completed @b/running";
  ags_fake_backend_set_down (f->fake, FALSE);
  PASS (5000);
  EXPECT_LOG ("");
  g_assert_false (ags_controls_is_stopping (ags_conversation_get_controls (f->conversation)));
}

static void
test_approval_is_sent_once_and_never_replayed (Fixture *f, gconstpointer data)
{
  emit (f, "@a/running r:approval/active=");
  OUTCOME (ANSWER) = AGS_ERROR_DROPPED;
  approve (f, "r");
  approve (f, "r");
  PASS (5000);
  g_assert_cmpstr (ags_part_get_problem (get_request (f, "r")), ==, "Fault 1");

  f->fake->snapshot = "@a/running s:approval/active=";
  ags_connection_wake (f->connection);
  PASS (5000);
  approve (f, "r");
  PASS (0);
  EXPECT_LOG ("answer:r");
  EXPECT_TRANSCRIPT ("@a/waiting r:approval/cut= s:approval/active=");
}

static void
test_approval_that_the_server_lost_says_so (Fixture *f, gconstpointer data)
{
  emit (f, "@a/running r:approval/active=");
  OUTCOME (ANSWER) = AGS_ERROR_GONE;
  approve (f, "r");
  PASS (0);
  g_assert_cmpuint (f->n_problems, ==, 1);
  EXPECT_TRANSCRIPT ("@a/running r:approval/cut=");
}

static void
test_recovery_settles_on_the_servers_state (Fixture *f, gconstpointer data)
{
  emit (f, "@a/running t:text/active=Half r:approval/active=");
  g_assert_cmpint (ags_session_get_status (f->session), ==, AGS_STATUS_NEEDS_YOU);

  ags_fake_backend_set_down (f->fake, TRUE);
  PASS (1000);
  g_assert_cmpint (ags_session_get_status (f->session), ==, AGS_STATUS_UNKNOWN);
  g_assert_cmpint (ags_server_get_state (f->server), ==, AGS_SERVER_RECONNECTING);

  f->fake->snapshot = "@a/interrupted";
  ags_fake_backend_set_down (f->fake, FALSE);
  PASS (1000);
  EXPECT_TRANSCRIPT ("@a/interrupted t:text/cut=Half r:approval/cut=");
  g_assert_cmpint (ags_session_get_status (f->session), ==, AGS_STATUS_IDLE);
  g_assert_cmpint (ags_server_get_state (f->server), ==, AGS_SERVER_ONLINE);
}

static void
test_end_of_a_turn_lists_sessions_again (Fixture *f, gconstpointer data)
{
  emit (f, "@a/running");
  f->fake->session_ids = "s t";
  emit (f, "@a/completed");
  g_assert_cmpuint (ags_keyed_list_get_size (ags_server_get_sessions (f->server)), ==, 2);
}

static void
test_stale_list_brings_no_deleted_session_back (Fixture *f, gconstpointer data)
{
  AgsKeyedList *sessions = ags_server_get_sessions (f->server);

  f->fake->session_ids = "s t";
  PASS (10000);
  ags_connection_forget (f->connection, ags_keyed_list_lookup (sessions, "t"));
  f->fake->session_ids = "s t u";
  PASS (10000);
  g_assert_nonnull (ags_keyed_list_lookup (sessions, "u"));
  g_assert_null (ags_keyed_list_lookup (sessions, "t"));
}

static void
test_unlisted_session_keeps_its_history_draft_or_pin (Fixture *f, gconstpointer data)
{
  AgsKeyedList *sessions = ags_server_get_sessions (f->server);
  const char *kept[] = { "s", "t", "p" };

  f->fake->session_ids = "s t p u v";
  emit (f, "@a/running x:text/done=Said @a/completed");
  PASS (5000);
  view (f, "t");
  ags_draft_set_text (ags_conversation_get_draft (f->conversation), "Mine");
  ags_session_set_marks (ags_keyed_list_lookup (sessions, "p"),
                         (AgsSessionMarks){ .is_pinned = TRUE });
  view (f, "v");

  OUTCOME (LIST) = AGS_ERROR_SERVER;
  PASS (5000);
  g_assert_cmpuint (ags_keyed_list_get_size (sessions), ==, 5);

  OUTCOME (LIST) = AGS_FAKE_WORKS;
  f->fake->session_ids = "v";
  PASS (10000);
  g_assert_null (ags_keyed_list_lookup (sessions, "u"));
  for (gsize i = 0; i < G_N_ELEMENTS (kept); i++)
    g_assert_cmpint (ags_session_get_presence (ags_keyed_list_lookup (sessions, kept[i])), ==,
                     AGS_SESSION_GONE);

  f->fake->session_ids = "v t";
  PASS (5000);
  g_assert_cmpint (ags_session_get_presence (ags_keyed_list_lookup (sessions, "t")), ==,
                   AGS_SESSION_ON_SERVER);

  OUTCOME (OPEN) = AGS_ERROR_GONE;
  crash (f);
  launch (f);
  EXPECT_TRANSCRIPT ("@a/completed x:text/done=Said");
}

static void
test_turn_of_a_lost_session_is_interrupted (Fixture *f, gconstpointer data)
{
  emit (f, "@a/running x:text/active=Half");
  OUTCOME (OPEN) = AGS_ERROR_GONE;
  ags_fake_backend_end_streams (f->fake, AGS_ERROR_GONE);
  PASS (5000);
  EXPECT_TRANSCRIPT ("@a/interrupted x:text/cut=Half");
  crash (f);
  launch (f);
  EXPECT_TRANSCRIPT ("@a/interrupted x:text/cut=Half");
}

static void
test_session_is_followed_while_it_works (Fixture *f, gconstpointer data)
{
  emit (f, "@a/running");
  view_new_session (f);
  PASS (1000);
  g_assert_cmpuint (f->fake->streams->len, ==, 1);

  emit (f, "@a/completed");
  PASS (1000);
  g_assert_cmpuint (f->fake->streams->len, ==, 0);

  view (f, "s");
  EXPECT_TRANSCRIPT ("@a/completed");
  /* The new session was left with nothing in it. */
  g_assert_null (ags_keyed_list_lookup (ags_server_get_sessions (f->server), "new"));
}

#define ADD(path, test) g_test_add (path, Fixture, NULL, set_up, test, tear_down)

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);

  ADD ("/conversation/prompt-is-on-disk-before-the-composer-clears",
       test_prompt_is_on_disk_before_the_composer_clears);
  ADD ("/conversation/prompt-that-cannot-be-kept-stays-in-the-composer",
       test_prompt_that_cannot_be_kept_stays_in_the_composer);
  ADD ("/conversation/text-and-draft-reach-the-disk-in-half-a-second",
       test_text_and_draft_reach_the_disk_in_half_a_second);
  ADD ("/conversation/history-is-saved-once-the-disk-has-room",
       test_history_is_saved_once_the_disk_has_room);
  ADD ("/conversation/prompts-go-in-order-one-turn-at-a-time",
       test_prompts_go_in_order_one_turn_at_a_time);
  ADD ("/conversation/waiting-prompt-goes-by-itself-after-a-relaunch",
       test_waiting_prompt_goes_by_itself_after_a_relaunch);
  ADD ("/conversation/prompt-older-than-an-hour-asks-first",
       test_prompt_older_than_an_hour_asks_first);
  ADD ("/conversation/lost-answer-runs-once", test_lost_answer_runs_once);
  ADD ("/conversation/lost-request-is-sent-again", test_lost_request_is_sent_again);
  ADD ("/conversation/unknowable-outcome-is-left-to-the-user",
       test_unknowable_outcome_is_left_to_the_user);
  ADD ("/conversation/crash-in-mid-send-asks-before-sending",
       test_crash_in_mid_send_asks_before_sending);
  ADD ("/conversation/prompt-that-died-with-the-server-is-sent-again",
       test_prompt_that_died_with_the_server_is_sent_again);
  ADD ("/conversation/second-try-is-not-looked-for-by-the-first-receipt",
       test_second_try_is_not_looked_for_by_the_first_receipt);
  ADD ("/conversation/crash-as-a-turn-begins-keeps-its-prompt",
       test_crash_as_a_turn_begins_keeps_its_prompt);
  ADD ("/conversation/retry-of-not-started-never-resends", test_retry_of_not_started_never_resends);
  ADD ("/conversation/refused-prompt-is-kept-for-retry", test_refused_prompt_is_kept_for_retry);
  ADD ("/conversation/server-that-keeps-failing-a-prompt-is-not-asked-for-ever",
       test_server_that_keeps_failing_a_prompt_is_not_asked_for_ever);
  ADD ("/conversation/failed-prompt-that-turns-up-becomes-the-live-turn",
       test_failed_prompt_that_turns_up_becomes_the_live_turn);
  ADD ("/conversation/failed-creation-keeps-the-prompt", test_failed_creation_keeps_the_prompt);
  ADD ("/conversation/session-that-is-slow-to-load-does-not-fail-the-prompt",
       test_session_that_is_slow_to_load_does_not_fail_the_prompt);
  ADD ("/conversation/forgotten-empty-session-does-not-fail-the-prompt",
       test_forgotten_empty_session_does_not_fail_the_prompt);
  ADD ("/conversation/expired-token-holds-the-prompt", test_expired_token_holds_the_prompt);
  ADD ("/conversation/stop-in-an-outage-reaches-its-turn", test_stop_in_an_outage_reaches_its_turn);
  ADD ("/conversation/stop-never-hits-a-later-turn", test_stop_never_hits_a_later_turn);
  ADD ("/conversation/approval-is-sent-once-and-never-replayed",
       test_approval_is_sent_once_and_never_replayed);
  ADD ("/conversation/approval-that-the-server-lost-says-so",
       test_approval_that_the_server_lost_says_so);
  ADD ("/conversation/recovery-settles-on-the-servers-state",
       test_recovery_settles_on_the_servers_state);
  ADD ("/conversation/end-of-a-turn-lists-sessions-again", test_end_of_a_turn_lists_sessions_again);
  ADD ("/conversation/stale-list-brings-no-deleted-session-back",
       test_stale_list_brings_no_deleted_session_back);
  ADD ("/conversation/unlisted-session-keeps-its-history-draft-or-pin",
       test_unlisted_session_keeps_its_history_draft_or_pin);
  ADD ("/conversation/turn-of-a-lost-session-is-interrupted",
       test_turn_of_a_lost_session_is_interrupted);
  ADD ("/conversation/session-is-followed-while-it-works", test_session_is_followed_while_it_works);

  return g_test_run ();
}
