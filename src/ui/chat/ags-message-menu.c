/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/chat/ags-message-menu.h"

#include <glib/gi18n.h>

#include "ui/widgets/ags-widget-util.h"

/* One that steered its turn is no place to fork from or to go back to. */
static gboolean
starts_its_turn (AgsRow *row)
{
  AgsKeyedList *parts = ags_execution_get_parts (ags_row_get_execution (row));

  for (guint i = 0; i < ags_keyed_list_get_size (parts); i++)
    if (ags_part_get_record (ags_keyed_list_get (parts, i))->kind == AGS_PART_PROMPT)
      return ags_keyed_list_get (parts, i) == ags_row_get_subject (row);

  return FALSE;
}

static void
add_turn_item (GMenu *menu, const char *label, const char *action, AgsRow *row)
{
  g_autoptr (GMenuItem) item = g_menu_item_new (label, NULL);

  g_menu_item_set_action_and_target (item, action, "s",
                                     ags_execution_get_id (ags_row_get_execution (row)));
  g_menu_item_set_attribute (item, "hidden-when", "s", "action-disabled");
  g_menu_append_item (menu, item);
}

static void
create_menu (GtkMenuButton *button, gpointer row)
{
  g_autoptr (GMenu) menu = NULL;

  if (gtk_menu_button_get_menu_model (button) != NULL)
    return;

  menu = g_menu_new ();
  g_menu_append (menu, _ ("_Copy"), "prompt.copy");
  if (starts_its_turn (row))
    {
      /* Translators: starts a new session with all that came before this message. */
      add_turn_item (menu, _ ("_Fork from Here"), "chat.fork", row);
      /* Translators: undoes this message and all that followed it. */
      add_turn_item (menu, _ ("_Revert to Here…"), "chat.revert", row);
    }
  gtk_menu_button_set_menu_model (button, G_MENU_MODEL (menu));
}

GtkWidget *
ags_message_menu_new (AgsRow *row)
{
  GtkWidget *button = g_object_new (GTK_TYPE_MENU_BUTTON, "icon-name", "view-more-symbolic",
                                    "has-frame", FALSE, "tooltip-text", _ ("Message Menu"),
                                    "halign", GTK_ALIGN_END, "valign", GTK_ALIGN_START, NULL);

  ags_widget_set_accessible_label (button, _ ("Message Menu"));
  gtk_menu_button_set_create_popup_func (GTK_MENU_BUTTON (button), create_menu, g_object_ref (row),
                                         g_object_unref);
  return button;
}
