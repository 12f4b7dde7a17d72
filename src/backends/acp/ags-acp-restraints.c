/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/acp/ags-acp-restraints.h"

#include <glib/gi18n.h>

#include "backends/opencode/v2/ags-opencode2-rules.h"
#include "base/ags-util.h"
#include "net/ags-json.h"

/* Prints the paths for --policy. That option replaces the user's own, so those are named again; or,
 * if a settings file lists them, nothing is. Ours has the lowest priority that theirs can have. */
static const char gemini_script[] =
    "[ \"$GEMINI_CLI_TRUST_WORKSPACE\" = true ] && project=$1/.gemini/settings.json || project=\n"
    "command -p cat \"${GEMINI_CLI_HOME:-$HOME}/.gemini/settings.json\" \"$project\" \\\n"
    "  \"${GEMINI_CLI_SYSTEM_SETTINGS_PATH:-/etc/gemini-cli/settings.json}\" \\\n"
    "  \"${GEMINI_CLI_SYSTEM_DEFAULTS_PATH:-/etc/gemini-cli/system-defaults.json}\" 2>/dev/null |\n"
    "  command -p tr -d ' \\t\\r\\n' | command -p grep -q '\"policyPaths\":\\[[^]]' && exit\n"
    "umask 077 && command -p mkdir -p \"${2%/*}\" &&\n"
    "printf '%s\\n' '[[rule]]' 'toolName = \"google_web_search\"' 'decision = \"ask_user\"' \\\n"
    "  'priority = 0' 'modes = [\"default\", \"plan\"]' >\"$2.$$\" &&\n"
    "command -p mv \"$2.$$\" \"$2\" && printf '~/.gemini/policies,%s' \"$2\"";

/* What @words print where, and with the variables with which, the agent would run. */
static char *
capture (AgsHost *host, const AgsLaunch *launch, const char *const *words, GError **error)
{
  return ags_host_capture (host, &(AgsLaunch){ (GStrv) words, launch->folders, launch->variables },
                           error);
}

static JsonObject *
read_variable (AgsHost *host, const AgsLaunch *launch, const char *name, GError **error)
{
  g_autofree char *script = g_strdup_printf ("printf %%s \"$%s\"", name);
  g_autofree char *text =
      capture (host, launch, (const char *[]){ "/bin/sh", "-c", script, NULL }, error);
  JsonObject *value;

  if (text == NULL)
    return NULL;

  value = ags_json_parse_object (*text != '\0' ? text : "{}", -1, NULL);
  if (value == NULL)
    g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA,
                 _ ("The variable %s does not hold a JSON object."), name);
  return value;
}

static void
write_variable (AgsLaunch *launch, const char *name, JsonObject *value)
{
  g_autofree char *text = ags_json_object_to_string (value, FALSE);

  launch->variables = g_environ_setenv (launch->variables, name, text, TRUE);
}

static void
copy_member (JsonObject *source, const char *name, JsonNode *value, gpointer target)
{
  json_object_set_member (target, name, json_node_copy (value));
}

gboolean
ags_acp_restrain_codex (AgsHost *host, AgsLaunch *launch, const char *rules, GError **error)
{
  g_autoptr (JsonObject) ours = NULL, settings = NULL;

  launch->variables = g_environ_setenv (launch->variables, "INITIAL_AGENT_MODE", "read-only", TRUE);
  if (rules == NULL)
    return TRUE;

  settings = read_variable (host, launch, "CODEX_CONFIG", error);
  if (settings == NULL)
    return FALSE;

  ours = ags_json_parse_object (rules, -1, NULL);
  json_object_foreach_member (ours, copy_member, settings);
  write_variable (launch, "CODEX_CONFIG", settings);
  return TRUE;
}

static gboolean
has_option (GStrv argv, const char *option)
{
  while (*argv != NULL && !g_str_has_prefix (*argv, option))
    argv++;
  return *argv != NULL;
}

gboolean
ags_acp_restrain_gemini (AgsHost *host, AgsLaunch *launch, const char *rules, GError **error)
{
  g_autofree char *file =
      g_build_filename (ags_host_get_data_folder (host), "gemini-policy.toml", NULL);
  g_autofree char *paths = NULL;

  if (has_option (launch->argv, "--policy"))
    return TRUE;

  paths = capture (
      host, launch,
      (const char *[]){ "/bin/sh", "-c", gemini_script, "sh", launch->folders[0], file, NULL },
      error);
  if (!ags_is_empty (paths))
    {
      ags_strv_add (&launch->argv, "--policy");
      ags_strv_add (&launch->argv, paths);
    }
  return paths != NULL;
}

/* The answer to “debug @subject @argument”, in place of “acp” and what follows that. */
static JsonNode *
debug_opencode (AgsHost *host, const AgsLaunch *launch, const char *subject, const char *argument,
                GError **error)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_auto (GStrv) words = NULL;
  g_autofree char *text = NULL;

  for (GStrv word = launch->argv; *word != NULL && !g_str_equal (*word, "acp"); word++)
    g_strv_builder_add (builder, *word);
  g_strv_builder_add_many (builder, "debug", subject, argument, NULL);
  words = g_strv_builder_end (builder);
  text = capture (host, launch, (const char *const *) words, error);
  return text != NULL ? ags_json_parse (text, -1, error) : NULL;
}

/* Settings are merged by key, and a key keeps its place. So to come last, each rule gets one that
 * nobody has. */
static void
add_last_rule (JsonObject *rules, const char *family, const char *subject, const char *effect)
{
  g_autoptr (GString) key = g_string_new (family);
  JsonObject *effects = json_object_new ();

  /* “name *” is that name alone, where “name*” would take in others that may be denied. */
  g_string_append (key, g_str_has_suffix (family, "*") ? "*" : " *");
  if (json_object_has_member (rules, key->str))
    g_string_printf (key, "%s**", family);
  while (json_object_has_member (rules, key->str))
    g_string_append_c (key, '*');
  json_object_set_string_member (effects, subject, effect);
  json_object_set_object_member (rules, key->str, effects);
}

static JsonObject *
ensure_object (JsonObject *parent, const char *name)
{
  if (ags_json_as_object (json_object_get_member (parent, name)) == NULL)
    json_object_set_object_member (parent, name, json_object_new ());
  return json_object_get_object_member (parent, name);
}

/* Whether @agent, which may be NULL, is one of version 1. If so, @rules now have it ask. */
static gboolean
tighten_opencode1 (JsonNode *agent, JsonObject *rules)
{
  /* A sub-agent's own settings may allow anything, so starting one asks too. */
  static const char *const families[] = { "bash", "edit", "web*", "task", "*_*" };
  g_autoptr (GPtrArray) rulebook = g_ptr_array_new ();

  ags_opencode_rulebook_extend (rulebook,
                                ags_json_array (ags_json_as_object (agent), "permission"));
  for (gsize i = 0; i < G_N_ELEMENTS (families); i++)
    ags_opencode_rulebook_amend (rulebook, families[i], AGS_OPENCODE_PIN, add_last_rule, rules);
  return rulebook->len > 0;
}

static JsonObject *
ensure_agent_rules (JsonObject *settings, const char *agent)
{
  return ensure_object (ensure_object (ensure_object (settings, "agent"), agent), "permission");
}

static gboolean
refuse_opencode (GError **error)
{
  g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_FAILED,
                       _ ("OpenCode did not tell its rules to “opencode debug”. Choose the "
                          "OpenCode that is built in."));
  return FALSE;
}

/* An agent's own rules come after the general ones, which are left for sub-agents. */
static gboolean
restrain_opencode1 (AgsHost *host, AgsLaunch *launch, JsonNode *build, GError **error)
{
  g_autoptr (JsonNode) plan = debug_opencode (host, launch, "agent", AGS_OPENCODE_PLAN_AGENT, NULL);
  g_autoptr (JsonObject) rules = read_variable (host, launch, "OPENCODE_PERMISSION", error);
  g_autoptr (JsonObject) settings =
      rules != NULL ? read_variable (host, launch, "OPENCODE_CONFIG_CONTENT", error) : NULL;

  if (settings == NULL)
    return FALSE;

  /* The user may have turned Plan off, and it is then not offered. */
  if (plan != NULL
      && !tighten_opencode1 (plan, ensure_agent_rules (settings, AGS_OPENCODE_PLAN_AGENT)))
    return refuse_opencode (error);

  tighten_opencode1 (build, ensure_agent_rules (settings, "build"));
  tighten_opencode1 (build, rules);
  write_variable (launch, "OPENCODE_PERMISSION", rules);
  write_variable (launch, "OPENCODE_CONFIG_CONTENT", settings);
  return TRUE;
}

static gboolean
restrain_opencode2 (AgsHost *host, AgsLaunch *launch, JsonArray *agents, GError **error)
{
  g_autoptr (JsonObject) settings = read_variable (host, launch, "OPENCODE_CONFIG_CONTENT", error);

  if (settings == NULL)
    return FALSE;

  for (guint i = 0; i < ags_json_length (agents); i++)
    {
      JsonObject *agent = ags_json_object_at (agents, i);
      const char *id = ags_json_string (agent, "id");

      if (id != NULL)
        ags_opencode2_rules_tighten_agent (agent,
                                           ensure_object (ensure_object (settings, "agents"), id));
    }
  write_variable (launch, "OPENCODE_CONFIG_CONTENT", settings);
  return TRUE;
}

/* The last rule that matches counts, so ours have to repeat the user's denials. */
gboolean
ags_acp_restrain_opencode (AgsHost *host, AgsLaunch *launch, const char *rules, GError **error)
{
  /* Version 2 refuses this at once. */
  g_autoptr (JsonNode) build = debug_opencode (host, launch, "agent", "build", NULL);
  g_autoptr (JsonNode) agents = NULL;

  if (ags_json_length (ags_json_array (ags_json_as_object (build), "permission")) > 0)
    return restrain_opencode1 (host, launch, build, error);

  agents = debug_opencode (host, launch, "agents", "--standalone", NULL);
  if (ags_json_find (ags_json_as_array (agents), "id", "build") != NULL)
    return restrain_opencode2 (host, launch, ags_json_as_array (agents), error);

  return refuse_opencode (error);
}
