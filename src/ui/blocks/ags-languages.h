/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <gtksourceview/gtksource.h>

G_BEGIN_DECLS

/* Finds a language by the name on a code fence, a file’s extension or a file’s name. Returns NULL
 * for plain text. */
GtkSourceLanguage *ags_find_language (const char *name);

void ags_set_code_colors (GtkSourceBuffer *buffer, gboolean is_dark);

G_END_DECLS
