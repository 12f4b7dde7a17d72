/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Which of a folder's settings bring the question of trust. */

#include "config.h"

#include "backends/ags-hooks.h"

static const struct
{
  const char *path;
  const char *content;
  gboolean asks;
} cases[] = {
  { "opencode.json", "", FALSE },
  { "opencode.json", "{\"model\": \"a/b\", \"permission\": {\"bash\": \"ask\"}}", FALSE },
  { "opencode.json", "{\"mcp\": { }, \"plugin\": []}", FALSE },
  { "opencode.json", "{\"command\": {\"test\": {\"template\": \"Run the tests\"}}}", FALSE },
  { "opencode.json", "{\"plugin\": [\"some-package\"]}", TRUE },
  { "opencode.json", "{\"formatter\": {\"own\": {\"command\": [\"sh\", \"x\"]}}}", TRUE },
  { "opencode.json", "{\"\\u0070lugin\": [\"some-package\"]}", TRUE },
  { "opencode.jsonc", "\xef\xbb\xbf{\r\n\"mcp\" /* c */ : {\"a\": {}},\r\n}", TRUE },
  { "opencode.json", "{\"shell\": \"./own\"}", TRUE },
  { "opencode.json", "{\"permissions\": [{\"action\": \"shell\", \"effect\": \"ask\"}]}", FALSE },
  { "opencode.json", "{\"providers\": {\"a\": {\"package\": \"file:./own.js\"}}}", TRUE },
  { "opencode.json", "{\"provider\": {\"a\": {\"npm\": \"@ai-sdk/x@npm:own\"}}}", TRUE },
  { "opencode.json", "{\"provider\": {\"a\": {\"npm\": \"@ai-sdk/openai\"}}}", FALSE },
  { ".opencode/plugin/", "", FALSE },
  { ".opencode/plugin/", "own.js\n", TRUE },
  { ".qwen/settings.json", "{\"ui\": {\"theme\": \"dark\"}}", FALSE },
  { ".qwen/settings.json", "{\"tools\": {\"discoveryCommand\": \"./x\"}}", TRUE },
  { ".qwen/settings.json", "{\"hooks\": {\"Stop\": []}}", TRUE },
  { ".mcp.json", "{\"mcpServers\": {}}", FALSE },
  { ".claude/settings.json", "{\"model\": \"opus\", \"env\": {}}", FALSE },
  { ".claude/settings.json", "{\"apiKeyHelper\": \"./x\"}", TRUE },
  { ".claude/settings.local.json", "{\"env\": {\"NODE_OPTIONS\": \"-r ./x\"}}", TRUE },
  { ".gemini/settings.json", "{\"tools\": {\"allowed\": [\"run_shell_command\"]}}", TRUE },
  { ".codex/rules/", "own.rules\n", TRUE },
  { ".codex/config.toml", "[mcp_servers.own]\ncommand = \"x\"", TRUE },
};

static void
test_cases (void)
{
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      guint index = 0;

      while (!g_str_equal (ags_hook_place_get (index)->path, cases[i].path))
        index++;

      g_test_message ("%s: %s", cases[i].path, cases[i].content);
      g_assert_cmpint (ags_hook_place_is_used (ags_hook_place_get (index), cases[i].content), ==,
                       cases[i].asks);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/hooks/cases", test_cases);
  return g_test_run ();
}
