/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Projects, their files, and commands about a whole thread. */

#pragma once

#include "backends/ags-http-backend.h"

G_BEGIN_DECLS

void ags_t3_list_folders (AgsBackend *backend, GTask *task);
void ags_t3_check_folder (AgsBackend *backend, const char *folder, GTask *task);
void ags_t3_peek (AgsBackend *backend, const char *path, GTask *task);
void ags_t3_find_files (AgsBackend *backend, const AgsTopic *topic, const char *query, GTask *task);

void ags_t3_create_session (AgsBackend *backend, const AgsTopic *topic, GTask *task);
void ags_t3_rename (AgsBackend *backend, const AgsTopic *topic, const char *title, GTask *task);
void ags_t3_archive (AgsBackend *backend, const AgsTopic *topic, gboolean archived, GTask *task);
void ags_t3_settle (AgsBackend *backend, const AgsTopic *topic, gboolean settled, GTask *task);
void ags_t3_remove (AgsBackend *backend, const AgsTopic *topic, GTask *task);

G_END_DECLS
