/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/blocks/ags-counts.h"

struct _AgsCounts
{
  GtkBox parent_instance;

  GtkLabel *added;
  GtkLabel *removed;
};

G_DEFINE_FINAL_TYPE (AgsCounts, ags_counts, GTK_TYPE_BOX)

static GtkLabel *
add_label (AgsCounts *self, const char *css_class)
{
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "visible", FALSE, NULL);

  gtk_widget_add_css_class (label, css_class);
  gtk_widget_set_direction (label, GTK_TEXT_DIR_LTR);
  gtk_box_append (GTK_BOX (self), label);
  return GTK_LABEL (label);
}

static void
show_count (GtkLabel *label, const char *sign, guint count)
{
  g_autofree char *text = g_strdup_printf ("%s%'u", sign, count);

  gtk_label_set_label (label, text);
  gtk_widget_set_visible (GTK_WIDGET (label), count > 0);
}

static void
ags_counts_class_init (AgsCountsClass *klass)
{
  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (klass), "counts");
}

static void
ags_counts_init (AgsCounts *self)
{
  self->added = add_label (self, "success");
  self->removed = add_label (self, "error");
}

void
ags_counts_set (AgsCounts *self, guint added, guint removed)
{
  show_count (self->added, "+", added);
  show_count (self->removed, "−", removed);
  gtk_widget_set_visible (GTK_WIDGET (self), added > 0 || removed > 0);
}

char *
ags_counts_describe (AgsCounts *self, const char *subject)
{
  GtkLabel *labels[] = { self->added, self->removed };
  GString *text = g_string_new (subject);

  for (gsize i = 0; i < G_N_ELEMENTS (labels); i++)
    if (gtk_widget_get_visible (GTK_WIDGET (labels[i])))
      g_string_append_printf (text, " %s", gtk_label_get_label (labels[i]));

  return g_string_free (text, FALSE);
}
