/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A session's rules for what its agent must ask. The last rule that matches wins, and a session's
 * come after its agent's. A request can only add rules to a session. This does no I/O. */

#pragma once

#include "backends/opencode/ags-opencode-settings.h"

G_BEGIN_DECLS

/* A prompt that enables this tool, which does nothing, replaces all of its session's rules. */
#define AGS_OPENCODE_CLEARING_TOOL "invalid"

typedef enum
{
  AGS_OPENCODE_ASK_NEVER = 0,
  AGS_OPENCODE_ASK_COMMANDS = 1 << 0,
  AGS_OPENCODE_ASK_EDITS = 1 << 1,
  AGS_OPENCODE_ASK_ALWAYS = AGS_OPENCODE_ASK_COMMANDS | AGS_OPENCODE_ASK_EDITS,
} AgsOpencodeAsking;

AgsOpencodeAsking ags_opencode_rules_get_asking (AgsOpencodeSettings *settings);
/* Whether the session has rules of our making. They hold for one agent only. */
gboolean ags_opencode_rules_are_ours (JsonObject *session);

/* The body of a PATCH that gives a session those rules, and lifts none of the user's prohibitions.
 */
JsonObject *ags_opencode_rules_make (AgsOpencodeSettings *settings, AgsOpencodeAsking asking);
gboolean ags_opencode_rules_are_in_force (JsonObject *session, JsonObject *patch);
/* Whether the session holds prohibitions that we copied from an earlier agent, and no rules of
 * anyone else's. Sub-agents inherit each prohibition, whatever comes after it. */
gboolean ags_opencode_rules_need_clearing (AgsOpencodeSettings *settings, JsonObject *patch);

G_END_DECLS
