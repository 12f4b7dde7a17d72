/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/composer/ags-usage-meter.h"

#include <glib/gi18n.h>

#include "ui/widgets/ags-compat.h"
#include "ui/widgets/ags-figures.h"
#include "ui/widgets/ags-widget-util.h"

#define NEARLY_FULL 0.8
#define RING_WIDTH 2.5

struct _AgsUsageMeter
{
  AdwBin parent_instance;

  GtkMenuButton *button;
  GtkWidget *ring;
  GtkLabel *label;

  /* In the popover, once that has been opened. */
  GtkLabel *context_label;
  GtkLabel *cost_label;

  AgsAgentSetup *setup;
  GSignalGroup *setup_signals;
  GBindingGroup *setup_bindings;
  AgsUsage usage;
  gboolean is_narrow;
};

G_DEFINE_FINAL_TYPE (AgsUsageMeter, ags_usage_meter, ADW_TYPE_BIN)

static double
get_fraction (const AgsUsage *usage)
{
  return usage->context_size > 0
             ? CLAMP ((double) usage->context_used / (double) usage->context_size, 0, 1)
             : 0;
}

static void
draw_ring (GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer user_data)
{
  AgsUsageMeter *self = user_data;
  GdkRGBA color = ags_compat_get_color (GTK_WIDGET (area), NULL);
  double radius = (MIN (width, height) - RING_WIDTH) / 2;

  cairo_translate (cr, width / 2.0, height / 2.0);
  cairo_rotate (cr, -G_PI / 2);
  cairo_set_line_width (cr, RING_WIDTH);
  gdk_cairo_set_source_rgba (cr, &color);
  cairo_arc (cr, 0, 0, radius, 0, 2 * G_PI * get_fraction (&self->usage));
  cairo_stroke (cr);

  color.alpha *= 0.25F;
  gdk_cairo_set_source_rgba (cr, &color);
  cairo_arc (cr, 0, 0, radius, 0, 2 * G_PI);
  cairo_stroke (cr);
}

static char *
summarize (const AgsUsage *usage)
{
  g_autofree char *cost = usage->cost > 0 ? ags_format_cost (usage->cost) : NULL;
  g_autofree char *context = NULL;

  if (usage->context_used <= 0)
    return g_strdup (cost != NULL ? cost : "");

  if (usage->context_size > 0)
    /* Translators: a percentage. */
    context = g_strdup_printf (_ ("%.0f%%"), 100 * get_fraction (usage));
  else
    context = ags_format_count (usage->context_used);

  return g_strjoin (" · ", context, cost, NULL);
}

static char *
describe_context (const AgsUsage *usage)
{
  g_autofree char *used = ags_format_count (usage->context_used);
  g_autofree char *size = ags_format_count (usage->context_size);

  if (usage->context_used <= 0)
    return NULL;
  if (usage->context_size <= 0)
    /* Translators: %s is a number. */
    return g_strdup_printf (_ ("Tokens in the context: %s"), used);

  /* Translators: both are numbers. */
  return g_strdup_printf (_ ("Tokens in the context: %1$s of %2$s"), used, size);
}

static void
update_popover (AgsUsageMeter *self)
{
  g_autofree char *context = describe_context (&self->usage);
  g_autofree char *amount = ags_format_cost (self->usage.cost);
  /* Translators: %s is an amount of money. */
  g_autofree char *cost = g_strdup_printf (_ ("Cost, with sub-agents: %s"), amount);

  ags_label_show_text (self->context_label, context);
  ags_label_show_text (self->cost_label, self->usage.cost > 0 ? cost : NULL);
}

static void
show_usage (AgsUsageMeter *self)
{
  const AgsUsage *usage = self->setup != NULL ? ags_agent_setup_get_usage (self->setup) : NULL;
  double fraction = get_fraction (&self->usage);
  g_autofree char *summary = NULL;

  self->usage = usage != NULL ? *usage : (AgsUsage){ 0 };
  summary = summarize (&self->usage);
  if (*summary == '\0')
    gtk_menu_button_popdown (self->button);

  gtk_widget_set_visible (GTK_WIDGET (self), *summary != '\0');
  gtk_widget_set_visible (self->ring, self->usage.context_used > 0 && self->usage.context_size > 0);
  ags_usage_meter_set_narrow (self, self->is_narrow);
  ags_widget_set_css_class (self->ring, "warning", get_fraction (&self->usage) >= NEARLY_FULL);
  if (fraction != get_fraction (&self->usage))
    gtk_widget_queue_draw (self->ring);

  if (!g_str_equal (summary, gtk_label_get_label (self->label)))
    {
      gtk_label_set_label (self->label, summary);
      gtk_accessible_update_property (GTK_ACCESSIBLE (self->button),
                                      GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, summary, -1);
    }
  if (self->context_label != NULL)
    update_popover (self);
}

static void
compact_cb (AgsUsageMeter *self)
{
  gtk_menu_button_popdown (self->button);
  ags_agent_setup_compact (self->setup);
  gtk_widget_activate_action (GTK_WIDGET (self), "chat.focus-composer", NULL);
}

static GtkLabel *
add_label (GtkWidget *box, const char *text, const char *css_class)
{
  GtkWidget *label = ags_wrapping_label_new (text, css_class);

  gtk_label_set_max_width_chars (GTK_LABEL (label), 38);
  gtk_box_append (GTK_BOX (box), label);
  return GTK_LABEL (label);
}

static GtkWidget *
create_popover (AgsUsageMeter *self)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 6);
  GtkWidget *compact_box, *compact_button;
  GtkLabel *note;

  gtk_widget_add_css_class (box, "usage");
  self->context_label = add_label (box, NULL, "numeric");
  self->cost_label = add_label (box, NULL, "numeric");

  compact_box = g_object_new (GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", 8,
                              "margin-top", 6, NULL);
  note = add_label (compact_box,
                    _ ("To make room, the agent can go on from a summary of the conversation."),
                    "caption");
  gtk_widget_add_css_class (GTK_WIDGET (note), "dim-label");
  /* Translators: a verb. The agent replaces its memory of the conversation with a summary. */
  compact_button = gtk_button_new_with_label (_ ("Compact"));
  g_signal_connect_swapped (compact_button, "clicked", G_CALLBACK (compact_cb), self);
  gtk_box_append (GTK_BOX (compact_box), compact_button);
  gtk_box_append (GTK_BOX (box), compact_box);
  g_binding_group_bind (self->setup_bindings, "compacts", compact_box, "visible",
                        G_BINDING_SYNC_CREATE);
  g_binding_group_bind (self->setup_bindings, "can-compact", compact_button, "sensitive",
                        G_BINDING_SYNC_CREATE);

  return g_object_new (GTK_TYPE_POPOVER, "child", box, NULL);
}

static void
prepare_popover (GtkMenuButton *button, gpointer user_data)
{
  AgsUsageMeter *self = user_data;

  if (self->context_label == NULL)
    gtk_menu_button_set_popover (button, create_popover (self));
  update_popover (self);
  ags_agent_setup_ask_again (self->setup);
}

static void
ags_usage_meter_dispose (GObject *object)
{
  AgsUsageMeter *self = AGS_USAGE_METER (object);

  g_clear_object (&self->setup_signals);
  g_clear_object (&self->setup_bindings);
  g_clear_object (&self->setup);

  G_OBJECT_CLASS (ags_usage_meter_parent_class)->dispose (object);
}

static void
ags_usage_meter_class_init (AgsUsageMeterClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = ags_usage_meter_dispose;
}

static void
ags_usage_meter_init (AgsUsageMeter *self)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6);

  self->ring =
      g_object_new (GTK_TYPE_DRAWING_AREA, "accessible-role", GTK_ACCESSIBLE_ROLE_PRESENTATION,
                    "content-width", 14, "content-height", 14, NULL);
  gtk_drawing_area_set_draw_func (GTK_DRAWING_AREA (self->ring), draw_ring, self, NULL);
  self->label = GTK_LABEL (gtk_label_new (NULL));
  gtk_widget_add_css_class (GTK_WIDGET (self->label), "numeric");
  gtk_box_append (GTK_BOX (box), self->ring);
  gtk_box_append (GTK_BOX (box), GTK_WIDGET (self->label));

  self->button = g_object_new (GTK_TYPE_MENU_BUTTON, "child", box, "direction", GTK_ARROW_UP,
                               "has-frame", FALSE, "tooltip-text", _ ("Usage"), NULL);
  ags_widget_set_accessible_label (GTK_WIDGET (self->button), _ ("Usage"));
  gtk_menu_button_set_create_popup_func (self->button, prepare_popover, self, NULL);
  adw_bin_set_child (ADW_BIN (self), GTK_WIDGET (self->button));
  gtk_widget_add_css_class (GTK_WIDGET (self), "quiet");
  gtk_widget_set_visible (GTK_WIDGET (self), FALSE);

  self->setup_bindings = g_binding_group_new ();
  self->setup_signals = g_signal_group_new (AGS_TYPE_AGENT_SETUP);
  g_signal_group_connect_swapped (self->setup_signals, "notify::usage", G_CALLBACK (show_usage),
                                  self);
}

void
ags_usage_meter_set_setup (AgsUsageMeter *self, AgsAgentSetup *setup)
{
  g_signal_group_set_target (self->setup_signals, setup);
  g_binding_group_set_source (self->setup_bindings, setup);
  g_set_object (&self->setup, setup);
  gtk_menu_button_popdown (self->button);
  show_usage (self);
}

void
ags_usage_meter_set_narrow (AgsUsageMeter *self, gboolean is_narrow)
{
  self->is_narrow = is_narrow;
  gtk_widget_set_visible (GTK_WIDGET (self->label),
                          !is_narrow || !gtk_widget_get_visible (self->ring));
}
