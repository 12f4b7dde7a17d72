/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The sessions of all the daemon's workspaces. It keeps the last listing, and while the version of
 * a workspace's catalog stays the same, asks only for its newest few. */

#pragma once

#include "backends/ags-http-backend.h"

G_BEGIN_DECLS

typedef struct _AgsQwenCatalog AgsQwenCatalog;

/* @backend owns the result. */
AgsQwenCatalog *ags_qwen_catalog_new (AgsBackend *backend);
void ags_qwen_catalog_free (AgsQwenCatalog *self);

/* A snapshot. */
AgsBatch *ags_qwen_catalog_fetch (AgsQwenCatalog *self, GError **error);

G_END_DECLS
