/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/widgets/ags-widget-util.h"

#include "base/ags-bidi.h"
#include "base/ags-util.h"

void
ags_widget_set_accessible_label (GtkWidget *widget, const char *label)
{
  gtk_accessible_update_property (GTK_ACCESSIBLE (widget), GTK_ACCESSIBLE_PROPERTY_LABEL, label,
                                  -1);
}

GtkWidget *
ags_wrapping_label_new (const char *text, const char *css_class)
{
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "wrap", TRUE,
                                   "wrap-mode", PANGO_WRAP_WORD_CHAR, NULL);

  if (css_class != NULL)
    gtk_widget_add_css_class (label, css_class);
  return label;
}

void
ags_label_show_text (GtkLabel *label, const char *text)
{
  g_autofree char *shown = ags_bidi_isolate_quoted (text ?: "");

  gtk_widget_set_visible (GTK_WIDGET (label), !ags_is_empty (text));
  gtk_label_set_label (label, shown);
}

PangoAttrList *
ags_command_attributes_new (const char *text, const char *command)
{
  const char *start = ags_is_empty (command) ? NULL : g_strrstr (text, command);
  PangoAttribute *looks[2];
  PangoAttrList *attributes;

  if (start == NULL)
    return NULL;

  attributes = pango_attr_list_new ();
  looks[0] = pango_attr_family_new ("monospace");
  looks[1] = pango_attr_scale_new (0.9);
  for (gsize i = 0; i < G_N_ELEMENTS (looks); i++)
    {
      looks[i]->start_index = start - text;
      looks[i]->end_index = start - text + strlen (command);
      pango_attr_list_insert (attributes, looks[i]);
    }

  return attributes;
}

void
ags_label_mark_command (GtkLabel *label, const char *command)
{
  g_autoptr (PangoAttrList) attributes =
      ags_command_attributes_new (gtk_label_get_text (label), command);

  gtk_label_set_attributes (label, attributes);
}

static gboolean
show_cursor_cb (GtkTextView *view, guint key)
{
  if (key >= GDK_KEY_Home && key <= GDK_KEY_End)
    gtk_text_view_set_cursor_visible (view, TRUE);
  return GDK_EVENT_PROPAGATE;
}

void
ags_text_view_show_cursor_on_keys (GtkTextView *view)
{
  GtkEventController *keys = gtk_event_controller_key_new ();

  gtk_event_controller_set_propagation_phase (keys, GTK_PHASE_CAPTURE);
  g_signal_connect_swapped (keys, "key-pressed", G_CALLBACK (show_cursor_cb), view);
  gtk_widget_add_controller (GTK_WIDGET (view), keys);
}

GtkWidget *
ags_decorative_icon_new (const char *icon_name)
{
  return g_object_new (GTK_TYPE_IMAGE, "accessible-role", GTK_ACCESSIBLE_ROLE_PRESENTATION,
                       "icon-name", icon_name, NULL);
}

void
ags_widget_follow_action (GtkWidget *widget, GtkWidget *button)
{
  g_object_bind_property (button, "sensitive", widget, "visible", G_BINDING_SYNC_CREATE);
}

GtkWidget *
ags_icon_button_new (const char *icon_name, const char *name)
{
  GtkWidget *button = g_object_new (GTK_TYPE_BUTTON, "icon-name", icon_name, "tooltip-text", name,
                                    "has-frame", FALSE, "valign", GTK_ALIGN_CENTER, NULL);

  gtk_widget_add_css_class (button, "small");
  ags_widget_set_accessible_label (button, name);
  return button;
}

GtkWidget *
ags_choice_button_new (const char *label, gboolean has_mnemonic)
{
  GtkWidget *text = ags_wrapping_label_new (label, NULL);
  GtkWidget *button = g_object_new (GTK_TYPE_BUTTON, "child", text, "focus-on-click", FALSE, NULL);

  gtk_label_set_xalign (GTK_LABEL (text), 0.5F);
  gtk_label_set_use_underline (GTK_LABEL (text), has_mnemonic);
  gtk_widget_add_css_class (button, "text-button");
  ags_widget_set_accessible_label (button, gtk_label_get_text (GTK_LABEL (text)));
  return button;
}

void
ags_status_page_show (AdwStatusPage *page, const char *icon_name, const char *title,
                      const char *description)
{
  g_autofree char *shown_title = ags_bidi_isolate_quoted (title);
  g_autofree char *shown_description = ags_bidi_isolate_quoted (description ?: "");
  g_autofree char *markup = g_markup_escape_text (shown_description, -1);

  adw_status_page_set_icon_name (page, icon_name);
  adw_status_page_set_title (page, shown_title);
  adw_status_page_set_description (page, markup);
}

gboolean
ags_has_text_cb (gpointer template, const char *text)
{
  return !ags_is_empty (text);
}

GStrv
ags_css_classes_new (const char *first, const char *second)
{
  return g_strdupv ((char *[]){ (char *) first, (char *) second, NULL });
}

void
ags_widget_set_css_class (GtkWidget *widget, const char *css_class, gboolean set)
{
  if (set)
    gtk_widget_add_css_class (widget, css_class);
  else
    gtk_widget_remove_css_class (widget, css_class);
}

void
ags_widget_remove_children (GtkWidget *widget)
{
  GtkWidget *child;

  while ((child = gtk_widget_get_first_child (widget)) != NULL)
    gtk_widget_unparent (child);
}
