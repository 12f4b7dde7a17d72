/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Ties a keeper on this computer to the app, by a named pipe. The kernel closes that however the
 * app ends; the keeper then ends its program and deletes its journal, unless the name has gone. So
 * leaving one takes neither a word with it nor room on the disk. */

#pragma once

#include <gio/gio.h>

G_BEGIN_DECLS

typedef struct _AgsKeptTie AgsKeptTie;

AgsKeptTie *ags_kept_tie_new (const char *client, GError **error);
/* Each of these frees it. */
void ags_kept_tie_break (AgsKeptTie *self);
void ags_kept_tie_undo (AgsKeptTie *self);

G_END_DECLS
