/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Drains a program's pipe, so that a talkative one never blocks, and keeps the end of it. */

#pragma once

#include <gio/gio.h>

G_BEGIN_DECLS

typedef struct _AgsTail AgsTail;

/* @grew may be NULL, and may free the tail. */
AgsTail *ags_tail_new (GInputStream *pipe, void (*grew) (gpointer user_data), gpointer user_data);
void ags_tail_free (AgsTail *self);

/* All of the last read and some of what came before, as valid text without control characters. */
char *ags_tail_dup_text (AgsTail *self);
/* Likewise, but only a few lines, with what is still in the pipe. */
char *ags_tail_dup_last_lines (AgsTail *self);

G_END_DECLS
