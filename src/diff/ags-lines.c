/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "diff/ags-lines.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

static char *
dup_line (const char *start, gsize length)
{
  gsize mark = g_str_has_prefix (start, BYTE_ORDER_MARK) ? strlen (BYTE_ORDER_MARK) : 0;

  return g_strndup (start + mark, length - mark - (length > mark && start[length - 1] == '\r'));
}

static gboolean
is_blank (const char *line)
{
  return line[strspn (line, " \t")] == '\0';
}

static char *
find_indentation (GPtrArray *lines, GPtrArray *rows)
{
  guint64 at = 0;

  for (guint i = 0; i < rows->len; i++)
    {
      const char *row = rows->pdata[i];

      if (g_str_has_prefix (row, "@@ -"))
        at = MAX (g_ascii_strtoull (row + 4, NULL, 10), 1) - 1;
      else if ((*row == ' ' || *row == '-') && at < lines->len && !is_blank (row + 1)
               && g_str_has_suffix (lines->pdata[at], row + 1))
        return g_strndup (lines->pdata[at], strlen (lines->pdata[at]) - strlen (row + 1));
      else
        at += *row == ' ' || *row == '-';
    }

  return g_strdup ("");
}

GPtrArray *
ags_lines_split (const char *text)
{
  GPtrArray *lines = g_ptr_array_new_with_free_func (g_free);

  while (*text != '\0')
    {
      gsize length = strcspn (text, "\n");

      g_ptr_array_add (lines, dup_line (text, length));
      text += length + (text[length] == '\n');
    }

  return lines;
}

GPtrArray *
ags_lines_read_original (const char *patch)
{
  const char *hunk = patch != NULL ? strstr (patch, "\n@@") : NULL;
  g_autoptr (GPtrArray) rows = hunk != NULL ? ags_lines_split (hunk + 1) : NULL;
  GPtrArray *lines = rows != NULL ? g_ptr_array_new_with_free_func (g_free) : NULL;

  for (guint i = 0; rows != NULL && i < rows->len; i++)
    {
      const char *row = rows->pdata[i];

      if (*row == ' ' || *row == '-')
        g_ptr_array_add (lines, dup_line (row + 1, strlen (row + 1)));
    }

  return lines;
}

GPtrArray *
ags_lines_patch (GPtrArray *lines, const char *patch)
{
  const char *hunks = patch != NULL ? strstr (patch, "\n@@") : NULL;
  g_autoptr (GPtrArray) rows = ags_lines_split (hunks != NULL ? hunks + 1 : "");
  g_autoptr (GPtrArray) result = g_ptr_array_new_with_free_func (g_free);
  g_autofree char *indentation = find_indentation (lines, rows);
  guint at = 0;

  if (hunks == NULL || !is_blank (indentation))
    return NULL;

  for (guint i = 0; i < rows->len; i++)
    {
      const char *row = rows->pdata[i];
      g_autofree char *line =
          *row != '\0' && row[1] != '\0' ? g_strconcat (indentation, row + 1, NULL) : g_strdup ("");

      if (g_str_has_prefix (row, "@@ -"))
        for (guint64 start = g_ascii_strtoull (row + 4, NULL, 10);
             at + 1 < start && at < lines->len;)
          g_ptr_array_add (result, g_strdup (lines->pdata[at++]));
      else if (*row == '+')
        g_ptr_array_add (result, g_steal_pointer (&line));
      else if (*row != ' ' && *row != '-')
        continue;
      else if (at == lines->len
               || !(is_blank (line) ? is_blank (lines->pdata[at])
                                    : g_str_equal (line, lines->pdata[at])))
        return NULL;
      else if (*row == ' ')
        g_ptr_array_add (result, g_strdup (lines->pdata[at++]));
      else
        at++;
    }

  while (at < lines->len)
    g_ptr_array_add (result, g_strdup (lines->pdata[at++]));

  return g_steal_pointer (&result);
}

gboolean
ags_lines_equal (GPtrArray *lines, GPtrArray *others)
{
  if (lines == NULL || others == NULL || lines->len != others->len)
    return FALSE;

  for (guint i = 0; i < lines->len; i++)
    if (!g_str_equal (lines->pdata[i], others->pdata[i]))
      return FALSE;

  return TRUE;
}
