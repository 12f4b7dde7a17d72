/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Finding a prompt whose answer was lost. Its request may still be on its way, so "no" holds only
 * once the client id that it bears is void. */

#pragma once

#include "backends/ags-http-backend.h"

G_BEGIN_DECLS

/* As AgsBackendClass's find_prompt. */
gboolean ags_qwen_find_prompt (AgsBackend *backend, const AgsTopic *topic,
                               const AgsPromptRecord *prompt, AgsArrival *arrival, GError **error);

G_END_DECLS
