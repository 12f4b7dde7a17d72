/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "../ags-test-pane.h"
#include "ui/search/ags-marks.h"

static void
wait_for_text (Pane *pane, const char *text)
{
  while (pane_find_text (pane, text) == NULL)
    pane_wait_for_frame (pane);
}

static gboolean
is_in_view (Pane *pane, GtkWidget *widget, double y)
{
  graphene_point_t point;

  return widget != NULL && gtk_widget_get_mapped (widget)
         && gtk_widget_compute_point (widget, pane->list, &GRAPHENE_POINT_INIT (0, y), &point)
         && point.y >= 0 && point.y < gtk_widget_get_height (pane->list);
}

/* And checks that it stays there. */
static void
wait_until_in_view (Pane *pane, const char *text)
{
  while (!is_in_view (pane, pane_find_text (pane, text), 5))
    pane_wait_for_frame (pane);

  pane_settle (pane);
  g_assert_true (is_in_view (pane, pane_find_text (pane, text), 5));
}

static void
find (Pane *pane, const char *query, const char *count)
{
  ags_chat_view_find (AGS_CHAT_VIEW (pane->view));
  gtk_editable_set_text (GTK_EDITABLE (pane_find_type (pane, GTK_TYPE_SEARCH_ENTRY)), query);
  wait_for_text (pane, count);
}

static void
finish_page (Pane *pane, const char *problem)
{
  g_assert_true (pane->conversation->is_loading_older);
  pane->conversation->is_loading_older = FALSE;
  pane->conversation->older_problem = problem;
  ags_fake_conversation_changed (pane->conversation);
}

static void
test_pages_back_and_keeps_its_place (Pane *pane, gconstpointer data)
{
  ags_test_prepend_turns (pane->transcript, 200, 400, TRUE);
  find (pane, "reply 25", "10 of 10");
  wait_until_in_view (pane, "Reply 259");
  g_assert_nonnull (pane_find_text (pane, "Searching earlier messages…"));

  ags_test_prepend_turns (pane->transcript, 20, 199, TRUE);
  finish_page (pane, NULL);
  wait_for_text (pane, "11 of 11");
  pane_settle (pane);
  g_assert_true (is_in_view (pane, pane_find_text (pane, "Reply 259"), 5));

  finish_page (pane, "No route");
  wait_for_text (pane, "Earlier messages could not be searched: No route");
  g_assert_false (pane->conversation->is_loading_older);

  pane_click (pane, "Next Match");
  g_assert_nonnull (pane_find_text (pane, "1 of 11"));
  wait_until_in_view (pane, "Reply 25");
}

static void
test_goes_to_a_match_once_it_is_loaded (Pane *pane, gconstpointer data)
{
  ags_test_prepend_turns (pane->transcript, 100, 120, TRUE);
  ags_chat_view_show_match (AGS_CHAT_VIEW (pane->view), "Prompt 7", "reply", "7");
  wait_for_text (pane, "4 matches");

  ags_test_prepend_turns (pane->transcript, 1, 99, FALSE);
  finish_page (pane, NULL);
  wait_for_text (pane, "2 of 44");
  wait_until_in_view (pane, "Reply 7");
}

static void
test_uncovers_the_end_of_long_output (Pane *pane, gconstpointer data)
{
  g_autoptr (GString) output = g_string_new (NULL);
  GtkTextView *view = NULL;
  GdkRectangle place = { 0 };

  for (guint i = 0; i < 300; i++)
    g_string_append (output, "hay\n");
  g_string_append_printf (output, "%200s", "needle");

  ags_test_put_turn (pane->transcript, "e", AGS_PHASE_RUNNING);
  PUT_PART (pane->transcript, .id = "a", .kind = AGS_PART_TOOL, .title = "cat",
            .text = output->str);
  PUT_PART (pane->transcript, .id = "b", .kind = AGS_PART_TEXT,
            .text = "[A](https://needle.example) **b** c");
  find (pane, "NEEDLE", "1 of 1");

  while (place.y == 0 || place.x < 0 || place.x > gtk_widget_get_width (GTK_WIDGET (view))
         || !is_in_view (pane, GTK_WIDGET (view), place.y))
    {
      GtkTextIter start, match;

      pane_wait_for_frame (pane);
      view = GTK_TEXT_VIEW (pane_find_type (pane, GTK_TYPE_TEXT_VIEW));
      gtk_text_buffer_get_start_iter (gtk_text_view_get_buffer (view), &start);
      if (!gtk_text_iter_forward_search (&start, "needle", 0, &match, NULL, NULL))
        continue;

      gtk_text_view_get_iter_location (view, &match, &place);
      gtk_text_view_buffer_to_window_coords (view, GTK_TEXT_WINDOW_WIDGET, place.x, place.y,
                                             &place.x, &place.y);
    }

  /* It goes by what is shown, and follows a reply as it grows. */
  find (pane, "a b c", "1 of 1");
  wait_until_in_view (pane, "A b c");
  PUT_PART (pane->transcript, .id = "b", .text = "[A](https://needle.example) **b** c, a b c");
  wait_for_text (pane, "1 of 2");
}

static void
assert_marked (Pane *pane, const char *query)
{
  g_autoptr (AgsNeedle) needle = ags_needle_new (query);
  graphene_rect_t mark = ags_marks_locate (pane->list, needle, 0, pane->list);

  /* Without a match, that would be the whole list. */
  g_assert_cmpfloat (mark.size.width, >, 20);
  g_assert_cmpfloat (mark.size.height, <, 40);
}

static void
test_ignores_accents_and_isolates (Pane *pane, gconstpointer data)
{
  ags_test_put_turn (pane->transcript, "turn", AGS_PHASE_RUNNING);
  PUT_PART (pane->transcript, .id = "a", .kind = AGS_PART_TEXT, .state = AGS_PART_STATE_DONE,
            .text = "Größe, GRO\u0308SSE\n\nشغّل `C++` الآن");
  pane_settle (pane);

  find (pane, "grosse", "2 of 2");
  assert_marked (pane, "grosse");
  find (pane, "شغل c++ الان", "1 of 1");
  assert_marked (pane, "شغل c++ الان");
}

static void
test_counts_only_what_a_diff_shows (Pane *pane, gconstpointer data)
{
  ags_test_put_turn (pane->transcript, "turn", AGS_PHASE_RUNNING);
  PUT_PART (pane->transcript, .id = "edit", .kind = AGS_PART_TOOL, .tool = AGS_TOOL_EDIT,
            .state = AGS_PART_STATE_DONE, .title = "parser.c",
            .diff = "--- a/parser.c\n+++ b/parser.c\n@@ -1 +1 @@\n-old\n+parser\n");
  find (pane, "parser", "1 of 1");
}

static void
test_unfolds_details_in_reasoning (Pane *pane, gconstpointer data)
{
  ags_test_put_turn (pane->transcript, "turn", AGS_PHASE_RUNNING);
  PUT_PART (pane->transcript, .id = "thought", .kind = AGS_PART_REASONING,
            .state = AGS_PART_STATE_DONE,
            .text = "<details><summary>More</summary>\n\nA needle\n\n</details>");
  find (pane, "needle", "1 of 1");
  wait_until_in_view (pane, "A needle");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  pane_add_test ("/find/pages-back-and-keeps-its-place", test_pages_back_and_keeps_its_place);
  pane_add_test ("/find/goes-to-a-match-once-it-is-loaded", test_goes_to_a_match_once_it_is_loaded);
  pane_add_test ("/find/uncovers-the-end-of-long-output", test_uncovers_the_end_of_long_output);
  pane_add_test ("/find/ignores-accents-and-isolates", test_ignores_accents_and_isolates);
  pane_add_test ("/find/counts-only-what-a-diff-shows", test_counts_only_what_a_diff_shows);
  pane_add_test ("/find/unfolds-details-in-reasoning", test_unfolds_details_in_reasoning);

  return pane_run_tests ();
}
