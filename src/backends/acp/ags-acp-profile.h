/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "backends/acp/ags-acp-restraints.h"
#include "backends/ags-backend.h"

G_BEGIN_DECLS

/* What differs between the agents that speak the Agent Client Protocol: a row of data each. */

/* How much the agent asks. It is one of its modes, perhaps under rules of ours. */
typedef struct
{
  const char *value;
  const char *label;    /* not yet translated */
  const char *mode;     /* NULL if that is the value */
  const char *rules;    /* JSON for the restraints, or else for the _meta of a session; or NULL */
  gboolean needs_trust; /* the agent offers it only in a folder that is trusted */
} AgsAcpLevel;

typedef struct
{
  const char *agent_name; /* as it gives that */
  const char *program;    /* of one that users add, if its restraints read the folder; or NULL */
  AgsProtocol protocol;   /* with no kind, users can only add it by its command */
  /* Until it has said what it can do. */
  AgsCapabilities usual_capabilities;
  gboolean lists_nothing;      /* so it is not started to be asked */
  const char *compact_command; /* these two are as in AgsTraits */
  gboolean heeds_compact_instructions;

  const AgsAcpLevel *levels; /* the one that asks most first; NULL if we cannot vouch for any */
  const char *strict_level;
  const char *plan_level;
  const char *exceptions;      /* not yet translated; see AgsSetup */
  AgsAcpRestrainFunc restrain; /* or NULL */
  const char *trust_variable;  /* NAME=VALUE, which says that the user trusts the folder */

  /* Patterns, or NULL, for text that nobody wrote. */
  const char *invented_prompts; /* whole ones, in a replay */
  const char *replay_noise;     /* within a reply there */
  const char *live_noise;       /* within one as it streams */
  const char *left_plan;        /* the chunk by which it says that it no longer only plans */
} AgsAcpProfile;

/* NULL past the last. */
const AgsProtocol *ags_acp_get_protocol (guint index);
const AgsAcpProfile *ags_acp_profile_of (const AgsProtocol *protocol);
/* NULL for an agent that we do not know. */
const AgsAcpProfile *ags_acp_profile_find (const char *agent_name);

/* NULL if it has none of that value. */
const AgsAcpLevel *ags_acp_profile_get_level (const AgsAcpProfile *self, const char *value);
/* The one that a session is at in @mode, if it was opened under @rules; or NULL. */
const AgsAcpLevel *ags_acp_profile_find_level (const AgsAcpProfile *self, const char *mode,
                                               const char *rules);

G_END_DECLS
