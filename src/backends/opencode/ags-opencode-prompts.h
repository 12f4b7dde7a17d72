/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Sending a prompt exactly once. These are the methods of AgsBackendClass. */

#pragma once

#include "backends/ags-http-backend.h"

G_BEGIN_DECLS

void ags_opencode_send (AgsBackend *backend, const AgsTopic *topic, const AgsPromptRecord *prompt,
                        GTask *task);
void ags_opencode_find_prompt (AgsBackend *backend, const AgsTopic *topic,
                               const AgsPromptRecord *prompt, GTask *task);

/* Whether we are between storing a prompt in this session and the server's taking it up. */
gboolean ags_opencode_is_starting (AgsBackend *backend, const char *session_id);

G_END_DECLS
