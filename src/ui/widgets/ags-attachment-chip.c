/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/widgets/ags-attachment-chip.h"

#include "ui/widgets/ags-image-loader.h"
#include "ui/widgets/ags-text.h"
#include "ui/widgets/ags-widget-util.h"

/* Enough for a scale of 2. */
#define THUMBNAIL_SIZE 64

static void
decoded_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GtkImage) image = user_data;
  g_autoptr (GdkTexture) texture = ags_load_image_finish (result, NULL);

  if (texture == NULL)
    return;

  gtk_image_set_from_paintable (image, GDK_PAINTABLE (texture));
  gtk_widget_add_css_class (GTK_WIDGET (image), "thumbnail");
}

static GtkWidget *
create_preview (const char *media_type, GVariant *bytes)
{
  gboolean is_image = g_str_has_prefix (media_type, "image/");
  GtkWidget *image =
      ags_decorative_icon_new (is_image ? "image-x-generic-symbolic" : "text-x-generic-symbolic");
  g_autoptr (GBytes) data = g_variant_get_data_as_bytes (bytes);

  gtk_widget_set_valign (image, GTK_ALIGN_CENTER);
  gtk_widget_set_overflow (image, GTK_OVERFLOW_HIDDEN);
  if (is_image)
    ags_load_image_bytes_async (data, THUMBNAIL_SIZE, THUMBNAIL_SIZE, NULL, decoded_cb,
                                g_object_ref (image));

  return image;
}

static void
add_line (GtkWidget *box, const char *text, const char *css_class)
{
  GtkWidget *label =
      g_object_new (GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "single-line-mode", TRUE,
                    "ellipsize", PANGO_ELLIPSIZE_MIDDLE, "max-width-chars", 20, NULL);

  gtk_widget_add_css_class (label, "caption");
  gtk_widget_add_css_class (label, css_class);
  gtk_box_append (GTK_BOX (box), label);
}

GtkWidget *
ags_attachment_chip_new (GVariant *attachment)
{
  GtkWidget *chip = g_object_new (GTK_TYPE_BOX, "css-name", "attachment", "spacing", 8, NULL);
  GtkWidget *lines = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);
  g_autoptr (GVariant) bytes = NULL;
  g_autofree char *name = NULL;
  g_autofree char *shown_name = NULL;
  g_autofree char *media_type = NULL;
  g_autofree char *size = NULL;

  g_variant_get (attachment, "(ss@ay)", &name, &media_type, &bytes);
  shown_name = ags_text_reveal_controls (name);
  size = g_format_size (g_variant_get_size (bytes));

  add_line (lines, shown_name, "name");
  add_line (lines, size, "dim-label");
  gtk_widget_set_valign (lines, GTK_ALIGN_CENTER);
  gtk_widget_set_tooltip_text (chip, shown_name);
  gtk_box_append (GTK_BOX (chip), create_preview (media_type, bytes));
  gtk_box_append (GTK_BOX (chip), lines);
  return chip;
}
