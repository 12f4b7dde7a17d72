/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ags-test-pane.h"

#define PARAGRAPH "Some words that are enough to wrap at least once in a narrow window."

static double
get_distance_to_end (Pane *pane)
{
  return gtk_adjustment_get_upper (pane->adjustment)
         - gtk_adjustment_get_page_size (pane->adjustment)
         - gtk_adjustment_get_value (pane->adjustment);
}

/* Where @text is drawn, which must be in view. */
static double
get_top (Pane *pane, const char *text)
{
  GtkWidget *label = pane_find_text (pane, text);
  graphene_rect_t bounds;

  g_assert_nonnull (label);
  g_assert_true (gtk_widget_get_mapped (label));
  g_assert_true (gtk_widget_compute_bounds (label, pane->list, &bounds));
  g_assert_cmpfloat (bounds.origin.y, <, gtk_widget_get_height (pane->list));
  return bounds.origin.y;
}

static void
scroll_by (Pane *pane, double distance)
{
  gtk_adjustment_set_value (pane->adjustment,
                            gtk_adjustment_get_value (pane->adjustment) + distance);
  pane_settle (pane);
}

static AgsPart *
begin_reply (Pane *pane)
{
  AgsPart *reply;

  ags_test_prepend_turns (pane->transcript, 1, 300, FALSE);
  ags_test_put_turn (pane->transcript, "turn", AGS_PHASE_RUNNING);
  reply = PUT_PART (pane->transcript, .id = "reply", .kind = AGS_PART_TEXT, .text = "Start\n\n");
  pane_settle (pane);
  return reply;
}

static void
assert_at_end_cb (Pane *pane)
{
  g_assert_cmpfloat (get_distance_to_end (pane), <, 2);
  g_assert_cmpfloat (get_top (pane, "Working…"), >, gtk_widget_get_height (pane->list) - 50);
}

static void
test_follows (Pane *pane, gconstpointer data)
{
  AgsPart *reply = begin_reply (pane);
  GdkFrameClock *clock = gtk_widget_get_frame_clock (pane->window);

  g_signal_connect_swapped (clock, "after-paint", G_CALLBACK (assert_at_end_cb), pane);
  for (guint i = 0; i < 12; i++)
    {
      ags_part_append_text (reply, i % 3 == 0 ? PARAGRAPH "\n\n" : PARAGRAPH);
      pane_settle (pane);
    }
  for (guint i = 0; i < 300; i++)
    ags_part_append_text (reply, "\n\n" PARAGRAPH);
  pane_settle (pane);
  g_signal_handlers_disconnect_by_data (clock, pane);

  g_assert_null (pane_find_button (pane, "Jump to Latest"));
}

static void
test_holds_still (Pane *pane, gconstpointer data)
{
  AgsPart *reply = begin_reply (pane);
  double top;

  scroll_by (pane, -150);
  top = get_top (pane, "Reply 299");
  for (guint i = 0; i < 5; i++)
    {
      ags_part_append_text (reply, PARAGRAPH "\n\n");
      pane_settle (pane);
      g_assert_cmpfloat_with_epsilon (get_top (pane, "Reply 299"), top, 2);
    }

  pane_click (pane, "Jump to Latest");
  pane_settle (pane);
  assert_at_end_cb (pane);
  g_assert_null (pane_find_button (pane, "Jump to Latest"));
}

static void
test_holds_still_in_growing_row (Pane *pane, gconstpointer data)
{
  AgsPart *reply = begin_reply (pane);
  double top;

  for (guint i = 0; i < 4; i++)
    ags_part_append_text (reply, PARAGRAPH " ");
  pane_settle (pane);
  scroll_by (pane, -45);
  top = get_top (pane, "Start");

  ags_part_append_text (reply, PARAGRAPH " " PARAGRAPH);
  pane_settle (pane);
  g_assert_cmpfloat_with_epsilon (get_top (pane, "Start"), top, 2);
}

static void
test_expanding_holds_still (Pane *pane, gconstpointer data)
{
  double top;

  begin_reply (pane);
  PUT_PART (pane->transcript, .id = "tool", .kind = AGS_PART_TOOL, .tool = AGS_TOOL_COMMAND,
            .text = "1\n2\n3\n4\n5\n6\n7\n8\n9");
  pane_settle (pane);
  top = get_top (pane, "Run");
  g_assert_null (pane_find_text (pane, "Output"));

  pane_click (pane, "Run");
  pane_settle (pane);
  g_assert_cmpfloat_with_epsilon (get_top (pane, "Run"), top, 2);
  g_assert_cmpfloat (get_top (pane, "Output"), >, top);
}

static void
test_prepending_holds_still (Pane *pane, gconstpointer data)
{
  double top;

  ags_test_prepend_turns (pane->transcript, 500, 530, TRUE);
  pane_settle (pane);
  g_assert_false (pane->conversation->is_loading_older);

  scroll_by (pane, -G_MAXINT);
  g_assert_true (pane->conversation->is_loading_older);
  top = get_top (pane, "Prompt 500");
  g_assert_cmpfloat (get_top (pane, "Loading earlier messages…"), <, top);

  pane->conversation->is_loading_older = FALSE;
  ags_test_prepend_turns (pane->transcript, 300, 499, TRUE);
  pane_settle (pane);
  g_assert_cmpfloat_with_epsilon (get_top (pane, "Prompt 500"), top, 2);
  g_assert_false (pane->conversation->is_loading_older);
}

static void
test_stretch_holds_still (Pane *pane, gconstpointer data)
{
  g_autoptr (AgsTranscript) stretch = ags_transcript_new ();
  g_autoptr (AgsTranscript) newer = ags_transcript_new ();
  g_autoptr (GPtrArray) page = g_ptr_array_new ();
  double top;

  begin_reply (pane);
  scroll_by (pane, -G_MAXINT);
  ags_test_prepend_turns (stretch, 500, 699, TRUE);
  pane->conversation->stretch = g_object_ref (stretch);
  ags_fake_conversation_changed (pane->conversation);
  pane_settle (pane);
  g_assert_false (pane->conversation->is_loading_newer);

  scroll_by (pane, G_MAXINT);
  scroll_by (pane, G_MAXINT);
  g_assert_true (pane->conversation->is_loading_newer);
  g_assert_null (pane_find_text (pane, "Working…"));
  top = get_top (pane, "Prompt 699");

  ags_test_prepend_turns (newer, 700, 724, TRUE);
  for (guint i = 0; i < 25; i++)
    g_ptr_array_add (page, ags_keyed_list_get (ags_transcript_get_executions (newer), i));
  ags_transcript_forget (stretch, 0, 25);
  ags_transcript_append_stored (stretch, page);
  pane_settle (pane);
  g_assert_cmpfloat_with_epsilon (get_top (pane, "Prompt 699"), top, 2);

  scroll_by (pane, -G_MAXINT);
  top = get_top (pane, "Prompt 525");
  ags_transcript_forget (stretch, 175, 25);
  ags_test_prepend_turns (stretch, 500, 524, TRUE);
  pane_settle (pane);
  g_assert_cmpfloat_with_epsilon (get_top (pane, "Prompt 525"), top, 2);

  pane_click (pane, "Jump to Latest");
  pane_settle (pane);
  assert_at_end_cb (pane);
}

static void
test_fills_the_view (Pane *pane, gconstpointer data)
{
  ags_test_prepend_turns (pane->transcript, 9, 9, TRUE);
  pane_settle (pane);
  g_assert_true (pane->conversation->is_loading_older);

  pane->conversation->is_loading_older = FALSE;
  pane->conversation->older_problem = "Offline";
  ags_fake_conversation_changed (pane->conversation);
  pane_settle (pane);
  g_assert_false (pane->conversation->is_loading_older);

  pane_click (pane, "Retry");
  g_assert_true (pane->conversation->is_loading_older);
}

static void
test_hidden (Pane *pane, gconstpointer data)
{
  AgsPart *reply = begin_reply (pane);

  gtk_widget_set_visible (pane->view, FALSE);
  ags_part_append_text (reply, "Unseen");
  for (guint i = 0; i < 10; i++)
    pane_wait_for_frame (pane);
  g_assert_null (pane_find_text (pane, "Unseen"));

  gtk_widget_set_visible (pane->view, TRUE);
  pane_settle (pane);
  g_assert_cmpfloat (get_top (pane, "Unseen"), >, 0);
  assert_at_end_cb (pane);
}

static void
test_focus_is_kept_in_view (Pane *pane, gconstpointer data)
{
  begin_reply (pane);

  for (guint i = 0; i < 36; i++)
    {
      GtkWidget *focus;

      gtk_widget_child_focus (pane->window, GTK_DIR_TAB_BACKWARD);
      pane_settle (pane);
      focus = gtk_window_get_focus (GTK_WINDOW (pane->window));
      g_assert_true (gtk_widget_is_ancestor (focus, pane->list));
      g_assert_true (gtk_widget_get_mapped (focus));
    }

  g_assert_cmpfloat (get_top (pane, "Prompt 290"), >, 0);

  scroll_by (pane, G_MAXINT);
  assert_at_end_cb (pane);
  g_assert_true (GTK_IS_TEXT_VIEW (gtk_window_get_focus (GTK_WINDOW (pane->window))));
}

static void
count (guint *counter)
{
  (*counter)++;
}

static void
test_rests (Pane *pane, gconstpointer data)
{
  GdkFrameClock *clock = gtk_widget_get_frame_clock (pane->window);
  guint n_requests;

  begin_reply (pane);
  g_signal_connect_swapped (clock, "layout", G_CALLBACK (count), &n_requests);
  g_signal_connect_swapped (clock, "update", G_CALLBACK (count), &n_requests);

  for (guint i = 0; i == 0 || n_requests > 0; i++)
    {
      g_assert_cmpuint (i, <, 30);
      n_requests = 0;
      pane_settle (pane);
    }

  g_signal_handlers_disconnect_by_data (clock, &n_requests);
}

static void
test_history_rebuilds_no_row (Pane *pane, gconstpointer data)
{
  g_autoptr (GtkWidget) label = NULL;

  ags_test_prepend_turns (pane->transcript, 1000, 1300, TRUE);
  pane_settle (pane);
  label = g_object_ref (pane_find_text (pane, "Prompt 1298"));

  ags_test_prepend_turns (pane->transcript, 990, 999, TRUE);
  pane_settle (pane);
  g_assert_true (pane_find_text (pane, "Prompt 1298") == label);
}

static void
assert_built_from_the_end_cb (Pane *pane)
{
  if (pane_find_text (pane, "Prompt 300") == NULL)
    return;

  g_assert_null (pane_find_text (pane, "Prompt 270"));
  g_signal_handlers_disconnect_by_func (gtk_widget_get_frame_clock (pane->window),
                                        assert_built_from_the_end_cb, pane);
}

static void
test_rows_are_built_by_degrees (Pane *pane, gconstpointer data)
{
  g_signal_connect_swapped (gtk_widget_get_frame_clock (pane->window), "after-paint",
                            G_CALLBACK (assert_built_from_the_end_cb), pane);
  ags_test_prepend_turns (pane->transcript, 1, 300, FALSE);

  while (pane_find_text (pane, "Prompt 270") == NULL)
    g_main_context_iteration (NULL, TRUE);
  pane_settle (pane);
  g_assert_cmpfloat (get_distance_to_end (pane), <, 2);
  g_assert_cmpfloat (get_top (pane, "Prompt 300"), >, 0);
}

static guint
find_turn_in_view (Pane *pane)
{
  for (guint number = 1; number <= 300; number++)
    {
      g_autofree char *prompt = g_strdup_printf ("Prompt %u", number);
      GtkWidget *label = pane_find_text (pane, prompt);

      if (label != NULL && gtk_widget_get_mapped (label))
        return number;
    }

  g_assert_not_reached ();
}

static void
test_scrolling_faster_than_frames (Pane *pane, gconstpointer data)
{
  double page;

  begin_reply (pane);
  page = gtk_adjustment_get_page_increment (pane->adjustment);
  for (guint round = 0; round < 12; round++)
    {
      guint before = find_turn_in_view (pane);

      for (guint i = 0; i < 3; i++)
        gtk_adjustment_set_value (pane->adjustment,
                                  gtk_adjustment_get_value (pane->adjustment) - page);
      pane_settle (pane);
      g_assert_cmpuint (find_turn_in_view (pane) + 5, <, before);
      g_assert_cmpuint (find_turn_in_view (pane) + 30, >, before);
    }
}

/* In so short a list every row is built, so no change of height gives the layout away. */
static void
test_a_layout_is_no_scrolling (Pane *pane, gconstpointer data)
{
  GListModel *rows = G_LIST_MODEL (gtk_list_view_get_model (GTK_LIST_VIEW (pane->list)));
  guint before;

  ags_test_prepend_turns (pane->transcript, 1, 12, FALSE);
  pane_settle (pane);
  scroll_by (pane, -G_MAXINT);
  scroll_by (pane, gtk_adjustment_get_page_increment (pane->adjustment));
  before = find_turn_in_view (pane);

  gtk_widget_activate_action (pane->list, "list.scroll-to-item", "u",
                              g_list_model_get_n_items (rows) - 1);
  pane_settle (pane);
  g_assert_cmpuint (find_turn_in_view (pane), ==, before);
}

static char *
dup_long_block (guint number)
{
  GString *text = g_string_new (NULL);

  g_string_append_printf (text, "Block %u.", number);
  for (guint i = 0; i < 20; i++)
    g_string_append (text, " " PARAGRAPH);
  return g_string_free (text, FALSE);
}

static void
test_long_blocks_are_built_near_the_view (Pane *pane, gconstpointer data)
{
  g_autoptr (GString) text = g_string_new (NULL);
  g_autofree char *first = dup_long_block (0);
  g_autofree char *middle = dup_long_block (10);
  g_autofree char *last = dup_long_block (39);

  for (guint i = 0; i < 40; i++)
    {
      g_autofree char *block = dup_long_block (i);

      g_string_append_printf (text, "%s\n\n", block);
    }

  ags_test_put_turn (pane->transcript, "turn", AGS_PHASE_RUNNING);
  PUT_PART (pane->transcript, .id = "reply", .kind = AGS_PART_TEXT, .text = text->str);
  while (pane_find_text (pane, last) == NULL)
    pane_settle (pane);
  pane_settle (pane);
  assert_at_end_cb (pane);
  g_assert_null (pane_find_text (pane, middle));

  while (gtk_adjustment_get_value (pane->adjustment) > 0)
    scroll_by (pane, -3 * gtk_adjustment_get_page_size (pane->adjustment));
  pane_settle (pane);
  get_top (pane, first);
  while (pane_find_text (pane, last) != NULL)
    pane_settle (pane);
}

static void
test_fast_words_reach_their_label (Pane *pane, gconstpointer data)
{
  AgsPart *reply = begin_reply (pane);

  for (guint i = 0; i < 5; i++)
    {
      ags_part_append_text (reply, "tea ");
      pane_settle (pane);
    }

  while (pane_find_text (pane, "tea tea tea tea tea") == NULL)
    g_main_context_iteration (NULL, TRUE);
  get_top (pane, "tea tea tea tea tea");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  pane_add_test ("/scrolling/every-frame-shows-the-end", test_follows);
  pane_add_test ("/scrolling/holds-still-until-the-jump", test_holds_still);
  pane_add_test ("/scrolling/holds-still-in-a-growing-row", test_holds_still_in_growing_row);
  pane_add_test ("/scrolling/holds-still-when-a-row-expands", test_expanding_holds_still);
  pane_add_test ("/scrolling/holds-still-when-history-arrives", test_prepending_holds_still);
  pane_add_test ("/scrolling/holds-still-in-a-sliding-stretch", test_stretch_holds_still);
  pane_add_test ("/scrolling/keeps-its-way-when-scrolled-faster-than-frames",
                 test_scrolling_faster_than_frames);
  pane_add_test ("/scrolling/keeps-its-place-when-a-layout-lands-at-the-end",
                 test_a_layout_is_no_scrolling);
  pane_add_test ("/scrolling/loads-enough-to-fill-the-view", test_fills_the_view);
  pane_add_test ("/scrolling/catches-up-when-shown", test_hidden);
  pane_add_test ("/scrolling/keeps-the-focus-in-view", test_focus_is_kept_in_view);
  pane_add_test ("/scrolling/history-rebuilds-no-row", test_history_rebuilds_no_row);
  pane_add_test ("/scrolling/rows-are-built-by-degrees", test_rows_are_built_by_degrees);
  pane_add_test ("/scrolling/long-blocks-are-built-near-the-view",
                 test_long_blocks_are_built_near_the_view);
  pane_add_test ("/scrolling/fast-words-reach-their-label", test_fast_words_reach_their_label);
  pane_add_test ("/scrolling/frames-stop-in-mid-turn", test_rests);

  return pane_run_tests ();
}
