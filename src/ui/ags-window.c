/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/ags-window-private.h"

#include <glib/gi18n.h>

#include "base/ags-bidi.h"
#include "base/ags-property.h"
#include "sync/ags-machines.h"
#include "sync/conversation/ags-workplace.h"
#include "ui/ags-background.h"
#include "ui/ags-quitting.h"
#include "ui/ags-shortcuts.h"
#include "ui/blocks/ags-outcome.h"
#include "ui/inbox/ags-inbox-page.h"
#include "ui/setup/ags-welcome-page.h"
#include "ui/sidebar/ags-session-menu.h"
#include "ui/terminal/ags-terminal.h"
#include "ui/widgets/ags-compat.h"
#include "ui/widgets/ags-folder-names.h"
#include "ui/widgets/ags-widget-util.h"

G_DEFINE_FINAL_TYPE (AgsWindow, ags_window, ADW_TYPE_APPLICATION_WINDOW)

static void
restore_size (AgsWindow *self)
{
  int width;
  int height;

  g_settings_get (self->settings, "window-size", "(ii)", &width, &height);
  gtk_window_set_default_size (GTK_WINDOW (self), MAX (width, 1), MAX (height, 1));
  if (g_settings_get_boolean (self->settings, "window-maximized"))
    gtk_window_maximize (GTK_WINDOW (self));
}

static void
save_size (AgsWindow *self)
{
  int width;
  int height;

  gtk_window_get_default_size (GTK_WINDOW (self), &width, &height);
  g_settings_set (self->settings, "window-size", "(ii)", width, height);
  g_settings_set_boolean (self->settings, "window-maximized",
                          gtk_window_is_maximized (GTK_WINDOW (self)));
}

/* Or machines to start one on. */
static gboolean
has_servers (AgsWindow *self)
{
  return self->engine != NULL
         && (ags_keyed_list_get_size (ags_engine_get_servers (self->engine)) > 0
             || ags_keyed_list_get_size (ags_engine_get_machines (self->engine)) > 0);
}

static void
update_header_bar (AgsWindow *self)
{
  gboolean beside_sidebar = self->show_sidebar && !self->collapsed;

  adw_header_bar_set_show_start_title_buttons (self->header_bar, !beside_sidebar);
  gtk_widget_set_visible (self->sidebar_button, has_servers (self));
  gtk_widget_set_visible (self->new_session_button,
                          has_servers (self) && !beside_sidebar && !self->collapsed);
  gtk_widget_set_visible (self->menu_button, !has_servers (self));
  /* For F10, while the main menu is away with the sidebar. */
  gtk_menu_button_set_primary (GTK_MENU_BUTTON (self->session_button), !self->show_sidebar);
}

static void
set_show_sidebar (AgsWindow *self, gboolean show_sidebar)
{
  if (self->show_sidebar != show_sidebar)
    {
      self->show_sidebar = show_sidebar;
      g_object_notify (G_OBJECT (self), "show-sidebar");
    }

  update_header_bar (self);
}

static gboolean
restore_focus (GtkWidget *widget, GdkFrameClock *clock, gpointer focus)
{
  /* A breakpoint hides the content for a frame. */
  if (!gtk_widget_get_mapped (AGS_WINDOW (widget)->content))
    return G_SOURCE_CONTINUE;

  if (gtk_widget_get_mapped (focus))
    gtk_window_set_focus (GTK_WINDOW (widget), focus);
  return G_SOURCE_REMOVE;
}

/* Puts the sidebar where it rests: beside the content if there is room, and otherwise away. */
static void
settle_sidebar (AgsWindow *self)
{
  GtkWidget *focus = gtk_window_get_focus (GTK_WINDOW (self));
  gboolean is_in_content = focus != NULL && gtk_widget_is_ancestor (focus, self->content);

  set_show_sidebar (self, has_servers (self) && !self->collapsed && !self->sidebar_dismissed);
  /* A split view moves the focus along with its sidebar, even when a resize did that. */
  if (is_in_content && restore_focus (GTK_WIDGET (self), NULL, focus) == G_SOURCE_CONTINUE
      && gtk_widget_get_mapped (GTK_WIDGET (self)))
    gtk_widget_add_tick_callback (GTK_WIDGET (self), restore_focus, g_object_ref (focus),
                                  g_object_unref);
}

static char *
describe_place (AgsConversation *conversation)
{
  AgsServer *server = ags_conversation_get_server (conversation);
  AgsSession *session = ags_conversation_get_session (conversation);
  g_autofree char *folder = NULL, *branch = NULL;

  if (ags_server_get_record (server)->origin == AGS_ORIGIN_DEMO)
    return g_strdup (_ ("Scripted demo"));
  if (ags_session_is_log (session))
    return g_strdup (_ ("Workflow"));

  /* The end is what a narrow window cuts off, and a worktree is known by its branch. */
  folder = ags_folder_get_label (server, ags_session_get_project (session));
  branch = ags_conversation_dup_branch (conversation);
  return AGS_BIDI_JOIN (ags_server_get_machine_name (server), branch, folder);
}

static gboolean
can_revert (AgsWindow *self)
{
  return self->conversation != NULL
         && ags_transcript_get_live (ags_conversation_get_transcript (self->conversation)) == NULL
         && ags_session_is_editable (ags_window_get_session (self))
         && (ags_conversation_offers (self->conversation, AGS_CAN_REVERT)
             || ags_workplace_get_checkout (ags_conversation_get_workplace (self->conversation))
                    != NULL);
}

static gboolean
offers (AgsWindow *self, AgsCapabilities capability)
{
  return self->conversation != NULL
         && ags_engine_offers (self->engine, ags_window_get_session (self), capability);
}

static void
update_in_view (AgsWindow *self)
{
  if (self->attention == NULL || !gtk_window_is_active (GTK_WINDOW (self)))
    return;

  ags_attention_set_in_view (self->attention, ags_window_get_session (self));
  ags_attention_set_inbox_in_view (self->attention, self->inbox != NULL);
}

static void
fill_session_menu_cb (GtkMenuButton *button, gpointer user_data)
{
  AgsWindow *self = user_data;
  g_autoptr (GMenuModel) items = NULL;

  if (self->conversation == NULL)
    return;

  items = ags_session_menu_new (self->engine, ags_window_get_session (self));
  g_menu_remove_all (self->session_section);
  g_menu_append_section (self->session_section, NULL, items);
}

static void
update_for_session (AgsWindow *self)
{
  static const char *const chat_actions[] = { "win.toggle-details", "win.toggle-changes",
                                              "win.find",           "win.copy-conversation",
                                              "win.select-text",    "win.export" };
  const char *title = self->inbox != NULL ? _ ("Needs You") : NULL;
  g_autofree char *place = NULL;
  gboolean is_chat = FALSE, is_editable = FALSE;

  if (self->conversation != NULL)
    {
      AgsSession *session = ags_conversation_get_session (self->conversation);

      is_chat = ags_session_takes_prompts (session);
      is_editable = ags_session_is_editable (session);
      title = ags_session_get_title (session);
      place = describe_place (self->conversation);
    }

  gtk_widget_set_visible (self->session_button, self->conversation != NULL);
  gtk_widget_set_visible (self->details_button, is_editable && !self->collapsed);
  for (gsize i = 0; i < G_N_ELEMENTS (chat_actions); i++)
    gtk_widget_action_set_enabled (GTK_WIDGET (self), chat_actions[i], is_chat);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "win.focus-composer",
                                 is_chat || self->inbox != NULL);
  gtk_widget_action_set_enabled (
      GTK_WIDGET (self), "win.rename-session",
      is_editable && ags_engine_can_rename (self->engine, ags_window_get_session (self)));
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "chat.fork", offers (self, AGS_CAN_FORK));
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "chat.revert", can_revert (self));
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "win.toggle-terminal",
                                 is_chat && ags_conversation_has_terminal (self->conversation));
  ags_workplace_buttons_show (self->workplace_buttons, self->conversation, self->collapsed);

  adw_window_title_set_title (self->title, title != NULL ? title : "");
  adw_window_title_set_subtitle (self->title, place != NULL ? place : "");
  gtk_window_set_title (GTK_WINDOW (self),
                        self->conversation != NULL ? title : g_get_application_name ());
}

/* Not a GtkStack: in GTK 4.8, screen readers find the buttons of its hidden pages too. */
static void
update_page (AgsWindow *self)
{
  gboolean opening = ags_opening_page_is_active (self->opener);
  gboolean vacant = self->conversation == NULL && !opening && self->inbox == NULL;

  gtk_widget_set_visible (GTK_WIDGET (self->chat_view), self->conversation != NULL);
  gtk_widget_set_visible (GTK_WIDGET (self->opener), opening);
  gtk_widget_set_visible (self->empty_page, vacant && has_servers (self));
  gtk_widget_set_visible (self->welcome_page, vacant && !has_servers (self));
  update_for_session (self);
}

static void
close_inbox (AgsWindow *self)
{
  if (self->inbox == NULL)
    return;

  gtk_box_remove (self->pages, g_steal_pointer (&self->inbox));
  ags_sidebar_mark_inbox (self->sidebar, FALSE);
  update_in_view (self);
}

static void
set_session (AgsWindow *self, AgsSession *session)
{
  AgsConversation *previous = self->conversation;
  AgsKeyedList *siblings = NULL;

  close_inbox (self);
  if (session == (previous != NULL ? ags_conversation_get_session (previous) : NULL))
    return;

  self->conversation = session != NULL ? ags_engine_open (self->engine, session) : NULL;
  if (self->conversation != NULL)
    siblings = ags_server_get_sessions (ags_conversation_get_server (self->conversation));

  g_clear_handle_id (&self->removal_source, g_source_remove);
  g_signal_group_set_target (self->session_signals, session);
  g_signal_group_set_target (
      self->workplace_signals,
      self->conversation != NULL ? ags_conversation_get_workplace (self->conversation) : NULL);
  g_signal_group_set_target (self->session_list_signals, siblings);
  ags_chat_view_set_conversation (self->chat_view, self->conversation);
  ags_sidebar_set_selected (self->sidebar, session);
  update_in_view (self);

  if (previous != NULL)
    ags_engine_close (self->engine, previous);
}

static void
check_removal_cb (gpointer user_data)
{
  AgsWindow *self = user_data;
  AgsSession *session = ags_conversation_get_session (self->conversation);
  AgsKeyedList *siblings =
      ags_server_get_sessions (ags_conversation_get_server (self->conversation));
  g_autofree char *message = NULL;

  self->removal_source = 0;
  if (ags_keyed_list_lookup (siblings, ags_session_get_id (session)) == session)
    return;

  /* Translators: %s is the title of a session. */
  message = g_strdup_printf (_ ("“%s” has been deleted"), ags_session_get_title (session));
  ags_window_show_session (self, NULL);
  ags_window_show_toast (self, message);
}

static void
sessions_changed_cb (AgsWindow *self, guint position, guint n_removed, guint n_added)
{
  /* The engine is in the middle of a change, which is no time to close a conversation. */
  if (n_removed > 0 && self->removal_source == 0)
    self->removal_source = g_idle_add_once (check_removal_cb, self);
}

static void
servers_changed_cb (AgsWindow *self)
{
  static const char *const actions[] = { "win.new-session",    "win.choose-folder",
                                         "win.toggle-sidebar", "win.search",
                                         "win.switch-session", "win.show-inbox",
                                         "win.next-waiting" };

  if (!has_servers (self)
      || (self->conversation != NULL
          && ags_engine_get_connection (self->engine,
                                        ags_conversation_get_server (self->conversation))
                 == NULL))
    set_session (self, NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (actions); i++)
    gtk_widget_action_set_enabled (GTK_WIDGET (self), actions[i], has_servers (self));
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "win.connection-details",
                                 ags_keyed_list_get_size (ags_engine_get_servers (self->engine))
                                     > 0);

  settle_sidebar (self);
  update_page (self);
}

static void
opening_started_cb (AgsWindow *self)
{
  set_session (self, NULL);
  settle_sidebar (self);
  update_page (self);
}

static void
opening_abandoned_cb (AgsWindow *self)
{
  ags_window_show_session (self, ags_engine_get_last_session (self->engine));
}

static void
share_keys (AgsWindow *self)
{
  GtkApplication *application = gtk_window_get_application (GTK_WINDOW (self));
  GtkWidget *focus = gtk_window_get_focus (GTK_WINDOW (self));

  if (application != NULL && gtk_window_is_active (GTK_WINDOW (self)))
    ags_shortcuts_install (
        application, focus != NULL && gtk_widget_get_ancestor (focus, AGS_TYPE_TERMINAL) != NULL);
}

static void
active_changed_cb (AgsWindow *self)
{
  GtkApplication *application = gtk_window_get_application (GTK_WINDOW (self));

  if (self->engine == NULL || application == NULL)
    return;

  share_keys (self);
  if (gtk_window_is_active (GTK_WINDOW (self)))
    ags_engine_wake (self->engine);

  ags_attention_set_in_view (self->attention, NULL);
  ags_attention_set_inbox_in_view (self->attention, FALSE);
  for (GList *l = gtk_application_get_windows (application); l != NULL; l = l->next)
    update_in_view (l->data);
}

/* Media queries would do, but are newer than our oldest GTK. */
static void
contrast_changed_cb (AgsWindow *self)
{
  ags_widget_set_css_class (GTK_WIDGET (self), "high-contrast",
                            adw_style_manager_get_high_contrast (adw_style_manager_get_default ()));
}

static void
quit_answered_cb (AgsWindow *self)
{
  self->asking_to_quit = FALSE;
}

static gboolean
ags_window_close_request (GtkWindow *window)
{
  AgsWindow *self = AGS_WINDOW (window);
  gboolean would_quit =
      gtk_application_get_windows (gtk_window_get_application (window))->next == NULL
      && (self->settings == NULL || !g_settings_get_boolean (self->settings, AGS_BACKGROUND_KEY));

  if (!would_quit || !ags_must_ask_to_quit (self->engine))
    return GTK_WINDOW_CLASS (ags_window_parent_class)->close_request (window);

  ags_window_ask_to_quit (self);
  return GDK_EVENT_STOP;
}

static void
ags_window_map (GtkWidget *widget)
{
  AgsWindow *self = AGS_WINDOW (widget);

  if (self->conversation != NULL)
    gtk_widget_grab_focus (GTK_WIDGET (self->chat_view));
  else if (gtk_widget_get_visible (self->welcome_page))
    gtk_widget_grab_focus (self->welcome_page);

  GTK_WIDGET_CLASS (ags_window_parent_class)->map (widget);
}

/* Others may hold a reference for longer, so this is where the window's life ends. */
static void
ags_window_unrealize (GtkWidget *widget)
{
  AgsWindow *self = AGS_WINDOW (widget);

  ags_opening_page_cancel (self->opener);
  set_session (self, NULL);
  if (self->settings != NULL)
    save_size (self);

  GTK_WIDGET_CLASS (ags_window_parent_class)->unrealize (widget);
}

static void
set_collapsed (AgsWindow *self, gboolean collapsed)
{
  if (collapsed == self->collapsed)
    return;

  self->collapsed = collapsed;
  g_object_notify (G_OBJECT (self), "collapsed");
  update_for_session (self);
  settle_sidebar (self);
}

static void
ask_for_sidebar (AgsWindow *self, gboolean show_sidebar)
{
  if (show_sidebar == self->show_sidebar)
    return;

  if (!self->collapsed)
    self->sidebar_dismissed = !show_sidebar;
  set_show_sidebar (self, show_sidebar);
}

static void
ags_window_dispose (GObject *object)
{
  AgsWindow *self = AGS_WINDOW (object);

  g_clear_object (&self->session_signals);
  g_clear_object (&self->workplace_signals);
  g_clear_object (&self->session_list_signals);
  g_clear_object (&self->settings);
  g_clear_object (&self->attention);
  g_clear_object (&self->engine);

  G_OBJECT_CLASS (ags_window_parent_class)->dispose (object);
}

static void
ags_window_class_init (AgsWindowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ags_window_dispose;
  widget_class->map = ags_window_map;
  widget_class->unrealize = ags_window_unrealize;
  GTK_WINDOW_CLASS (klass)->close_request = ags_window_close_request;

  ags_property_install (klass, "collapsed", G_TYPE_BOOLEAN,
                        &(AgsAccessors){ G_STRUCT_OFFSET (AgsWindow, collapsed),
                                         .setter = G_CALLBACK (set_collapsed) });
  ags_property_install (klass, "show-sidebar", G_TYPE_BOOLEAN,
                        &(AgsAccessors){ G_STRUCT_OFFSET (AgsWindow, show_sidebar),
                                         .setter = G_CALLBACK (ask_for_sidebar) });

  ags_window_install_actions (widget_class);
  ags_window_install_session_actions (widget_class);

  g_type_ensure (AGS_TYPE_CHAT_VIEW);
  g_type_ensure (AGS_TYPE_OPENING_PAGE);
  g_type_ensure (AGS_TYPE_SIDEBAR);
  g_type_ensure (AGS_TYPE_WELCOME_PAGE);
  g_type_ensure (AGS_TYPE_WORKPLACE_BUTTONS);

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/example/AgentShell/ags-window.ui");
  gtk_widget_class_bind_template_child (widget_class, AgsWindow, toasts);
  gtk_widget_class_bind_template_child (widget_class, AgsWindow, sidebar);
  gtk_widget_class_bind_template_child (widget_class, AgsWindow, content);
  gtk_widget_class_bind_template_child (widget_class, AgsWindow, header_bar);
  gtk_widget_class_bind_template_child (widget_class, AgsWindow, title);
  gtk_widget_class_bind_template_child (widget_class, AgsWindow, sidebar_button);
  gtk_widget_class_bind_template_child (widget_class, AgsWindow, new_session_button);
  gtk_widget_class_bind_template_child (widget_class, AgsWindow, workplace_buttons);
  gtk_widget_class_bind_template_child (widget_class, AgsWindow, details_button);

  gtk_widget_class_bind_template_child (widget_class, AgsWindow, session_button);
  gtk_widget_class_bind_template_child (widget_class, AgsWindow, session_section);
  gtk_widget_class_bind_template_child (widget_class, AgsWindow, menu_button);
  gtk_widget_class_bind_template_child (widget_class, AgsWindow, storage_problem);
  gtk_widget_class_bind_template_child (widget_class, AgsWindow, pages);
  gtk_widget_class_bind_template_child (widget_class, AgsWindow, welcome_page);
  gtk_widget_class_bind_template_child (widget_class, AgsWindow, empty_page);
  gtk_widget_class_bind_template_child (widget_class, AgsWindow, opener);
  gtk_widget_class_bind_template_child (widget_class, AgsWindow, chat_view);
  gtk_widget_class_bind_template_callback (widget_class, active_changed_cb);
  gtk_widget_class_bind_template_callback (widget_class, share_keys);

  gtk_widget_class_bind_template_callback (widget_class, opening_started_cb);
  gtk_widget_class_bind_template_callback (widget_class, opening_abandoned_cb);
  gtk_widget_class_bind_template_callback (widget_class, ags_window_enter_session);
  gtk_widget_class_bind_template_callback (widget_class, ags_window_show_session);
  gtk_widget_class_bind_template_callback (widget_class, ags_has_text_cb);
}

static void
ags_window_init (AgsWindow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  adw_toast_overlay_set_child (
      self->toasts, ags_compat_split_view_new (ADW_APPLICATION_WINDOW (self),
                                               GTK_WIDGET (self->sidebar), self->content));

  self->session_signals = g_signal_group_new (AGS_TYPE_SESSION);
  g_signal_group_connect_swapped (self->session_signals, "notify", G_CALLBACK (update_for_session),
                                  self);
  self->workplace_signals = g_signal_group_new (AGS_TYPE_WORKPLACE);
  g_signal_group_connect_swapped (self->workplace_signals, "changed",
                                  G_CALLBACK (update_for_session), self);
  self->session_list_signals = g_signal_group_new (AGS_TYPE_KEYED_LIST);
  g_signal_group_connect_swapped (self->session_list_signals, "items-changed",
                                  G_CALLBACK (sessions_changed_cb), self);

  AGS_WATCH (self, adw_style_manager_get_default (), "notify::high-contrast", contrast_changed_cb);
  contrast_changed_cb (self);
  gtk_menu_button_set_create_popup_func (GTK_MENU_BUTTON (self->session_button),
                                         fill_session_menu_cb, self, NULL);
}

AgsWindow *
ags_window_new (GtkApplication *application, GSettings *settings)
{
  AgsWindow *self = g_object_new (AGS_TYPE_WINDOW, "application", application, NULL);
  /* So that a dialog blocks its own window only. */
  g_autoptr (GtkWindowGroup) group = gtk_window_group_new ();

  gtk_window_group_add_window (group, GTK_WINDOW (self));
  ags_panes_set_settings (ags_chat_view_get_panes (self->chat_view), settings);
  if (g_set_object (&self->settings, settings))
    restore_size (self);
  return self;
}

void
ags_window_set_engine (AgsWindow *self, AgsEngine *engine, AgsAttention *attention)
{
  AgsKeyedList *servers = ags_engine_get_servers (engine);

  g_return_if_fail (self->engine == NULL);

  self->engine = g_object_ref (engine);
  self->attention = g_object_ref (attention);
  ags_opening_page_set_engine (self->opener, engine);
  ags_sidebar_set_engine (self->sidebar, engine, attention);
  AGS_WATCH (self, servers, "items-changed", servers_changed_cb);
  AGS_WATCH (self, ags_engine_get_machines (engine), "items-changed", servers_changed_cb);
  g_object_bind_property (engine, "storage-problem", self->storage_problem, "label",
                          G_BINDING_SYNC_CREATE);
  servers_changed_cb (self);
}

void
ags_window_show_session (AgsWindow *self, AgsSession *session)
{
  ags_opening_page_cancel (self->opener);
  set_session (self, session);
  update_page (self);
}

void
ags_window_enter_session (AgsWindow *self, AgsSession *session)
{
  ags_window_show_session (self, session);
  settle_sidebar (self);
  gtk_widget_grab_focus (GTK_WIDGET (self->chat_view));
}

void
ags_window_enter_inbox (AgsWindow *self)
{
  if (self->inbox == NULL)
    {
      ags_window_show_session (self, NULL);
      self->inbox = ags_inbox_page_new (self->engine, self->attention,
                                        ags_chat_view_get_view_state (self->chat_view));
      gtk_box_append (self->pages, self->inbox);
      ags_sidebar_mark_inbox (self->sidebar, TRUE);
      update_in_view (self);
      update_page (self);
    }

  settle_sidebar (self);
  gtk_widget_grab_focus (self->inbox);
}

AgsSession *
ags_window_get_session (AgsWindow *self)
{
  return self->conversation != NULL ? ags_conversation_get_session (self->conversation) : NULL;
}

void
ags_window_ask_to_quit (AgsWindow *self)
{
  GObject *dialog;

  if (self->asking_to_quit)
    return;

  gtk_window_present (GTK_WINDOW (self));
  dialog = ags_ask_to_quit (GTK_WIDGET (self), self->engine);
  AGS_WATCH (self, dialog, "response", quit_answered_cb);
  self->asking_to_quit = TRUE;
}

AgsOpeningPage *
ags_window_get_opener (AgsWindow *self)
{
  return self->opener;
}

void
ags_window_show_toast (AgsWindow *self, const char *text)
{
  g_autofree char *shown = ags_bidi_isolate_quoted (text);
  g_autofree char *markup = g_markup_escape_text (shown, -1);

  ags_outcome_add_toast (GTK_WIDGET (self->toasts), adw_toast_new (markup));
}
