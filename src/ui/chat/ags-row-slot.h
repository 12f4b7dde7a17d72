/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The recycled widget of a list item. Only a block's view is used again: any other row gets a view
 * of its own, which can thus never act on another row. Views can activate "row.toggle". */

#pragma once

#include <adwaita.h>

#include "ui/chat/ags-row.h"

G_BEGIN_DECLS

#define AGS_TYPE_ROW_SLOT (ags_row_slot_get_type ())
G_DECLARE_FINAL_TYPE (AgsRowSlot, ags_row_slot, AGS, ROW_SLOT, AdwBin)

GtkWidget *ags_row_slot_new (void);
/* The slot in a child of the list view, or NULL. */
AgsRowSlot *ags_row_slot_from_item (GtkWidget *item);

AgsRow *ags_row_slot_get_row (AgsRowSlot *self);
/* Leaves the slot empty until it is filled, at a guess of its height. @row may be NULL. */
void ags_row_slot_set_row (AgsRowSlot *self, AgsRow *row);
/* Returns whether it was empty. */
gboolean ags_row_slot_fill (AgsRowSlot *self);

/* A list view keeps 200 rows, but a long block is worth building only near the view. */
gboolean ags_row_slot_is_heavy (AgsRowSlot *self);
/* Returns whether it was filled. */
gboolean ags_row_slot_empty (AgsRowSlot *self);

/* If the row is a request that can be answered, focuses its first choice. */
gboolean ags_row_slot_focus_request (AgsRowSlot *self);

G_END_DECLS
