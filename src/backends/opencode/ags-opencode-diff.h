/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The net change of several turns. The server tells each turn's by itself, as patches that hold
 * both versions of a file whole. This does no I/O. */

#pragma once

#include <json-glib/json-glib.h>

G_BEGIN_DECLS

typedef struct _AgsOpencodeDiff AgsOpencodeDiff;

AgsOpencodeDiff *ags_opencode_diff_new (void);
void ags_opencode_diff_free (AgsOpencodeDiff *self);

/* The files of a turn that came before all those added so far. */
void ags_opencode_diff_add_earlier (AgsOpencodeDiff *self, JsonArray *files);
/* As Git would, with paths relative to @folder of the repository. Call once, on any thread. */
char *ags_opencode_diff_format (AgsOpencodeDiff *self, const char *folder);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AgsOpencodeDiff, ags_opencode_diff_free)

G_END_DECLS
