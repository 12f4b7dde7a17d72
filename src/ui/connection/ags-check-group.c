/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/connection/ags-check-group.h"

#include <glib/gi18n.h>

#include "base/ags-property.h"
#include "sync/ags-wording.h"
#include "ui/widgets/ags-compat.h"
#include "ui/widgets/ags-widget-util.h"

static const struct
{
  const char *icon;
  const char *style;
} looks[] = {
  [AGS_VERDICT_NOT_REACHED] = { "ags-step-pending-symbolic", "dim-label" },
  [AGS_VERDICT_RUNNING] = { "ags-step-pending-symbolic", "dim-label" },
  [AGS_VERDICT_PASSED] = { "ags-step-done-symbolic", "success" },
  [AGS_VERDICT_SKIPPED] = { "ags-step-dropped-symbolic", "dim-label" },
  [AGS_VERDICT_UNTESTED] = { "ags-info-symbolic", "dim-label" },
  [AGS_VERDICT_FAILED] = { "dialog-warning-symbolic", "error" },
};

typedef struct
{
  AdwActionRow *row;
  GtkWidget *icon;
  GtkWidget *spinner;
} StepRow;

struct _AgsCheckGroup
{
  AdwPreferencesGroup parent_instance;

  GtkWidget *outcome_box;
  GtkListBox *list;
  StepRow steps[AGS_CHECK_N_STEPS];

  AgsConnection *connection;
  AgsCheck *check;
};

G_DEFINE_FINAL_TYPE (AgsCheckGroup, ags_check_group, ADW_TYPE_PREFERENCES_GROUP)

static void
show_finding (StepRow *step, const AgsFinding *finding)
{
  gboolean is_running = finding->verdict == AGS_VERDICT_RUNNING;
  g_autofree char *spoken =
      g_strjoin ("\n", ags_describe_verdict (finding->verdict), finding->detail, NULL);

  gtk_widget_set_visible (GTK_WIDGET (step->row), finding->title != NULL);
  if (finding->title == NULL)
    return;

  adw_preferences_row_set_title (ADW_PREFERENCES_ROW (step->row), finding->title);
  adw_action_row_set_subtitle (step->row, finding->detail != NULL ? finding->detail : "");
  /* Being described by its subtitle would hide the verdict, which is only an icon. */
  gtk_accessible_reset_relation (GTK_ACCESSIBLE (step->row), GTK_ACCESSIBLE_RELATION_DESCRIBED_BY);
  gtk_accessible_update_property (GTK_ACCESSIBLE (step->row), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                  spoken, -1);
  gtk_widget_set_sensitive (GTK_WIDGET (step->row), finding->verdict != AGS_VERDICT_NOT_REACHED);

  gtk_image_set_from_icon_name (GTK_IMAGE (step->icon), looks[finding->verdict].icon);
  gtk_widget_set_css_classes (step->icon, (const char *[]){ looks[finding->verdict].style, NULL });
  gtk_widget_set_visible (step->icon, !is_running);
  g_object_set (step->spinner, "visible", is_running, "spinning", is_running, NULL);
}

static void
update (AgsCheckGroup *self)
{
  const char *outcome = ags_check_get_outcome (self->check);

  for (guint i = 0; i < AGS_CHECK_N_STEPS; i++)
    show_finding (&self->steps[i], ags_check_get_finding (self->check, i));

  gtk_widget_set_visible (GTK_WIDGET (self->list), TRUE);
  gtk_widget_set_visible (self->outcome_box, TRUE);

  if (outcome != NULL)
    ags_compat_announce (GTK_WIDGET (self), outcome);
}

static char *
name_outcome_cb (AgsCheckGroup *self, const char *outcome)
{
  return g_strdup (outcome ?: _ ("Checking…"));
}

/* Only a failure has a remedy. */
static GStrv
style_outcome_cb (AgsCheckGroup *self, const char *remedy)
{
  return g_strsplit (remedy != NULL ? "vertical check-outcome failed" : "vertical check-outcome",
                     " ", -1);
}

static void
drop_check (AgsCheckGroup *self)
{
  AGS_NOTIFY_ON_RETURN (self);

  if (self->check == NULL)
    return;

  g_signal_handlers_disconnect_by_data (self->check, self);
  ags_check_cancel (self->check);
  g_clear_object (&self->check);
}

static void
check_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  AgsCheckGroup *self = AGS_CHECK_GROUP (widget);

  drop_check (self);
  self->check = g_object_ref (ags_connection_check (self->connection));
  g_signal_connect_swapped (self->check, "notify::progress", G_CALLBACK (update), self);
  g_object_notify (G_OBJECT (self), "check");
  update (self);
}

static void
ags_check_group_unrealize (GtkWidget *widget)
{
  drop_check (AGS_CHECK_GROUP (widget));

  GTK_WIDGET_CLASS (ags_check_group_parent_class)->unrealize (widget);
}

static void
ags_check_group_finalize (GObject *object)
{
  g_clear_object (&AGS_CHECK_GROUP (object)->connection);

  G_OBJECT_CLASS (ags_check_group_parent_class)->finalize (object);
}

static void
ags_check_group_class_init (AgsCheckGroupClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ags_check_group_finalize;
  widget_class->unrealize = ags_check_group_unrealize;

  AGS_FIELD_PROPERTY (klass, "check", AGS_TYPE_CHECK, AgsCheckGroup, check);

  gtk_widget_class_install_action (widget_class, "check.run", NULL, check_action);
  gtk_widget_class_set_template_from_resource (
      widget_class, "/org/example/AgentShell/connection/ags-check-group.ui");
  gtk_widget_class_bind_template_child (widget_class, AgsCheckGroup, outcome_box);
  gtk_widget_class_bind_template_child (widget_class, AgsCheckGroup, list);
  gtk_widget_class_bind_template_callback (widget_class, name_outcome_cb);
  gtk_widget_class_bind_template_callback (widget_class, style_outcome_cb);
  gtk_widget_class_bind_template_callback (widget_class, ags_has_text_cb);
}

static void
ags_check_group_init (AgsCheckGroup *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));

  for (guint i = 0; i < AGS_CHECK_N_STEPS; i++)
    {
      StepRow *step = &self->steps[i];

      step->row = g_object_new (ADW_TYPE_ACTION_ROW, "use-markup", FALSE, NULL);
      step->icon = ags_decorative_icon_new (NULL);
      step->spinner = gtk_spinner_new ();
      adw_action_row_add_prefix (step->row, step->icon);
      adw_action_row_add_prefix (step->row, step->spinner);
      gtk_list_box_append (self->list, GTK_WIDGET (step->row));
    }
}

void
ags_check_group_set_connection (AgsCheckGroup *self, AgsConnection *connection)
{
  g_set_object (&self->connection, connection);
}
