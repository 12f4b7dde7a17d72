/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A session's rules for what its agent must ask. This does no I/O.
 *
 * The last rule that matches wins, and a session's come after its agent's. A request can add rules
 * to a session, or clear them all. Sub-agents inherit every denial, and nothing that asks. So ours
 * name only what would otherwise go unasked, and leave a denial where the user has put it. */

#pragma once

#include "backends/opencode/ags-opencode-settings.h"

G_BEGIN_DECLS

/* A prompt that enables this tool, which does nothing, replaces all of its session's rules. */
#define AGS_OPENCODE_CLEARING_TOOL "invalid"
#define AGS_OPENCODE_PLAN_AGENT "plan"

/* Rules on servers hold these numbers. */
typedef enum
{
  AGS_OPENCODE_ASK_NEVER = 0,
  AGS_OPENCODE_ASK_COMMANDS = 1 << 0,
  AGS_OPENCODE_ASK_EDITS = 1 << 1,
  AGS_OPENCODE_ASK_OTHERS = 1 << 2, /* the web, MCP servers, and sub-agents that would not ask */
  AGS_OPENCODE_ASK_ALWAYS =
      AGS_OPENCODE_ASK_COMMANDS | AGS_OPENCODE_ASK_EDITS | AGS_OPENCODE_ASK_OTHERS,
} AgsOpencodeAsking;

/* That of the running turn, or else the one that our next prompt would have. */
AgsOpencodeAsking ags_opencode_rules_get_asking (AgsOpencodeSettings *settings);
/* Whether the session has rules of our making. They hold for one agent only. */
gboolean ags_opencode_rules_are_ours (JsonObject *session);
/* Whether a sub-agent of this kind could do something unasked that the level asks about. */
gboolean ags_opencode_rules_let_escape (AgsOpencodeSettings *settings, JsonObject *agent,
                                        AgsOpencodeAsking asking);
/* The tools of plug-ins, joined for a reader, or NULL. They ask only if they choose to. */
char *ags_opencode_rules_name_foreign_tools (AgsOpencodeSettings *settings);

/* How to get from a session's rules to those of a level. The objects are bodies of a PATCH. */
typedef struct
{
  JsonObject *backup; /* before the clearing, so that a lost request costs nobody their rules */
  gboolean clears;
  JsonObject *rules; /* NULL if they are in force */
} AgsOpencodeRuling;

void ags_opencode_rules_plan (AgsOpencodeSettings *settings, AgsOpencodeAsking asking,
                              AgsOpencodeRuling *ruling);
void ags_opencode_ruling_clear (AgsOpencodeRuling *ruling);
/* A PATCH for a session that has no rules yet. @settings may be NULL. */
JsonObject *ags_opencode_rules_make_first (AgsOpencodeSettings *settings);
/* A PATCH after which a fork of @session, which gets no rules, is known to want them; or NULL. */
JsonObject *ags_opencode_rules_mark_for_fork (JsonObject *session);

G_END_DECLS
