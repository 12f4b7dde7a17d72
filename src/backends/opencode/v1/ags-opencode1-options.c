/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/v1/ags-opencode1-options.h"

#include "backends/opencode/ags-opencode-choices.h"
#include "backends/opencode/ags-opencode-commands.h"
#include "backends/opencode/v1/ags-opencode1-rules.h"
#include "base/ags-util.h"
#include "net/ags-error.h"
#include "net/ags-json.h"

#include <glib/gi18n.h>

static JsonObject *
get_variants (AgsOpencode1Settings *settings)
{
  return ags_json_object (ags_opencode1_settings_get_model (settings), "variants");
}

static void
add_models_of (GVariantBuilder *choices, JsonObject *provider, gboolean is_only_one)
{
  const char *provider_id = ags_json_string (provider, "id") ?: "";
  JsonObject *models = ags_json_object (provider, "models");
  g_autoptr (GList) ids = models != NULL ? json_object_get_members (models) : NULL;

  for (GList *id = ids; id != NULL; id = id->next)
    {
      const char *name = ags_json_string (ags_json_object (models, id->data), "name") ?: id->data;
      g_autofree char *value = ags_opencode_name_model (provider_id, id->data);

      ags_opencode_add_model_choice (choices, value, name, is_only_one ? NULL : ags_json_string (provider, "name") ?: provider_id);
    }
}

static void
add_models (GVariantBuilder *options, AgsOpencode1Settings *settings)
{
  guint n_providers = ags_json_length (settings->providers);
  g_autofree char *present = ags_opencode_name_model (settings->provider_id, settings->model_id);
  GVariantBuilder choices;

  if (n_providers == 0)
    return;

  g_variant_builder_init (&choices, AGS_OPENCODE_CHOICES_TYPE);
  if (ags_opencode1_settings_get_model (settings) == NULL)
    g_variant_builder_add (&choices, "(ss)", present, present);
  for (guint i = 0; i < n_providers; i++)
    add_models_of (&choices, ags_json_object_at (settings->providers, i), n_providers == 1);

  g_variant_builder_add (options, "(sssa(ss))", AGS_OPTION_MODEL, _ ("Model"), present, &choices);
}

static void
add_variants (GVariantBuilder *options, AgsOpencode1Settings *settings)
{
  JsonObject *variants = get_variants (settings);
  g_autoptr (GList) names = variants != NULL ? json_object_get_members (variants) : NULL;

  ags_opencode_add_variants (options, names, settings->variant);
}

static void
add_agents (GVariantBuilder *options, AgsOpencode1Settings *settings)
{
  const char *present = ags_json_string (settings->agent, "name");
  GVariantBuilder choices;

  if (present == NULL)
    return;

  g_variant_builder_init (&choices, AGS_OPENCODE_CHOICES_TYPE);
  for (guint i = 0; i < ags_json_length (settings->agents); i++)
    {
      const char *name = ags_json_string (ags_json_object_at (settings->agents, i), "name");

      if (name != NULL && ags_opencode1_settings_find_agent (settings, name) != NULL)
        ags_opencode_add_named_choice (&choices, name);
    }

  g_variant_builder_add (options, "(sssa(ss))", AGS_OPTION_MODE, _ ("Agent"), present, &choices);
}

static void
add_askings (GVariantBuilder *options, AgsOpencode1Settings *settings)
{
  g_autofree char *foreign_tools = ags_opencode1_rules_name_foreign_tools (settings);

  ags_opencode_add_askings (options, ags_opencode1_rules_get_asking (settings),
                            foreign_tools != NULL ? _ ("Ask, Except for Plug-in Tools") : NULL,
                            NULL);
}

GVariant *
ags_opencode1_options_list (AgsOpencode1Settings *settings)
{
  GVariantBuilder options;

  g_variant_builder_init (&options, AGS_OPTIONS_TYPE);
  add_models (&options, settings);
  add_variants (&options, settings);
  add_agents (&options, settings);
  add_askings (&options, settings);
  return g_variant_builder_end (&options);
}

char *
ags_opencode1_options_describe_exceptions (AgsOpencode1Settings *settings)
{
  g_autofree char *names = ags_opencode1_rules_name_foreign_tools (settings);
  g_autofree char *of_tools = NULL;

  if (names != NULL)
    /* Translators: %s is a list of names. */
    of_tools =
        g_strdup_printf (_ ("These tools of plug-ins ask only if they choose to: %s."), names);

  return g_strjoin (
      " ", _ ("OpenCode never asks about a command that is only a redirection, such as “> file”."),
      of_tools, NULL);
}

gboolean
ags_opencode1_options_choose_agent (AgsOpencode1Settings *settings, GVariant *chosen,
                                    GError **error)
{
  const char *name = ags_get_chosen (chosen, AGS_OPTION_MODE);

  if (name == NULL)
    return TRUE;

  settings->agent = ags_opencode1_settings_find_agent (settings, name);
  if (settings->agent == NULL)
    g_set_error (error, AGS_ERROR, AGS_ERROR_REFUSED, _ ("OpenCode has no agent “%s”."), name);

  return settings->agent != NULL;
}

gboolean
ags_opencode1_options_choose_model (AgsOpencode1Settings *settings, GVariant *chosen,
                                    GError **error)
{
  const char *model = ags_get_chosen (chosen, AGS_OPTION_MODEL);
  const char *variant = ags_get_chosen (chosen, AGS_OPENCODE_OPTION_VARIANT);
  g_autofree char *present = ags_opencode_name_model (settings->provider_id, settings->model_id);

  if (model != NULL && !g_str_equal (model, present))
    {
      g_auto (GStrv) ids = g_strsplit (model, "/", 2);

      ags_opencode1_settings_set_model (settings, ids[0], ids[0] != NULL ? ids[1] : NULL);
      if (ags_opencode1_settings_get_model (settings) == NULL)
        {
          g_set_error (error, AGS_ERROR, AGS_ERROR_REFUSED, _ ("The agent has no model “%s”."),
                       model);
          return FALSE;
        }
    }

  if (variant != NULL)
    ags_set_string (&settings->variant, variant);
  /* It may have been chosen for another model. */
  if (!ags_json_has (get_variants (settings), settings->variant))
    ags_set_string (&settings->variant, AGS_OPENCODE_NO_VARIANT);
  return TRUE;
}

gboolean
ags_opencode1_options_is_delegated (AgsOpencode1Settings *settings, JsonObject *command)
{
  if (ags_json_has (command, "subtask"))
    return ags_json_boolean (command, "subtask");

  return ags_json_has (command, "agent")
         && ags_opencode1_settings_find_agent (settings, ags_json_string (command, "agent"))
                == NULL;
}

char *
ags_opencode1_options_describe_unasked (AgsOpencode1Settings *settings, JsonObject *command,
                                        const char *arguments, AgsOpencodeAsking asking)
{
  const char *template = ags_json_string (command, "template");
  JsonObject *agent = ags_json_find (settings->agents, "name", ags_json_string (command, "agent"))
                          ?: settings->agent;
  GString *lines = g_string_new (NULL);

  if (asking & AGS_OPENCODE_ASK_COMMANDS)
    ags_opencode_list_shell_commands (lines, template ?: "", arguments,
                                      AGS_OPENCODE_EXPAND_IN_TURN);
  if ((asking & AGS_OPENCODE_ASK_COMMANDS) && template == NULL)
    g_string_append_printf (lines, "%s\n",
                            _ ("Any commands in the text that its MCP server sends"));
  if (ags_opencode1_options_is_delegated (settings, command)
      && ags_opencode1_rules_let_escape (settings, agent, asking))
    /* Translators: %s is the name of an agent. */
    g_string_append_printf (lines, _ ("The sub-agent “%s”, which may act without asking"),
                            ags_json_string (agent, "name") ?: "");

  g_strchomp (lines->str);
  return g_string_free (lines, lines->len == 0);
}
