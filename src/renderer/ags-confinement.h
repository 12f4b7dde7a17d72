/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Takes from this process all that drawing does not need. Neither step can be undone. */

#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* Leaves only the files at or beneath @paths, to read. It binds no thread that has started already.
 * FALSE if the kernel has no Landlock. */
gboolean ags_confine_files (const char *const *paths);

/* Leaves only computing, threads and the descriptors that are open; and, if @can_open_files,
 * opening a file to read it. */
gboolean ags_confine_calls (gboolean can_open_files);

G_END_DECLS
