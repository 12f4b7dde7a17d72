/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <gtk/gtk.h>

G_BEGIN_DECLS

/* A button with an icon and a tooltip, that says “Copied” for a moment when it is clicked. */
#define AGS_TYPE_COPY_BUTTON (ags_copy_button_get_type ())
G_DECLARE_FINAL_TYPE (AgsCopyButton, ags_copy_button, AGS, COPY_BUTTON, GtkButton)

/* For when it comes to stand for something else. */
void ags_copy_button_reset (AgsCopyButton *self);

G_END_DECLS
