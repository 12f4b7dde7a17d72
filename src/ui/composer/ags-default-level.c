/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/composer/ags-default-level.h"

#include <glib/gi18n.h>

#include "base/ags-property.h"
#include "ui/composer/ags-option.h"
#include "ui/widgets/ags-widget-util.h"

#define LABEL_WIDTH_CHARS 32

struct _AgsDefaultLevel
{
  GtkBox parent_instance;

  AgsAgentSetup *setup;
  AgsPreset *preset;
  GtkWidget *present; /* the check button of the session’s own level */
  GtkWidget *other;   /* and of the default, while that is another */
  gboolean is_updating;
};

G_DEFINE_FINAL_TYPE (AgsDefaultLevel, ags_default_level, GTK_TYPE_BOX)

static void
show_level (GtkWidget *button, const char *name, gboolean is_default)
{
  /* Translators: %s is a level of asking, such as “Ask Before Acting”. */
  g_autofree char *text = g_strdup_printf (_ ("Start this project’s new sessions with “%s”"), name);

  gtk_label_set_label (GTK_LABEL (gtk_check_button_get_child (GTK_CHECK_BUTTON (button))), text);
  ags_widget_set_accessible_label (button, text);
  gtk_check_button_set_active (GTK_CHECK_BUTTON (button), is_default);
}

static void
update (AgsDefaultLevel *self)
{
  g_auto (AgsOption) option = ags_option_find (self->setup, AGS_OPTION_ASKING);
  const char *level = ags_preset_get_level (self->preset);
  gboolean is_default = g_strcmp0 (level, option.value) == 0;
  gboolean has_other = level != NULL && !is_default;
  /* With no default, they start with that one anyway. */
  gboolean offers_present =
      is_default || g_strcmp0 (option.value, ags_agent_setup_get_strict_level (self->setup)) != 0;
  gboolean is_shown = *option.value != '\0' && (offers_present || has_other);
  GtkWidget *focus = gtk_widget_get_focus_child (GTK_WIDGET (self));

  if (focus != NULL && !(focus == self->other ? has_other : offers_present))
    gtk_widget_child_focus (gtk_widget_get_parent (GTK_WIDGET (self)), GTK_DIR_TAB_BACKWARD);
  gtk_widget_set_visible (GTK_WIDGET (self), is_shown);
  if (!is_shown)
    return;

  self->is_updating = TRUE;
  show_level (self->present, option.label, is_default);
  if (has_other)
    show_level (self->other, ags_option_get_label (&option, level), TRUE);
  gtk_widget_set_visible (self->present, offers_present);
  gtk_widget_set_visible (self->other, has_other);
  self->is_updating = FALSE;
}

static void
toggled_cb (AgsDefaultLevel *self, GtkCheckButton *button)
{
  g_auto (AgsOption) option = ags_option_find (self->setup, AGS_OPTION_ASKING);

  if (!self->is_updating)
    ags_preset_set_level (self->preset, gtk_check_button_get_active (button) ? option.value : NULL);
}

static GtkWidget *
add_check_button (AgsDefaultLevel *self)
{
  GtkWidget *label = ags_wrapping_label_new (NULL, "caption");
  GtkWidget *button = g_object_new (GTK_TYPE_CHECK_BUTTON, "child", label, NULL);

  g_object_set (label, "hexpand", TRUE, "width-chars", LABEL_WIDTH_CHARS, "max-width-chars",
                LABEL_WIDTH_CHARS, NULL);
  g_signal_connect_swapped (button, "toggled", G_CALLBACK (toggled_cb), self);
  gtk_box_append (GTK_BOX (self), button);
  return button;
}

static void
ags_default_level_finalize (GObject *object)
{
  g_object_unref (AGS_DEFAULT_LEVEL (object)->setup);

  G_OBJECT_CLASS (ags_default_level_parent_class)->finalize (object);
}

static void
ags_default_level_class_init (AgsDefaultLevelClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_default_level_finalize;
  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (klass), "defaultlevel");
}

static void
ags_default_level_init (AgsDefaultLevel *self)
{
  self->other = add_check_button (self);
  self->present = add_check_button (self);
}

GtkWidget *
ags_default_level_new (AgsAgentSetup *setup)
{
  AgsDefaultLevel *self =
      g_object_new (AGS_TYPE_DEFAULT_LEVEL, "orientation", GTK_ORIENTATION_VERTICAL, NULL);

  self->setup = g_object_ref (setup);
  self->preset = ags_agent_setup_get_preset (setup);
  AGS_WATCH (self, setup, "notify", update);
  AGS_WATCH (self, self->preset, "notify::level", update);
  update (self);
  return GTK_WIDGET (self);
}
