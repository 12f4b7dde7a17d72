/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What a person does to a session. Each is the method of AgsBackendClass that it is named after. */

#pragma once

#include "backends/ags-http-backend.h"

G_BEGIN_DECLS

void ags_qwen_create_session (AgsBackend *backend, const AgsTopic *topic, GTask *task);
void ags_qwen_find_prompt (AgsBackend *backend, const AgsTopic *topic,
                           const AgsPromptRecord *prompt, GTask *task);
void ags_qwen_stop (AgsBackend *backend, const AgsTopic *topic, const char *execution_id,
                    GTask *task);
void ags_qwen_answer (AgsBackend *backend, const AgsTopic *topic, const AgsAnswer *answer,
                      GTask *task);
void ags_qwen_rename (AgsBackend *backend, const AgsTopic *topic, const char *title, GTask *task);

G_END_DECLS
