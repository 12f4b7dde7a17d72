/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/sidebar/ags-folder-row.h"

#include <glib/gi18n.h>

#include "base/ags-bidi.h"
#include "ui/widgets/ags-folder-names.h"

struct _AgsFolderRow
{
  AgsSidebarRow parent_instance;

  GtkImage *icon;
  GtkLabel *name;
  GtkWidget *new_button;
};

G_DEFINE_FINAL_TYPE (AgsFolderRow, ags_folder_row, AGS_TYPE_SIDEBAR_ROW)

typedef struct
{
  const char *folder;
  const char *icon_name;
  const char *name;
} Special;

static const Special *
find_special (AgsServer *server, const char *folder)
{
  static const Special gone_here = { AGS_HEADING_GONE, "drive-harddisk-symbolic",
                                     N_ ("No Longer With the Agent") };
  static const Special specials[] = {
    { AGS_HEADING_PINNED, "view-pin-symbolic", N_ ("Pinned") },
    { AGS_HEADING_LOGS, "ags-waterfall-symbolic", N_ ("Workflows") },
    { AGS_HEADING_GONE, "drive-harddisk-symbolic", N_ ("No Longer on the Server") },
    { AGS_HEADING_ARCHIVED, "ags-archive-symbolic", N_ ("Archived") },
  };

  if (g_str_equal (folder, gone_here.folder)
      && ags_server_get_record (server)->origin != AGS_ORIGIN_REMOTE)
    return &gone_here;

  for (gsize i = 0; i < G_N_ELEMENTS (specials); i++)
    if (g_str_equal (folder, specials[i].folder))
      return &specials[i];

  return NULL;
}

static void
ags_folder_row_show_heading (AgsSidebarRow *row, AgsHeading *heading)
{
  AgsFolderRow *self = AGS_FOLDER_ROW (row);
  AgsServer *server = ags_heading_get_server (heading);
  const char *folder = ags_heading_get_folder (heading);
  const Special *special = find_special (server, folder);
  gboolean is_folder = special == NULL;
  g_autofree char *name = is_folder ? ags_folder_get_name (folder) : g_strdup (_ (special->name));
  g_autofree char *path = is_folder ? ags_folder_get_label (server, folder) : g_strdup ("");
  /* Translators: %s is the name of a folder. */
  g_autofree char *offer = g_strdup_printf (_ ("New Session in “%s”"), name);
  g_autofree char *tooltip = ags_bidi_isolate_quoted (offer);

  gtk_image_set_from_icon_name (self->icon, is_folder ? "folder-symbolic" : special->icon_name);
  gtk_widget_set_visible (self->new_button, is_folder);
  gtk_label_set_text (self->name, name);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self), path);
  ags_sidebar_row_describe (row, name, path);

  gtk_actionable_set_action_target (GTK_ACTIONABLE (self->new_button), "(ss)",
                                    ags_server_get_id (server), folder);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (self->new_button), "win.new-session-in");
  gtk_widget_set_tooltip_text (self->new_button, tooltip);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->new_button), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  offer, -1);
}

static void
ags_folder_row_class_init (AgsFolderRowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  AGS_SIDEBAR_ROW_CLASS (klass)->show_heading = ags_folder_row_show_heading;

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/example/AgentShell/sidebar/ags-folder-row.ui");
  gtk_widget_class_bind_template_child (widget_class, AgsFolderRow, icon);
  gtk_widget_class_bind_template_child (widget_class, AgsFolderRow, name);
  gtk_widget_class_bind_template_child (widget_class, AgsFolderRow, new_button);
}

static void
ags_folder_row_init (AgsFolderRow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
