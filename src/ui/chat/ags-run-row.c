/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/chat/ags-run-row.h"

#include "ui/blocks/ags-counts.h"
#include "ui/chat/ags-step-run.h"
#include "ui/widgets/ags-widget-util.h"

struct _AgsRunRow
{
  GtkBox parent_instance;

  GtkWidget *button;
  GtkLabel *summary;
  AgsCounts *counts;
  GtkImage *arrow;

  AgsRow *row;
};

G_DEFINE_FINAL_TYPE (AgsRunRow, ags_run_row, GTK_TYPE_BOX)

static void
update (AgsRunRow *self)
{
  AgsStepRun *run = ags_row_get_subject (self->row);
  gboolean expanded = ags_row_get_expanded (self->row);
  g_autofree char *summary = ags_step_run_describe (run);
  g_autofree char *name = NULL;
  guint n_added, n_removed;

  ags_step_run_count_lines (run, &n_added, &n_removed);
  ags_counts_set (self->counts, n_added, n_removed);
  ags_label_show_text (self->summary, summary);
  name = ags_counts_describe (self->counts, summary);
  ags_widget_set_accessible_label (self->button, name);

  gtk_image_set_from_icon_name (self->arrow, expanded ? "pan-down-symbolic" : "pan-end-symbolic");
  gtk_accessible_update_state (GTK_ACCESSIBLE (self->button), GTK_ACCESSIBLE_STATE_EXPANDED,
                               expanded, -1);
}

static void
ags_run_row_dispose (GObject *object)
{
  g_clear_object (&AGS_RUN_ROW (object)->row);
  gtk_widget_dispose_template (GTK_WIDGET (object), AGS_TYPE_RUN_ROW);

  G_OBJECT_CLASS (ags_run_row_parent_class)->dispose (object);
}

static void
ags_run_row_class_init (AgsRunRowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ags_run_row_dispose;

  g_type_ensure (AGS_TYPE_COUNTS);
  gtk_widget_class_set_css_name (widget_class, "steprow");
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/example/AgentShell/chat/ags-run-row.ui");
  gtk_widget_class_bind_template_child (widget_class, AgsRunRow, button);
  gtk_widget_class_bind_template_child (widget_class, AgsRunRow, summary);
  gtk_widget_class_bind_template_child (widget_class, AgsRunRow, counts);
  gtk_widget_class_bind_template_child (widget_class, AgsRunRow, arrow);
}

static void
ags_run_row_init (AgsRunRow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWidget *
ags_run_row_new (AgsRow *row)
{
  AgsRunRow *self = g_object_new (AGS_TYPE_RUN_ROW, NULL);

  self->row = ags_row_watch (row, G_CALLBACK (update), self);
  update (self);
  return GTK_WIDGET (self);
}
