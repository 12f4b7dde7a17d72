/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/composer/ags-grant-list.h"

#include <glib/gi18n.h>

#include "base/ags-property.h"
#include "ui/composer/ags-choice-list.h"
#include "ui/widgets/ags-text.h"
#include "ui/widgets/ags-tool-looks.h"
#include "ui/widgets/ags-widget-util.h"

#define MAX_BYTES 600
#define MAX_LINES 12

struct _AgsGrantList
{
  GtkBox parent_instance;

  AgsPermissions *permissions;
};

G_DEFINE_FINAL_TYPE (AgsGrantList, ags_grant_list, GTK_TYPE_BOX)

static void
revoke_action (GtkWidget *widget, const char *name, GVariant *grant)
{
  /* The button that has the focus is about to go. */
  if (gtk_widget_get_focus_child (widget) != NULL)
    {
      gtk_root_set_focus (gtk_widget_get_root (widget), NULL);
      gtk_widget_child_focus (gtk_widget_get_parent (widget), GTK_DIR_TAB_FORWARD);
    }
  ags_permissions_revoke (AGS_GRANT_LIST (widget)->permissions, grant);
}

static char *
describe (GVariant *grant, AgsTool *tool)
{
  const char *name, *subject, *folder;
  g_autofree char *start = NULL;
  g_autofree char *text = NULL;
  guint32 kind;

  g_variant_get (grant, "(u&s&s&s)", &kind, &name, &subject, &folder);
  *tool = kind;
  start = ags_text_shorten (subject, MAX_BYTES, MAX_LINES);
  text = g_strconcat (kind == AGS_TOOL_OTHER ? name : "", kind == AGS_TOOL_OTHER ? " " : "", start,
                      *folder != '\0' ? " · " : NULL, folder, NULL);
  return ags_text_reveal_command (text);
}

static GtkWidget *
create_row (GVariant *grant)
{
  AgsTool tool;
  g_autofree char *text = describe (grant, &tool);
  /* Translators: %s is what has been allowed, such as a command. */
  g_autofree char *name = g_strdup_printf (_ ("Revoke %s"), text);
  GtkWidget *row = ags_choice_line_new (text, NULL);
  GtkWidget *button = g_object_new (GTK_TYPE_BUTTON, "icon-name", "window-close-symbolic",
                                    "has-frame", FALSE, "tooltip-text", _ ("Revoke"), NULL);

  gtk_widget_set_tooltip_text (gtk_widget_get_first_child (row), text);
  gtk_widget_add_css_class (gtk_widget_get_first_child (row), "monospace");
  gtk_box_prepend (GTK_BOX (row), ags_decorative_icon_new (ags_tool_get_looks (tool)->icon));
  ags_widget_set_accessible_label (button, name);
  gtk_actionable_set_action_target_value (GTK_ACTIONABLE (button), grant);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (button), "grants.revoke");
  gtk_box_append (GTK_BOX (row), button);
  return row;
}

static void
show_grants (AgsGrantList *self)
{
  GVariant *grants = ags_permissions_get_grants (self->permissions);

  ags_widget_remove_children (GTK_WIDGET (self));
  gtk_widget_set_visible (GTK_WIDGET (self), grants != NULL);
  if (grants == NULL)
    return;

  gtk_box_append (GTK_BOX (self),
                  ags_wrapping_label_new (_ ("Always Allowed in This Session"), "caption-heading"));
  for (gsize i = 0; i < g_variant_n_children (grants); i++)
    {
      g_autoptr (GVariant) grant = g_variant_get_child_value (grants, i);

      gtk_box_append (GTK_BOX (self), create_row (grant));
    }
}

static void
ags_grant_list_finalize (GObject *object)
{
  g_object_unref (AGS_GRANT_LIST (object)->permissions);

  G_OBJECT_CLASS (ags_grant_list_parent_class)->finalize (object);
}

static void
ags_grant_list_class_init (AgsGrantListClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_grant_list_finalize;
  gtk_widget_class_install_action (GTK_WIDGET_CLASS (klass), "grants.revoke", "(usss)",
                                   revoke_action);
  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (klass), "grantlist");
}

static void
ags_grant_list_init (AgsGrantList *self)
{
}

GtkWidget *
ags_grant_list_new (AgsPermissions *permissions)
{
  AgsGrantList *self =
      g_object_new (AGS_TYPE_GRANT_LIST, "orientation", GTK_ORIENTATION_VERTICAL, NULL);

  self->permissions = g_object_ref (permissions);
  AGS_WATCH (self, permissions, "notify::grants", show_grants);
  show_grants (self);
  return GTK_WIDGET (self);
}
