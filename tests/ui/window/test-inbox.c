/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ags-test-window.h"
#include "ui/inbox/ags-brief-request.h"
#include "ui/inbox/ags-inbox-keys.h"

#define EXPECT_ANSWERS(server, words) g_assert_cmpstr (desk->fakes[server]->log->str, ==, words)
#define EXPECT_ENTRIES(words)                                                                      \
  G_STMT_START                                                                                     \
  {                                                                                                \
    g_autofree char *entries = describe_entries (desk);                                            \
    g_assert_cmpstr (entries, ==, words);                                                          \
  }                                                                                                \
  G_STMT_END

static GtkWidget *
get_page (Desk *desk)
{
  return find_type (desk->window, "AgsInboxPage");
}

/* The title of each one’s session, and a star for the one that has the focus. */
static char *
describe_entries (Desk *desk)
{
  GString *words = g_string_new (NULL);

  for (GtkWidget *entry = find_type (desk->window, "AgsInboxEntry"); entry != NULL;
       entry = gtk_widget_get_next_sibling (entry))
    g_string_append_printf (
        words, "%s%s",
        ags_session_get_title (ags_inbox_entry_get_session (AGS_INBOX_ENTRY (entry))),
        gtk_widget_is_focus (entry) ? "*" : "");

  return g_string_free (words, FALSE);
}

static void
open_inbox (Desk *desk)
{
  gtk_widget_activate_action (desk->window, "win.show-inbox", NULL);
  desk_pass (desk, 0);
}

static gboolean
takes_clicks (GtkWidget *widget)
{
  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    if (ADW_IS_BIN (child) && !gtk_widget_get_can_target (child))
      return FALSE;

  return TRUE;
}

/* Waits out the hold that cards have of their own, so that only the page’s is left. */
static void
wait_for_cards (Desk *desk)
{
  for (GtkWidget *entry = find_type (desk->window, "AgsInboxEntry"); entry != NULL;
       entry = gtk_widget_get_next_sibling (entry))
    while (find_type (entry, "AgsRequestCard") != NULL
           && !takes_clicks (find_type (entry, "AgsRequestCard")))
      g_main_context_iteration (NULL, TRUE);
}

static void
rest (Desk *desk)
{
  desk_pass (desk, AGS_INBOX_HOLD_MS);
  wait_for_cards (desk);
}

static gpointer
get_controller (Desk *desk, GType type, GtkPropagationPhase phase)
{
  g_autoptr (GListModel) all = gtk_widget_observe_controllers (get_page (desk));

  for (guint i = 0;; i++)
    {
      g_autoptr (GtkEventController) controller = g_list_model_get_item (all, i);

      if (G_OBJECT_TYPE (controller) == type
          && gtk_event_controller_get_propagation_phase (controller) == phase)
        return controller;
    }
}

/* GTK cannot make events, so this goes to the page’s controllers. Returns whether they took it. */
static gboolean
push (Desk *desk, guint key)
{
  GListModel *shortcuts = get_controller (desk, GTK_TYPE_SHORTCUT_CONTROLLER, GTK_PHASE_CAPTURE);
  gboolean is_taken;

  g_signal_emit_by_name (get_controller (desk, GTK_TYPE_EVENT_CONTROLLER_KEY, GTK_PHASE_CAPTURE),
                         "key-pressed", key, key, 0, &is_taken);
  for (guint i = 0; !is_taken && i < g_list_model_get_n_items (shortcuts); i++)
    {
      g_autoptr (GtkShortcut) shortcut = g_list_model_get_item (shortcuts, i);

      if (gtk_keyval_trigger_get_keyval (GTK_KEYVAL_TRIGGER (gtk_shortcut_get_trigger (shortcut)))
          == key)
        is_taken =
            gtk_shortcut_action_activate (gtk_shortcut_get_action (shortcut), 0, get_page (desk),
                                          gtk_shortcut_get_arguments (shortcut));
    }
  if (!is_taken)
    g_signal_emit_by_name (get_controller (desk, GTK_TYPE_EVENT_CONTROLLER_KEY, GTK_PHASE_BUBBLE),
                           "key-pressed", key, key, 0, &is_taken);

  desk_pass (desk, 0);
  return is_taken;
}

static void
let_go (Desk *desk, guint key)
{
  g_signal_emit_by_name (get_controller (desk, GTK_TYPE_EVENT_CONTROLLER_KEY, GTK_PHASE_CAPTURE),
                         "key-released", key, key, 0);
}

static gboolean
tap (Desk *desk, guint key)
{
  gboolean is_taken = push (desk, key);

  let_go (desk, key);
  return is_taken;
}

static void
ask_everywhere (Desk *desk)
{
  for (guint i = 0; i < N_SERVERS; i++)
    desk_ask (desk, i, "ls");
  open_inbox (desk);
  rest (desk);
}

static void
answer_elsewhere (Desk *desk, guint server)
{
  desk_put (desk, server, AGS_PHASE_RUNNING,
            &(AgsPartRecord){ .id = "ls", .state = AGS_PART_STATE_DONE });
}

static void
test_gathers (Desk *desk, gconstpointer data)
{
  open_inbox (desk);
  g_assert_nonnull (find_text (get_page (desk), "Nothing Is Waiting"));

  desk_ask (desk, 1, "ls");
  desk_ask (desk, 0, "ls");
  desk_ask (desk, 1, "pwd");
  EXPECT_ENTRIES ("b*ab");
  g_assert_null (find_text (get_page (desk), "Nothing Is Waiting"));
  g_assert_nonnull (find_text (get_page (desk), "project · Fake · host1.invalid"));

  answer_elsewhere (desk, 0);
  EXPECT_ENTRIES ("b*b");

  ags_fake_backend_set_down (desk->fakes[1], TRUE);
  desk_pass (desk, 10000);
  EXPECT_ENTRIES ("");
  g_assert_nonnull (find_text (get_page (desk),
                               "“host1.invalid” is not connected, so more may be waiting there."));
}

static void
test_a_second_press_is_not_for_the_next (Desk *desk, gconstpointer data)
{
  ask_everywhere (desk);
  tap (desk, GDK_KEY_y);
  EXPECT_ANSWERS (0, "answer:ls");
  EXPECT_ENTRIES ("b*c");
  g_assert_false (gtk_widget_get_can_target (find_type (desk->window, "AgsInboxList")));

  wait_for_cards (desk);
  tap (desk, GDK_KEY_y);
  EXPECT_ANSWERS (1, "");

  rest (desk);
  g_assert_true (gtk_widget_get_can_target (find_type (desk->window, "AgsInboxList")));
  tap (desk, GDK_KEY_n);
  EXPECT_ANSWERS (1, "answer:ls");
  EXPECT_ENTRIES ("c*");
}

static void
test_a_word_answers_nothing (Desk *desk, gconstpointer data)
{
  ask_everywhere (desk);
  for (const char *letter = "any"; *letter != '\0'; letter++)
    tap (desk, *letter);
  EXPECT_ANSWERS (0, "");
}

static void
test_a_held_key_answers_one (Desk *desk, gconstpointer data)
{
  ask_everywhere (desk);
  push (desk, GDK_KEY_y);
  rest (desk);
  tap (desk, GDK_KEY_Shift_L);
  push (desk, GDK_KEY_y);
  EXPECT_ENTRIES ("b*c");

  let_go (desk, GDK_KEY_y);
  tap (desk, GDK_KEY_y);
  EXPECT_ENTRIES ("c*");
}

static void
test_a_key_for_one_that_went_answers_no_other (Desk *desk, gconstpointer data)
{
  ask_everywhere (desk);
  answer_elsewhere (desk, 0);
  rest (desk);
  EXPECT_ENTRIES ("bc");

  tap (desk, GDK_KEY_y);
  tap (desk, GDK_KEY_y);
  EXPECT_ENTRIES ("b*c");
  EXPECT_ANSWERS (1, "");
}

static void
test_a_card_that_moves_is_held (Desk *desk, gconstpointer data)
{
  ask_everywhere (desk);
  tap (desk, GDK_KEY_Down);
  desk_put (desk, 0, AGS_PHASE_RUNNING, &(AgsPartRecord){ .id = "ls", .input = "ls\n-a\n-l" });
  g_assert_false (
      takes_clicks (find_type (gtk_root_get_focus (GTK_ROOT (desk->window)), "AgsRequestCard")));
}

static void
test_only_what_is_in_view_is_allowed (Desk *desk, gconstpointer data)
{
  GtkAdjustment *adjustment;
  GtkWidget *entry;

  desk_resize (desk, 800, 400);
  ask_everywhere (desk);
  entry = find_type (desk->window, "AgsInboxEntry");
  adjustment = gtk_scrolled_window_get_vadjustment (
      GTK_SCROLLED_WINDOW (gtk_widget_get_ancestor (entry, GTK_TYPE_SCROLLED_WINDOW)));
  gtk_adjustment_set_value (adjustment, 120);
  rest (desk);

  gtk_widget_grab_focus (find_type (entry, "AgsRequestCard"));
  g_assert_true (tap (desk, GDK_KEY_space));
  gtk_adjustment_set_value (adjustment, 120);
  rest (desk);

  tap (desk, GDK_KEY_y);
  EXPECT_ANSWERS (0, "");
  rest (desk);
  tap (desk, GDK_KEY_y);
  EXPECT_ANSWERS (0, "answer:ls");
}

static void
test_what_cannot_be_in_view_takes_no_key (Desk *desk, gconstpointer data)
{
  desk_resize (desk, 800, 300);
  desk_ask (desk, 0, "1\n2\n3\n4\n5\n6\n7\n8\n9\n10\n11\n12");
  open_inbox (desk);
  for (int i = 0; i < 2; i++)
    {
      rest (desk);
      tap (desk, GDK_KEY_y);
    }

  EXPECT_ANSWERS (0, "");
  g_assert_nonnull (find_type (desk->window, "AdwToastWidget"));
}

static void
test_a_warning_is_shown (Desk *desk, gconstpointer data)
{
  ask_everywhere (desk);
  desk_put (desk, 0, AGS_PHASE_RUNNING, &(AgsPartRecord){ .id = "ls", .text = "It may be cut." });
  g_assert_nonnull (find_type (get_page (desk), "AgsBlockView"));
}

static void
test_a_reason_takes_letters (Desk *desk, gconstpointer data)
{
  ask_everywhere (desk);
  tap (desk, GDK_KEY_r);
  rest (desk);
  g_assert_true (GTK_IS_EDITABLE (gtk_root_get_focus (GTK_ROOT (desk->window))));
  g_assert_false (tap (desk, GDK_KEY_y));
  g_assert_false (tap (desk, GDK_KEY_j));
  EXPECT_ANSWERS (0, "");
}

static void
test_a_failure_stays_until_dismissed (Desk *desk, gconstpointer data)
{
  desk_put (desk, 0, AGS_PHASE_RUNNING, &(AgsPartRecord){ .id = "p", .kind = AGS_PART_PROMPT });
  desk_put (desk, 0, AGS_PHASE_FAILED,
            &(AgsPartRecord){ .id = "x", .kind = AGS_PART_ERROR, .text = "No <credit>" });
  desk_ask (desk, 1, "ls");
  open_inbox (desk);
  rest (desk);
  EXPECT_ENTRIES ("b*a");
  g_assert_nonnull (find_text (get_page (desk), "No <credit>"));

  tap (desk, GDK_KEY_j);
  tap (desk, GDK_KEY_y);
  EXPECT_ENTRIES ("ba*");
  tap (desk, GDK_KEY_n);
  EXPECT_ENTRIES ("b*");
  g_assert_false (ags_session_get_marks (desk->sessions[0]).is_unread);
}

static void
test_many_take_turns (Desk *desk, gconstpointer data)
{
  for (guint i = 0; i < AGS_INBOX_MAX_SESSIONS + 2; i++)
    {
      g_autofree char *id = g_strdup_printf ("%u", i);
      g_autoptr (AgsSession) session =
          ags_session_new (ags_server_get_id (desk->servers[0]), &(AgsSessionRecord){ id, "x" });

      ags_session_set_marks (
          session, (AgsSessionMarks){ .is_unread = TRUE, .noted_status = AGS_STATUS_FAILED });
      ags_keyed_list_append (ags_server_get_sessions (desk->servers[0]), session);
    }
  ags_server_set_state (desk->servers[0], AGS_SERVER_STOPPED, NULL);

  open_inbox (desk);
  desk_ask (desk, 1, "ls");
  EXPECT_ENTRIES ("x*xxxxxxxxxxxxxxxxxxxb");
  g_assert_nonnull (find_text (get_page (desk), "2 more sessions follow as these are dealt with."));

  rest (desk);
  tap (desk, GDK_KEY_n);
  EXPECT_ENTRIES ("x*xxxxxxxxxxxxxxxxxxbx");
}

static char *
put_briefly (AgsPartRecord request, gboolean is_whole)
{
  g_autoptr (GVariant) choices = g_variant_ref_sink (ags_new_usual_choices ("y", "n", is_whole));

  request.kind = AGS_PART_APPROVAL;
  request.tool = request.tool ?: AGS_TOOL_COMMAND;
  request.details = choices;
  return ags_request_put_briefly (&request, "/srv/app");
}

static void
test_brief_requests (void)
{
  static const char *const unfit[] = {
    "ls\nrm x",
    "ls  x",
    "ls\tx",
    " ls",
    "ls ",
    "echo <b>x",
    "echo &amp;",
    "echo \\n",
    "ls” in app? rm “x",
    "ls a\u200Bb",
    "ls aaaaaaaaaabbbbbbbbbbccccccccccdddddddddde",
    "ls aaaaaaaaa bbbbbbbbb ccccccccc ddddddddd eeeeeeeee fffffffff ggggggggg",
  };
  g_autofree char *here = put_briefly ((AgsPartRecord){ .input = "git status | wc" }, TRUE);
  g_autofree char *there = put_briefly ((AgsPartRecord){ .input = "ls", .folder = "/etc" }, TRUE);

  g_assert_cmpstr (here, ==, "Run “git status | wc” in app?");
  g_assert_cmpstr (there, ==, "Run “ls” in /etc?");
  g_assert_null (put_briefly ((AgsPartRecord){ .input = "ls" }, FALSE));
  for (gsize i = 0; i < G_N_ELEMENTS (unfit); i++)
    g_assert_cmpstr (put_briefly ((AgsPartRecord){ .input = unfit[i] }, TRUE), ==, NULL);
  g_assert_null (put_briefly ((AgsPartRecord){ .input = "ls", .folder = "/<i>" }, TRUE));
  g_assert_null (put_briefly ((AgsPartRecord){ .input = "ls", .text = "It may be cut." }, TRUE));
  g_assert_null (put_briefly ((AgsPartRecord){ .input = "ls", .diff = "+x" }, TRUE));
  g_assert_null (put_briefly ((AgsPartRecord){ .input = "ls", .tool = AGS_TOOL_PLAN }, TRUE));
  g_assert_null (put_briefly ((AgsPartRecord){ .title = "ls" }, TRUE));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  desk_add_test ("/inbox/gathers", test_gathers);
  desk_add_test ("/inbox/second-press", test_a_second_press_is_not_for_the_next);
  desk_add_test ("/inbox/word", test_a_word_answers_nothing);
  desk_add_test ("/inbox/held-key", test_a_held_key_answers_one);
  desk_add_test ("/inbox/answered-elsewhere", test_a_key_for_one_that_went_answers_no_other);
  desk_add_test ("/inbox/moved", test_a_card_that_moves_is_held);
  desk_add_test ("/inbox/out-of-view", test_only_what_is_in_view_is_allowed);
  desk_add_test ("/inbox/too-tall", test_what_cannot_be_in_view_takes_no_key);
  desk_add_test ("/inbox/warning", test_a_warning_is_shown);
  desk_add_test ("/inbox/reason", test_a_reason_takes_letters);
  desk_add_test ("/inbox/failure", test_a_failure_stays_until_dismissed);
  desk_add_test ("/inbox/many", test_many_take_turns);
  g_test_add_func ("/inbox/brief-requests", test_brief_requests);

  return g_test_run ();
}
