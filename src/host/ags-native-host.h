/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Where the app itself runs: this computer, or the inside of its sandbox. */

#pragma once

#include "host/ags-host.h"

G_BEGIN_DECLS

#define AGS_TYPE_NATIVE_HOST (ags_native_host_get_type ())
G_DECLARE_FINAL_TYPE (AgsNativeHost, ags_native_host, AGS, NATIVE_HOST, AgsHost)

/* No reference. */
AgsHost *ags_native_host_get (void);

/* For the hosts of this computer: ags_host_open_relay (), with the relay at @path as @host sees it.
 */
GIOStream *ags_open_local_relay (AgsHost *host, const char *path, const char *const *arguments,
                                 GError **error);

G_END_DECLS
