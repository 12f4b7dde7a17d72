/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What is done to a session as a whole, or asked of it. These are the methods of AgsBackendClass.
 */

#pragma once

#include "backends/ags-backend.h"

G_BEGIN_DECLS

gboolean ags_opencode2_rename (AgsBackend *backend, const AgsTopic *topic, const char *title,
                               GError **error);
gboolean ags_opencode2_archive (AgsBackend *backend, const AgsTopic *topic, gboolean archived,
                                GError **error);
gboolean ags_opencode2_remove (AgsBackend *backend, const AgsTopic *topic, GError **error);
gboolean ags_opencode2_compact (AgsBackend *backend, const AgsTopic *topic, GError **error);
gboolean ags_opencode2_measure (AgsBackend *backend, const AgsTopic *topic, AgsUsage *usage,
                                GError **error);

G_END_DECLS
