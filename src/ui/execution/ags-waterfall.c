/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/execution/ags-waterfall.h"

#include <glib/gi18n.h>

#include "base/ags-property.h"
#include "ui/execution/ags-lane.h"
#include "ui/execution/ags-span-paint.h"
#include "ui/widgets/ags-widget-util.h"
#include "ui/widgets/ags-wrap-box.h"

struct _AgsWaterfall
{
  GtkBox parent_instance;

  GtkSingleSelection *selection;

  GtkWidget *legend;
  AgsTimeScale *scale;
};

G_DEFINE_FINAL_TYPE (AgsWaterfall, ags_waterfall, GTK_TYPE_BOX)

static guint chosen_signal;

static void
set_up_item_cb (AgsWaterfall *self, GtkListItem *item)
{
  gtk_list_item_set_child (item, ags_lane_new (self->scale));
}

static void
bind_item_cb (AgsWaterfall *self, GtkListItem *item)
{
  ags_lane_set_bar (AGS_LANE (gtk_list_item_get_child (item)), gtk_list_item_get_item (item));
}

static void
unbind_item_cb (AgsWaterfall *self, GtkListItem *item)
{
  ags_lane_set_bar (AGS_LANE (gtk_list_item_get_child (item)), NULL);
}

static void
chosen_cb (AgsWaterfall *self)
{
  AgsBar *bar = gtk_single_selection_get_selected_item (self->selection);

  if (bar != NULL)
    g_signal_emit (self, chosen_signal, 0, bar->part);
}

static void
add_to_legend (AgsWaterfall *self, AgsSpanKind kind, gboolean is_quiet, const char *name)
{
  gtk_widget_set_parent (ags_span_legend_new (kind, is_quiet, name), self->legend);
}

static void
ags_waterfall_dispose (GObject *object)
{
  gtk_widget_dispose_template (GTK_WIDGET (object), AGS_TYPE_WATERFALL);
  g_clear_object (&AGS_WATERFALL (object)->scale);

  G_OBJECT_CLASS (ags_waterfall_parent_class)->dispose (object);
}

static void
ags_waterfall_class_init (AgsWaterfallClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ags_waterfall_dispose;

  chosen_signal = AGS_SIGNAL (klass, "chosen", 1, AGS_TYPE_PART);

  gtk_widget_class_set_css_name (widget_class, "waterfall");
  gtk_widget_class_set_template_from_resource (
      widget_class, "/org/example/AgentShell/execution/ags-waterfall.ui");
  gtk_widget_class_bind_template_child (widget_class, AgsWaterfall, selection);
  gtk_widget_class_bind_template_callback (widget_class, set_up_item_cb);
  gtk_widget_class_bind_template_callback (widget_class, bind_item_cb);
  gtk_widget_class_bind_template_callback (widget_class, unbind_item_cb);
  gtk_widget_class_bind_template_callback (widget_class, chosen_cb);
}

static void
ags_waterfall_init (AgsWaterfall *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));

  self->legend = ags_wrap_box_new ();
  gtk_widget_set_css_classes (self->legend, (const char *[]){ "legend", "caption", NULL });
  gtk_box_append (GTK_BOX (self), self->legend);
}

void
ags_waterfall_set_scale (AgsWaterfall *self, AgsTimeScale *scale)
{
  g_return_if_fail (self->scale == NULL);

  self->scale = g_object_ref (scale);
  gtk_box_prepend (GTK_BOX (self), ags_lane_new (scale));
}

void
ags_waterfall_set_trace (AgsWaterfall *self, AgsTrace *trace)
{
  gtk_single_selection_set_model (self->selection,
                                  trace != NULL ? G_LIST_MODEL (ags_trace_get_bars (trace)) : NULL);
  if (trace == NULL)
    return;

  ags_widget_remove_children (self->legend);
  if (!ags_trace_is_log (trace))
    add_to_legend (self, AGS_SPAN_WORK, TRUE, C_ ("event", "Model"));
  add_to_legend (self, AGS_SPAN_WORK, FALSE, ags_trace_is_log (trace) ? _ ("Task") : _ ("Tool"));
  add_to_legend (self, AGS_SPAN_AGENT, FALSE, _ ("Agent"));
  add_to_legend (self, AGS_SPAN_WAIT, FALSE, _ ("Waiting for you"));
  add_to_legend (self, AGS_SPAN_FAILED_WORK, FALSE, C_ ("bar", "Failed"));
  if (ags_trace_is_log (trace))
    add_to_legend (self, AGS_SPAN_BACKOFF, FALSE, _ ("Backoff"));
}
