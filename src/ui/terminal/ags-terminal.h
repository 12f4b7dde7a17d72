/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <adwaita.h>

#include "host/ags-host.h"
#include "host/ags-remote-shell.h"

G_BEGIN_DECLS

/* A terminal, with a program of a host or a server’s shell in it. That ends with the widget.
 *
 * Properties: has-selection.
 *
 * Signals:
 *   ended (gboolean)   With whether it went well. */

#define AGS_TYPE_TERMINAL (ags_terminal_get_type ())
G_DECLARE_FINAL_TYPE (AgsTerminal, ags_terminal, AGS, TERMINAL, AdwBin)

/* NULL if VTE cannot be loaded. */
AgsTerminal *ags_terminal_new (GError **error);

/* One of these, once. The arguments are as for ags_host_write_shell (). */
void ags_terminal_run (AgsTerminal *self, AgsHost *host, const char *folder, const char *command);
void ags_terminal_attach (AgsTerminal *self, AgsRemoteShell *shell);

/* Whether it has ended for want of a link to its host. */
gboolean ags_terminal_is_cut_off (AgsTerminal *self);

/* NULL if there is none. */
char *ags_terminal_dup_selection (AgsTerminal *self);

G_END_DECLS
