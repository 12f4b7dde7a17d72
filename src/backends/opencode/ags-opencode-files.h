/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A server's folders and files. */

#pragma once

#include "backends/ags-backend.h"

#include <json-glib/json-glib.h>

G_BEGIN_DECLS

/* Each folder once: the server's @own, those of @sessions, and the @member of each project. */
GStrv ags_opencode_collect_folders (const char *own, JsonArray *sessions, JsonArray *projects,
                                    const char *member);

/* For fibers. @path is relative to @folder, which the server loads for this. */
GBytes *ags_opencode_read_file (AgsBackend *backend, const char *folder, const char *path,
                                GError **error);

G_END_DECLS
