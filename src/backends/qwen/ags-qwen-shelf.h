/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Archiving and deleting, and what can be read of an archived session. */

#pragma once

#include "backends/ags-http-backend.h"
#include "net/ags-json.h"

G_BEGIN_DECLS

/* Each is the method of AgsBackendClass that it is named after. */
gboolean ags_qwen_archive (AgsBackend *backend, const AgsTopic *topic, gboolean archived,
                           GError **error);
gboolean ags_qwen_remove (AgsBackend *backend, const AgsTopic *topic, GError **error);

/* The daemon gives an archived session only as an export, which has text and tool calls but names
 * no turn. This makes the answer to a load of it, with ids of its own. */
JsonObject *ags_qwen_read_export (JsonObject *export);

G_END_DECLS
