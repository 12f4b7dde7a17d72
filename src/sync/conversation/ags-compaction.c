/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "sync/conversation/ags-compaction.h"

#include <glib/gi18n.h>

#include "backends/ags-protocols.h"
#include "net/ags-error.h"

static const char *
find_command (const AgsTraits *traits, const AgsSetup *description)
{
  GVariant *commands = description != NULL ? description->commands : NULL;

  for (gsize i = 0; commands != NULL && i < g_variant_n_children (commands); i++)
    {
      const char *name;

      g_variant_get_child (commands, i, "(&s&s)", &name, NULL);
      if (traits->compact_command == NULL && g_str_equal (name, "compact"))
        return "/compact";
    }

  return traits->compact_command;
}

static gboolean
request (AgsConversation *self, GError **error)
{
  AgsAgentSetup *setup = ags_conversation_get_setup (self);
  gboolean can_compact;

  g_object_get (setup, "can-compact", &can_compact, NULL);
  if (can_compact)
    ags_agent_setup_compact (setup);
  else
    g_set_error_literal (error, AGS_ERROR, AGS_ERROR_BUSY,
                         ags_conversation_is_current (self)
                             ? _ ("The session can be compacted once the agent has finished.")
                             : _ ("The session can be compacted once it is connected."));
  return can_compact;
}

static gpointer
compact (gpointer source, gpointer data, GError **error)
{
  AgsConversation *self = source;
  const char *instructions = data;
  AgsBackend *backend = ags_supervisor_get_backend (ags_conversation_get_supervisor (self));
  const AgsTraits *traits = ags_backend_get_traits (backend);
  const char *name = ags_protocol_of (ags_conversation_get_server (self))->name;
  const char *command =
      find_command (traits, ags_agent_setup_get_description (ags_conversation_get_setup (self)));
  gboolean has_request = ags_backend_can (backend, AGS_CAN_COMPACT);
  gboolean is_busy = ags_conversation_is_busy (self);
  AgsKeyedList *turns = ags_transcript_get_executions (ags_conversation_get_transcript (self));
  g_autofree char *text = NULL;

  if (ags_keyed_list_get_size (turns) == 0 && !is_busy)
    g_set_error_literal (error, AGS_ERROR, AGS_ERROR_REFUSED,
                         _ ("There is nothing to compact yet."));
  else if (command == NULL && !has_request)
    /* Translators: %s is the name of an agent. */
    g_set_error (error, AGS_ERROR, AGS_ERROR_UNSUPPORTED, _ ("%s cannot compact a session."), name);
  else if (*instructions != '\0' && !traits->heeds_compact_instructions)
    g_set_error (error, AGS_ERROR, AGS_ERROR_UNSUPPORTED,
                 /* Translators: %s is the name of an agent. Leave “/compact” as it is. */
                 _ ("%s takes no instructions for compacting. Send /compact by itself."), name);
  else if (command == NULL || (has_request && !is_busy && *instructions == '\0'))
    return request (self, error) ? self : NULL;
  else
    {
      text = g_strchomp (g_strjoin (" ", command, instructions, NULL));
      if (ags_conversation_check_length (text, error)
          && ags_conversation_say (self, text, NULL, error))
        return self;
    }

  return NULL;
}

void
ags_conversation_compact_async (AgsConversation *self, const char *instructions,
                                GAsyncReadyCallback callback, gpointer user_data)
{
  ags_fiber_run_async (self, compact, instructions, NULL, NULL, callback, user_data);
}

gboolean
ags_conversation_compact_finish (AgsConversation *self, GAsyncResult *result, GError **error)
{
  return ags_fiber_run_finish (self, result, error) != NULL;
}
