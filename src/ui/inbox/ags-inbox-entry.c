/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/inbox/ags-inbox-entry.h"

#include <glib/gi18n.h>

#include "base/ags-bidi.h"
#include "base/ags-property.h"
#include "sync/ags-machine.h"
#include "sync/ags-wording.h"
#include "ui/chat/ags-answer-actions.h"
#include "ui/widgets/ags-folder-names.h"
#include "ui/widgets/ags-text.h"
#include "ui/widgets/ags-widget-util.h"

#define MAX_FAILURE_BYTES 500
#define MAX_FAILURE_LINES 5

struct _AgsInboxEntry
{
  GtkBox parent_instance;

  GtkLabel *title;
  GtkLabel *place;
  GtkWidget *note;
  GtkImage *note_icon;
  GtkLabel *note_heading;
  GtkLabel *note_text;
  GtkWidget *dismiss_button;

  AgsAttention *attention;
  AgsServer *server;
  AgsSession *session;
  AgsRow *row;
  AgsRequestCard *card;
  gboolean was_dealt_with;
};

/* As a shortcut manager, it keeps its card’s mnemonics from working while the focus is elsewhere.
 */
G_DEFINE_FINAL_TYPE_WITH_CODE (AgsInboxEntry, ags_inbox_entry, GTK_TYPE_BOX,
                               G_IMPLEMENT_INTERFACE (GTK_TYPE_SHORTCUT_MANAGER, NULL))

static gboolean
has_failed (AgsInboxEntry *self)
{
  return self->row == NULL && ags_session_get_status (self->session) != AGS_STATUS_NEEDS_YOU;
}

static void
show_names (AgsInboxEntry *self)
{
  const char *folder = ags_session_get_project (self->session);
  GVariant *worktree = ags_session_get_place (self->session);
  g_autofree char *project = folder != NULL ? ags_folder_get_name (folder) : NULL;
  g_autofree char *path =
      ags_folder_get_label (self->server, ags_session_get_record (self->session)->folder);
  g_autofree char *server = ags_server_dup_full_name (self->server);
  g_autofree char *place = NULL;
  const char *branch = NULL;

  if (worktree != NULL)
    g_variant_get_child (worktree, 1, "&s", &branch);
  place = AGS_BIDI_JOIN (project, branch, ags_describe_agent (self->server), server);

  gtk_label_set_label (self->title, ags_session_get_title (self->session));
  gtk_label_set_label (self->place, place);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->place), path);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  ags_session_get_title (self->session),
                                  GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, place, -1);
}

static void
request_changed_cb (AgsInboxEntry *self, AgsPart *request)
{
  if (ags_part_is_open_request (request))
    {
      self->was_dealt_with = ags_part_get_answering (request);
      ags_row_update (self->row, FALSE, NULL);
    }
}

static void
pressed_cb (GtkWidget *self)
{
  if (gtk_widget_get_focus_child (self) == NULL)
    gtk_widget_grab_focus (self);
}

static void
ags_inbox_entry_dispose (GObject *object)
{
  AgsInboxEntry *self = AGS_INBOX_ENTRY (object);

  gtk_widget_dispose_template (GTK_WIDGET (self), AGS_TYPE_INBOX_ENTRY);
  g_clear_object (&self->row);
  g_clear_object (&self->session);
  g_clear_object (&self->server);
  g_clear_object (&self->attention);

  G_OBJECT_CLASS (ags_inbox_entry_parent_class)->dispose (object);
}

static void
ags_inbox_entry_class_init (AgsInboxEntryClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ags_inbox_entry_dispose;

  gtk_widget_class_set_css_name (widget_class, "inboxentry");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_LIST_ITEM);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/example/AgentShell/inbox/ags-inbox-entry.ui");
  gtk_widget_class_bind_template_child (widget_class, AgsInboxEntry, title);
  gtk_widget_class_bind_template_child (widget_class, AgsInboxEntry, place);
  gtk_widget_class_bind_template_child (widget_class, AgsInboxEntry, note);
  gtk_widget_class_bind_template_child (widget_class, AgsInboxEntry, note_icon);
  gtk_widget_class_bind_template_child (widget_class, AgsInboxEntry, note_heading);
  gtk_widget_class_bind_template_child (widget_class, AgsInboxEntry, note_text);
  gtk_widget_class_bind_template_child (widget_class, AgsInboxEntry, dismiss_button);
  gtk_widget_class_bind_template_callback (widget_class, ags_inbox_entry_open_session);
  gtk_widget_class_bind_template_callback (widget_class, ags_inbox_entry_dismiss);
  gtk_widget_class_bind_template_callback (widget_class, pressed_cb);
}

static void
ags_inbox_entry_init (AgsInboxEntry *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

AgsInboxEntry *
ags_inbox_entry_new (AgsEngine *engine, AgsAttention *attention, AgsSession *session)
{
  AgsInboxEntry *self = g_object_new (AGS_TYPE_INBOX_ENTRY, NULL);

  self->attention = g_object_ref (attention);
  self->session = g_object_ref (session);
  self->server = g_object_ref (
      ags_keyed_list_lookup (ags_engine_get_servers (engine), ags_session_get_server_id (session)));
  AGS_WATCH (self, session, "notify", show_names);
  AGS_WATCH (self, self->server, "notify::name", show_names);
  show_names (self);
  return self;
}

void
ags_inbox_entry_show_note (AgsInboxEntry *self, AgsNeeds *needs)
{
  gboolean failed = has_failed (self);
  const char *failure = failed && needs != NULL ? ags_needs_get_failure (needs) : NULL;
  g_autofree char *cause =
      failure != NULL ? ags_text_shorten (failure, MAX_FAILURE_BYTES, MAX_FAILURE_LINES) : NULL;
  const char *advice = needs != NULL && !ags_needs_are_known (needs)
                           ? _ ("Loading…")
                           : _ ("Open the session to see what it needs.");

  gtk_image_set_from_icon_name (self->note_icon,
                                failed ? "dialog-warning-symbolic" : "dialog-question-symbolic");
  ags_widget_set_css_class (GTK_WIDGET (self->note_icon), "error", failed);
  gtk_label_set_label (self->note_heading,
                       failed ? _ ("The turn failed") : _ ("The agent is waiting for you"));
  ags_label_show_text (self->note_text, failed ? cause : advice);
  gtk_widget_set_visible (self->dismiss_button, failed);
}

void
ags_inbox_entry_show_request (AgsInboxEntry *self, AgsNeeds *needs, AgsPart *request,
                              AgsViewState *view_state)
{
  gboolean is_question = ags_part_get_record (request)->kind == AGS_PART_QUESTION;

  g_return_if_fail (self->row == NULL);

  self->row = ags_row_new_for_part (is_question ? AGS_ROW_QUESTION : AGS_ROW_APPROVAL,
                                    ags_needs_get_execution (needs), request, view_state);
  ags_answer_actions_install (GTK_WIDGET (self), ags_needs_get_conversation (needs));
  AGS_WATCH (self, request, "changed", request_changed_cb);

  self->card = AGS_REQUEST_CARD (ags_request_card_new_whole (self->row));
  gtk_widget_set_visible (self->note, FALSE);
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->card));
}

AgsSession *
ags_inbox_entry_get_session (AgsInboxEntry *self)
{
  return self->session;
}

AgsPart *
ags_inbox_entry_get_request (AgsInboxEntry *self)
{
  return self->row != NULL ? ags_row_get_subject (self->row) : NULL;
}

AgsRequestCard *
ags_inbox_entry_get_card (AgsInboxEntry *self)
{
  return self->card;
}

gboolean
ags_inbox_entry_was_dealt_with (AgsInboxEntry *self)
{
  return self->was_dealt_with;
}

void
ags_inbox_entry_open_session (AgsInboxEntry *self)
{
  gtk_widget_activate_action (GTK_WIDGET (self), "win.open-session", "(ss)",
                              ags_session_get_server_id (self->session),
                              ags_session_get_id (self->session));
}

void
ags_inbox_entry_dismiss (AgsInboxEntry *self)
{
  if (!has_failed (self))
    return;

  self->was_dealt_with = TRUE;
  ags_attention_mark_seen (self->attention, self->session);
}
