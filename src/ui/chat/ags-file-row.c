/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/chat/ags-file-row.h"

#include <glib/gi18n.h>

#include "base/ags-util.h"
#include "ui/widgets/ags-image-dialog.h"
#include "ui/widgets/ags-image-loader.h"
#include "ui/widgets/ags-text.h"
#include "ui/widgets/ags-thumbnail.h"
#include "ui/widgets/ags-widget-util.h"

#define MAX_NAME_BYTES 240
/* Enough pixels for a dense screen. */
#define DENSITY 2
/* The row outlives its widgets and keeps the size, so that the list holds still on coming back. */
#define SIZE_KEY "image-size"

static const GtkRequisition agent_limit = { 480, 300 };
static const GtkRequisition user_limit = { 240, 150 };

struct _AgsFileRow
{
  AdwBin parent_instance;

  AgsRow *row;
  gboolean is_attachment;
  GCancellable *cancellable; /* NULL until there is an image to load */
  AgsThumbnail *thumbnail;
};

G_DEFINE_FINAL_TYPE (AgsFileRow, ags_file_row, ADW_TYPE_BIN)

static const AgsPartRecord *
get_record (AgsFileRow *self)
{
  return ags_part_get_record (ags_row_get_subject (self->row));
}

static gboolean
is_image (AgsFileRow *self)
{
  return !ags_is_empty (get_record (self)->input)
         || g_str_has_prefix (get_record (self)->name ?: "", "image/");
}

static gboolean
follows_prompt (AgsRow *row)
{
  AgsKeyedList *parts = ags_execution_get_parts (ags_row_get_execution (row));
  AgsPartKind kind = AGS_PART_FILE;
  guint index;

  if (!ags_keyed_list_find (parts, ags_row_get_subject (row), &index))
    return FALSE;

  while (index > 0 && kind == AGS_PART_FILE)
    kind = ags_part_get_record (ags_keyed_list_get (parts, --index))->kind;
  return kind == AGS_PART_PROMPT;
}

static char *
dup_name (AgsFileRow *self)
{
  g_autofree char *name = ags_text_shorten (get_record (self)->title ?: "", MAX_NAME_BYTES, 1);

  if (*name != '\0')
    return ags_text_reveal_controls (name);

  return g_strdup (is_image (self) ? _ ("Image") : _ ("Unnamed file"));
}

static void
set_child (AgsFileRow *self, GtkWidget *child)
{
  gtk_widget_set_halign (child, self->is_attachment ? GTK_ALIGN_END : GTK_ALIGN_START);
  adw_bin_set_child (ADW_BIN (self), child);
}

static void
show_chip (AgsFileRow *self, const char *problem)
{
  GtkWidget *chip = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 8);
  GtkWidget *lines = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);
  g_autofree char *name = dup_name (self);
  const char *icon = is_image (self) ? "image-x-generic-symbolic" : "text-x-generic-symbolic";

  gtk_box_append (GTK_BOX (lines), g_object_new (GTK_TYPE_LABEL, "label", name, "xalign", 0.0,
                                                 "ellipsize", PANGO_ELLIPSIZE_MIDDLE, NULL));
  if (problem != NULL)
    gtk_box_append (GTK_BOX (lines), ags_wrapping_label_new (problem, "caption"));

  gtk_widget_add_css_class (chip, "chip");
  gtk_box_append (GTK_BOX (chip),
                  ags_decorative_icon_new (problem != NULL ? "dialog-warning-symbolic" : icon));
  gtk_box_append (GTK_BOX (chip), lines);
  self->thumbnail = NULL;
  set_child (self, chip);
}

static const GtkRequisition *
get_limit (AgsFileRow *self)
{
  return self->is_attachment ? &user_limit : &agent_limit;
}

static void
show_texture (AgsFileRow *self, GdkTexture *texture)
{
  int width = gdk_texture_get_width (texture), height = gdk_texture_get_height (texture);
  double scale =
      MIN ((double) get_limit (self)->width / width, (double) get_limit (self)->height / height);
  GtkRequisition *size = g_new (GtkRequisition, 1);

  *size = (GtkRequisition){ CLAMP (width * scale, 1, width), CLAMP (height * scale, 1, height) };
  ags_thumbnail_set (self->thumbnail, texture, size);
  g_object_set_data_full (G_OBJECT (self->row), SIZE_KEY, size, g_free);
}

static void
loaded_cb (GObject *object, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GdkTexture) texture = ags_load_image_finish (result, &error);

  if (texture != NULL)
    show_texture (user_data, texture);
  else if (!g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    show_chip (user_data, error->message);
}

static void
enlarge_cb (AgsFileRow *self)
{
  g_autofree char *name = dup_name (self);

  ags_image_dialog_present (GTK_WIDGET (self), name, ags_thumbnail_get_texture (self->thumbnail),
                            get_record (self)->input);
}

static void
show_image (AgsFileRow *self)
{
  const GtkRequisition *limit = get_limit (self);
  g_autofree char *name = dup_name (self);
  g_autofree char *label = ags_is_empty (get_record (self)->title)
                               ? g_strdup (_ ("Enlarge Image"))
                               /* Translators: %s is the name of an image. */
                               : g_strdup_printf (_ ("Enlarge “%s”"), name);
  GtkWidget *button;

  self->thumbnail = g_object_new (AGS_TYPE_THUMBNAIL, NULL);
  ags_thumbnail_set (self->thumbnail, NULL,
                     g_object_get_data (G_OBJECT (self->row), SIZE_KEY) ?: limit);

  button = g_object_new (GTK_TYPE_BUTTON, "child", self->thumbnail, "tooltip-text", label,
                         "focus-on-click", FALSE, "overflow", GTK_OVERFLOW_HIDDEN, NULL);
  ags_widget_set_accessible_label (button, label);
  g_signal_connect_swapped (button, "clicked", G_CALLBACK (enlarge_cb), self);
  set_child (self, button);

  self->cancellable = g_cancellable_new ();
  ags_load_image_async (get_record (self)->input, limit->width * DENSITY, limit->height * DENSITY,
                        self->cancellable, loaded_cb, self);
}

/* A server may name a file first, and give its bytes later. */
static void
update (AgsFileRow *self)
{
  if (self->cancellable != NULL)
    return;

  if (ags_is_empty (get_record (self)->input))
    show_chip (self, NULL);
  else
    show_image (self);
}

static void
ags_file_row_dispose (GObject *object)
{
  AgsFileRow *self = AGS_FILE_ROW (object);

  g_cancellable_cancel (self->cancellable);
  g_clear_object (&self->cancellable);
  g_clear_object (&self->row);

  G_OBJECT_CLASS (ags_file_row_parent_class)->dispose (object);
}

static void
ags_file_row_class_init (AgsFileRowClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = ags_file_row_dispose;

  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (klass), "filerow");
}

static void
ags_file_row_init (AgsFileRow *self)
{
}

GtkWidget *
ags_file_row_new (AgsRow *row)
{
  AgsFileRow *self = g_object_new (AGS_TYPE_FILE_ROW, NULL);

  self->row = ags_row_watch (row, G_CALLBACK (update), self);
  self->is_attachment = follows_prompt (row);
  ags_widget_set_css_class (GTK_WIDGET (self), "attachment", self->is_attachment);
  update (self);
  return GTK_WIDGET (self);
}
