/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A session's rules for what its agent must ask. This does no I/O.
 *
 * The last rule that matches wins, and a session's come after its agent's. A request can add rules
 * to a session, or clear them all. Sub-agents inherit every denial, and nothing that asks. So ours
 * name only what would otherwise go unasked, and leave a denial where the user has put it. */

#pragma once

#include "backends/opencode/ags-opencode-rulebook.h"
#include "backends/opencode/v1/ags-opencode1-settings.h"

#include <json-glib/json-glib.h>

G_BEGIN_DECLS

/* A prompt that enables this tool, which does nothing, replaces all of its session's rules. */
#define AGS_OPENCODE1_CLEARING_TOOL "invalid"

/* That of the running turn, or else the one that our next prompt would have. */
AgsOpencodeAsking ags_opencode1_rules_get_asking (AgsOpencode1Settings *settings);
/* Whether the session has rules of our making. They hold for one agent only. */
gboolean ags_opencode1_rules_are_ours (JsonObject *session);
/* Whether a sub-agent of this kind could do something unasked that the level asks about. */
gboolean ags_opencode1_rules_let_escape (AgsOpencode1Settings *settings, JsonObject *agent,
                                         AgsOpencodeAsking asking);
/* The tools of plug-ins, joined for a reader, or NULL. They ask only if they choose to. */
char *ags_opencode1_rules_name_foreign_tools (AgsOpencode1Settings *settings);

/* How to get from a session's rules to those of a level. The objects are bodies of a PATCH. */
typedef struct
{
  JsonObject *backup; /* before the clearing, so that a lost request costs nobody their rules */
  gboolean clears;
  JsonObject *rules; /* NULL if they are in force */
} AgsOpencode1Ruling;

void ags_opencode1_rules_plan (AgsOpencode1Settings *settings, AgsOpencodeAsking asking,
                               AgsOpencode1Ruling *ruling);
void ags_opencode1_ruling_clear (AgsOpencode1Ruling *ruling);
/* A PATCH for a session that has no rules yet. @settings may be NULL. */
JsonObject *ags_opencode1_rules_make_first (AgsOpencode1Settings *settings);
/* A PATCH after which a fork of @session, which gets no rules, is known to want them; or NULL. */
JsonObject *ags_opencode1_rules_mark_for_fork (JsonObject *session);

G_END_DECLS
