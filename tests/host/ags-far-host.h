/* SPDX-License-Identifier: GPL-3.0-or-later */

/* This computer, as if it were at the end of a link that a test takes down and brings up. */

#pragma once

#include "host/ags-host.h"

G_DECLARE_FINAL_TYPE (AgsFarHost, ags_far_host, AGS, FAR_HOST, AgsHost)

/* Its name is “far”, and it is reached. Its connections all lead to @port, whichever is asked for.
 */
AgsHost *ags_far_host_new (guint16 port);
void ags_far_host_set_reached (AgsHost *host, gboolean is_reached);
/* Where the last connection was meant to go, as “address port”; or NULL. */
const char *ags_far_host_get_target (AgsHost *host);
