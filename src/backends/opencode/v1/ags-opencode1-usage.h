/* SPDX-License-Identifier: GPL-3.0-or-later */

/* How full a session's context is, and what it has cost. This is a method of AgsBackendClass. */

#pragma once

#include "backends/ags-backend.h"

G_BEGIN_DECLS

gboolean ags_opencode1_measure (AgsBackend *backend, const AgsTopic *topic, AgsUsage *usage,
                                GError **error);

G_END_DECLS
