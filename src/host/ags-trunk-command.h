/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A command at the other end of a trunk. It starts only once all its input is there. If the link is
 * lost after that, it runs to its end. */

#pragma once

#include "host/ags-host.h"
#include "host/ags-trunk.h"

G_BEGIN_DECLS

/* For fibers. As ags_command_run (). */
gboolean ags_trunk_run (AgsTrunk *trunk, const char *const *argv, const GString *input,
                        AgsOutcome *outcome, GError **error);

G_END_DECLS
