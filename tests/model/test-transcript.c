/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ags-test-transcript.h"

#include "model/ags-session.h"

#define LIVE(words) ags_test_apply (transcript, AGS_BATCH_LIVE, words)
#define SNAPSHOT(words) ags_test_apply (transcript, AGS_BATCH_SNAPSHOT, words)
#define EXPECT(words) ags_test_assert_transcript (transcript, words)

static void
count (guint *n)
{
  (*n)++;
}

static void
apply_turns (AgsTranscript *transcript, AgsBatchKind kind, guint first, guint last,
             const char *older)
{
  g_autoptr (AgsBatch) batch = ags_test_turns (kind, first, last, older);

  if (kind == AGS_BATCH_PAGE)
    ags_transcript_prepend_page (transcript, batch, NULL);
  else
    ags_transcript_apply (transcript, batch);
}

static void
test_merges_by_id_not_text (void)
{
  g_autoptr (AgsTranscript) transcript = ags_transcript_new ();

  LIVE ("@a/running p:prompt/done=Go @a/completed @b/running p:prompt/done=Go");
  LIVE ("@b/running p:prompt/done=Go");
  EXPECT ("@a/completed p:prompt/done=Go @b/running p:prompt/done=Go");
}

static void
test_repeated_snapshot_changes_nothing (void)
{
  g_autoptr (AgsTranscript) transcript = ags_transcript_new ();
  const char *words = "@a/completed p:prompt/done=Go t:text/done=Hi @b/running t:text/active=He";
  guint n_changes = 0;

  g_assert_true (SNAPSHOT (words));
  g_signal_connect_swapped (ags_transcript_get_executions (transcript), "items-changed",
                            G_CALLBACK (count), &n_changes);
  g_assert_false (SNAPSHOT (words));
  g_assert_cmpuint (n_changes, ==, 0);
  EXPECT (words);
}

static void
apply_copy (AgsTranscript *transcript, const char *words)
{
  g_autoptr (AgsBatch) batch = ags_test_batch (AGS_BATCH_SNAPSHOT, words);

  ags_batch_put_execution (batch, &(AgsExecutionRecord){ .id = "a", .is_copy = TRUE });
  ags_transcript_apply (transcript, batch);
}

static void
test_copy_replaces_only_what_we_missed (void)
{
  g_autoptr (AgsTranscript) transcript = ags_transcript_new ();

  LIVE ("@a/running p1:prompt/done=Go t1:text/active=He");
  apply_copy (transcript, "@a/completed p2:prompt/done=Go t2:text/done=Hello");
  EXPECT ("@a/completed p2:prompt/done=Go t2:text/done=Hello");

  apply_copy (transcript, "@a/interrupted p3:prompt/done=Go t3:text/done=Hello!");
  EXPECT ("@a/completed p2:prompt/done=Go t2:text/done=Hello");
}

static void
test_empty_page_changes_nothing (void)
{
  g_autoptr (AgsTranscript) transcript = ags_transcript_new ();
  g_autoptr (AgsBatch) page = ags_batch_new (AGS_BATCH_PAGE);

  apply_turns (transcript, AGS_BATCH_SNAPSHOT, 1, 3, "c");
  g_assert_false (SNAPSHOT (""));
  g_assert_false (LIVE (""));
  ags_transcript_prepend_page (transcript, page, NULL);
  ags_test_assert_turns (transcript, 1, 3);
  g_assert_false (ags_transcript_get_has_older (transcript));
}

static void
test_unfinished_copy_never_wins (void)
{
  g_autoptr (AgsTranscript) transcript = ags_transcript_new ();

  LIVE ("@a/running t:text/done=Whole");
  LIVE ("@a t:text/active=Wh t+ole");
  SNAPSHOT ("@a/running t:text/active?");
  EXPECT ("@a/running t:text/done=Whole");
}

static void
test_approval_leaves_one_reply (void)
{
  g_autoptr (AgsTranscript) transcript = ags_transcript_new ();

  LIVE ("@a/running t:text/active=One r:approval/active=");
  g_assert_cmpint (ags_transcript_get_status (transcript), ==, AGS_STATUS_NEEDS_YOU);
  LIVE ("@a r:approval/done= t+Reply");
  EXPECT ("@a/running t:text/active=OneReply r:approval/done=");
  g_assert_cmpint (ags_transcript_get_status (transcript), ==, AGS_STATUS_WORKING);
}

static void
test_gap_is_marked_then_filled (void)
{
  g_autoptr (AgsTranscript) transcript = ags_transcript_new ();

  LIVE ("@a/running t:text/active= t+w0");
  SNAPSHOT ("@a/running t:text/active?");
  SNAPSHOT ("@a/running t:text/active?");
  LIVE ("@a t+w2");
  EXPECT ("@a/running t:text/active=w0…w2");
  LIVE ("@a t:text/done=w0w1w2");
  EXPECT ("@a/running t:text/done=w0w1w2");
}

static void
test_interrupted_text_stays (void)
{
  const char *snapshots[] = {
    "@a/interrupted p:prompt/done=Go",
    "@a/interrupted p:prompt/done=Go t:text/active?",
    "@a/interrupted p:prompt/done=Go t:text/cut=",
    "",
  };

  for (gsize i = 0; i < G_N_ELEMENTS (snapshots); i++)
    {
      g_autoptr (AgsTranscript) transcript = ags_transcript_new ();

      LIVE ("@a/running p:prompt/done=Go t:text/active=Half c:tool/active=");
      SNAPSHOT (snapshots[i]);
      SNAPSHOT (snapshots[i]);
      EXPECT ("@a/interrupted p:prompt/done=Go t:text/cut=Half c:tool/cut=");
    }
}

static void
test_turn_that_the_server_lost_stays (void)
{
  g_autoptr (AgsTranscript) transcript = ags_transcript_new ();

  LIVE ("@a/running @a/completed @b/running t:text/active=Half");
  SNAPSHOT ("@a/completed @c/running");
  EXPECT ("@a/completed @b/interrupted t:text/cut=Half @c/running");
}

static void
test_snapshot_settles (void)
{
  g_autoptr (AgsTranscript) transcript = ags_transcript_new ();

  SNAPSHOT ("@a/completed @b/completed @d/running x:text/done=Old r:approval/active=");
  SNAPSHOT ("@a/completed @c/completed @d/running y:text/done=New s:question/active=");
  EXPECT (
      "@a/completed @c/completed @d/waiting r:approval/cut= y:text/done=New s:question/active=");
}

static void
test_nothing_is_open_after_the_end (void)
{
  g_autoptr (AgsTranscript) transcript = ags_transcript_new ();

  LIVE ("@a/running r:approval/active= @a/cancelled s:approval/active=");
  EXPECT ("@a/cancelled r:approval/cut= s:approval/cut=");
  g_assert_null (ags_transcript_get_live (transcript));
}

static void
test_old_execution_is_not_appended (void)
{
  g_autoptr (AgsTranscript) transcript = ags_transcript_new ();

  apply_turns (transcript, AGS_BATCH_SNAPSHOT, 5, 6, "c");
  g_assert_false (LIVE ("@e1/completed t:text/done=Late"));
  ags_test_assert_turns (transcript, 5, 6);
}

static void
test_pages_back_to_the_beginning (void)
{
  g_autoptr (AgsTranscript) transcript = ags_transcript_new ();

  apply_turns (transcript, AGS_BATCH_SNAPSHOT, 7, 9, "before-7");
  apply_turns (transcript, AGS_BATCH_PAGE, 4, 7, "before-4");
  apply_turns (transcript, AGS_BATCH_SNAPSHOT, 8, 10, "before-8");
  g_assert_cmpstr (ags_transcript_get_older (transcript), ==, "before-4");
  apply_turns (transcript, AGS_BATCH_PAGE, 1, 3, NULL);
  ags_test_assert_turns (transcript, 1, 10);
  g_assert_false (ags_transcript_get_has_older (transcript));
}

static void
test_window_never_spans_a_hole (void)
{
  g_autoptr (AgsTranscript) transcript = ags_transcript_new ();

  apply_turns (transcript, AGS_BATCH_SNAPSHOT, 1, 3, NULL);
  apply_turns (transcript, AGS_BATCH_SNAPSHOT, 8, 9, "before-8");
  ags_test_assert_turns (transcript, 8, 9);
  g_assert_cmpstr (ags_transcript_get_older (transcript), ==, "before-8");
}

static void
test_title_is_one_line (void)
{
  g_autoptr (AgsSession) session =
      ags_session_new ("server", &(AgsSessionRecord){ .id = "s", .title = " Fix\n\t<b>it</b> " });

  g_assert_cmpstr (ags_session_get_title (session), ==, "Fix <b>it</b>");
  g_assert_false (ags_session_update (session, &(AgsSessionRecord){ .title = "" }));
  g_assert_cmpstr (ags_session_get_title (session), ==, "Fix <b>it</b>");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  g_test_add_func ("/transcript/merges-by-id-not-text", test_merges_by_id_not_text);
  g_test_add_func ("/transcript/repeated-snapshot-changes-nothing",
                   test_repeated_snapshot_changes_nothing);
  g_test_add_func ("/transcript/copy-replaces-only-what-we-missed",
                   test_copy_replaces_only_what_we_missed);
  g_test_add_func ("/transcript/empty-page-changes-nothing", test_empty_page_changes_nothing);
  g_test_add_func ("/transcript/unfinished-copy-never-wins", test_unfinished_copy_never_wins);
  g_test_add_func ("/transcript/approval-leaves-one-reply", test_approval_leaves_one_reply);
  g_test_add_func ("/transcript/gap-is-marked-then-filled", test_gap_is_marked_then_filled);
  g_test_add_func ("/transcript/interrupted-text-stays", test_interrupted_text_stays);
  g_test_add_func ("/transcript/turn-that-the-server-lost-stays",
                   test_turn_that_the_server_lost_stays);
  g_test_add_func ("/transcript/snapshot-settles", test_snapshot_settles);
  g_test_add_func ("/transcript/nothing-is-open-after-the-end", test_nothing_is_open_after_the_end);
  g_test_add_func ("/transcript/old-execution-is-not-appended", test_old_execution_is_not_appended);
  g_test_add_func ("/transcript/pages-back-to-the-beginning", test_pages_back_to_the_beginning);
  g_test_add_func ("/transcript/window-never-spans-a-hole", test_window_never_spans_a_hole);
  g_test_add_func ("/transcript/title-is-one-line", test_title_is_one_line);

  return g_test_run ();
}
