/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/chat/ags-empty-page.h"

#include <glib/gi18n.h>

#include "base/ags-property.h"
#include "base/ags-util.h"
#include "sync/conversation/ags-conversation.h"
#include "ui/widgets/ags-widget-util.h"

struct _AgsEmptyPage
{
  AdwBin parent_instance;

  AdwStatusPage *page;
  AgsConversation *conversation;
};

G_DEFINE_FINAL_TYPE (AgsEmptyPage, ags_empty_page, ADW_TYPE_BIN)

static AgsKeyedList *
get_turns (AgsEmptyPage *self)
{
  return ags_transcript_get_executions (ags_conversation_get_transcript (self->conversation));
}

static AgsKeyedList *
get_prompts (AgsEmptyPage *self)
{
  return ags_outbox_get_prompts (ags_conversation_get_outbox (self->conversation));
}

static void
show_invitation (AgsEmptyPage *self)
{
  AgsSession *session = ags_conversation_get_session (self->conversation);
  AgsServer *server = ags_conversation_get_server (self->conversation);
  const char *folder = ags_session_get_record (session)->folder;
  g_autofree char *name = NULL;
  g_autofree char *title = NULL;

  if (ags_server_get_record (server)->origin == AGS_ORIGIN_DEMO)
    {
      ags_status_page_show (
          self->page, "ags-agent-symbolic", _ ("Scripted Demo"),
          _ ("Send any message to watch a real agent follow a script in a scratch folder. "
             "No account is needed."));
      return;
    }

  if (ags_is_empty (folder))
    {
      ags_status_page_show (self->page, "ags-agent-symbolic", _ ("New Session"),
                            _ ("Send a message to begin"));
      return;
    }

  name = g_path_get_basename (folder);
  /* Translators: %s is the name of a folder. */
  title = g_strdup_printf (_ ("Start Working in “%s”"), name);
  ags_status_page_show (self->page, "ags-agent-symbolic", title,
                        g_str_equal (name, folder) ? "" : folder);
}

static void
update (AgsEmptyPage *self)
{
  AgsConversation *conversation = self->conversation;
  AgsNoticeKind notice = ags_conversation_get_notice (conversation)->kind;
  gboolean is_empty = ags_conversation_is_restored (conversation)
                      && ags_keyed_list_get_size (get_turns (self)) == 0
                      && ags_keyed_list_get_size (get_prompts (self)) == 0;

  gtk_widget_set_visible (GTK_WIDGET (self), is_empty);
  if (!is_empty)
    return;

  if (notice == AGS_NOTICE_GONE || notice == AGS_NOTICE_CANNOT_RESUME)
    ags_status_page_show (self->page, "action-unavailable-symbolic", _ ("Session Not Found"),
                          _ ("It may have been deleted. Start a new session to carry on."));
  else if (ags_conversation_is_loaded (conversation))
    show_invitation (self);
  else if (notice == AGS_NOTICE_UNTRUSTED)
    ags_status_page_show (self->page, "folder-symbolic", _ ("Folder Not Trusted"),
                          _ ("The session will appear once you trust its folder."));
  else if (notice == AGS_NOTICE_NONE || notice == AGS_NOTICE_BUFFERED)
    ags_status_page_show (self->page, "content-loading-symbolic", _ ("Loading Session"), "");
  else
    ags_status_page_show (self->page, "network-offline-symbolic", _ ("Could Not Load Session"),
                          _ ("It will appear once the agent can be reached. Messages that you send "
                             "now wait until then."));
}

static void
set_conversation (AgsEmptyPage *self, AgsConversation *conversation)
{
  if (self->conversation != NULL)
    {
      g_signal_handlers_disconnect_by_data (self->conversation, self);
      g_signal_handlers_disconnect_by_data (get_turns (self), self);
      g_signal_handlers_disconnect_by_data (get_prompts (self), self);
    }

  g_set_object (&self->conversation, conversation);
  if (conversation == NULL)
    return;

  AGS_WATCH (self, conversation, "notify::restored", update);
  AGS_WATCH (self, conversation, "notify::loaded", update);
  AGS_WATCH (self, conversation, "notify::notice", update);
  AGS_WATCH (self, get_turns (self), "items-changed", update);
  AGS_WATCH (self, get_prompts (self), "items-changed", update);
  update (self);
}

static void
ags_empty_page_dispose (GObject *object)
{
  set_conversation (AGS_EMPTY_PAGE (object), NULL);

  G_OBJECT_CLASS (ags_empty_page_parent_class)->dispose (object);
}

static void
ags_empty_page_class_init (AgsEmptyPageClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = ags_empty_page_dispose;

  AGS_INPUT_PROPERTY (klass, "conversation", AGS_TYPE_CONVERSATION, set_conversation);
}

static void
ags_empty_page_init (AgsEmptyPage *self)
{
  self->page = ADW_STATUS_PAGE (adw_status_page_new ());
  gtk_widget_add_css_class (GTK_WIDGET (self->page), "compact");
  adw_bin_set_child (ADW_BIN (self), GTK_WIDGET (self->page));
}
