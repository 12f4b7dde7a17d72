/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ags-test-conversation.h"
#include "backends/ags-protocols.h"
#include "sync/conversation/ags-compaction.h"

#define ADD(path, test) g_test_add (path, Fixture, NULL, set_up, test, tear_down)
#define EXPECT_ATTACHED(n)                                                                         \
  g_assert_cmpuint (ags_draft_get_attachments (ags_conversation_get_draft (f->conversation))->len, \
                    ==, n)
#define EXPECT_MODE(value)                                                                         \
  g_assert_cmpstr (                                                                                \
      ags_agent_setup_get_option (ags_conversation_get_setup (f->conversation), "mode"), ==,       \
      value)

static gboolean
attach (Fixture *f, const char *name, const char *text)
{
  g_autoptr (GBytes) bytes = g_bytes_new (text, strlen (text));
  g_autoptr (GAsyncResult) result = NULL;
  gboolean attached;

  ags_draft_attach_bytes_async (ags_conversation_get_draft (f->conversation), name, bytes,
                                ags_test_keep_result, &result);
  attached = ags_draft_attach_finish (ags_conversation_get_draft (f->conversation),
                                      ags_test_wait (&result), NULL);
  PASS (0);
  return attached;
}

static void
steer (Fixture *f, const char *text)
{
  g_autoptr (GAsyncResult) result = NULL;

  ags_conversation_send_async (f->conversation, text, TRUE, ags_test_keep_result, &result);
  g_assert_true (ags_conversation_send_finish (f->conversation, ags_test_wait (&result), NULL));
  PASS (0);
}

static void
relaunch (Fixture *f)
{
  crash (f);
  launch (f);
}

static void
test_attachments_stay_with_the_draft (Fixture *f, gconstpointer data)
{
  attach (f, "a", "1");
  attach (f, "b", "2");
  attach (f, "c", "3");
  g_assert_false (attach (f, "garbled", "\x81"));
  ags_draft_detach (
      ags_conversation_get_draft (f->conversation),
      ags_draft_get_attachments (ags_conversation_get_draft (f->conversation))->pdata[1]);
  ags_draft_set_text (ags_conversation_get_draft (f->conversation), "");
  g_assert_true (ags_session_get_has_draft (f->session));

  relaunch (f);
  g_assert_true (ags_session_get_has_draft (f->session));
  submit (f, "Go");
  EXPECT_LOG ("send:Go a:1 c:3");
  g_assert_false (ags_session_get_has_draft (f->session));
  relaunch (f);
  EXPECT_ATTACHED (0);
}

static void
test_attachments_stay_with_their_prompt (Fixture *f, gconstpointer data)
{
  ags_fake_backend_set_down (f->fake, TRUE);
  attach (f, "a", "1");
  submit (f, "One");
  attach (f, "b", "2");
  relaunch (f);
  EXPECT_ATTACHED (1);

  ags_fake_backend_set_down (f->fake, FALSE);
  OUTCOME (SEND) = AGS_ERROR_REFUSED;
  PASS (1000);
  EXPECT_PROMPT (0, FAILED);
  relaunch (f);
  ags_outbox_resend (ags_conversation_get_outbox (f->conversation), get_prompt (f, 0));
  PASS (0);
  EXPECT_LOG ("send:One a:1 send:One a:1");

  ags_draft_attach_again (ags_conversation_get_draft (f->conversation),
                          ags_outgoing_get_record (get_prompt (f, 0))->attachments);
  ags_outbox_remove (ags_conversation_get_outbox (f->conversation), get_prompt (f, 0));
  relaunch (f);
  g_string_truncate (f->fake->log, 0);
  submit (f, "Two");
  EXPECT_LOG ("send:Two a:1 b:2");
}

static void
test_attachments_stay_when_the_disk_is_full (Fixture *f, gconstpointer data)
{
  g_autofree char *filler = g_strnfill (500000, 'x');

  attach (f, "a", "1");
  ags_test_set_disk_full (f->store, TRUE);
  g_assert_false (try_to_send (f, filler, NULL));
  EXPECT_ATTACHED (1);

  ags_test_set_disk_full (f->store, FALSE);
  relaunch (f);
  EXPECT_ATTACHED (1);
  EXPECT_OUTBOX (0);
}

static void
test_a_prompt_takes_twenty_attachments (Fixture *f, gconstpointer data)
{
  for (guint i = 0; i < 20; i++)
    g_assert_true (attach (f, "a", "1"));
  g_assert_false (attach (f, "a", "1"));
  EXPECT_ATTACHED (20);
}

static void
test_steering_goes_ahead_of_the_queue (Fixture *f, gconstpointer data)
{
  f->fake->receipt = "a";
  emit (f, "@a/running");
  submit (f, "Later");
  submit (f, "Sooner");
  steer (f, "Now");
  ags_outbox_steer (ags_conversation_get_outbox (f->conversation), get_prompt (f, 1));
  PASS (0);
  EXPECT_LOG ("steer:Now");
  EXPECT_PROMPT (2, SENT);

  emit (f, "@a/running %p:prompt/done=Now");
  emit (f, "@a/running %p:prompt/done=Sooner");
  EXPECT_OUTBOX (1);
  EXPECT_LOG ("steer:Now steer:Sooner");

  f->fake->receipt = NULL;
  emit (f, "@a/completed");
  EXPECT_LOG ("steer:Now steer:Sooner send:Later");
}

static void
test_steering_may_become_a_turn (Fixture *f, gconstpointer data)
{
  emit (f, "@a/running");
  steer (f, "Now");
  emit (f, "@%p/pending");
  EXPECT_OUTBOX (0);
  emit (f, "@a/completed @%p/completed");
  steer (f, "Idle");
  EXPECT_LOG ("steer:Now send:Idle");
}

static void
test_steering_in_doubt_is_not_repeated (Fixture *f, gconstpointer data)
{
  emit (f, "@a/running");
  OUTCOME (SEND) = AGS_FAKE_HANGS;
  f->fake->arrival = AGS_ARRIVAL_YES;
  steer (f, "Now");
  relaunch (f);
  PASS (5000);
  EXPECT_PROMPT (0, SENT);
  emit (f, "@a/running %p:prompt/done=Now");
  EXPECT_OUTBOX (0);
  EXPECT_LOG ("steer:Now find:Now");
}

static void
test_steering_that_its_turn_dropped_goes_again (Fixture *f, gconstpointer data)
{
  f->fake->receipt = "a";
  f->fake->arrival = AGS_ARRIVAL_NO;
  emit (f, "@a/running");
  steer (f, "Now");
  emit (f, "@a/completed");
  PASS (1500);
  EXPECT_LOG ("steer:Now find:Now steer:Now");
}

static void
test_steering_that_a_stop_dropped_is_held (Fixture *f, gconstpointer data)
{
  f->fake->receipt = "a";
  f->fake->arrival = AGS_ARRIVAL_NO;
  emit (f, "@a/running");
  steer (f, "Now");
  emit (f, "@a/cancelled");
  PASS (1500);
  EXPECT_LOG ("steer:Now find:Now");
  EXPECT_PROMPT (0, HELD);
}

static void
test_choice_follows_another_client (Fixture *f, gconstpointer data)
{
  f->fake->mode = "build";
  ags_agent_setup_ask_again (ags_conversation_get_setup (f->conversation));
  PASS (0);
  ags_agent_setup_set_option (ags_conversation_get_setup (f->conversation), "mode", "plan");
  submit (f, "Go");
  f->fake->mode = "plan";
  emit (f, "@%p/running @%p/completed");
  EXPECT_MODE ("plan");

  f->fake->mode = "theirs";
  emit (f, "@b/running @b/completed");
  EXPECT_MODE ("theirs");

  /* One that has yet to go with a prompt is not theirs to undo. */
  ags_agent_setup_set_option (ags_conversation_get_setup (f->conversation), "mode", "theirs");
  f->fake->mode = "build";
  emit (f, "@c/running @c/completed");
  PASS (500);
  relaunch (f);
  EXPECT_MODE ("theirs");
}

static void
test_usage_is_measured_as_turns_end (Fixture *f, gconstpointer data)
{
  gint64 before =
      ags_agent_setup_get_usage (ags_conversation_get_setup (f->conversation))->context_used;

  PASS (600000);
  emit (f, "@a/running t:text/active=Hello");
  emit (f, "@a/running t+there");
  g_assert_cmpint (
      ags_agent_setup_get_usage (ags_conversation_get_setup (f->conversation))->context_used, ==,
      before);
  emit (f, "@a/completed");
  PASS (600000);
  g_assert_cmpint (
      ags_agent_setup_get_usage (ags_conversation_get_setup (f->conversation))->context_used, ==,
      before + 1);

  OUTCOME (MEASURE) = AGS_ERROR_SERVER;
  emit (f, "@b/running @b/completed");
  g_assert_null (ags_agent_setup_get_usage (ags_conversation_get_setup (f->conversation)));
}

static gboolean
compact (Fixture *f, const char *instructions, GError **error)
{
  g_autoptr (GAsyncResult) result = NULL;

  ags_conversation_compact_async (f->conversation, instructions, ags_test_keep_result, &result);
  return ags_conversation_compact_finish (f->conversation, ags_test_wait (&result), error);
}

static void
test_compacting_says_if_the_disk_is_full (Fixture *f, gconstpointer data)
{
  g_autofree char *filler = g_strnfill (500000, 'x');
  g_autoptr (GError) error = NULL;
  AgsTraits traits = *ags_backend_get_traits (AGS_BACKEND (f->fake));

  traits.compact_command = "/compact";
  traits.heeds_compact_instructions = TRUE;
  ags_backend_set_traits (AGS_BACKEND (f->fake), &traits);
  emit (f, "@a/running p:prompt/done=Hello @a/completed");

  ags_test_set_disk_full (f->store, TRUE);
  g_assert_false (compact (f, filler, NULL));
  EXPECT_OUTBOX (0);

  ags_test_set_disk_full (f->store, FALSE);
  compact (f, "briefly", &error);
  g_assert_no_error (error);
  PASS (0);
  EXPECT_LOG ("send:/compact briefly");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  ags_fake_backend_capabilities = AGS_CAN_ATTACH | AGS_CAN_STEER | AGS_CAN_MEASURE;
  ags_protocols_add (&ags_fake_protocol, ags_fake_backend_get_type ());

  ADD ("/composing/attachments-stay-with-the-draft", test_attachments_stay_with_the_draft);
  ADD ("/composing/attachments-stay-with-their-prompt", test_attachments_stay_with_their_prompt);
  ADD ("/composing/attachments-stay-when-the-disk-is-full",
       test_attachments_stay_when_the_disk_is_full);
  ADD ("/composing/a-prompt-takes-twenty-attachments", test_a_prompt_takes_twenty_attachments);
  ADD ("/composing/steering-goes-ahead-of-the-queue", test_steering_goes_ahead_of_the_queue);
  ADD ("/composing/steering-may-become-a-turn", test_steering_may_become_a_turn);
  ADD ("/composing/steering-in-doubt-is-not-repeated", test_steering_in_doubt_is_not_repeated);
  ADD ("/composing/steering-that-its-turn-dropped-goes-again",
       test_steering_that_its_turn_dropped_goes_again);
  ADD ("/composing/steering-that-a-stop-dropped-is-held",
       test_steering_that_a_stop_dropped_is_held);
  ADD ("/composing/choice-follows-another-client", test_choice_follows_another_client);
  ADD ("/composing/usage-is-measured-as-turns-end", test_usage_is_measured_as_turns_end);
  ADD ("/composing/compacting-says-if-the-disk-is-full", test_compacting_says_if_the_disk_is_full);

  return g_test_run ();
}
