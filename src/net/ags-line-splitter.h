/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* Cuts a stream of bytes into lines, and never holds more of one than its limit. */

typedef struct _AgsLineSplitter AgsLineSplitter;

AgsLineSplitter *ags_line_splitter_new (gsize max_size);
void ags_line_splitter_free (AgsLineSplitter *self);

/* Takes bytes from @data, up to and with the first line feed, and returns how many. @line is set to
 * a line that they complete, without that. As soon as one passes the limit, the error is
 * AGS_ERROR_LIMIT, and the rest of it is dropped. */
gsize ags_line_splitter_feed (AgsLineSplitter *self, const char *data, gsize size, GBytes **line,
                              GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AgsLineSplitter, ags_line_splitter_free)

G_END_DECLS
