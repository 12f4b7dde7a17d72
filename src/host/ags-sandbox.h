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
/* The user’s computer, from wherever the app runs. No reference. */
AgsHost *ags_get_computer (void);

G_END_DECLS
