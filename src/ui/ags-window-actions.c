/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/ags-window-private.h"

#include <glib/gi18n.h>

#include "backends/ags-protocols.h"
#include "base/ags-property.h"
#include "sync/ags-agents.h"
#include "ui/ags-preferences.h"
#include "ui/ags-shortcuts.h"
#include "ui/connection/ags-connection-dialog.h"
#include "ui/machines/ags-machine-sign-in.h"
#include "ui/search/ags-export.h"
#include "ui/search/ags-search-dialog.h"
#include "ui/search/ags-switcher.h"
#include "ui/search/ags-text-dialog.h"
#include "ui/setup/ags-connect-dialog.h"
#include "ui/setup/ags-host-dialog.h"
#include "ui/setup/ags-local-dialog.h"
#include "ui/setup/ags-machine-dialog.h"
#include "ui/setup/ags-machine-removal.h"
#include "ui/setup/ags-new-session-dialog.h"
#include "ui/setup/ags-server-dialog.h"
#include "ui/setup/ags-sign-in-dialog.h"
#include "ui/widgets/ags-compat.h"

/* NULL if it has been removed since the action was offered. */
static AgsServer *
find_server (AgsWindow *self, const char *id)
{
  return ags_keyed_list_lookup (ags_engine_get_servers (self->engine), id);
}

static AgsServer *
get_current_server (AgsWindow *self)
{
  return self->conversation != NULL ? ags_conversation_get_server (self->conversation) : NULL;
}

/* Presents a dialog whose outcome is a session. */
static void
ask_for_session (AgsWindow *self, AgsFormDialog *dialog)
{
  AGS_WATCH (self, dialog, "opened", ags_window_enter_session);
  ags_form_dialog_present (dialog, GTK_WIDGET (self));
}

static void
ask_for_server (AgsWindow *self, AgsFormDialog *dialog)
{
  g_signal_connect_object (dialog, "connected", G_CALLBACK (ags_opening_page_open_session),
                           self->opener, G_CONNECT_SWAPPED);
  ags_form_dialog_present (dialog, GTK_WIDGET (self));
}

static void
start_local_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  AgsWindow *self = AGS_WINDOW (widget);
  const char *destination = "", *agent_name = "", *folder = "";
  AgsMachine *machine;
  AgsLocalAgent *agent;

  if (parameter != NULL)
    g_variant_get (parameter, "(&s&s&s)", &destination, &agent_name, &folder);
  machine = ags_engine_find_machine (self->engine, destination);
  agent = ags_engine_find_agent (self->engine, machine != NULL ? destination : NULL, agent_name);

  if (ags_get_sandbox () == AGS_SANDBOX_CLOSED)
    ask_for_server (self, ags_host_dialog_new (self->engine, agent, folder));
  else
    ask_for_session (self,
                     ags_local_dialog_new (self->engine, (gpointer) agent ?: machine, folder));
}

static void
allow_machines (AgsWindow *self, const char *const *arguments)
{
  ags_form_dialog_present (ags_host_dialog_new_for_machines (self->engine, arguments),
                           GTK_WIDGET (self));
}

static void
allow_machines_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  g_autofree const char **arguments = g_variant_get_strv (parameter, NULL);

  allow_machines (AGS_WINDOW (widget), arguments);
}

static void
start_on_machine (AgsWindow *self, AgsMachine *machine)
{
  g_autofree char *option = g_strconcat ("--host=", ags_machine_get_destination (machine), NULL);

  if (ags_get_sandbox () == AGS_SANDBOX_CLOSED)
    allow_machines (self, (const char *[]){ option, NULL });
  else
    ask_for_session (self, ags_local_dialog_new (self->engine, machine, ""));
}

static void
add_machine_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  AgsWindow *self = AGS_WINDOW (widget);
  AgsFormDialog *dialog;

  if (ags_get_sandbox () == AGS_SANDBOX_CLOSED)
    {
      allow_machines (self, (const char *[]){ "--add-machine", NULL });
      return;
    }

  dialog = ags_machine_dialog_new (self->engine);
  AGS_WATCH (self, dialog, "added", start_on_machine);
  ags_form_dialog_present (dialog, widget);
}

static void
machine_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  AgsWindow *self = AGS_WINDOW (widget);
  AgsMachine *machine =
      ags_engine_find_machine (self->engine, g_variant_get_string (parameter, NULL));

  if (machine != NULL && g_str_equal (name, "win.remove-machine"))
    ags_machine_removal_present (widget, self->engine, machine);
  else if (machine != NULL)
    start_on_machine (self, machine);
}

static void
connect_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  AgsWindow *self = AGS_WINDOW (widget);

  ask_for_server (self, ags_connect_dialog_new (self->engine, NULL));
}

static void
demo_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  ags_opening_page_open_demo (AGS_WINDOW (widget)->opener);
}

static void
retry_server_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  AgsWindow *self = AGS_WINDOW (widget);
  AgsServer *server = find_server (self, g_variant_get_string (parameter, NULL));

  if (server != NULL)
    ags_engine_retry (self->engine, server);
}

static void
trusted_cb (AgsWindow *self, const char *response, GObject *dialog)
{
  ags_engine_trust_folder (self->engine, g_object_get_data (dialog, "ags-server"),
                           g_object_get_data (dialog, "ags-question"));
}

static void
ask_for_trust (AgsWindow *self, AgsServer *server, const char *question)
{
  GObject *dialog = ags_compat_confirm (GTK_WIDGET (self), _ ("Trust This Folder?"), question,
                                        _ ("_Trust and Open"));

  g_object_set_data_full (dialog, "ags-server", g_object_ref (server), g_object_unref);
  g_object_set_data_full (dialog, "ags-question", g_strdup (question), g_free);
  AGS_WATCH (self, dialog, "response::confirm", trusted_cb);
}

static void
trust_folder_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  AgsWindow *self = AGS_WINDOW (widget);
  const AgsNotice *notice =
      self->conversation != NULL ? ags_conversation_get_notice (self->conversation) : NULL;

  if (notice != NULL && notice->kind == AGS_NOTICE_UNTRUSTED)
    ask_for_trust (self, ags_conversation_get_server (self->conversation), notice->cause);
}

static void
trust_server_folder_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  AgsWindow *self = AGS_WINDOW (widget);
  AgsServer *server = find_server (self, g_variant_get_string (parameter, NULL));
  g_autofree char *question = NULL;

  if (server == NULL || ags_server_get_state (server) != AGS_SERVER_UNTRUSTED)
    return;

  g_object_get (server, "problem", &question, NULL);
  ask_for_trust (self, server, question);
}

static void
signed_in_cb (AgsWindow *self, gboolean went_well, GObject *terminal)
{
  if (went_well)
    ags_engine_retry_agent (self->engine, g_object_get_data (terminal, "ags-agent"));
}

static void
run_sign_in_cb (AgsWindow *self, AgsLocalAgent *agent, const char *title, const char *command)
{
  GObject *terminal =
      ags_terminal_panel_run (ags_chat_view_reach_terminals (self->chat_view), title, command);

  if (terminal == NULL)
    return;
  g_object_set_data_full (terminal, "ags-agent", g_object_ref (agent), g_object_unref);
  AGS_WATCH (self, terminal, "ended", signed_in_cb);
}

static void
ask_to_sign_in (AgsWindow *self, AgsServer *server, AgsLocalAgent *agent)
{
  AgsFormDialog *dialog = ags_sign_in_dialog_new (self->engine, agent);

  if (get_current_server (self) == server)
    AGS_WATCH (self, dialog, "run", run_sign_in_cb);
  ags_form_dialog_present (dialog, GTK_WIDGET (self));
}

static void
sign_in_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  AgsWindow *self = AGS_WINDOW (widget);
  AgsServer *server = find_server (self, g_variant_get_string (parameter, NULL));
  const AgsServerRecord *record = server != NULL ? ags_server_get_record (server) : NULL;
  AgsLocalAgent *agent = ags_engine_get_agent_of (self->engine, server);
  AgsMachine *machine = ags_engine_find_machine (self->engine, record ? record->machine : NULL);

  if (machine != NULL && ags_machine_get_state (machine) != AGS_MACHINE_ONLINE)
    ags_start_signing_in (widget, self->engine, machine, TRUE);
  else if (agent != NULL && ags_local_agent_get_protocol (agent)->uses_pipes)
    ask_to_sign_in (self, server, agent);
  /* The user never knew the secret of an agent that we started. */
  else if (record != NULL && record->origin == AGS_ORIGIN_REMOTE)
    ags_form_dialog_present (ags_connect_dialog_new (self->engine, record->address), widget);
  else
    retry_server_action (widget, name, parameter);
}

static void
connection_details_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  AgsWindow *self = AGS_WINDOW (widget);
  AgsServer *server = find_server (self, g_variant_get_string (parameter, NULL));

  if (server == NULL)
    server = get_current_server (self);
  if (server == NULL)
    server = ags_keyed_list_get_last (ags_engine_get_servers (self->engine));
  if (server != NULL)
    ags_connection_dialog_present (widget, self->engine, server);
}

static void
preferences_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  ags_preferences_present (widget, AGS_WINDOW (widget)->settings,
                           ags_engine_get_policy (AGS_WINDOW (widget)->engine));
}

static void
shortcuts_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  ags_shortcuts_present (widget);
}

static void
edit_server_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  AgsWindow *self = AGS_WINDOW (widget);
  AgsServer *server = find_server (self, g_variant_get_string (parameter, NULL));

  if (server != NULL)
    ags_server_dialog_present (widget, self->engine, server);
}

static void
remove_server_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  AgsWindow *self = AGS_WINDOW (widget);
  AgsServer *server = find_server (self, g_variant_get_string (parameter, NULL));

  if (server != NULL)
    ags_server_dialog_remove (widget, self->engine, server);
}

static void
choose_folder_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  AgsWindow *self = AGS_WINDOW (widget);
  AgsServer *server = find_server (self, g_variant_get_string (parameter, NULL));

  ask_for_session (self, ags_new_session_dialog_new (
                             self->engine, server != NULL ? server : get_current_server (self)));
}

static void
new_session_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  AgsWindow *self = AGS_WINDOW (widget);
  AgsSession *session;

  if (self->conversation == NULL)
    {
      ask_for_session (self, ags_new_session_dialog_new (self->engine, NULL));
      return;
    }

  session = ags_conversation_get_session (self->conversation);
  ags_opening_page_open_folder (self->opener, get_current_server (self),
                                ags_session_get_record (session)->folder);
}

static void
new_session_in_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  AgsWindow *self = AGS_WINDOW (widget);
  const char *server_id;
  const char *folder;
  AgsServer *server;

  g_variant_get (parameter, "(&s&s)", &server_id, &folder);
  server = find_server (self, server_id);
  if (server == NULL)
    return;

  /* One that was started in a worktree is listed under its project, and cannot work there. */
  if (ags_server_get_record (server)->origin == AGS_ORIGIN_LOCAL
      && !ags_protocol_of (server)->any_folder)
    folder = "";
  ags_opening_page_open_folder (self->opener, server, *folder != '\0' ? folder : NULL);
}

static void
open_session_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  AgsWindow *self = AGS_WINDOW (widget);
  const char *server_id, *session_id;
  AgsServer *server;

  g_variant_get (parameter, "(&s&s)", &server_id, &session_id);
  server = find_server (self, server_id);
  if (server != NULL)
    ags_opening_page_open_session (self->opener, server, session_id);
}

static void
focus_composer_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  AgsWindow *self = AGS_WINDOW (widget);

  ags_window_enter_session (self, self->inbox != NULL ? ags_engine_get_last_session (self->engine)
                                                      : ags_window_get_session (self));
}

static void
inbox_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  ags_window_enter_inbox (AGS_WINDOW (widget));
}

static void
next_waiting_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  AgsWindow *self = AGS_WINDOW (widget);
  AgsSession *next = ags_attention_find_next (self->attention, ags_window_get_session (self));

  if (next == NULL)
    ags_window_show_toast (self, _ ("No session is waiting"));
  else
    {
      ags_window_enter_session (self, next);
      gtk_widget_activate_action (GTK_WIDGET (self->chat_view), "chat.show-latest", NULL);
    }
}

static void
details_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  ags_panes_toggle_details (ags_chat_view_get_panes (AGS_WINDOW (widget)->chat_view));
}

static void
changes_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  ags_panes_toggle_changes (ags_chat_view_get_panes (AGS_WINDOW (widget)->chat_view));
}

static void
terminal_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  ags_terminal_panel_toggle (ags_chat_view_reach_terminals (AGS_WINDOW (widget)->chat_view));
}

static void
open_turn_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  AgsWindow *self = AGS_WINDOW (widget);
  AgsSession *session = ags_engine_look_up_session (self->engine, parameter);
  const char *execution_id;

  if (session == NULL)
    {
      ags_window_show_toast (self, _ ("That session’s agent has been removed from the sidebar."));
      return;
    }

  g_variant_get_child (parameter, 2, "&s", &execution_id);
  if (session != ags_window_get_session (self))
    ags_window_enter_session (self, session);
  ags_chat_view_show_turn (self->chat_view, execution_id);
}

static void
find_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  ags_chat_view_find (AGS_WINDOW (widget)->chat_view);
}

static void
search_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  ags_search_dialog_present (widget, AGS_WINDOW (widget)->engine);
}

static void
switch_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  ags_switcher_present (widget, AGS_WINDOW (widget)->engine);
}

static void
copy_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  ags_export_copy (widget, AGS_WINDOW (widget)->conversation);
}

static void
select_text_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  ags_text_dialog_present (widget, AGS_WINDOW (widget)->conversation,
                           ags_chat_view_get_view_state (AGS_WINDOW (widget)->chat_view));
}

static void
export_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  ags_export_save (widget, AGS_WINDOW (widget)->conversation,
                   g_variant_get_string (parameter, NULL));
}

static void
open_match_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  AgsWindow *self = AGS_WINDOW (widget);
  AgsSession *session = ags_engine_look_up_session (self->engine, parameter);
  const char *execution_id, *part_id, *query;

  if (session == NULL)
    return;

  g_variant_get (parameter, "(ss&s&s&s)", NULL, NULL, &execution_id, &part_id, &query);
  ags_window_enter_session (self, session);
  ags_chat_view_show_match (self->chat_view, execution_id, part_id, query);
}

static void
step_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  AgsWindow *self = AGS_WINDOW (widget);
  AgsSession *session =
      ags_sidebar_get_neighbor (self->sidebar, g_str_equal (name, "win.next-session") ? 1 : -1);

  if (session != NULL)
    ags_window_enter_session (self, session);
}

static void
show_toast_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  ags_window_show_toast (AGS_WINDOW (widget), g_variant_get_string (parameter, NULL));
}

static void
uri_opened_cb (GObject *window, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GError) error = NULL;

  if (!ags_compat_open_uri_finish (GTK_WINDOW (window), result, &error)
      && !g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    ags_window_show_toast (AGS_WINDOW (window), error->message);
}

static void
open_uri_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  ags_compat_open_uri_async (GTK_WINDOW (widget), g_variant_get_string (parameter, NULL),
                             uri_opened_cb, NULL);
}

void
ags_window_install_actions (GtkWidgetClass *widget_class)
{
  static const struct
  {
    const char *name;
    const char *parameter_type;
    GtkWidgetActionActivateFunc activate;
  } actions[] = {
    { "win.start-local", NULL, start_local_action },
    { "win.choose-agent", "(sss)", start_local_action }, /* a machine, its name, and a folder */
    { "win.add-machine", NULL, add_machine_action },
    { "win.allow-machines", "as", allow_machines_action }, /* options for after that */
    { "win.start-on-machine", "s", machine_action },       /* its destination */
    { "win.remove-machine", "s", machine_action },         /* likewise */
    { "win.connect", NULL, connect_action },
    { "win.demo", NULL, demo_action },
    { "win.new-session", NULL, new_session_action },
    { "win.next-session", NULL, step_action },
    { "win.previous-session", NULL, step_action },
    { "win.next-waiting", NULL, next_waiting_action },
    { "win.show-inbox", NULL, inbox_action },
    { "win.focus-composer", NULL, focus_composer_action },
    { "win.toggle-details", NULL, details_action },
    { "win.toggle-changes", NULL, changes_action },
    { "win.toggle-terminal", NULL, terminal_action },
    { "win.find", NULL, find_action },
    { "win.search", NULL, search_action },
    { "win.switch-session", NULL, switch_action },
    { "win.copy-conversation", NULL, copy_action },
    { "win.select-text", NULL, select_text_action },
    { "win.export", "s", export_action },
    { "win.open-match", "(sssss)", open_match_action },
    { "win.open-turn", "(sss)", open_turn_action },
    { "win.preferences", NULL, preferences_action },
    { "win.show-help-overlay", NULL, shortcuts_action },
    { "win.show-toast", "s", show_toast_action },
    { "win.open-uri", "s", open_uri_action },
    { "win.trust-folder", NULL, trust_folder_action },
    /* These take the id of a server. */
    { "win.trust-server-folder", "s", trust_server_folder_action },
    { "win.retry-server", "s", retry_server_action },
    { "win.sign-in", "s", sign_in_action },
    { "win.edit-server", "s", edit_server_action },
    { "win.remove-server", "s", remove_server_action },
    { "win.choose-folder", "s", choose_folder_action },           /* or "" for the current one */
    { "win.connection-details", "s", connection_details_action }, /* likewise */
    { "win.new-session-in", "(ss)", new_session_in_action },      /* and a folder */
    { "win.open-session", "(ss)", open_session_action },          /* and that of a session */
  };

  for (gsize i = 0; i < G_N_ELEMENTS (actions); i++)
    gtk_widget_class_install_action (widget_class, actions[i].name, actions[i].parameter_type,
                                     actions[i].activate);

  gtk_widget_class_install_property_action (widget_class, "win.toggle-sidebar", "show-sidebar");
  /* Not an accelerator, since whatever has the focus may have its own use for the key. */
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "win.focus-composer", NULL);
}
