/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/v2/ags-opencode2-definition.h"

#include "backends/opencode/ags-opencode-commands.h"
#include "backends/opencode/ags-opencode-http.h"
#include "backends/opencode/v2/ags-opencode2-folders.h"
#include "backends/opencode/v2/ags-opencode2-routes.h"
#include "backends/opencode/v2/ags-opencode2-rules.h"
#include "base/ags-util.h"
#include "net/ags-json.h"

#include <glib/gi18n.h>

/* These only send a prompt, as do those of MCP servers. */
static const char *const built_in[] = { "init", "review", "goal", NULL };

/* The last definition wins. */
static void
define (AgsOpencode2Definition *self, AgsOpencode2Settings *settings, JsonObject *command)
{
  const char *flag = ags_json_has (command, "subagent") ? "subagent" : "subtask";

  g_ptr_array_add (self->templates, g_strdup (ags_json_string (command, "template") ?: ""));
  ags_set_string (&self->agent, ags_json_string (command, "agent"));
  self->is_delegated =
      ags_json_has (command, flag)
          ? ags_json_boolean (command, flag)
          : ags_json_is (ags_json_find (settings->agents, "id", self->agent), "mode", "subagent");
}

/* A setting in a file's front matter, where it is written plainly. */
static char *
read_setting (const char *front, const char *name)
{
  g_autofree char *pattern = g_strdup_printf ("^%s: *[\"']?([\\w./-]+)[\"']?\\s*$", name);
  g_auto (GStrv) pieces = g_regex_split_simple (pattern, front, G_REGEX_MULTILINE, 0);

  return g_strv_length (pieces) > 1 ? g_strdup (pieces[1]) : NULL;
}

static void
define_from_file (AgsOpencode2Definition *self, AgsOpencode2Settings *settings, const char *text)
{
  g_auto (GStrv) pieces =
      g_regex_split_simple ("\\A\\x{feff}?---\\s*\\n(.*?)\\n---", text, G_REGEX_DOTALL, 0);
  gboolean has_front = g_strv_length (pieces) > 1;
  const char *front = has_front ? pieces[1] : "";
  g_autoptr (JsonObject) command = json_object_new ();
  g_autofree char *agent = read_setting (front, "agent");
  g_autofree char *flag = read_setting (front, "subagent") ?: read_setting (front, "subtask");

  ags_json_set_string (command, "template", has_front ? pieces[2] : text);
  ags_json_set_string (command, "agent", agent);
  if (flag != NULL)
    ags_json_set_boolean (command, "subagent", g_ascii_strcasecmp (flag, "true") == 0);

  define (self, settings, command);
  self->is_unknown |=
      agent == NULL && g_regex_match_simple ("(^|[{,])\\W*agent\\W*:", front, G_REGEX_MULTILINE, 0);
}

static gboolean
look_in_folder (AgsOpencode2Definition *self, AgsBackend *backend, AgsOpencode2Settings *settings,
                const char *folder, const char *name, GError **error)
{
  static const char *const places[] = { "command", "commands" };

  for (gsize i = 0; i < G_N_ELEMENTS (places); i++)
    {
      g_autofree char *path = g_strdup_printf ("%s/%s/%s.md", folder, places[i], name);
      g_autofree char *text = ags_opencode2_peek (backend, path, error);

      if (text == NULL)
        return FALSE;
      if (*text != '\0')
        define_from_file (self, settings, text);
    }

  return TRUE;
}

gboolean
ags_opencode2_definition_load (AgsOpencode2Definition *self, AgsBackend *backend,
                               AgsOpencode2Settings *settings, const char *name, GError **error)
{
  g_autoptr (JsonArray) sources = ags_opencode_finish_array (
      ags_opencode2_ask_folder (backend, "/api/config", settings->folder), error);

  self->templates = g_ptr_array_new_with_free_func (g_free);
  for (guint i = 0; i < ags_json_length (sources); i++)
    {
      JsonObject *source = ags_json_object_at (sources, i);
      JsonObject *commands = ags_json_object (source, "info.commands");
      const char *path = ags_json_string (source, "path");

      if (commands != NULL && json_object_has_member (commands, name))
        define (self, settings, ags_json_as_object (json_object_get_member (commands, name)));
      if (ags_json_is (source, "type", "directory") && path != NULL
          && !look_in_folder (self, backend, settings, path, name, error))
        return FALSE;
    }

  self->is_unknown |=
      self->templates->len == 0 && !g_strv_contains (built_in, name) && strchr (name, ':') == NULL;
  return sources != NULL;
}

void
ags_opencode2_definition_clear (AgsOpencode2Definition *self)
{
  g_clear_pointer (&self->templates, g_ptr_array_unref);
  g_clear_pointer (&self->agent, g_free);
}

void
ags_opencode2_definition_list_unasked (AgsOpencode2Definition *self, AgsOpencode2Settings *settings,
                                       const char *arguments, AgsOpencodeAsking asking,
                                       GString *lines)
{
  JsonObject *agent = ags_json_find (settings->agents, "id", self->agent) ?: settings->agent;

  if (asking == AGS_OPENCODE_ASK_NEVER)
    return;

  for (guint i = 0; i < self->templates->len; i++)
    ags_opencode_list_shell_commands (lines, self->templates->pdata[i], arguments,
                                      AGS_OPENCODE_EXPAND_AT_ONCE);

  if (self->is_unknown)
    g_string_append_printf (lines, "%s\n",
                            _ ("Whatever this command does, which the agent does not say"));
  if (self->is_delegated && ags_opencode2_rules_let_escape (settings, agent, asking))
    {
      /* Translators: %s is the name of an agent. */
      g_string_append_printf (lines, _ ("The sub-agent “%s”, which may act without asking"),
                              ags_json_string (agent, "id") ?: "");
      g_string_append_c (lines, '\n');
    }
}
