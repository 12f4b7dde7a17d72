/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What is done to a session as a whole. These are the methods of AgsBackendClass. */

#pragma once

#include "backends/ags-backend.h"

G_BEGIN_DECLS

void ags_opencode_rename (AgsBackend *backend, const AgsTopic *topic, const char *title,
                          GTask *task);
void ags_opencode_archive (AgsBackend *backend, const AgsTopic *topic, gboolean archived,
                           GTask *task);
void ags_opencode_remove (AgsBackend *backend, const AgsTopic *topic, GTask *task);
void ags_opencode_revert (AgsBackend *backend, const AgsTopic *topic, const char *execution_id,
                          GTask *task);
void ags_opencode_compact (AgsBackend *backend, const AgsTopic *topic, GTask *task);

G_END_DECLS
