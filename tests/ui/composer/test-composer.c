/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "../ags-test-pane.h"
#include "ui/composer/ags-composer-private.h"

static AgsComposer *
get_composer (Pane *pane)
{
  return AGS_COMPOSER (pane_find_type (pane, AGS_TYPE_COMPOSER));
}

static void
type (Pane *pane, const char *text)
{
  gtk_text_buffer_insert_interactive_at_cursor (get_composer (pane)->buffer, text, -1, TRUE);
}

static gboolean
press (Pane *pane, guint keyval)
{
  return ags_composer_handle_key (NULL, keyval, 0, 0, get_composer (pane));
}

static void
assert_texts (Pane *pane, const char *shown, const char *draft)
{
  g_autofree char *text = ags_composer_dup_text (get_composer (pane));

  g_assert_cmpstr (text, ==, shown);
  g_assert_cmpstr (pane->conversation->draft, ==, draft);
}

static void
offer (Pane *pane, AgsCapabilities capabilities, const AgsSetup *setup)
{
  pane->conversation->capabilities = capabilities;
  pane->conversation->setup = setup;
  ags_fake_conversation_changed (pane->conversation);
  pane_settle (pane);
}

static void
wait_for_text (Pane *pane, const char *text)
{
  while (pane_find_text (pane, text) == NULL)
    g_main_context_iteration (NULL, TRUE);
}

static void
test_recall_keeps_the_draft (Pane *pane, gconstpointer data)
{
  ags_test_prepend_turns (pane->transcript, 1, 2, FALSE);
  pane_settle (pane);
  type (pane, "Mine");
  g_assert_false (press (pane, GDK_KEY_Down));

  for (guint i = 0; i < 3; i++)
    press (pane, GDK_KEY_Up);
  assert_texts (pane, "Prompt 1", "Mine");
  type (pane, "!");
  assert_texts (pane, "Prompt 1!", "Mine\n\nPrompt 1!");

  pane_click (pane, "Send");
  ags_fake_conversation_finish_send (pane->conversation, NULL);
  pane_settle (pane);
  pane_assert_calls (pane, "send Prompt 1!\n");
  assert_texts (pane, "Mine", "Mine");

  type (pane, "\nin two lines");
  g_assert_false (press (pane, GDK_KEY_Up));
}

static void
test_completion (Pane *pane, gconstpointer data)
{
  g_autoptr (GVariant) commands = g_variant_ref_sink (
      g_variant_new_parsed ("[('preview', ''), ('init', ''), ('review', '<b>')]"));

  offer (pane, AGS_CAN_FIND_FILES, &(AgsSetup){ .commands = commands });
  type (pane, "/Rev");
  g_assert_null (pane_find_text (pane, "/init"));
  g_assert_nonnull (pane_find_text (pane, "<b>"));
  press (pane, GDK_KEY_Tab);
  type (pane, "a@b /");
  g_assert_false (press (pane, GDK_KEY_Tab));

  type (pane, " @a");
  type (pane, "b");
  type (pane, "c");
  wait_for_text (pane, "abc.h");
  pane_assert_calls (pane, "find a\nfind abc\n");
  press (pane, GDK_KEY_Down);
  press (pane, GDK_KEY_Return);
  assert_texts (pane, "/review a@b / @abc.h ", "/review a@b / @abc.h ");

  type (pane, "@z");
  wait_for_text (pane, "z.c");
  g_signal_emit_by_name (
      gtk_widget_get_ancestor (pane_find_text (pane, "z.c"), GTK_TYPE_LIST_BOX_ROW), "activate");
  g_assert_true (g_str_has_suffix (pane->conversation->draft, " @z.c "));
}

static void
test_one_of_many_models_is_found (Pane *pane, gconstpointer data)
{
  g_autoptr (GVariant) options = NULL;
  GVariantBuilder models;
  GtkWidget *entry;

  g_variant_builder_init (&models, G_VARIANT_TYPE ("a(ss)"));
  for (guint i = 0; i < 600; i++)
    {
      g_autofree char *value = g_strdup_printf ("m%u", i);
      g_autofree char *label = g_strdup_printf ("Model %u", i);

      g_variant_builder_add (&models, "(ss)", value, label);
    }
  options =
      g_variant_ref_sink (g_variant_new_parsed ("[('model', 'Engine', 'm7', %@a(ss)), ('mode', "
                                                "'Mode', 'b', [('b', 'Build'), ('p', 'Plan')])]",
                                                g_variant_builder_end (&models)));
  offer (pane, 0, &(AgsSetup){ .model = (char *) "Model 7", .options = options });

  gtk_menu_button_popup (GTK_MENU_BUTTON (
      gtk_widget_get_ancestor (pane_find_text (pane, "Model 7 · Build"), GTK_TYPE_MENU_BUTTON)));
  pane_click (pane, "Plan");
  pane_click (pane, "Model 7");
  entry = pane_find_type (pane, GTK_TYPE_SEARCH_ENTRY);
  gtk_editable_set_text (GTK_EDITABLE (entry), "nothing");
  g_signal_emit_by_name (entry, "activate");
  gtk_editable_set_text (GTK_EDITABLE (entry), "543 MOD");
  g_signal_emit_by_name (entry, "activate");

  pane_assert_calls (pane, "option mode p\noption model m543\n");
  g_assert_nonnull (pane_find_text (pane, "Model 543 · Plan"));
}

static void
test_controls_follow_the_server (Pane *pane, gconstpointer data)
{
  ags_test_put_turn (pane->transcript, "turn", AGS_PHASE_RUNNING);
  type (pane, "Left");
  offer (pane, 0, NULL);
  g_assert_null (pane_find_button (pane, "Attach Files"));
  g_assert_false (gtk_widget_get_visible (get_composer (pane)->steer_button));
  g_assert_false (gtk_widget_get_visible (GTK_WIDGET (get_composer (pane)->meter)));

  pane->conversation->usage = &(AgsUsage){ 170, 200, 1.5 };
  offer (pane, AGS_CAN_ATTACH | AGS_CAN_STEER, NULL);
  g_assert_null (pane_find_text (pane, "85% · $1.50"));
  ags_usage_meter_set_narrow (get_composer (pane)->meter, FALSE);
  g_assert_nonnull (pane_find_text (pane, "85% · $1.50"));
  pane_click (pane, "Steer the Running Turn (Ctrl+Enter)");
  ags_fake_conversation_finish_send (pane->conversation, NULL);
  pane_settle (pane);
  pane_assert_calls (pane, "steer: send Left\n");
}

static void
test_pasting (Pane *pane, gconstpointer data)
{
  GdkClipboard *clipboard = gtk_widget_get_clipboard (pane->view);
  g_autoptr (GBytes) pixel = g_bytes_new_static ("rgb", 3);
  g_autoptr (GdkTexture) texture = gdk_memory_texture_new (1, 1, GDK_MEMORY_R8G8B8, pixel, 3);
  g_autoptr (GFile) file = g_file_new_for_path ("/<b>");
  g_autoptr (GFile) link = g_file_new_for_uri ("https://example.org/a");

  offer (pane, AGS_CAN_ATTACH, NULL);
  gdk_clipboard_set_texture (clipboard, texture);
  g_signal_emit_by_name (get_composer (pane)->text_view, "paste-clipboard");
  wait_for_text (pane, "Pasted Image.png");

  gdk_clipboard_set (clipboard, GDK_TYPE_FILE_LIST, &(GSList){ link, &(GSList){ file } });
  g_signal_emit_by_name (get_composer (pane)->text_view, "paste-clipboard");
  wait_for_text (pane, "Refused /<b>");
  assert_texts (pane, "https://example.org/a", "https://example.org/a");

  pane_click (pane, "Remove “Pasted Image.png”");
  g_assert_cmpuint (pane->conversation->attachments->len, ==, 0);
  g_assert_null (pane_find_text (pane, "Pasted Image.png"));
  gdk_clipboard_set_content (clipboard, NULL);
}

static void
test_two_windows_share_the_draft (Pane *pane, gconstpointer data)
{
  g_autoptr (AgsComposer) other = g_object_ref_sink (g_object_new (AGS_TYPE_COMPOSER, NULL));

  ags_composer_set_conversation (other, pane->conversation);
  type (pane, "One");
  ags_composer_add_text (other, "Two");
  assert_texts (pane, "One\n\nTwo", "One\n\nTwo");

  pane_click (pane, "Send");
  ags_fake_conversation_finish_send (pane->conversation, NULL);
  pane_settle (pane);
  g_assert_cmpint (gtk_text_buffer_get_char_count (other->buffer), ==, 0);
}

static void
paste (Pane *pane, const char *text)
{
  gdk_clipboard_set_text (gtk_widget_get_clipboard (pane->view), text);
  g_signal_emit_by_name (get_composer (pane)->text_view, "paste-clipboard");
  while (!ags_attachment_tray_is_idle (get_composer (pane)->tray))
    g_main_context_iteration (NULL, TRUE);
  gdk_clipboard_set_content (gtk_widget_get_clipboard (pane->view), NULL);
}

static void
test_a_long_paste_is_attached (Pane *pane, gconstpointer data)
{
  g_autofree char *lines = g_strnfill (400, '\n');
  g_autofree char *both = g_strconcat ("Short", lines, NULL);
  g_autofree char *huge = g_strnfill (AGS_MAX_PROMPT_SIZE + 1, 'x');

  offer (pane, AGS_CAN_ATTACH, NULL);
  paste (pane, "Short");
  paste (pane, huge);
  g_assert_null (pane_find_button (pane, "Insert as Text"));
  paste (pane, lines);
  assert_texts (pane, "Short", "Short");
  g_assert_nonnull (pane_find_text (pane, "Pasted Text 2.txt"));

  pane_click (pane, "Insert as Text");
  assert_texts (pane, both, both);
  g_assert_cmpuint (pane->conversation->attachments->len, ==, 1);

  gtk_text_buffer_set_text (get_composer (pane)->buffer, "", 0);
  pane_click (pane, "Send");
  g_ptr_array_set_size (pane->conversation->attachments, 0);
  ags_fake_conversation_finish_send (pane->conversation, NULL);
  pane_settle (pane);
  pane_assert_calls (pane, "send \n");
}

static void
test_a_long_paste_with_no_attachments (Pane *pane, gconstpointer data)
{
  g_autofree char *lines = g_strnfill (400, '\n');
  g_autofree char *huge = g_strnfill (AGS_MAX_PROMPT_SIZE + 1, 'x');

  paste (pane, lines);
  paste (pane, huge);
  assert_texts (pane, lines, lines);
  g_assert_nonnull (pane_find_text (
      pane, "The text was not pasted, because a message holds at most 1.0\u00a0MiB."));
}

static void
enter (Pane *pane, const char *text)
{
  gtk_text_buffer_set_text (get_composer (pane)->buffer, text, -1);
  pane_click (pane, "Send");
}

static void
test_own_commands (Pane *pane, gconstpointer data)
{
  static const char *const refused[] = { "/clear all", "/model big", "/model none" };
  static const char *const prompts[] = { "/srv/app", "/model/weights.bin", "/cleared", "a /clear" };
  g_autoptr (GVariant) options = g_variant_ref_sink (g_variant_new_parsed (
      "[('model', 'Model', 'a/mini', [('a/mini', 'Mini'), ('a/big-1', 'Big One'), "
      "('b/mini-big', 'Mini Plus')])]"));
  GtkWidget *focus;

  offer (pane, 0, &(AgsSetup){ .options = options });
  for (gsize i = 0; i < G_N_ELEMENTS (refused); i++)
    {
      enter (pane, refused[i]);
      assert_texts (pane, refused[i], refused[i]);
    }
  pane_assert_calls (pane, "");

  enter (pane, "/model one big");
  enter (pane, "/model MINI");
  enter (pane, "/clear");
  assert_texts (pane, "", "");
  pane_assert_calls (pane, "option model a/big-1\noption model a/mini\n");

  for (gsize i = 0; i < G_N_ELEMENTS (prompts); i++)
    {
      enter (pane, prompts[i]);
      ags_fake_conversation_finish_send (pane->conversation, NULL);
      pane_settle (pane);
    }
  pane_assert_calls (pane,
                     "send /srv/app\nsend /model/weights.bin\nsend /cleared\nsend a /clear\n");

  enter (pane, "/model");
  focus = gtk_window_get_focus (GTK_WINDOW (pane->window));
  g_assert_nonnull (gtk_widget_get_ancestor (focus, GTK_TYPE_POPOVER));
  g_assert_true (gtk_toggle_button_get_active (GTK_TOGGLE_BUTTON (focus)));
}

static void
test_compact_stays_until_it_is_saved (Pane *pane, gconstpointer data)
{
  const char *text = " /Compact\u3000keep\nthis ";
  g_autoptr (GTask) task = NULL;

  enter (pane, text);
  ags_fake_conversation_finish_send (pane->conversation,
                                     g_error_new (G_IO_ERROR, G_IO_ERROR_NO_SPACE, "No room"));
  wait_for_text (pane, "No room");
  assert_texts (pane, text, text);

  pane_click (pane, "Send");
  type (pane, "More");
  task = g_steal_pointer (&pane->conversation->sending);
  g_task_return_boolean (task, TRUE);
  pane_settle (pane);
  assert_texts (pane, "More", "More");
  pane_assert_calls (pane, "compact keep\nthis\ncompact keep\nthis\n");
}

static void
test_a_sentence_is_no_model (Pane *pane, gconstpointer data)
{
  static const char *const refused[] = { "/model is returning 500", "/model a\nb",
                                         "/model a\u3000b" };
  g_autoptr (GVariant) options =
      g_variant_ref_sink (g_variant_new_parsed ("[('model', 'Model', '', @a(ss) [])]"));

  offer (pane, 0, &(AgsSetup){ .options = options });
  for (gsize i = 0; i < G_N_ELEMENTS (refused); i++)
    {
      enter (pane, refused[i]);
      assert_texts (pane, refused[i], refused[i]);
    }

  enter (pane, "/model a/big-1 \n");
  pane_assert_calls (pane, "option model a/big-1\n");
}

static void
test_own_commands_are_completed (Pane *pane, gconstpointer data)
{
  g_autoptr (GVariant) commands =
      g_variant_ref_sink (g_variant_new_parsed ("[('compact', 'Theirs'), ('commit', '')]"));

  offer (pane, 0, &(AgsSetup){ .commands = commands });
  type (pane, "/com");
  g_assert_nonnull (pane_find_text (pane, "/commit"));
  g_assert_null (pane_find_text (pane, "Theirs"));
  type (pane, "pact");
  g_assert_nonnull (pane_find_text (pane, "/compact"));
  g_assert_false (ags_completer_handle_key (get_composer (pane)->completer, GDK_KEY_Return));
}

static GtkCheckButton *
find_default (Pane *pane, const char *level)
{
  g_autofree char *text = g_strdup_printf ("Start this project’s new sessions with “%s”", level);
  GtkWidget *label = pane_find_text (pane, text);

  return label != NULL ? GTK_CHECK_BUTTON (gtk_widget_get_parent (label)) : NULL;
}

static void
test_a_level_is_made_the_default (Pane *pane, gconstpointer data)
{
  g_autoptr (GVariant) options = g_variant_ref_sink (
      g_variant_new_parsed ("[('asking', 'Ask', 'all', [('all', 'Always'), ('no', 'Never')])]"));
  g_autoptr (AgsDefaults) defaults = ags_defaults_new ();
  AgsConversation *conversation = pane->conversation;
  AgsPreset *preset = ags_preset_new (defaults, conversation->server, conversation->session);

  g_object_set_data_full (G_OBJECT (conversation->parts.setup), "preset", preset, g_object_unref);
  offer (pane, 0, &(AgsSetup){ .options = options });
  ags_options_button_open (get_composer (pane)->options_button, AGS_OPTION_ASKING);
  pane_click (pane, "Never");
  g_assert_null (ags_preset_get_level (preset));
  gtk_check_button_set_active (find_default (pane, "Never"), TRUE);

  pane_click (pane, "Always");
  g_assert_cmpstr (ags_preset_get_level (preset), ==, "no");
  g_assert_null (find_default (pane, "Always"));
  gtk_check_button_set_active (find_default (pane, "Never"), FALSE);
  g_assert_null (ags_preset_get_level (preset));
  g_assert_null (find_default (pane, "Never"));
}

static void
test_quotes_stay_in_view (Pane *pane, gconstpointer data)
{
  AgsComposer *composer = get_composer (pane);
  GtkAdjustment *adjustment = gtk_scrolled_window_get_vadjustment (composer->window);
  GdkFrameClock *clock = gtk_widget_get_frame_clock (pane->window);

  /* A scrolled window reads this as it is mapped. */
  g_object_set (gtk_settings_get_default (), "gtk-enable-animations", TRUE, NULL);
  gtk_widget_set_visible (GTK_WIDGET (composer), FALSE);
  gtk_widget_set_visible (GTK_WIDGET (composer), TRUE);
  pane_settle (pane);

  for (guint i = 0; i < 3; i++)
    {
      gint64 end = gdk_frame_clock_get_frame_time (clock) + G_USEC_PER_SEC / 2;

      ags_composer_add_text (composer, "> One\n> Two\n> Three\n> Four\n\n");
      while (gdk_frame_clock_get_frame_time (clock) < end)
        pane_wait_for_frame (pane);
      pane_settle (pane);
      g_assert_cmpfloat (gtk_adjustment_get_value (adjustment)
                             + gtk_widget_get_height (GTK_WIDGET (composer->text_view)),
                         <=, gtk_adjustment_get_upper (adjustment));
    }

  g_assert_cmpint (gtk_text_buffer_get_line_count (composer->buffer), ==, 16);
  g_object_set (gtk_settings_get_default (), "gtk-enable-animations", FALSE, NULL);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  pane_add_test ("/composer/recall-keeps-the-draft", test_recall_keeps_the_draft);
  pane_add_test ("/composer/completion", test_completion);
  pane_add_test ("/composer/one-of-many-models-is-found", test_one_of_many_models_is_found);
  pane_add_test ("/composer/controls-follow-the-server", test_controls_follow_the_server);
  pane_add_test ("/composer/pasting", test_pasting);
  pane_add_test ("/composer/two-windows-share-the-draft", test_two_windows_share_the_draft);
  pane_add_test ("/composer/quotes-stay-in-view", test_quotes_stay_in_view);
  pane_add_test ("/composer/a-long-paste-is-attached", test_a_long_paste_is_attached);
  pane_add_test ("/composer/a-long-paste-with-no-attachments",
                 test_a_long_paste_with_no_attachments);
  pane_add_test ("/composer/own-commands", test_own_commands);
  pane_add_test ("/composer/compact-stays-until-it-is-saved", test_compact_stays_until_it_is_saved);
  pane_add_test ("/composer/a-sentence-is-no-model", test_a_sentence_is_no_model);
  pane_add_test ("/composer/own-commands-are-completed", test_own_commands_are_completed);
  pane_add_test ("/composer/a-level-is-made-the-default", test_a_level_is_made_the_default);

  return pane_run_tests ();
}
