/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Taking turns back. These are the methods of AgsBackendClass. */

#pragma once

#include "backends/ags-backend.h"

G_BEGIN_DECLS

AgsRevertPlan *ags_opencode2_plan_revert (AgsBackend *backend, const AgsTopic *topic,
                                          const char *execution_id, GError **error);
gboolean ags_opencode2_revert (AgsBackend *backend, const AgsTopic *topic, const char *execution_id,
                               AgsRevertReach reach, GError **error);
gboolean ags_opencode2_undo_revert (AgsBackend *backend, const AgsTopic *topic,
                                    const char *execution_id, GError **error);

G_END_DECLS
