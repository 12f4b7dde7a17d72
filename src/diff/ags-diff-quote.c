/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "diff/ags-diff-quote.h"

#include <glib/gi18n.h>

#include "markdown/ags-fence.h"

/* As a code span. */
static char *
describe_place (const char *path, guint first, guint last)
{
  g_autoptr (GString) place = g_string_new (path);
  GString *span = g_string_new (NULL);

  g_string_replace (place, "\n", "\\n", 0);
  g_string_replace (place, "\r", "\\r", 0);
  if (first > 0)
    g_string_append_printf (place, ":%u", first);
  if (last > first)
    g_string_append_printf (place, "-%u", last);

  ags_append_code_span (span, place->str);
  return g_string_free (span, FALSE);
}

static void
append_heading (GString *quote, AgsChangedFile *file, guint start, guint end)
{
  g_autofree char *place = NULL;
  gboolean is_old = TRUE;
  guint first = 0, last = 0;

  for (guint i = start; i < end; i++)
    is_old &= ags_changed_file_get_line (file, i)->kind == AGS_LINE_REMOVED;

  for (guint i = start; i < end; i++)
    {
      const AgsDiffLine *line = ags_changed_file_get_line (file, i);

      last = MAX (last, is_old ? line->old_number : line->new_number);
      first = first ?: last;
    }

  place = describe_place ((is_old ? file->old_path : NULL) ?: file->path, first, last);
  if (is_old)
    /* Translators: heads quoted lines that were removed. %s is a path with line numbers. */
    g_string_append_printf (quote, _ ("%s, before the change"), place);
  else
    g_string_append (quote, place);
}

static void
append_text (GString *text, const AgsDiffLine *line)
{
  g_string_append_len (text, line->text, strlen (line->text) - g_str_has_suffix (line->text, "\r"));
  g_string_append_c (text, '\n');
}

static void
append_run (GString *quote, AgsChangedFile *file, guint start, guint end)
{
  static const char signs[] = {
    [AGS_LINE_CONTEXT] = ' ', [AGS_LINE_REMOVED] = '-', [AGS_LINE_ADDED] = '+'
  };
  g_autoptr (GString) body = g_string_new (NULL);
  gboolean has_changes = FALSE;

  for (guint i = start; i < end; i++)
    has_changes |= ags_changed_file_get_line (file, i)->kind != AGS_LINE_CONTEXT;

  for (guint i = start; i < end; i++)
    {
      if (has_changes)
        g_string_append_c (body, signs[ags_changed_file_get_line (file, i)->kind]);
      append_text (body, ags_changed_file_get_line (file, i));
    }

  if (quote->len > 0)
    g_string_append_c (quote, '\n');
  append_heading (quote, file, start, end);
  g_string_append_c (quote, '\n');
  ags_append_code_block (quote, has_changes ? "diff" : "", body->str);
}

char *
ags_diff_quote (AgsChangedFile *file, GArray *lines)
{
  GString *quote = g_string_new (NULL);
  guint start = 0, end = 0;

  for (guint i = 0; i < lines->len; i++)
    {
      guint index = g_array_index (lines, guint, i);

      if (ags_changed_file_get_line (file, index)->kind == AGS_LINE_HUNK)
        continue;

      if (index != end && end > start)
        append_run (quote, file, start, end);
      if (index != end)
        start = index;
      end = index + 1;
    }

  if (end > start)
    append_run (quote, file, start, end);
  return g_string_free (quote, FALSE);
}

char *
ags_diff_dup_text (AgsChangedFile *file, GArray *lines)
{
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < lines->len; i++)
    {
      const AgsDiffLine *line = ags_changed_file_get_line (file, g_array_index (lines, guint, i));

      if (line->kind != AGS_LINE_HUNK)
        append_text (text, line);
    }

  return g_string_free (text, FALSE);
}
