/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/qwen/ags-qwen-setup.h"

#include "backends/qwen/ags-qwen-client.h"
#include "backends/qwen/ags-qwen-send.h"

#include <glib/gi18n.h>

/* From the one that asks most. */
static const struct
{
  const char *id;
  const char *label;
} modes[] = {
  { "plan", N_ ("Plan Only") },
  { AGS_QWEN_ASKING_MODE, N_ ("Ask Before Changes") },
  { "auto-edit", N_ ("Edit Without Asking") },
  /* Translators: A model judges which of the agent’s actions need the user’s approval. */
  { "auto", N_ ("Ask When Risky") },
  { "yolo", N_ ("Act Without Asking") },
};

/* Names the model in @setup, if @current is among these. */
static void
add_models (GVariantBuilder *choices, JsonArray *models, const char *current, AgsSetup *setup)
{
  for (guint i = 0; i < ags_json_length (models); i++)
    {
      const char *id = ags_json_string (ags_json_object_at (models, i), "modelId");
      const char *name = ags_json_string (ags_json_object_at (models, i), "name") ?: id;

      if (id != NULL)
        g_variant_builder_add (choices, "(ss)", id, name);
      if (setup->model == NULL && g_strcmp0 (id, current) == 0)
        setup->model = g_strdup (name);
    }
}

static void
set_options (AgsSetup *setup, GVariantBuilder *models, const char *model, const char *mode,
             gboolean has_allow_rules)
{
  GVariantBuilder options, choices;
  gboolean is_known = FALSE;

  if (setup->model == NULL)
    {
      setup->model = g_strdup (model);
      g_variant_builder_add (models, "(ss)", model, model);
    }

  g_variant_builder_init (&choices, G_VARIANT_TYPE ("a(ss)"));
  for (gsize i = 0; i < G_N_ELEMENTS (modes); i++)
    {
      gboolean is_weakened = has_allow_rules && g_str_equal (modes[i].id, AGS_QWEN_ASKING_MODE);

      g_variant_builder_add (&choices, "(ss)", modes[i].id,
                             is_weakened ? _ ("Ask Unless Your Rules Allow") : _ (modes[i].label));
      is_known |= g_strcmp0 (mode, modes[i].id) == 0;
    }
  if (!is_known)
    g_variant_builder_add (&choices, "(ss)", mode, mode);

  g_variant_builder_init (&options, AGS_OPTIONS_TYPE);
  g_variant_builder_add (&options, "(sssa(ss))", AGS_OPTION_MODEL, _ ("Model"), model, models);
  g_variant_builder_add (&options, "(sssa(ss))", AGS_OPTION_ASKING, _ ("Approvals"), mode,
                         &choices);
  setup->options = g_variant_ref_sink (g_variant_builder_end (&options));
}

static char *
word_exceptions (JsonArray *allowed)
{
  GString *text = g_string_new (_ ("Qwen Code never asks about a command that only reads."));

  if (ags_json_length (allowed) > 0)
    g_string_append_printf (text, " %s", _ ("Its settings also allow:"));
  for (guint i = 0; i < ags_json_length (allowed); i++)
    g_string_append_printf (text, "%s %s", i > 0 ? "," : "", ags_json_string_at (allowed, i) ?: "");

  return g_string_free (text, FALSE);
}

static JsonObject *
get_settings (AgsBackend *backend, const char *folder, const char *name, GError **error)
{
  g_autofree char *path = g_strconcat (folder != NULL ? "/" : "/workspace/", name, NULL);

  return ags_qwen_request_in_workspace (backend, folder, &(AgsHttpRequest){ .path = path }, error);
}

static gboolean
describe_folder (AgsBackend *backend, const char *folder, gboolean has_allow_rules, AgsSetup *setup,
                 GError **error)
{
  g_autoptr (JsonObject) answer = get_settings (backend, folder, "providers", error);
  JsonArray *providers = ags_json_array (answer, "providers");
  const char *model = ags_json_string (answer, "current.modelId");
  g_auto (GVariantBuilder) models = G_VARIANT_BUILDER_INIT ((const GVariantType *) "a(ss)");

  /* It names a default model even when nobody has signed in. */
  if (model == NULL || !ags_json_has (answer, "current.authType"))
    return answer != NULL;

  for (guint i = 0; i < ags_json_length (providers); i++)
    {
      JsonObject *provider = ags_json_object_at (providers, i);

      /* Its makers’ own provider is always listed, but a session has it only if it is used. */
      if (!ags_json_is (provider, "authType", "qwen-oauth")
          || ags_json_boolean (provider, "current"))
        add_models (&models, ags_json_array (provider, "models"), model, setup);
    }

  set_options (setup, &models, model, AGS_QWEN_ASKING_MODE, has_allow_rules);
  return TRUE;
}

static gboolean
describe_session (AgsBackend *backend, const char *session_id, JsonObject *loaded,
                  gboolean has_allow_rules, AgsSetup *setup, GError **error)
{
  /* The next prompt will restore that. */
  g_autofree char *due_mode = g_strdup (
      ags_qwen_attachments_get_due_mode (ags_qwen_get_attachments (backend), session_id, loaded));
  g_autoptr (JsonObject) context = ags_qwen_request_in_loaded (
      backend, session_id, &(AgsHttpRequest){ .path = "/context" }, error);
  const char *model = ags_json_string (context, "state.models.currentModelId");
  const char *mode = due_mode ?: ags_json_string (context, "state.modes.currentModeId");
  g_auto (GVariantBuilder) models = G_VARIANT_BUILDER_INIT ((const GVariantType *) "a(ss)");

  if (context == NULL)
    return FALSE;

  if (model == NULL || mode == NULL)
    {
      g_propagate_error (error, ags_error_new_unreadable ());
      return FALSE;
    }

  add_models (&models, ags_json_array (context, "state.models.availableModels"), model, setup);
  set_options (setup, &models, model, mode, has_allow_rules);
  return TRUE;
}

/* Only a loaded session can list them, so they are kept for its folder. */
static gboolean
learn_commands (AgsBackend *backend, const AgsTopic *topic, GError **error)
{
  g_autoptr (JsonObject) answer = ags_qwen_request_in_loaded (
      backend, topic->id, &(AgsHttpRequest){ .path = "/supported-commands" }, error);
  JsonArray *commands = ags_json_array (answer, "availableCommands");
  GVariantBuilder list;

  if (answer == NULL)
    return FALSE;

  g_variant_builder_init (&list, AGS_SLASH_COMMANDS_TYPE);
  for (guint i = 0; i < ags_json_length (commands); i++)
    {
      JsonObject *command = ags_json_object_at (commands, i);
      const char *name = ags_json_string (command, "name");

      if (name != NULL && !ags_qwen_is_clearing_command (name))
        g_variant_builder_add (&list, "(ss)", name, ags_json_string (command, "description") ?: "");
    }

  g_hash_table_replace (ags_qwen_get_commands (backend), g_strdup (topic->folder ?: ""),
                        g_variant_ref_sink (g_variant_builder_end (&list)));
  return TRUE;
}

AgsSetup *
ags_qwen_describe (AgsBackend *backend, const AgsTopic *topic, GError **error)
{
  g_autoptr (AgsSetup) setup = g_new0 (AgsSetup, 1);
  g_autoptr (JsonObject) rules = get_settings (backend, topic->folder, "permissions", error);
  g_autoptr (JsonObject) loaded = NULL;
  JsonArray *allowed = ags_json_array (rules, "merged.allow");
  gboolean has_allow_rules = ags_json_length (allowed) > 0;
  GVariant *commands;

  if (ags_error_is_transient (*error))
    return NULL;

  g_clear_error (error);
  setup->exceptions = word_exceptions (allowed);

  if (topic->id != NULL)
    {
      loaded = ags_qwen_attachments_load (ags_qwen_get_attachments (backend), topic,
                                          AGS_QWEN_LOAD_TAIL, error);
      if (loaded == NULL && !ags_error_excuse (error, AGS_ERROR_GONE)
          && !ags_error_excuse (error, AGS_ERROR_REFUSED))
        return NULL;
    }

  if (loaded == NULL)
    {
      if (!describe_folder (backend, topic->folder, has_allow_rules, setup, error))
        return NULL;
    }
  else if (!describe_session (backend, topic->id, loaded, has_allow_rules, setup, error)
           || !learn_commands (backend, topic, error))
    return NULL;

  commands = g_hash_table_lookup (ags_qwen_get_commands (backend), topic->folder ?: "");
  setup->commands = commands != NULL ? g_variant_ref (commands) : NULL;
  return g_steal_pointer (&setup);
}

gboolean
ags_qwen_set_asking (AgsBackend *backend, const AgsTopic *topic, const char *value, GError **error)
{
  return ags_qwen_attachments_set_mode (ags_qwen_get_attachments (backend), topic->id, value,
                                        error);
}

/* The daemon knows no prices, and nothing of an archived session. */
gboolean
ags_qwen_measure (AgsBackend *backend, const AgsTopic *topic, AgsUsage *usage, GError **error)
{
  const AgsHttpRequest request = { .path = "/context-usage" };
  g_autoptr (JsonObject) answer = ags_qwen_request_in_session (backend, topic->id, &request, error);

  if (ags_error_excuse (error, AGS_ERROR_GONE))
    {
      if (ags_qwen_succeeded (ags_qwen_attachments_load (ags_qwen_get_attachments (backend), topic,
                                                         AGS_QWEN_LOAD_TAIL, error)))
        answer = ags_qwen_request_in_loaded (backend, topic->id, &request, error);
      else if (ags_qwen_error_is_archived (*error))
        g_clear_error (error);
    }

  usage->context_used = MAX (ags_json_int (answer, "usage.totalTokens", 0), 0);
  usage->context_size = MAX (ags_json_int (answer, "usage.contextWindowSize", 0), 0);
  return *error == NULL;
}
