/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/setup/ags-options.h"

#include "base/ags-property.h"

struct _AgsOptions
{
  AdwBin parent_instance;

  GtkListBox *list;
  GSimpleAction *choice; /* its state is the value, or "" */
};

G_DEFINE_FINAL_TYPE (AgsOptions, ags_options, ADW_TYPE_BIN)

static void
state_changed_cb (AgsOptions *self)
{
  g_object_notify (G_OBJECT (self), "chosen");
}

static void
ags_options_finalize (GObject *object)
{
  g_object_unref (AGS_OPTIONS (object)->choice);

  G_OBJECT_CLASS (ags_options_parent_class)->finalize (object);
}

static void
ags_options_class_init (AgsOptionsClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_options_finalize;

  AGS_PROPERTY (klass, "chosen", G_TYPE_STRING, ags_options_get_chosen);
}

static void
ags_options_init (AgsOptions *self)
{
  g_autoptr (GSimpleActionGroup) actions = g_simple_action_group_new ();

  self->choice =
      g_simple_action_new_stateful ("choose", G_VARIANT_TYPE_STRING, g_variant_new_string (""));
  AGS_WATCH (self, self->choice, "notify::state", state_changed_cb);
  g_action_map_add_action (G_ACTION_MAP (actions), G_ACTION (self->choice));
  gtk_widget_insert_action_group (GTK_WIDGET (self), "options", G_ACTION_GROUP (actions));

  ags_options_clear (self);
}

void
ags_options_add_row (AgsOptions *self, const char *value, const char *title, AdwActionRow *row)
{
  g_autofree char *markup = g_markup_escape_text (title, -1);
  GtkWidget *radio = g_object_new (GTK_TYPE_CHECK_BUTTON, "valign", GTK_ALIGN_CENTER, NULL);

  g_object_set (row, "title", markup, "title-lines", 1, NULL);
  adw_action_row_add_prefix (row, radio);
  gtk_list_box_append (self->list, GTK_WIDGET (row));
  gtk_widget_set_visible (GTK_WIDGET (self), TRUE);

  gtk_actionable_set_action_target (GTK_ACTIONABLE (radio), "s", value);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (radio), "options.choose");
  adw_action_row_set_activatable_widget (row, radio);
}

void
ags_options_add (AgsOptions *self, const char *value, const char *title, const char *subtitle)
{
  g_autofree char *markup = g_markup_escape_text (subtitle != NULL ? subtitle : "", -1);

  ags_options_add_row (
      self, value, title,
      g_object_new (ADW_TYPE_ACTION_ROW, "subtitle", markup, "subtitle-lines", 2, NULL));
}

void
ags_options_clear (AgsOptions *self)
{
  self->list = g_object_new (GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE, NULL);
  gtk_widget_add_css_class (GTK_WIDGET (self->list), "boxed-list");
  adw_bin_set_child (ADW_BIN (self), GTK_WIDGET (self->list));
  gtk_widget_set_visible (GTK_WIDGET (self), FALSE);
  ags_options_choose (self, NULL);
}

const char *
ags_options_get_chosen (AgsOptions *self)
{
  g_autoptr (GVariant) state = g_action_get_state (G_ACTION (self->choice));
  const char *value = g_variant_get_string (state, NULL);

  return *value != '\0' ? value : NULL;
}

void
ags_options_choose (AgsOptions *self, const char *value)
{
  g_simple_action_set_state (self->choice, g_variant_new_string (value != NULL ? value : ""));
}
