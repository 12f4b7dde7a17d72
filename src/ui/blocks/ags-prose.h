/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <gtk/gtk.h>

#include "markdown/ags-block.h"

G_BEGIN_DECLS

/* Wrapped, selectable text. Links activate “win.open-uri” or “chat.open-file”. */
#define AGS_TYPE_PROSE (ags_prose_get_type ())
G_DECLARE_FINAL_TYPE (AgsProse, ags_prose, AGS, PROSE, GtkWidget)

GtkWidget *ags_prose_new (GtkAccessibleRole role);
/* Long words always break if they must. With @break_any_word, so do short ones. The widget takes
 * the direction of the text. */
void ags_prose_set_markup (AgsProse *self, const char *markup, gboolean break_any_word);
/* @direction says which side is the start. */
void ags_prose_set_align (AgsProse *self, AgsAlign align, GtkTextDirection direction);

/* That of the first letter, if there is one. */
GtkTextDirection ags_prose_find_direction (const char *markup);

G_END_DECLS
