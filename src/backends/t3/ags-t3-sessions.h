/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Projects, their files, and commands about a whole thread. */

#pragma once

#include "backends/ags-http-backend.h"

G_BEGIN_DECLS

GStrv ags_t3_list_folders (AgsBackend *backend, GError **error);
char *ags_t3_check_folder (AgsBackend *backend, const char *folder, GError **error);
char *ags_t3_peek (AgsBackend *backend, const char *path, GError **error);
GStrv ags_t3_find_files (AgsBackend *backend, const AgsTopic *topic, const char *query,
                         GError **error);

char *ags_t3_create_session (AgsBackend *backend, const AgsTopic *topic, GError **error);
gboolean ags_t3_rename (AgsBackend *backend, const AgsTopic *topic, const char *title,
                        GError **error);
gboolean ags_t3_archive (AgsBackend *backend, const AgsTopic *topic, gboolean archived,
                         GError **error);
gboolean ags_t3_settle (AgsBackend *backend, const AgsTopic *topic, gboolean settled,
                        GError **error);
gboolean ags_t3_remove (AgsBackend *backend, const AgsTopic *topic, GError **error);

G_END_DECLS
