/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Rules for what an agent may do, as a list that borrows them, in the spelling of any generation.
 * The last rule that matches wins. This does no I/O. */

#pragma once

#include <json-glib/json-glib.h>

G_BEGIN_DECLS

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

/* It borrows its strings, none of which is NULL. The first two are patterns. */
typedef struct
{
  const char *family; /* of tools */
  const char *subject;
  const char *effect; /* allow, ask or deny */
} AgsOpencodeRule;

typedef enum
{
  AGS_OPENCODE_TIGHTEN, /* whatever is allowed asks */
  AGS_OPENCODE_PIN,     /* likewise, and what asks is repeated, in case these rules change */
  AGS_OPENCODE_LIFT,    /* a rule that asks about everything allows it */
} AgsOpencodeAmendment;

typedef void (*AgsOpencodeAddFunc) (JsonObject *patch, const char *family, const char *subject,
                                    const char *effect);

AgsOpencodeRule ags_opencode_rule_read (JsonObject *rule);

void ags_opencode_rulebook_extend (GPtrArray *self, JsonArray *rules);

/* The effect. */
const char *ags_opencode_rulebook_decide (GPtrArray *self, const char *tool, const char *subject);
gboolean ags_opencode_rulebook_allows (GPtrArray *self, const char *tool, const char *subject);

/* Adds to @patch the rules that, put after these, amend them for @family: a tool, or a pattern. */
void ags_opencode_rulebook_amend (GPtrArray *self, const char *family,
                                  AgsOpencodeAmendment amendment, AgsOpencodeAddFunc add,
                                  JsonObject *patch);

G_END_DECLS
