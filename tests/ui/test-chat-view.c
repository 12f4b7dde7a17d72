/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ags-test-pane.h"

static GtkTextBuffer *
get_buffer (Pane *pane)
{
  return gtk_text_view_get_buffer (GTK_TEXT_VIEW (pane_find_type (pane, GTK_TYPE_TEXT_VIEW)));
}

static void
type (Pane *pane, const char *text)
{
  gtk_text_buffer_insert_at_cursor (get_buffer (pane), text, -1);
}

static void
assert_composer (Pane *pane, const char *expected)
{
  g_autofree char *text = NULL;

  g_object_get (get_buffer (pane), "text", &text, NULL);
  g_assert_cmpstr (text, ==, expected);
  g_assert_cmpstr (pane->conversation->draft, ==, expected);
}

static void
finish_send (Pane *pane, GError *error)
{
  ags_fake_conversation_finish_send (pane->conversation, error);
  pane_settle (pane);
}

static AgsPart *
ask_approval (Pane *pane, const char *id)
{
  AgsPart *request;

  ags_test_put_turn (pane->transcript, "turn", AGS_PHASE_RUNNING);
  request = PUT_PART (pane->transcript, .id = id, .kind = AGS_PART_APPROVAL,
                      .tool = AGS_TOOL_COMMAND, .input = "rm <b>\r",
                      .details = g_variant_new_parsed (
                          "[('no', '', '', @u 2), ('all', '', 'rm *', 1), ('yes', '', '', 0)]"));
  pane_settle (pane);
  return request;
}

static void
test_send_keeps_later_typing (Pane *pane, gconstpointer data)
{
  type (pane, "First");
  pane_click (pane, "Send");
  pane_click (pane, "Send");
  type (pane, "Second");
  pane_click (pane, "Send");
  type (pane, "Thi");
  assert_composer (pane, "FirstSecondThi");

  finish_send (pane, NULL);
  finish_send (pane, NULL);
  pane_assert_calls (pane, "send First\nsend Second\n");
  assert_composer (pane, "Thi");
}

static void
test_failed_send_keeps_text (Pane *pane, gconstpointer data)
{
  type (pane, "Text");
  pane_click (pane, "Send");
  finish_send (pane, g_error_new_literal (G_IO_ERROR, G_IO_ERROR_NO_SPACE, "Full"));
  assert_composer (pane, "Text");
}

static void
test_drafts_stay_apart (Pane *pane, gconstpointer data)
{
  g_autoptr (AgsConversation) other = ags_fake_conversation_new (AGS_ORIGIN_REMOTE);

  type (pane, "Sent");
  pane_click (pane, "Send");
  type (pane, "Left");

  other->is_restored = FALSE;
  ags_chat_view_set_conversation (AGS_CHAT_VIEW (pane->view), other);
  type (pane, "Early");
  finish_send (pane, NULL);

  other->is_restored = TRUE;
  ags_draft_set_text (ags_conversation_get_draft (other), "Stored");
  ags_fake_conversation_changed (other);
  g_assert_cmpstr (other->draft, ==, "Stored\n\nEarly");

  ags_chat_view_set_conversation (AGS_CHAT_VIEW (pane->view), pane->conversation);
  assert_composer (pane, "Left");
}

/* A text view measures its text at leisure. */
static void
wait_for_height (Pane *pane, int least, int most)
{
  GtkWidget *text_view = pane_find_type (pane, GTK_TYPE_TEXT_VIEW);

  while (gtk_widget_get_height (text_view) < least || gtk_widget_get_height (text_view) > most)
    g_main_context_iteration (NULL, TRUE);
}

static void
test_composer_grows (Pane *pane, gconstpointer data)
{
  g_autoptr (GtkCssProvider) style = gtk_css_provider_new ();

  gtk_css_provider_load_from_resource (style, "/org/example/AgentShell/composer/composer.css");
  gtk_style_context_add_provider_for_display (gdk_display_get_default (),
                                              GTK_STYLE_PROVIDER (style),
                                              GTK_STYLE_PROVIDER_PRIORITY_APPLICATION);

  wait_for_height (pane, 28, 48);
  for (guint i = 0; i < 100; i++)
    type (pane, "Line\n");
  wait_for_height (pane, 200, G_MAXINT);
  pane_settle (pane);
  g_assert_cmpint (gtk_widget_get_height (pane->list), >, 100);

  pane_click (pane, "Send");
  finish_send (pane, NULL);
  wait_for_height (pane, 28, 48);
}

static void
test_outgoing (Pane *pane, gconstpointer data)
{
  AgsOutgoing *outgoing =
      ags_test_add_outgoing (pane->conversation->outbox, "Old", AGS_OUTGOING_QUEUED);

  /* The click comes after it has gone, and before the row knows. */
  pane_settle (pane);
  ags_outgoing_set_state (outgoing, AGS_OUTGOING_SENDING, NULL);
  pane_click (pane, "Withdraw");
  pane_assert_calls (pane, "");

  ags_outgoing_set_state (outgoing, AGS_OUTGOING_UNCONFIRMED, NULL);
  pane_settle (pane);
  pane_click (pane, "Retry");
  type (pane, "New");
  pane_click (pane, "Edit");
  pane_assert_calls (pane, "resend Old\ndiscard Old\n");
  assert_composer (pane, "New\n\nOld");
}

static void
test_approval (Pane *pane, gconstpointer data)
{
  GtkWindow *window = GTK_WINDOW (pane->window);
  AgsPart *request = ask_approval (pane, "first");

  g_assert_nonnull (pane_find_text (pane, "rm <b>⟨U+000D⟩"));
  g_assert_nonnull (
      pane_find_text (pane, "“Always Allow” covers: this very command, in this session"));
  g_assert_null (pane_find_text (pane, "“Always Allow” covers: rm *"));
  g_assert_true (GTK_IS_TEXT_VIEW (gtk_window_get_focus (window)));

  gtk_widget_child_focus (pane->window, GTK_DIR_TAB_BACKWARD);
  g_assert_true (gtk_window_get_focus (window) == pane_find_button (pane, "Allow Once"));
  pane_click (pane, "Allow Once");
  pane_click (pane, "Reject");
  pane_assert_calls (pane, "approve first yes\n");
  g_assert_true (GTK_IS_TEXT_VIEW (gtk_window_get_focus (window)));

  ags_part_set_answering (request, FALSE, "Offline");
  pane_settle (pane);
  g_assert_nonnull (pane_find_text (pane, "Your answer did not go through: Offline"));
  pane_click (pane, "Reject");
  pane_assert_calls (pane, "approve first no\n");
}

static void
test_late_click (Pane *pane, gconstpointer data)
{
  ask_approval (pane, "first");
  gtk_widget_child_focus (pane->window, GTK_DIR_TAB_BACKWARD);
  PUT_PART (pane->transcript, .id = "first", .state = AGS_PART_STATE_DONE);
  PUT_PART (pane->transcript, .id = "second", .kind = AGS_PART_APPROVAL);
  pane_click (pane, "Allow Once");
  pane_assert_calls (pane, "");

  ask_approval (pane, "second");
  g_assert_true (GTK_IS_TEXT_VIEW (gtk_window_get_focus (GTK_WINDOW (pane->window))));
  pane_click (pane, "Allow Once");
  pane_assert_calls (pane, "approve second yes\n");
}

static void
test_question (Pane *pane, gconstpointer data)
{
  ags_test_put_turn (pane->transcript, "turn", AGS_PHASE_RUNNING);
  PUT_PART (pane->transcript, .id = "ask", .kind = AGS_PART_QUESTION,
            .details = g_variant_new_parsed ("[('', 'One', false, false, [('A', ''), ('B', '')]),"
                                             " ('', 'Many', true, true, [('C', ''), ('D', '')])]"));
  pane_settle (pane);
  pane_click (pane, "A");
  pane_click (pane, "B");
  g_assert_false (gtk_widget_is_sensitive (pane_find_button (pane, "Submit")));
  pane_click (pane, "C");
  gtk_editable_set_text (GTK_EDITABLE (pane_find_type (pane, GTK_TYPE_ENTRY)), "Mine");

  ags_chat_view_set_conversation (AGS_CHAT_VIEW (pane->view), NULL);
  ags_chat_view_set_conversation (AGS_CHAT_VIEW (pane->view), pane->conversation);
  pane_settle (pane);
  pane_click (pane, "D");
  pane_click (pane, "Submit");
  pane_click (pane, "Decline");
  pane_assert_calls (pane, "reply ask [['B'], ['C', 'D', 'Mine']]\nreply ask nothing\n");
}

static void
test_banner_overlays (Pane *pane, gconstpointer data)
{
  int height;

  ags_test_prepend_turns (pane->transcript, 1, 9, FALSE);
  pane_settle (pane);
  height = gtk_widget_get_height (pane->list);

  pane->conversation->notice = (AgsNotice){ AGS_NOTICE_RECONNECTING, 3, 0, "<Refused>" };
  ags_fake_conversation_changed (pane->conversation);
  pane_settle (pane);
  g_assert_nonnull (pane_find_text (pane, "Attempt 3 · <Refused>"));
  g_assert_cmpint (gtk_widget_get_height (pane->list), ==, height);
  pane_click (pane, "Retry");
  pane_assert_calls (pane, "retry\n");

  pane->conversation->notice.kind = AGS_NOTICE_NONE;
  ags_fake_conversation_changed (pane->conversation);
  g_assert_null (pane_find_button (pane, "Retry"));
}

static void
test_pages (Pane *pane, gconstpointer data)
{
  g_assert_nonnull (pane_find_text (pane, "Start Working in “loom”"));

  pane->conversation->is_loaded = FALSE;
  ags_fake_conversation_changed (pane->conversation);
  g_assert_nonnull (pane_find_text (pane, "Loading Session"));

  pane->conversation->notice.kind = AGS_NOTICE_GAVE_UP;
  ags_fake_conversation_changed (pane->conversation);
  g_assert_nonnull (pane_find_text (pane, "Could Not Load Session"));

  ags_test_add_outgoing (pane->conversation->outbox, "Hello", AGS_OUTGOING_WAITING);
  g_assert_null (pane_find_type (pane, ADW_TYPE_STATUS_PAGE));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  pane_add_test ("/composer/sends-once-and-keeps-later-typing", test_send_keeps_later_typing);
  pane_add_test ("/composer/failed-send-keeps-text", test_failed_send_keeps_text);
  pane_add_test ("/composer/drafts-stay-apart", test_drafts_stay_apart);
  pane_add_test ("/composer/grows-and-shrinks", test_composer_grows);
  pane_add_test ("/outgoing/choices", test_outgoing);
  pane_add_test ("/approval/answered-once-from-the-keyboard", test_approval);
  pane_add_test ("/approval/late-click-answers-nothing", test_late_click);
  pane_add_test ("/question/choices-outlast-the-card", test_question);
  pane_add_test ("/banner/overlays", test_banner_overlays);
  pane_add_test ("/pages", test_pages);

  return pane_run_tests ();
}
