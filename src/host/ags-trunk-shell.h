/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A terminal at the other end of a trunk. */

#pragma once

#include "host/ags-remote-shell.h"
#include "host/ags-trunk-channel.h"

G_BEGIN_DECLS

#define AGS_TYPE_TRUNK_SHELL (ags_trunk_shell_get_type ())
G_DECLARE_FINAL_TYPE (AgsTrunkShell, ags_trunk_shell, AGS, TRUNK_SHELL, AgsRemoteShell)

/* @trunk is up. It does not wait. */
AgsRemoteShell *ags_trunk_shell_new (AgsTrunk *trunk, const char *const *argv, GError **error);

G_END_DECLS
