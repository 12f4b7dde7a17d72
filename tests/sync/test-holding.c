/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Stop means stop: what was queued behind a turn goes only if that went well. */

#include "ags-fake-host.h"
#include "ags-test-conversation.h"

static void
queue_behind_a_turn (Fixture *f)
{
  emit (f, "@a/running");
  submit (f, "Push");
  EXPECT_PROMPT (0, QUEUED);
}

static void
queue_and_fill_the_disk (Fixture *f)
{
  g_autofree char *filler = g_strnfill (100000, 'x');

  queue_behind_a_turn (f);
  ags_test_set_disk_full (f->store, TRUE);
  ags_draft_set_text (ags_conversation_get_draft (f->conversation), filler);
}

static void
assert_goes_only_on_a_click (Fixture *f)
{
  PASS (5000);
  EXPECT_PROMPT (0, HELD);
  crash (f);
  launch (f);
  PASS (5000);
  EXPECT_PROMPT (0, HELD);
  g_assert_null (strstr (f->fake->log->str, "Push"));

  ags_outbox_resend (ags_conversation_get_outbox (f->conversation), get_prompt (f, 0));
  PASS (0);
  g_assert_nonnull (strstr (f->fake->log->str, "Push"));
}

static void
test_bad_ending_holds_the_queue (Fixture *f, gconstpointer ending)
{
  queue_behind_a_turn (f);
  emit (f, ending);
  assert_goes_only_on_a_click (f);
}

static void
test_rejection_that_the_turn_outlives_holds_nothing (Fixture *f, gconstpointer data)
{
  queue_behind_a_turn (f);
  emit (f, "@a t:tool/rejected= x:text/done=Fine @a/completed");
  EXPECT_LOG ("send:Push");
}

static void
test_stop_holds_the_queue_even_if_it_comes_too_late (Fixture *f, gconstpointer data)
{
  queue_behind_a_turn (f);
  ags_conversation_stop (f->conversation);
  emit (f, "@a/completed");
  assert_goes_only_on_a_click (f);
}

static void
test_prompt_written_after_stop_goes (Fixture *f, gconstpointer data)
{
  emit (f, "@a/running");
  ags_conversation_stop (f->conversation);
  submit (f, "Instead");
  emit (f, "@a/cancelled");
  EXPECT_LOG ("stop:a send:Instead");
}

static void
test_turn_that_died_while_we_were_closed_holds_the_queue (Fixture *f, gconstpointer data)
{
  queue_behind_a_turn (f);
  crash (f);
  f->fake->snapshot = "@a/interrupted";
  launch (f);
  assert_goes_only_on_a_click (f);
}

static void
test_prompt_that_only_waited_for_the_connection_goes (Fixture *f, gconstpointer data)
{
  ags_fake_backend_set_down (f->fake, TRUE);
  submit (f, "Push");
  f->fake->snapshot = "@a/failed";
  ags_fake_backend_set_down (f->fake, FALSE);
  PASS (5000);
  EXPECT_LOG ("send:Push");
}

static void
test_refused_prompt_holds_those_behind_it (Fixture *f, gconstpointer data)
{
  ags_fake_backend_set_down (f->fake, TRUE);
  submit (f, "Fix");
  submit (f, "Push");
  ags_fake_backend_set_down (f->fake, FALSE);
  OUTCOME (SEND) = AGS_ERROR_REFUSED;
  PASS (5000);
  EXPECT_PROMPT (0, FAILED);
  EXPECT_PROMPT (1, HELD);
}

static void
test_withdrawal_is_claimed_once_it_is_on_disk (Fixture *f, gconstpointer data)
{
  queue_and_fill_the_disk (f);
  ags_outbox_remove (ags_conversation_get_outbox (f->conversation), get_prompt (f, 0));
  emit (f, "@a/completed");
  PASS (5000);
  EXPECT_PROMPT (0, LEAVING);

  ags_test_set_disk_full (f->store, FALSE);
  PASS (0);
  EXPECT_OUTBOX (0);
  crash (f);
  launch (f);
  EXPECT_OUTBOX (0);
  g_assert_null (strstr (f->fake->log->str, "Push"));
}

static void
test_queue_waits_out_a_full_disk (Fixture *f, gconstpointer data)
{
  queue_and_fill_the_disk (f);
  PASS (1000);
  emit (f, "@a/completed");
  PASS (5000);
  EXPECT_PROMPT (0, QUEUED);
  EXPECT_LOG ("");

  ags_test_set_disk_full (f->store, FALSE);
  PASS (5000);
  EXPECT_LOG ("send:Push");
}

static void
test_prompt_waits_for_its_machine (Fixture *f, gconstpointer outcome)
{
  g_autoptr (AgsFakeHost) host = ags_fake_host_new ();
  gboolean asks = GPOINTER_TO_INT (outcome) == AGS_ERROR_AUTH;

  ags_supervisor_set_host (ags_conversation_get_supervisor (f->conversation), AGS_HOST (host));
  ags_fake_host_bring_up (host);
  ags_fake_host_lose (host, GPOINTER_TO_INT (outcome));
  submit (f, "Push");
  PASS (600000);
  EXPECT_PROMPT (0, WAITING);
  g_assert_cmpuint (ags_fake_backend_count (f->fake, AGS_FAKE_SEND), ==, 0);
  g_assert_cmpint (ags_server_get_state (f->server), ==,
                   asks ? AGS_SERVER_SIGNED_OUT : AGS_SERVER_FAILED);

  ags_fake_host_bring_up (host);
  PASS (0);
  g_assert_cmpuint (ags_fake_backend_count (f->fake, AGS_FAKE_SEND), ==, 1);
  g_assert_cmpint (ags_server_get_state (f->server), ==, AGS_SERVER_ONLINE);
}

#define ADD(name, test, data) g_test_add ("/holding/" name, Fixture, data, set_up, test, tear_down)

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);

  ADD ("after-a-failure", test_bad_ending_holds_the_queue, "@a/failed");
  ADD ("after-a-stop-from-elsewhere", test_bad_ending_holds_the_queue, "@a/cancelled");
  ADD ("after-an-interruption", test_bad_ending_holds_the_queue, "@a/interrupted");
  ADD ("after-a-cut-off", test_bad_ending_holds_the_queue, "@a/cut-off");
  ADD ("after-an-unknown-ending", test_bad_ending_holds_the_queue, "@a/ended");
  ADD ("after-a-rejection", test_bad_ending_holds_the_queue, "@a t:tool/rejected= @a/completed");
  ADD ("after-a-revert", test_bad_ending_holds_the_queue, "-@a");
  ADD ("rejection-that-the-turn-outlives-holds-nothing",
       test_rejection_that_the_turn_outlives_holds_nothing, NULL);
  ADD ("stop-holds-the-queue-even-if-it-comes-too-late",
       test_stop_holds_the_queue_even_if_it_comes_too_late, NULL);
  ADD ("prompt-written-after-stop-goes", test_prompt_written_after_stop_goes, NULL);
  ADD ("turn-that-died-while-we-were-closed-holds-the-queue",
       test_turn_that_died_while_we_were_closed_holds_the_queue, NULL);
  ADD ("prompt-that-only-waited-for-the-connection-goes",
       test_prompt_that_only_waited_for_the_connection_goes, NULL);
  ADD ("prompt-waits-for-the-link", test_prompt_waits_for_its_machine,
       GINT_TO_POINTER (AGS_ERROR_UNREACHABLE));
  ADD ("prompt-waits-for-a-sign-in-to-the-machine", test_prompt_waits_for_its_machine,
       GINT_TO_POINTER (AGS_ERROR_AUTH));
  ADD ("refused-prompt-holds-those-behind-it", test_refused_prompt_holds_those_behind_it, NULL);
  ADD ("withdrawal-is-claimed-once-it-is-on-disk", test_withdrawal_is_claimed_once_it_is_on_disk,
       NULL);
  ADD ("queue-waits-out-a-full-disk", test_queue_waits_out_a_full_disk, NULL);

  return g_test_run ();
}
