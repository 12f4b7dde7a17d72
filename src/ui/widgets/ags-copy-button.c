/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include <glib/gi18n.h>

#include "ui/widgets/ags-copy-button.h"

#include "ui/widgets/ags-widget-util.h"

#define CONFIRMATION_MS 1500

struct _AgsCopyButton
{
  GtkButton parent_instance;

  /* Its own, while it confirms. */
  char *icon_name;
  char *name;
  guint confirmation_id;
};

G_DEFINE_FINAL_TYPE (AgsCopyButton, ags_copy_button, GTK_TYPE_BUTTON)

static void
show (AgsCopyButton *self, const char *icon_name, const char *name)
{
  gtk_button_set_icon_name (GTK_BUTTON (self), icon_name);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self), name);
  ags_widget_set_accessible_label (GTK_WIDGET (self), name);
}

static void
confirmation_over_cb (gpointer self)
{
  ags_copy_button_reset (self);
}

static void
ags_copy_button_clicked (GtkButton *button)
{
  AgsCopyButton *self = AGS_COPY_BUTTON (button);

  ags_copy_button_reset (self);
  self->icon_name = g_strdup (gtk_button_get_icon_name (button));
  self->name = g_strdup (gtk_widget_get_tooltip_text (GTK_WIDGET (self)));
  show (self, "object-select-symbolic", _ ("Copied"));
  self->confirmation_id = g_timeout_add_once (CONFIRMATION_MS, confirmation_over_cb, self);
}

static void
ags_copy_button_dispose (GObject *object)
{
  ags_copy_button_reset (AGS_COPY_BUTTON (object));

  G_OBJECT_CLASS (ags_copy_button_parent_class)->dispose (object);
}

static void
ags_copy_button_class_init (AgsCopyButtonClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = ags_copy_button_dispose;
  GTK_BUTTON_CLASS (klass)->clicked = ags_copy_button_clicked;
}

static void
ags_copy_button_init (AgsCopyButton *self)
{
}

void
ags_copy_button_reset (AgsCopyButton *self)
{
  if (self->confirmation_id == 0)
    return;

  g_clear_handle_id (&self->confirmation_id, g_source_remove);
  show (self, self->icon_name, self->name);
  g_clear_pointer (&self->icon_name, g_free);
  g_clear_pointer (&self->name, g_free);
}
