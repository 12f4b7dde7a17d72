/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/ags-opencode-rules.h"

#include "net/ags-json.h"

static JsonArray *
get_rules (JsonObject *owner)
{
  return ags_json_array (owner, "permission");
}

static gboolean
matches (JsonObject *rule, const char *member, const char *text)
{
  const char *pattern = ags_json_string (rule, member);

  return pattern != NULL && g_pattern_match_simple (pattern, text);
}

static gboolean
forbids (JsonObject *rule)
{
  return ags_json_is (rule, "action", "deny");
}

static gboolean
is_same (JsonObject *rule, JsonObject *other)
{
  return ags_json_is (rule, "permission", ags_json_string (other, "permission"))
         && ags_json_is (rule, "pattern", ags_json_string (other, "pattern"))
         && ags_json_is (rule, "action", ags_json_string (other, "action"));
}

static gboolean
has_rule (JsonObject *owner, JsonObject *rule)
{
  for (guint i = 0; i < ags_json_length (get_rules (owner)); i++)
    if (is_same (ags_json_object_at (get_rules (owner), i), rule))
      return TRUE;

  return FALSE;
}

/* The action of the last rule that matches, or NULL. */
static const char *
decide (JsonObject *owner, const char *permission, const char *subject, gboolean can_forbid)
{
  for (guint i = ags_json_length (get_rules (owner)); i > 0; i--)
    {
      JsonObject *rule = ags_json_object_at (get_rules (owner), i - 1);

      if (matches (rule, "permission", permission) && matches (rule, "pattern", subject)
          && (can_forbid || !forbids (rule)))
        return ags_json_string (rule, "action");
    }

  return NULL;
}

static gboolean
allows (JsonObject *agent, const char *permission, const char *subject)
{
  return g_strcmp0 (decide (agent, permission, subject, TRUE), "allow") == 0;
}

static gboolean
asks (AgsOpencodeSettings *settings, const char *permission)
{
  const char *action = decide (settings->session, permission, "*", FALSE)
                           ?: decide (settings->agent, permission, "*", FALSE);

  return g_strcmp0 (action, "allow") != 0;
}

/* Telling our rules from those of other clients */

static gboolean
is_from_clearing (JsonObject *rule)
{
  return ags_json_is (rule, "permission", AGS_OPENCODE_CLEARING_TOOL);
}

/* Ours begin with the rule that a clearing leaves; in older sessions, by asking before commands. */
static guint
find_our_first (JsonObject *session)
{
  JsonArray *rules = get_rules (session);
  guint i = 0;

  for (; i < ags_json_length (rules); i++)
    {
      JsonObject *rule = ags_json_object_at (rules, i);

      if (is_from_clearing (rule)
          || (ags_json_is (rule, "permission", "bash") && ags_json_is (rule, "pattern", "*")
              && ags_json_is (rule, "action", "ask")))
        break;
    }

  return i;
}

static gboolean
is_foreign (AgsOpencodeSettings *settings, guint index)
{
  JsonObject *rule = ags_json_object_at (get_rules (settings->session), index);
  const char *permission = ags_json_string (rule, "permission") ?: "";
  const char *pattern = ags_json_string (rule, "pattern") ?: "";

  if (is_from_clearing (rule))
    return FALSE;
  if (index < find_our_first (settings->session)
      || !g_strv_contains ((const char *const[]){ "bash", "edit", "task", NULL }, permission))
    return TRUE;

  for (guint i = 0; forbids (rule) && i < ags_json_length (settings->agents); i++)
    {
      JsonObject *agent = ags_json_object_at (settings->agents, i);

      if (ags_opencode_settings_find_agent (settings, ags_json_string (agent, "name")) == agent
          && (has_rule (agent, rule)
              || g_strcmp0 (decide (agent, permission, pattern, TRUE), "deny") == 0))
        return FALSE;
    }

  return forbids (rule);
}

/* Making rules */

static void
add_rule (JsonObject *patch, const char *permission, const char *pattern, const char *action)
{
  JsonObject *rule = ags_json_append_object (patch, "permission");

  ags_json_set_string (rule, "permission", permission);
  ags_json_set_string (rule, "pattern", pattern ?: "*");
  ags_json_set_string (rule, "action", action);
}

/* One rule for all would also lift what the user has forbidden, so the agent's rules are repeated
 * from its own last rule for all. */
static void
add_rules_for (JsonObject *patch, JsonObject *agent, const char *permission, gboolean must_ask)
{
  JsonArray *rules = get_rules (agent);
  guint first = 0;

  for (guint i = 0; i < ags_json_length (rules); i++)
    if (matches (ags_json_object_at (rules, i), "permission", permission)
        && ags_json_is (ags_json_object_at (rules, i), "pattern", "*"))
      first = i;

  add_rule (patch, permission, "*", must_ask ? "ask" : "allow");
  for (guint i = first; i < ags_json_length (rules); i++)
    {
      JsonObject *rule = ags_json_object_at (rules, i);

      if (matches (rule, "permission", permission) && (i > first || forbids (rule)))
        add_rule (patch, permission, ags_json_string (rule, "pattern"),
                  must_ask && !forbids (rule) ? "ask" : ags_json_string (rule, "action"));
    }
}

/* A sub-agent inherits prohibitions only. Where it would not ask, starting it must. */
static void
add_rules_for_sub_agents (JsonObject *patch, AgsOpencodeSettings *settings,
                          AgsOpencodeAsking asking)
{
  for (guint i = 0; i < ags_json_length (settings->agents); i++)
    {
      JsonObject *agent = ags_json_object_at (settings->agents, i);
      const char *name = ags_json_string (agent, "name");
      gboolean is_lax = ((asking & AGS_OPENCODE_ASK_COMMANDS) && allows (agent, "bash", "*"))
                        || ((asking & AGS_OPENCODE_ASK_EDITS) && allows (agent, "edit", "*"));

      if (name == NULL)
        continue;

      if (is_lax && allows (settings->agent, "task", name))
        add_rule (patch, "task", name, "ask");
      else if (decide (settings->session, "task", name, TRUE) != NULL)
        add_rule (patch, "task", name, decide (settings->agent, "task", name, TRUE) ?: "ask");
    }
}

AgsOpencodeAsking
ags_opencode_rules_get_asking (AgsOpencodeSettings *settings)
{
  JsonArray *rules = get_rules (settings->session);

  /* A session gets its rules with its first prompt, or again with the next after a clearing. */
  if (settings->session == NULL
      || (ags_json_length (rules) == 1 && is_from_clearing (ags_json_object_at (rules, 0))))
    return AGS_OPENCODE_ASK_ALWAYS;

  return (asks (settings, "bash") ? AGS_OPENCODE_ASK_COMMANDS : 0)
         | (asks (settings, "edit") ? AGS_OPENCODE_ASK_EDITS : 0);
}

gboolean
ags_opencode_rules_are_ours (JsonObject *session)
{
  return find_our_first (session) < ags_json_length (get_rules (session));
}

JsonObject *
ags_opencode_rules_make (AgsOpencodeSettings *settings, AgsOpencodeAsking asking)
{
  JsonArray *present = get_rules (settings->session);
  JsonObject *patch = json_object_new ();

  add_rule (patch, AGS_OPENCODE_CLEARING_TOOL, "*", "allow");
  add_rules_for (patch, settings->agent, "bash", asking & AGS_OPENCODE_ASK_COMMANDS);
  add_rules_for (patch, settings->agent, "edit", asking & AGS_OPENCODE_ASK_EDITS);
  add_rules_for_sub_agents (patch, settings, asking);

  for (guint i = 0; i < ags_json_length (present); i++)
    {
      JsonObject *rule = ags_json_object_at (present, i);

      if (forbids (rule) && is_foreign (settings, i) && !has_rule (patch, rule))
        add_rule (patch, ags_json_string (rule, "permission"), ags_json_string (rule, "pattern"),
                  "deny");
    }

  return patch;
}

gboolean
ags_opencode_rules_are_in_force (JsonObject *session, JsonObject *patch)
{
  guint n_present = ags_json_length (get_rules (session));
  guint n_wanted = ags_json_length (get_rules (patch));

  for (guint i = 1; i <= n_wanted; i++)
    if (i > n_present
        || !is_same (ags_json_object_at (get_rules (session), n_present - i),
                     ags_json_object_at (get_rules (patch), n_wanted - i)))
      return FALSE;

  return TRUE;
}

gboolean
ags_opencode_rules_need_clearing (AgsOpencodeSettings *settings, JsonObject *patch)
{
  JsonArray *present = get_rules (settings->session);
  gboolean has_stale = FALSE;

  for (guint i = 0; i < ags_json_length (present); i++)
    {
      JsonObject *rule = ags_json_object_at (present, i);

      if (is_foreign (settings, i))
        return FALSE;
      has_stale |= forbids (rule) && !has_rule (patch, rule);
    }

  return has_stale;
}
