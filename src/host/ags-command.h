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

/* For fibers. Its path with no links, by which agents know it; NULL if there is no such folder. */
char *ags_host_resolve_folder (AgsHost *host, const char *folder);

/* As ags_host_wrap_command (), for a terminal: the user’s shell, or else @command. @folder may be
 * NULL too, for the home folder. */
GStrv ags_host_wrap_shell (AgsHost *host, const char *folder, const char *command);

G_END_DECLS
