/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "host/ags-host.h"

G_BEGIN_DECLS

/* How far the app can go in starting programs on this computer. */
typedef enum
{
  AGS_SANDBOX_NONE,
  AGS_SANDBOX_OPEN,   /* a Flatpak that the user has allowed to run commands on the host */
  AGS_SANDBOX_CLOSED, /* a Flatpak as it is shipped: the user has to run them */
} AgsSandbox;

#define AGS_SANDBOX_HOST_SERVICE "org.freedesktop.Flatpak"

AgsSandbox ags_get_sandbox (void);

/* For fibers, in a closed one. A sandbox keeps the grants that it started with; so these look into
 * a new one, and have the app start in another with @arguments once this process has ended. */
gboolean ags_sandbox_would_open (void);
gboolean ags_sandbox_relaunch (const char *const *arguments, GError **error);
/* The user’s computer, from wherever the app runs. No reference. */
AgsHost *ags_get_computer (void);

G_END_DECLS
