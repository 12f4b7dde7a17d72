/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/v1/ags-opencode1-rules.h"

#include "net/ags-json.h"

/* The patterns of two rules for the clearing tool that enclose ours. The first ends in the level.
 */
#define BEGIN_MARK "agent-shell:"
#define END_MARK "agent-shell-end"
/* In a session's metadata, which a fork copies: the id of the session, and others' rules. */
#define MARK_OWNER "metadata.agentShell.session"
#define MARK_RULES "metadata.agentShell.permission"

static const char *const known_tools[] = {
  "invalid",     "question",  "bash", "read",      "glob",      "grep",
  "edit",        "write",     "task", "webfetch",  "skill",     "lsp",
  "apply_patch", "todowrite", "list", "websearch", "plan_exit", NULL,
};

static JsonArray *
get_rules (JsonObject *owner)
{
  return ags_json_array (owner, "permission");
}

static const char *
get (JsonObject *rule, const char *member)
{
  return ags_json_string (rule, member) ?: "";
}

static gboolean
is_mark (JsonObject *rule, const char *prefix)
{
  return ags_json_is (rule, "permission", AGS_OPENCODE1_CLEARING_TOOL)
         && g_str_has_prefix (get (rule, "pattern"), prefix);
}

static gboolean
is_same (JsonObject *rule, JsonObject *other)
{
  return ags_json_is (rule, "permission", get (other, "permission"))
         && ags_json_is (rule, "pattern", get (other, "pattern"))
         && ags_json_is (rule, "action", get (other, "action"));
}

static void
add_rule (JsonObject *patch, const char *permission, const char *pattern, const char *action)
{
  JsonObject *rule = ags_json_append_object (patch, "permission");

  ags_json_set_string (rule, "permission", permission);
  ags_json_set_string (rule, "pattern", pattern);
  ags_json_set_string (rule, "action", action);
}

static GPtrArray *
list_rules_of (JsonObject *owner)
{
  GPtrArray *list = g_ptr_array_new ();

  ags_opencode_rulebook_extend (list, get_rules (owner));
  return list;
}

/* Telling our rules from those of other clients */

static JsonObject *
find_last (JsonObject *session, const char *mark)
{
  for (guint i = ags_json_length (get_rules (session)); i > 0; i--)
    if (is_mark (ags_json_object_at (get_rules (session), i - 1), mark))
      return ags_json_object_at (get_rules (session), i - 1);

  return NULL;
}

/* It has been created, forked or cleared by us, and has yet to get its rules. */
static gboolean
awaits_rules (JsonObject *session)
{
  guint n_rules = ags_json_length (get_rules (session));

  if (session == NULL || (n_rules == 1 && find_last (session, "*") != NULL))
    return TRUE;

  return n_rules == 0 && ags_json_has (session, MARK_OWNER)
         && !ags_json_is (session, MARK_OWNER, ags_json_string (session, "id"));
}

/* Servers hold rules of ours that have no marks around them. Those follow the rule of a clearing,
 * are for three permissions, and deny only what an agent does. */
static gboolean
is_unmarked_rule_of_ours (AgsOpencode1Settings *settings, JsonObject *rule)
{
  if (!g_strv_contains ((const char *const[]){ "bash", "edit", "task", NULL },
                        get (rule, "permission")))
    return FALSE;

  for (guint i = 0; ags_json_is (rule, "action", "deny") && i < ags_json_length (settings->agents);
       i++)
    {
      JsonObject *agent = ags_json_object_at (settings->agents, i);
      g_autoptr (GPtrArray) its = list_rules_of (agent);

      if (ags_opencode1_settings_find_agent (settings, ags_json_string (agent, "name")) == agent
          && g_str_equal (
              ags_opencode_rulebook_decide (its, get (rule, "permission"), get (rule, "pattern")),
              "deny"))
        return TRUE;
    }

  return !ags_json_is (rule, "action", "deny");
}

static GPtrArray *
list_foreign (AgsOpencode1Settings *settings)
{
  JsonObject *session = settings->session;
  gboolean has_marks = find_last (session, BEGIN_MARK) != NULL;
  GPtrArray *foreign = g_ptr_array_new ();
  gboolean is_enclosed = FALSE, follows_clearing = FALSE;

  if (awaits_rules (session) && ags_json_is (session, MARK_OWNER, ags_json_string (session, "id")))
    ags_opencode_rulebook_extend (foreign, ags_json_array (session, MARK_RULES));

  for (guint i = 0; i < ags_json_length (get_rules (session)); i++)
    {
      JsonObject *rule = ags_json_object_at (get_rules (session), i);

      if (is_mark (rule, BEGIN_MARK) || is_mark (rule, END_MARK))
        is_enclosed = is_mark (rule, BEGIN_MARK);
      else if (is_mark (rule, "*"))
        follows_clearing = !has_marks;
      else if (!is_enclosed && !(follows_clearing && is_unmarked_rule_of_ours (settings, rule)))
        g_ptr_array_add (foreign, rule);
    }

  return foreign;
}

/* Making rules */

static void
add_rules_for (JsonObject *patch, GPtrArray *base, const char *family, gboolean must_ask)
{
  ags_opencode_rulebook_amend (base, family, must_ask ? AGS_OPENCODE_TIGHTEN : AGS_OPENCODE_LIFT,
                               add_rule, patch);
}

static void
add_rules_for_others (JsonObject *patch, GPtrArray *base, AgsOpencode1Settings *settings)
{
  g_autoptr (GList) servers =
      settings->mcp != NULL ? json_object_get_members (settings->mcp) : NULL;

  add_rules_for (patch, base, "webfetch", TRUE);
  add_rules_for (patch, base, "websearch", TRUE);

  for (GList *server = servers; server != NULL; server = server->next)
    {
      g_autoptr (GString) family = g_string_new (NULL);

      /* As the server spells it, which counts in UTF-16. */
      for (const char *at = server->data; *at != '\0'; at = g_utf8_next_char (at))
        if (g_ascii_isalnum (*at) || *at == '-')
          g_string_append_c (family, *at);
        else
          g_string_append (family, g_utf8_get_char (at) > 0xffff ? "__" : "_");
      add_rules_for (patch, base, g_string_append (family, "_*")->str, TRUE);
    }

  for (guint i = 0; i < ags_json_length (settings->tools); i++)
    if (!g_strv_contains (known_tools, ags_json_string_at (settings->tools, i) ?: "invalid"))
      add_rules_for (patch, base, ags_json_string_at (settings->tools, i), TRUE);
}

static void
add_asking_rules (JsonObject *patch, GPtrArray *base, AgsOpencode1Settings *settings,
                  AgsOpencodeAsking asking)
{
  if (asking & AGS_OPENCODE_ASK_COMMANDS)
    add_rules_for (patch, base, "bash", TRUE);
  if (asking & AGS_OPENCODE_ASK_EDITS)
    add_rules_for (patch, base, "edit", TRUE);
  if (asking & AGS_OPENCODE_ASK_OTHERS)
    add_rules_for_others (patch, base, settings);
}

static gboolean
acts_unasked (AgsOpencode1Settings *settings, GPtrArray *rules, AgsOpencodeAsking asking)
{
  g_autoptr (JsonObject) needed = json_object_new ();

  add_asking_rules (needed, rules, settings, asking);
  return get_rules (needed) != NULL;
}

/* Where a sub-agent would not ask, starting it must. */
static void
add_rules_for_sub_agents (JsonObject *patch, GPtrArray *base, AgsOpencode1Settings *settings,
                          AgsOpencodeAsking asking)
{
  for (guint i = 0; i < ags_json_length (settings->agents); i++)
    {
      JsonObject *agent = ags_json_object_at (settings->agents, i);

      if (ags_opencode_rulebook_allows (base, "task", get (agent, "name"))
          && ags_opencode1_rules_let_escape (settings, agent, asking))
        add_rule (patch, "task", get (agent, "name"), "ask");
    }
}

static void
add_block (JsonObject *patch, AgsOpencode1Settings *settings, GPtrArray *foreign,
           AgsOpencodeAsking asking)
{
  g_autoptr (GPtrArray) base = list_rules_of (settings->agent);
  g_autofree char *begin = g_strdup_printf (BEGIN_MARK "%u", asking);

  g_ptr_array_extend (base, foreign, NULL, NULL);
  add_rule (patch, AGS_OPENCODE1_CLEARING_TOOL, begin, "allow");
  add_asking_rules (patch, base, settings, asking);
  if (!(asking & AGS_OPENCODE_ASK_COMMANDS))
    add_rules_for (patch, base, "bash", FALSE);
  if (!(asking & AGS_OPENCODE_ASK_EDITS))
    add_rules_for (patch, base, "edit", FALSE);
  add_rules_for_sub_agents (patch, base, settings, asking);
  add_rule (patch, AGS_OPENCODE1_CLEARING_TOOL, END_MARK, "allow");
}

static gboolean
ends_with (JsonArray *present, JsonArray *wanted)
{
  guint n_present = ags_json_length (present), n_wanted = ags_json_length (wanted);

  for (guint i = 1; i <= n_wanted; i++)
    if (i > n_present
        || !is_same (ags_json_object_at (present, n_present - i),
                     ags_json_object_at (wanted, n_wanted - i)))
      return FALSE;

  return TRUE;
}

/* A PATCH replaces all the metadata. */
static JsonObject *
make_mark (JsonObject *session)
{
  JsonObject *metadata = ags_json_object (session, "metadata");
  g_autoptr (GList) names = metadata != NULL ? json_object_get_members (metadata) : NULL;
  JsonObject *patch = json_object_new (), *copy = json_object_new ();

  for (GList *name = names; name != NULL; name = name->next)
    if (!g_str_equal (name->data, "agentShell"))
      json_object_set_member (copy, name->data, json_object_dup_member (metadata, name->data));
  json_object_set_object_member (patch, "metadata", copy);
  ags_json_set_string (patch, MARK_OWNER, ags_json_string (session, "id"));
  return patch;
}

static AgsOpencodeAsking
find_asking (AgsOpencode1Settings *settings)
{
  g_autoptr (GPtrArray) rules = list_rules_of (settings->agent);
  g_autoptr (JsonObject) needed = json_object_new ();
  AgsOpencodeAsking asking;

  ags_opencode_rulebook_extend (rules, get_rules (settings->session));
  asking = (ags_opencode_rulebook_allows (rules, "bash", "*") ? 0 : AGS_OPENCODE_ASK_COMMANDS)
           | (ags_opencode_rulebook_allows (rules, "edit", "*") ? 0 : AGS_OPENCODE_ASK_EDITS);
  if (asking != (AGS_OPENCODE_ASK_COMMANDS | AGS_OPENCODE_ASK_EDITS))
    return asking;

  /* Our next prompt sees to the rest. Another client's turn may not have. */
  add_rules_for_others (needed, rules, settings);
  add_rules_for_sub_agents (needed, rules, settings, AGS_OPENCODE_ASK_ALWAYS);
  return settings->is_busy && get_rules (needed) != NULL ? asking : AGS_OPENCODE_ASK_ALWAYS;
}

AgsOpencodeAsking
ags_opencode1_rules_get_asking (AgsOpencode1Settings *settings)
{
  JsonArray *rules = get_rules (settings->session);
  JsonObject *begin = find_last (settings->session, BEGIN_MARK);
  AgsOpencodeAsking named;

  if (awaits_rules (settings->session) && !settings->is_busy)
    return AGS_OPENCODE_ASK_ALWAYS;
  if (begin == NULL || !is_mark (ags_json_object_at (rules, ags_json_length (rules) - 1), END_MARK))
    return find_asking (settings);

  named =
      g_ascii_digit_value (get (begin, "pattern")[strlen (BEGIN_MARK)]) & AGS_OPENCODE_ASK_ALWAYS;
  return settings->is_busy ? named & find_asking (settings) : named;
}

gboolean
ags_opencode1_rules_are_ours (JsonObject *session)
{
  return find_last (session, "") != NULL;
}

gboolean
ags_opencode1_rules_let_escape (AgsOpencode1Settings *settings, JsonObject *agent,
                                AgsOpencodeAsking asking)
{
  g_autoptr (GPtrArray) its = list_rules_of (agent);
  gboolean can_delegate = ags_json_find (get_rules (agent), "permission", "task") != NULL;

  for (guint i = 0; can_delegate && i < ags_json_length (settings->agents); i++)
    {
      JsonObject *other = ags_json_object_at (settings->agents, i);
      g_autoptr (GPtrArray) theirs = list_rules_of (other);

      if (ags_opencode_rulebook_allows (its, "task", get (other, "name"))
          && acts_unasked (settings, theirs, asking))
        return TRUE;
    }

  return acts_unasked (settings, its, asking);
}

char *
ags_opencode1_rules_name_foreign_tools (AgsOpencode1Settings *settings)
{
  g_autoptr (GPtrArray) rules = list_rules_of (settings->agent);
  GString *names = g_string_new (NULL);

  for (guint i = 0; i < ags_json_length (settings->tools); i++)
    {
      const char *name = ags_json_string_at (settings->tools, i);

      if (name != NULL && !g_strv_contains (known_tools, name)
          && !g_str_equal (ags_opencode_rulebook_decide (rules, name, "*"), "deny"))
        g_string_append_printf (names, "%s%s", names->len > 0 ? ", " : "", name);
    }

  return g_string_free (names, names->len == 0);
}

void
ags_opencode1_rules_plan (AgsOpencode1Settings *settings, AgsOpencodeAsking asking,
                          AgsOpencode1Ruling *ruling)
{
  JsonObject *session = settings->session;
  g_autoptr (GPtrArray) foreign = list_foreign (settings);
  g_autoptr (JsonObject) block = json_object_new ();
  gboolean is_ours = ags_opencode1_rules_are_ours (session) || awaits_rules (session);

  *ruling = (AgsOpencode1Ruling){ 0 };
  add_block (block, settings, foreign, asking);
  /* Another client's session is left alone if only our marks would be added. */
  if (is_ours ? ends_with (get_rules (session), get_rules (block))
              : ags_json_length (get_rules (block)) == 2)
    return;

  /* Rules that were made for another agent or level would outrank this agent's denials. */
  ruling->clears = is_ours && !awaits_rules (session);
  if (ruling->clears && (foreign->len > 0 || ags_json_has (session, MARK_RULES)))
    ruling->backup = make_mark (session);

  ruling->rules = json_object_new ();
  for (guint i = 0; is_ours && i < foreign->len; i++)
    {
      add_rule (ruling->rules, get (foreign->pdata[i], "permission"),
                get (foreign->pdata[i], "pattern"), get (foreign->pdata[i], "action"));
      if (ruling->backup != NULL)
        json_array_add_object_element (ags_json_ensure_array (ruling->backup, MARK_RULES),
                                       json_object_ref (foreign->pdata[i]));
    }
  add_block (ruling->rules, settings, foreign, asking);
}

void
ags_opencode1_ruling_clear (AgsOpencode1Ruling *ruling)
{
  g_clear_pointer (&ruling->backup, json_object_unref);
  g_clear_pointer (&ruling->rules, json_object_unref);
}

JsonObject *
ags_opencode1_rules_make_first (AgsOpencode1Settings *settings)
{
  g_autoptr (GPtrArray) none = g_ptr_array_new ();
  JsonObject *patch = json_object_new ();

  if (settings != NULL)
    add_block (patch, settings, none, AGS_OPENCODE_ASK_ALWAYS);
  else
    add_rule (patch, AGS_OPENCODE1_CLEARING_TOOL, "*", "allow");
  return patch;
}

JsonObject *
ags_opencode1_rules_mark_for_fork (JsonObject *session)
{
  return ags_json_has (session, MARK_OWNER) ? NULL : make_mark (session);
}
