/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/ags-chat-view.h"

#include <glib/gi18n.h>

#include "base/ags-property.h"
#include "base/ags-util.h"
#include "sync/ags-engine.h"
#include "sync/conversation/ags-scrollback.h"
#include "sync/conversation/ags-workplace.h"
#include "ui/blocks/ags-outcome.h"
#include "ui/chat/ags-announcer.h"
#include "ui/chat/ags-answer-actions.h"
#include "ui/chat/ags-empty-page.h"
#include "ui/chat/ags-notice-banner.h"
#include "ui/chat/ags-plan-strip.h"
#include "ui/chat/ags-transcript-view.h"
#include "ui/chat/ags-turn-seeker.h"
#include "ui/composer/ags-composer.h"
#include "ui/search/ags-find-bar.h"
#include "ui/selection/ags-selector.h"
#include "ui/widgets/ags-compat.h"
#include "ui/widgets/ags-widget-util.h"

#define TERMINAL_SHARE 0.36

struct _AgsChatView
{
  AdwBin parent_instance;

  GtkWidget *split;
  AgsPanes *panes;
  GtkLabel *neighbor;
  GtkWidget *chat;
  AgsTranscriptView *transcript_view;
  AgsNoticeBanner *banner;
  AgsComposer *composer;
  AgsFindBar *find_bar;

  AgsViewState *view_state;
  AgsConversation *conversation;
  AgsScrollback *scrollback;
  AgsRowModel *rows;
  AgsAnnouncer *announcer;
  AgsTurnSeeker *seeker;
  AgsTerminalPanel *terminals; /* NULL until one is asked for */
};

G_DEFINE_FINAL_TYPE (AgsChatView, ags_chat_view, ADW_TYPE_BIN)

static AgsConversation *
get_conversation (AgsChatView *self)
{
  return self->conversation;
}

static gboolean
has_only_details (AgsChatView *self)
{
  return self->conversation != NULL
         && !ags_session_takes_prompts (ags_conversation_get_session (self->conversation));
}

static const char *
get_unreported_waits (AgsConversation *conversation)
{
  return ags_translate (
      ags_protocol_of (ags_conversation_get_server (conversation))->unreported_waits);
}

static void
update_rows (AgsChatView *self)
{
  AgsConversation *conversation = self->conversation;
  AgsRowModelState state = {
    .is_current = ags_conversation_is_current (conversation),
    .is_stopping = ags_controls_is_stopping (ags_conversation_get_controls (conversation)),
    .older_problem = ags_scrollback_get_older_problem (self->scrollback),
    .unreported_waits = get_unreported_waits (conversation),
    .stretch = ags_scrollback_get_stretch (self->scrollback),
  };

  if (self->rows != NULL)
    ags_row_model_set_state (self->rows, &state);
}

static void
update_neighbor (AgsChatView *self)
{
  AgsCheckout *checkout =
      ags_workplace_get_checkout (ags_conversation_get_workplace (self->conversation));
  const AgsTurnRecord *turn =
      checkout != NULL
          ? ags_checkout_find_neighbor (checkout, ags_conversation_get_session (self->conversation))
          : NULL;
  /* Translators: %s is the title of another session. */
  g_autofree char *text = turn != NULL ? g_strdup_printf (_ ("This checkout is shared with “%s”"),
                                                          turn->title ?: _ ("New Session"))
                                       : NULL;

  ags_label_show_text (self->neighbor, text);
}

/* The property "can-VERB" enables the action "chat.VERB". */
static void
enable_action (AgsChatView *self, GParamSpec *pspec, gpointer source)
{
  g_autofree char *action = g_strconcat ("chat.", pspec->name + strlen ("can-"), NULL);
  gboolean can;

  g_object_get (source, pspec->name, &can, NULL);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), action, can);
}

static void
bind_action (AgsChatView *self, gpointer source, const char *property)
{
  g_autofree char *signal = g_strconcat ("notify::", property, NULL);

  AGS_WATCH (self, source, signal, enable_action);
  enable_action (self, g_object_class_find_property (G_OBJECT_GET_CLASS (source), property),
                 source);
}

static void
problem_cb (AgsChatView *self, const char *problem)
{
  gtk_widget_activate_action (GTK_WIDGET (self), "win.show-toast", "s", problem);
}

/* The window’s would cover the composer. */
static void
toasts_mapped_cb (AdwToastOverlay *toasts)
{
  ags_outcome_attract_toasts (toasts, gtk_widget_get_mapped (GTK_WIDGET (toasts)));
}

static void
load_older (AgsChatView *self)
{
  /* What is being searched or selected must stay in one piece. */
  if ((gtk_widget_get_visible (GTK_WIDGET (self->find_bar))
       || ags_transcript_view_get_selecting (self->transcript_view))
      && ags_scrollback_get_stretch (self->scrollback) == NULL)
    ags_history_load_older (ags_conversation_get_history (self->conversation));
  else
    ags_scrollback_load_older (self->scrollback);
}

static void
load_newer (AgsChatView *self)
{
  ags_scrollback_load_newer (self->scrollback);
}

static void
leave_stretch (AgsChatView *self)
{
  if (self->scrollback != NULL)
    ags_scrollback_leave (self->scrollback);
}

/* For when the control that has the focus is about to go. */
static void
rescue_focus (AgsChatView *self)
{
  if (gtk_widget_get_focus_child (GTK_WIDGET (self)) != NULL)
    gtk_widget_grab_focus (GTK_WIDGET (self));
}

static void
resume_action (GtkWidget *widget, const char *action, GVariant *execution_id)
{
  AgsChatView *self = AGS_CHAT_VIEW (widget);

  rescue_focus (self);
  ags_resumer_resume (
      ags_conversation_get_resumer (self->conversation), g_variant_get_string (execution_id, NULL),
      g_str_equal (action, "chat.repeat") ? AGS_RESUME_REPEAT : AGS_RESUME_CONTINUE);
  ags_transcript_view_jump_to_end (self->transcript_view);
}

static AgsOutgoing *
find_outgoing (AgsChatView *self, GVariant *id)
{
  AgsOutgoing *outgoing = ags_keyed_list_lookup (
      ags_outbox_get_prompts (ags_conversation_get_outbox (self->conversation)),
      g_variant_get_string (id, NULL));

  /* It may have left since its row was drawn. */
  if (outgoing == NULL
      || !(ags_outgoing_needs_choice (outgoing) || ags_outgoing_can_withdraw (outgoing)))
    return NULL;

  rescue_focus (self);
  return outgoing;
}

static void
resend_action (GtkWidget *widget, const char *action, GVariant *id)
{
  AgsChatView *self = AGS_CHAT_VIEW (widget);
  AgsOutgoing *outgoing = find_outgoing (self, id);

  if (outgoing != NULL && ags_outgoing_needs_choice (outgoing))
    ags_outbox_resend (ags_conversation_get_outbox (self->conversation), outgoing);
}

static void
run_action (GtkWidget *widget, const char *action, GVariant *id)
{
  AgsConversation *conversation = AGS_CHAT_VIEW (widget)->conversation;
  AgsExecution *execution =
      ags_conversation_find_execution (conversation, g_variant_get_string (id, NULL));

  if (execution != NULL)
    ags_controls_command (ags_conversation_get_controls (conversation), execution, AGS_COMMAND_RUN);
}

static void
discard_action (GtkWidget *widget, const char *action, GVariant *id)
{
  AgsChatView *self = AGS_CHAT_VIEW (widget);
  AgsOutgoing *outgoing = find_outgoing (self, id);

  if (outgoing != NULL)
    ags_outbox_remove (ags_conversation_get_outbox (self->conversation), outgoing);
}

static void
steer_action (GtkWidget *widget, const char *action, GVariant *id)
{
  AgsChatView *self = AGS_CHAT_VIEW (widget);
  AgsOutgoing *outgoing = find_outgoing (self, id);

  if (outgoing != NULL
      && ags_controls_can_steer (ags_conversation_get_controls (self->conversation)))
    ags_outbox_steer (ags_conversation_get_outbox (self->conversation), outgoing);
}

static void
edit_action (GtkWidget *widget, const char *action, GVariant *id)
{
  AgsChatView *self = AGS_CHAT_VIEW (widget);
  AgsOutgoing *outgoing = find_outgoing (self, id);

  if (outgoing == NULL)
    return;

  ags_composer_take_back (self->composer, outgoing);
  ags_outbox_remove (ags_conversation_get_outbox (self->conversation), outgoing);
  gtk_widget_grab_focus (widget);
}

static void
retry_action (GtkWidget *widget, const char *action, GVariant *parameter)
{
  rescue_focus (AGS_CHAT_VIEW (widget));
  ags_conversation_retry (AGS_CHAT_VIEW (widget)->conversation);
}

static void
sign_in_action (GtkWidget *widget, const char *action, GVariant *parameter)
{
  AgsServer *server = ags_conversation_get_server (AGS_CHAT_VIEW (widget)->conversation);

  gtk_widget_activate_action (widget, "win.sign-in", "s", ags_server_get_id (server));
}

static void
load_older_action (GtkWidget *widget, const char *action, GVariant *parameter)
{
  load_older (AGS_CHAT_VIEW (widget));
}

static void
scroll_action (GtkWidget *widget, const char *action, GVariant *n_pages)
{
  ags_transcript_view_scroll_pages (AGS_CHAT_VIEW (widget)->transcript_view,
                                    g_variant_get_double (n_pages));
}

static void
show_latest_action (GtkWidget *widget, const char *action, GVariant *parameter)
{
  ags_transcript_view_jump_to_end (AGS_CHAT_VIEW (widget)->transcript_view);
}

static void
focus_composer_action (GtkWidget *widget, const char *action, GVariant *parameter)
{
  gtk_widget_grab_focus (widget);
}

static void
quote_action (GtkWidget *widget, const char *action, GVariant *text)
{
  ags_chat_view_add_text (AGS_CHAT_VIEW (widget), g_variant_get_string (text, NULL));
}

static void
open_link_action (GtkWidget *widget, const char *action, GVariant *link)
{
  AgsServer *server = ags_conversation_get_server (AGS_CHAT_VIEW (widget)->conversation);

  gtk_widget_activate_action (widget, "win.open-session", "(s@s)", ags_server_get_id (server),
                              link);
}

static gboolean
ags_chat_view_grab_focus (GtkWidget *widget)
{
  AgsChatView *self = AGS_CHAT_VIEW (widget);

  return gtk_widget_grab_focus (ags_panes_get_cover (self->panes) ?: GTK_WIDGET (self->composer));
}

/* Or Tab would come in by the above, and skip the conversation. */
static gboolean
ags_chat_view_focus (GtkWidget *widget, GtkDirectionType direction)
{
  return gtk_widget_child_focus (adw_bin_get_child (ADW_BIN (widget)), direction);
}

static void
ags_chat_view_dispose (GObject *object)
{
  AgsChatView *self = AGS_CHAT_VIEW (object);

  ags_chat_view_set_conversation (self, NULL);
  g_clear_object (&self->view_state);
  /* Or the template would take it away behind the back of the bin. */
  adw_bin_set_child (ADW_BIN (object), NULL);
  gtk_widget_dispose_template (GTK_WIDGET (self), AGS_TYPE_CHAT_VIEW);

  G_OBJECT_CLASS (ags_chat_view_parent_class)->dispose (object);
}

static void
ags_chat_view_class_init (AgsChatViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ags_chat_view_dispose;
  widget_class->focus = ags_chat_view_focus;
  widget_class->grab_focus = ags_chat_view_grab_focus;

  AGS_PROPERTY (klass, "conversation", AGS_TYPE_CONVERSATION, get_conversation);

  gtk_widget_class_install_action (widget_class, "chat.continue", "s", resume_action);
  gtk_widget_class_install_action (widget_class, "chat.repeat", "s", resume_action);
  gtk_widget_class_install_action (widget_class, "chat.resend", "s", resend_action);
  gtk_widget_class_install_action (widget_class, "chat.run", "s", run_action);
  gtk_widget_class_install_action (widget_class, "chat.discard", "s", discard_action);
  gtk_widget_class_install_action (widget_class, "chat.steer", "s", steer_action);
  gtk_widget_class_install_action (widget_class, "chat.edit", "s", edit_action);
  gtk_widget_class_install_action (widget_class, "chat.retry", NULL, retry_action);
  gtk_widget_class_install_action (widget_class, "chat.sign-in", NULL, sign_in_action);
  gtk_widget_class_install_action (widget_class, "chat.load-older", NULL, load_older_action);
  gtk_widget_class_install_action (widget_class, "chat.scroll", "d", scroll_action);
  gtk_widget_class_install_action (widget_class, "chat.show-latest", NULL, show_latest_action);
  gtk_widget_class_install_action (widget_class, "chat.quote", "s", quote_action);
  gtk_widget_class_install_action (widget_class, "chat.open-link", "s", open_link_action);
  gtk_widget_class_install_action (widget_class, "chat.focus-composer", NULL,
                                   focus_composer_action);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "chat.focus-composer",
                                       NULL);

  g_type_ensure (AGS_TYPE_COMPOSER);
  g_type_ensure (AGS_TYPE_EMPTY_PAGE);
  g_type_ensure (AGS_TYPE_FIND_BAR);
  g_type_ensure (AGS_TYPE_NOTICE_BANNER);
  g_type_ensure (AGS_TYPE_PANES);
  g_type_ensure (AGS_TYPE_PLAN_STRIP);
  g_type_ensure (AGS_TYPE_TRANSCRIPT_VIEW);
  gtk_widget_class_set_css_name (widget_class, "chatview");
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/example/AgentShell/chat/ags-chat-view.ui");
  gtk_widget_class_bind_template_child (widget_class, AgsChatView, transcript_view);
  gtk_widget_class_bind_template_child (widget_class, AgsChatView, split);
  gtk_widget_class_bind_template_child (widget_class, AgsChatView, panes);
  gtk_widget_class_bind_template_child (widget_class, AgsChatView, neighbor);
  gtk_widget_class_bind_template_child (widget_class, AgsChatView, chat);
  gtk_widget_class_bind_template_child (widget_class, AgsChatView, banner);
  gtk_widget_class_bind_template_child (widget_class, AgsChatView, composer);
  gtk_widget_class_bind_template_child (widget_class, AgsChatView, find_bar);
  gtk_widget_class_bind_template_callback (widget_class, toasts_mapped_cb);
  gtk_widget_class_bind_template_callback (widget_class, load_older);
  gtk_widget_class_bind_template_callback (widget_class, load_newer);
  gtk_widget_class_bind_template_callback (widget_class, leave_stretch);
  gtk_widget_class_bind_template_callback (widget_class, ags_transcript_view_jump_to_end);
}

static void
ags_chat_view_init (AgsChatView *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  self->view_state = ags_view_state_new ();
  ags_find_bar_set_view (self->find_bar, self->transcript_view);
  ags_composer_take_drops (self->composer, self->chat);
  AGS_WATCH (self->composer,
             ags_selector_attach (self->transcript_view,
                                  gtk_paned_get_start_child (GTK_PANED (self->split))),
             "typed", ags_composer_take_key);
}

static void
stop_listening (AgsChatView *self)
{
  g_signal_handlers_disconnect_by_data (self->conversation, self);
  g_signal_handlers_disconnect_by_data (ags_conversation_get_controls (self->conversation), self);
  g_signal_handlers_disconnect_by_data (ags_conversation_get_resumer (self->conversation), self);
  ags_notice_banner_set_notice (self->banner, &(AgsNotice){ AGS_NOTICE_NONE });
  g_signal_handlers_disconnect_by_data (ags_conversation_get_workplace (self->conversation), self);
  ags_view_state_set_clock (self->view_state, NULL, NULL);
  g_clear_object (&self->seeker);
  g_clear_object (&self->rows);
  g_clear_object (&self->scrollback);
  g_clear_object (&self->announcer);
}

static void
start_listening (AgsChatView *self)
{
  AgsTranscript *transcript = ags_conversation_get_transcript (self->conversation);
  AgsKeyedList *outbox = ags_outbox_get_prompts (ags_conversation_get_outbox (self->conversation));
  AgsControls *controls = ags_conversation_get_controls (self->conversation);

  ags_view_state_set_clock (self->view_state, (AgsTimeFunc) ags_conversation_get_time,
                            self->conversation);
  if (!has_only_details (self))
    self->rows = ags_row_model_new (transcript, outbox, self->view_state);
  self->scrollback = ags_scrollback_new (self->conversation);
  g_signal_connect_swapped (self->scrollback, "notify", G_CALLBACK (update_rows), self);
  g_signal_connect_swapped (self->scrollback, "lost", G_CALLBACK (ags_transcript_view_jump_to_end),
                            self->transcript_view);
  self->announcer = ags_announcer_new (self->conversation);
  g_signal_connect_swapped (self->announcer, "announce", G_CALLBACK (ags_compat_announce), self);

  AGS_WATCH (self, self->conversation, "problem", problem_cb);
  AGS_WATCH (self, self->conversation, "notify::current", update_rows);
  AGS_WATCH (self, controls, "notify::stopping", update_rows);
  AGS_WATCH (self, ags_conversation_get_workplace (self->conversation), "changed", update_neighbor);
  bind_action (self, self->conversation, "can-resend");
  bind_action (self, ags_conversation_get_resumer (self->conversation), "can-continue");
  bind_action (self, ags_conversation_get_resumer (self->conversation), "can-repeat");
  bind_action (self, controls, "can-steer");
  update_rows (self);
  update_neighbor (self);
}

void
ags_chat_view_set_conversation (AgsChatView *self, AgsConversation *conversation)
{
  g_return_if_fail (AGS_IS_CHAT_VIEW (self));

  if (self->conversation == conversation)
    return;

  if (self->conversation != NULL)
    stop_listening (self);
  g_set_object (&self->conversation, conversation);
  if (conversation != NULL)
    start_listening (self);

  g_object_notify (G_OBJECT (self), "conversation");
  ags_answer_actions_install (GTK_WIDGET (self), conversation);
  ags_transcript_view_set_rows (self->transcript_view, self->rows);
  ags_composer_set_conversation (self->composer, conversation);
  ags_find_bar_set_conversation (self->find_bar, conversation);
  ags_panes_set_conversation (self->panes, conversation, self->view_state);
  if (self->terminals != NULL)
    ags_terminal_panel_set_conversation (self->terminals, conversation);
  gtk_widget_set_visible (self->chat, !has_only_details (self));
  gtk_widget_set_visible (GTK_WIDGET (self->panes), conversation != NULL);
}

AgsViewState *
ags_chat_view_get_view_state (AgsChatView *self)
{
  return self->view_state;
}

AgsPanes *
ags_chat_view_get_panes (AgsChatView *self)
{
  return self->panes;
}

AgsTerminalPanel *
ags_chat_view_reach_terminals (AgsChatView *self)
{
  ags_panes_uncover (self->panes);
  if (self->terminals == NULL)
    {
      self->terminals = g_object_new (AGS_TYPE_TERMINAL_PANEL, NULL);
      ags_terminal_panel_set_conversation (self->terminals, self->conversation);
      gtk_paned_set_end_child (GTK_PANED (self->split), GTK_WIDGET (self->terminals));
      gtk_paned_set_position (
          GTK_PANED (self->split),
          (int) (gtk_widget_get_height (GTK_WIDGET (self)) * (1 - TERMINAL_SHARE)));
    }
  return self->terminals;
}

void
ags_chat_view_show_turn (AgsChatView *self, const char *execution_id)
{
  if (has_only_details (self))
    return;

  ags_panes_uncover (self->panes);
  leave_stretch (self);
  g_clear_object (&self->seeker);
  self->seeker = ags_turn_seeker_new (self->transcript_view, self->conversation, execution_id);
}

void
ags_chat_view_add_text (AgsChatView *self, const char *text)
{
  ags_panes_uncover (self->panes);
  ags_composer_add_text (self->composer, text);
  gtk_widget_grab_focus (GTK_WIDGET (self));
}

void
ags_chat_view_remove_text (AgsChatView *self, const char *text)
{
  ags_composer_remove_text (self->composer, text);
}

void
ags_chat_view_find (AgsChatView *self)
{
  ags_panes_uncover (self->panes);
  ags_find_bar_open (self->find_bar);
}

void
ags_chat_view_show_match (AgsChatView *self, const char *execution_id, const char *part_id,
                          const char *query)
{
  if (has_only_details (self))
    return;

  ags_panes_uncover (self->panes);
  leave_stretch (self);
  ags_find_bar_show_match (self->find_bar, execution_id, part_id, query);
}
