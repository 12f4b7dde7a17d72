/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "sync/sessions/ags-carry-over.h"

#include <glib/gi18n.h>

#include "sync/ags-engine-private.h"
#include "sync/conversation/ags-export.h"

static void
copy_unsent (AgsConversation *old, AgsDraft *draft)
{
  AgsKeyedList *prompts = ags_outbox_get_prompts (ags_conversation_get_outbox (old));
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; i < ags_keyed_list_get_size (prompts); i++)
    g_string_append_printf (text, "%s\n\n",
                            ags_outgoing_get_record (ags_keyed_list_get (prompts, i))->text);
  g_string_append (text, ags_draft_get_text (ags_conversation_get_draft (old)));
  ags_draft_set_text (draft, *g_strchomp (text->str) != '\0'
                                 ? text->str
                                 : _ ("Go on from the attached conversation."));
}

AgsSession *
ags_engine_carry_over (AgsEngine *engine, AgsConversation *old, GError **error)
{
  g_autofree char *folder =
      g_strdup (ags_session_get_record (ags_conversation_get_session (old))->folder);
  g_autoptr (AgsSession) session = NULL;
  g_autoptr (GBytes) bytes = NULL;
  g_autofree char *problem = NULL;
  AgsConversation *conversation;
  AgsDraft *draft;
  char *text;

  ags_document_export_async (old, AGS_FORMAT_MARKDOWN, ags_fiber_call_back,
                             ags_fiber_begin_call ());
  text = ags_document_export_finish (old, ags_fiber_end_call (), &problem);
  bytes = g_bytes_new_take (text, strlen (text));
  session =
      ags_engine_new_session_finish (engine,
                                     AGS_AWAIT (ags_engine_new_inspected_session_async, engine,
                                                ags_conversation_get_server (old), folder, FALSE),
                                     error);
  if (session == NULL)
    return NULL;

  conversation = ags_engine_open (engine, session);
  draft = ags_conversation_get_draft (conversation);
  copy_unsent (old, draft);
  /* Translators: the name of a file. */
  ags_draft_attach_bytes_async (draft, _ ("Earlier conversation.md"), bytes, ags_fiber_call_back,
                                ags_fiber_begin_call ());
  ags_draft_attach_finish (draft, ags_fiber_end_call (), error);
  ags_engine_close (engine, conversation);
  return *error == NULL ? g_steal_pointer (&session) : NULL;
}
