/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Sending. The server runs a repeated request again, so each execution is named after its prompt,
 * and that name is looked for before every try. */

#pragma once

#include "backends/ags-http-backend.h"

G_BEGIN_DECLS

char *ags_stigmer_send (AgsBackend *backend, const AgsTopic *topic, const AgsPromptRecord *prompt,
                        GError **error);
gboolean ags_stigmer_find_prompt (AgsBackend *backend, const AgsTopic *topic,
                                  const AgsPromptRecord *prompt, AgsArrival *arrival,
                                  GError **error);

G_END_DECLS
