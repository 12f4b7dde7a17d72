/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "backends/ags-backend.h"

G_BEGIN_DECLS

void ags_t3_send (AgsBackend *backend, const AgsTopic *topic, const AgsPromptRecord *prompt,
                  GTask *task);
void ags_t3_find_prompt (AgsBackend *backend, const AgsTopic *topic, const AgsPromptRecord *prompt,
                         GTask *task);
/* A command that runs the message with this id, in the modes that @thread has. */
JsonObject *ags_t3_start_command_new (const char *id, JsonObject *thread, const char *message_id,
                                      const char *text);

G_END_DECLS
