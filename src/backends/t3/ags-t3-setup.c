/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/t3/ags-t3-setup.h"

#include <glib/gi18n.h>

#include "backends/t3/ags-t3-client.h"
#include "net/ags-error.h"
#include "net/ags-json.h"

typedef struct
{
  const char *value;
  const char *label;
} Choice;

static const Choice askings[] = {
  { AGS_T3_FIRST_ASKING, N_ ("Ask Before Acting") },
  { "auto-accept-edits", N_ ("Edit Without Asking") },
  { "full-access", N_ ("Act Without Asking") },
  { NULL },
};

static const Choice modes[] = {
  { AGS_T3_FIRST_MODE, N_ ("Plan and Act") },
  { AGS_T3_PLAN_MODE, N_ ("Plan Only") },
  { NULL },
};

static gboolean
is_usable (JsonObject *provider)
{
  return ags_json_boolean (provider, "enabled") && ags_json_boolean (provider, "installed")
         && !ags_json_is (provider, "status", "error")
         && ags_json_length (ags_json_array (provider, "models")) > 0;
}

static char *
get_value (JsonObject *provider, JsonObject *model)
{
  return g_strconcat (ags_json_string (provider, "instanceId") ?: "", "/",
                      ags_json_string (model, "slug"), NULL);
}

static JsonObject *
find_provider (JsonObject *config, const char *model)
{
  g_autofree char *id = model != NULL ? g_strndup (model, strcspn (model, "/")) : NULL;

  return ags_json_find (ags_json_array (config, "providers"), "instanceId", id);
}

static void
add_option (GVariantBuilder *options, const char *key, const char *title, const char *present,
            const Choice *choices)
{
  GVariantBuilder builder;
  gboolean is_known = FALSE;

  g_variant_builder_init (&builder, G_VARIANT_TYPE ("a(ss)"));
  for (; choices->value != NULL; choices++)
    {
      g_variant_builder_add (&builder, "(ss)", choices->value, _ (choices->label));
      is_known |= g_str_equal (choices->value, present);
    }
  if (!is_known)
    g_variant_builder_add (&builder, "(ss)", present, present);

  g_variant_builder_add (options, "(sssa(ss))", key, title, present, &builder);
}

/* A thread whose agent has run stays with that provider. */
static void
add_models (GVariantBuilder *options, JsonObject *config, const char *present, gboolean is_bound)
{
  JsonArray *providers = ags_json_array (config, "providers");
  GVariantBuilder choices;
  gboolean is_known = FALSE;

  g_variant_builder_init (&choices, G_VARIANT_TYPE ("a(ss)"));
  for (guint i = 0; i < ags_json_length (providers); i++)
    {
      JsonObject *provider = ags_json_object_at (providers, i);
      JsonArray *models = ags_json_array (provider, "models");

      if (!is_usable (provider) || (is_bound && provider != find_provider (config, present)))
        continue;

      for (guint j = 0; j < ags_json_length (models); j++)
        {
          JsonObject *model = ags_json_object_at (models, j);
          g_autofree char *value = get_value (provider, model);
          g_autofree char *label =
              g_strdup_printf (C_ ("model", "%s (%s)"), ags_json_string (model, "name") ?: value,
                               ags_json_string (model, "subProvider")
                                   ?: ags_json_string (provider, "displayName") ?: "");

          g_variant_builder_add (&choices, "(ss)", value, label);
          is_known |= g_str_equal (value, present);
        }
    }
  if (!is_known)
    g_variant_builder_add (&choices, "(ss)", present, strchr (present, '/') + 1);

  g_variant_builder_add (options, "(sssa(ss))", AGS_OPTION_MODEL, _ ("Model"), present, &choices);
}

static GVariant *
read_commands (JsonArray *commands)
{
  GVariantBuilder builder;

  g_variant_builder_init (&builder, AGS_SLASH_COMMANDS_TYPE);
  for (guint i = 0; i < ags_json_length (commands); i++)
    {
      JsonObject *command = ags_json_object_at (commands, i);

      if (ags_json_string (command, "name") != NULL)
        g_variant_builder_add (&builder, "(ss)", ags_json_string (command, "name"),
                               ags_json_string (command, "description") ?: "");
    }

  return g_variant_ref_sink (g_variant_builder_end (&builder));
}

static void
fill_in (AgsSetup *setup, JsonObject *config, JsonObject *thread, const char *value)
{
  JsonObject *provider = find_provider (config, value);
  const char *slug = strchr (value, '/') + 1;
  JsonObject *model = ags_json_find (ags_json_array (provider, "models"), "slug", slug);
  GVariantBuilder options;

  setup->model = g_strdup (ags_json_string (model, "name") ?: slug);
  setup->provider = g_strdup (ags_json_string (provider, "displayName"));
  if (ags_json_is (provider, "driver", "opencode"))
    setup->exceptions = g_strdup (
        _ ("OpenCode never asks about a command that is only a redirection, such as “> file”."));
  setup->commands = read_commands (ags_json_array (provider, "slashCommands"));

  g_variant_builder_init (&options, AGS_OPTIONS_TYPE);
  add_models (&options, config, value, ags_json_has (thread, "session"));
  add_option (&options, AGS_OPTION_MODE, _ ("Mode"),
              ags_json_string (thread, "interactionMode") ?: AGS_T3_FIRST_MODE, modes);
  add_option (&options, AGS_OPTION_ASKING, _ ("Approvals"),
              ags_json_string (thread, "runtimeMode") ?: AGS_T3_FIRST_ASKING, askings);
  setup->options = g_variant_ref_sink (g_variant_builder_end (&options));
}

AgsSetup *
ags_t3_describe (AgsBackend *backend, const AgsTopic *topic, GError **error)
{
  g_autoptr (JsonObject) snapshot =
      topic->id != NULL ? ags_t3_get_thread (backend, topic->id, 1, NULL, error) : NULL;
  g_autoptr (JsonObject) config = *error == NULL ? ags_t3_get_config (backend, error) : NULL;
  JsonObject *thread = ags_json_object (snapshot, "thread");
  g_autofree char *model = NULL;
  AgsSetup *setup;

  if (config == NULL)
    return NULL;

  model = ags_t3_model_to_value (ags_json_object (thread, "modelSelection"))
              ?: ags_t3_get_default_model (config);
  if (!is_usable (find_provider (config, model)) && ags_t3_is_looking_for_providers (config))
    {
      g_set_error_literal (error, AGS_ERROR, AGS_ERROR_RESYNC,
                           _ ("T3 Code is still looking for its agents."));
      return NULL;
    }

  setup = g_new0 (AgsSetup, 1);
  if (model != NULL)
    fill_in (setup, config, thread, model);
  return setup;
}

char *
ags_t3_model_to_value (JsonObject *selection)
{
  const char *provider = ags_json_string (selection, "instanceId");

  return provider != NULL ? g_strconcat (provider, "/", ags_json_string (selection, "model"), NULL)
                          : NULL;
}

void
ags_t3_set_model (JsonObject *command, const char *value)
{
  g_auto (GStrv) names = g_strsplit (value, "/", 2);

  ags_json_set_string (command, "modelSelection.instanceId", names[0]);
  ags_json_set_string (command, "modelSelection.model", names[0] != NULL ? names[1] : NULL);
}

char *
ags_t3_get_default_model (JsonObject *config)
{
  JsonArray *providers = ags_json_array (config, "providers");
  g_autofree char *chosen =
      ags_t3_model_to_value (ags_json_object (config, "settings.defaultModelSelection"));

  if (is_usable (find_provider (config, chosen)))
    return g_steal_pointer (&chosen);

  for (guint i = 0; i < ags_json_length (providers); i++)
    {
      JsonObject *provider = ags_json_object_at (providers, i);
      JsonArray *models = ags_json_array (provider, "models");
      guint index = ags_json_length (models);

      if (!is_usable (provider))
        continue;

      while (--index > 0 && !ags_json_boolean (ags_json_object_at (models, index), "isDefault"))
        ;
      return get_value (provider, ags_json_object_at (models, index));
    }

  return NULL;
}

gboolean
ags_t3_is_looking_for_providers (JsonObject *config)
{
  JsonArray *providers = ags_json_array (config, "providers");

  for (guint i = 0; i < ags_json_length (providers); i++)
    {
      JsonObject *provider = ags_json_object_at (providers, i);

      if (ags_json_boolean (provider, "enabled") && !ags_json_boolean (provider, "installed")
          && ags_json_is (provider, "status", "warning"))
        return TRUE;
    }

  return FALSE;
}
