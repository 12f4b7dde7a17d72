/* SPDX-License-Identifier: GPL-3.0-or-later */

/* An image that a reply names. It shows only if it is in the session’s folder, on this computer. */

#pragma once

#include <adwaita.h>

#include "markdown/ags-block.h"
#include "sync/conversation/ags-workplace.h"

G_BEGIN_DECLS

#define AGS_TYPE_PICTURE_VIEW (ags_picture_view_get_type ())
G_DECLARE_FINAL_TYPE (AgsPictureView, ags_picture_view, AGS, PICTURE_VIEW, AdwBin)

/* @path is one of the pictures of @block. It is read once the widget is mapped. */
GtkWidget *ags_picture_view_new (AgsBlock *block, const char *path);

/* Where the pictures inside @ancestor are looked for. @workplace may be NULL. */
void ags_picture_view_set_workplace (GtkWidget *ancestor, AgsWorkplace *workplace);

G_END_DECLS
