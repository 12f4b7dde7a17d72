/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/review/ags-diff-span.h"

#include "diff/ags-hunks.h"

static void
clear_span (gpointer data)
{
  AgsDiffSpan *span = data;

  g_object_unref (span->section);
  g_array_unref (span->lines);
  g_array_unref (span->hunks);
  g_clear_pointer (&span->comment, ags_comment_unref);
}

static AgsListedFile *
get_file (const AgsDiffSpan *span)
{
  return ags_diff_section_get_file (span->section);
}

static void
add_place (AgsDiffSpan *span, const AgsDiffPlace *place, GtkBitset *indices)
{
  AgsLinePair pair;

  if (place->kind == AGS_DIFF_ITEM_HUNK)
    gtk_bitset_add (indices, place->index);
  else if (place->kind == AGS_DIFF_ITEM_COMMENT)
    {
      g_clear_pointer (&span->comment, ags_comment_unref);
      span->comment = ags_comment_ref (place->comment);
    }
  else if (place->kind != AGS_DIFF_ITEM_LINE)
    span->is_whole = TRUE;
  else
    {
      pair = ags_diff_section_get_lines (span->section, place);
      gtk_bitset_add (indices, pair.old_line != AGS_NO_LINE ? pair.old_line : pair.new_line);
      gtk_bitset_add (indices, pair.new_line != AGS_NO_LINE ? pair.new_line : pair.old_line);
    }
}

static void
add_indices (AgsDiffSpan *span, GtkBitset *indices)
{
  AgsChangedFile *diff = get_file (span)->diff;
  guint index, hunk_end = 0;
  GtkBitsetIter iter;

  for (gboolean more = gtk_bitset_iter_init_first (&iter, indices, &index); more;
       more = gtk_bitset_iter_next (&iter, &index))
    {
      if (index >= hunk_end)
        {
          guint hunk = ags_hunk_find (diff, index);

          g_array_append_val (span->hunks, hunk);
          hunk_end = ags_hunk_get_end (diff, hunk);
        }
      if (ags_changed_file_get_line (diff, index)->kind != AGS_LINE_HUNK)
        g_array_append_val (span->lines, index);
    }
}

GArray *
ags_diff_spans_new (GListModel *sections, GtkBitset *positions)
{
  GArray *spans = g_array_new (FALSE, FALSE, sizeof (AgsDiffSpan));
  GtkBitsetIter iter;
  guint position;
  gboolean more = gtk_bitset_iter_init_first (&iter, positions, &position);

  g_array_set_clear_func (spans, clear_span);
  for (guint i = 0, start = 0, end; more && i < g_list_model_get_n_items (sections);
       i++, start = end)
    {
      g_autoptr (AgsDiffSection) section = g_list_model_get_item (sections, i);
      g_autoptr (GtkBitset) indices = NULL;
      AgsDiffSpan span;

      end = start + g_list_model_get_n_items (G_LIST_MODEL (section));
      if (position >= end)
        continue;

      span =
          (AgsDiffSpan){ g_object_ref (section), FALSE, g_array_new (FALSE, FALSE, sizeof (guint)),
                         g_array_new (FALSE, FALSE, sizeof (guint)) };
      for (indices = gtk_bitset_new_empty (); more && position < end;
           more = gtk_bitset_iter_next (&iter, &position))
        add_place (&span, ags_diff_section_get_place (section, position - start), indices);
      add_indices (&span, indices);
      g_array_append_val (spans, span);
    }
  return spans;
}

guint
ags_diff_spans_count_lines (GArray *spans)
{
  guint count = 0;

  for (guint i = 0; i < spans->len; i++)
    count += g_array_index (spans, AgsDiffSpan, i).lines->len;
  return count;
}

char *
ags_diff_spans_join (GArray *spans, char *(*describe) (AgsChangedFile *, GArray *),
                     const char *separator)
{
  GString *all = g_string_new (NULL);

  for (guint i = 0; i < spans->len; i++)
    {
      const AgsDiffSpan *span = &g_array_index (spans, AgsDiffSpan, i);
      g_autofree char *text = describe (get_file (span)->diff, span->lines);

      if (*text != '\0')
        g_string_append_printf (all, "%s%s", all->len > 0 ? separator : "", text);
    }
  return g_string_free (all, FALSE);
}

GArray *
ags_diff_spans_pick (GArray *spans, AgsRewriteKind kind)
{
  GArray *picks = ags_picks_new ();

  for (guint i = 0; i < spans->len; i++)
    {
      const AgsDiffSpan *span = &g_array_index (spans, AgsDiffSpan, i);
      AgsListedFile *file = get_file (span);
      /* A hunk that cannot be taken alone stands for its file only if it is all that there is. */
      gboolean is_whole = span->is_whole
                          || (!ags_rewrite_is_divisible (file) && span->hunks->len > 0
                              && ags_hunk_get_end (file->diff, 0) == file->diff->lines->len
                              && !file->is_conflicted);

      if (ags_rewrite_is_possible (kind, file)
          && (is_whole || (span->hunks->len > 0 && ags_rewrite_is_divisible (file))))
        g_array_append_vals (
            picks, &(AgsPick){ g_object_ref (file), is_whole ? NULL : g_array_ref (span->hunks) },
            1);
    }
  return picks;
}

const AgsAuthor *
ags_diff_span_find_turn (const AgsDiffSpan *span)
{
  AgsListedFile *file = get_file (span);

  for (guint i = 0; i < (span->is_whole ? file->authors->len : span->lines->len); i++)
    {
      const AgsAuthor *author =
          span->is_whole ? file->authors->pdata[i]
                         : ags_listed_file_get_author (file, g_array_index (span->lines, guint, i));

      if (author != NULL && author->execution_id != NULL)
        return author;
    }
  return NULL;
}

guint
ags_diff_span_get_number (const AgsDiffSpan *span)
{
  AgsChangedFile *diff = get_file (span)->diff;
  guint start, hunk;

  if (span->hunks->len == 0)
    return 0;

  /* A removed line was where the next one is or, at the end, the last. */
  hunk = g_array_index (span->hunks, guint, 0);
  start = span->lines->len > 0 ? g_array_index (span->lines, guint, 0) : hunk;
  for (guint i = start, end = ags_hunk_get_end (diff, hunk); i < end; i++)
    if (ags_changed_file_get_line (diff, i)->new_number > 0)
      return ags_changed_file_get_line (diff, i)->new_number;
  for (guint i = start; i > hunk; i--)
    if (ags_changed_file_get_line (diff, i)->new_number > 0)
      return ags_changed_file_get_line (diff, i)->new_number;
  return 0;
}
