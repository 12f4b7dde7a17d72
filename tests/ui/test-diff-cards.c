/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ags-test-pane.h"
#include "ui/chat/ags-diff-lines.h"
#include "ui/execution/ags-event-row.h"

#define HEADERS "--- /p/d/f.py\n+++ /p/d/f.py\n"
#define HUNK "@@ -7,2 +7,2 @@\n import os\n-size = old + 1\n+size = new + 1"

static GtkTextView *
get_lines (Pane *pane)
{
  return GTK_TEXT_VIEW (pane_find_type (pane, AGS_TYPE_DIFF_LINES));
}

static GtkTextBuffer *
get_buffer (Pane *pane)
{
  return gtk_text_view_get_buffer (get_lines (pane));
}

static AgsPart *
show (Pane *pane, AgsPartKind kind, const char *diff)
{
  AgsPart *part;

  ags_test_put_turn (pane->transcript, "turn", AGS_PHASE_RUNNING);
  part = PUT_PART (pane->transcript, .id = "edit", .kind = kind, .tool = AGS_TOOL_EDIT,
                   .title = "d/f.py", .diff = diff);
  pane_settle (pane);
  return part;
}

static void
assert_text (Pane *pane, const char *expected)
{
  g_autofree char *text = NULL;

  g_object_get (get_buffer (pane), "text", &text, NULL);
  g_assert_cmpstr (text, ==, expected);
}

/* @kind is “foreground” or “background”. Transparent if no tag gives one. */
static GdkRGBA
get_color (Pane *pane, int line, int column, const char *kind)
{
  g_autofree char *set = g_strconcat (kind, "-set", NULL);
  g_autofree char *value = g_strconcat (kind, "-rgba", NULL);
  g_autoptr (GSList) tags = NULL;
  g_autoptr (GdkRGBA) color = NULL;
  GtkTextIter iter;

  gtk_text_buffer_get_iter_at_line_offset (get_buffer (pane), &iter, line, column);
  tags = gtk_text_iter_get_tags (&iter);
  for (GSList *tag = tags; tag != NULL && color == NULL; tag = tag->next)
    {
      gboolean is_set;

      g_object_get (tag->data, set, &is_set, NULL);
      if (is_set)
        g_object_get (tag->data, value, &color, NULL);
    }

  return color != NULL ? *color : (GdkRGBA){ 0 };
}

static void
test_colors (Pane *pane, gconstpointer data)
{
  GdkRGBA removed, added, light, dark;

  show (pane, AGS_PART_APPROVAL, HEADERS HUNK "\n");
  assert_text (pane, HUNK);
  g_assert_nonnull (pane_find_text (pane, "d/f.py"));

  removed = get_color (pane, 2, strlen ("-size = o"), "background");
  added = get_color (pane, 3, strlen ("+size = n"), "background");
  g_assert_cmpfloat (removed.red, >, removed.green);
  g_assert_cmpfloat (added.green, >, added.red);
  g_assert_cmpfloat (get_color (pane, 3, strlen ("+s"), "background").alpha, ==, 0);

  light = get_color (pane, 1, strlen (" i"), "foreground");
  g_assert_cmpfloat (light.alpha, ==, 1);
  adw_style_manager_set_color_scheme (adw_style_manager_get_default (),
                                      ADW_COLOR_SCHEME_FORCE_DARK);
  dark = get_color (pane, 1, strlen (" i"), "foreground");
  adw_style_manager_set_color_scheme (adw_style_manager_get_default (), ADW_COLOR_SCHEME_DEFAULT);
  g_assert_false (gdk_rgba_equal (&light, &dark));
}

static void
test_numbers (Pane *pane, gconstpointer data)
{
  g_autoptr (GskRenderNode) node = NULL;
  g_autoptr (GdkPaintable) paintable = NULL;
  g_autoptr (GBytes) drawing = NULL;
  GtkSnapshot *snapshot = gtk_snapshot_new ();

  show (pane, AGS_PART_APPROVAL, HEADERS HUNK "\n");
  paintable = gtk_widget_paintable_new (GTK_WIDGET (get_lines (pane)));
  gdk_paintable_snapshot (paintable, snapshot, 300, 100);
  node = gtk_snapshot_free_to_node (snapshot);
  drawing = gsk_render_node_serialize (node);

  g_assert_nonnull (
      g_strstr_len (g_bytes_get_data (drawing, NULL), g_bytes_get_size (drawing), "7  7 \""));
}

static void
test_nothing_is_hidden (Pane *pane, gconstpointer data)
{
  g_autofree char *word = g_strnfill (3000, 'x');
  g_autofree char *diff =
      g_strconcat (HEADERS "@@ -0,0 +1,4 @@\n+a\033[8m\rb\n+\tone two three four "
                           "five six seven eight 九 十\n+אב > גד\n+",
                   word, "y\n", NULL);
  g_autofree char *shown = g_strconcat ("@@ -0,0 +1,4 @@\n+a⟨U+001B⟩[8m⟨U+000D⟩b\n+\tone two three "
                                        "four five six seven eight 九 十\n\u200e+אב > גד\n+",
                                        word, "y", NULL);
  GdkRectangle last;
  GtkTextIter end;
  int y, height;

  show (pane, AGS_PART_APPROVAL, diff);
  assert_text (pane, shown);

  /* It was given the very height that its wrapped lines take. */
  gtk_text_buffer_get_end_iter (get_buffer (pane), &end);
  while (gtk_text_view_get_line_yrange (get_lines (pane), &end, &y, &height), height == 0)
    g_main_context_iteration (NULL, TRUE);
  g_assert_cmpint (y + height, ==, gtk_widget_get_height (GTK_WIDGET (get_lines (pane))));
  gtk_text_view_get_iter_location (get_lines (pane), &end, &last);
  g_assert_cmpint (last.x, <, gtk_widget_get_width (GTK_WIDGET (get_lines (pane))));
}

static void
test_huge (Pane *pane, gconstpointer data)
{
  g_autoptr (GString) diff = g_string_new (HEADERS "@@ -0,0 +1,200000 @@\n");
  g_autofree char *rest = g_strdup_printf ("%'u lines not shown", 200001 - 40);

  for (guint i = 0; i < 200000; i++)
    g_string_append_printf (diff, "+value_%u = compute (%u, 'text')\n", i, i);
  for (guint i = 0; i < 6; i++)
    g_string_append_printf (diff, "--- /dev/null\n+++ %u\n@@ -0,0 +1 @@\n+a\n", i);

  show (pane, AGS_PART_APPROVAL, diff->str);
  g_assert_cmpint (gtk_text_buffer_get_line_count (get_buffer (pane)), ==, 40);
  g_assert_nonnull (pane_find_text (pane, rest));
  pane_click (pane, "Show More");
  g_assert_cmpint (gtk_text_buffer_get_line_count (get_buffer (pane)), ==, 240);

  g_assert_null (pane_find_text (pane, "5"));
  pane_click (pane, "2 More Files");
  g_assert_nonnull (pane_find_text (pane, "5"));
}

static void
test_find_uncovers (Pane *pane, gconstpointer data)
{
  g_autoptr (GString) diff = g_string_new (HEADERS "@@ -0,0 +1,100 @@\n");

  for (guint i = 1; i <= 100; i++)
    g_string_append_printf (diff, "+value_%u\n", i);
  show (pane, AGS_PART_APPROVAL, diff->str);

  ags_chat_view_show_match (AGS_CHAT_VIEW (pane->view), "turn", "edit", "value_99");
  while (gtk_text_buffer_get_line_count (get_buffer (pane)) == 40)
    pane_wait_for_frame (pane);
  g_assert_cmpint (gtk_text_buffer_get_line_count (get_buffer (pane)), ==, 101);
}

static void
test_no_lines (Pane *pane, gconstpointer data)
{
  show (pane, AGS_PART_APPROVAL, "diff --git a/f b/f\nold mode 100644\nnew mode 100755\n");
  g_assert_nonnull (pane_find_text (pane, "It is executable now"));
  g_assert_null (get_lines (pane));
}

static void
test_step (Pane *pane, gconstpointer data)
{
  AgsPart *edit = show (pane, AGS_PART_TOOL, HEADERS HUNK "\n");

  g_assert_null (get_lines (pane));
  ags_view_state_set_expanded (ags_chat_view_get_view_state (AGS_CHAT_VIEW (pane->view)), edit,
                               TRUE);
  pane_settle (pane);
  assert_text (pane, HUNK);
}

static void
test_timeline (Pane *pane, gconstpointer data)
{
  AgsPart *edit = show (pane, AGS_PART_TOOL, HEADERS HUNK "\n");
  g_autoptr (AgsTimeScale) scale = ags_time_scale_new ();
  GtkWidget *row =
      ags_event_row_new (scale, ags_chat_view_get_view_state (AGS_CHAT_VIEW (pane->view)));
  g_autoptr (GtkWidget) item = g_object_ref_sink (g_object_new (ADW_TYPE_BIN, "child", row, NULL));
  Pane timeline = { .view = item };

  ags_event_row_set_event (AGS_EVENT_ROW (row), ags_transcript_get_live (pane->transcript), edit);
  g_assert_null (get_lines (&timeline));
  ags_event_row_set_open (AGS_EVENT_ROW (row), TRUE);
  assert_text (&timeline, HUNK);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  pane_add_test ("/diff-cards/colors", test_colors);
  pane_add_test ("/diff-cards/numbers", test_numbers);
  pane_add_test ("/diff-cards/nothing-is-hidden", test_nothing_is_hidden);
  pane_add_test ("/diff-cards/huge", test_huge);
  pane_add_test ("/diff-cards/find-uncovers", test_find_uncovers);
  pane_add_test ("/diff-cards/no-lines", test_no_lines);
  pane_add_test ("/diff-cards/step", test_step);
  pane_add_test ("/diff-cards/timeline", test_timeline);

  return pane_run_tests ();
}
