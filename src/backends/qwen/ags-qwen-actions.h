/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What a person does to a session. Each is the method of AgsBackendClass that it is named after. */

#pragma once

#include "backends/ags-http-backend.h"

G_BEGIN_DECLS

char *ags_qwen_create_session (AgsBackend *backend, const AgsTopic *topic, GError **error);
gboolean ags_qwen_stop (AgsBackend *backend, const AgsTopic *topic, const char *execution_id,
                        GError **error);
gboolean ags_qwen_answer (AgsBackend *backend, const AgsTopic *topic, const AgsAnswer *answer,
                          GError **error);
gboolean ags_qwen_rename (AgsBackend *backend, const AgsTopic *topic, const char *title,
                          GError **error);

G_END_DECLS
