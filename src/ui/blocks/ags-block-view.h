/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <gtk/gtk.h>

#include "markdown/ags-block.h"

G_BEGIN_DECLS

/* Shows one block and follows its changes. It includes the space above the block, so rows of these
 * need no vertical padding. Links activate the action “win.open-uri” with their address. */
#define AGS_TYPE_BLOCK_VIEW (ags_block_view_get_type ())
G_DECLARE_FINAL_TYPE (AgsBlockView, ags_block_view, AGS, BLOCK_VIEW, GtkWidget)

GtkWidget *ags_block_view_new (void);
/* @block may be NULL. */
void ags_block_view_set_block (AgsBlockView *self, AgsBlock *block);

G_END_DECLS
