/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include <pango/pango.h>

#include "ags-test-markdown.h"
#include "markdown/ags-direction.h"
#include "markdown/ags-write-blocks.h"

/* Returns the text of @markup. Links are GtkLabel’s addition, so they become spans for Pango. */
static char *
parse_markup (const char *markup)
{
  static GRegex *link;
  g_autoptr (GString) spans = NULL;
  g_autofree char *replaced = NULL;
  g_autoptr (GError) error = NULL;
  char *text = NULL;

  if (link == NULL)
    link = g_regex_new ("<a href=\"(?i:https?|mailto|ags-file):[^\"<]*\" title=\"[^\"<]*\">", 0, 0,
                        NULL);

  replaced = g_regex_replace_literal (link, markup, -1, 0, "<span>", 0, NULL);
  spans = g_string_new (replaced);
  g_string_replace (spans, "</a>", "</span>", 0);
  pango_parse_markup (spans->str, -1, 0, NULL, &text, NULL, &error);
  g_assert_no_error (error);

  return text;
}

static void
assert_same_but_for_marks (const char *shown, const char *text)
{
  for (; *shown != '\0'; shown = g_utf8_next_char (shown))
    if (g_utf8_get_char (shown) == g_utf8_get_char (text))
      text = g_utf8_next_char (text);
    else
      g_assert_true (ags_is_direction_mark (g_utf8_get_char (shown)));

  g_assert_cmpstr (text, ==, "");
}

static void
describe_table (AgsBlock *block, GString *out)
{
  g_string_append (out, "table ");
  for (guint column = 0; column < ags_block_get_n_columns (block); column++)
    g_string_append_c (out, "lcr"[ags_block_get_column_align (block, column)]);

  for (guint row = 0; row < ags_block_get_n_rows (block); row++)
    for (guint column = 0; column < ags_block_get_n_columns (block); column++)
      {
        const char *markup = ags_block_get_cell_markup (block, row, column);

        g_free (parse_markup (markup));
        g_string_append_printf (out, "%s%s", column == 0 ? " / " : "|", markup);
      }
}

static void
describe_block (AgsBlock *block, GString *out)
{
  static const char *const markers[] = { "> ", "* ", NULL, "[ ] ", "[x] " };
  g_autofree char *text = parse_markup (ags_block_get_markup (block));
  guint n_levels;
  const AgsLevel *levels = ags_block_get_levels (block, &n_levels);

  g_assert_true (g_utf8_validate (ags_block_get_text (block), -1, NULL));

  for (guint i = 0; i < n_levels; i++)
    if (levels[i].kind == AGS_LEVEL_DETAILS)
      g_string_append (out, ": ");
    else if (levels[i].alert != AGS_ALERT_NONE)
      g_string_append_printf (out, "%s%c ", ags_alert_get_keyword (levels[i].alert),
                              levels[i].opens ? '>' : '|');
    else if (!levels[i].opens)
      g_string_append (out, levels[i].kind == AGS_LEVEL_QUOTE ? "| " : "_ ");
    else if (levels[i].kind == AGS_LEVEL_NUMBER)
      g_string_append_printf (out, "%d. ", levels[i].number);
    else
      g_string_append (out, markers[levels[i].kind]);

  g_string_append (out, ags_block_is_tight (block) ? "^" : "");
  g_string_append (out, ags_block_is_continuation (block) ? "…" : "");
  if (ags_block_is_summary (block))
    g_string_append (out, ags_block_get_expanded (block) ? "▼" : "▶");

  switch (ags_block_get_kind (block))
    {
    case AGS_BLOCK_HEADING:
      g_string_append_printf (out, "h%u ", ags_block_get_heading_level (block));
      G_GNUC_FALLTHROUGH;
    case AGS_BLOCK_PARAGRAPH:
      assert_same_but_for_marks (text, ags_block_get_text (block));
      g_string_append (out, ags_block_get_markup (block));
      break;
    case AGS_BLOCK_CODE:
      g_string_append_printf (out, "%scode(%s) %s", ags_block_is_open (block) ? "open " : "",
                              ags_block_get_language (block), ags_block_get_text (block));
      break;
    case AGS_BLOCK_TABLE:
      describe_table (block, out);
      break;
    case AGS_BLOCK_RULE:
      g_string_append (out, "rule");
      break;
    }

  for (const char *const *path = ags_block_get_pictures (block); path != NULL && *path != NULL;
       path++)
    g_string_append_printf (out, " picture(%s)", *path);

  g_string_append (out, ags_block_is_continued (block) ? "…\n" : "\n");
}

AgsMarkdown *
ags_test_parse (const char *text)
{
  AgsMarkdown *markdown = ags_markdown_new ();

  ags_markdown_set_text (markdown, text);

  return markdown;
}

AgsBlock *
ags_test_get_block (AgsMarkdown *markdown, guint position)
{
  AgsBlock *block = g_list_model_get_item (G_LIST_MODEL (markdown), position);

  g_assert_nonnull (block);
  g_object_unref (block);

  return block;
}

char *
ags_test_describe (AgsMarkdown *markdown)
{
  GString *out = g_string_new (NULL);

  for (guint i = 0; i < g_list_model_get_n_items (G_LIST_MODEL (markdown)); i++)
    describe_block (ags_test_get_block (markdown, i), out);

  return g_string_free (out, FALSE);
}

static void
count_items_cb (GListModel *model, guint position, guint removed, guint added, guint *n_items)
{
  g_assert_cmpuint (position + removed, <=, *n_items);
  *n_items += added - removed;
  g_assert_cmpuint (*n_items, ==, g_list_model_get_n_items (model));
}

void
ags_test_assert_streams (const char *text, int max_piece)
{
  g_autoptr (AgsMarkdown) whole = ags_test_parse (text);
  g_autoptr (AgsMarkdown) streamed = ags_markdown_new ();
  g_autofree char *expected = ags_test_describe (whole);
  g_autofree char *actual = NULL;
  gsize length = strlen (text);
  guint n_items = 0;

  g_signal_connect (streamed, "items-changed", G_CALLBACK (count_items_cb), &n_items);
  for (gsize offset = 0; offset < length;)
    {
      gsize piece = g_test_rand_int_range (1, max_piece + 1);

      piece = MIN (piece, length - offset);
      ags_markdown_append (streamed, text + offset, piece);
      offset += piece;
    }

  actual = ags_test_describe (streamed);
  g_assert_cmpstr (actual, ==, expected);
  g_assert_cmpuint (n_items, ==, g_list_model_get_n_items (G_LIST_MODEL (whole)));
}

void
ags_test_assert_reads (const char *source, const char *blocks)
{
  for (gsize split = 0; split < strlen (source); split++)
    {
      g_autoptr (AgsMarkdown) markdown = ags_markdown_new ();
      g_autofree char *actual = NULL;

      ags_markdown_append (markdown, source, split);
      ags_markdown_append (markdown, source + split, -1);
      actual = ags_test_describe (markdown);
      if (!g_str_equal (actual, blocks))
        {
          g_test_message ("Split at %zu:\n%s\nreads as:\n%sand not as:\n%s", split, source, actual,
                          blocks);
          g_test_fail ();
          return;
        }
    }

  ags_test_assert_streams (source, 1);
  ags_test_assert_writes_back (source);
}

char *
ags_test_write (AgsMarkdown *markdown, guint first, guint n_blocks, gsize start, gsize end)
{
  g_autoptr (GPtrArray) blocks = g_ptr_array_new ();

  for (guint i = first;
       i < g_list_model_get_n_items (G_LIST_MODEL (markdown)) && blocks->len < n_blocks; i++)
    g_ptr_array_add (blocks, ags_test_get_block (markdown, i));

  return ags_blocks_to_markdown ((AgsBlock **) blocks->pdata, blocks->len, start, end);
}

void
ags_test_assert_writes_back (const char *source)
{
  g_autoptr (AgsMarkdown) markdown = ags_test_parse (source);
  g_autofree char *written = ags_test_write (markdown, 0, G_MAXUINT, 0, G_MAXSIZE);
  g_autofree char *ended = g_strconcat (written, "\n", NULL);
  g_autoptr (AgsMarkdown) again = ags_test_parse (ended);
  g_autofree char *expected = ags_test_describe (markdown);
  g_autofree char *actual = ags_test_describe (again);

  /* Code that was open is closed now. */
  if (strstr (expected, "open code") == NULL && !g_str_equal (actual, expected))
    {
      g_test_message ("%s\nis written as:\n%s\nwhich reads as:\n%sand not as:\n%s", source, written,
                      actual, expected);
      g_test_fail ();
    }
}
