/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A named pipe, read line by line. Any number of programs may write to it, from outside a sandbox
 * too, and it never ends. */

#pragma once

#include <gio/gio.h>

G_BEGIN_DECLS

typedef struct _AgsSshFifo AgsSshFifo;

/* @line has no line ending, and may be any bytes. This must not free the pipe. */
typedef void (*AgsSshLineFunc) (const char *line, gpointer user_data);

/* Creates it. It goes on working for those who have it open when its name is removed. */
AgsSshFifo *ags_ssh_fifo_new (const char *folder, const char *name, AgsSshLineFunc func,
                              gpointer user_data, GError **error);
void ags_ssh_fifo_free (AgsSshFifo *self);

/* Takes what is in the pipe now, rather than from the main loop. */
void ags_ssh_fifo_drain (AgsSshFifo *self);

G_END_DECLS
