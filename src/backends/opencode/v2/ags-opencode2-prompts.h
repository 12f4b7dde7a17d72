/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Having a prompt run exactly once. These are the methods of AgsBackendClass. */

#pragma once

#include "backends/ags-backend.h"

G_BEGIN_DECLS

char *ags_opencode2_send (AgsBackend *backend, const AgsTopic *topic, const AgsPromptRecord *prompt,
                          GError **error);
gboolean ags_opencode2_find_prompt (AgsBackend *backend, const AgsTopic *topic,
                                    const AgsPromptRecord *prompt, AgsArrival *arrival,
                                    GError **error);
gboolean ags_opencode2_command (AgsBackend *backend, const AgsTopic *topic,
                                const char *execution_id, AgsCommand command, GError **error);

G_END_DECLS
