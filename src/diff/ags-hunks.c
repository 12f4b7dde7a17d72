/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "diff/ags-hunks.h"

#include <string.h>

typedef struct
{
  const char *at;
  const char *end;
  guint number; /* of the line there */
} Reader;

/* Moves on to that line, and appends what it passes to @text unless that is NULL. */
static void
read_until (Reader *reader, guint number, GString *text)
{
  const char *start = reader->at;

  for (; reader->number < number && reader->at < reader->end; reader->number++)
    {
      const char *line_end = memchr (reader->at, '\n', reader->end - reader->at);

      reader->at = line_end != NULL ? line_end + 1 : reader->end;
    }
  if (text != NULL)
    g_string_append_len (text, start, reader->at - start);
}

static gboolean
is_chosen (GArray *chosen, guint hunk)
{
  for (guint i = 0; i < chosen->len; i++)
    if (g_array_index (chosen, guint, i) == hunk)
      return TRUE;
  return FALSE;
}

guint
ags_hunk_find (AgsChangedFile *file, guint index)
{
  while (index > 0 && ags_changed_file_get_line (file, index)->kind != AGS_LINE_HUNK)
    index--;
  return index;
}

guint
ags_hunk_get_end (AgsChangedFile *file, guint hunk)
{
  do
    hunk++;
  while (hunk < file->lines->len && ags_changed_file_get_line (file, hunk)->kind != AGS_LINE_HUNK);
  return hunk;
}

GString *
ags_hunks_mix (AgsChangedFile *file, GArray *chosen, gboolean keeps_chosen, const GString *before,
               const GString *after)
{
  Reader old = { before->str, before->str + before->len, 1 };
  Reader new = { after->str, after->str + after->len, 1 };
  GString *mixed = g_string_new (NULL);
  int growth = 0;

  /* Between hunks the versions are the same, so each hunk is taken with all that leads up to it. */
  for (guint hunk = 0, end; hunk < file->lines->len; hunk = end)
    {
      gboolean is_kept = is_chosen (chosen, hunk) == !!keeps_chosen;
      guint last_old = 0, last_new = 0;

      end = ags_hunk_get_end (file, hunk);
      for (guint i = hunk; i < end; i++)
        {
          last_old = ags_changed_file_get_line (file, i)->old_number ?: last_old;
          last_new = ags_changed_file_get_line (file, i)->new_number ?: last_new;
          growth += (ags_changed_file_get_line (file, i)->kind == AGS_LINE_ADDED)
                    - (ags_changed_file_get_line (file, i)->kind == AGS_LINE_REMOVED);
        }
      /* One with no context may have lines on one side alone. */
      last_old = last_old ?: last_new - growth;
      last_new = last_new ?: last_old + growth;
      read_until (&old, last_old + 1, is_kept ? NULL : mixed);
      read_until (&new, last_new + 1, is_kept ? mixed : NULL);
    }

  read_until (&new, G_MAXUINT, mixed);
  return mixed;
}
