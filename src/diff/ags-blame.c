/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "diff/ags-blame.h"

#include <string.h>

#include "diff/ags-unified-diff.h"

typedef struct
{
  gconstpointer adder;
  guint origin; /* its number in the first version, or 0 */
} Line;

struct _AgsBlame
{
  const char *text;
  GArray *lines;
  GPtrArray *removers;
  GHashTable *removed; /* the text of a first line that is gone → its number */
};

static char *
dup_next_line (const char **cursor)
{
  const char *start = *cursor, *end = strchrnul (start, '\n');

  *cursor = end + (*end == '\n');
  return g_strndup (start, end - start);
}

static void
note_removals (AgsBlame *self, GArray *matches, gconstpointer author)
{
  g_autofree gboolean *is_kept = g_new0 (gboolean, self->lines->len + 1);
  const char *cursor = self->text;

  for (guint i = 0; i < matches->len; i++)
    is_kept[MIN (g_array_index (matches, guint, i), self->lines->len)] = TRUE;

  for (guint i = 0; i < self->lines->len; i++)
    {
      g_autofree char *text = dup_next_line (&cursor);
      guint origin = g_array_index (self->lines, Line, i).origin;

      if (is_kept[i] || origin == 0)
        continue;
      self->removers->pdata[origin - 1] = (gpointer) author;
      g_hash_table_insert (self->removed, g_steal_pointer (&text), GUINT_TO_POINTER (origin));
    }
}

AgsBlame *
ags_blame_new (const char *first)
{
  AgsBlame *self = g_new (AgsBlame, 1);

  self->text = first;
  self->lines = g_array_new (FALSE, FALSE, sizeof (Line));
  self->removers = g_ptr_array_new ();
  self->removed = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  while (*first != '\0')
    {
      g_free (dup_next_line (&first));
      g_ptr_array_add (self->removers, NULL);
      g_array_append_vals (self->lines, &(Line){ NULL, self->removers->len }, 1);
    }
  return self;
}

void
ags_blame_free (AgsBlame *self)
{
  g_array_unref (self->lines);
  g_ptr_array_unref (self->removers);
  g_hash_table_unref (self->removed);
  g_free (self);
}

void
ags_blame_add_version (AgsBlame *self, const char *text, gconstpointer author)
{
  g_autoptr (GArray) matches = ags_match_lines (self->text, text);
  g_autoptr (GArray) old_lines = self->lines;

  note_removals (self, matches, author);
  self->text = text;
  self->lines = g_array_sized_new (FALSE, FALSE, sizeof (Line), matches->len);

  for (guint i = 0; i < matches->len; i++)
    {
      g_autofree char *words = dup_next_line (&text);
      guint match = g_array_index (matches, guint, i);
      Line line = match != G_MAXUINT ? g_array_index (old_lines, Line, match) : (Line){ author };

      /* A line that comes back is the first one again, and whoever takes it next has removed it. */
      if (match == G_MAXUINT)
        {
          line.origin = GPOINTER_TO_UINT (g_hash_table_lookup (self->removed, words));
          g_hash_table_remove (self->removed, words);
        }
      g_array_append_val (self->lines, line);
    }
}

gconstpointer
ags_blame_get_adder (AgsBlame *self, guint new_number)
{
  return new_number - 1 < self->lines->len ? g_array_index (self->lines, Line, new_number - 1).adder
                                           : NULL;
}

gconstpointer
ags_blame_get_remover (AgsBlame *self, guint old_number)
{
  return old_number - 1 < self->removers->len ? self->removers->pdata[old_number - 1] : NULL;
}
