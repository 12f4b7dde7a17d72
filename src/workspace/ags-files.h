/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "host/ags-command.h"

G_BEGIN_DECLS

/* The files of a host, for looking at. None of this needs Git, and none of it runs a file. */

#define AGS_MAX_VIEWED_MIB 8

/* For fibers. @path is a whole one. */
GBytes *ags_files_read (AgsHost *host, const char *path, GError **error);
/* Fails unless the file is in @folder, both by its path and where its links lead. */
GBytes *ags_files_read_inside (AgsHost *host, const char *folder, const char *path, GError **error);

/* In the user’s text editor, whatever its type. */
gboolean ags_files_edit (AgsHost *host, const char *path, GError **error);
gboolean ags_files_show (AgsHost *host, const char *path, GError **error);

G_END_DECLS
