/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The sessions of all the daemon's workspaces. It keeps the last listing, and while the version of
 * a workspace's catalog stays the same, asks only for its newest few. */

#pragma once

#include "backends/ags-http-backend.h"

G_BEGIN_DECLS

typedef struct _AgsQwenCatalog AgsQwenCatalog;

/* Told of a session that changed although the daemon did nothing with it. */
typedef void (*AgsQwenChangedFunc) (AgsBackend *backend, const char *session_id);

AgsQwenCatalog *ags_qwen_catalog_new (AgsQwenChangedFunc changed);
void ags_qwen_catalog_free (AgsQwenCatalog *self);

/* Returns a snapshot on @task, whose source is the backend that owns the catalog. */
void ags_qwen_catalog_fetch (AgsQwenCatalog *self, GTask *task);

G_END_DECLS
