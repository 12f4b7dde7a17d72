/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/setup/ags-command-view.h"

#include <glib/gi18n.h>

#include "ui/widgets/ags-compat.h"

struct _AgsCommandView
{
  GtkBox parent_instance;

  GtkLabel *label;
  GtkButton *button;
};

G_DEFINE_FINAL_TYPE (AgsCommandView, ags_command_view, GTK_TYPE_BOX)

static void
copy_cb (AgsCommandView *self)
{
  gdk_clipboard_set_text (gtk_widget_get_clipboard (GTK_WIDGET (self)),
                          gtk_label_get_text (self->label));
  gtk_button_set_icon_name (self->button, "object-select-symbolic");
  ags_compat_announce (GTK_WIDGET (self), _ ("Copied to clipboard"));
}

static void
ags_command_view_class_init (AgsCommandViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  gtk_widget_class_set_css_name (widget_class, "commandview");
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/example/AgentShell/setup/ags-command-view.ui");
  gtk_widget_class_bind_template_child (widget_class, AgsCommandView, label);
  gtk_widget_class_bind_template_child (widget_class, AgsCommandView, button);
  gtk_widget_class_bind_template_callback (widget_class, copy_cb);
}

static void
ags_command_view_init (AgsCommandView *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_widget_set_direction (GTK_WIDGET (self->label), GTK_TEXT_DIR_LTR);
}

void
ags_command_view_set_command (AgsCommandView *self, const char *command)
{
  gtk_label_set_text (self->label, command);
  gtk_button_set_icon_name (self->button, "edit-copy-symbolic");
}
