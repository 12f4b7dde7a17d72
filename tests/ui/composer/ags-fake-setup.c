/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What the composer alone asks of the fake conversation. */

#include "config.h"

#include "../ags-fake-conversation.h"
#include "sync/conversation/ags-compaction.h"

/* A test may give it one, as its "preset". */
AgsPreset *
ags_agent_setup_get_preset (AgsAgentSetup *self)
{
  return g_object_get_data (G_OBJECT (self), "preset");
}

const char *
ags_agent_setup_get_strict_level (AgsAgentSetup *self)
{
  return "all";
}

void
ags_agent_setup_pass_model_on (AgsAgentSetup *self)
{
}

const char *
ags_draft_get_remarks (AgsDraft *self, GAsyncResult *result)
{
  return "";
}

void
ags_conversation_compact_async (AgsConversation *self, const char *instructions,
                                GAsyncReadyCallback callback, gpointer user_data)
{
  g_assert_null (self->sending);
  g_string_append_printf (self->calls, "compact %s\n", instructions);
  self->sending = g_task_new (self, NULL, callback, user_data);
}

gboolean
ags_conversation_compact_finish (AgsConversation *self, GAsyncResult *result, GError **error)
{
  return g_task_propagate_boolean (G_TASK (result), error);
}
