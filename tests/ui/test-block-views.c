/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include <adwaita.h>

#include "markdown/ags-markdown.h"
#include "ui/blocks/ags-block-view.h"
#include "ui/blocks/ags-code-view.h"
#include "ui/blocks/ags-excerpt.h"
#include "ui/blocks/ags-languages.h"
#include "ui/blocks/ags-table-grid.h"
#include "ui/chat/ags-prose-rows.h"

typedef struct
{
  GtkWidget *window;
  GtkWidget *view;
  AgsMarkdown *markdown;
} Fixture;

static void
set_up (Fixture *fixture, gconstpointer get_type)
{
  fixture->view = g_object_new (((GType (*) (void)) get_type) (), "valign", GTK_ALIGN_START, NULL);
  fixture->window = g_object_new (GTK_TYPE_WINDOW, "child", fixture->view, NULL);
  fixture->markdown = ags_markdown_new ();
}

static void
tear_down (Fixture *fixture, gconstpointer data)
{
  g_object_ref (fixture->view);
  gtk_window_set_child (GTK_WINDOW (fixture->window), NULL);
  gtk_window_destroy (GTK_WINDOW (fixture->window));
  g_assert_finalize_object (fixture->view);
  g_assert_finalize_object (fixture->markdown);
}

static void
show_markdown (Fixture *fixture, const char *text)
{
  g_autoptr (AgsBlock) block = NULL;

  ags_markdown_set_text (fixture->markdown, text);
  block = g_list_model_get_item (G_LIST_MODEL (fixture->markdown), 0);
  ags_block_view_set_block (AGS_BLOCK_VIEW (fixture->view), block);
}

static char *
repeat (const char *head, const char *unit, guint count)
{
  GString *text = g_string_new (head);

  for (guint i = 0; i < count; i++)
    g_string_append (text, unit);

  return g_string_free (text, FALSE);
}

static GtkWidget *
find (GtkWidget *widget, GType type)
{
  GtkWidget *found = G_TYPE_CHECK_INSTANCE_TYPE (widget, type) ? widget : NULL;

  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL && found == NULL;
       child = gtk_widget_get_next_sibling (child))
    found = find (child, type);

  return found;
}

static void
collect_text (GtkWidget *widget, GString *out)
{
  g_autofree char *text = NULL;

  if (!gtk_widget_get_visible (widget))
    return;

  if (GTK_IS_LABEL (widget))
    text = g_strdup (gtk_label_get_text (GTK_LABEL (widget)));
  else if (GTK_IS_TEXT_VIEW (widget))
    g_object_get (gtk_text_view_get_buffer (GTK_TEXT_VIEW (widget)), "text", &text, NULL);
  if (text != NULL)
    g_string_append_printf (out, "[%s]", text);

  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    collect_text (child, out);
}

static void
assert_shows (Fixture *fixture, const char *expected)
{
  g_autoptr (GString) text = g_string_new (NULL);

  collect_text (fixture->view, text);
  if (!g_pattern_match_simple (expected, text->str))
    g_assert_cmpstr (text->str, ==, expected);
}

static void
assert_copies (Fixture *fixture, const char *expected)
{
  GdkClipboard *clipboard = gtk_widget_get_clipboard (fixture->view);
  g_auto (GValue) value = G_VALUE_INIT;

  gtk_widget_activate_action (find (fixture->view, AGS_TYPE_CODE_VIEW), "code.copy", NULL);
  g_value_init (&value, G_TYPE_STRING);
  gdk_content_provider_get_value (gdk_clipboard_get_content (clipboard), &value, NULL);
  g_assert_cmpstr (g_value_get_string (&value), ==, expected);
}

static void
test_follows_changes (Fixture *fixture, gconstpointer data)
{
  show_markdown (fixture, "3. a | `b`");
  assert_shows (fixture, "[3.][a | b]");

  ags_markdown_append (fixture->markdown, "\n   -|-\n   1|2", -1);
  assert_shows (fixture, "[3.][a][b][1][2]");

  ags_block_view_set_block (AGS_BLOCK_VIEW (fixture->view), NULL);
  ags_markdown_append (fixture->markdown, "3", -1);
  assert_shows (fixture, "");

  show_markdown (fixture, "```py\né");
  ags_markdown_append (fixture->markdown, "\nb", -1);
  assert_shows (fixture, "[Python][é\nb]");
}

static void
test_stays_narrow (Fixture *fixture, gconstpointer data)
{
  static const char *const heads[] = { "", "# ", "```\n", "a|b\n-|-\n", "- > - - - - - - - " };

  for (gsize i = 0; i < G_N_ELEMENTS (heads); i++)
    {
      g_autofree char *text = repeat (heads[i], "W", 500);
      int minimum;

      show_markdown (fixture, text);
      gtk_widget_measure (fixture->view, GTK_ORIENTATION_HORIZONTAL, -1, &minimum, NULL, NULL,
                          NULL);
      g_assert_cmpint (minimum, <=, 200);
    }
}

static void
open_uri_cb (GSimpleAction *action, GVariant *uri, gpointer opened)
{
  *(char **) opened = g_variant_dup_string (uri, NULL);
}

static void
test_links (Fixture *fixture, gconstpointer data)
{
  static const GActionEntry entries[] = { { "open-uri", open_uri_cb, "s" } };
  g_autoptr (GSimpleActionGroup) actions = g_simple_action_group_new ();
  g_autofree char *opened = NULL;
  GtkWidget *label;

  g_action_map_add_action_entries (G_ACTION_MAP (actions), entries, 1, &opened);
  gtk_widget_insert_action_group (fixture->window, "win", G_ACTION_GROUP (actions));
  gtk_window_present (GTK_WINDOW (fixture->window));

  show_markdown (fixture, "No link");
  g_assert_false (gtk_widget_child_focus (fixture->view, GTK_DIR_TAB_FORWARD));

  show_markdown (fixture, "A [link](https://example.org/?a&b).");
  label = find (fixture->view, GTK_TYPE_LABEL);
  g_assert_true (gtk_widget_child_focus (fixture->view, GTK_DIR_TAB_FORWARD));
  g_assert_false (gtk_label_get_selection_bounds (GTK_LABEL (label), NULL, NULL));
  g_signal_emit_by_name (label, "activate-current-link");
  g_assert_cmpstr (opened, ==, "https://example.org/?a&b");
}

static void
test_copies_whole_run (Fixture *fixture, gconstpointer data)
{
  g_autofree char *text = repeat ("```\na", "\nb", 300);

  show_markdown (fixture, text);
  assert_copies (fixture, text + strlen ("```\n"));
}

static void
test_height_before_drawing (Fixture *fixture, gconstpointer data)
{
  GtkTextView *text_view = GTK_TEXT_VIEW (find (fixture->view, GTK_TYPE_TEXT_VIEW));
  GtkTextIter end;
  int promised;
  int y = 0;
  int height = 0;

  ags_code_view_set_text (AGS_CODE_VIEW (fixture->view), "a\n\n日本語 ✅\nb\n");
  gtk_window_present (GTK_WINDOW (fixture->window));
  gtk_widget_measure (GTK_WIDGET (text_view), GTK_ORIENTATION_VERTICAL, -1, &promised, NULL, NULL,
                      NULL);

  while (gtk_widget_get_height (GTK_WIDGET (text_view)) == 0 || g_main_context_pending (NULL))
    g_main_context_iteration (NULL, TRUE);

  gtk_text_buffer_get_end_iter (gtk_text_view_get_buffer (text_view), &end);
  gtk_text_view_get_line_yrange (text_view, &end, &y, &height);
  g_assert_cmpint (promised, ==, y + height + gtk_text_view_get_bottom_margin (text_view));
}

static void
test_limits_output (Fixture *fixture, gconstpointer data)
{
  g_autofree char *lines = repeat ("\033[1ma\033[0m\n", "b\n", 99);
  g_autofree char *line = repeat ("", "a", 1000000);

  ags_code_view_set_caption (AGS_CODE_VIEW (fixture->view), "Output");
  ags_code_view_set_text (AGS_CODE_VIEW (fixture->view), lines);
  assert_shows (fixture, "[Output][a\nb\n*b][60 lines not shown][Show More]");
  assert_copies (fixture, lines);

  gtk_widget_activate_action (fixture->view, "code.show-more", NULL);
  assert_shows (fixture, "[Output][a\nb\n*b]");

  ags_code_view_set_text (AGS_CODE_VIEW (fixture->view), line);
  assert_shows (fixture, "[Output][a*a][993.6?kB not shown][Show More]");
}

static void
test_table_direction (Fixture *fixture, gconstpointer data)
{
  GtkWidget *grid;

  show_markdown (fixture, "| **שם** | Latin |\n|-|-|\n| 1 | 2 |");
  grid = find (fixture->view, AGS_TYPE_TABLE_GRID);
  g_assert_cmpint (gtk_widget_get_direction (grid), ==, GTK_TEXT_DIR_RTL);

  for (GtkWidget *cell = gtk_widget_get_first_child (grid); cell != NULL;
       cell = gtk_widget_get_next_sibling (cell))
    {
      GtkWidget *label = find (cell, GTK_TYPE_LABEL);
      float right_edge = gtk_widget_get_direction (label) == GTK_TEXT_DIR_RTL ? 0 : 1;

      g_assert_cmpfloat (gtk_label_get_xalign (GTK_LABEL (label)), ==, right_edge);
    }
}

static void
test_alerts (Fixture *fixture, gconstpointer data)
{
  static const char *const titles[] = { "Note", "Tip", "Important", "Warning", "Caution" };

  for (gsize i = 0; i < G_N_ELEMENTS (titles); i++)
    {
      g_autofree char *source = g_strdup_printf ("> [!%s]\n> a", titles[i]);
      g_autofree char *shown = g_strdup_printf ("[%s][a]", titles[i]);

      show_markdown (fixture, source);
      assert_shows (fixture, shown);
    }

  show_markdown (fixture, "> [!NOTE]");
  assert_shows (fixture, "[Note]");
  show_markdown (fixture, "> a");
  assert_shows (fixture, "[a]");
}

static char *
describe_rows (AgsProseRows *prose)
{
  GPtrArray *rows = ags_prose_rows_get (prose);
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < rows->len; i++)
    g_string_append (text, ags_block_get_text (ags_row_get_subject (rows->pdata[i])));

  return g_string_free (text, FALSE);
}

static void
assert_rows (AgsProseRows *prose, const char *expected)
{
  g_autofree char *text = describe_rows (prose);

  g_assert_cmpstr (text, ==, expected);
}

static void
click_summary (Fixture *fixture, AgsProseRows *prose, guint row)
{
  ags_block_view_set_block (AGS_BLOCK_VIEW (fixture->view),
                            ags_row_get_subject (ags_prose_rows_get (prose)->pdata[row]));
  g_signal_emit_by_name (find (fixture->view, GTK_TYPE_BUTTON), "clicked");
}

static void
test_details (Fixture *fixture, gconstpointer data)
{
  g_autoptr (AgsPart) part = ags_part_new (&(AgsPartRecord){
      "p", "e", AGS_PART_TEXT, .text = "<details>\n<summary>A</summary>\n\nb\n\n" });
  AgsProseRows *prose = ags_prose_rows_new (part, AGS_ROW_BLOCK);

  ags_prose_rows_watch_folds (prose, G_CALLBACK (ags_prose_rows_update), prose);
  ags_prose_rows_update (prose);
  assert_rows (prose, "A");

  ags_part_append_text (part, "<details>\n<summary>C</summary>\n\nd");
  g_assert_false (ags_prose_rows_update (prose));
  click_summary (fixture, prose, 0);
  assert_rows (prose, "AbC");
  gtk_test_accessible_assert_state (find (fixture->view, GTK_TYPE_BUTTON),
                                    GTK_ACCESSIBLE_STATE_EXPANDED, TRUE);

  click_summary (fixture, prose, 2);
  ags_part_append_text (part, "\n</details>\ne\n</details>\nf");
  g_assert_true (ags_prose_rows_update (prose));
  assert_rows (prose, "AbCdef");

  click_summary (fixture, prose, 0);
  assert_rows (prose, "Af");
  click_summary (fixture, prose, 0);
  assert_rows (prose, "AbCdef");

  /* The view outlives the rows. */
  ags_prose_rows_free (prose);
  g_signal_emit_by_name (find (fixture->view, GTK_TYPE_BUTTON), "clicked");

  show_markdown (fixture, "<details>\n\na");
  assert_shows (fixture, "[Details]");
}

static void
test_right_to_left (Fixture *fixture, gconstpointer data)
{
  static const char *const cases[][2] = {
    { "شغل `./run.sh` الآن", "./run.sh" },
    { "لغة `C++` هنا", "C++" },
    { "`--force` הוא דגל", "--force" },
    { "לך אל /etc/a/ עכשיו", "/etc/a/" },
    { "שפת C# כאן", "C#" },
    { "ראו https://a.org/ כאן", "https://a.org/" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (PangoLayout) layout = NULL;
      const char *text;
      int last_x = G_MININT;

      show_markdown (fixture, cases[i][0]);
      layout = pango_layout_copy (
          gtk_label_get_layout (GTK_LABEL (find (fixture->view, GTK_TYPE_LABEL))));
      pango_layout_set_width (layout, -1);
      text = pango_layout_get_text (layout);
      g_assert_cmpint (pango_layout_get_line_readonly (layout, 0)->resolved_dir, ==,
                       PANGO_DIRECTION_RTL);

      for (gsize j = 0; j < strlen (cases[i][1]); j++)
        {
          PangoRectangle place;

          pango_layout_index_to_pos (layout, (int) (strstr (text, cases[i][1]) - text + j), &place);
          g_assert_cmpint (place.x, >, last_x);
          last_x = place.x;
        }
    }
}

static void
test_languages (void)
{
  static const char *const names[][2] = {
    { "js", "js" },       { "ts", "typescript" }, { "tsx", "typescript-jsx" },
    { "py", "python3" },  { "Bash", "sh" },       { "console", "sh" },
    { "rs", "rust" },     { "c++", "cpp" },       { "yml", "yaml" },
    { "md", "markdown" }, { "src/a.c", "c" },     { "rust,no_run", "rust" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    g_assert_cmpstr (gtk_source_language_get_id (ags_find_language (names[i][0])), ==, names[i][1]);
  g_assert_null (ags_find_language ("text"));
}

static void
test_excerpt (void)
{
  const char *rest;
  g_autofree char *excerpt = ags_excerpt (
      "\033[38;5;1ma\033]8;;x\033\\b\033(B\033]0;t\a\r\nc\xff\rd\033\ne", 3, 100, &rest);

  g_assert_cmpstr (excerpt, ==, "ab\nc\uFFFD\nd");
  g_assert_cmpstr (rest, ==, "e");
}

static void
test_without_display (void)
{
  g_test_skip ("There is no display");
}

static void
add (const char *path, GType (*get_type) (void), void (*test) (Fixture *, gconstpointer))
{
  g_test_add (path, Fixture, get_type, set_up, test, tear_down);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/blocks/excerpt", test_excerpt);

  /* Probing for OpenGL loads a driver, which leaks. */
  g_setenv ("GDK_DEBUG", "gl-disable", FALSE);

  if (!gtk_init_check ())
    {
      g_test_add_func ("/blocks/widgets", test_without_display);
      return g_test_run ();
    }

  adw_init ();
  g_test_add_func ("/blocks/languages", test_languages);
  add ("/blocks/block/follows-changes", ags_block_view_get_type, test_follows_changes);
  add ("/blocks/block/stays-narrow", ags_block_view_get_type, test_stays_narrow);
  add ("/blocks/block/links", ags_block_view_get_type, test_links);
  add ("/blocks/block/copies-whole-run", ags_block_view_get_type, test_copies_whole_run);
  add ("/blocks/code/height-before-drawing", ags_code_view_get_type, test_height_before_drawing);
  add ("/blocks/code/limits-output", ags_code_view_get_type, test_limits_output);
  add ("/blocks/block/table-direction", ags_block_view_get_type, test_table_direction);
  add ("/blocks/block/alerts", ags_block_view_get_type, test_alerts);
  add ("/blocks/block/details", ags_block_view_get_type, test_details);
  add ("/blocks/block/right-to-left", ags_block_view_get_type, test_right_to_left);

  return g_test_run ();
}
