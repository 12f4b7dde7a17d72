/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "diff/ags-unified-diff.h"

#include <string.h>

#define CONTEXT 3
/* A changed stretch with more pairs of lines is split at a line that both sides have. If there is
 * none, it is shown as replaced whole. */
#define MAX_COMPARISONS 1000000
#define MAX_SPLITS 24

typedef struct
{
  const char *text;
  gsize length; /* with the line break, if it has one */
  char mark;
} Line;

static GArray *
split_lines (const char *text)
{
  GArray *lines = g_array_new (FALSE, FALSE, sizeof (Line));

  while (*text != '\0')
    {
      Line line = { text, strcspn (text, "\n") };

      line.length += text[line.length] == '\n';
      g_array_append_val (lines, line);
      text += line.length;
    }

  return lines;
}

static guint
line_hash (gconstpointer key)
{
  const Line *line = key;
  guint hash = 0;

  for (gsize i = 0; i < line->length; i++)
    hash = hash * 33 + (guchar) line->text[i];

  return hash;
}

static gboolean
line_equal (gconstpointer first, gconstpointer second)
{
  const Line *a = first, *b = second;

  return a->length == b->length && memcmp (a->text, b->text, a->length) == 0;
}

static void
add_line (GArray *script, Line line, char mark)
{
  line.mark = mark;
  g_array_append_val (script, line);
}

/* Adds @n old and @m new lines, keeping their longest common subsequence. */
static void
add_changes (GArray *script, const Line *before, guint n, const Line *after, guint m)
{
  g_autofree guint16 *common = NULL;
  gsize row = m + 1;
  guint i = 0, j = 0;

  if ((guint64) n * m <= MAX_COMPARISONS)
    {
      common = g_new0 (guint16, (n + 1) * row);
      for (guint a = n; a-- > 0;)
        for (guint b = m; b-- > 0;)
          common[a * row + b] = line_equal (&before[a], &after[b])
                                    ? common[(a + 1) * row + b + 1] + 1
                                    : MAX (common[(a + 1) * row + b], common[a * row + b + 1]);
    }

  while (i < n || j < m)
    {
      gboolean can_choose = common != NULL && i < n && j < m;

      if (can_choose && line_equal (&before[i], &after[j]))
        {
          add_line (script, before[i++], ' ');
          j++;
        }
      else if (can_choose ? common[(i + 1) * row + j] >= common[i * row + j + 1] : i < n)
        add_line (script, before[i++], '-');
      else
        add_line (script, after[j++], '+');
    }
}

/* Line → itself, or NULL if it occurs more than once. */
static GHashTable *
index_lines (const Line *lines, guint n_lines)
{
  GHashTable *index = g_hash_table_new (line_hash, line_equal);

  for (guint i = 0; i < n_lines; i++)
    g_hash_table_insert (index, (gpointer) &lines[i],
                         g_hash_table_contains (index, &lines[i]) ? NULL : (gpointer) &lines[i]);

  return index;
}

/* Finds the line nearest the middle that each side has exactly once. */
static gboolean
find_split (const Line *before, guint n, const Line *after, guint m, guint *i, guint *j)
{
  g_autoptr (GHashTable) old_index = index_lines (before, n);
  g_autoptr (GHashTable) new_index = index_lines (after, m);

  for (guint step = 0; step < n; step++)
    {
      const Line *twin;

      *i = step % 2 == 0 ? n / 2 + step / 2 : n / 2 - step / 2 - 1;
      twin = g_hash_table_lookup (new_index, &before[*i]);
      if (twin != NULL && g_hash_table_lookup (old_index, &before[*i]) != NULL)
        {
          *j = twin - after;
          return TRUE;
        }
    }

  return FALSE;
}

/* Adds every line of both sides, marked as kept, removed or added. */
static void
add_stretch (GArray *script, const Line *before, guint n, const Line *after, guint m, guint depth)
{
  guint tail = 0, i, j;

  for (; n > 0 && m > 0 && line_equal (before, after); n--, m--, after++)
    add_line (script, *before++, ' ');
  for (; n > 0 && m > 0 && line_equal (&before[n - 1], &after[m - 1]); n--, m--)
    tail++;

  if ((guint64) n * m > MAX_COMPARISONS && depth < MAX_SPLITS
      && find_split (before, n, after, m, &i, &j))
    {
      add_stretch (script, before, i, after, j, depth + 1);
      add_stretch (script, before + i, n - i, after + j, m - j, depth + 1);
    }
  else
    add_changes (script, before, n, after, m);

  for (guint k = 0; k < tail; k++)
    add_line (script, before[n + k], ' ');
}

static GArray *
compare (const char *before, const char *after)
{
  g_autoptr (GArray) old_lines = split_lines (before);
  g_autoptr (GArray) new_lines = split_lines (after);
  GArray *script = g_array_new (FALSE, FALSE, sizeof (Line));

  add_stretch (script, (Line *) (gpointer) old_lines->data, old_lines->len,
               (Line *) (gpointer) new_lines->data, new_lines->len, 0);
  return script;
}

static void
append_hunk (GString *diff, const Line *lines, guint n_lines, guint old_line, guint new_line)
{
  guint n_old = 0, n_new = 0;

  for (guint i = 0; i < n_lines; i++)
    {
      n_old += lines[i].mark != '+';
      n_new += lines[i].mark != '-';
    }

  g_string_append_printf (diff, "@@ -%u,%u +%u,%u @@\n", old_line + (n_old > 0), n_old,
                          new_line + (n_new > 0), n_new);
  for (guint i = 0; i < n_lines; i++)
    {
      g_string_append_c (diff, lines[i].mark);
      g_string_append_len (diff, lines[i].text, lines[i].length);
      if (lines[i].text[lines[i].length - 1] != '\n')
        g_string_append (diff, "\n\\ No newline at end of file\n");
    }
}

void
ags_append_unified_diff (GString *diff, const char *path, const char *before, const char *after)
{
  g_autofree char *name = g_strdelimit (g_strdup (path), "\r\n", ' ');

  g_string_append_printf (diff, "--- %s\n+++ %s\n", name, name);
  ags_append_diff_hunks (diff, before, 0, after, 0);
}

void
ags_append_diff_header (GString *diff, const char *path, gboolean is_new)
{
  g_autofree char *old_name = ags_quote_diff_path ("a/", path);
  g_autofree char *new_name = ags_quote_diff_path ("b/", path);

  g_string_append_printf (diff, "diff --git %s %s\n%s--- %s\n+++ %s\n", old_name, new_name,
                          is_new ? "new file mode 100644\n" : "", is_new ? "/dev/null" : old_name,
                          new_name);
}

void
ags_append_diff_hunks (GString *diff, const char *before, guint old_offset, const char *after,
                       guint new_offset)
{
  g_autoptr (GArray) script = compare (before, after);
  const Line *lines = (Line *) (gpointer) script->data;
  guint n_added = 0, n_removed = 0;

  for (guint i = 0; i < script->len; i++)
    {
      guint start = i - MIN (i, CONTEXT), last = i;

      if (lines[i].mark == ' ')
        continue;

      for (guint j = i; j < script->len && j <= last + 2 * CONTEXT + 1; j++)
        if (lines[j].mark != ' ')
          last = j;

      append_hunk (diff, lines + start, MIN (last + CONTEXT + 1, script->len) - start,
                   old_offset + start - n_added, new_offset + start - n_removed);
      for (guint j = i; j <= last; j++)
        {
          n_added += lines[j].mark == '+';
          n_removed += lines[j].mark == '-';
        }
      i = last;
    }
}

GArray *
ags_match_lines (const char *before, const char *after)
{
  g_autoptr (GArray) script = compare (before, after);
  GArray *matches = g_array_new (FALSE, FALSE, sizeof (guint));

  for (guint i = 0, old = 0; i < script->len; i++)
    {
      char mark = g_array_index (script, Line, i).mark;
      guint match = mark == ' ' ? old : G_MAXUINT;

      if (mark != '-')
        g_array_append_val (matches, match);
      old += mark != '+';
    }
  return matches;
}

char *
ags_quote_diff_path (const char *prefix, const char *path)
{
  GString *name = g_string_new (prefix);
  gboolean is_plain = TRUE;

  for (; *path != '\0'; path++)
    {
      gboolean is_special = *path == '"' || *path == '\\';

      if (g_ascii_iscntrl (*path))
        g_string_append_printf (name, "\\%03o", *path);
      else
        g_string_append_printf (name, "%s%c", is_special ? "\\" : "", *path);
      is_plain &= !is_special && !g_ascii_iscntrl (*path);
    }

  if (!is_plain)
    g_string_append_c (g_string_prepend_c (name, '"'), '"');
  return g_string_free (name, FALSE);
}
