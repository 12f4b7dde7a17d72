/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Gets from a shell on another machine to its relay. */

#pragma once

#include <gio/gio.h>

G_BEGIN_DECLS

typedef struct _AgsSshBootstrap AgsSshBootstrap;

typedef struct
{
  /* It may wait. */
  gboolean (*may_copy) (const char *folder, gpointer user_data, GError **error);
  /* The copy has begun, or has got further. */
  void (*advanced) (gpointer user_data);
} AgsSshBootstrapFuncs;

/* For fibers. Reads our relay. @name is the machine’s, for messages, and is borrowed. */
AgsSshBootstrap *ags_ssh_bootstrap_new (const char *name, GError **error);
void ags_ssh_bootstrap_free (AgsSshBootstrap *self);

/* For the login shell there, whichever that is. It is the same for every machine. */
char *ags_ssh_bootstrap_get_command (AgsSshBootstrap *self);

/* For fibers. @shell is the pollable input and output of that command, after any greeting; on
 * success it is that of “agent-shell-relay serve”. If the relay is there already, nothing is sent.
 * G_IO_ERROR_CONNECTION_CLOSED if the shell ended without saying why. */
gboolean ags_ssh_bootstrap_run (AgsSshBootstrap *self, GIOStream *shell,
                                const AgsSshBootstrapFuncs *funcs, gpointer user_data,
                                GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AgsSshBootstrap, ags_ssh_bootstrap_free)

G_END_DECLS
