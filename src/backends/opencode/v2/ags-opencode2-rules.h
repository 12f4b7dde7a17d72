/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A session's rules for what its agent must ask. This does no I/O.
 *
 * They come after the agent's own, and so outrank its denials. Ours therefore name only what it
 * does not deny, and hold for one agent only. Sub-agents and forks get a copy of them all.
 */

#pragma once

#include "backends/opencode/ags-opencode-rulebook.h"
#include "backends/opencode/v2/ags-opencode2-settings.h"

#include <json-glib/json-glib.h>

G_BEGIN_DECLS

/* That of the running turn, or else the one that our next prompt would have. A session that has no
 * rules of ours may have lost them in the move from version 1, so it gets the strictest. */
AgsOpencodeAsking ags_opencode2_rules_get_asking (AgsOpencode2Settings *settings);

/* Sets the member “permissions” of @body to the rules for that level, and for the settings' agent.
 * Other clients' rules stay. Returns whether the session has different ones. */
gboolean ags_opencode2_rules_write (AgsOpencode2Settings *settings, const char *session_id,
                                    AgsOpencodeAsking asking, JsonObject *body);

/* Adds to the “permissions” of @settings what, put after the rules of @agent, has it ask always. */
void ags_opencode2_rules_tighten_agent (JsonObject *agent, JsonObject *settings);

/* Whether a sub-agent of this kind could do something unasked that the level asks about. */
gboolean ags_opencode2_rules_let_escape (AgsOpencode2Settings *settings, JsonObject *agent,
                                         AgsOpencodeAsking asking);
/* Whether the settings' agent would be denied @request, but for our rules. */
gboolean ags_opencode2_rules_lift_denial (AgsOpencode2Settings *settings, JsonObject *request);

/* The server's own grants outrank every rule that asks. Those that weaken a level, each in words.
 */
GStrv ags_opencode2_rules_list_grants (AgsOpencode2Settings *settings, AgsOpencodeAsking asking);

G_END_DECLS
