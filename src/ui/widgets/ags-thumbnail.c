/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/widgets/ags-thumbnail.h"

struct _AgsThumbnail
{
  GtkWidget parent_instance;

  GdkTexture *texture;
  GtkRequisition size;
};

G_DEFINE_FINAL_TYPE (AgsThumbnail, ags_thumbnail, GTK_TYPE_WIDGET)

static int
get_height_for (AgsThumbnail *self, int width)
{
  return width >= 0 && width < self->size.width ? self->size.height * width / self->size.width
                                                : self->size.height;
}

static void
ags_thumbnail_measure (GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum,
                       int *natural, int *minimum_baseline, int *natural_baseline)
{
  AgsThumbnail *self = AGS_THUMBNAIL (widget);

  if (orientation == GTK_ORIENTATION_HORIZONTAL)
    *natural = self->size.width;
  else
    {
      *natural = get_height_for (self, for_size);
      *minimum = for_size >= 0 ? *natural : 0;
    }
}

static GtkSizeRequestMode
ags_thumbnail_get_request_mode (GtkWidget *widget)
{
  return GTK_SIZE_REQUEST_HEIGHT_FOR_WIDTH;
}

static void
ags_thumbnail_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  AgsThumbnail *self = AGS_THUMBNAIL (widget);
  int width = MIN (gtk_widget_get_width (widget), self->size.width);
  int height = get_height_for (self, width);
  int x = (gtk_widget_get_width (widget) - width) / 2;
  int y = (gtk_widget_get_height (widget) - height) / 2;

  if (self->texture != NULL)
    gtk_snapshot_append_texture (snapshot, self->texture,
                                 &GRAPHENE_RECT_INIT (x, y, width, height));
}

static void
ags_thumbnail_dispose (GObject *object)
{
  g_clear_object (&AGS_THUMBNAIL (object)->texture);

  G_OBJECT_CLASS (ags_thumbnail_parent_class)->dispose (object);
}

static void
ags_thumbnail_class_init (AgsThumbnailClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ags_thumbnail_dispose;
  widget_class->get_request_mode = ags_thumbnail_get_request_mode;
  widget_class->measure = ags_thumbnail_measure;
  widget_class->snapshot = ags_thumbnail_snapshot;

  gtk_widget_class_set_css_name (widget_class, "thumbnail");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_PRESENTATION);
}

static void
ags_thumbnail_init (AgsThumbnail *self)
{
}

void
ags_thumbnail_set (AgsThumbnail *self, GdkTexture *texture, const GtkRequisition *size)
{
  g_set_object (&self->texture, texture);
  self->size = *size;
  gtk_widget_queue_resize (GTK_WIDGET (self));
}

GdkTexture *
ags_thumbnail_get_texture (AgsThumbnail *self)
{
  return self->texture;
}
