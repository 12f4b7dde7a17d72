/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/v2/ags-opencode2-rules.h"

#include "net/ags-json.h"

/* Two rules for a tool that does not exist enclose ours. The first names the level and the session
 * that they were made for. */
#define BEGIN_MARK "agent-shell"
#define END_MARK "agent-shell-end"

#define OUTSIDE "external_directory"
/* The tools of MCP servers and plug-ins are named after those, and so are the server's newer ones.
 */
#define NAMESPACED "*_*"

static const struct
{
  AgsOpencodeAsking asking;
  const char *family;
} families[] = {
  { AGS_OPENCODE_ASK_COMMANDS, "shell" },  { AGS_OPENCODE_ASK_EDITS, "edit" },
  { AGS_OPENCODE_ASK_OTHERS, "webfetch" }, { AGS_OPENCODE_ASK_OTHERS, "websearch" },
  { AGS_OPENCODE_ASK_OTHERS, "browser" },  { AGS_OPENCODE_ASK_OTHERS, "execute" },
  { AGS_OPENCODE_ASK_OTHERS, NAMESPACED },
};

/* These cannot be made to ask, only withheld. A new worktree runs its project's set-up script. */
static const struct
{
  AgsOpencodeAsking asking;
  const char *tool;
} mute_tools[] = {
  { AGS_OPENCODE_ASK_COMMANDS, "opencode_worktree_create" },
  { AGS_OPENCODE_ASK_COMMANDS, "opencode_session_move" },
  { AGS_OPENCODE_ASK_OTHERS, "opencode_artifact_create" },
  { AGS_OPENCODE_ASK_OTHERS, "opencode_artifact_update" },
  { AGS_OPENCODE_ASK_OTHERS, "opencode_artifact_delete" },
};

static JsonArray *
get_rules (JsonObject *owner)
{
  return ags_json_array (owner, "permissions");
}

static void
add_rule (JsonObject *body, const char *family, const char *subject, const char *effect)
{
  JsonObject *rule = ags_json_append_object (body, "permissions");

  ags_json_set_string (rule, "action", family);
  ags_json_set_string (rule, "resource", subject);
  ags_json_set_string (rule, "effect", effect);
}

/* That family has rules of its own, although it is named like the others. */
static void
add_rule_unless_outside (JsonObject *body, const char *family, const char *subject,
                         const char *effect)
{
  if (!g_str_equal (family, OUTSIDE))
    add_rule (body, family, subject, effect);
}

/* The rules of @agent, which may be NULL, and then those of other clients. */
static GPtrArray *
list_base (AgsOpencode2Settings *settings, JsonObject *agent)
{
  JsonArray *rules = get_rules (settings->session);
  GPtrArray *base = g_ptr_array_new ();
  gboolean is_ours = FALSE;

  ags_opencode_rulebook_extend (base, get_rules (agent));
  for (guint i = 0; i < ags_json_length (rules); i++)
    {
      JsonObject *rule = ags_json_object_at (rules, i);

      if (ags_json_is (rule, "action", BEGIN_MARK) || ags_json_is (rule, "action", END_MARK))
        is_ours = ags_json_is (rule, "action", BEGIN_MARK);
      else if (!is_ours)
        g_ptr_array_add (base, rule);
    }

  return base;
}

static void
add_asking_rules (JsonObject *body, GPtrArray *base, AgsOpencodeAsking asking,
                  AgsOpencodeAmendment amendment)
{
  for (gsize i = 0; i < G_N_ELEMENTS (families); i++)
    if (asking & families[i].asking)
      ags_opencode_rulebook_amend (base, families[i].family, amendment, add_rule_unless_outside,
                                   body);
}

static gboolean
acts_unasked (GPtrArray *rules, AgsOpencodeAsking asking)
{
  g_autoptr (JsonObject) needed = json_object_new ();

  add_asking_rules (needed, rules, asking, AGS_OPENCODE_TIGHTEN);
  return ags_json_find (get_rules (needed), "effect", "ask") != NULL;
}

/* The user's own exceptions stay, even those that allow. */
static void
add_rules_for_outside (JsonObject *body, GPtrArray *base)
{
  const char *effect = ags_opencode_rulebook_decide (base, OUTSIDE, "*");
  guint first = base->len;

  while (
      first > 0
      && !(g_pattern_match_simple (ags_opencode_rule_read (base->pdata[first - 1]).family, OUTSIDE)
           && ags_json_is (base->pdata[first - 1], "resource", "*")))
    first--;

  add_rule (body, OUTSIDE, "*", g_str_equal (effect, "allow") ? "ask" : effect);
  for (guint i = first; i < base->len; i++)
    {
      AgsOpencodeRule rule = ags_opencode_rule_read (base->pdata[i]);

      if (g_pattern_match_simple (rule.family, OUTSIDE))
        add_rule (body, OUTSIDE, rule.subject, rule.effect);
    }
}

static gboolean
can_be_sub_agent (JsonObject *agent)
{
  return ags_json_string (agent, "id") != NULL && !ags_json_is (agent, "mode", "primary");
}

static gboolean
denies (GPtrArray *rules, const char *tool, const char *subject)
{
  return g_str_equal (ags_opencode_rulebook_decide (rules, tool, subject), "deny");
}

/* To allow it in the session would then allow it to that sub-agent too. */
static gboolean
is_denied_to_a_sub_agent (AgsOpencode2Settings *settings, GPtrArray *base, const char *tool)
{
  for (guint i = 0; i < ags_json_length (settings->agents); i++)
    {
      JsonObject *agent = ags_json_object_at (settings->agents, i);
      g_autoptr (GPtrArray) its = list_base (settings, agent);

      for (guint j = 0; can_be_sub_agent (agent) && j < its->len; j++)
        if (denies (its, tool, ags_opencode_rule_read (its->pdata[j]).subject)
            && !denies (base, tool, ags_opencode_rule_read (its->pdata[j]).subject))
          return TRUE;
    }

  return FALSE;
}

static void
add_restraints (JsonObject *body, GPtrArray *base, AgsOpencodeAsking asking)
{
  /* The turn may go on in a server that has other settings. */
  add_asking_rules (body, base, asking, AGS_OPENCODE_PIN);
  if (asking != AGS_OPENCODE_ASK_NEVER)
    add_rules_for_outside (body, base);

  for (gsize i = 0; i < G_N_ELEMENTS (mute_tools); i++)
    if (asking & mute_tools[i].asking)
      add_rule (body, mute_tools[i].tool, "*", "deny");
}

static void
add_rules_for_tools (JsonObject *body, AgsOpencode2Settings *settings, GPtrArray *base,
                     AgsOpencodeAsking asking)
{
  add_restraints (body, base, asking);

  for (gsize i = 0; i < G_N_ELEMENTS (families); i++)
    if (!((asking | AGS_OPENCODE_ASK_OTHERS) & families[i].asking)
        && !is_denied_to_a_sub_agent (settings, base, families[i].family))
      ags_opencode_rulebook_amend (base, families[i].family, AGS_OPENCODE_LIFT, add_rule, body);
}

static GPtrArray *
list_inherited (AgsOpencode2Settings *settings, JsonObject *agent, JsonObject *ours)
{
  GPtrArray *rules = list_base (settings, agent);

  ags_opencode_rulebook_extend (rules, get_rules (ours));
  return rules;
}

/* By itself, or through a sub-agent that it starts unasked. */
static gboolean
escapes (AgsOpencode2Settings *settings, JsonObject *agent, JsonObject *ours,
         AgsOpencodeAsking asking)
{
  g_autoptr (GPtrArray) its = list_inherited (settings, agent, ours);

  for (guint i = 0; i < ags_json_length (settings->agents); i++)
    {
      JsonObject *other = ags_json_object_at (settings->agents, i);
      g_autoptr (GPtrArray) theirs = list_inherited (settings, other, ours);

      if (can_be_sub_agent (other)
          && ags_opencode_rulebook_allows (its, "subagent", ags_json_string (other, "id"))
          && acts_unasked (theirs, asking))
        return TRUE;
    }

  return acts_unasked (its, asking);
}

/* Where a sub-agent would not ask, starting it must. */
static void
add_rules_for_sub_agents (JsonObject *body, AgsOpencode2Settings *settings, GPtrArray *base,
                          AgsOpencodeAsking asking)
{
  for (guint i = 0; i < ags_json_length (settings->agents); i++)
    {
      JsonObject *agent = ags_json_object_at (settings->agents, i);

      if (can_be_sub_agent (agent)
          && ags_opencode_rulebook_allows (base, "subagent", ags_json_string (agent, "id"))
          && escapes (settings, agent, body, asking))
        add_rule (body, "subagent", ags_json_string (agent, "id"), "ask");
    }
}

static gboolean
are_equal (JsonArray *rules, JsonArray *others)
{
  for (guint i = 0; i < ags_json_length (rules); i++)
    {
      AgsOpencodeRule rule = ags_opencode_rule_read (ags_json_object_at (rules, i));
      JsonObject *other = ags_json_object_at (others, i);

      if (!ags_json_is (other, "action", rule.family)
          || !ags_json_is (other, "resource", rule.subject)
          || !ags_json_is (other, "effect", rule.effect))
        return FALSE;
    }

  return ags_json_length (rules) == ags_json_length (others);
}

static AgsOpencodeAsking
find_asking_in_force (AgsOpencode2Settings *settings)
{
  g_autoptr (GPtrArray) rules = g_ptr_array_new ();
  AgsOpencodeAsking asking = AGS_OPENCODE_ASK_ALWAYS;

  ags_opencode_rulebook_extend (rules, get_rules (settings->agent));
  ags_opencode_rulebook_extend (rules, get_rules (settings->session));
  for (gsize i = 0; i < G_N_ELEMENTS (families); i++)
    if (ags_opencode_rulebook_allows (rules, families[i].family, "*"))
      asking &= ~(families[i].asking | AGS_OPENCODE_ASK_OTHERS);

  return asking;
}

AgsOpencodeAsking
ags_opencode2_rules_get_asking (AgsOpencode2Settings *settings)
{
  const char *mark =
      ags_json_string (ags_json_find (get_rules (settings->session), "action", BEGIN_MARK),
                       "resource")
          ?: "";
  AgsOpencodeAsking named = AGS_OPENCODE_ASK_ALWAYS;

  if (g_ascii_isdigit (mark[0]) && mark[1] == ' '
      && ags_json_is (settings->session, "id", mark + 2))
    named &= g_ascii_digit_value (mark[0]);

  return settings->is_busy ? named & find_asking_in_force (settings) : named;
}

gboolean
ags_opencode2_rules_write (AgsOpencode2Settings *settings, const char *session_id,
                           AgsOpencodeAsking asking, JsonObject *body)
{
  g_autoptr (GPtrArray) foreign = list_base (settings, NULL);
  g_autoptr (GPtrArray) base = list_base (settings, settings->agent);
  g_autofree char *mark = g_strdup_printf ("%u %s", asking, session_id);

  for (guint i = 0; i < foreign->len; i++)
    {
      AgsOpencodeRule rule = ags_opencode_rule_read (foreign->pdata[i]);

      add_rule (body, rule.family, rule.subject, rule.effect);
    }

  add_rule (body, BEGIN_MARK, mark, "allow");
  add_rules_for_tools (body, settings, base, asking);
  add_rules_for_sub_agents (body, settings, base, asking);
  add_rule (body, END_MARK, "*", "allow");
  return !are_equal (get_rules (body), get_rules (settings->session));
}

gboolean
ags_opencode2_rules_let_escape (AgsOpencode2Settings *settings, JsonObject *agent,
                                AgsOpencodeAsking asking)
{
  g_autoptr (JsonObject) ours = json_object_new ();

  ags_opencode2_rules_write (settings, "", asking, ours);
  return escapes (settings, agent, ours, asking);
}

gboolean
ags_opencode2_rules_lift_denial (AgsOpencode2Settings *settings, JsonObject *request)
{
  g_autoptr (GPtrArray) base = list_base (settings, settings->agent);
  JsonArray *resources = ags_json_array (request, "resources");

  for (guint i = 0; i < ags_json_length (resources); i++)
    if (denies (base, ags_json_string (request, "action") ?: "",
                ags_json_string_at (resources, i) ?: ""))
      return TRUE;

  return FALSE;
}

GStrv
ags_opencode2_rules_list_grants (AgsOpencode2Settings *settings, AgsOpencodeAsking asking)
{
  g_autoptr (GStrvBuilder) grants = g_strv_builder_new ();

  for (guint i = 0; asking != AGS_OPENCODE_ASK_NEVER && i < ags_json_length (settings->grants); i++)
    {
      const char *action =
          ags_json_string (ags_json_object_at (settings->grants, i), "action") ?: "";
      g_autofree char *words =
          g_strjoin (": ", action,
                     ags_json_string (ags_json_object_at (settings->grants, i), "resource"), NULL);
      gboolean weakens =
          g_pattern_match_simple (action, "subagent") || g_str_equal (action, OUTSIDE);

      for (gsize j = 0; j < G_N_ELEMENTS (families); j++)
        weakens |= (asking & families[j].asking)
                   && (g_pattern_match_simple (action, families[j].family)
                       || g_pattern_match_simple (families[j].family, action));
      if (weakens)
        g_strv_builder_add (grants, words);
    }

  return g_strv_builder_end (grants);
}

void
ags_opencode2_rules_tighten_agent (JsonObject *agent, JsonObject *settings)
{
  g_autoptr (GPtrArray) base = g_ptr_array_new ();

  ags_opencode_rulebook_extend (base, get_rules (agent));
  add_restraints (settings, base, AGS_OPENCODE_ASK_ALWAYS);
}
