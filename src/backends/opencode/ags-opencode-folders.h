/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The folders that sessions work in. These are the methods of AgsBackendClass. */

#pragma once

#include "backends/ags-http-backend.h"

G_BEGIN_DECLS

void ags_opencode_list_folders (AgsBackend *backend, GTask *task);
void ags_opencode_check_folder (AgsBackend *backend, const char *folder, GTask *task);
void ags_opencode_peek (AgsBackend *backend, const char *path, GTask *task);
void ags_opencode_find_files (AgsBackend *backend, const AgsTopic *topic, const char *query,
                              GTask *task);

G_END_DECLS
