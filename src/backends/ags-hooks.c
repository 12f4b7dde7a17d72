/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/ags-hooks.h"

/* Beside the plain ones: the command of a formatter or a language server, a shell to run all
 * commands, and a provider's code that is not the maker's. */
#define OPENCODE_KEYS                                                                              \
  "\"(mcp|plugins?)\"|\"command\"(?!\\s*:\\s*\\{)"                                                 \
  "|\"shell\"(?!\\s*(:\\s*(\\{|\"(ask|allow|deny)\")|[,}]))"                                       \
  "|\"(npm|package)\"(?!\\s*:\\s*\"(aisdk:)?@(ai-sdk|opencode)/[\\w/-]+\")"
/* A variable, too, can name a program, or send the user's key elsewhere. */
#define CLAUDE_KEYS "\"(hooks|mcpServers|enabledPlugins|env|\\w+Helper|(aws|gcp)\\w+|statusLine)\""

static const AgsHookPlace places[] = {
  { AGS_HOOKS_OF_OPENCODE, ".opencode/plugin/" },
  { AGS_HOOKS_OF_OPENCODE, ".opencode/plugins/" },
  { AGS_HOOKS_OF_OPENCODE, ".opencode/tool/" },
  { AGS_HOOKS_OF_OPENCODE, ".opencode/tools/" },
  { AGS_HOOKS_OF_OPENCODE, ".opencode/opencode.json", OPENCODE_KEYS },
  { AGS_HOOKS_OF_OPENCODE, ".opencode/opencode.jsonc", OPENCODE_KEYS },
  { AGS_HOOKS_OF_OPENCODE, "opencode.json", OPENCODE_KEYS },
  { AGS_HOOKS_OF_OPENCODE, "opencode.jsonc", OPENCODE_KEYS },
  { AGS_HOOKS_OF_QWEN, ".qwen/settings.json", "\"(hooks|mcpServers|\\w*[cC]ommand)\"" },
  { AGS_HOOKS_OF_QWEN | AGS_HOOKS_OF_CLAUDE, ".mcp.json", "\"(mcpServers|command|url)\"" },
  { AGS_HOOKS_OF_CLAUDE, ".claude/settings.json", CLAUDE_KEYS },
  { AGS_HOOKS_OF_CLAUDE, ".claude/settings.local.json", CLAUDE_KEYS },
  { AGS_HOOKS_OF_CODEX, ".codex/config.toml", "\\b(mcp_servers|hooks|notify)\\b" },
  { AGS_HOOKS_OF_CODEX, ".codex/hooks.json", "\"hooks\"" },
  { AGS_HOOKS_OF_CODEX, ".codex/rules/" },
  { AGS_HOOKS_OF_GEMINI, ".gemini/settings.json",
    "\"(hooks|mcpServers|\\w*[cC]ommand|allowed|core|policyPaths|sandbox)\"" },
  { AGS_HOOKS_OF_GEMINI, ".gemini/extensions/" },
  { AGS_HOOKS_OF_GEMINI, ".gemini/policies/" },
};

const AgsHookPlace *
ags_hook_place_get (guint index)
{
  return index < G_N_ELEMENTS (places) ? &places[index] : NULL;
}

gboolean
ags_hook_place_is_used (const AgsHookPlace *self, const char *content)
{
  g_autofree char *pattern = NULL;

  if (self->keys == NULL)
    return *content != '\0';

  /* Each agent has its own dialect, so this errs towards asking: a key counts unless it is plainly
   * empty, and so does an escape that could spell one. */
  pattern = g_strdup_printf ("(%s)(?!\\s*:\\s*(\\{\\s*\\}|\\[\\s*\\]|null|false))|\\\\u00[4-7]",
                             self->keys);
  return g_regex_match_simple (pattern, content, G_REGEX_RAW, 0);
}
