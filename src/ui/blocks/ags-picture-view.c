/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/blocks/ags-picture-view.h"

#include <glib/gi18n.h>

#include "base/ags-fiber.h"
#include "base/ags-property.h"
#include "ui/widgets/ags-image-dialog.h"
#include "ui/widgets/ags-image-loader.h"
#include "ui/widgets/ags-text.h"
#include "ui/widgets/ags-thumbnail.h"
#include "ui/widgets/ags-widget-util.h"

#define MAX_WIDTH 560
#define MAX_HEIGHT 360
/* Enough pixels for a dense screen. */
#define DENSITY 2
#define WORKPLACE_KEY "ags-workplace"
/* The block outlives its widgets and keeps the sizes, so that the list holds still on coming back.
 */
#define SIZES_KEY "ags-picture-sizes"

struct _AgsPictureView
{
  AdwBin parent_instance;

  char *path;
  char *name;
  GHashTable *sizes;
  AgsWorkplace *workplace;
  GCancellable *cancellable;
  AgsThumbnail *thumbnail;
};

G_DEFINE_FINAL_TYPE (AgsPictureView, ags_picture_view, ADW_TYPE_BIN)

static GBytes *
read_file (AgsPictureView *self, GError **error)
{
  g_autoptr (AgsWorkplace) workplace = g_object_ref (self->workplace);
  g_autofree char *path = g_strdup (self->path);

  return ags_workplace_read_own_file (workplace, path, error);
}

static gpointer
encode (gpointer bytes)
{
  return g_base64_encode (g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes));
}

static void
enlarge (gpointer data)
{
  AgsPictureView *self = data;
  g_autoptr (GError) error = NULL;
  g_autoptr (GBytes) bytes = read_file (self, &error);
  g_autofree char *base64 = bytes != NULL ? ags_fiber_run_in_thread (encode, bytes) : NULL;

  if (ags_fiber_is_cancelled ())
    return;

  if (base64 != NULL)
    ags_image_dialog_present (GTK_WIDGET (self), self->name,
                              ags_thumbnail_get_texture (self->thumbnail), base64);
  else
    gtk_widget_activate_action (GTK_WIDGET (self), "win.show-toast", "s", error->message);
}

static void
clicked_cb (AgsPictureView *self)
{
  if (ags_thumbnail_get_texture (self->thumbnail) != NULL)
    ags_fiber_start (self->cancellable, enlarge, self);
}

static void
show_thumbnail (AgsPictureView *self, GdkTexture *texture)
{
  if (self->thumbnail == NULL)
    {
      g_autofree char *label = g_strdup_printf (_ ("Enlarge “%s”"), self->name);
      GtkWidget *button;

      self->thumbnail = g_object_new (AGS_TYPE_THUMBNAIL, NULL);
      button = g_object_new (GTK_TYPE_BUTTON, "child", self->thumbnail, "tooltip-text", label,
                             "focus-on-click", FALSE, "overflow", GTK_OVERFLOW_HIDDEN, NULL);
      ags_widget_set_accessible_label (button, label);
      g_signal_connect_swapped (button, "clicked", G_CALLBACK (clicked_cb), self);
      adw_bin_set_child (ADW_BIN (self), button);
    }

  ags_thumbnail_set (self->thumbnail, texture, g_hash_table_lookup (self->sizes, self->path));
}

static void
show_texture (AgsPictureView *self, GdkTexture *texture)
{
  int width = gdk_texture_get_width (texture), height = gdk_texture_get_height (texture);
  double scale = MIN ((double) MAX_WIDTH / width, (double) MAX_HEIGHT / height);
  GtkRequisition size = { CLAMP (width * scale, 1, width), CLAMP (height * scale, 1, height) };

  g_hash_table_insert (self->sizes, g_strdup (self->path), g_memdup2 (&size, sizeof size));
  show_thumbnail (self, texture);
}

static void load_once_located (AgsPictureView *self);

static void
load (gpointer data)
{
  AgsPictureView *self = data;
  g_autoptr (GError) error = NULL;
  g_autoptr (GBytes) bytes = read_file (self, &error);
  g_autoptr (GdkTexture) texture = NULL;
  gboolean is_there =
      bytes != NULL || g_error_matches (error, G_IO_ERROR, G_IO_ERROR_MESSAGE_TOO_LARGE);

  if (bytes != NULL)
    texture = ags_load_image_finish (
        AGS_AWAIT (ags_load_image_bytes_async, bytes, MAX_WIDTH * DENSITY, MAX_HEIGHT * DENSITY),
        &error);
  if (ags_fiber_is_cancelled ())
    return;

  if (texture != NULL)
    {
      show_texture (self, texture);
      return;
    }

  if (ags_error_is_of_link (error))
    AGS_WATCH (self, self->workplace, "reached", load_once_located);

  /* Of a file that is not there, the path in the text says enough. */
  self->thumbnail = NULL;
  g_hash_table_remove (self->sizes, self->path);
  adw_bin_set_child (ADW_BIN (self),
                     is_there ? ags_wrapping_label_new (error->message, "caption") : NULL);
}

/* The folder of a server that we did not start is known to be here only once that has answered. */
static void
load_once_located (AgsPictureView *self)
{
  if (ags_workplace_get_host (self->workplace) == NULL)
    return;

  g_signal_handlers_disconnect_by_data (self->workplace, self);
  ags_fiber_start (self->cancellable, load, self);
}

static void
ags_picture_view_map (GtkWidget *widget)
{
  AgsPictureView *self = AGS_PICTURE_VIEW (widget);
  AgsWorkplace *workplace = NULL;

  GTK_WIDGET_CLASS (ags_picture_view_parent_class)->map (widget);

  for (; widget != NULL && workplace == NULL; widget = gtk_widget_get_parent (widget))
    workplace = g_object_get_data (G_OBJECT (widget), WORKPLACE_KEY);
  if (self->workplace != NULL || workplace == NULL)
    return;

  self->workplace = g_object_ref (workplace);
  g_signal_connect_swapped (workplace, "changed", G_CALLBACK (load_once_located), self);
  load_once_located (self);
}

static void
ags_picture_view_dispose (GObject *object)
{
  AgsPictureView *self = AGS_PICTURE_VIEW (object);

  g_cancellable_cancel (self->cancellable);
  g_clear_object (&self->cancellable);
  if (self->workplace != NULL)
    g_signal_handlers_disconnect_by_data (self->workplace, self);
  g_clear_object (&self->workplace);
  g_clear_pointer (&self->sizes, g_hash_table_unref);
  g_clear_pointer (&self->path, g_free);
  g_clear_pointer (&self->name, g_free);

  G_OBJECT_CLASS (ags_picture_view_parent_class)->dispose (object);
}

static void
ags_picture_view_class_init (AgsPictureViewClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = ags_picture_view_dispose;
  GTK_WIDGET_CLASS (klass)->map = ags_picture_view_map;

  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (klass), "pictureview");
}

static void
ags_picture_view_init (AgsPictureView *self)
{
  self->cancellable = g_cancellable_new ();
  gtk_widget_set_halign (GTK_WIDGET (self), GTK_ALIGN_START);
}

GtkWidget *
ags_picture_view_new (AgsBlock *block, const char *path)
{
  AgsPictureView *self = g_object_new (AGS_TYPE_PICTURE_VIEW, NULL);
  g_autofree char *name = g_path_get_basename (path);

  if (g_object_get_data (G_OBJECT (block), SIZES_KEY) == NULL)
    g_object_set_data_full (G_OBJECT (block), SIZES_KEY,
                            g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free),
                            (GDestroyNotify) g_hash_table_unref);

  self->sizes = g_hash_table_ref (g_object_get_data (G_OBJECT (block), SIZES_KEY));
  self->path = g_strdup (path);
  self->name = ags_text_reveal_controls (name);
  if (g_hash_table_contains (self->sizes, path))
    show_thumbnail (self, NULL);

  return GTK_WIDGET (self);
}

void
ags_picture_view_set_workplace (GtkWidget *ancestor, AgsWorkplace *workplace)
{
  g_object_set_data_full (G_OBJECT (ancestor), WORKPLACE_KEY,
                          workplace != NULL ? g_object_ref (workplace) : NULL,
                          workplace != NULL ? g_object_unref : NULL);
}
