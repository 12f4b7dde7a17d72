/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The table of the protocols that we speak, and of the backend for each of their generations. */

#pragma once

#include "backends/ags-backend.h"
#include "model/ags-server.h"

G_BEGIN_DECLS

/* Makes @type the backend of the protocol's next generation. They count from 1, and are stored. */
void ags_protocols_add (const AgsProtocol *protocol, GType type);

/* In the order in which they are offered and tried. NULL past the last one. */
const AgsProtocol *ags_protocols_get (guint index);
/* NULL if there is no such kind. */
const AgsProtocol *ags_protocols_find (const char *kind);
const AgsProtocol *ags_protocol_of (AgsServer *server);

/* NULL if the protocol has no such generation. */
AgsBackend *ags_protocols_new_backend (const AgsProtocol *protocol, guint generation);
guint ags_protocols_get_generation (AgsBackend *backend);

G_END_DECLS
