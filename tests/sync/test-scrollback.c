/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ags-test-conversation.h"
#include "sync/conversation/ags-scrollback.h"
#include "sync/conversation/ags-whole-history.h"

#define N_TURNS 1000
#define MOST_TURNS_HELD 300

static AgsTranscript *
get_shown (Fixture *f, AgsScrollback *scrollback)
{
  return ags_scrollback_get_stretch (scrollback)
             ?: ags_conversation_get_transcript (f->conversation);
}

static guint
count_turns (AgsTranscript *transcript)
{
  return ags_keyed_list_get_size (ags_transcript_get_executions (transcript));
}

static guint
get_first_number (AgsTranscript *transcript)
{
  AgsExecution *first = ags_keyed_list_get (ags_transcript_get_executions (transcript), 0);

  return g_ascii_strtoull (ags_execution_get_id (first) + 1, NULL, 10);
}

static void
take_step (Fixture *f, AgsScrollback *scrollback, void (*load) (AgsScrollback *))
{
  AgsTranscript *shown;

  load (scrollback);
  PASS (0);

  shown = get_shown (f, scrollback);
  g_assert_cmpuint (count_turns (shown), <=, MOST_TURNS_HELD);
  g_assert_cmpuint (count_turns (ags_conversation_get_transcript (f->conversation)), <=,
                    MOST_TURNS_HELD);
  ags_test_assert_turns (shown, get_first_number (shown),
                         get_first_number (shown) + count_turns (shown) - 1);
}

static void
receive_newest (Fixture *f, guint last)
{
  g_autoptr (AgsBatch) snapshot = ags_fake_backend_new_page (AGS_BATCH_SNAPSHOT, last);

  ags_batch_set_cursor (snapshot, "newest");
  ags_history_apply (ags_conversation_get_history (f->conversation), snapshot);
  PASS (1000);
}

static AgsScrollback *
scroll_back_to (Fixture *f, guint number)
{
  AgsScrollback *scrollback = ags_scrollback_new (f->conversation);

  receive_newest (f, N_TURNS);
  for (guint i = 0; get_first_number (get_shown (f, scrollback)) > number; i++)
    {
      g_assert_cmpuint (i, <, N_TURNS);
      take_step (f, scrollback, ags_scrollback_load_older);
    }

  return scrollback;
}

static void
load_all (Fixture *f, typeof (ags_whole_history_load_async) *load)
{
  g_autoptr (GAsyncResult) result = NULL;

  load (f->conversation, NULL, ags_test_keep_result, &result);
  g_assert_true (ags_whole_history_load_finish (f->conversation, ags_test_wait (&result), NULL));
  PASS (0);
}

static void
assert_all_is_stored (Fixture *f)
{
  g_autoptr (AgsStoredSession) stored = ags_test_read_session (f->store, f->session);

  g_assert_cmpstr (stored->cursor, ==, "newest");
  crash (f);
  OUTCOME (FETCH) = AGS_ERROR_SERVER;
  launch (f);
  load_all (f, ags_whole_history_load_async);
  ags_test_assert_turns (ags_conversation_get_transcript (f->conversation), 1, N_TURNS);
}

static void
note_loss (gboolean *is_lost)
{
  *is_lost = TRUE;
}

static void
test_there_and_back (Fixture *f, gconstpointer data)
{
  AgsScrollback *scrollback = scroll_back_to (f, 1);
  guint n_fetches = ags_fake_backend_count (f->fake, AGS_FAKE_FETCH);
  gboolean is_lost = FALSE;

  g_signal_connect_swapped (scrollback, "lost", G_CALLBACK (note_loss), &is_lost);
  g_assert_false (ags_transcript_get_has_older (get_shown (f, scrollback)));
  g_assert_nonnull (ags_conversation_find_execution (f->conversation, "e1"));
  g_assert_null (ags_conversation_find_execution (f->conversation, "e500"));

  for (guint i = 0; ags_scrollback_get_stretch (scrollback) != NULL; i++)
    {
      g_assert_cmpuint (i, <, N_TURNS);
      take_step (f, scrollback, ags_scrollback_load_newer);
    }

  g_assert_false (is_lost);
  g_assert_cmpuint (count_turns (ags_conversation_get_transcript (f->conversation)), >, 200);
  g_assert_cmpuint (ags_fake_backend_count (f->fake, AGS_FAKE_FETCH), ==, n_fetches);
  g_assert_finalize_object (scrollback);
  assert_all_is_stored (f);
}

static void
test_turn_goes_on_meanwhile (Fixture *f, gconstpointer data)
{
  g_autoptr (AgsScrollback) scrollback = scroll_back_to (f, 500);

  emit (f, "@new/running t:text/active=Hi");
  g_assert_nonnull (ags_scrollback_get_stretch (scrollback));

  ags_scrollback_leave (scrollback);
  g_assert_cmpstr (ags_execution_get_id (ags_transcript_get_live (get_shown (f, scrollback))), ==,
                   "new");
}

static void
test_whole_history_takes_the_stretch_in (Fixture *f, gconstpointer data)
{
  g_autoptr (AgsScrollback) scrollback = scroll_back_to (f, 300);
  g_autoptr (AgsExecution) being_read =
      g_object_ref (ags_conversation_find_execution (f->conversation, "e310"));

  load_all (f, ags_whole_history_load_async);
  g_assert_null (ags_scrollback_get_stretch (scrollback));
  ags_test_assert_turns (ags_conversation_get_transcript (f->conversation), 1, N_TURNS);
  g_assert_true (ags_conversation_find_execution (f->conversation, "e310") == being_read);
}

static void
test_revert_loses_the_stretch (Fixture *f, gconstpointer data)
{
  g_autoptr (AgsScrollback) scrollback = scroll_back_to (f, 300);
  gboolean is_lost = FALSE;

  g_signal_connect_swapped (scrollback, "lost", G_CALLBACK (note_loss), &is_lost);
  receive_newest (f, 400);
  g_assert_true (is_lost);
  g_assert_null (ags_scrollback_get_stretch (scrollback));

  load_all (f, ags_whole_history_load_async);
  ags_test_assert_turns (ags_conversation_get_transcript (f->conversation), 1, 400);
}

static void
test_revert_of_the_whole_transcript (Fixture *f, gconstpointer data)
{
  receive_newest (f, 25);
  for (guint last = 45; last <= 105; last += 20)
    receive_newest (f, last);
  crash (f);
  launch (f);

  for (guint number = 105; number > 70; number--)
    {
      g_autofree char *removal = g_strdup_printf ("-@e%u", number);

      emit (f, removal);
    }
  g_assert_cmpuint (count_turns (ags_conversation_get_transcript (f->conversation)), ==, 0);
  receive_newest (f, 70);

  crash (f);
  launch (f);
  load_all (f, ags_whole_history_load_async);
  ags_test_assert_turns (ags_conversation_get_transcript (f->conversation), 1, 70);
}

static void
assert_nothing_is_forgotten (Fixture *f)
{
  g_autoptr (AgsScrollback) scrollback = ags_scrollback_new (f->conversation);
  guint n_turns = MOST_TURNS_HELD + 50;

  receive_newest (f, n_turns);
  for (guint i = 0;
       i < n_turns
       && ags_transcript_get_has_older (ags_conversation_get_transcript (f->conversation));
       i++)
    {
      ags_scrollback_load_older (scrollback);
      PASS (0);
    }

  ags_test_assert_turns (ags_conversation_get_transcript (f->conversation), 1, n_turns);
}

static void
test_full_disk_forgets_nothing (Fixture *f, gconstpointer data)
{
  ags_test_set_disk_full (f->store, TRUE);
  assert_nothing_is_forgotten (f);
}

static void
test_receipt_waits_for_the_disk (Fixture *f, gconstpointer data)
{
  g_autoptr (AgsBatch) snapshot = ags_fake_backend_new_page (AGS_BATCH_SNAPSHOT, 1);
  /* More than fits in the pages that the file has. */
  g_autofree char *text = g_strnfill (1 << 20, 'x');

  ags_batch_put_part (
      snapshot, &(AgsPartRecord){ "long", "e1", AGS_PART_TEXT, AGS_PART_STATE_DONE, .text = text });
  ags_test_set_disk_full (f->store, TRUE);
  snapshot->wants_receipt = TRUE;
  ags_history_apply (ags_conversation_get_history (f->conversation), snapshot);
  PASS (10000);
  g_assert_false (snapshot->is_saved);

  ags_test_set_disk_full (f->store, FALSE);
  ags_store_catch_up (f->store);
  PASS (1000);
  g_assert_true (snapshot->is_saved);
}

static void
test_second_viewer_keeps_its_turns (Fixture *f, gconstpointer data)
{
  ags_conversation_add_viewer (f->conversation);
  assert_nothing_is_forgotten (f);
}

static void
test_download_goes_to_the_store (Fixture *f, gconstpointer data)
{
  receive_newest (f, N_TURNS);
  load_all (f, ags_whole_history_store_async);
  g_assert_cmpuint (count_turns (ags_conversation_get_transcript (f->conversation)), <=,
                    MOST_TURNS_HELD);
  assert_all_is_stored (f);
}

#define ADD(path, test) g_test_add (path, Fixture, NULL, set_up, test, tear_down)

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);

  ADD ("/scrollback/holds-few-turns-there-and-back", test_there_and_back);
  ADD ("/scrollback/turn-goes-on-meanwhile", test_turn_goes_on_meanwhile);
  ADD ("/scrollback/whole-history-takes-the-stretch-in", test_whole_history_takes_the_stretch_in);
  ADD ("/scrollback/revert-loses-the-stretch", test_revert_loses_the_stretch);
  ADD ("/scrollback/revert-of-the-whole-transcript-keeps-the-order",
       test_revert_of_the_whole_transcript);
  ADD ("/scrollback/full-disk-forgets-nothing", test_full_disk_forgets_nothing);
  ADD ("/scrollback/receipt-waits-for-the-disk", test_receipt_waits_for_the_disk);
  ADD ("/scrollback/second-viewer-keeps-its-turns", test_second_viewer_keeps_its_turns);
  ADD ("/scrollback/download-goes-to-the-store", test_download_goes_to_the_store);

  return g_test_run ();
}
