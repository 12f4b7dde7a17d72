/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "workspace/ags-listed-file.h"

G_BEGIN_DECLS

/* How a listed file, and whoever changed it, is put into words. */

/* Its path as it is shown, after the old one if it was renamed. */
char *ags_file_dup_title (AgsListedFile *file);
/* One word, or NULL. */
const char *ags_file_get_status (AgsListedFile *file);
/* What its lines do not show, or NULL. */
char *ags_file_dup_remark (AgsListedFile *file);

/* Of the lines in @indices, an array of guint, or for NULL of the whole file. NULL if nobody has
 * looked; with @unless_own, also if they are all this session’s. */
char *ags_file_name_authors (AgsListedFile *file, GArray *indices, gboolean unless_own);

G_END_DECLS
