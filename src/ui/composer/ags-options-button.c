/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/composer/ags-options-button.h"

#include <glib/gi18n.h>

#include "base/ags-util.h"
#include "ui/composer/ags-option.h"
#include "ui/composer/ags-options-popover.h"
#include "ui/widgets/ags-widget-util.h"

struct _AgsOptionsButton
{
  AdwBin parent_instance;

  GtkMenuButton *button;
  GtkLabel *button_label;
  GtkLabel *plain_label; /* in its place, while there is nothing to choose */

  AgsConversation *conversation;
  GSignalGroup *setup_signals;
  GSignalGroup *permissions_signals;
};

G_DEFINE_FINAL_TYPE (AgsOptionsButton, ags_options_button, ADW_TYPE_BIN)

/* For want of a list that names it. */
static const char *
get_model (AgsAgentSetup *setup)
{
  const AgsSetup *description = ags_agent_setup_get_description (setup);
  const char *chosen = ags_agent_setup_get_option (setup, AGS_OPTION_MODEL);

  if (!ags_is_empty (chosen))
    return chosen;
  if (description != NULL)
    return description->model != NULL ? description->model : _ ("No model");

  return ags_agent_setup_get_model (setup) ?: "";
}

/* An agent may have many, and “Off” or “Default” would not say of which. */
static void
append_extra (GString *summary, const AgsOption *option)
{
  if (!g_strv_contains ((const char *[]){ "default", "false", "off", NULL }, option->value))
    g_string_append_printf (summary, " · %s",
                            g_str_equal (option->value, "true") ? option->title : option->label);
}

static char *
summarize (AgsAgentSetup *setup, GVariant *grants)
{
  GString *summary = g_string_new (NULL);
  const char *model = get_model (setup);
  guint n_grants = grants != NULL ? g_variant_n_children (grants) : 0;

  for (gsize i = 0; i < ags_count_options (setup); i++)
    {
      g_auto (AgsOption) option = ags_option_get (setup, i);

      if (*option.label == '\0')
        continue;

      if (g_str_has_prefix (option.key, AGS_OPTION_EXTRA))
        append_extra (summary, &option);
      else if (!g_str_equal (option.key, AGS_OPTION_MODEL))
        g_string_append_printf (summary, " · %s", option.running_label ?: option.label);
      else if (ags_agent_setup_get_option (setup, option.key) != NULL)
        model = option.label;
    }

  if (n_grants > 0)
    {
      g_string_append (summary, " · ");
      g_string_append_printf (
          summary, ngettext ("%u always allowed", "%u always allowed", n_grants), n_grants);
    }

  return g_string_free (g_string_prepend (summary, model), FALSE);
}

static void
update (AgsOptionsButton *self)
{
  AgsAgentSetup *setup = ags_conversation_get_setup (self->conversation);
  AgsPermissions *permissions = ags_conversation_get_permissions (self->conversation);
  g_autofree char *summary = summarize (setup, ags_permissions_get_grants (permissions));
  gboolean has_options = ags_count_options (setup) > 0;

  gtk_widget_set_visible (GTK_WIDGET (self->button), has_options);
  gtk_widget_set_visible (GTK_WIDGET (self->plain_label), !has_options);
  if (g_str_equal (summary, gtk_label_get_label (self->plain_label)))
    return;

  gtk_label_set_label (self->plain_label, summary);
  gtk_label_set_label (self->button_label, summary);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->button),
                                  GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, summary, -1);
}

static void
closed_cb (AgsOptionsButton *self)
{
  gtk_widget_activate_action (GTK_WIDGET (self), "chat.focus-composer", NULL);
}

static void
create_popover (GtkMenuButton *button, gpointer user_data)
{
  AgsOptionsButton *self = user_data;
  GtkWidget *popover = ags_options_popover_new (self->conversation);

  g_signal_connect_object (popover, "closed", G_CALLBACK (closed_cb), self,
                           G_CONNECT_SWAPPED | G_CONNECT_AFTER);
  gtk_menu_button_set_popover (button, popover);
  ags_agent_setup_warm_up (ags_conversation_get_setup (self->conversation));
  ags_agent_setup_ask_again (ags_conversation_get_setup (self->conversation));
}

static GtkLabel *
create_label (void)
{
  return g_object_new (GTK_TYPE_LABEL, "single-line-mode", TRUE, "ellipsize", PANGO_ELLIPSIZE_END,
                       NULL);
}

static void
ags_options_button_dispose (GObject *object)
{
  AgsOptionsButton *self = AGS_OPTIONS_BUTTON (object);

  g_clear_object (&self->setup_signals);
  g_clear_object (&self->permissions_signals);
  g_clear_object (&self->conversation);

  G_OBJECT_CLASS (ags_options_button_parent_class)->dispose (object);
}

static void
ags_options_button_class_init (AgsOptionsButtonClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = ags_options_button_dispose;
}

static void
ags_options_button_init (AgsOptionsButton *self)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 0);

  self->plain_label = create_label ();
  self->button_label = create_label ();
  self->button = g_object_new (GTK_TYPE_MENU_BUTTON, "child", self->button_label,
                               "always-show-arrow", TRUE, "direction", GTK_ARROW_UP, "has-frame",
                               FALSE, "visible", FALSE, "tooltip-text", _ ("Options"), NULL);
  ags_widget_set_accessible_label (GTK_WIDGET (self->button), _ ("Options"));
  gtk_menu_button_set_create_popup_func (self->button, create_popover, self, NULL);

  gtk_box_append (GTK_BOX (box), GTK_WIDGET (self->plain_label));
  gtk_box_append (GTK_BOX (box), GTK_WIDGET (self->button));
  adw_bin_set_child (ADW_BIN (self), box);
  gtk_widget_add_css_class (GTK_WIDGET (self), "quiet");

  self->setup_signals = g_signal_group_new (AGS_TYPE_AGENT_SETUP);
  g_signal_group_connect_swapped (self->setup_signals, "notify", G_CALLBACK (update), self);
  self->permissions_signals = g_signal_group_new (AGS_TYPE_PERMISSIONS);
  g_signal_group_connect_swapped (self->permissions_signals, "notify::grants", G_CALLBACK (update),
                                  self);
}

void
ags_options_button_set_conversation (AgsOptionsButton *self, AgsConversation *conversation)
{
  g_signal_group_set_target (self->setup_signals,
                             conversation ? ags_conversation_get_setup (conversation) : NULL);
  g_signal_group_set_target (self->permissions_signals,
                             conversation ? ags_conversation_get_permissions (conversation) : NULL);
  g_set_object (&self->conversation, conversation);
  gtk_menu_button_set_popover (self->button, NULL);
  if (conversation != NULL)
    update (self);
}

gboolean
ags_options_button_open (AgsOptionsButton *self, const char *key)
{
  g_auto (AgsOption) option =
      ags_option_find (ags_conversation_get_setup (self->conversation), key);
  GtkPopover *popover = gtk_menu_button_get_popover (self->button);

  if (option.variant == NULL)
    return FALSE;

  if (popover == NULL || !gtk_widget_get_visible (GTK_WIDGET (popover)))
    gtk_menu_button_popup (self->button);
  ags_options_popover_go_to (AGS_OPTIONS_POPOVER (gtk_menu_button_get_popover (self->button)), key);
  return TRUE;
}
