/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Going back to before a turn. Each is the method of AgsBackendClass that it is named after. */

#pragma once

#include "backends/ags-http-backend.h"

G_BEGIN_DECLS

char *ags_qwen_fork (AgsBackend *backend, const AgsTopic *topic, const char *execution_id,
                     GError **error);
AgsRevertPlan *ags_qwen_plan_revert (AgsBackend *backend, const AgsTopic *topic,
                                     const char *execution_id, GError **error);
gboolean ags_qwen_revert (AgsBackend *backend, const AgsTopic *topic, const char *execution_id,
                          AgsRevertReach reach, GError **error);

G_END_DECLS
