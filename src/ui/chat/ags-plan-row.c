/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/chat/ags-plan-row.h"

#include <glib/gi18n.h>

#include "ui/widgets/ags-text.h"
#include "ui/widgets/ags-widget-util.h"

#define MAX_STEPS 100
#define MAX_STEP_BYTES 500

static const struct
{
  const char *css_class;
  const char *icon;
  const char *name;
} looks[] = {
  [AGS_STEP_PENDING] = { "pending", "ags-step-pending-symbolic", N_ ("To do") },
  [AGS_STEP_ACTIVE] = { "active", "ags-step-active-symbolic", N_ ("In progress") },
  [AGS_STEP_DONE] = { "done", "ags-step-done-symbolic", N_ ("Done") },
  [AGS_STEP_DROPPED] = { "dropped", "ags-step-dropped-symbolic", N_ ("Dropped") },
};

struct _AgsPlanRow
{
  GtkBox parent_instance;

  AgsRow *row;
};

G_DEFINE_FINAL_TYPE (AgsPlanRow, ags_plan_row, GTK_TYPE_BOX)

static GtkWidget *
create_step (const char *text, AgsStepState state)
{
  g_autofree char *shown = ags_text_shorten (text, MAX_STEP_BYTES, 4);
  GtkWidget *step = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 10);
  GtkWidget *icon = gtk_image_new_from_icon_name (looks[state].icon);

  gtk_widget_set_valign (icon, GTK_ALIGN_START);
  ags_widget_set_accessible_label (icon, _ (looks[state].name));
  gtk_widget_add_css_class (step, "plan-step");
  gtk_widget_add_css_class (step, looks[state].css_class);
  gtk_box_append (GTK_BOX (step), icon);
  gtk_box_append (GTK_BOX (step), ags_wrapping_label_new (shown, NULL));
  return step;
}

static void
update (AgsPlanRow *self)
{
  GVariant *steps = ags_part_get_record (ags_row_get_subject (self->row))->details;
  g_autofree char *heading = ags_plan_describe (steps);

  ags_widget_remove_children (GTK_WIDGET (self));
  gtk_box_append (GTK_BOX (self), ags_wrapping_label_new (heading, "caption-heading"));
  ags_plan_list_steps (steps, GTK_BOX (self));
}

static void
ags_plan_row_dispose (GObject *object)
{
  g_clear_object (&AGS_PLAN_ROW (object)->row);

  G_OBJECT_CLASS (ags_plan_row_parent_class)->dispose (object);
}

static void
ags_plan_row_class_init (AgsPlanRowClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = ags_plan_row_dispose;

  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (klass), "planrow");
}

static void
ags_plan_row_init (AgsPlanRow *self)
{
}

GtkWidget *
ags_plan_row_new (AgsRow *row)
{
  AgsPlanRow *self =
      g_object_new (AGS_TYPE_PLAN_ROW, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", 7, NULL);

  self->row = ags_row_watch (row, G_CALLBACK (update), self);
  update (self);
  return GTK_WIDGET (self);
}

char *
ags_plan_describe (GVariant *steps)
{
  guint n_steps = 0, n_done = 0;
  GVariantIter iter;
  guint32 state;

  g_variant_iter_init (&iter, steps);
  while (g_variant_iter_next (&iter, "(&su)", NULL, &state))
    {
      n_steps += state != AGS_STEP_DROPPED;
      n_done += state == AGS_STEP_DONE;
    }

  return g_strdup_printf (_ ("Plan · %u of %u done"), n_done, n_steps);
}

void
ags_plan_list_steps (GVariant *steps, GtkBox *box)
{
  GVariantIter iter;
  const char *text;
  guint32 state;

  g_variant_iter_init (&iter, steps);
  for (guint i = 0; i < MAX_STEPS && g_variant_iter_next (&iter, "(&su)", &text, &state); i++)
    gtk_box_append (box,
                    create_step (text, state < G_N_ELEMENTS (looks) ? state : AGS_STEP_PENDING));
}
