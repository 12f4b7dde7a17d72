/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/review/ags-change-row.h"

#include <glib/gi18n.h>

#include "ui/blocks/ags-counts.h"
#include "ui/review/ags-file-words.h"
#include "ui/widgets/ags-text.h"
#include "ui/widgets/ags-widget-util.h"

#define FOLDER_ALPHA 0.65

struct _AgsChangeRow
{
  GtkBox parent_instance;

  GtkLabel *path;
  GtkLabel *status;
  GtkLabel *stage;
  GtkLabel *authors;
  AgsCounts *counts;
  char *tooltip;
};

G_DEFINE_FINAL_TYPE (AgsChangeRow, ags_change_row, GTK_TYPE_BOX)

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

/* To set a tooltip is a round trip to the display, for each row. */
static gboolean
ags_change_row_query_tooltip (GtkWidget *widget, int x, int y, gboolean by_keyboard,
                              GtkTooltip *tooltip)
{
  gtk_tooltip_set_text (tooltip, AGS_CHANGE_ROW (widget)->tooltip);
  return TRUE;
}

static void
ags_change_row_finalize (GObject *object)
{
  g_free (AGS_CHANGE_ROW (object)->tooltip);

  G_OBJECT_CLASS (ags_change_row_parent_class)->finalize (object);
}

static void
ags_change_row_class_init (AgsChangeRowClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_change_row_finalize;
  GTK_WIDGET_CLASS (klass)->query_tooltip = ags_change_row_query_tooltip;
  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (klass), "changerow");
}

static void
ags_change_row_init (AgsChangeRow *self)
{
  self->path = g_object_new (GTK_TYPE_LABEL, "ellipsize", PANGO_ELLIPSIZE_START, "single-line-mode",
                             TRUE, NULL);
  self->status = g_object_new (GTK_TYPE_LABEL, "valign", GTK_ALIGN_CENTER, NULL);
  self->stage = g_object_new (GTK_TYPE_LABEL, "valign", GTK_ALIGN_CENTER, NULL);
  self->authors = g_object_new (GTK_TYPE_LABEL, "ellipsize", PANGO_ELLIPSIZE_END, "hexpand", TRUE,
                                "xalign", 1.0, NULL);
  self->counts = g_object_new (AGS_TYPE_COUNTS, NULL);

  gtk_widget_set_has_tooltip (GTK_WIDGET (self), TRUE);
  gtk_widget_add_css_class (GTK_WIDGET (self->status), "status");
  gtk_widget_set_css_classes (GTK_WIDGET (self->stage),
                              (const char *[]){ "status", "accent", NULL });
  gtk_widget_add_css_class (GTK_WIDGET (self->authors), "authors");
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->path));
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->status));
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->stage));
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->authors));
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->counts));
}

char *
ags_change_row_show (AgsChangeRow *self, AgsListedFile *file, gboolean is_brief)
{
  const char *stage = file->stage == AGS_STAGE_STAGED ? C_ ("file", "Staged") : NULL;
  g_autofree char *title = ags_file_dup_title (file);
  g_autofree char *authors = ags_file_name_authors (file, NULL, file->stage == AGS_STAGE_NONE);
  g_autofree char *described = g_strjoin (" ", title, ags_file_get_status (file), NULL);
  g_autofree char *subject = g_strjoin (" ", described, stage, NULL);

  show_path (self, title);
  ags_label_show_text (self->status, ags_file_get_status (file));
  ags_label_show_text (self->stage, stage);
  gtk_label_set_label (self->authors, is_brief ? "" : authors ?: "");
  ags_counts_set (self->counts, file->diff->added, file->diff->removed);
  g_free (self->tooltip);
  self->tooltip = g_strjoin ("\n", title, authors, NULL);

  return ags_counts_describe (self->counts, subject);
}
