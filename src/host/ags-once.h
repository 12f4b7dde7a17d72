/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "host/ags-command.h"

G_BEGIN_DECLS

/* Commands that change something, on a host whose link may be lost while they run. */

/* Whether a command failed for want of a link, rather than by itself. @error may be NULL. */
gboolean ags_error_is_of_link (const GError *error);

/* For fibers. Until somebody has reached @host. It fails only if the fiber is cancelled. */
gboolean ags_host_await_link (AgsHost *host, GError **error);

/* For fibers. As ags_command_run (), but the command gets all of its input or does not run, and if
 * the link is lost meanwhile, this waits for the next one to learn how it ended. After
 * AGS_ERROR_UNREACHABLE it has not run and never will. */
gboolean ags_command_run_once (AgsHost *host, const char *const *argv, const GString *input,
                               AgsOutcome *outcome, GError **error);

G_END_DECLS
