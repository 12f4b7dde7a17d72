/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "ui/ags-chat-view.h"
#include "ui/ags-window.h"
#include "ui/ags-workplace-buttons.h"
#include "ui/sidebar/ags-sidebar.h"

G_BEGIN_DECLS

struct _AgsWindow
{
  AdwApplicationWindow parent_instance;

  AdwToastOverlay *toasts;
  AgsSidebar *sidebar;
  GtkWidget *content;
  AdwHeaderBar *header_bar;
  AdwWindowTitle *title;
  GtkWidget *sidebar_button;
  GtkWidget *new_session_button;
  AgsWorkplaceButtons *workplace_buttons;
  GtkWidget *details_button;
  GtkWidget *session_button;
  GMenu *session_section;
  GtkWidget *menu_button;
  GtkLabel *storage_problem;
  GtkBox *pages;
  GtkWidget *welcome_page;
  GtkWidget *empty_page;
  AgsOpeningPage *opener;
  AgsChatView *chat_view;
  GtkWidget *inbox; /* only while it is shown */

  AgsEngine *engine;
  AgsAttention *attention;
  GSettings *settings;
  AgsConversation *conversation;
  GSignalGroup *session_signals;
  GSignalGroup *workplace_signals;
  GSignalGroup *session_list_signals;
  guint removal_source;
  gboolean asking_to_quit;

  gboolean collapsed;
  gboolean show_sidebar;
  gboolean sidebar_dismissed; /* by the user, while there was room for it */
};

void ags_window_install_actions (GtkWidgetClass *widget_class);
void ags_window_install_session_actions (GtkWidgetClass *widget_class);
/* Shows @session, and gets the sidebar and the focus ready for writing in it. */
void ags_window_enter_session (AgsWindow *self, AgsSession *session);
void ags_window_enter_inbox (AgsWindow *self);

G_END_DECLS
