/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/acp/ags-acp-profile.h"

#include <glib/gi18n.h>

/* A rule that asks comes before any that allows, be that the user's, a sub-agent's or a slash
 * command's; and after any that denies. */
static const char claude_rules[] =
    "{\"claudeCode\": {\"options\": {\"settings\": {\"permissions\": {\"ask\": ["
    "\"Bash\", \"PowerShell\", \"Monitor\", \"Edit\", \"Write\", \"NotebookEdit\", \"WebFetch\","
    "\"WebSearch\", \"EnterWorktree\", \"Agent(isolation:worktree)\", \"mcp__*\"]}}}}}";

static const AgsAcpLevel claude_levels[] = {
  { "plan", N_ ("Plan Only"), NULL, claude_rules },
  { "always", N_ ("Ask Before Acting"), "default", claude_rules },
  { "default", N_ ("Ask Unless Your Rules Allow") },
  { "acceptEdits", N_ ("Edit Without Asking") },
  { "auto", N_ ("Let a Model Approve") },
  { NULL },
};

/* Codex never asks about a command that stays in its sandbox, nor about a search. */
static const AgsAcpLevel codex_levels[] = {
  { "read-only", N_ ("Read Freely, Ask to Change"), NULL, "{\"web_search\": \"disabled\"}" },
  { "workspace-write", N_ ("Change This Folder Freely") },
  { "agent", N_ ("Change It, Let a Model Approve More") },
  { "agent-full-access", N_ ("Act Without Asking") },
  { NULL },
};

static const AgsAcpLevel gemini_levels[] = {
  { "plan", N_ ("Plan Only") },
  { "default", N_ ("Ask Before Changes") },
  { "autoEdit", N_ ("Edit Without Asking"), .needs_trust = TRUE },
  { "yolo", N_ ("Act Without Asking"), .needs_trust = TRUE },
  { NULL },
};

static const AgsAcpLevel qwen_levels[] = {
  { "plan", N_ ("Plan Only") },
  { "default", N_ ("Ask Before Changes") },
  { "auto-edit", N_ ("Edit Without Asking") },
  { "auto", N_ ("Ask When Risky") },
  { "yolo", N_ ("Act Without Asking") },
  { NULL },
};

static const AgsAcpLevel opencode_levels[] = {
  { "plan", N_ ("Plan Only") },
  { "build", N_ ("Ask Before Acting") },
  { NULL },
};

static const AgsAcpProfile profiles[] = {
  {
    .agent_name = "@agentclientprotocol/claude-agent-acp",
    .protocol = {
      .kind = "claude",
      .name = "Claude Code",
      .sign_in_advice = N_("The agent needs signing in"),
      .any_folder = TRUE,
      .hooks = AGS_HOOKS_OF_CLAUDE,
      .uses_pipes = TRUE,
      .local_command = (const char *const[]){ "claude-agent-acp", NULL },
      .package = "@agentclientprotocol/claude-agent-acp@0.117.1",
      .node_version = 22,
    },
    .usual_capabilities = AGS_CAN_FORK | AGS_CAN_DELETE | AGS_CAN_CHANGE_ASKING,
    .compact_command = "/compact",
    .heeds_compact_instructions = TRUE,
    .levels = claude_levels,
    .strict_level = "always",
    .plan_level = "plan",
    .invented_prompts = "^\\[Request interrupted by user",
    .replay_noise = "^No response requested\\.$",
  },
  {
    .agent_name = "@agentclientprotocol/codex-acp",
    .protocol = {
      .kind = "codex",
      .name = "Codex",
      .sign_in_advice = N_("The agent needs signing in"),
      .any_folder = TRUE,
      .hooks = AGS_HOOKS_OF_CODEX,
      .uses_pipes = TRUE,
      .local_command = (const char *const[]){ "codex-acp", NULL },
      .package = "@agentclientprotocol/codex-acp@2.13.0",
      .node_version = 22,
    },
    .usual_capabilities = AGS_CAN_FORK | AGS_CAN_DELETE,
    .compact_command = "/compact",
    .levels = codex_levels,
    .strict_level = "read-only",
    .exceptions = N_("Codex runs commands unasked in a sandbox, where they can read all your files "
                     "but reach no network. It also does what its own rules allow. It cannot ask "
                     "before a web search, so its strictest level has none."),
    .restrain = ags_acp_restrain_codex,
  },
  {
    .agent_name = "gemini-cli",
    .protocol = {
      .kind = "gemini",
      .name = "Gemini CLI",
      .sign_in_advice = N_("The agent needs signing in"),
      .any_folder = TRUE,
      .hooks = AGS_HOOKS_OF_GEMINI,
      .uses_pipes = TRUE,
      .local_command = (const char *const[]){ "gemini", "--acp", NULL },
      .package = "@google/gemini-cli@0.72.0",
      .node_version = 20,
      .sign_in_command = "gemini",
    },
    .usual_capabilities = AGS_CAN_DELETE | AGS_CAN_CHANGE_ASKING,
    .lists_nothing = TRUE,
    .levels = gemini_levels,
    .strict_level = "default",
    .plan_level = "plan",
    .exceptions = N_("Gemini CLI never asks about a command that only reads, or what its own rules "
                     "allow. If you give it policy paths, those also decide about web searches."),
    .restrain = ags_acp_restrain_gemini,
    .trust_variable = "GEMINI_CLI_TRUST_WORKSPACE=true",
    .invented_prompts = "^<session_context>|^\\[Function Response: ",
    .replay_noise = "\\[Thought: (true|false)\\]|\\[Function Call: [^]]*\\]|^\\*{4}\\n",
    .live_noise = "^\\[MODE_UPDATE\\] \\w+$|^\\*{4}\\n",
    .left_plan = "[MODE_UPDATE] default",
  },
  {
    .agent_name = "qwen-code",
    .protocol = { .sign_in_command = "qwen" },
    .usual_capabilities = AGS_CAN_CHANGE_ASKING,
    .compact_command = "/compress",
    .heeds_compact_instructions = TRUE,
    .levels = qwen_levels,
    .strict_level = "default",
    .plan_level = "plan",
    .exceptions = N_("Qwen Code never asks about a command that only reads."),
    .invented_prompts = "^<system-reminder>",
  },
  {
    .agent_name = "OpenCode",
    .program = "opencode",
    .protocol = { .sign_in_command = "opencode auth login" },
    .levels = opencode_levels,
    .strict_level = "build",
    .plan_level = "plan",
    .exceptions = N_("OpenCode 1 never asks about a command that is only a redirection. Its sub-agents "
                     "do what their own settings allow."),
    .restrain = ags_acp_restrain_opencode,
  },
  {
    .protocol = {
      .kind = "acp",
      .name = "ACP",
      .sign_in_advice = N_("The agent needs signing in"),
      .any_folder = TRUE,
      .hooks = AGS_HOOKS_OF_ANY,
      .uses_pipes = TRUE,
    },
    .exceptions = N_("This agent decides by its own settings what it asks about."),
  },
};

const AgsProtocol *
ags_acp_get_protocol (guint index)
{
  for (gsize i = 0; i < G_N_ELEMENTS (profiles); i++)
    if (profiles[i].protocol.kind != NULL && index-- == 0)
      return &profiles[i].protocol;

  return NULL;
}

const AgsAcpProfile *
ags_acp_profile_of (const AgsProtocol *protocol)
{
  const AgsAcpProfile *profile = profiles;

  while (&profile->protocol != protocol)
    profile++;
  return profile;
}

const AgsAcpProfile *
ags_acp_profile_find (const char *agent_name)
{
  for (gsize i = 0; agent_name != NULL && i < G_N_ELEMENTS (profiles); i++)
    if (g_strcmp0 (profiles[i].agent_name, agent_name) == 0)
      return &profiles[i];

  return NULL;
}

const AgsAcpLevel *
ags_acp_profile_get_level (const AgsAcpProfile *self, const char *value)
{
  for (const AgsAcpLevel *level = self->levels; level != NULL && level->value != NULL; level++)
    if (g_strcmp0 (level->value, value) == 0)
      return level;

  return NULL;
}

const AgsAcpLevel *
ags_acp_profile_find_level (const AgsAcpProfile *self, const char *mode, const char *rules)
{
  const AgsAcpLevel *found = NULL;

  for (const AgsAcpLevel *level = self->levels; level != NULL && level->value != NULL; level++)
    if (g_strcmp0 (level->mode ?: level->value, mode) == 0
        && (found == NULL || level->rules == rules))
      found = level;

  return found;
}
