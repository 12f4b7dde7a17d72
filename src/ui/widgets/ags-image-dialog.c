/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/widgets/ags-image-dialog.h"

#include "ui/widgets/ags-compat.h"
#include "ui/widgets/ags-image-loader.h"
#include "ui/widgets/ags-widget-util.h"

#define MAX_SIDE 2560
#define DIALOG_WIDTH 960
#define DIALOG_HEIGHT 720

static void
loaded_cb (GObject *object, GAsyncResult *result, gpointer picture)
{
  g_autoptr (GdkTexture) texture = ags_load_image_finish (result, NULL);

  if (texture != NULL)
    gtk_picture_set_paintable (picture, GDK_PAINTABLE (texture));
}

void
ags_image_dialog_present (GtkWidget *parent, const char *title, GdkTexture *preview,
                          const char *base64)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);
  GtkWidget *header = adw_header_bar_new ();
  GtkWidget *picture = g_object_new (GTK_TYPE_PICTURE, "paintable", preview, "content-fit",
                                     GTK_CONTENT_FIT_SCALE_DOWN, "vexpand", TRUE, NULL);
  GCancellable *cancellable = g_cancellable_new ();

  ags_widget_set_accessible_label (picture, title);
  gtk_widget_add_css_class (header, "flat");
  gtk_box_append (GTK_BOX (box), header);
  gtk_box_append (GTK_BOX (box), picture);

  g_signal_connect_data (picture, "destroy", G_CALLBACK (g_cancellable_cancel), cancellable,
                         (GClosureNotify) (GCallback) g_object_unref, G_CONNECT_SWAPPED);
  ags_load_image_async (base64, MAX_SIDE, MAX_SIDE, cancellable, loaded_cb, picture);
  ags_compat_present_sized_dialog (parent, box, title, DIALOG_WIDTH, DIALOG_HEIGHT);
}
