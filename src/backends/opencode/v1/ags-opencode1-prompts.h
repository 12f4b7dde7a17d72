/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Sending a prompt exactly once. These are the methods of AgsBackendClass. */

#pragma once

#include "backends/ags-backend.h"

G_BEGIN_DECLS

char *ags_opencode1_send (AgsBackend *backend, const AgsTopic *topic, const AgsPromptRecord *prompt,
                          GError **error);
gboolean ags_opencode1_find_prompt (AgsBackend *backend, const AgsTopic *topic,
                                    const AgsPromptRecord *prompt, AgsArrival *arrival,
                                    GError **error);

G_END_DECLS
