/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/chat/ags-activity-row.h"

#include <glib/gi18n.h>

#include "ui/chat/ags-progress.h"
#include "ui/widgets/ags-figures.h"
#include "ui/widgets/ags-tool-looks.h"
#include "ui/widgets/ags-widget-util.h"

#define SECOND 1000
#define MINUTE (60 * SECOND)

struct _AgsActivityRow
{
  GtkBox parent_instance;

  GtkLabel *message;
  GtkLabel *elapsed;
  GtkLabel *verb;
  GtkLabel *title;
  GtkLabel *output;

  AgsRow *row;
  guint timeout_id;
  guint tick_id;
};

G_DEFINE_FINAL_TYPE (AgsActivityRow, ags_activity_row, GTK_TYPE_BOX)

static void update (AgsActivityRow *self);

static gboolean
tick_cb (GtkWidget *widget, GdkFrameClock *clock, gpointer user_data)
{
  AGS_ACTIVITY_ROW (widget)->tick_id = 0;
  update (AGS_ACTIVITY_ROW (widget));
  return G_SOURCE_REMOVE;
}

/* No frame comes while the window is hidden, and so no further timeout. */
static void
timeout_cb (gpointer user_data)
{
  AgsActivityRow *self = user_data;

  self->timeout_id = 0;
  self->tick_id = gtk_widget_add_tick_callback (GTK_WIDGET (self), tick_cb, NULL, NULL);
}

static char *
format_elapsed (gint64 elapsed)
{
  if (elapsed < SECOND)
    return NULL;

  return elapsed < MINUTE ? ags_format_tick (elapsed - elapsed % SECOND)
                          : ags_format_duration (elapsed);
}

static void
show_step (AgsActivityRow *self, const AgsPartRecord *step)
{
  if (step != NULL && step->kind == AGS_PART_TOOL)
    {
      ags_tool_show (step, self->verb, self->title);
      return;
    }

  ags_label_show_text (self->verb, step != NULL ? _ ("Reasoning") : NULL);
  ags_label_show_text (self->title, NULL);
}

static void
update (AgsActivityRow *self)
{
  AgsProgress *progress = ags_row_get_subject (self->row);
  gint64 elapsed = ags_progress_get_elapsed (progress);
  g_autofree char *time = format_elapsed (elapsed);
  g_autofree char *output = ags_progress_dup_output (progress);

  ags_label_show_text (self->message, ags_row_get_message (self->row));
  gtk_label_set_wrap (self->message, !ags_progress_is_at_work (progress));
  ags_label_show_text (self->elapsed, time);
  show_step (self, ags_progress_get_step (progress));
  ags_label_show_text (self->output, output);

  if (ags_progress_is_at_work (progress) && gtk_widget_get_mapped (GTK_WIDGET (self))
      && self->timeout_id == 0 && self->tick_id == 0)
    self->timeout_id = g_timeout_add_once (SECOND - MAX (elapsed, 0) % SECOND, timeout_cb, self);
}

static void
ags_activity_row_map (GtkWidget *widget)
{
  AgsActivityRow *self = AGS_ACTIVITY_ROW (widget);

  GTK_WIDGET_CLASS (ags_activity_row_parent_class)->map (widget);
  /* The list maps its rows in the middle of a layout. */
  timeout_cb (self);
}

static void
ags_activity_row_unmap (GtkWidget *widget)
{
  AgsActivityRow *self = AGS_ACTIVITY_ROW (widget);

  g_clear_handle_id (&self->timeout_id, g_source_remove);
  if (self->tick_id != 0)
    gtk_widget_remove_tick_callback (widget, self->tick_id);
  self->tick_id = 0;

  GTK_WIDGET_CLASS (ags_activity_row_parent_class)->unmap (widget);
}

static void
ags_activity_row_dispose (GObject *object)
{
  g_clear_object (&AGS_ACTIVITY_ROW (object)->row);
  gtk_widget_dispose_template (GTK_WIDGET (object), AGS_TYPE_ACTIVITY_ROW);

  G_OBJECT_CLASS (ags_activity_row_parent_class)->dispose (object);
}

static void
ags_activity_row_class_init (AgsActivityRowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ags_activity_row_dispose;
  widget_class->map = ags_activity_row_map;
  widget_class->unmap = ags_activity_row_unmap;

  gtk_widget_class_set_css_name (widget_class, "activityrow");
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/example/AgentShell/chat/ags-activity-row.ui");
  gtk_widget_class_bind_template_child (widget_class, AgsActivityRow, message);
  gtk_widget_class_bind_template_child (widget_class, AgsActivityRow, elapsed);
  gtk_widget_class_bind_template_child (widget_class, AgsActivityRow, verb);
  gtk_widget_class_bind_template_child (widget_class, AgsActivityRow, title);
  gtk_widget_class_bind_template_child (widget_class, AgsActivityRow, output);
}

static void
ags_activity_row_init (AgsActivityRow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_widget_set_direction (GTK_WIDGET (self->output), GTK_TEXT_DIR_LTR);
}

GtkWidget *
ags_activity_row_new (AgsRow *row)
{
  AgsActivityRow *self = g_object_new (AGS_TYPE_ACTIVITY_ROW, NULL);

  self->row = ags_row_watch (row, G_CALLBACK (update), self);
  update (self);
  return GTK_WIDGET (self);
}
