/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/ags-preferences.h"

#include "ui/ags-background.h"
#include "ui/widgets/ags-compat.h"

struct _AgsPreferences
{
  AdwPreferencesPage parent_instance;

  GtkWidget *background;
  GtkSwitch *reconnect;
  GtkAdjustment *first_wait;
  GtkAdjustment *longest_wait;
  GtkAdjustment *retries;
};

G_DEFINE_FINAL_TYPE (AgsPreferences, ags_preferences, ADW_TYPE_PREFERENCES_PAGE)

/* A first wait above the longest would have no effect, so each pushes the other along. */
static void
wait_changed_cb (AgsPreferences *self, GtkAdjustment *changed)
{
  if (gtk_adjustment_get_value (self->first_wait) > gtk_adjustment_get_value (self->longest_wait))
    gtk_adjustment_set_value (changed == self->first_wait ? self->longest_wait : self->first_wait,
                              gtk_adjustment_get_value (changed));
}

/* Whole seconds need no decimals. */
static gboolean
format_wait_cb (GtkSpinButton *button)
{
  g_autofree char *text = g_strdup_printf ("%g", gtk_spin_button_get_value (button));

  gtk_editable_set_text (GTK_EDITABLE (button), text);
  return TRUE;
}

static void
ags_preferences_class_init (AgsPreferencesClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/example/AgentShell/ags-preferences.ui");
  gtk_widget_class_bind_template_child (widget_class, AgsPreferences, background);
  gtk_widget_class_bind_template_child (widget_class, AgsPreferences, reconnect);
  gtk_widget_class_bind_template_child (widget_class, AgsPreferences, first_wait);
  gtk_widget_class_bind_template_child (widget_class, AgsPreferences, longest_wait);
  gtk_widget_class_bind_template_child (widget_class, AgsPreferences, retries);
  gtk_widget_class_bind_template_callback (widget_class, wait_changed_cb);
  gtk_widget_class_bind_template_callback (widget_class, format_wait_cb);
}

static void
ags_preferences_init (AgsPreferences *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

/* Our prefix need not be among the XDG data directories. */
GSettings *
ags_preferences_open (void)
{
  GSettingsSchemaSource *system = g_settings_schema_source_get_default ();
  g_autoptr (GSettingsSchemaSource) installed =
      g_settings_schema_source_new_from_directory (SCHEMADIR, system, TRUE, NULL);
  GSettingsSchemaSource *source = installed != NULL ? installed : system;
  g_autoptr (GSettingsSchema) schema =
      source != NULL ? g_settings_schema_source_lookup (source, APP_ID, TRUE) : NULL;

  return schema != NULL ? g_settings_new_full (schema, NULL, NULL) : NULL;
}

void
ags_preferences_bind (GSettings *settings, AgsPolicy *policy)
{
  static const char *const keys[] = { "reconnect", "first-wait", "longest-wait", "retries" };

  for (gsize i = 0; i < G_N_ELEMENTS (keys); i++)
    g_settings_bind (settings, keys[i], policy, keys[i], G_SETTINGS_BIND_DEFAULT);
}

static gboolean
get_variant (GValue *value, GVariant *variant, gpointer user_data)
{
  g_value_set_variant (value, variant);
  return TRUE;
}

static GVariant *
set_variant (const GValue *value, const GVariantType *type, gpointer user_data)
{
  return g_value_dup_variant (value);
}

void
ags_preferences_bind_defaults (GSettings *settings, AgsDefaults *defaults)
{
  g_settings_bind_with_mapping (settings, "project-defaults", defaults, "projects",
                                G_SETTINGS_BIND_DEFAULT, get_variant, set_variant, NULL, NULL);
}

void
ags_preferences_present (GtkWidget *parent, GSettings *settings, AgsPolicy *policy)
{
  AgsPreferences *self = g_object_new (AGS_TYPE_PREFERENCES, NULL);
  GBindingFlags shared = G_BINDING_SYNC_CREATE | G_BINDING_BIDIRECTIONAL;

  gtk_widget_set_sensitive (self->background, settings != NULL);
  if (settings != NULL)
    g_settings_bind (settings, AGS_BACKGROUND_KEY, self->background, "active",
                     G_SETTINGS_BIND_DEFAULT);

  g_object_bind_property (policy, "reconnect", self->reconnect, "active", shared);
  g_object_bind_property (policy, "longest-wait", self->longest_wait, "value", shared);
  g_object_bind_property (policy, "first-wait", self->first_wait, "value", shared);
  g_object_bind_property (policy, "retries", self->retries, "value", shared);
  ags_compat_show_preferences (parent, ADW_PREFERENCES_PAGE (self));
}
