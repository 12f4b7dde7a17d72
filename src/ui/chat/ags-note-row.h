/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A line that is not the agent's own words: the head, a gap, a remark, an ending or the activity.
 */

#pragma once

#include <gtk/gtk.h>

#include "ui/chat/ags-row.h"

G_BEGIN_DECLS

#define AGS_TYPE_NOTE_ROW (ags_note_row_get_type ())
G_DECLARE_FINAL_TYPE (AgsNoteRow, ags_note_row, AGS, NOTE_ROW, GtkBox)

GtkWidget *ags_note_row_new (AgsRow *row);

G_END_DECLS
