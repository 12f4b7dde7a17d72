/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "backends/ags-http-backend.h"

G_BEGIN_DECLS

void ags_t3_list_changes (AgsBackend *backend, const AgsTopic *topic, const char *execution_id,
                          GTask *task);

G_END_DECLS
