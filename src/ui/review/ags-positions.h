/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A list model of the numbers from 0 up, for a view of an array. Items are made on demand. */

#pragma once

#include <gio/gio.h>

G_BEGIN_DECLS

#define AGS_TYPE_POSITIONS (ags_positions_get_type ())
G_DECLARE_FINAL_TYPE (AgsPositions, ags_positions, AGS, POSITIONS, GObject)

GListModel *ags_positions_new (guint n_items);
guint ags_positions_read_item (gpointer item);

G_END_DECLS
