/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* Paths in text, and the addresses that links to them have. */

#define AGS_FILE_LINK_SCHEME "ags-file"

/* Each gives such an address, or NULL if that is no path. */
char *ags_file_link_from_destination (const char *destination);
char *ags_file_link_from_code (const char *code);
/* The first in running @text, which counts only with a folder and a line. */
char *ags_file_link_find (const char *text, gsize *start, gsize *end);

/* The path of such an address, or NULL. @number gets its line, or 0. */
char *ags_file_link_read (const char *address, guint *number);

G_END_DECLS
