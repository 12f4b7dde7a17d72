/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/review/ags-change-row.h"

#include <glib/gi18n.h>

#include "ui/blocks/ags-counts.h"
#include "ui/widgets/ags-text.h"
#include "ui/widgets/ags-widget-util.h"

#define MAX_PATH_BYTES 1000
#define FOLDER_ALPHA 0.65

struct _AgsChangeRow
{
  GtkBox parent_instance;

  GtkLabel *path;
  GtkLabel *status;
  AgsCounts *counts;
};

G_DEFINE_FINAL_TYPE (AgsChangeRow, ags_change_row, GTK_TYPE_BOX)

static const char *
describe_status (AgsChangedFile *file)
{
  switch (file->status)
    {
    case AGS_FILE_ADDED:
      return C_ ("file", "New");
    case AGS_FILE_DELETED:
      return C_ ("file", "Deleted");
    case AGS_FILE_RENAMED:
      return C_ ("file", "Renamed");
    default:
      return file->is_binary ? C_ ("file", "Binary") : NULL;
    }
}

static char *
dup_shown_path (const char *path)
{
  g_autofree char *start =
      g_strndup (path, ags_text_measure_start (path, MAX_PATH_BYTES, G_MAXUINT));

  return *path != '\0' ? ags_text_reveal_controls (start) : g_strdup (_ ("Unnamed file"));
}

static void
show_path (AgsChangeRow *self, const char *path)
{
  g_autoptr (PangoAttrList) attributes = pango_attr_list_new ();
  PangoAttribute *dim = pango_attr_foreground_alpha_new (FOLDER_ALPHA * G_MAXUINT16);
  const char *slash = strrchr (path, '/');

  dim->end_index = slash != NULL ? slash + 1 - path : 0;
  pango_attr_list_insert (attributes, dim);
  gtk_label_set_label (self->path, path);
  gtk_label_set_attributes (self->path, attributes);
}

static void
ags_change_row_class_init (AgsChangeRowClass *klass)
{
  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (klass), "changerow");
}

static void
ags_change_row_init (AgsChangeRow *self)
{
  self->path = g_object_new (GTK_TYPE_LABEL, "ellipsize", PANGO_ELLIPSIZE_START, "single-line-mode",
                             TRUE, NULL);
  self->status = g_object_new (GTK_TYPE_LABEL, "valign", GTK_ALIGN_CENTER, NULL);
  self->counts = g_object_new (AGS_TYPE_COUNTS, "hexpand", TRUE, "halign", GTK_ALIGN_END, NULL);

  gtk_widget_add_css_class (GTK_WIDGET (self->status), "status");
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->path));
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->status));
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->counts));
}

void
ags_change_row_show (AgsChangeRow *self, AgsChangedFile *file)
{
  g_autofree char *path = dup_shown_path (file->path);
  g_autofree char *old_path = file->old_path != NULL ? dup_shown_path (file->old_path) : NULL;
  g_autofree char *paths = old_path != NULL ? g_strjoin (" → ", old_path, path, NULL) : NULL;
  g_autofree char *subject = g_strjoin (" ", paths ?: path, describe_status (file), NULL);
  g_autofree char *name = NULL;

  show_path (self, paths ?: path);
  ags_label_show_text (self->status, describe_status (file));
  ags_counts_set (self->counts, file->added, file->removed);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self), paths ?: path);

  name = ags_counts_describe (self->counts, subject);
  ags_widget_set_accessible_label (gtk_widget_get_parent (GTK_WIDGET (self)), name);
}
