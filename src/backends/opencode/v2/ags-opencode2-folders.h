/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The folders that sessions work in. These are the methods of AgsBackendClass. */

#pragma once

#include "backends/ags-backend.h"

G_BEGIN_DECLS

GStrv ags_opencode2_list_folders (AgsBackend *backend, GError **error);
char *ags_opencode2_check_folder (AgsBackend *backend, const char *folder, GError **error);
char *ags_opencode2_peek (AgsBackend *backend, const char *path, GError **error);
GStrv ags_opencode2_find_files (AgsBackend *backend, const AgsTopic *topic, const char *query,
                                GError **error);

char *ags_opencode2_list_checkout (AgsBackend *backend, const AgsTopic *topic, gboolean is_branch,
                                   GError **error);
char *ags_opencode2_make_worktree (AgsBackend *backend, const AgsTopic *topic, GError **error);

G_END_DECLS
