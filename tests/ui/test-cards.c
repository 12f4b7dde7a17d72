/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ags-test-pane.h"
#include "ui/chat/ags-request-card.h"

#define FOR_EVER_MS 3600000

static AgsRequestCard *
get_card (Pane *pane)
{
  return AGS_REQUEST_CARD (pane_find_type (pane, AGS_TYPE_REQUEST_CARD));
}

static GtkWidget *
get_form (Pane *pane)
{
  return gtk_widget_get_ancestor (
      pane_find_button (pane, "Reject") ?: pane_find_button (pane, "Decline"), ADW_TYPE_BIN);
}

static void
set_double_click_time (int time)
{
  g_object_set (gtk_settings_get_default (), "gtk-double-click-time", time, NULL);
}

static void
wait_until_ready (Pane *pane)
{
  set_double_click_time (0);
  ags_request_card_hold (get_card (pane));
  while (!gtk_widget_get_can_target (get_form (pane)))
    g_main_context_iteration (NULL, TRUE);
  set_double_click_time (FOR_EVER_MS);
}

static AgsPart *
ask (Pane *pane, AgsPartRecord record)
{
  AgsPart *request;

  set_double_click_time (FOR_EVER_MS);
  ags_test_put_turn (pane->transcript, "turn", AGS_PHASE_RUNNING);
  request = PUT_PART (pane->transcript, .id = "ask", .kind = record.kind, .tool = record.tool,
                      .input = record.input, .text = record.text, .details = record.details);
  pane_settle (pane);
  return request;
}

static AgsPart *
ask_to_run (Pane *pane, const char *command)
{
  return ask (pane, (AgsPartRecord){ .kind = AGS_PART_APPROVAL,
                                     .tool = AGS_TOOL_COMMAND,
                                     .input = command,
                                     .details = ags_new_usual_choices ("yes", "no", FALSE) });
}

/* Whether the card keeps it from the button that has the focus. */
static gboolean
swallows (Pane *pane, guint keyval)
{
  g_autoptr (GListModel) controllers = gtk_widget_observe_controllers (get_form (pane));
  g_autoptr (GtkEventController) keys = g_list_model_get_item (controllers, 0);
  gboolean is_handled;

  g_signal_emit_by_name (keys, "key-pressed", keyval, 0, 0, &is_handled);
  return is_handled;
}

static void
assert_held (Pane *pane)
{
  GtkWidget *button = pane_find_button (pane, "Allow Once");

  g_assert_false (gtk_widget_get_can_target (get_form (pane)));
  g_assert_false (ags_request_card_allow_once (get_card (pane)));
  g_assert_false (ags_request_card_reject (get_card (pane)));
  /* Otherwise this would give it the focus. */
  gtk_widget_mnemonic_activate (button, TRUE);
  g_assert_false (gtk_widget_is_focus (button));
  pane_assert_calls (pane, "");
}

static void
test_new_card_is_held (Pane *pane, gconstpointer data)
{
  ask_to_run (pane, "ls");
  assert_held (pane);
  g_assert_true (swallows (pane, GDK_KEY_Return));
  g_assert_false (swallows (pane, GDK_KEY_Tab));

  wait_until_ready (pane);
  g_assert_false (swallows (pane, GDK_KEY_Return));
  PUT_PART (pane->transcript, .id = "ask", .input = "rm");
  pane_settle (pane);
  assert_held (pane);

  wait_until_ready (pane);
  gtk_widget_mnemonic_activate (pane_find_button (pane, "Allow Once"), TRUE);
  g_assert_true (gtk_widget_is_focus (pane_find_button (pane, "Allow Once")));
  g_assert_true (ags_request_card_allow_once (get_card (pane)));
  pane_assert_calls (pane, "approve ask yes\n");
}

static void
test_moved_card_is_held (Pane *pane, gconstpointer data)
{
  AgsRequestCard *card;

  ask_to_run (pane, "ls");
  wait_until_ready (pane);
  card = get_card (pane);
  pane_settle (pane);
  g_assert_true (gtk_widget_get_can_target (get_form (pane)));

  PUT_PART (pane->transcript, .id = "beside", .kind = AGS_PART_NOTICE, .text = "Meanwhile");
  pane_settle (pane);
  g_assert_true (get_card (pane) == card);
  assert_held (pane);
}

static void
test_reason (Pane *pane, gconstpointer data)
{
  AgsPart *request = ask_to_run (pane, "ls");
  GtkWidget *entry;

  g_assert_null (pane_find_type (pane, GTK_TYPE_ENTRY));
  wait_until_ready (pane);
  g_assert_true (ags_request_card_ask_reason (get_card (pane)));
  entry = pane_find_type (pane, GTK_TYPE_ENTRY);
  g_assert_nonnull (gtk_widget_get_focus_child (entry));
  gtk_editable_set_text (GTK_EDITABLE (entry), " Not <there> ");
  g_signal_emit_by_name (entry, "activate");
  pane_assert_calls (pane, "approve ask no\nbecause Not <there>\n");

  /* It outlasts a failure, and the card. */
  ags_part_set_answering (request, FALSE, "Offline");
  ags_chat_view_set_conversation (AGS_CHAT_VIEW (pane->view), NULL);
  ags_chat_view_set_conversation (AGS_CHAT_VIEW (pane->view), pane->conversation);
  pane_settle (pane);
  pane_click (pane, "Reject");
  pane_assert_calls (pane, "approve ask no\nbecause Not <there>\n");
}

static void
test_options_by_number (Pane *pane, gconstpointer data)
{
  ask (pane, (AgsPartRecord){ .kind = AGS_PART_QUESTION,
                              .details = g_variant_new_parsed (
                                  "[('', 'One', false, false, [('A', ''), ('B', '')]),"
                                  " ('', 'Two', false, false, [('C', '')])]") });
  wait_until_ready (pane);
  g_assert_false (ags_request_card_allow_once (get_card (pane)));
  g_assert_false (ags_request_card_pick_option (get_card (pane), 3));
  g_assert_true (ags_request_card_pick_option (get_card (pane), 2));
  pane_assert_calls (pane, "");
  g_assert_true (ags_request_card_pick_option (get_card (pane), 1));
  g_assert_true (ags_request_card_reject (get_card (pane)));
  pane_assert_calls (pane, "reply ask [['B'], ['C']]\nreply ask nothing\n");
}

static void
test_several_options_by_number (Pane *pane, gconstpointer data)
{
  ask (pane,
       (AgsPartRecord){ .kind = AGS_PART_QUESTION,
                        .details = g_variant_new_parsed (
                            "[('', 'Many', true, false, [('A', ''), ('B', ''), ('C', '')])]") });
  wait_until_ready (pane);
  for (const char *key = "1232"; *key != '\0'; key++)
    g_assert_true (ags_request_card_pick_option (get_card (pane), *key - '0'));
  g_assert_true (gtk_widget_is_focus (pane_find_button (pane, "Submit")));
  pane_click (pane, "Submit");
  pane_assert_calls (pane, "reply ask [['A', 'C']]\n");
}

static void
assert_monospace (GtkWidget *widget)
{
  PangoContext *context = gtk_widget_get_pango_context (widget);

  g_assert_cmpstr (pango_font_description_get_family (pango_context_get_font_description (context)),
                   ==, "monospace");
}

static void
test_commands_are_in_monospace (Pane *pane, gconstpointer data)
{
  g_autofree char *long_command = g_strnfill (3000, 'x');

  ask_to_run (pane, "ls -l");
  assert_monospace (pane_find_text (pane, "ls -l"));

  ask_to_run (pane, long_command);
  g_assert_true (
      gtk_widget_is_ancestor (pane_find_type (pane, GTK_TYPE_TEXT_VIEW), get_form (pane)));
  assert_monospace (pane_find_type (pane, GTK_TYPE_TEXT_VIEW));
}

static void
test_whole_card_has_the_plan (Pane *pane, gconstpointer data)
{
  AgsPart *request = ask (pane, (AgsPartRecord){ .kind = AGS_PART_APPROVAL,
                                                 .tool = AGS_TOOL_PLAN,
                                                 .text = "# Title\n\nDo **it**" });
  g_autoptr (AgsRow) row =
      ags_row_new_for_part (AGS_ROW_APPROVAL, ags_transcript_get_live (pane->transcript), request,
                            ags_chat_view_get_view_state (AGS_CHAT_VIEW (pane->view)));
  g_autoptr (GtkWidget) card = g_object_ref_sink (ags_request_card_new_whole (row));

  g_assert_false (
      gtk_widget_is_ancestor (pane_find_text (pane, "Do it"), GTK_WIDGET (get_card (pane))));
  g_assert_nonnull (pane_find_text (&(Pane){ .view = card }, "Do it"));
  g_assert_nonnull (pane_find_text (&(Pane){ .view = card }, "Go ahead with this plan?"));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  pane_add_test ("/cards/new-one-is-held", test_new_card_is_held);
  pane_add_test ("/cards/moved-one-is-held", test_moved_card_is_held);
  pane_add_test ("/cards/reason", test_reason);
  pane_add_test ("/cards/options-by-number", test_options_by_number);
  pane_add_test ("/cards/several-options-by-number", test_several_options_by_number);
  pane_add_test ("/cards/commands-are-in-monospace", test_commands_are_in_monospace);
  pane_add_test ("/cards/whole-one-has-the-plan", test_whole_card_has_the_plan);

  return pane_run_tests ();
}
