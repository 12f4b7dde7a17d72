/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What the composer alone asks of the fake conversation. */

#include "config.h"

#include "../ags-fake-conversation.h"
#include "net/ags-error.h"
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

gboolean
ags_conversation_compact (AgsConversation *self, const char *instructions, GError **error)
{
  if (!ags_conversation_offers (self, AGS_CAN_COMPACT))
    {
      g_set_error_literal (error, AGS_ERROR, AGS_ERROR_UNSUPPORTED, "It cannot");
      return FALSE;
    }

  g_string_append_printf (self->calls, "compact %s\n", instructions);
  return TRUE;
}
