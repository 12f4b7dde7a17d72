/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/review/ags-columns.h"

/* After the last space that fits and is no indentation, or else after the last character. */
static const char *
find_row_end (const char *text, guint n_columns)
{
  const char *first_word = text + strspn (text, " \t");
  const char *after_space = NULL;
  guint column = 0;

  for (const char *at = text; *at != '\0'; at = g_utf8_next_char (at))
    {
      column += *at == '\t' ? AGS_TAB_COLUMNS - column % AGS_TAB_COLUMNS : 1;
      if (column > n_columns && at > text)
        return *at == ' ' ? at + 1 : after_space ?: at;
      if ((*at == ' ' || *at == '\t') && at > first_word)
        after_space = at + 1;
    }

  return text + strlen (text);
}

guint
ags_columns_count_rows (const char *text, guint n_columns)
{
  guint n_rows = 1;

  while (*(text = find_row_end (text, n_columns)) != '\0')
    n_rows++;
  return n_rows;
}

char *
ags_columns_wrap (const char *text, guint n_columns, PangoAttrList *attributes)
{
  GString *wrapped = g_string_new (NULL);
  const char *end;

  for (; *(end = find_row_end (text, n_columns)) != '\0'; text = end)
    {
      g_string_append_len (wrapped, text, end - text);
      pango_attr_list_update (attributes, wrapped->len, 0, 1);
      g_string_append_c (wrapped, '\n');
    }

  return g_string_free (g_string_append (wrapped, text), FALSE);
}
