/* SPDX-License-Identifier: GPL-3.0-or-later */

/* This computer, from inside a Flatpak. Each program that runs on it has a stand-in here. */

#pragma once

#include "host/ags-host.h"

G_BEGIN_DECLS

#define AGS_TYPE_FLATPAK_HOST (ags_flatpak_host_get_type ())
G_DECLARE_FINAL_TYPE (AgsFlatpakHost, ags_flatpak_host, AGS, FLATPAK_HOST, AgsHost)

/* No reference. */
AgsHost *ags_flatpak_host_get (void);

G_END_DECLS
