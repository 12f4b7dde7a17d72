/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "backends/ags-http-backend.h"

G_BEGIN_DECLS

/* As AgsBackendClass's find_files. */
GStrv ags_qwen_find_files (AgsBackend *backend, const AgsTopic *topic, const char *query,
                           GError **error);

char *ags_qwen_peek (AgsBackend *backend, const char *path, GError **error);

G_END_DECLS
