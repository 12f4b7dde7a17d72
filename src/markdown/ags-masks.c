/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "markdown/ags-masks.h"

#include "markdown/ags-spans.h"

#define SIGNS "<>[|"
#define MASKS "\1\2\3\4"

static char
get_mask (char sign)
{
  return MASKS[strchr (SIGNS, sign) - SIGNS];
}

/* A comparison, or Python’s prompt. */
static gboolean
begins_no_quote (const char *at)
{
  return at[1] == '=' || g_ascii_isdigit (at[1]) || g_str_has_prefix (at, ">>> ");
}

static char *
skip_markers (char *at)
{
  while (TRUE)
    {
      gsize n_digits;

      at += strspn (at, " \t");
      n_digits = strspn (at, "0123456789");
      if (*at == '>' && !begins_no_quote (at))
        at++;
      else if (ags_is_one_of (at[n_digits], n_digits > 0 ? ".)" : "-+*") && at[n_digits + 1] == ' ')
        at += n_digits + 2;
      else
        return at;
    }
}

/* cmark would take what follows for HTML, after some tags to the end of the text. */
static gboolean
begins_no_html (const char *at)
{
  const char *end = strchrnul (at, '\n');

  while (g_ascii_isspace (end[-1]))
    end--;

  return ags_read_tag (at, at, &(gsize){ 0 }) != AGS_TAG_NONE || (end[-1] != '>' && at[1] != '/');
}

void
ags_mask_line_starts (char *text)
{
  if (strpbrk (text, "<>") == NULL)
    return;

  for (char *at = text; *at != '\0'; at += *at == '\n')
    {
      at = skip_markers (at);
      if (*at == '>' || (*at == '<' && begins_no_html (at)))
        *at = get_mask (*at);
      at = strchrnul (at, '\n');
    }
}

gboolean
ags_is_masked_tag (const char *at)
{
  g_autofree char *line = *at == get_mask ('<') ? ags_unmask (at) : NULL;

  return line != NULL && ags_read_tag (line, line, &(gsize){ 0 }) > AGS_TAG_BREAK;
}

void
ags_mask_label (char *line)
{
  if (*line == '[')
    *line = get_mask ('[');
}

/* A pipe that ends the line starts no cell. */
static char *
find_divider (char *line, char *at)
{
  while ((at = strchr (at, '|')) != NULL && (at == line || at[-1] == '\\'))
    at++;

  return at != NULL && at[1 + strspn (at + 1, " \t\n")] != '\0' ? at : NULL;
}

static guint
count_cells (char *line)
{
  guint n_cells = 1;

  for (char *at = line; (at = find_divider (line, at)) != NULL; at++)
    n_cells++;

  return n_cells;
}

/* In a formula “\|” is a norm. In code it is GitHub’s way to write a pipe in a cell. */
static void
mask_in_spans (char *line, gboolean masks_dividers)
{
  for (char *at = line; (at = strpbrk (at, "`$\\")) != NULL;)
    {
      gsize length = *at == '`' ? ags_measure_code_span (at) : ags_measure_formula (line, at);

      for (gsize i = 1; i < length; i++)
        if (at[i] == '|' && (at[i - 1] == '\\' ? *at != '`' : masks_dividers))
          at[i] = get_mask ('|');

      at += length ?: *at == '\\' && at[1] != '\0' ? 2 : MAX (1, strspn (at, "`"));
    }
}

void
ags_mask_pipes (char *line, guint n_columns)
{
  guint n_cells = 1;

  if (strchr (line, '|') == NULL)
    return;

  mask_in_spans (line, count_cells (line) > n_columns);

  /* cmark would drop the cells that are too many. */
  for (char *at = line; n_columns > 0 && (at = find_divider (line, at)) != NULL; at++)
    if (++n_cells > n_columns)
      *at = get_mask ('|');
}

char *
ags_unmask (const char *text)
{
  char *plain = text != NULL && strpbrk (text, MASKS) != NULL ? g_strdup (text) : NULL;

  for (char *at = plain; at != NULL && (at = strpbrk (at, MASKS)) != NULL; at++)
    *at = SIGNS[*at - MASKS[0]];

  return plain;
}
