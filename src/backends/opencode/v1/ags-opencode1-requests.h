/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Stopping a turn and answering its requests. These are the methods of AgsBackendClass. */

#pragma once

#include "backends/ags-backend.h"

#include <json-glib/json-glib.h>

G_BEGIN_DECLS

/* Enough messages to see past the prompts that wait for a running turn. */
#define AGS_OPENCODE1_N_NEWEST 8

gboolean ags_opencode1_stop (AgsBackend *backend, const AgsTopic *topic, const char *execution_id,
                             GError **error);
gboolean ags_opencode1_answer (AgsBackend *backend, const AgsTopic *topic, const AgsAnswer *answer,
                               GError **error);

/* Whether @id is among the prompts that come after the newest answer. */
gboolean ags_opencode1_is_unanswered (JsonArray *newest, const char *id);

G_END_DECLS
