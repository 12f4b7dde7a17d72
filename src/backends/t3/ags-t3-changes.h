/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "backends/ags-http-backend.h"

G_BEGIN_DECLS

char *ags_t3_list_changes (AgsBackend *backend, const AgsTopic *topic, const char *execution_id,
                           GError **error);

G_END_DECLS
