/* SPDX-License-Identifier: GPL-3.0-or-later */

/* An image that is as large as it is told to be, or less where the width is short. Unlike a
 * GtkPicture it insists on the height for that, which a list would not give it. */

#pragma once

#include <gtk/gtk.h>

G_BEGIN_DECLS

#define AGS_TYPE_THUMBNAIL (ags_thumbnail_get_type ())
G_DECLARE_FINAL_TYPE (AgsThumbnail, ags_thumbnail, AGS, THUMBNAIL, GtkWidget)

/* With no @texture, it only keeps the room. */
void ags_thumbnail_set (AgsThumbnail *self, GdkTexture *texture, const GtkRequisition *size);
GdkTexture *ags_thumbnail_get_texture (AgsThumbnail *self);

G_END_DECLS
