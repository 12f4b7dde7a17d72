/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "backends/ags-http-backend.h"

G_BEGIN_DECLS

/* As AgsBackendClass's describe and measure. */
void ags_qwen_describe (AgsBackend *backend, const AgsTopic *topic, GTask *task);
void ags_qwen_set_asking (AgsBackend *backend, const AgsTopic *topic, const char *value,
                          GTask *task);
void ags_qwen_measure (AgsBackend *backend, const AgsTopic *topic, GTask *task);

G_END_DECLS
