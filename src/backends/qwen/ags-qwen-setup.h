/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "backends/ags-http-backend.h"

G_BEGIN_DECLS

/* Each is the method of AgsBackendClass that it is named after. */
AgsSetup *ags_qwen_describe (AgsBackend *backend, const AgsTopic *topic, GError **error);
gboolean ags_qwen_set_asking (AgsBackend *backend, const AgsTopic *topic, const char *value,
                              GError **error);
gboolean ags_qwen_measure (AgsBackend *backend, const AgsTopic *topic, AgsUsage *usage,
                           GError **error);

G_END_DECLS
