/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Gets from a shell on another machine to its relay. */

#pragma once

#include <gio/gio.h>

G_BEGIN_DECLS

/* For those whose machine cannot run our copy, in the folder of our source code. */
#define AGS_RELAY_BUILD_COMMAND                                                                    \
  "mkdir -p ~/.local/bin && cc -O2 -D_GNU_SOURCE -Isrc src/relay/*.c src/wire/*.c "                \
  "-o ~/.local/bin/agent-shell-relay"

typedef struct
{
  /* It may wait. */
  gboolean (*may_copy) (const char *folder, gpointer user_data, GError **error);
  /* The copy has begun, or has got further. */
  void (*advanced) (gpointer user_data);
} AgsSshBootstrapFuncs;

/* For fibers. @shell is the pollable input and output of “sh -s”, after any greeting; on success it
 * is that of “agent-shell-relay serve”. If the relay is there already, that takes no round trip.
 * G_IO_ERROR_CONNECTION_CLOSED if the shell ended without saying why. */
gboolean ags_ssh_bootstrap (GIOStream *shell, const char *name, const AgsSshBootstrapFuncs *funcs,
                            gpointer user_data, GError **error);

G_END_DECLS
