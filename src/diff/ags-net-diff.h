/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The net effect of several changes to a repository, each told as patches that hold both versions
 * of a file whole. */

#pragma once

#include <glib.h>

G_BEGIN_DECLS

typedef struct _AgsNetDiff AgsNetDiff;

AgsNetDiff *ags_net_diff_new (void);
void ags_net_diff_free (AgsNetDiff *self);

/* A change that came before all those added so far. @patch is empty for a binary file, and NULL for
 * text of which the server gives no lines. */
void ags_net_diff_add_earlier (AgsNetDiff *self, const char *path, const char *patch,
                               gboolean existed, gboolean exists);
/* As Git would, with paths relative to @folder of the repository. Call once, on any thread. */
char *ags_net_diff_format (AgsNetDiff *self, const char *folder);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AgsNetDiff, ags_net_diff_free)

G_END_DECLS
