/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/chat/ags-plan-strip.h"

#include "base/ags-property.h"
#include "model/ags-execution.h"
#include "ui/chat/ags-plan-row.h"
#include "ui/widgets/ags-text.h"
#include "ui/widgets/ags-widget-util.h"

#define MAX_STEP_BYTES 240
#define MAX_LIST_HEIGHT 200

struct _AgsPlanStrip
{
  GtkBox parent_instance;

  /* These are built for the first plan. */
  GtkWidget *button;
  GtkLabel *progress;
  GtkLabel *current;
  GtkImage *arrow;
  GtkWidget *window;
  GtkWidget *list;

  AgsExecution *turn;
  AgsPart *plan;
  gboolean is_open;
};

G_DEFINE_FINAL_TYPE (AgsPlanStrip, ags_plan_strip, GTK_TYPE_BOX)

static GVariant *
get_steps (AgsPlanStrip *self)
{
  GVariant *steps = self->plan != NULL ? ags_part_get_record (self->plan)->details : NULL;

  return steps != NULL && g_variant_is_of_type (steps, AGS_PLAN_TYPE)
                 && g_variant_n_children (steps) > 0
             ? steps
             : NULL;
}

static const char *
find_step (GVariant *steps, AgsStepState wanted)
{
  GVariantIter iter;
  const char *text;
  guint32 state;

  g_variant_iter_init (&iter, steps);
  while (g_variant_iter_next (&iter, "(&su)", &text, &state))
    if (state == wanted)
      return text;

  return NULL;
}

static GtkSizeRequestMode
get_window_request_mode (GtkWidget *window)
{
  return GTK_SIZE_REQUEST_HEIGHT_FOR_WIDTH;
}

/* A scrolled window would ask for the height of steps that do not wrap. */
static void
measure_window (GtkWidget *window, GtkOrientation orientation, int for_size, int *minimum,
                int *natural, int *minimum_baseline, int *natural_baseline)
{
  AgsPlanStrip *self = AGS_PLAN_STRIP (gtk_widget_get_parent (window));

  gtk_widget_measure (gtk_widget_get_first_child (window), orientation, -1, minimum, natural, NULL,
                      NULL);
  if (orientation == GTK_ORIENTATION_HORIZONTAL)
    return;

  gtk_widget_measure (self->list, orientation, for_size, NULL, natural, NULL, NULL);
  *natural = MAX (*minimum, MIN (*natural, MAX_LIST_HEIGHT));
}

static void
allocate_window (GtkWidget *window, int width, int height, int baseline)
{
  gtk_widget_allocate (gtk_widget_get_first_child (window), width, height, baseline, NULL);
}

static void
build (AgsPlanStrip *self)
{
  GtkWidget *line = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 10);

  self->progress = GTK_LABEL (gtk_label_new (NULL));
  gtk_widget_add_css_class (GTK_WIDGET (self->progress), "progress");
  self->current = g_object_new (GTK_TYPE_LABEL, "ellipsize", PANGO_ELLIPSIZE_END,
                                "single-line-mode", TRUE, NULL);
  self->arrow = GTK_IMAGE (ags_decorative_icon_new (NULL));
  g_object_set (self->arrow, "hexpand", TRUE, "halign", GTK_ALIGN_END, NULL);
  gtk_box_append (GTK_BOX (line), GTK_WIDGET (self->progress));
  gtk_box_append (GTK_BOX (line), GTK_WIDGET (self->current));
  gtk_box_append (GTK_BOX (line), GTK_WIDGET (self->arrow));
  self->button = g_object_new (GTK_TYPE_BUTTON, "child", line, "has-frame", FALSE, "focus-on-click",
                               FALSE, "action-name", "plan.toggle", NULL);
  gtk_box_append (GTK_BOX (self), self->button);

  self->list = gtk_box_new (GTK_ORIENTATION_VERTICAL, 7);
  self->window = adw_bin_new ();
  adw_bin_set_child (ADW_BIN (self->window),
                     g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", self->list,
                                   "hscrollbar-policy", GTK_POLICY_NEVER, NULL));
  gtk_widget_set_layout_manager (
      self->window,
      gtk_custom_layout_new (get_window_request_mode, measure_window, allocate_window));
  gtk_box_append (GTK_BOX (self), self->window);
}

static void
show_steps (AgsPlanStrip *self, GVariant *steps)
{
  const char *step = find_step (steps, AGS_STEP_ACTIVE) ?: find_step (steps, AGS_STEP_PENDING);
  g_autofree char *progress = ags_plan_describe (steps);
  /* While it is open, the list says which. */
  g_autofree char *current =
      step != NULL && !self->is_open ? ags_text_shorten (step, MAX_STEP_BYTES, 1) : NULL;
  g_autofree char *name = g_strjoin (" · ", progress, current, NULL);

  ags_label_show_text (self->progress, progress);
  ags_label_show_text (self->current, current);
  ags_widget_set_accessible_label (self->button, name);
  gtk_image_set_from_icon_name (self->arrow,
                                self->is_open ? "pan-down-symbolic" : "pan-up-symbolic");
  gtk_accessible_update_state (GTK_ACCESSIBLE (self->button), GTK_ACCESSIBLE_STATE_EXPANDED,
                               self->is_open, -1);

  ags_widget_remove_children (self->list);
  if (self->is_open)
    ags_plan_list_steps (steps, GTK_BOX (self->list));
  gtk_widget_set_visible (self->window, self->is_open);
}

static void
update (AgsPlanStrip *self)
{
  GtkWidget *widget = GTK_WIDGET (self);
  GVariant *steps = get_steps (self);

  if (steps != NULL && self->button == NULL)
    build (self);

  if (steps != NULL)
    show_steps (self, steps);
  else if (gtk_widget_get_focus_child (widget) != NULL)
    gtk_widget_activate_action (widget, "chat.focus-composer", NULL);

  gtk_widget_set_visible (widget, steps != NULL);
}

static void
set_plan (AgsPlanStrip *self, AgsPart *plan)
{
  if (self->plan == plan)
    return;

  if (self->plan != NULL)
    g_signal_handlers_disconnect_by_data (self->plan, self);
  g_set_object (&self->plan, plan);
  if (plan != NULL)
    AGS_WATCH (self, plan, "changed", update);
  update (self);
}

static void
parts_changed_cb (AgsPlanStrip *self, guint position, guint n_removed, guint n_added)
{
  AgsKeyedList *parts = ags_execution_get_parts (self->turn);
  AgsPart *plan = self->plan;

  if (plan != NULL && ags_keyed_list_lookup (parts, ags_part_get_id (plan)) != plan)
    plan = NULL;
  for (guint i = position; i < position + n_added; i++)
    if (ags_part_get_record (ags_keyed_list_get (parts, i))->kind == AGS_PART_PLAN)
      plan = ags_keyed_list_get (parts, i);

  set_plan (self, plan);
}

static void
set_turn (AgsPlanStrip *self, AgsExecution *turn)
{
  if (self->turn == turn)
    return;

  if (self->turn != NULL)
    g_signal_handlers_disconnect_by_data (ags_execution_get_parts (self->turn), self);
  g_set_object (&self->turn, turn);
  set_plan (self, NULL);
  if (turn == NULL)
    return;

  AGS_WATCH (self, ags_execution_get_parts (turn), "items-changed", parts_changed_cb);
  parts_changed_cb (self, 0, 0, ags_keyed_list_get_size (ags_execution_get_parts (turn)));
}

static void
toggle_action (GtkWidget *widget, const char *action, GVariant *parameter)
{
  AgsPlanStrip *self = AGS_PLAN_STRIP (widget);

  self->is_open = !self->is_open;
  update (self);
}

static void
ags_plan_strip_dispose (GObject *object)
{
  set_turn (AGS_PLAN_STRIP (object), NULL);

  G_OBJECT_CLASS (ags_plan_strip_parent_class)->dispose (object);
}

static void
ags_plan_strip_class_init (AgsPlanStripClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ags_plan_strip_dispose;

  AGS_INPUT_PROPERTY (klass, "turn", AGS_TYPE_EXECUTION, set_turn);
  gtk_widget_class_install_action (widget_class, "plan.toggle", NULL, toggle_action);
  gtk_widget_class_set_css_name (widget_class, "planstrip");
}

static void
ags_plan_strip_init (AgsPlanStrip *self)
{
  g_object_set (self, "orientation", GTK_ORIENTATION_VERTICAL, "visible", FALSE, NULL);
}
