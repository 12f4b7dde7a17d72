/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/acp/ags-acp-proposals.h"

#include <glib/gi18n.h>

#include "model/ags-records.h"
#include "net/ags-json.h"

#define GEMINI_TITLE "Requesting plan approval for: "
/* Qwen Code's choice names the mode from before the planning in its label alone. */
#define QWEN_RESTORE "restore_previous"
/* So many outcomes loosen nothing. Only such a one is ever chosen with a single key. */
#define N_ASKING 2

/* From the one that asks most. */
static const struct
{
  const char *label;
  const char *ids[3];
  const char *qwen_mode;
} outcomes[] = {
  { N_ ("Go Ahead"), { "implement_plan" } },
  { N_ ("Go Ahead and Ask Before Changes"), { "proceed_once", "exit-plan-default" }, "(default)" },
  { N_ ("Go Ahead and Edit Without Asking"),
    { "proceed_always", "exit-plan-accept-edits" },
    "(auto-edit)" },
  { N_ ("Go Ahead and Ask When Risky"), { NULL }, "(auto)" },
  { N_ ("Go Ahead and Let a Model Approve"), { "exit-plan-auto" } },
  { N_ ("Go Ahead and Act Without Asking"), { "exit-plan-bypass" }, "(yolo)" },
};

static gboolean
leads_to (JsonObject *option, gsize outcome)
{
  const char *id = ags_json_string (option, "optionId");

  if (g_strcmp0 (id, QWEN_RESTORE) == 0)
    return outcomes[outcome].qwen_mode != NULL
           && g_str_has_suffix (ags_json_string (option, "name") ?: "",
                                outcomes[outcome].qwen_mode);

  return id != NULL && g_strv_contains (outcomes[outcome].ids, id);
}

static gboolean
is_known (JsonObject *option)
{
  for (gsize i = 0; i < G_N_ELEMENTS (outcomes); i++)
    if (leads_to (option, i))
      return TRUE;

  return FALSE;
}

/* Of two that do the same, the one that says so in its id. */
static const char *
find_option (JsonArray *options, gsize outcome)
{
  const char *found = NULL;

  for (guint i = 0; i < ags_json_length (options); i++)
    if (leads_to (ags_json_object_at (options, i), outcome)
        && (found == NULL || g_str_equal (found, QWEN_RESTORE)))
      found = ags_json_string (ags_json_object_at (options, i), "optionId");

  return found;
}

gboolean
ags_acp_is_proposal (JsonObject *call)
{
  /* To begin planning is a switch of mode too. */
  return ags_json_is (call, "_meta.toolName", "exit_plan_mode")
         || ags_json_is (call, "name", "ExitPlanMode") || ags_acp_proposal_get_path (call) != NULL
         || (ags_json_is (call, "kind", "switch_mode") && ags_json_has (call, "rawInput.plan"));
}

const char *
ags_acp_proposal_get_path (JsonObject *call)
{
  const char *title = ags_json_string (call, "title") ?: "";

  /* Any other call's title may be the model's own words. */
  return g_str_has_prefix (ags_json_string (call, "toolCallId") ?: "", "exit_plan_mode")
                 && g_str_has_prefix (title, GEMINI_TITLE)
             ? title + strlen (GEMINI_TITLE)
             : NULL;
}

char *
ags_acp_proposal_dup_title (const char *plan)
{
  plan += strspn (plan, "# \t\r\n");
  return g_strndup (plan, strcspn (plan, "\r\n"));
}

GVariant *
ags_acp_proposal_new_choices (JsonArray *options)
{
  AgsChoiceKind kind = AGS_CHOICE_ALLOW_ONCE;
  gboolean has_rejection = FALSE;
  GVariantBuilder choices;

  g_variant_builder_init (&choices, AGS_CHOICES_TYPE);
  for (gsize i = 0; i < G_N_ELEMENTS (outcomes); i++)
    if (find_option (options, i) != NULL)
      {
        g_variant_builder_add (&choices, "(sssu)", find_option (options, i), _ (outcomes[i].label),
                               "", i < N_ASKING ? kind : AGS_CHOICE_OTHER);
        kind = AGS_CHOICE_OTHER;
      }

  for (guint i = 0; i < ags_json_length (options); i++)
    {
      JsonObject *option = ags_json_object_at (options, i);
      const char *id = ags_json_string (option, "optionId");
      const char *label = ags_json_string (option, "name") ?: "";

      if (id == NULL || is_known (option))
        continue;

      if (g_str_has_prefix (ags_json_string (option, "kind") ?: "", "reject"))
        {
          g_variant_builder_add (&choices, "(sssu)", id,
                                 has_rejection ? label : _ ("Keep Planning"), "",
                                 AGS_CHOICE_REJECT);
          has_rejection = TRUE;
        }
      else if (ags_json_is (option, "kind", "allow_once"))
        {
          g_variant_builder_add (&choices, "(sssu)", id, label, "", kind);
          kind = AGS_CHOICE_OTHER;
        }
      else
        g_variant_builder_add (&choices, "(sssu)", id, label, "", AGS_CHOICE_OTHER);
    }

  return g_variant_builder_end (&choices);
}
