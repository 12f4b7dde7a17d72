/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Retry and Continue, after a turn that broke off. */

#include "ags-test-conversation.h"

#define CONTINUATION "send:Continue where you left off."
#define EXPECT_OFFER(way) g_assert_cmpint (get_offer (f), ==, AGS_RESUME_##way)

static AgsResume
get_offer (Fixture *f)
{
  gboolean can_repeat, can_continue;

  g_object_get (ags_conversation_get_resumer (f->conversation), "can-repeat", &can_repeat,
                "can-continue", &can_continue, NULL);
  g_assert_false (can_repeat && can_continue);
  return can_repeat ? AGS_RESUME_REPEAT : can_continue ? AGS_RESUME_CONTINUE : AGS_RESUME_NONE;
}

static void
double_click (Fixture *f, const char *turn, AgsResume way)
{
  g_string_truncate (f->fake->log, 0);
  ags_resumer_resume (ags_conversation_get_resumer (f->conversation), turn, way);
  ags_resumer_resume (ags_conversation_get_resumer (f->conversation), turn, way);
  PASS (0);
}

static void
relaunch (Fixture *f)
{
  PASS (1000);
  crash (f);
  launch (f);
  PASS (1000);
}

static guint
count_stored_prompts (Fixture *f)
{
  g_autoptr (GAsyncResult) result = NULL;
  g_autoptr (AgsStoredSession) stored = NULL;

  ags_read_session_async (f->store, f->session, NULL, ags_test_keep_result, &result);
  stored = ags_store_run_finish (f->store, ags_test_wait (&result), NULL);
  return stored->outbox->len;
}

static void
test_offer_follows_the_turn (Fixture *f, gconstpointer data)
{
  static const struct
  {
    const char *turn;
    AgsResume offer;
  } cases[] = {
    { "@a/running p:prompt/done=Go e:error/done=No @a/failed", AGS_RESUME_REPEAT },
    { "@b/running p:prompt/done=Go x:text/active= @b/interrupted", AGS_RESUME_REPEAT },
    { "@c/running p:prompt/done=Go x:text/active=Half @c/failed", AGS_RESUME_CONTINUE },
    { "@d/running p:prompt/done=Go t:tool/active= @d/interrupted", AGS_RESUME_CONTINUE },
    { "@e/running p:prompt/done=Go q:prompt/done=And @e/failed", AGS_RESUME_CONTINUE },
    { "@f/running p:prompt/done=Go @f/cancelled", AGS_RESUME_NONE },
    { "@g/running p:prompt/done=Go @g/completed", AGS_RESUME_NONE },
    { "@h/running p:prompt/done=Go", AGS_RESUME_NONE },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      emit (f, cases[i].turn);
      g_assert_cmpint (get_offer (f), ==, cases[i].offer);
    }
}

static void
test_prompt_is_repeated_once (Fixture *f, gconstpointer data)
{
  emit (f, "@a/running p:prompt/done=Go @a/failed");
  ags_draft_set_text (ags_conversation_get_draft (f->conversation), "Draft");
  double_click (f, "a", AGS_RESUME_REPEAT);
  EXPECT_LOG ("send:Go");
  EXPECT_OFFER (NONE);
  g_assert_cmpstr (ags_draft_get_text (ags_conversation_get_draft (f->conversation)), ==, "Draft");

  emit (f, "@%p/running p:prompt/done=Go @%p/failed");
  EXPECT_OFFER (REPEAT);
  double_click (f, "a", AGS_RESUME_REPEAT);
  EXPECT_LOG ("");
}

static void
test_work_is_never_repeated (Fixture *f, gconstpointer data)
{
  emit (f, "@a/running p:prompt/done=Go @a/interrupted");
  emit (f, "@a t:tool/done=");
  double_click (f, "a", AGS_RESUME_REPEAT);
  EXPECT_LOG ("");
  double_click (f, "a", AGS_RESUME_CONTINUE);
  EXPECT_LOG (CONTINUATION);
}

static void
test_attachments_are_kept_until_something_comes_of_them (Fixture *f, gconstpointer data)
{
  g_autoptr (GVariant) attachments =
      g_variant_ref_sink (g_variant_new_parsed ("[('notes', 'text/plain', [byte 0x31])]"));

  ags_draft_attach_again (ags_conversation_get_draft (f->conversation), attachments);
  f->fake->receipt = "a";
  submit (f, "Go");
  emit (f, "@a/running p:prompt/done=Expanded @a/failed");
  relaunch (f);
  EXPECT_OUTBOX (0);

  f->fake->receipt = "b";
  double_click (f, "a", AGS_RESUME_REPEAT);
  EXPECT_LOG ("send:Go notes:1");
  emit (f, "@b/running p:prompt/done=Expanded");
  g_assert_cmpuint (count_stored_prompts (f), ==, 1);
  emit (f, "@b/completed");
  g_assert_cmpuint (count_stored_prompts (f), ==, 0);
}

static void
test_prompt_is_not_repeated_without_its_files (Fixture *f, gconstpointer data)
{
  AgsKeyedList *turns =
      ags_transcript_get_executions (ags_conversation_get_transcript (f->conversation));

  emit (f, "@a/running p:prompt/done=Go");
  ags_execution_put_part (ags_keyed_list_get_last (turns),
                          &(AgsPartRecord){ .id = "file", .kind = AGS_PART_FILE }, NULL);
  emit (f, "@a/failed");
  EXPECT_OFFER (CONTINUE);
}

static void
test_held_prompts_stay_held (Fixture *f, gconstpointer data)
{
  emit (f, "@a/running p:prompt/done=Go");
  submit (f, "Push");
  emit (f, "@a/failed");
  double_click (f, "a", AGS_RESUME_REPEAT);
  emit (f, "@%p/running p:prompt/done=Go @%p/completed");
  PASS (5000);
  EXPECT_LOG ("send:Go");
  EXPECT_PROMPT (0, HELD);
}

static void
test_offer_waits_for_its_own_prompt (Fixture *f, gconstpointer data)
{
  emit (f, "@a/running p:prompt/done=Go @a/failed");
  OUTCOME (SEND) = AGS_ERROR_REFUSED;
  double_click (f, "a", AGS_RESUME_REPEAT);
  EXPECT_PROMPT (0, FAILED);
  EXPECT_OFFER (NONE);
  ags_outbox_remove (ags_conversation_get_outbox (f->conversation), get_prompt (f, 0));
  PASS (0);
  EXPECT_OFFER (REPEAT);

  double_click (f, "a", AGS_RESUME_REPEAT);
  relaunch (f);
  EXPECT_OFFER (NONE);
}

static void
test_nothing_is_offered_on_stale_knowledge (Fixture *f, gconstpointer data)
{
  emit (f, "@a/running p:prompt/done=Go @a/failed");
  ags_fake_backend_set_down (f->fake, TRUE);
  PASS (3000);
  EXPECT_OFFER (NONE);
  ags_fake_backend_set_down (f->fake, FALSE);
  PASS (30000);
  EXPECT_OFFER (REPEAT);
}

static void
add (const char *path, void (*test) (Fixture *, gconstpointer))
{
  g_test_add (path, Fixture, NULL, set_up, test, tear_down);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);

  add ("/resuming/offer-follows-the-turn", test_offer_follows_the_turn);
  add ("/resuming/prompt-is-repeated-once", test_prompt_is_repeated_once);
  add ("/resuming/work-is-never-repeated", test_work_is_never_repeated);
  add ("/resuming/attachments-are-kept", test_attachments_are_kept_until_something_comes_of_them);
  add ("/resuming/not-without-its-files", test_prompt_is_not_repeated_without_its_files);
  add ("/resuming/held-prompts-stay-held", test_held_prompts_stay_held);
  add ("/resuming/offer-waits-for-its-own-prompt", test_offer_waits_for_its_own_prompt);
  add ("/resuming/not-on-stale-knowledge", test_nothing_is_offered_on_stale_knowledge);

  return g_test_run ();
}
