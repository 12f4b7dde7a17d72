/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "backends/ags-http-backend.h"

G_BEGIN_DECLS

char *ags_t3_send (AgsBackend *backend, const AgsTopic *topic, const AgsPromptRecord *prompt,
                   GError **error);
gboolean ags_t3_find_prompt (AgsBackend *backend, const AgsTopic *topic,
                             const AgsPromptRecord *prompt, AgsArrival *arrival, GError **error);

/* Starts a turn for a stored @message, with its attachments. */
gboolean ags_t3_send_again (AgsBackend *backend, const char *command_id, JsonObject *thread,
                            JsonObject *message, GError **error);

G_END_DECLS
