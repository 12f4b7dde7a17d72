/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/composer/ags-options-popover.h"

#include <glib/gi18n.h>

#include "base/ags-property.h"
#include "base/ags-util.h"
#include "ui/composer/ags-choice-list.h"
#include "ui/composer/ags-default-level.h"
#include "ui/composer/ags-grant-list.h"
#include "ui/widgets/ags-widget-util.h"

#define OPTION_KEY "ags-option"
#define SHAPE_KEY "ags-shape"
#define VALUE_KEY "ags-value"
#define MAX_INLINE_CHOICES 6
#define MAX_HEIGHT 460
#define NOTE_WIDTH_CHARS 36

struct _AgsOptionsPopover
{
  GtkPopover parent_instance;

  AgsAgentSetup *setup;
  GtkStack *stack;
  GtkWidget *overview;
  GtkWidget *list_page;
  GtkWidget *opener; /* the button that opened that page */
  GtkBox *fields;
  GPtrArray *buttons;
  GtkLabel *exceptions;
};

G_DEFINE_FINAL_TYPE (AgsOptionsPopover, ags_options_popover, GTK_TYPE_POPOVER)

static const char *
get_key (gpointer field)
{
  return g_object_get_data (field, OPTION_KEY);
}

static void
set_key (gpointer field, const AgsOption *option)
{
  g_object_set_data_full (field, OPTION_KEY, g_strdup (option->key), g_free);
}

static void
update (AgsOptionsPopover *self)
{
  const AgsSetup *description = ags_agent_setup_get_description (self->setup);
  gboolean is_fixed = ags_agent_setup_is_asking_fixed (self->setup);

  ags_label_show_text (self->exceptions, description != NULL ? description->exceptions : NULL);
  for (guint i = 0; i < self->buttons->len; i++)
    {
      gpointer button = self->buttons->pdata[i];
      g_auto (AgsOption) option = ags_option_find (self->setup, get_key (button));
      const char *value = g_object_get_data (button, VALUE_KEY);
      const char *label = *option.label != '\0' ? option.label : _ ("Default");

      gtk_widget_set_sensitive (button, !is_fixed
                                            || !g_str_equal (get_key (button), AGS_OPTION_ASKING)
                                            || g_strcmp0 (value, option.value) == 0);
      if (value != NULL)
        gtk_toggle_button_set_active (button, g_str_equal (value, option.value));
      else
        {
          gtk_label_set_label (
              GTK_LABEL (gtk_widget_get_first_child (gtk_button_get_child (button))), label);
          gtk_accessible_update_property (button, GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, label, -1);
        }
    }
}

static void
text_changed_cb (AgsOptionsPopover *self, GtkEditable *entry)
{
  ags_agent_setup_set_option (self->setup, get_key (entry), gtk_editable_get_text (entry));
}

static void
choice_clicked_cb (AgsOptionsPopover *self, GObject *button)
{
  ags_agent_setup_set_option (self->setup, get_key (button), g_object_get_data (button, VALUE_KEY));
  /* A click on an only choice changes nothing, but has released its button. */
  update (self);
}

static void
show_overview (AgsOptionsPopover *self)
{
  gtk_stack_set_visible_child (self->stack, self->overview);
  gtk_widget_grab_focus (self->opener);
}

static void
chosen_cb (AgsOptionsPopover *self, const char *value)
{
  ags_agent_setup_set_option (self->setup, get_key (self->opener), value);
  gtk_popover_popdown (GTK_POPOVER (self));
}

static GtkWidget *
create_title (AgsOptionsPopover *self, const char *title)
{
  GtkWidget *back = g_object_new (GTK_TYPE_BUTTON, "icon-name", "go-previous-symbolic", "has-frame",
                                  FALSE, "tooltip-text", _ ("Back"), NULL);
  GtkWidget *label =
      g_object_new (GTK_TYPE_LABEL, "label", title, "ellipsize", PANGO_ELLIPSIZE_END, NULL);
  GtkWidget *box = gtk_center_box_new ();

  ags_widget_set_accessible_label (back, _ ("Back"));
  g_signal_connect_swapped (back, "clicked", G_CALLBACK (show_overview), self);
  gtk_widget_add_css_class (label, "heading");
  gtk_center_box_set_start_widget (GTK_CENTER_BOX (box), back);
  gtk_center_box_set_center_widget (GTK_CENTER_BOX (box), label);
  return box;
}

static void
open_list_cb (AgsOptionsPopover *self, GtkWidget *button)
{
  g_auto (AgsOption) option = ags_option_find (self->setup, get_key (button));
  GtkWidget *list;

  if (option.variant == NULL)
    return;

  if (self->list_page != NULL)
    gtk_stack_remove (self->stack, self->list_page);

  list = ags_choice_list_new (&option);
  g_signal_connect_swapped (list, "chosen", G_CALLBACK (chosen_cb), self);
  self->opener = button;
  self->list_page = gtk_box_new (GTK_ORIENTATION_VERTICAL, 6);
  gtk_box_append (GTK_BOX (self->list_page), create_title (self, option.title));
  gtk_box_append (GTK_BOX (self->list_page), list);
  gtk_stack_add_child (self->stack, self->list_page);
  gtk_stack_set_visible_child (self->stack, self->list_page);
  gtk_widget_grab_focus (list);
}

static GtkWidget *
create_button (AgsOptionsPopover *self, GType type, const AgsOption *option, const char *name,
               const char *icon_name, GCallback clicked)
{
  GtkWidget *button =
      g_object_new (type, "child", ags_choice_line_new (name, icon_name), "has-frame", FALSE, NULL);

  set_key (button, option);
  ags_widget_set_accessible_label (button, name);
  gtk_widget_add_css_class (button, "choice");
  g_signal_connect_swapped (button, "clicked", clicked, self);
  g_ptr_array_add (self->buttons, button);
  return button;
}

static GtkWidget *
create_entry (AgsOptionsPopover *self, const AgsOption *option)
{
  GtkWidget *entry =
      g_object_new (GTK_TYPE_ENTRY, "text", option->value, "placeholder-text", _ ("Default"), NULL);

  ags_widget_set_accessible_label (entry, option->title);
  g_signal_connect_swapped (entry, "changed", G_CALLBACK (text_changed_cb), self);
  g_signal_connect_swapped (entry, "activate", G_CALLBACK (gtk_popover_popdown), self);
  return entry;
}

static GtkWidget *
create_group (AgsOptionsPopover *self, const AgsOption *option)
{
  GtkWidget *group = g_object_new (GTK_TYPE_BOX, "accessible-role", GTK_ACCESSIBLE_ROLE_GROUP,
                                   "orientation", GTK_ORIENTATION_VERTICAL, NULL);
  const char *value, *label;
  GVariantIter iter;

  ags_widget_set_accessible_label (group, option->title);
  g_variant_iter_init (&iter, option->choices);
  while (g_variant_iter_next (&iter, "(&s&s)", &value, &label))
    {
      GtkWidget *button = create_button (self, GTK_TYPE_TOGGLE_BUTTON, option, label,
                                         "object-select-symbolic", G_CALLBACK (choice_clicked_cb));
      GtkWidget *first = gtk_widget_get_first_child (group);

      g_object_set_data_full (G_OBJECT (button), VALUE_KEY, g_strdup (value), g_free);
      if (first != NULL)
        gtk_toggle_button_set_group (GTK_TOGGLE_BUTTON (button), GTK_TOGGLE_BUTTON (first));
      gtk_box_append (GTK_BOX (group), button);
    }

  return group;
}

static GtkWidget *
create_field (AgsOptionsPopover *self, const AgsOption *option)
{
  gsize n_choices = g_variant_n_children (option->choices);

  if (n_choices == 0)
    return create_entry (self, option);
  if (n_choices <= MAX_INLINE_CHOICES)
    return create_group (self, option);

  return create_button (self, GTK_TYPE_BUTTON, option, option->title, "go-next-symbolic",
                        G_CALLBACK (open_list_cb));
}

/* The field that is there already, if @option has the same choices; else a new one, under its
 * title. */
static GtkWidget *
ensure_field (AgsOptionsPopover *self, const AgsOption *option)
{
  g_autoptr (GString) shape =
      g_variant_print_string (option->choices, g_string_new (option->key), FALSE);
  GtkWidget *field = gtk_widget_get_first_child (GTK_WIDGET (self->fields));

  for (; field != NULL; field = gtk_widget_get_next_sibling (field))
    if (g_strcmp0 (g_object_get_data (G_OBJECT (field), SHAPE_KEY), shape->str) == 0)
      return field;

  field = create_field (self, option);
  set_key (field, option);
  g_object_set_data_full (G_OBJECT (field), SHAPE_KEY, g_strdup (shape->str), g_free);
  gtk_box_append (self->fields, ags_wrapping_label_new (option->title, "caption-heading"));
  gtk_box_append (self->fields, field);
  return field;
}

static void
remove_row (AgsOptionsPopover *self, GtkWidget *row)
{
  for (guint i = self->buttons->len; i-- > 0;)
    if (self->buttons->pdata[i] == row || gtk_widget_is_ancestor (self->buttons->pdata[i], row))
      g_ptr_array_remove_index (self->buttons, i);

  gtk_box_remove (self->fields, row);
  gtk_stack_set_visible_child (self->stack, self->overview);
}

/* An agent that has just started names more options, and each model has its own. The other fields
 * stay, as one may have the focus or be in the middle of a click. */
static void
setup_changed_cb (AgsOptionsPopover *self)
{
  GtkWidget *last = NULL;

  for (gsize i = 0; i < ags_count_options (self->setup); i++)
    {
      g_auto (AgsOption) option = ags_option_get (self->setup, i);
      GtkWidget *field = ensure_field (self, &option);
      GtkWidget *title = gtk_widget_get_prev_sibling (field);

      if (field == last)
        continue;
      gtk_box_reorder_child_after (self->fields, title, last);
      gtk_box_reorder_child_after (self->fields, field, title);
      last = field;
    }

  while (gtk_widget_get_last_child (GTK_WIDGET (self->fields)) != last)
    remove_row (self, gtk_widget_get_last_child (GTK_WIDGET (self->fields)));
  update (self);
}

static void
ags_options_popover_finalize (GObject *object)
{
  AgsOptionsPopover *self = AGS_OPTIONS_POPOVER (object);

  g_object_unref (self->setup);
  g_ptr_array_unref (self->buttons);

  G_OBJECT_CLASS (ags_options_popover_parent_class)->finalize (object);
}

static void
ags_options_popover_class_init (AgsOptionsPopoverClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_options_popover_finalize;
}

static void
ags_options_popover_init (AgsOptionsPopover *self)
{
  self->buttons = g_ptr_array_new ();
  self->stack = g_object_new (GTK_TYPE_STACK, "vhomogeneous", FALSE, NULL);
  gtk_popover_set_child (GTK_POPOVER (self), GTK_WIDGET (self->stack));
  gtk_widget_add_css_class (GTK_WIDGET (self), "choices");
}

GtkWidget *
ags_options_popover_new (AgsConversation *conversation)
{
  AgsOptionsPopover *self = g_object_new (AGS_TYPE_OPTIONS_POPOVER, NULL);
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);

  self->setup = g_object_ref (ags_conversation_get_setup (conversation));
  self->fields = GTK_BOX (gtk_box_new (GTK_ORIENTATION_VERTICAL, 0));
  gtk_box_append (GTK_BOX (box), GTK_WIDGET (self->fields));

  if (ags_agent_setup_get_preset (self->setup) != NULL)
    gtk_box_append (GTK_BOX (box), ags_default_level_new (self->setup));

  self->exceptions = GTK_LABEL (ags_wrapping_label_new (NULL, "exceptions"));
  /* The popover is as high as this is at its least width. */
  gtk_label_set_width_chars (self->exceptions, NOTE_WIDTH_CHARS);
  gtk_label_set_max_width_chars (self->exceptions, NOTE_WIDTH_CHARS);
  gtk_box_append (GTK_BOX (box), GTK_WIDGET (self->exceptions));
  gtk_box_append (GTK_BOX (box),
                  ags_grant_list_new (ags_conversation_get_permissions (conversation)));

  self->overview =
      g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child",
                    g_object_new (GTK_TYPE_VIEWPORT, "child", box, "scroll-to-focus", TRUE, NULL),
                    "hscrollbar-policy", GTK_POLICY_NEVER, "propagate-natural-height", TRUE,
                    "max-content-height", MAX_HEIGHT, NULL);
  gtk_stack_add_child (self->stack, self->overview);
  AGS_WATCH (self, self->setup, "notify", setup_changed_cb);
  setup_changed_cb (self);
  return GTK_WIDGET (self);
}

void
ags_options_popover_go_to (AgsOptionsPopover *self, const char *key)
{
  GtkWidget *field = gtk_widget_get_first_child (GTK_WIDGET (self->fields));

  while (field != NULL && g_strcmp0 (get_key (field), key) != 0)
    field = gtk_widget_get_next_sibling (field);

  if (GTK_IS_BUTTON (field))
    {
      open_list_cb (self, field);
      return;
    }

  gtk_stack_set_visible_child (self->stack, self->overview);
  if (GTK_IS_BOX (field))
    for (GtkWidget *choice = gtk_widget_get_last_child (field); choice != NULL;
         choice = gtk_widget_get_prev_sibling (choice))
      {
        field = choice;
        if (gtk_toggle_button_get_active (GTK_TOGGLE_BUTTON (choice)))
          break;
      }

  if (field != NULL)
    gtk_widget_grab_focus (field);
}
