/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "../ags-test-pane.h"
#include "ui/selection/ags-caret.h"
#include "ui/selection/ags-row-text.h"
#include "ui/selection/ags-selected-text.h"
#include "ui/selection/ags-spots.h"

static AgsTranscriptView *
get_view (Pane *pane)
{
  return AGS_TRANSCRIPT_VIEW (pane_find_type (pane, AGS_TYPE_TRANSCRIPT_VIEW));
}

static AgsRowModel *
get_rows (Pane *pane)
{
  return ags_transcript_view_get_rows (get_view (pane));
}

static void
say (Pane *pane, const char *text)
{
  PUT_PART (pane->transcript, .id = "reply", .kind = AGS_PART_TEXT, .text = (char *) text);
  pane_settle (pane);
}

static AgsSelection *
begin_turn (Pane *pane, const char *reply)
{
  AgsSelection *selection = ags_selection_new ();

  ags_selection_set_rows (selection, get_rows (pane));
  ags_test_put_turn (pane->transcript, "turn", AGS_PHASE_RUNNING);
  PUT_PART (pane->transcript, .id = "prompt", .kind = AGS_PART_PROMPT, .text = "Why *so*?");
  say (pane, reply);
  return selection;
}

/* Where @words first begin. */
static AgsSpot
find_spot (Pane *pane, const char *words)
{
  for (guint i = 0;; i++)
    {
      const char *text = ags_row_get_text (ags_row_model_get (get_rows (pane), i));

      if (strstr (text, words) != NULL)
        return (AgsSpot){ i, strstr (text, words) - text };
    }
}

static void
select_between (Pane *pane, AgsSelection *selection, const char *first, const char *last)
{
  AgsSpot end = find_spot (pane, last);

  end.offset += strlen (last);
  ags_selection_begin (selection, find_spot (pane, first), AGS_UNIT_CHARACTER);
  ags_selection_extend (selection, end, AGS_UNIT_CHARACTER);
}

static void
assert_copy (AgsSelection *selection, char *(*write) (AgsRowModel *, AgsSpot, AgsSpot),
             const char *expected)
{
  g_autofree char *text = NULL;
  AgsSpot start, end;

  if (ags_selection_get_bounds (selection, &start, &end))
    text = write (ags_selection_get_rows (selection), start, end);
  g_assert_cmpstr (text ?: "", ==, expected);
}

static void
assert_selected (AgsSelection *selection, const char *expected)
{
  assert_copy (selection, ags_selected_text_dup_plain, expected);
}

static void
test_copies_across_messages (Pane *pane, gconstpointer data)
{
  g_autoptr (AgsSelection) selection = begin_turn (
      pane, "# Head\n\n3. **one**\n   - [x] two\n\n---\n\n| a | b |\n|---|---|\n| c<br>e | d |");
  AgsPart *step =
      PUT_PART (pane->transcript, .id = "step", .kind = AGS_PART_TOOL, .tool = AGS_TOOL_COMMAND,
                .state = AGS_PART_STATE_DONE, .input = "make", .text = "\033[31mred\033[0m\n");

  PUT_PART (pane->transcript, .id = "last", .kind = AGS_PART_TEXT, .text = "It *is* done.");
  pane_settle (pane);
  select_between (pane, selection, "*so*", "It is");
  assert_selected (selection, "*so*?\n\nHead\n\n3. one\n  ☑ two\n\na\tb\nc e\td\n\nIt is");

  select_between (pane, selection, "one", "one");
  assert_selected (selection, "one");

  /* What is folded away is left out, and what is shown is not. */
  ags_view_state_set_expanded (ags_chat_view_get_view_state (AGS_CHAT_VIEW (pane->view)), step,
                               TRUE);
  pane_settle (pane);
  select_between (pane, selection, "make", "It is");
  assert_selected (selection, "make\nred\n\nIt is");
  assert_copy (selection, ags_selected_text_dup_markdown, "```\nmake\nred\n```\n\nIt *is*");
  select_between (pane, selection, "Why", "one");
  assert_copy (selection, ags_selected_text_dup_markdown, "Why *so*?\n\n# Head\n\n3. **one**");
}

static void
test_joins_a_long_block (Pane *pane, gconstpointer data)
{
  g_autoptr (GString) code = g_string_new ("first");
  g_autoptr (AgsSelection) selection = NULL;
  g_autofree char *reply = NULL;

  for (int i = 0; i < 1000; i++)
    g_string_append_printf (code, "\n  line %d", i);
  reply = g_strdup_printf ("```\n%s\n```", code->str);
  selection = begin_turn (pane, reply);

  g_assert_cmpuint (find_spot (pane, "line 999").row, >, find_spot (pane, "first").row);
  select_between (pane, selection, "first", "line 999");
  assert_selected (selection, code->str);
}

static void
test_stays_on_its_words (Pane *pane, gconstpointer data)
{
  g_autoptr (AgsSelection) selection = begin_turn (pane, "See **[größe and more");

  select_between (pane, selection, "größe", "and");
  say (pane, "See **[größe and more](https://example.org)** now\n\nNext");
  assert_selected (selection, "größe and");

  select_between (pane, selection, "now", "Next");
  ags_test_prepend_turns (pane->transcript, 1, 300, FALSE);
  say (pane, "See **[größe and more](https://example.org)** now\n\nNext to\n\nlast");
  assert_selected (selection, "now\n\nNext");

  /* An end whose row goes falls back to what is left. */
  select_between (pane, selection, "now", "last");
  say (pane, "See **[größe and more](https://example.org)** now\n\nNext to");
  assert_selected (selection, "now\n\nNext to");

  select_between (pane, selection, "Next", "to");
  say (pane, "See");
  g_assert_false (ags_selection_is_placed (selection));
}

static void
test_grows_by_units (Pane *pane, gconstpointer data)
{
  g_autoptr (AgsSelection) selection = begin_turn (pane, "Don’t use snake_case here\nor\n\nthere");

  ags_selection_begin (selection, find_spot (pane, "_case"), AGS_UNIT_WORD);
  assert_selected (selection, "snake_case");
  for (int i = 0; i < 2; i++)
    ags_selection_extend (selection, find_spot (pane, "’t"), AGS_UNIT_WORD);
  assert_selected (selection, "Don’t use snake_case");
  ags_selection_extend (selection, find_spot (pane, "ere\n"), AGS_UNIT_WORD);
  assert_selected (selection, "snake_case here");

  ags_selection_begin (selection, find_spot (pane, "use"), AGS_UNIT_PARAGRAPH);
  assert_selected (selection, "Don’t use snake_case here");
  ags_selection_begin (selection, find_spot (pane, "there"), AGS_UNIT_MESSAGE);
  assert_selected (selection, "Don’t use snake_case here\nor\n\nthere");
  ags_selection_begin (selection, find_spot (pane, "there"), AGS_UNIT_ALL);
  assert_selected (selection, "Why *so*?\n\nDon’t use snake_case here\nor\n\nthere");
}

/* Every spot is found again where it is drawn. */
static void
test_picks_what_it_draws (Pane *pane, gconstpointer data)
{
  g_autoptr (AgsSelection) selection = begin_turn (
      pane, "A `b` 漢字 e\u0301\n\n| a | aa |\n|---|---|\n| aa | a |\n\n```\nx\ty\n\né\n```");
  AgsSpot spot = find_spot (pane, "Why"), previous, picked;
  guint n_spots = 0;

  do
    {
      g_autoptr (AgsRowLayout) layout = ags_spots_lay_out (get_view (pane), spot.row);
      graphene_rect_t box = ags_row_layout_locate (layout, spot.offset);
      graphene_point_t middle;

      graphene_rect_get_center (&box, &middle);
      g_assert_true (ags_spots_pick (get_view (pane), middle, &picked));
      g_assert_cmpuint (picked.row, ==, spot.row);
      g_assert_cmpuint (picked.offset, ==, spot.offset);

      n_spots++;
      previous = spot;
      spot = ags_units_step (get_rows (pane), spot, AGS_UNIT_CHARACTER, TRUE);
    }
  while (ags_spot_compare (spot, previous) != 0);
  g_assert_cmpuint (n_spots, ==, 10 + 9 + 10 + 7);

  select_between (pane, selection, "y", "é");
  g_assert_cmpint (ags_spot_compare (ags_selection_get_head (selection), spot), ==, 0);
}

static void
test_finds_code_amid_arabic (Pane *pane, gconstpointer data)
{
  g_autoptr (AgsSelection) selection = begin_turn (pane, "شغّل `./run.sh` ثم `C++` الآن");
  AgsSpot dot = find_spot (pane, "/run"), plus = find_spot (pane, "+ ");
  g_autoptr (AgsRowLayout) layout = ags_spots_lay_out (get_view (pane), dot.row);
  graphene_rect_t box = ags_row_layout_locate (layout, plus.offset);

  g_assert_cmpfloat (ags_row_layout_locate (layout, dot.offset).origin.x, <,
                     ags_row_layout_locate (layout, dot.offset + 4).origin.x);
  g_assert_cmpuint (
      ags_row_layout_pick (layout, GRAPHENE_POINT_INIT (box.origin.x, box.origin.y + 5)), ==,
      plus.offset);
  select_between (pane, selection, "./", "C++");
  assert_selected (selection, "./run.sh ثم C++");
}

static void
test_goes_past_what_a_diff_spells_out (Pane *pane, gconstpointer data)
{
  g_autoptr (AgsSelection) selection = begin_turn (pane, "So");
  g_autoptr (AgsRowLayout) layout = NULL;
  AgsPart *step = PUT_PART (pane->transcript, .id = "step", .kind = AGS_PART_TOOL,
                            .tool = AGS_TOOL_EDIT, .state = AGS_PART_STATE_DONE, .title = "f",
                            .diff = "--- a/f\n+++ b/f\n@@ -1,2 +1,2 @@\n a line that is kept\n"
                                    "-a\u00A0b\n\\ No newline at end of file\n+the last\n");
  graphene_point_t middle;
  graphene_rect_t box;
  AgsSpot spot;

  ags_view_state_set_expanded (ags_chat_view_get_view_state (AGS_CHAT_VIEW (pane->view)), step,
                               TRUE);
  pane_settle (pane);
  spot = find_spot (pane, "last");
  layout = ags_spots_lay_out (get_view (pane), spot.row);
  box = ags_row_layout_locate (layout, spot.offset);
  graphene_rect_get_center (&box, &middle);
  g_assert_cmpuint (ags_row_layout_pick (layout, middle), ==, spot.offset);
  g_assert_cmpfloat (box.origin.x, >, ags_row_layout_locate (layout, spot.offset - 2).origin.x);
  select_between (pane, selection, "+the", "last");
  assert_selected (selection, "+the last");
}

static void
press (Pane *pane, AgsCaret *caret, guint key, GdkModifierType modifiers, int n_times)
{
  while (n_times-- > 0)
    {
      g_assert_true (ags_caret_take_key (caret, key, modifiers));
      pane_settle (pane);
    }
}

static void
test_the_caret_passes_a_summary (Pane *pane, gconstpointer data)
{
  g_autoptr (AgsSelection) selection =
      begin_turn (pane, "top\n\n<details><summary>More</summary>hidden</details>\n\nend");
  g_autoptr (AgsCaret) caret = ags_caret_new (get_view (pane), selection);

  ags_caret_show (caret);
  press (pane, caret, GDK_KEY_Down, GDK_SHIFT_MASK, 1);
  /* Anywhere else, the focus would end the selection. */
  g_assert_true (ags_spots_is_text (get_view (pane), gtk_root_get_focus (GTK_ROOT (pane->window))));
  press (pane, caret, GDK_KEY_End, GDK_SHIFT_MASK | GDK_CONTROL_MASK, 1);
  assert_selected (selection, "top\n\nMore\n\nend");
  ags_caret_hide (caret);
}

static void
test_the_caret_goes_everywhere (Pane *pane, gconstpointer data)
{
  g_autoptr (AgsSelection) selection =
      begin_turn (pane, "top\n\n| a | b |\n|---|---|\n| c | d |\n\n```\nx\ny\n```\n\nend");
  g_autoptr (AgsCaret) caret = ags_caret_new (get_view (pane), selection);
  GtkWidget *first;

  ags_test_prepend_turns (pane->transcript, 1, 300, FALSE);
  pane_settle (pane);
  ags_caret_show (caret);
  press (pane, caret, GDK_KEY_Down, GDK_SHIFT_MASK, 4);
  assert_selected (selection, "top\n\na\tb\nc\td\n\nx\n");
  press (pane, caret, GDK_KEY_End, GDK_SHIFT_MASK, 1);
  press (pane, caret, GDK_KEY_Right, GDK_SHIFT_MASK | GDK_CONTROL_MASK, 2);
  assert_selected (selection, "top\n\na\tb\nc\td\n\nx\ny\n\nend");

  press (pane, caret, GDK_KEY_Home, GDK_CONTROL_MASK, 1);
  while ((first = pane_find_text (pane, "Prompt 1")) == NULL || !gtk_widget_is_focus (first))
    pane_wait_for_frame (pane);
  press (pane, caret, GDK_KEY_Page_Down, GDK_SHIFT_MASK, 3);
  g_assert_false (gtk_widget_get_mapped (pane_find_text (pane, "Prompt 1")));
  g_assert_cmpuint (ags_selection_get_head (selection).row, >, find_spot (pane, "Reply 4").row);

  g_assert_false (ags_caret_take_key (caret, GDK_KEY_Down, GDK_ALT_MASK));
  ags_caret_hide (caret);
}

int
main (int argc, char *argv[])
{
  g_test_init (&argc, &argv, NULL);

  pane_add_test ("/selection/copies-across-messages", test_copies_across_messages);
  pane_add_test ("/selection/joins-a-long-block", test_joins_a_long_block);
  pane_add_test ("/selection/stays-on-its-words", test_stays_on_its_words);
  pane_add_test ("/selection/grows-by-units", test_grows_by_units);
  pane_add_test ("/selection/picks-what-it-draws", test_picks_what_it_draws);
  pane_add_test ("/selection/finds-code-amid-arabic", test_finds_code_amid_arabic);
  pane_add_test ("/selection/goes-past-what-a-diff-spells-out",
                 test_goes_past_what_a_diff_spells_out);
  pane_add_test ("/selection/the-caret-passes-a-summary", test_the_caret_passes_a_summary);
  pane_add_test ("/selection/the-caret-goes-everywhere", test_the_caret_goes_everywhere);

  return pane_run_tests ();
}
