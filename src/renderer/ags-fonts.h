/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* The file of every installed font. It starts no thread. */
GStrv ags_fonts_list_files (void);
/* Opens the usual styles of @family for this thread, which can then use them with no files. */
void ags_fonts_load (const char *family);
/* In ems. */
double ags_fonts_measure (const char *text, const char *family, int weight);

G_END_DECLS
