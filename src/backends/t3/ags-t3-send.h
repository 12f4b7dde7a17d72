/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "backends/ags-http-backend.h"

G_BEGIN_DECLS

void ags_t3_send (AgsBackend *backend, const AgsTopic *topic, const AgsPromptRecord *prompt,
                  GTask *task);
void ags_t3_find_prompt (AgsBackend *backend, const AgsTopic *topic, const AgsPromptRecord *prompt,
                         GTask *task);

/* Starts a turn for a stored @message, with its attachments. It replaces the data of @task, which
 * returns TRUE. */
void ags_t3_send_again (GTask *task, const char *command_id, JsonObject *thread,
                        JsonObject *message);

G_END_DECLS
