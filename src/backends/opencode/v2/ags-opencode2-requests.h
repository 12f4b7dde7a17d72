/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Stopping a turn and answering its requests. These are the methods of AgsBackendClass. */

#pragma once

#include "backends/ags-backend.h"

G_BEGIN_DECLS

gboolean ags_opencode2_stop (AgsBackend *backend, const AgsTopic *topic, const char *execution_id,
                             GError **error);
gboolean ags_opencode2_answer (AgsBackend *backend, const AgsTopic *topic, const AgsAnswer *answer,
                               GError **error);

G_END_DECLS
