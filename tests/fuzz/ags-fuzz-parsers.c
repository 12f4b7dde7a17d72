/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ags-fuzz.h"

#include "diff/ags-changed-file.h"
#include "diff/ags-changed-words.h"
#include "diff/ags-diff.h"
#include "markdown/ags-markdown.h"
#include "net/ags-address.h"
#include "net/ags-connect-frames.h"
#include "net/ags-json.h"
#include "net/ags-line-splitter.h"
#include "net/ags-sse-parser.h"

#define MAX_PIECES 16
#define MAX_LINE_SIZE 40

/* Adds all that it makes of the bytes to @outline. */
typedef void (*Read) (const char *bytes, const char *end, gsize piece, GString *outline);

static void
assert_pieces_do_not_matter (Read read, const char *bytes, gsize length)
{
  g_autoptr (GString) whole = g_string_new (NULL);
  g_autoptr (GString) in_pieces = g_string_new (NULL);

  read (bytes, bytes + length, length, whole);
  read (bytes, bytes + length, 1 + length / MAX_PIECES, in_pieces);
  g_assert_cmpmem (whole->str, whole->len, in_pieces->str, in_pieces->len);
}

static const char *
get_piece_end (const char *bytes, const char *end, gsize piece)
{
  return bytes + MIN (piece, (gsize) (end - bytes));
}

static void
read_sse (const char *bytes, const char *end, gsize piece, GString *outline)
{
  g_autoptr (AgsSseParser) parser = ags_sse_parser_new ();

  while (bytes < end)
    {
      const char *piece_end = get_piece_end (bytes, end, piece);
      AgsSseResult result;

      while ((result = ags_sse_parser_feed (parser, &bytes, piece_end, NULL)) != AGS_SSE_NEED_MORE)
        {
          const AgsSseEvent *event;

          g_assert_cmpint (result, !=, AGS_SSE_FAILED);
          if (result == AGS_SSE_RETRY)
            {
              g_string_append_printf (outline, "%u\n", ags_sse_parser_get_retry (parser));
              continue;
            }

          event = ags_sse_parser_get_event (parser);
          g_string_append_printf (outline, "%s|%s|%s\n", event->type, event->id, event->data);
        }
    }

  g_assert_true (g_utf8_validate (outline->str, -1, NULL));
}

void
ags_fuzz_sse (const char *bytes, gsize length)
{
  assert_pieces_do_not_matter (read_sse, bytes, length);
}

static void
read_lines (const char *bytes, const char *end, gsize piece, GString *outline)
{
  g_autoptr (AgsLineSplitter) splitter = ags_line_splitter_new (MAX_LINE_SIZE);

  while (bytes < end)
    {
      g_autoptr (GBytes) line = NULL;
      g_autoptr (GError) error = NULL;

      bytes += ags_line_splitter_feed (splitter, bytes, get_piece_end (bytes, end, piece) - bytes,
                                       &line, &error);
      if (error != NULL)
        g_string_append (outline, "too long\n");
      if (line == NULL)
        continue;

      g_assert_cmpuint (g_bytes_get_size (line), <=, MAX_LINE_SIZE);
      g_string_append_printf (outline, "%u\n", g_bytes_hash (line));
    }
}

void
ags_fuzz_lines (const char *bytes, gsize length)
{
  assert_pieces_do_not_matter (read_lines, bytes, length);
}

static void
read_connect (const char *bytes, const char *end, gsize piece, GString *outline)
{
  g_autoptr (GError) error = NULL;
  AgsConnectFrames frames = { 0 };
  gboolean is_last = FALSE;

  while (bytes < end && error == NULL && !is_last)
    {
      g_autoptr (GBytes) frame = ags_connect_frames_read (
          &frames, &bytes, get_piece_end (bytes, end, piece), &is_last, &error);

      if (frame != NULL)
        g_string_append_printf (outline, "%u %d\n", g_bytes_hash (frame), is_last);
    }

  g_string_append (outline, error != NULL ? error->message : "");
  ags_connect_frames_clear (&frames);
}

void
ags_fuzz_connect (const char *bytes, gsize length)
{
  assert_pieces_do_not_matter (read_connect, bytes, length);
}

static void
add_markup (GString *outline, const char *markup)
{
  static const GMarkupParser nothing = { 0 };
  g_autoptr (GMarkupParseContext) context = g_markup_parse_context_new (&nothing, 0, NULL, NULL);
  g_autofree char *document = g_strconcat ("<markup>", markup, "</markup>", NULL);
  g_autoptr (GError) error = NULL;

  if (g_markup_parse_context_parse (context, document, -1, &error))
    g_markup_parse_context_end_parse (context, &error);
  g_assert_no_error (error);
  g_string_append (outline, document);
}

static void
read_markdown (const char *bytes, const char *end, gsize piece, GString *outline)
{
  g_autoptr (AgsMarkdown) markdown = ags_markdown_new ();

  for (; bytes < end; bytes = get_piece_end (bytes, end, piece))
    ags_markdown_append (markdown, bytes, get_piece_end (bytes, end, piece) - bytes);

  for (guint i = 0; i < g_list_model_get_n_items (G_LIST_MODEL (markdown)); i++)
    {
      g_autoptr (AgsBlock) block = g_list_model_get_item (G_LIST_MODEL (markdown), i);

      g_string_append_printf (outline, "%d %s\n", ags_block_get_kind (block),
                              ags_block_get_text (block));
      add_markup (outline, ags_block_get_markup (block));
      for (guint row = 0; row < ags_block_get_n_rows (block); row++)
        for (guint column = 0; column < ags_block_get_n_columns (block); column++)
          add_markup (outline, ags_block_get_cell_markup (block, row, column));
    }

  g_assert_true (g_utf8_validate (outline->str, -1, NULL));
}

/* Like diffs and addresses, it only ever comes as valid text. */
void
ags_fuzz_markdown (const char *bytes, gsize length)
{
  g_autofree char *text = g_utf8_make_valid (bytes, length);

  assert_pieces_do_not_matter (read_markdown, text, strlen (text));
}

void
ags_fuzz_json (const char *bytes, gsize length)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (JsonNode) node = ags_json_parse (bytes, length, &error);
  g_autofree char *text = ags_json_to_string (node, FALSE);

  g_assert_true ((node == NULL) != (error == NULL));
  g_assert_true (g_utf8_validate (error != NULL ? error->message : text, -1, NULL));
}

static void
check_changed_words (const char *line, const char *partner)
{
  g_autoptr (GArray) ranges = ags_find_changed_words (line, partner, FALSE);

  for (guint i = 0; i < ranges->len; i++)
    {
      const AgsTextRange *range = &g_array_index (ranges, AgsTextRange, i);

      g_assert_cmpuint (range->start, <=, range->end);
      g_assert_true (g_utf8_validate (line + range->start, range->end - range->start, NULL));
    }
}

void
ags_fuzz_diff (const char *bytes, gsize length)
{
  g_autofree char *text = g_utf8_make_valid (bytes, length);
  g_autoptr (GArray) sections = ags_diff_parse (text);
  g_autoptr (GPtrArray) files = g_ptr_array_new_with_free_func (g_object_unref);

  for (guint i = 0; i < sections->len; i++)
    {
      const AgsDiffFile *section = &g_array_index (sections, AgsDiffFile, i);

      g_assert_true (section->start <= section->hunks_start && section->hunks_start <= section->end
                     && section->end <= strlen (text));
      g_assert_true (section->name == NULL || g_utf8_validate (section->name, -1, NULL));
    }

  ags_changed_files_read (files, text, NULL);
  for (guint i = 0; i < files->len; i++)
    {
      AgsChangedFile *file = files->pdata[i];

      g_assert_true (g_utf8_validate (file->path, -1, NULL));
      for (guint j = 0; j < file->lines->len; j++)
        {
          const AgsDiffLine *line = ags_changed_file_get_line (file, j);

          g_assert_true (g_utf8_validate (line->text, -1, NULL));
          if (line->partner != AGS_NO_LINE)
            check_changed_words (line->text, ags_changed_file_get_line (file, line->partner)->text);
        }
    }
}

/* What we store of an address must lead to the same server. */
void
ags_fuzz_address (const char *bytes, gsize length)
{
  g_autofree char *text = g_utf8_make_valid (bytes, length);
  g_autoptr (GUri) address = ags_address_parse (text, NULL, NULL, NULL);
  g_autoptr (GUri) again = NULL;
  g_autofree char *base_url = NULL;

  if (address == NULL)
    return;

  base_url = ags_address_to_base_url (address);
  again = ags_address_parse (base_url, NULL, NULL, NULL);
  g_assert_nonnull (again);
  g_assert_true (ags_address_has_same_origin (address, again));
  g_assert_null (g_uri_get_userinfo (again));
}
