/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <adwaita.h>

#include "ui/review/ags-diff-section.h"

G_BEGIN_DECLS

/* A row of a list of diffs, of any kind.
 *
 * Signals:
 *   act (const char *)   One of its buttons asks for that verb of its list, on this row alone. */

#define AGS_TYPE_DIFF_SLOT (ags_diff_slot_get_type ())
G_DECLARE_FINAL_TYPE (AgsDiffSlot, ags_diff_slot, AGS, DIFF_SLOT, AdwBin)

/* It also names its parent, which is what a screen reader meets. */
void ags_diff_slot_show (AgsDiffSlot *self, AgsDiffItem *item);
/* As ags_diff_row_catch_up (). */
void ags_diff_slot_catch_up (AgsDiffSlot *self);

G_END_DECLS
