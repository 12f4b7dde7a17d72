/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <gtk/gtk.h>

G_BEGIN_DECLS

/* Loads the stylesheet of the widgets in this folder, once. */
void ags_blocks_ensure_style (void);

G_END_DECLS
