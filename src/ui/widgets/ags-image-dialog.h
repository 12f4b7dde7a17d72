/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <gtk/gtk.h>

G_BEGIN_DECLS

/* Shows @preview until the image has been decoded at a larger size. */
void ags_image_dialog_present (GtkWidget *parent, const char *title, GdkTexture *preview,
                               const char *base64);

G_END_DECLS
