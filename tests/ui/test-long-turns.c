/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ags-test-pane.h"
#include "ui/chat/ags-plan-strip.h"

#define MINUTE (60 * 1000)

static AgsPart *
put_command (Pane *pane, const char *command, AgsPartState state, const char *output)
{
  return PUT_PART (pane->transcript, .id = command, .kind = AGS_PART_TOOL, .tool = AGS_TOOL_COMMAND,
                   .title = command, .state = state, .text = output);
}

static void
set_phase (Pane *pane, const char *turn, AgsPhase phase)
{
  ags_test_put_turn (pane->transcript, turn, phase);
  ags_fake_conversation_changed (pane->conversation);
  pane_settle (pane);
}

static GtkWidget *
wait_for_text (Pane *pane, const char *text)
{
  while (pane_find_text (pane, text) == NULL)
    g_main_context_iteration (NULL, TRUE);
  return pane_find_text (pane, text);
}

static gboolean
is_monospace (GtkWidget *label)
{
  PangoContext *context = gtk_widget_get_pango_context (label);

  return g_str_equal (
      pango_font_description_get_family (pango_context_get_font_description (context)),
      "monospace");
}

static void
test_run_unfolds (Pane *pane, gconstpointer data)
{
  set_phase (pane, "turn", AGS_PHASE_RUNNING);
  put_command (pane, "make", AGS_PART_STATE_DONE, NULL);
  pane_settle (pane);
  g_assert_true (is_monospace (pane_find_text (pane, "make")));

  put_command (pane, "make check", AGS_PART_STATE_DONE, NULL);
  pane_settle (pane);
  g_assert_null (pane_find_text (pane, "make"));
  pane_click (pane, "Ran 2 commands");
  pane_settle (pane);
  g_assert_nonnull (pane_find_text (pane, "make"));

  pane_click (pane, "Ran 2 commands");
  pane_settle (pane);
  g_assert_null (pane_find_text (pane, "make"));
}

static void
test_step_in_view_stays (Pane *pane, gconstpointer data)
{
  graphene_rect_t before, after;

  ags_test_prepend_turns (pane->transcript, 1, 20, FALSE);
  set_phase (pane, "turn", AGS_PHASE_RUNNING);
  put_command (pane, "make", AGS_PART_STATE_DONE, NULL);
  pane_settle (pane);
  gtk_adjustment_set_value (pane->adjustment, gtk_adjustment_get_value (pane->adjustment) - 30);
  pane_settle (pane);
  g_assert_true (gtk_widget_compute_bounds (pane_find_text (pane, "make"), pane->list, &before));

  put_command (pane, "ls", AGS_PART_STATE_DONE, NULL);
  put_command (pane, "pwd", AGS_PART_STATE_DONE, NULL);
  pane_settle (pane);
  g_assert_nonnull (pane_find_text (pane, "make"));
  g_assert_true (gtk_widget_compute_bounds (pane_find_text (pane, "make"), pane->list, &after));
  g_assert_cmpfloat (after.origin.y, ==, before.origin.y);
}

static void
test_search_reaches_folded_steps (Pane *pane, gconstpointer data)
{
  set_phase (pane, "turn", AGS_PHASE_RUNNING);
  put_command (pane, "grep needle", AGS_PART_STATE_DONE, NULL);
  put_command (pane, "ls", AGS_PART_STATE_DONE, NULL);
  PUT_PART (pane->transcript, .id = "reply", .kind = AGS_PART_TEXT, .text = "Next");
  put_command (pane, "cat needle", AGS_PART_STATE_DONE, NULL);
  put_command (pane, "pwd", AGS_PART_STATE_DONE, NULL);
  set_phase (pane, "turn", AGS_PHASE_COMPLETED);

  ags_chat_view_show_match (AGS_CHAT_VIEW (pane->view), "turn", "grep needle", "needle");
  wait_for_text (pane, "1 of 2");
  pane_settle (pane);
  g_assert_nonnull (pane_find_text (pane, "grep needle"));
  g_assert_null (pane_find_text (pane, "cat needle"));

  pane_click (pane, "Next Match");
  pane_settle (pane);
  g_assert_nonnull (pane_find_text (pane, "cat needle"));
}

static void
test_working_shows_step_and_output (Pane *pane, gconstpointer data)
{
  AgsPart *command;

  set_phase (pane, "turn", AGS_PHASE_RUNNING);
  put_command (pane, "ls", AGS_PART_STATE_DONE, NULL);
  command = put_command (pane, "make", AGS_PART_STATE_ACTIVE,
                         "1\n2\n\033[31m3\033[0m\r\n\n<4>\n10%\r20%");
  g_assert_true (is_monospace (wait_for_text (pane, "2\n3\n<4>\n20%")));
  g_assert_true (is_monospace (pane_find_text (pane, "make")));

  ags_part_append_text (command, "\r30%\nEnd\n");
  wait_for_text (pane, "3\n<4>\n30%\nEnd");

  put_command (pane, "make", AGS_PART_STATE_DONE, NULL);
  pane_settle (pane);
  g_assert_null (pane_find_text (pane, "3\n<4>\n30%\nEnd"));
  g_assert_null (pane_find_text (pane, "make"));
}

static void
start_on_servers_clock (Pane *pane, gint64 age)
{
  set_phase (pane, "turn", AGS_PHASE_RUNNING);
  ags_execution_update (
      ags_transcript_get_live (pane->transcript),
      &(AgsExecutionRecord){ .started_at = ags_conversation_get_time (pane->conversation) - age },
      NULL);
  pane_settle (pane);
}

static void
test_time_is_the_servers (Pane *pane, gconstpointer data)
{
  for (int minutes = -10; minutes <= 10; minutes += 20)
    {
      pane->conversation->clock_offset = (gint64) minutes * MINUTE;
      start_on_servers_clock (pane, 75 * (gint64) MINUTE + 100);
      g_assert_nonnull (pane_find_text (pane, "1 h 15 min"));
    }

  /* With no news from the agent. */
  start_on_servers_clock (pane, 77 * (gint64) MINUTE - 1500);
  wait_for_text (pane, "1 h 17 min");

  pane->conversation->is_current = FALSE;
  set_phase (pane, "turn", AGS_PHASE_RUNNING);
  g_assert_null (pane_find_text (pane, "1 h 17 min"));
}

static gboolean
has_timer (GtkWidget *row)
{
  return g_main_context_find_source_by_user_data (NULL, row) != NULL;
}

static void
test_time_rests_out_of_sight (Pane *pane, gconstpointer data)
{
  g_autoptr (GtkWidget) row = NULL;

  start_on_servers_clock (pane, 0);
  row = g_object_ref (pane_find_type (pane, g_type_from_name ("AgsActivityRow")));
  while (!has_timer (row))
    pane_wait_for_frame (pane);

  gtk_widget_set_visible (pane->view, FALSE);
  g_assert_false (has_timer (row));
  gtk_widget_set_visible (pane->view, TRUE);
  while (!has_timer (row))
    pane_wait_for_frame (pane);

  set_phase (pane, "turn", AGS_PHASE_COMPLETED);
  g_assert_false (has_timer (row));
}

static void
put_plan (Pane *pane, const char *steps)
{
  PUT_PART (pane->transcript, .id = "plan", .kind = AGS_PART_PLAN,
            .details = g_variant_new_parsed (steps));
  pane_settle (pane);
}

static void
test_plan_stays_in_view (Pane *pane, gconstpointer data)
{
  Pane strip = { 0 };
  GtkAdjustment *place;

  set_phase (pane, "turn", AGS_PHASE_RUNNING);
  g_assert_null (pane_find_type (pane, AGS_TYPE_PLAN_STRIP));
  put_plan (pane, "[('Look', @u 1), ('<Mend>', 0), ('Test', 0)]");
  put_plan (pane, "[('Look', @u 2), ('<Mend>', 1), ('Test', 0)]");

  strip.view = pane_find_type (pane, AGS_TYPE_PLAN_STRIP);
  g_assert_true (gtk_widget_get_mapped (pane_find_text (&strip, "<Mend>")));
  g_assert_null (pane_find_text (&strip, "Test"));
  pane_click (&strip, "Plan · 1 of 3 done");
  put_plan (pane, "[('Look', @u 2), ('<Mend>', 2), ('Test', 1), ('Ship', 0)]");
  g_assert_nonnull (pane_find_text (&strip, "Plan · 2 of 4 done"));
  g_assert_nonnull (pane_find_text (&strip, "Ship"));

  put_plan (pane, "[('Look at each of the many callers that the tokenizer has, and at theirs, and "
                  "theirs', @u 1), ('Ship', 0)]");
  place =
      gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (pane_find_type (&strip, GTK_TYPE_VIEWPORT)));
  g_assert_cmpfloat (gtk_adjustment_get_upper (place), ==, gtk_adjustment_get_page_size (place));

  g_assert_true (gtk_widget_child_focus (strip.view, GTK_DIR_TAB_FORWARD));
  set_phase (pane, "turn", AGS_PHASE_COMPLETED);
  g_assert_null (pane_find_type (pane, AGS_TYPE_PLAN_STRIP));
  g_assert_true (GTK_IS_TEXT_VIEW (gtk_window_get_focus (GTK_WINDOW (pane->window))));
  g_assert_nonnull (pane_find_text (pane, "Ship"));
}

static void
test_only_the_last_turn_is_resumed (Pane *pane, gconstpointer data)
{
  GtkLabel *words;

  pane->conversation->offer = AGS_RESUME_REPEAT;
  set_phase (pane, "first", AGS_PHASE_RUNNING);
  set_phase (pane, "first", AGS_PHASE_FAILED);
  g_assert_null (pane_find_button (pane, "Continue"));
  pane_click (pane, "Retry");

  pane->conversation->offer = AGS_RESUME_CONTINUE;
  set_phase (pane, "second", AGS_PHASE_RUNNING);
  PUT_PART (pane->transcript, .id = "reply", .kind = AGS_PART_TEXT, .text = "Half");
  set_phase (pane, "second", AGS_PHASE_INTERRUPTED);
  g_assert_null (pane_find_button (pane, "Retry"));
  words = GTK_LABEL (pane_find_text (pane, "Interrupted before it finished"));
  g_assert_false (pango_layout_is_wrapped (gtk_label_get_layout (words)));
  pane_click (pane, "Continue");
  pane_assert_calls (pane, "repeat first\ncontinue second\n");

  pane->conversation->offer = AGS_RESUME_NONE;
  ags_fake_conversation_changed (pane->conversation);
  g_assert_null (pane_find_button (pane, "Continue"));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  pane_add_test ("/runs/unfold-and-fold", test_run_unfolds);
  pane_add_test ("/runs/step-in-view-stays", test_step_in_view_stays);
  pane_add_test ("/runs/search-reaches-folded-steps", test_search_reaches_folded_steps);
  pane_add_test ("/working/shows-step-and-output", test_working_shows_step_and_output);
  pane_add_test ("/working/time-is-the-servers", test_time_is_the_servers);
  pane_add_test ("/working/time-rests-out-of-sight", test_time_rests_out_of_sight);
  pane_add_test ("/plan/stays-in-view", test_plan_stays_in_view);
  pane_add_test ("/ending/only-the-last-turn-is-resumed", test_only_the_last_turn_is_resumed);

  return pane_run_tests ();
}
