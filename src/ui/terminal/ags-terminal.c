/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/terminal/ags-terminal.h"

#include <glib/gi18n.h>
#include <gmodule.h>

#include "base/ags-fiber.h"
#include "base/ags-property.h"
#include "host/ags-command.h"
#include "host/ags-native-host.h"
#include "host/ags-programs.h"
#include "ui/terminal/ags-vte.h"
#include "ui/widgets/ags-text.h"
#include "ui/widgets/ags-widget-util.h"

struct _AgsTerminal
{
  AdwBin parent_instance;

  GtkWidget *view;
  AgsRemoteShell *shell;
  guint n_columns;
  guint n_rows;

  /* Of a program on another machine. */
  AgsHost *host;
  GStrv argv;
  GCancellable *cancellable;
  GString *typed; /* while its host is being reached */
  gboolean is_cut_off;
};

G_DEFINE_FINAL_TYPE (AgsTerminal, ags_terminal, ADW_TYPE_BIN)

static const AgsVte *vte;

static gboolean
load_vte (GError **error)
{
  g_autofree char *path = ags_find_helper (AGS_VTE_MODULE);
  GModule *module = vte == NULL ? g_module_open_full (path, G_MODULE_BIND_LOCAL, error) : NULL;

  if (module != NULL && !g_module_symbol (module, AGS_VTE_SYMBOL, (gpointer *) &vte))
    g_set_error_literal (error, G_MODULE_ERROR, G_MODULE_ERROR_FAILED, g_module_error ());
  return vte != NULL;
}

static gboolean
has_selection (AgsTerminal *self)
{
  g_autofree char *text = self->view != NULL ? ags_terminal_dup_selection (self) : NULL;

  return text != NULL;
}

static void
follow_style (AgsTerminal *self)
{
  vte->set_dark (self->view, adw_style_manager_get_dark (adw_style_manager_get_default ()));
}

static void
exited_cb (AgsTerminal *self, int status)
{
  g_signal_emit_by_name (self, "ended", status == 0);
}

/* On a line of its own, whatever state the program has left the view in. */
static void
cut_off (AgsTerminal *self, const char *reason)
{
  g_autofree char *plain = ags_text_reveal_controls (reason);
  g_autofree char *text = g_strdup_printf ("\030\033[!p\033[999B\r\n\033[2m%s\033[0m\r\n", plain);

  self->is_cut_off = TRUE;
  vte->feed (self->view, text, strlen (text));
}

static void
shell_ended_cb (AgsTerminal *self)
{
  AgsShellEnding ending = ags_remote_shell_get_ending (self->shell);

  if (self->host != NULL && ending == AGS_SHELL_LOST)
    {
      /* Translators: %s is the name of a machine. */
      g_autofree char *reason =
          g_strdup_printf (_ ("The connection to %s was lost."), ags_host_get_name (self->host));

      cut_off (self, reason);
    }
  g_signal_emit_by_name (self, "ended", ending == AGS_SHELL_SUCCEEDED);
}

static void
output_cb (AgsTerminal *self, GBytes *bytes)
{
  vte->feed (self->view, g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes));
}

static void
typed_cb (AgsTerminal *self, const char *text, guint length)
{
  g_autofree char *valid = g_utf8_make_valid (text, length);

  if (self->shell != NULL)
    ags_remote_shell_write (self->shell, valid);
  else
    g_string_append (self->typed, valid);
}

static void
tell_size (AgsTerminal *self)
{
  guint n_columns, n_rows;

  vte->get_size (self->view, &n_columns, &n_rows);
  if (n_columns != self->n_columns || n_rows != self->n_rows)
    ags_remote_shell_resize (self->shell, self->n_columns = n_columns, self->n_rows = n_rows);
}

static void
follow_shell (AgsTerminal *self, AgsRemoteShell *shell)
{
  self->shell = g_object_ref (shell);
  AGS_WATCH (self, shell, "output", output_cb);
  AGS_WATCH (self, shell, "ended", shell_ended_cb);
  /* It tells of no change of its size, but its contents change with that. */
  AGS_WATCH (self, self->view, "contents-changed", tell_size);
}

static void
open_shell (gpointer data)
{
  AgsTerminal *self = data;
  g_autoptr (AgsRemoteShell) shell = NULL;
  g_autoptr (GError) error = NULL;

  /* Whoever starts it has yet to listen. */
  ags_fiber_leave_starter ();
  if (ags_fiber_is_cancelled ())
    return;

  ags_host_reach (self->host, &error);
  if (ags_fiber_is_cancelled ())
    return;

  if (error == NULL)
    shell = ags_host_open_shell (self->host, (const char *const *) self->argv, &error);
  if (shell != NULL)
    {
      follow_shell (self, shell);
      tell_size (self);
      if (self->typed->len > 0)
        ags_remote_shell_write (shell, self->typed->str);
      g_string_truncate (self->typed, 0);
      return;
    }
  cut_off (self, error->message);
  g_signal_emit_by_name (self, "ended", FALSE);
}

static void
copy_action (GtkWidget *widget, const char *action, GVariant *parameter)
{
  g_autofree char *text = ags_terminal_dup_selection (AGS_TERMINAL (widget));

  if (text != NULL)
    gdk_clipboard_set_text (gtk_widget_get_clipboard (widget), text);
}

static void
paste_action (GtkWidget *widget, const char *action, GVariant *parameter)
{
  vte->paste (AGS_TERMINAL (widget)->view);
}

static void
add_key (GtkEventController *keys, const char *trigger, const char *action)
{
  gtk_shortcut_controller_add_shortcut (
      GTK_SHORTCUT_CONTROLLER (keys), gtk_shortcut_new (gtk_shortcut_trigger_parse_string (trigger),
                                                        gtk_named_action_new (action)));
}

static gboolean
ags_terminal_grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (AGS_TERMINAL (widget)->view);
}

static gboolean
ags_terminal_focus (GtkWidget *widget, GtkDirectionType direction)
{
  return gtk_widget_get_focus_child (widget) == NULL && gtk_widget_grab_focus (widget);
}

static void
ags_terminal_dispose (GObject *object)
{
  AgsTerminal *self = AGS_TERMINAL (object);
  G_GNUC_UNUSED g_autoptr (GString) typed = g_steal_pointer (&self->typed);

  if (self->view != NULL)
    g_signal_handlers_disconnect_by_data (g_steal_pointer (&self->view), self);
  g_cancellable_cancel (self->cancellable);
  g_clear_object (&self->cancellable);
  g_clear_object (&self->shell);
  g_clear_pointer (&self->argv, g_strfreev);

  G_OBJECT_CLASS (ags_terminal_parent_class)->dispose (object);
}

static void
ags_terminal_class_init (AgsTerminalClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ags_terminal_dispose;
  widget_class->focus = ags_terminal_focus;
  widget_class->grab_focus = ags_terminal_grab_focus;

  AGS_DERIVED_PROPERTY (klass, "has-selection", G_TYPE_BOOLEAN, has_selection);
  AGS_SIGNAL (klass, "ended", 1, G_TYPE_BOOLEAN);

  gtk_widget_class_install_action (widget_class, "terminal.copy", NULL, copy_action);
  gtk_widget_class_install_action (widget_class, "terminal.paste", NULL, paste_action);
  gtk_widget_class_set_css_name (widget_class, "terminal");
}

static void
ags_terminal_init (AgsTerminal *self)
{
  GtkEventController *keys = gtk_shortcut_controller_new ();

  self->view = vte->new_view ();
  ags_widget_set_accessible_label (self->view, _ ("Shell"));
  adw_bin_set_child (ADW_BIN (self), g_object_new (GTK_TYPE_SCROLLED_WINDOW, "hscrollbar-policy",
                                                   GTK_POLICY_EXTERNAL, "child", self->view, NULL));
  gtk_widget_set_direction (self->view, GTK_TEXT_DIR_LTR);

  /* Before the view, which takes every key. */
  gtk_event_controller_set_propagation_phase (keys, GTK_PHASE_CAPTURE);
  add_key (keys, "<Control><Shift>c", "terminal.copy");
  add_key (keys, "<Control><Shift>v", "terminal.paste");
  add_key (keys, "<Control><Shift>Return", "terminal.quote");
  gtk_widget_add_controller (GTK_WIDGET (self), keys);

  AGS_WATCH (self, self->view, "child-exited", exited_cb);
  AGS_WATCH (self, self->view, "selection-changed", ags_notify_changes);
  AGS_WATCH (self, adw_style_manager_get_default (), "notify::dark", follow_style);
  follow_style (self);
}

AgsTerminal *
ags_terminal_new (GError **error)
{
  return load_vte (error) ? g_object_new (AGS_TYPE_TERMINAL, NULL) : NULL;
}

void
ags_terminal_run (AgsTerminal *self, AgsHost *host, const char *folder, const char *command)
{
  g_auto (GStrv) argv = ags_host_write_shell (host, folder, command);
  g_auto (GStrv) wrapped = NULL;

  if (ags_host_get_name (host) != NULL)
    {
      self->host = host;
      self->argv = g_steal_pointer (&argv);
      self->cancellable = g_cancellable_new ();
      self->typed = g_string_new (NULL);
      AGS_WATCH (self, self->view, "commit", typed_cb);
      ags_fiber_start (self->cancellable, open_shell, self);
      return;
    }

  wrapped = ags_host_wrap_command (host, (const char *const *) argv);
  vte->spawn (self->view, wrapped, host != ags_native_host_get ());
}

void
ags_terminal_attach (AgsTerminal *self, AgsRemoteShell *shell)
{
  follow_shell (self, shell);
  AGS_WATCH (self, self->view, "commit", typed_cb);
}

gboolean
ags_terminal_is_cut_off (AgsTerminal *self)
{
  return self->is_cut_off;
}

char *
ags_terminal_dup_selection (AgsTerminal *self)
{
  return vte->dup_selection (self->view);
}
