/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What is done to a session as a whole. These are the methods of AgsBackendClass. */

#pragma once

#include "backends/ags-http-backend.h"
#include "backends/opencode/ags-opencode-round.h"

G_BEGIN_DECLS

void ags_opencode_rename (AgsBackend *backend, const AgsTopic *topic, const char *title,
                          GTask *task);
void ags_opencode_archive (AgsBackend *backend, const AgsTopic *topic, gboolean archived,
                           GTask *task);
void ags_opencode_remove (AgsBackend *backend, const AgsTopic *topic, GTask *task);
void ags_opencode_compact (AgsBackend *backend, const AgsTopic *topic, GTask *task);

/* Given the answer to AGS_OPENCODE_GET_STATUSES. Returns an error on @task if so. */
gboolean ags_opencode_refuse_if_busy (GTask *task, AgsOpencodeRound *answers,
                                      const char *session_id);

G_END_DECLS
