/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/sidebar/ags-machine-row.h"

#include <glib/gi18n.h>

#include "ui/widgets/ags-widget-util.h"

struct _AgsMachineRow
{
  AgsSidebarRow parent_instance;

  GtkLabel *title;
  GtkLabel *state;
  GtkMenuButton *menu_button;
};

G_DEFINE_FINAL_TYPE (AgsMachineRow, ags_machine_row, AGS_TYPE_SIDEBAR_ROW)

static void
fill_menu_cb (GtkMenuButton *button, gpointer row)
{
  const char *destination = ags_machine_get_destination (ags_sidebar_row_get_machine (row));
  g_autoptr (GMenu) menu = g_menu_new ();

  ags_sidebar_add_menu_item (menu, _ ("_New Session…"), "win.start-on-machine", destination);
  ags_sidebar_add_menu_item (menu, _ ("Remove _Machine…"), "win.remove-machine", destination);
  gtk_menu_button_set_menu_model (button, G_MENU_MODEL (menu));
}

static void
ags_machine_row_describe (AgsSidebarRow *row)
{
  AgsMachineRow *self = AGS_MACHINE_ROW (row);
  AgsMachine *machine = ags_sidebar_row_get_machine (row);
  const char *name = ags_machine_get_name (machine);
  g_autofree char *menu_label = g_strdup_printf (_ ("Menu of “%s”"), name);

  ags_label_show_text (self->title, name);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->title), ags_machine_get_destination (machine));
  ags_sidebar_row_describe (row, name, gtk_label_get_text (self->state));
  ags_widget_set_accessible_label (GTK_WIDGET (self->menu_button), menu_label);
}

static void
ags_machine_row_class_init (AgsMachineRowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  AGS_SIDEBAR_ROW_CLASS (klass)->describe = ags_machine_row_describe;

  gtk_widget_class_set_template_from_resource (
      widget_class, "/org/example/AgentShell/sidebar/ags-machine-row.ui");
  gtk_widget_class_bind_template_child (widget_class, AgsMachineRow, title);
  gtk_widget_class_bind_template_child (widget_class, AgsMachineRow, state);
  gtk_widget_class_bind_template_child (widget_class, AgsMachineRow, menu_button);
}

static void
ags_machine_row_init (AgsMachineRow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_menu_button_set_create_popup_func (self->menu_button, fill_menu_cb, self, NULL);
}
