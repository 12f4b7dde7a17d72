/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/setup/ags-choice.h"

struct _AgsChoice
{
  GtkButton parent_instance;

  GtkImage *icon;
  GtkLabel *title;
  GtkLabel *subtitle;
};

G_DEFINE_FINAL_TYPE (AgsChoice, ags_choice, GTK_TYPE_BUTTON)

static void
ags_choice_class_init (AgsChoiceClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/example/AgentShell/setup/ags-choice.ui");
  gtk_widget_class_bind_template_child (widget_class, AgsChoice, icon);
  gtk_widget_class_bind_template_child (widget_class, AgsChoice, title);
  gtk_widget_class_bind_template_child (widget_class, AgsChoice, subtitle);
}

static void
ags_choice_init (AgsChoice *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWidget *
ags_choice_new (const char *icon_name, const char *title, const char *subtitle)
{
  AgsChoice *self = g_object_new (AGS_TYPE_CHOICE, NULL);

  gtk_image_set_from_icon_name (self->icon, icon_name);
  gtk_label_set_text (self->title, title);
  gtk_label_set_text (self->subtitle, subtitle);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL, title,
                                  GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, subtitle, -1);
  return GTK_WIDGET (self);
}
