/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/review/ags-message-drafter.h"

#include <glib/gi18n.h>

#include "base/ags-fiber.h"
#include "base/ags-property.h"

struct _AgsMessageDrafter
{
  GObject parent_instance;

  AgsConversation *conversation;
  char *prompt;
  char *after; /* the last execution before it was asked */
};

G_DEFINE_FINAL_TYPE (AgsMessageDrafter, ags_message_drafter, G_TYPE_OBJECT)

static AgsKeyedList *
get_executions (AgsMessageDrafter *self)
{
  return ags_transcript_get_executions (ags_conversation_get_transcript (self->conversation));
}

/* NULL unless it answers our prompt. */
static const char *
find_reply (AgsMessageDrafter *self, AgsExecution *execution)
{
  AgsKeyedList *parts = ags_execution_get_parts (execution);
  const char *reply = NULL;
  gboolean is_ours = FALSE;

  for (guint i = 0; i < ags_keyed_list_get_size (parts); i++)
    {
      const AgsPartRecord *part = ags_part_get_record (ags_keyed_list_get (parts, i));

      is_ours |= part->kind == AGS_PART_PROMPT && g_str_has_prefix (part->text, self->prompt);
      if (is_ours && part->kind == AGS_PART_TEXT && *part->text != '\0')
        reply = part->text;
    }
  return ags_execution_went_well (execution) ? reply : NULL;
}

/* Agents fence it, whatever they are told. */
static char *
unfence (const char *reply)
{
  g_autoptr (GRegex) fenced =
      g_regex_new ("^```[^\\n]*\\n(.*?)\\n```", G_REGEX_MULTILINE | G_REGEX_DOTALL, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;

  return g_strstrip (g_regex_match (fenced, reply, 0, &match) ? g_match_info_fetch (match, 1)
                                                              : g_strdup (reply));
}

static void
check (AgsMessageDrafter *self)
{
  g_autofree char *message = NULL;

  if (ags_conversation_is_busy (self->conversation))
    return;

  for (guint i = ags_keyed_list_get_size (get_executions (self)); i > 0 && message == NULL; i--)
    {
      AgsExecution *execution = ags_keyed_list_get (get_executions (self), i - 1);

      if (g_strcmp0 (ags_execution_get_id (execution), self->after) == 0)
        break;
      if (find_reply (self, execution) != NULL)
        message = unfence (find_reply (self, execution));
    }
  g_signal_handlers_disconnect_by_data (self->conversation, self);
  g_signal_emit_by_name (self, "drafted", message);
}

static void
ask (gpointer data)
{
  g_autoptr (AgsMessageDrafter) self = g_object_ref (data);

  if (ags_conversation_say (self->conversation, self->prompt, NULL, NULL))
    AGS_WATCH (self, self->conversation, "notify::busy", check);
  else
    g_signal_emit_by_name (self, "drafted", NULL);
}

static void
ags_message_drafter_finalize (GObject *object)
{
  AgsMessageDrafter *self = AGS_MESSAGE_DRAFTER (object);

  g_object_unref (self->conversation);
  g_free (self->prompt);
  g_free (self->after);

  G_OBJECT_CLASS (ags_message_drafter_parent_class)->finalize (object);
}

static void
ags_message_drafter_class_init (AgsMessageDrafterClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_message_drafter_finalize;

  AGS_SIGNAL (klass, "drafted", 1, G_TYPE_STRING);
}

static void
ags_message_drafter_init (AgsMessageDrafter *self)
{
}

AgsMessageDrafter *
ags_message_drafter_new (AgsConversation *conversation, const char *files, gboolean are_staged)
{
  AgsMessageDrafter *self = g_object_new (AGS_TYPE_MESSAGE_DRAFTER, NULL);
  AgsExecution *last;

  self->conversation = g_object_ref (conversation);
  last = ags_keyed_list_get_last (get_executions (self));
  self->after = g_strdup (last != NULL ? ags_execution_get_id (last) : NULL);
  self->prompt =
      g_strjoin ("\n\n",
                 are_staged
                     /* Translators: a message to an agent. A list of files follows. */
                     ? _ ("Write a commit message for the staged changes to these files. Do not "
                          "commit or change anything, and reply with the message alone.")
                     /* Translators: a message to an agent. A list of files follows. */
                     : _ ("Write a commit message for the uncommitted changes to these files. Do "
                          "not commit or change anything, and reply with the message alone."),
                 files, NULL);
  ags_fiber_start (NULL, ask, self);
  return self;
}
