/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/ags-opencode-rulebook.h"

#include "net/ags-json.h"

static AgsOpencodeRule
get_rule (GPtrArray *self, guint index)
{
  return ags_opencode_rule_read (self->pdata[index]);
}

/* “git *” takes in “git” itself. */
static gboolean
matches (const char *pattern, const char *subject)
{
  g_autofree char *bare =
      g_str_has_suffix (pattern, " *") ? g_strndup (pattern, strlen (pattern) - 2) : NULL;

  return g_pattern_match_simple (pattern, subject)
         || (bare != NULL && g_pattern_match_simple (bare, subject));
}

/* The pattern for those tools of @family that @rule is about, or NULL if there are none. */
static char *
intersect (AgsOpencodeRule rule, const char *family)
{
  gsize n_fixed = MIN (strcspn (rule.family, "*?"), strcspn (family, "*"));

  if (g_pattern_match_simple (rule.family, family))
    return g_strdup (family);
  /* A family that begins with a star is known by what follows that. */
  if (*family == '*' && !g_pattern_match_simple (family, rule.family))
    return g_str_has_suffix (rule.family, "*") ? g_strconcat (rule.family, family + 1, NULL) : NULL;
  if (strchr (family, '*') != NULL && strncmp (rule.family, family, n_fixed) == 0
      && (family[n_fixed] == '*' || rule.family[n_fixed] != '\0'))
    return g_strdup (rule.family);

  return NULL;
}

AgsOpencodeRule
ags_opencode_rule_read (JsonObject *rule)
{
  static const AgsOpencodeRule first = { "permission", "pattern", "action" };
  static const AgsOpencodeRule second = { "action", "resource", "effect" };
  const AgsOpencodeRule *keys = ags_json_has (rule, second.effect) ? &second : &first;

  return (AgsOpencodeRule){ ags_json_string (rule, keys->family) ?: "",
                            ags_json_string (rule, keys->subject) ?: "",
                            ags_json_string (rule, keys->effect) ?: "" };
}

void
ags_opencode_rulebook_extend (GPtrArray *self, JsonArray *rules)
{
  for (guint i = 0; i < ags_json_length (rules); i++)
    g_ptr_array_add (self, ags_json_object_at (rules, i));
}

const char *
ags_opencode_rulebook_decide (GPtrArray *self, const char *tool, const char *subject)
{
  for (guint i = self->len; i > 0; i--)
    {
      AgsOpencodeRule rule = get_rule (self, i - 1);

      if (g_pattern_match_simple (rule.family, tool) && matches (rule.subject, subject))
        return rule.effect;
    }

  return "ask";
}

gboolean
ags_opencode_rulebook_allows (GPtrArray *self, const char *tool, const char *subject)
{
  return g_str_equal (ags_opencode_rulebook_decide (self, tool, subject), "allow");
}

/* The rules are repeated from the first that has to change, so that the user's exceptions to it
 * still come last. */
void
ags_opencode_rulebook_amend (GPtrArray *self, const char *family, AgsOpencodeAmendment amendment,
                             AgsOpencodeAddFunc add, JsonObject *patch)
{
  gboolean lifts = amendment == AGS_OPENCODE_LIFT;
  gboolean has_begun = FALSE;
  guint first = 0;

  for (guint i = 0; i < self->len; i++)
    if (g_pattern_match_simple (get_rule (self, i).family, family)
        && g_str_equal (get_rule (self, i).subject, "*"))
      first = i;

  for (guint i = first; i < self->len; i++)
    {
      AgsOpencodeRule rule = get_rule (self, i);
      g_autofree char *tools = intersect (rule, family);
      gboolean changes =
          lifts ? i == first && g_str_equal (rule.effect, "ask")
                : g_str_equal (rule.effect, "allow")
                      || (amendment == AGS_OPENCODE_PIN && g_str_equal (rule.effect, "ask"));

      if (tools != NULL && (has_begun |= changes))
        add (patch, tools, rule.subject, !changes ? rule.effect : lifts ? "allow" : "ask");
    }
}
