/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/selection/ags-selection-menu.h"

#include <glib/gi18n.h>

#include "base/ags-property.h"
#include "markdown/ags-fence.h"
#include "markdown/ags-file-link.h"
#include "ui/selection/ags-selected-text.h"

struct _AgsSelectionMenu
{
  GObject parent_instance;

  GtkWidget *view;
  AgsSelection *selection;
  GSimpleActionGroup *actions;
  GtkWidget *popover; /* NULL until it is asked for */
};

G_DEFINE_FINAL_TYPE (AgsSelectionMenu, ags_selection_menu, G_TYPE_OBJECT)

static const struct
{
  const char *label;
  const char *action;
  guint key;
  GdkModifierType modifiers;
} items[] = {
  { N_ ("_Copy"), "copy", GDK_KEY_c, GDK_CONTROL_MASK },
  { N_ ("Copy as _Markdown"), "copy-markdown", GDK_KEY_c, GDK_CONTROL_MASK | GDK_SHIFT_MASK },
  /* Translators: puts the selected text in the message that is being written. */
  { N_ ("_Quote"), "quote", GDK_KEY_Return, GDK_CONTROL_MASK | GDK_SHIFT_MASK },
  { N_ ("Select _All"), "select-all", GDK_KEY_a, GDK_CONTROL_MASK },
};

static char *
dup_text (AgsSelectionMenu *self, char *(*write) (AgsRowModel *, AgsSpot, AgsSpot))
{
  AgsSpot start, end;

  return ags_selection_get_bounds (self->selection, &start, &end)
             ? write (ags_selection_get_rows (self->selection), start, end)
             : g_strdup ("");
}

static void
fill_clipboard (GdkClipboard *clipboard, char *text)
{
  if (*text != '\0')
    gdk_clipboard_set_text (clipboard, text);
  g_free (text);
}

static void
copy_action (GSimpleAction *action, GVariant *parameter, gpointer user_data)
{
  AgsSelectionMenu *self = user_data;

  fill_clipboard (gtk_widget_get_clipboard (self->view),
                  dup_text (self, ags_selected_text_dup_plain));
}

static void
copy_markdown_action (GSimpleAction *action, GVariant *parameter, gpointer user_data)
{
  AgsSelectionMenu *self = user_data;

  fill_clipboard (gtk_widget_get_clipboard (self->view),
                  dup_text (self, ags_selected_text_dup_markdown));
}

static void
copy_link_action (GSimpleAction *action, GVariant *address, gpointer user_data)
{
  AgsSelectionMenu *self = user_data;

  fill_clipboard (gtk_widget_get_clipboard (self->view), g_variant_dup_string (address, NULL));
}

static void
quote_action (GSimpleAction *action, GVariant *parameter, gpointer user_data)
{
  AgsSelectionMenu *self = user_data;
  g_autofree char *text = dup_text (self, ags_selected_text_dup_markdown);
  g_autoptr (GString) quote = g_string_new (NULL);
  g_auto (GStrv) lines = NULL;

  if (strlen (text) > AGS_MAX_QUOTE_BYTES)
    {
      gtk_widget_activate_action (self->view, "win.show-toast", "s",
                                  _ ("That is too much to quote. Select less."));
      return;
    }

  lines = g_strsplit (text, "\n", -1);
  for (char **line = lines; *line != NULL; line++)
    g_string_append_printf (quote, "%s%s\n", **line != '\0' ? "> " : ">", *line);
  /* Or what is typed next would go on the quote. */
  if (quote->len > 0)
    gtk_widget_activate_action (self->view, "chat.quote", "s",
                                g_string_append_c (quote, '\n')->str);
}

static void
select_all_action (GSimpleAction *action, GVariant *parameter, gpointer user_data)
{
  AgsSelectionMenu *self = user_data;

  ags_selection_begin (self->selection, ags_selection_get_head (self->selection), AGS_UNIT_ALL);
}

static void
enable_actions (AgsSelectionMenu *self)
{
  AgsSpot start, end;
  gboolean has_text = ags_selection_get_bounds (self->selection, &start, &end);

  for (gsize i = 0; i < G_N_ELEMENTS (items); i++)
    g_simple_action_set_enabled (
        G_SIMPLE_ACTION (
            g_action_map_lookup_action (G_ACTION_MAP (self->actions), items[i].action)),
        items[i].key == GDK_KEY_a ? ags_selection_is_placed (self->selection) : has_text);
}

static void
add_item (GMenu *menu, const char *label, const char *action, GVariant *target)
{
  g_autoptr (GMenuItem) item = g_menu_item_new (label, NULL);

  g_menu_item_set_action_and_target_value (item, action, target);
  g_menu_append_item (menu, item);
}

static void
add_link_section (GMenu *menu, const char *link)
{
  g_autoptr (GMenu) section = g_menu_new ();
  guint number;
  g_autofree char *path = ags_file_link_read (link, &number);

  if (path != NULL)
    {
      add_item (section, _ ("_Open File"), "chat.open-file", g_variant_new ("(su)", path, number));
      add_item (section, _ ("Copy _Path"), "selection.copy-link", g_variant_new_string (path));
    }
  else
    {
      add_item (section, _ ("_Open Link"), "win.open-uri", g_variant_new_string (link));
      add_item (section, _ ("Copy _Link Address"), "selection.copy-link",
                g_variant_new_string (link));
    }
  g_menu_append_section (menu, NULL, G_MENU_MODEL (section));
}

static GMenuModel *
create_model (const char *link)
{
  g_autoptr (GMenu) section = g_menu_new ();
  GMenu *menu = g_menu_new ();

  if (link != NULL)
    add_link_section (menu, link);

  for (gsize i = 0; i < G_N_ELEMENTS (items); i++)
    {
      g_autofree char *action = g_strconcat ("selection.", items[i].action, NULL);
      g_autofree char *keys = gtk_accelerator_name (items[i].key, items[i].modifiers);
      g_autoptr (GMenuItem) item = g_menu_item_new (_ (items[i].label), action);

      g_menu_item_set_attribute (item, "accel", "s", keys);
      g_menu_append_item (section, item);
    }
  g_menu_append_section (menu, NULL, G_MENU_MODEL (section));
  return G_MENU_MODEL (menu);
}

static void
restore_focus (GtkWidget *focus)
{
  if (gtk_widget_get_mapped (focus))
    gtk_root_set_focus (gtk_widget_get_root (focus), focus);
}

static void
ags_selection_menu_finalize (GObject *object)
{
  AgsSelectionMenu *self = AGS_SELECTION_MENU (object);

  g_clear_pointer (&self->popover, gtk_widget_unparent);
  gtk_widget_insert_action_group (self->view, "selection", NULL);
  g_object_unref (self->actions);

  G_OBJECT_CLASS (ags_selection_menu_parent_class)->finalize (object);
}

static void
ags_selection_menu_class_init (AgsSelectionMenuClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_selection_menu_finalize;
}

static void
ags_selection_menu_init (AgsSelectionMenu *self)
{
  static const GActionEntry entries[] = {
    { "copy", copy_action },
    { "copy-markdown", copy_markdown_action },
    { "copy-link", copy_link_action, "s" },
    { "quote", quote_action },
    { "select-all", select_all_action },
  };

  self->actions = g_simple_action_group_new ();
  g_action_map_add_action_entries (G_ACTION_MAP (self->actions), entries, G_N_ELEMENTS (entries),
                                   self);
}

AgsSelectionMenu *
ags_selection_menu_new (GtkWidget *view, AgsSelection *selection)
{
  AgsSelectionMenu *self = g_object_new (AGS_TYPE_SELECTION_MENU, NULL);

  self->view = view;
  self->selection = selection;
  gtk_widget_insert_action_group (view, "selection", G_ACTION_GROUP (self->actions));
  AGS_WATCH (self, selection, "changed", enable_actions);
  enable_actions (self);
  return self;
}

void
ags_selection_menu_pop_up (AgsSelectionMenu *self, const graphene_point_t *point, const char *link)
{
  g_autoptr (GMenuModel) model = create_model (link);
  GtkWidget *focus = gtk_root_get_focus (gtk_widget_get_root (self->view));

  g_clear_pointer (&self->popover, gtk_widget_unparent);
  self->popover = gtk_popover_menu_new_from_model (model);
  g_object_set (self->popover, "has-arrow", FALSE, "halign", GTK_ALIGN_START, "pointing-to",
                &(GdkRectangle){ (int) point->x, (int) point->y, 1, 1 }, NULL);
  /* GTK would hand the focus to some other widget, and that ends the selection. */
  if (focus != NULL)
    g_signal_connect_object (self->popover, "closed", G_CALLBACK (restore_focus), focus,
                             G_CONNECT_SWAPPED);
  gtk_widget_set_parent (self->popover, self->view);
  gtk_popover_popup (GTK_POPOVER (self->popover));
}

gboolean
ags_selection_menu_take_key (AgsSelectionMenu *self, GdkEvent *event)
{
  /* By the event, so that the keys work in any keyboard layout. */
  for (gsize i = 0; i < G_N_ELEMENTS (items); i++)
    if (gdk_key_event_matches (event, items[i].key, items[i].modifiers) != GDK_KEY_MATCH_NONE
        && g_action_group_get_action_enabled (G_ACTION_GROUP (self->actions), items[i].action))
      {
        g_action_group_activate_action (G_ACTION_GROUP (self->actions), items[i].action, NULL);
        return TRUE;
      }

  return FALSE;
}

void
ags_selection_menu_offer_primary (AgsSelectionMenu *self)
{
  fill_clipboard (gtk_widget_get_primary_clipboard (self->view),
                  dup_text (self, ags_selected_text_dup_plain));
}
