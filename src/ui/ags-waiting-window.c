/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/ags-waiting-window.h"

struct _AgsWaitingWindow
{
  AdwWindow parent_instance;

  AdwStatusPage *page;
};

G_DEFINE_FINAL_TYPE (AgsWaitingWindow, ags_waiting_window, ADW_TYPE_WINDOW)

static void
ags_waiting_window_class_init (AgsWaitingWindowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_q, GDK_CONTROL_MASK, "window.close",
                                       NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_w, GDK_CONTROL_MASK, "window.close",
                                       NULL);

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/example/AgentShell/ags-waiting-window.ui");
  gtk_widget_class_bind_template_child (widget_class, AgsWaitingWindow, page);
}

static void
ags_waiting_window_init (AgsWaitingWindow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWindow *
ags_waiting_window_new (void)
{
  return g_object_new (AGS_TYPE_WAITING_WINDOW, "title", g_get_application_name (), NULL);
}

void
ags_waiting_window_set_reason (AgsWaitingWindow *self, const char *reason)
{
  g_autofree char *markup = g_markup_escape_text (reason, -1);

  adw_status_page_set_description (self->page, markup);
}
