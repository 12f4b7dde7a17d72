/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Prompts that are not yet in the outbox’s list: reasons, and those on their way to the disk. */

#include "ags-test-conversation.h"

#define ADD(path, test) g_test_add ("/reasons/" path, Fixture, NULL, set_up, test, tear_down)
#define EXPECT_LEVEL(level)                                                                        \
  g_assert_cmpstr (                                                                                \
      ags_get_chosen (ags_outgoing_get_record (get_prompt (f, 0))->options, AGS_OPTION_ASKING),    \
      ==, level)

static void
begin_to_reject (Fixture *f)
{
  AgsExecution *live;

  OUTCOME (ANSWER) = AGS_FAKE_HANGS;
  emit (f, "@a/running r:question/active=");
  live = ags_transcript_get_live (ags_conversation_get_transcript (f->conversation));
  ags_controls_answer (ags_conversation_get_controls (f->conversation),
                       ags_keyed_list_lookup (ags_execution_get_parts (live), "r"),
                       &(AgsAnswer){ .reason = "No" });
  PASS (0);
}

static void
finish_rejecting (Fixture *f)
{
  ags_fake_backend_release (f->fake, NULL);
  PASS (0);
  emit (f, "@a/cancelled");
}

static void
choose_level (Fixture *f, const char *level)
{
  ags_agent_setup_set_option (ags_conversation_get_setup (f->conversation), AGS_OPTION_ASKING,
                              level);
}

static void
stop_asking (Fixture *f)
{
  f->fake->has_levels = TRUE;
  ags_agent_setup_ask_again (ags_conversation_get_setup (f->conversation));
  PASS (0);
  choose_level (f, "never");
  PASS (0);
}

static void
test_a_reason_follows_its_own_stop (Fixture *f, gconstpointer data)
{
  begin_to_reject (f);
  finish_rejecting (f);
  EXPECT_LOG ("answer:r stop:a send:I rejected your last request: No");
}

static void
test_stop_holds_a_reason (Fixture *f, gconstpointer data)
{
  begin_to_reject (f);
  ags_conversation_stop (f->conversation);
  finish_rejecting (f);
  g_assert_cmpuint (ags_fake_backend_count (f->fake, AGS_FAKE_SEND), ==, 0);
  EXPECT_PROMPT (0, HELD);
}

static void
test_tightening_covers_a_reason (Fixture *f, gconstpointer data)
{
  stop_asking (f);
  begin_to_reject (f);
  choose_level (f, "always");
  finish_rejecting (f);
  EXPECT_LEVEL ("always");
}

static void
test_tightening_covers_a_reason_on_disk (Fixture *f, gconstpointer data)
{
  stop_asking (f);
  begin_to_reject (f);
  choose_level (f, "always");
  PASS (0);
  crash (f);
  launch (f);
  EXPECT_LEVEL ("always");
}

static void
test_a_prompt_that_is_being_saved (Fixture *f, gconstpointer data)
{
  g_autoptr (GAsyncResult) result = NULL;

  stop_asking (f);
  emit (f, "@a/running");
  ags_conversation_send_async (f->conversation, "Next", FALSE, ags_test_keep_result, &result);
  choose_level (f, "always");
  ags_conversation_stop (f->conversation);
  g_assert_true (ags_conversation_send_finish (f->conversation, ags_test_wait (&result), NULL));
  g_clear_object (&result);
  emit (f, "@a/cancelled");
  EXPECT_PROMPT (0, HELD);

  crash (f);
  launch (f);
  EXPECT_PROMPT (0, HELD);
  EXPECT_LEVEL ("always");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);

  ADD ("a-reason-follows-its-own-stop", test_a_reason_follows_its_own_stop);
  ADD ("stop-holds-a-reason", test_stop_holds_a_reason);
  ADD ("tightening-covers-a-reason", test_tightening_covers_a_reason);
  ADD ("tightening-covers-a-reason-on-disk", test_tightening_covers_a_reason_on_disk);
  ADD ("a-prompt-that-is-being-saved", test_a_prompt_that_is_being_saved);

  return g_test_run ();
}
