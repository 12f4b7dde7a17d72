/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include <math.h>

#include "../ags-test-pane.h"
#include "ags-fake-changes.h"
#include "diff/ags-diff.h"
#include "ui/ags-panes.h"
#include "ui/review/ags-columns.h"
#include "ui/review/ags-diff-pane.h"
#include "ui/review/ags-diff-row.h"

#define HUNK "@@ -1,2 +1,2 @@\n a\n-b\n+c\n"
#define NO_ROOM "Too Narrow for Side by Side"
#define ADRIFT "About line 9, which is not shown here or has changed"
#define DIFF(path) "--- a/" path "\n+++ b/" path "\n" HUNK

static void
wait_for_text (Pane *pane, const char *text)
{
  while (pane_find_text (pane, text) == NULL)
    pane_wait_for_frame (pane);
  pane_wait_for_frame (pane);
}

static void
put_edit (Pane *pane, const char *id, const char *path, AgsPartState state)
{
  PUT_PART (pane->transcript, .id = id, .kind = AGS_PART_TOOL, .tool = AGS_TOOL_EDIT, .title = path,
            .diff = DIFF ("/somewhere/else"), .state = state);
}

/* They come a few at a time. */
static void
wait_for_rows (Pane *pane)
{
  GtkWidget *view = pane_find_type (pane, AGS_TYPE_DIFF_LIST);

  while (view != NULL && !GTK_IS_LIST_VIEW (view))
    view = gtk_widget_get_first_child (view);
  while (view != NULL
         && gtk_slice_list_model_get_size (GTK_SLICE_LIST_MODEL (gtk_multi_selection_get_model (
                GTK_MULTI_SELECTION (gtk_list_view_get_model (GTK_LIST_VIEW (view))))))
                < G_MAXINT)
    g_main_context_iteration (NULL, TRUE);
  pane_wait_for_frame (pane);
}

static void
open_on (Pane *pane, const char *diff, const char *text)
{
  ags_fake_changes_set (pane->conversation, diff, 0);
  gtk_widget_activate_action (pane_find_type (pane, AGS_TYPE_PANES), "chat.show-changes", "s", "");
  wait_for_text (pane, text);
  wait_for_rows (pane);
}

static GtkListView *
get_lines (Pane *pane)
{
  GtkWidget *row = pane_find_type (pane, AGS_TYPE_DIFF_ROW);

  return GTK_LIST_VIEW (gtk_widget_get_ancestor (row, GTK_TYPE_LIST_VIEW));
}

static void
test_edits_stand_in (Pane *pane, gconstpointer data)
{
  ags_test_put_turn (pane->transcript, "earlier", AGS_PHASE_RUNNING);
  put_edit (pane, "1", "old.c", AGS_PART_STATE_DONE);
  ags_test_put_turn (pane->transcript, "earlier", AGS_PHASE_COMPLETED);
  ags_test_put_turn (pane->transcript, "turn", AGS_PHASE_RUNNING);
  put_edit (pane, "1", "<a>.c", AGS_PART_STATE_DONE);
  put_edit (pane, "2", "<a>.c", AGS_PART_STATE_DONE);
  put_edit (pane, "3", "b.c", AGS_PART_STATE_DONE);
  put_edit (pane, "4", "rejected.c", AGS_PART_STATE_FAILED);
  pane_settle (pane);
  g_assert_null (pane_find_button (pane, "2 files edited"));

  ags_test_put_turn (pane->transcript, "turn", AGS_PHASE_COMPLETED);
  pane_settle (pane);
  g_assert_nonnull (
      pane_find_text (&(Pane){ .view = pane_find_button (pane, "2 files edited") }, "+3"));
  pane_click (pane, "2 files edited");
  wait_for_text (pane, "<Refused>\nThese are the agent’s edits, one after another. "
                       "Changes made by commands are missing.");
  g_assert_null (pane_find_button (pane, "Try Again"));

  pane_click (pane, "Whole Session");
  wait_for_text (pane, "3 files changed");
  pane_assert_calls (pane, "changes turn\nchanges session\n");
}

static void
test_states (Pane *pane, gconstpointer data)
{
  ags_fake_changes_set (pane->conversation, NULL, G_IO_ERROR_TIMED_OUT);
  gtk_widget_activate_action (pane_find_type (pane, AGS_TYPE_PANES), "chat.show-changes", "s", "");
  g_assert_nonnull (pane_find_text (pane, "Loading Changes"));
  wait_for_text (pane, "Could Not Load Changes");
  g_assert_nonnull (pane_find_text (pane, "<Refused>"));

  ags_fake_changes_set (pane->conversation, "", 0);
  pane_click (pane, "Try Again");
  wait_for_text (pane, "No Changes");

  /* Closed with an answer on its way. */
  pane_click (pane, "Last Turn");
  pane_click (pane, "Close Changes");
  pane_settle (pane);
  g_assert_null (pane_find_type (pane, AGS_TYPE_DIFF_PANE));
}

static void
test_refresh (Pane *pane, gconstpointer data)
{
  open_on (pane, DIFF ("m.c"), "1 file changed");
  gtk_selection_model_select_range (gtk_list_view_get_model (get_lines (pane)), 3, 2, TRUE);
  ags_fake_changes_set (pane->conversation, DIFF ("a.c") DIFF ("m.c"), 0);
  ags_test_put_turn (pane->transcript, "turn", AGS_PHASE_RUNNING);
  pane_assert_calls (pane, "changes session\n");

  ags_test_put_turn (pane->transcript, "turn", AGS_PHASE_COMPLETED);
  wait_for_text (pane, "2 files changed");
  pane_assert_calls (pane, "changes session\n");
  g_assert_nonnull (pane_find_text (pane, "2 lines selected"));
}

static void
test_changes_that_are_noted_late (Pane *pane, gconstpointer data)
{
  g_autoptr (AgsBatch) batch = ags_batch_new (AGS_BATCH_LIVE);

  ags_test_put_turn (pane->transcript, "turn", AGS_PHASE_RUNNING);
  ags_batch_put_execution (
      batch, &(AgsExecutionRecord){ .id = "turn",
                                    .phase = AGS_PHASE_COMPLETED,
                                    .ended_at = ags_conversation_get_time (pane->conversation) });
  ags_transcript_apply (pane->transcript, batch);
  open_on (pane, DIFF ("m.c"), "1 file changed");

  ags_fake_changes_set (pane->conversation, DIFF ("m.c") DIFF ("n.c"), 0);
  wait_for_text (pane, "2 files changed");
}

static void
test_odd_files (Pane *pane, gconstpointer data)
{
  open_on (pane, "diff --git a/f b/f\nBinary files differ\n",
           "Binary file, or one too large to compare");
  open_on (pane, "diff --git a/f b/f\nnew file mode 100644\n", "Empty file");
  open_on (pane, "diff --git a/<f b/g\nrename from <f\nrename to g\n", "<f → g");
  g_assert_nonnull (pane_find_text (pane, "Its content is the same"));
  open_on (pane, "diff --git a/f b/f\nold mode 100644\nnew mode 100755\n", "It is executable now");
  open_on (pane, "diff --git a/f b/f\nindex 1..2 120000\n" HUNK,
           "Symbolic link: its line is where it leads");
  open_on (pane, "diff --git a/f b/f\nindex 1..2 160000\n" HUNK,
           "Submodule: only the commit that it is at is shown");
  open_on (pane, "diff --git a/f b/f\n" AGS_DIFF_WITHHELD "\n",
           "The agent does not give this file’s lines");
}

static void
test_comments_follow_their_lines (Pane *pane, gconstpointer data)
{
  AgsReviewNotes *notes = ags_conversation_get_notes (pane->conversation);
  g_autoptr (AgsComment) comment = ags_comment_new (
      &(AgsComment){ (char *) "m.c", 9, FALSE, (char *) "c", (char *) "" }, "<Why?>");

  ags_review_notes_replace_comment (notes, NULL, comment);
  open_on (pane, DIFF ("m.c"), "<Why?>");
  g_assert_null (pane_find_text (pane, ADRIFT));
  open_on (pane, "--- a/m.c\n+++ b/m.c\n@@ -1 +1 @@\n-b\n+d\n", ADRIFT);
  open_on (pane, "", "<Why?>");

  pane_click (pane, "Delete Comment");
  g_assert_cmpuint (ags_review_notes_get_comments (notes)->len, ==, 0);
  wait_for_text (pane, "No Changes");
}

static void
test_viewed_lasts_until_it_changes (Pane *pane, gconstpointer data)
{
  open_on (pane, DIFF ("m.c"), "1 file changed");
  pane_click (pane, "Viewed");
  g_assert_null (pane_find_type (pane, AGS_TYPE_DIFF_ROW));

  open_on (pane, "--- a/m.c\n+++ b/m.c\n@@ -7 +7 @@\n-b\n+c\n", "1 file changed");
  g_assert_null (pane_find_type (pane, AGS_TYPE_DIFF_ROW));
  open_on (pane, "--- a/m.c\n+++ b/m.c\n@@ -1 +1 @@\n-b\n+d\n", "1 file changed");
  g_assert_nonnull (pane_find_type (pane, AGS_TYPE_DIFF_ROW));
}

static void
resize (Pane *pane, int width)
{
  gtk_window_set_default_size (GTK_WINDOW (pane->window), width, 460);
  while (gtk_widget_get_width (pane->window) != width)
    pane_wait_for_frame (pane);
}

static GtkToggleButton *
wait_for_room (Pane *pane, const char *tooltip)
{
  while (pane_find_button (pane, tooltip) == NULL)
    pane_wait_for_frame (pane);
  wait_for_rows (pane);
  return GTK_TOGGLE_BUTTON (pane_find_button (pane, tooltip));
}

static guint
count_lines (Pane *pane)
{
  return g_list_model_get_n_items (G_LIST_MODEL (gtk_list_view_get_model (get_lines (pane))));
}

static void
test_side_by_side_needs_room (Pane *pane, gconstpointer data)
{
  g_autoptr (GString) diff = g_string_new ("--- a/f.c\n+++ b/f.c\n@@ -1,600 +1,600 @@\n");
  GtkAdjustment *adjustment;
  guint n_rows;

  for (guint i = 0; i < 300; i++)
    g_string_append (diff, " a\n-b\n+c\n");
  open_on (pane, diff->str, "1 file changed");
  g_assert_false (gtk_widget_is_sensitive (GTK_WIDGET (wait_for_room (pane, NO_ROOM))));
  n_rows = count_lines (pane);

  resize (pane, 700);
  wait_for_room (pane, "Side by Side");
  pane_click (pane, "Side by Side");
  wait_for_rows (pane);
  g_assert_cmpuint (count_lines (pane), ==, n_rows - 300);
  adjustment = gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (get_lines (pane)));
  gtk_adjustment_set_value (adjustment, gtk_adjustment_get_upper (adjustment) * 0.75);
  pane_wait_for_frame (pane);
  pane_wait_for_frame (pane);

  resize (pane, 400);
  g_assert_false (gtk_toggle_button_get_active (wait_for_room (pane, NO_ROOM)));
  g_assert_cmpuint (count_lines (pane), ==, n_rows);
  /* The reader keeps their place. */
  while (fabs (gtk_adjustment_get_value (adjustment) / gtk_adjustment_get_upper (adjustment) - 0.75)
         > 0.02)
    pane_wait_for_frame (pane);

  resize (pane, 700);
  g_assert_true (gtk_toggle_button_get_active (wait_for_room (pane, "Side by Side")));
  g_assert_cmpuint (count_lines (pane), ==, n_rows - 300);
  resize (pane, 360);
}

static void
test_huge_file (Pane *pane, gconstpointer data)
{
  g_autofree char *long_line = g_strnfill (1000000, 'x');
  g_autoptr (GString) diff = g_string_new ("--- a/f.c\n+++ b/f.c\n@@ -1 +1,50001 @@\n");
  GtkAdjustment *adjustment;

  g_string_append_printf (diff, "-%s\n+%sy\n", long_line, long_line);
  for (guint i = 0; i < 50000; i++)
    g_string_append_printf (diff, "+int n%u = %u; /* why */\n", i, i);

  resize (pane, 700);
  open_on (pane, diff->str, "1 file changed");
  pane_click (pane, "Side by Side");
  wait_for_rows (pane);
  adjustment = gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (get_lines (pane)));
  gtk_adjustment_set_value (adjustment, gtk_adjustment_get_upper (adjustment));
  pane_wait_for_frame (pane);

  gtk_selection_model_select_all (gtk_list_view_get_model (get_lines (pane)));
  wait_for_text (pane, "50002 lines selected");
  pane_click (pane, "Quote");
  g_assert_null (pane->conversation->draft);
  resize (pane, 360);
}

static gboolean
has_attribute (AgsDiffText *text, guint line, guint offset, PangoAttrType type)
{
  g_autoptr (PangoAttrList) colors = ags_diff_text_dup_colors (text, line);
  g_autoptr (PangoAttrIterator) iter = pango_attr_list_get_iterator (colors);
  int end;

  do
    pango_attr_iterator_range (iter, NULL, &end);
  while ((guint) end <= offset && pango_attr_iterator_next (iter));

  return pango_attr_iterator_get (iter, type) != NULL;
}

static void
test_text (Pane *pane, gconstpointer data)
{
  g_autoptr (GPtrArray) files = g_ptr_array_new_with_free_func (g_object_unref);
  g_autoptr (AgsDiffText) text = NULL;
  g_autofree char *hidden = NULL;
  g_autofree char *returned = NULL;

  ags_changed_files_read (files,
                          "@@ -1 +1 @@\n /* cut short\n"
                          "@@ -9,2 +9,2 @@\n-name = 1;\n+name = 2;\r\n a\u202Eb\u202C\r\n",
                          "f.c");
  text = ags_diff_text_new (files->pdata[0]);

  g_assert_true (has_attribute (text, 1, 4, PANGO_ATTR_FOREGROUND));
  g_assert_false (has_attribute (text, 4, 0, PANGO_ATTR_FOREGROUND));
  g_assert_true (has_attribute (text, 3, 7, PANGO_ATTR_BACKGROUND));
  g_assert_false (has_attribute (text, 3, 0, PANGO_ATTR_BACKGROUND));

  returned = ags_diff_text_dup_line (text, 4);
  hidden = ags_diff_text_dup_line (text, 5);
  g_assert_cmpstr (returned, ==, "name = 2;⟨U+000D⟩");
  g_assert_cmpstr (hidden, ==, "a⟨U+202E⟩b⟨U+202C⟩");
}

static void
test_columns (void)
{
  static const char *const cases[][2] = {
    { "", "" },
    { "12345678", "12345678" },
    { "12345678 9", "12345678 \n9" },
    { "one two three", "one two \nthree" },
    { "  1234567890123456", "  123456\n78901234\n56" },
    { "\ta\tb", "\ta\t\nb" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (PangoAttrList) attributes = pango_attr_list_new ();
      g_autofree char *wrapped = ags_columns_wrap (cases[i][0], 8, attributes);
      g_auto (GStrv) rows = g_strsplit (wrapped, "\n", -1);

      g_assert_cmpstr (wrapped, ==, cases[i][1]);
      g_assert_cmpuint (ags_columns_count_rows (cases[i][0], 8), ==, g_strv_length (rows) ?: 1);
    }
}

/* With syntax colours GLib outgrows its first table of quarks, which it leaks on purpose. Only
 * whole stacks, which are slow to take, let a suppression tell that from a leak of ours. */
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>

const char *
__asan_default_options (void)
{
  return "fast_unwind_on_malloc=0:malloc_context_size=8";
}
#endif

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  pane_add_test ("/review/edits-stand-in", test_edits_stand_in);
  pane_add_test ("/review/states", test_states);
  pane_add_test ("/review/refresh", test_refresh);
  pane_add_test ("/review/changes-that-are-noted-late", test_changes_that_are_noted_late);
  pane_add_test ("/review/odd-files", test_odd_files);
  pane_add_test ("/review/comments-follow-their-lines", test_comments_follow_their_lines);
  pane_add_test ("/review/viewed-lasts-until-it-changes", test_viewed_lasts_until_it_changes);
  pane_add_test ("/review/side-by-side-needs-room", test_side_by_side_needs_room);
  pane_add_test ("/review/huge-file", test_huge_file);
  pane_add_test ("/review/text", test_text);
  g_test_add_func ("/review/columns", test_columns);

  return pane_run_tests ();
}
