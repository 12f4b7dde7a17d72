/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "backends/ags-http-backend.h"

G_BEGIN_DECLS

AgsBatch *ags_t3_fetch (AgsBackend *backend, const AgsTopic *topic, const char *older,
                        GError **error);

G_END_DECLS
