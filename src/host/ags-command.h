/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "host/ags-host.h"

G_BEGIN_DECLS

/* A command that ends by itself. Unlike an agent it has no guard, so what it leaves running on
 * purpose, such as a cache of credentials, stays. */

void ags_outcome_clear (AgsOutcome *outcome);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (AgsOutcome, ags_outcome_clear)

/* For fibers. It succeeds whatever the status is. The command has no terminal to ask on, and is
 * ended if the fiber is cancelled. @input may be NULL. */
gboolean ags_command_run (AgsHost *host, const char *const *argv, const GString *input,
                          AgsOutcome *outcome, GError **error);

/* For fibers. The standard output of one that succeeds. */
GBytes *ags_host_run (AgsHost *host, const char *const *argv, GError **error);

/* For fibers. The path with no links, by which agents know it, of a folder as somebody would type
 * it: it may start with “~”, and is otherwise taken from the home folder unless it is absolute.
 * AGS_ERROR_REFUSED if there is no such folder; any other error means that nobody knows. */
char *ags_host_locate_folder (AgsHost *host, const char *folder, GError **error);
/* For fibers. The path of an installed program. G_IO_ERROR_NOT_FOUND if there is none; likewise. */
char *ags_host_locate_program (AgsHost *host, const char *name, GError **error);

/* The words that start the user’s shell in a terminal there, or else @command. @folder may be NULL
 * too, for the home folder. */
GStrv ags_host_write_shell (AgsHost *host, const char *folder, const char *command);

G_END_DECLS
