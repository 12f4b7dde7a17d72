/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* Ours. In place of hunks, for text of which a server gives no lines. */
#define AGS_DIFF_WITHHELD "Withheld lines"

/* One file of a unified diff. Offsets are into the diff: its headers, then its hunks. */
typedef struct
{
  /* NULL if no header names it. */
  char *name;
  gsize start;
  gsize hunks_start;
  gsize end;
  guint added;
  guint removed;
} AgsDiffFile;

/* Returns an array of AgsDiffFile. Any text is accepted: what is not a header is part of a hunk. */
GArray *ags_diff_parse (const char *text);
void ags_diff_count (const char *text, guint *added, guint *removed);
/* The path at the start of @text, without the date or remark that may follow a tab. */
char *ags_diff_read_path (const char *text);

G_END_DECLS
