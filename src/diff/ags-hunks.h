/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "diff/ags-changed-file.h"

G_BEGIN_DECLS

/* The hunks of a changed file. Each is known by the index of its heading among the lines. */

/* The one that holds that line. */
guint ags_hunk_find (AgsChangedFile *file, guint index);
/* The index after its last line. */
guint ags_hunk_get_end (AgsChangedFile *file, guint hunk);

/* The file with only some of its changes: the hunks in @chosen, an array of guint, if
 * @keeps_chosen, and otherwise all the rest. It is cut from the two versions by number, so every
 * byte is kept. */
GString *ags_hunks_mix (AgsChangedFile *file, GArray *chosen, gboolean keeps_chosen,
                        const GString *before, const GString *after);

G_END_DECLS
