/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Says so while the running turn keeps another level of asking, or mode, than the one chosen. */

#pragma once

#include <gtk/gtk.h>

#include "sync/conversation/ags-conversation.h"

G_BEGIN_DECLS

#define AGS_TYPE_LEVEL_NOTE (ags_level_note_get_type ())
G_DECLARE_FINAL_TYPE (AgsLevelNote, ags_level_note, AGS, LEVEL_NOTE, GtkBox)

void ags_level_note_update (AgsLevelNote *self, AgsConversation *conversation);

G_END_DECLS
