/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/composer/ags-choice-list.h"

#include <glib/gi18n.h>

#include "base/ags-property.h"
#include "ui/widgets/ags-widget-util.h"

#define VALUE_KEY "ags-value"
#define HEIGHT 280

struct _AgsChoiceList
{
  GtkBox parent_instance;

  GtkWidget *entry;
  GtkWidget *list;
  GtkWidget *placeholder;
  GtkFilter *filter;
  GListModel *matches;
  char *value;
};

G_DEFINE_FINAL_TYPE (AgsChoiceList, ags_choice_list, GTK_TYPE_BOX)

static guint chosen_signal;

static gboolean
matches (gpointer item, gpointer user_data)
{
  AgsChoiceList *self = user_data;

  return ags_choice_matches (g_object_get_data (item, VALUE_KEY),
                             gtk_string_object_get_string (item),
                             gtk_editable_get_text (GTK_EDITABLE (self->entry)));
}

static void
search_changed_cb (AgsChoiceList *self)
{
  gtk_filter_changed (self->filter, GTK_FILTER_CHANGE_DIFFERENT);
  gtk_widget_set_visible (self->placeholder, g_list_model_get_n_items (self->matches) == 0);
}

static void
choose (AgsChoiceList *self, guint position)
{
  g_autoptr (GObject) item = g_list_model_get_item (self->matches, position);

  if (item != NULL)
    g_signal_emit (self, chosen_signal, 0, g_object_get_data (item, VALUE_KEY));
}

static void
choose_first (AgsChoiceList *self)
{
  choose (self, 0);
}

static void
stop_search_cb (AgsChoiceList *self)
{
  gtk_popover_popdown (GTK_POPOVER (gtk_widget_get_ancestor (GTK_WIDGET (self), GTK_TYPE_POPOVER)));
}

static void
bind_cb (AgsChoiceList *self, GtkListItem *row)
{
  gpointer item = gtk_list_item_get_item (row);
  gboolean is_present = g_str_equal (g_object_get_data (item, VALUE_KEY), self->value);
  GtkWidget *line = ags_choice_line_new (gtk_string_object_get_string (item),
                                         is_present ? "object-select-symbolic" : NULL);

  gtk_list_item_set_child (row, line);
  ags_widget_set_accessible_label (gtk_widget_get_parent (line),
                                   gtk_string_object_get_string (item));
}

/* The present choice comes first, where it can be seen. */
static GListModel *
create_model (const AgsOption *option)
{
  GListStore *store = g_list_store_new (GTK_TYPE_STRING_OBJECT);
  const char *value, *label;
  GVariantIter iter;

  g_variant_iter_init (&iter, option->choices);
  for (guint i = 0; g_variant_iter_next (&iter, "(&s&s)", &value, &label); i++)
    {
      g_autoptr (GtkStringObject) item = gtk_string_object_new (label);

      g_object_set_data_full (G_OBJECT (item), VALUE_KEY, g_strdup (value), g_free);
      g_list_store_insert (store, g_str_equal (value, option->value) ? 0 : i, item);
    }

  return G_LIST_MODEL (store);
}

static gboolean
ags_choice_list_grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (AGS_CHOICE_LIST (widget)->entry);
}

static void
ags_choice_list_finalize (GObject *object)
{
  g_free (AGS_CHOICE_LIST (object)->value);

  G_OBJECT_CLASS (ags_choice_list_parent_class)->finalize (object);
}

static void
ags_choice_list_class_init (AgsChoiceListClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_choice_list_finalize;
  GTK_WIDGET_CLASS (klass)->grab_focus = ags_choice_list_grab_focus;

  chosen_signal = AGS_SIGNAL (klass, "chosen", 1, G_TYPE_STRING);
}

static void
ags_choice_list_init (AgsChoiceList *self)
{
  self->entry = g_object_new (GTK_TYPE_SEARCH_ENTRY, "placeholder-text", _ ("Search"), NULL);
  ags_widget_set_accessible_label (self->entry, _ ("Search Choices"));
  g_signal_connect_swapped (self->entry, "changed", G_CALLBACK (search_changed_cb), self);
  g_signal_connect_swapped (self->entry, "activate", G_CALLBACK (choose_first), self);
  g_signal_connect_swapped (self->entry, "stop-search", G_CALLBACK (stop_search_cb), self);
  gtk_box_append (GTK_BOX (self), self->entry);

  self->placeholder =
      g_object_new (GTK_TYPE_LABEL, "label", _ ("No Results Found"), "visible", FALSE, NULL);
  gtk_widget_add_css_class (self->placeholder, "dim-label");
}

GtkWidget *
ags_choice_list_new (const AgsOption *option)
{
  AgsChoiceList *self = g_object_new (AGS_TYPE_CHOICE_LIST, "orientation", GTK_ORIENTATION_VERTICAL,
                                      "spacing", 6, NULL);
  GtkListItemFactory *factory = gtk_signal_list_item_factory_new ();
  GtkWidget *overlay = gtk_overlay_new ();

  self->value = g_strdup (option->value);
  self->filter = GTK_FILTER (gtk_custom_filter_new (matches, self, NULL));
  self->matches = G_LIST_MODEL (gtk_filter_list_model_new (create_model (option), self->filter));
  g_signal_connect_swapped (factory, "bind", G_CALLBACK (bind_cb), self);

  self->list =
      gtk_list_view_new (GTK_SELECTION_MODEL (gtk_no_selection_new (self->matches)), factory);
  gtk_list_view_set_single_click_activate (GTK_LIST_VIEW (self->list), TRUE);
  ags_widget_set_accessible_label (self->list, option->title);
  g_signal_connect_swapped (self->list, "activate", G_CALLBACK (choose), self);

  gtk_overlay_set_child (GTK_OVERLAY (overlay),
                         g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", self->list,
                                       "hscrollbar-policy", GTK_POLICY_NEVER, "height-request",
                                       HEIGHT, "vexpand", TRUE, NULL));
  gtk_overlay_add_overlay (GTK_OVERLAY (overlay), self->placeholder);
  gtk_box_append (GTK_BOX (self), overlay);
  return GTK_WIDGET (self);
}

GtkWidget *
ags_choice_line_new (const char *text, const char *icon_name)
{
  GtkWidget *line = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6);

  gtk_box_append (GTK_BOX (line),
                  g_object_new (GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "hexpand", TRUE,
                                "single-line-mode", TRUE, "ellipsize", PANGO_ELLIPSIZE_MIDDLE,
                                "max-width-chars", 1, NULL));
  if (icon_name != NULL)
    gtk_box_append (GTK_BOX (line), ags_decorative_icon_new (icon_name));
  return line;
}
