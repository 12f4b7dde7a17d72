/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "backends/ags-revert-plan.h"
#include "sync/conversation/ags-conversation.h"

G_BEGIN_DECLS

/* For fibers. Takes turns back: their files by our own checkpoints wherever those cover them, and
 * their messages by the agent if it can. */

AgsRevertPlan *ags_revert_plan (AgsConversation *conversation, const char *execution_id,
                                GError **error);
gboolean ags_revert_carry_out (AgsConversation *conversation, const char *execution_id,
                               const AgsRevertChoice *choice, GError **error);
gboolean ags_revert_undo (AgsConversation *conversation, const char *execution_id, GError **error);

G_END_DECLS
