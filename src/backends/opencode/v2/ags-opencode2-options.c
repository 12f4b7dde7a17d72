/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/v2/ags-opencode2-options.h"

#include "backends/opencode/ags-opencode-choices.h"
#include "backends/opencode/ags-opencode-commands.h"
#include "backends/opencode/ags-opencode-rulebook.h"
#include "backends/opencode/v2/ags-opencode2-rules.h"
#include "base/ags-util.h"
#include "net/ags-error.h"
#include "net/ags-json.h"

#include <glib/gi18n.h>

static const char *
name_provider (AgsOpencode2Settings *settings, const char *id)
{
  return ags_json_string (ags_json_find (settings->providers, "id", id), "name") ?: id;
}

static void
add_models (GVariantBuilder *options, AgsOpencode2Settings *settings)
{
  g_autofree char *present = ags_opencode_name_model (settings->provider_id, settings->model_id);
  GVariantBuilder choices;

  if (ags_json_length (settings->models) == 0)
    return;

  g_variant_builder_init (&choices, AGS_OPENCODE_CHOICES_TYPE);
  if (ags_opencode2_settings_get_model (settings) == NULL)
    ags_opencode_add_model_choice (&choices, present, present, NULL);

  for (guint i = 0; i < ags_json_length (settings->models); i++)
    {
      JsonObject *model = ags_json_object_at (settings->models, i);
      const char *provider_id = ags_json_string (model, "providerID");
      g_autofree char *value = ags_opencode_name_model (provider_id, ags_json_string (model, "id"));

      ags_opencode_add_model_choice (
          &choices, value, ags_json_string (model, "name") ?: value,
          ags_json_length (settings->providers) > 1 ? name_provider (settings, provider_id) : NULL);
    }

  g_variant_builder_add (options, "(sssa(ss))", AGS_OPTION_MODEL, _ ("Model"), present, &choices);
}

static void
add_variants (GVariantBuilder *options, AgsOpencode2Settings *settings)
{
  JsonArray *variants = ags_json_array (ags_opencode2_settings_get_model (settings), "variants");
  g_autoptr (GList) names = NULL;

  for (guint i = ags_json_length (variants); i > 0; i--)
    if (ags_json_string (ags_json_object_at (variants, i - 1), "id") != NULL)
      names = g_list_prepend (
          names, (char *) ags_json_string (ags_json_object_at (variants, i - 1), "id"));

  ags_opencode_add_variants (options, names, settings->variant);
}

static void
add_agents (GVariantBuilder *options, AgsOpencode2Settings *settings)
{
  GVariantBuilder choices;

  if (settings->agent == NULL)
    return;

  g_variant_builder_init (&choices, AGS_OPENCODE_CHOICES_TYPE);
  for (guint i = 0; i < ags_json_length (settings->agents); i++)
    {
      JsonObject *agent = ags_json_object_at (settings->agents, i);

      if (agent == settings->agent
          || (agent != NULL
              && agent
                     == ags_opencode2_settings_find_agent (settings,
                                                           ags_json_string (agent, "id"))))
        ags_opencode_add_named_choice (&choices, ags_json_string (agent, "id"));
    }

  g_variant_builder_add (options, "(sssa(ss))", AGS_OPTION_MODE, _ ("Agent"),
                         ags_json_string (settings->agent, "id"), &choices);
}

/* NULL if it has none but its own. The server does not say which of them add tools. */
static char *
name_plugins (AgsOpencode2Settings *settings)
{
  GString *names = g_string_new (NULL);

  for (guint i = 0; i < ags_json_length (settings->plugins); i++)
    {
      JsonObject *plugin = ags_json_object_at (settings->plugins, i);

      if (!ags_json_is (plugin, "source.type", "builtin")
          && ags_json_is (plugin, "state.status", "active")
          && ags_json_boolean (plugin, "features.server"))
        g_string_append_printf (names, "%s%s", names->len > 0 ? ", " : "",
                                ags_json_string (plugin, "id") ?: "");
    }

  return g_string_free (names, names->len == 0);
}

static char *
describe_exceptions (GStrv grants, const char *plugins)
{
  g_autofree char *granted = g_strjoinv (", ", grants);
  GString *text = g_string_new (NULL);

  if (*grants != NULL)
    /* Translators: %s is a list of rules, such as “shell: git *”. */
    g_string_append_printf (
        text, _ ("Another client has told OpenCode always to allow these in this project: %s."),
        granted);
  if (*grants != NULL && plugins != NULL)
    g_string_append_c (text, ' ');
  if (plugins != NULL)
    /* Translators: %s is a list of names. */
    g_string_append_printf (text, _ ("Any tools of these plug-ins ask only if they choose to: %s."),
                            plugins);

  return g_string_free (text, text->len == 0);
}

AgsSetup *
ags_opencode2_options_describe (AgsOpencode2Settings *settings)
{
  JsonObject *model = ags_opencode2_settings_get_model (settings);
  g_auto (GStrv) grants = ags_opencode2_rules_list_grants (settings, AGS_OPENCODE_ASK_ALWAYS);
  g_auto (GStrv) of_commands =
      ags_opencode2_rules_list_grants (settings, AGS_OPENCODE_ASK_COMMANDS);
  g_autofree char *plugins = name_plugins (settings);
  AgsSetup *setup = g_new0 (AgsSetup, 1);
  GVariantBuilder options;

  g_variant_builder_init (&options, AGS_OPTIONS_TYPE);
  add_models (&options, settings);
  add_variants (&options, settings);
  add_agents (&options, settings);
  ags_opencode_add_askings (&options, ags_opencode2_rules_get_asking (settings),
                            *grants != NULL   ? _ ("Ask Unless Your Rules Allow")
                            : plugins != NULL ? _ ("Ask, Except for Plug-in Tools")
                                              : NULL,
                            *of_commands != NULL ? _ ("Ask Before Some Commands") : NULL);

  setup->options = g_variant_ref_sink (g_variant_builder_end (&options));
  setup->commands = g_variant_ref_sink (ags_opencode_list_commands (settings->commands));
  setup->exceptions = describe_exceptions (grants, plugins);
  if (model != NULL)
    {
      setup->model = g_strdup (ags_json_string (model, "name") ?: settings->model_id);
      setup->provider = g_strdup (name_provider (settings, settings->provider_id));
      setup->hosted_fallback =
          ags_json_is (model, "providerID", "opencode")
          && ags_json_is (ags_json_find (settings->providers, "id", "opencode"), "settings.apiKey",
                          "public");
    }

  return setup;
}

gboolean
ags_opencode2_options_choose_agent (AgsOpencode2Settings *settings, GVariant *chosen,
                                    GError **error)
{
  const char *id = ags_get_chosen (chosen, AGS_OPTION_MODE);

  if (id != NULL && !ags_json_is (settings->agent, "id", id))
    settings->agent = ags_opencode2_settings_find_agent (settings, id);
  if (settings->agent == NULL)
    g_set_error (error, AGS_ERROR, AGS_ERROR_REFUSED, _ ("OpenCode has no agent “%s”."), id ?: "");

  return settings->agent != NULL;
}

gboolean
ags_opencode2_options_choose_model (AgsOpencode2Settings *settings, GVariant *chosen,
                                    JsonObject *body, GError **error)
{
  g_autofree char *present = ags_opencode_name_model (settings->provider_id, settings->model_id);
  const char *model = ags_get_chosen (chosen, AGS_OPTION_MODEL) ?: present;
  const char *variant = ags_get_chosen (chosen, AGS_OPENCODE_OPTION_VARIANT) ?: settings->variant;
  gboolean changes = !g_str_equal (model, present);
  g_auto (GStrv) ids = g_strsplit (model, "/", 2);

  if (changes)
    {
      ags_set_string (&settings->provider_id, ids[0]);
      ags_set_string (&settings->model_id, ids[0] != NULL ? ids[1] : NULL);
    }

  /* The server would take any name, and fail the turn. */
  if (ags_opencode2_settings_get_model (settings) == NULL)
    {
      if (changes)
        g_set_error (error, AGS_ERROR, AGS_ERROR_REFUSED, _ ("The agent has no model “%s”."),
                     model);
      return !changes;
    }

  /* It may have been chosen for another model. */
  if (ags_json_find (ags_json_array (ags_opencode2_settings_get_model (settings), "variants"), "id",
                     variant)
      == NULL)
    variant = AGS_OPENCODE_NO_VARIANT;
  changes |= ags_set_string (&settings->variant, variant);

  /* Until the session names its model, another agent may bring its own. */
  if (changes
      || (ags_opencode2_options_name_model (chosen) && !ags_json_has (settings->session, "model")))
    {
      ags_json_set_string (body, "model.providerID", settings->provider_id);
      ags_json_set_string (body, "model.id", settings->model_id);
      if (!g_str_equal (settings->variant, AGS_OPENCODE_NO_VARIANT))
        ags_json_set_string (body, "model.variant", settings->variant);
    }

  return TRUE;
}

gboolean
ags_opencode2_options_name_model (GVariant *chosen)
{
  return ags_get_chosen (chosen, AGS_OPTION_MODEL) != NULL
         || ags_get_chosen (chosen, AGS_OPENCODE_OPTION_VARIANT) != NULL;
}
