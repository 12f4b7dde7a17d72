/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Tells the generation of Stigmer that we speak from the others, and from other servers. */

#pragma once

#include "backends/ags-http-backend.h"

G_BEGIN_DECLS

gboolean ags_stigmer_ping (AgsBackend *backend, GError **error);

G_END_DECLS
