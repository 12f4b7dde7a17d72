/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/qwen/ags-qwen-setup.h"

#include "backends/qwen/ags-qwen-backend.h"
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

typedef struct
{
  AgsTopic topic;
  char *due_mode; /* which the next prompt will restore */
  gboolean has_allow_rules;
  AgsSetup *setup;
} Inquiry;

static void
inquiry_free (gpointer data)
{
  Inquiry *inquiry = data;

  ags_topic_clear (&inquiry->topic);
  g_free (inquiry->due_mode);
  g_clear_pointer (&inquiry->setup, ags_setup_free);
  g_free (inquiry);
}

static Inquiry *
begin_inquiry (GTask *task, const AgsTopic *topic)
{
  Inquiry *inquiry = g_new0 (Inquiry, 1);

  inquiry->topic = ags_topic_copy (topic);
  g_task_set_task_data (task, inquiry, inquiry_free);
  return inquiry;
}

static void
load (GTask *task, AgsQwenReply reply)
{
  Inquiry *inquiry = g_task_get_task_data (task);

  ags_qwen_attachments_load (ags_qwen_backend_get_attachments (g_task_get_source_object (task)),
                             &inquiry->topic, AGS_QWEN_LOAD_TAIL, g_task_get_cancellable (task),
                             reply, task);
}

static void
get (GTask *task, const char *route, AgsQwenReply reply)
{
  Inquiry *inquiry = g_task_get_task_data (task);
  g_autofree char *path = ags_http_format_path ("/session/%s/%s", inquiry->topic.id, route);

  ags_qwen_request_for_task (task, &(AgsHttpRequest){ .path = path }, reply);
}

/* Describing */

static const char *
get_folder_key (Inquiry *inquiry)
{
  return inquiry->topic.folder != NULL ? inquiry->topic.folder : "";
}

static void
finish (GTask *task)
{
  Inquiry *inquiry = g_task_get_task_data (task);
  GVariant *commands = g_hash_table_lookup (
      ags_qwen_backend_get_commands (g_task_get_source_object (task)), get_folder_key (inquiry));

  /* Only a loaded session can list them. */
  inquiry->setup->commands = commands != NULL ? g_variant_ref (commands) : NULL;
  g_task_return_pointer (task, g_steal_pointer (&inquiry->setup), (GDestroyNotify) ags_setup_free);
  g_object_unref (task);
}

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
set_options (Inquiry *inquiry, GVariantBuilder *models, const char *model, const char *mode)
{
  AgsSetup *setup = inquiry->setup;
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
      gboolean is_weakened =
          inquiry->has_allow_rules && g_str_equal (modes[i].id, AGS_QWEN_ASKING_MODE);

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

static void
providers_cb (JsonObject *answer, const GError *error, gpointer task)
{
  Inquiry *inquiry = g_task_get_task_data (task);
  JsonArray *providers = ags_json_array (answer, "providers");
  const char *model = ags_json_string (answer, "current.modelId");
  g_auto (GVariantBuilder) models = G_VARIANT_BUILDER_INIT ((const GVariantType *) "a(ss)");

  if (ags_qwen_fail_task (task, error))
    return;

  /* It names a default model even when nobody has signed in. */
  if (model != NULL && ags_json_has (answer, "current.authType"))
    {
      for (guint i = 0; i < ags_json_length (providers); i++)
        {
          JsonObject *provider = ags_json_object_at (providers, i);

          /* Its makers’ own provider is always listed, but a session has it only if it is used. */
          if (!ags_json_is (provider, "authType", "qwen-oauth")
              || ags_json_boolean (provider, "current"))
            add_models (&models, ags_json_array (provider, "models"), model, inquiry->setup);
        }
      set_options (inquiry, &models, model, AGS_QWEN_ASKING_MODE);
    }

  finish (task);
}

static void
describe_folder (GTask *task)
{
  Inquiry *inquiry = g_task_get_task_data (task);
  g_autofree char *path = ags_qwen_format_workspace_path (
      inquiry->topic.folder, inquiry->topic.folder != NULL ? "/providers" : "/workspace/providers");

  ags_qwen_request_for_task (task, &(AgsHttpRequest){ .path = path }, providers_cb);
}

static void
commands_cb (JsonObject *answer, const GError *error, gpointer task)
{
  JsonArray *commands = ags_json_array (answer, "availableCommands");
  GVariantBuilder list;

  if (ags_qwen_fail_loaded_task (task, error))
    return;

  g_variant_builder_init (&list, AGS_SLASH_COMMANDS_TYPE);
  for (guint i = 0; i < ags_json_length (commands); i++)
    {
      JsonObject *command = ags_json_object_at (commands, i);
      const char *name = ags_json_string (command, "name");

      if (name != NULL && !ags_qwen_is_clearing_command (name))
        g_variant_builder_add (&list, "(ss)", name, ags_json_string (command, "description") ?: "");
    }

  g_hash_table_replace (ags_qwen_backend_get_commands (g_task_get_source_object (task)),
                        g_strdup (get_folder_key (g_task_get_task_data (task))),
                        g_variant_ref_sink (g_variant_builder_end (&list)));
  finish (task);
}

static void
context_cb (JsonObject *answer, const GError *error, gpointer task)
{
  Inquiry *inquiry = g_task_get_task_data (task);
  const char *model = ags_json_string (answer, "state.models.currentModelId");
  const char *mode = inquiry->due_mode ?: ags_json_string (answer, "state.modes.currentModeId");
  g_auto (GVariantBuilder) models = G_VARIANT_BUILDER_INIT ((const GVariantType *) "a(ss)");
  g_autoptr (GError) unreadable = NULL;

  if (error == NULL && (model == NULL || mode == NULL))
    error = unreadable = ags_error_new_unreadable ();
  if (ags_qwen_fail_loaded_task (task, error))
    return;

  add_models (&models, ags_json_array (answer, "state.models.availableModels"), model,
              inquiry->setup);
  set_options (inquiry, &models, model, mode);
  get (task, "supported-commands", commands_cb);
}

static void
ready_to_describe_cb (JsonObject *loaded, const GError *error, gpointer task)
{
  Inquiry *inquiry = g_task_get_task_data (task);

  if (g_error_matches (error, AGS_ERROR, AGS_ERROR_GONE)
      || g_error_matches (error, AGS_ERROR, AGS_ERROR_REFUSED))
    describe_folder (task);
  else if (!ags_qwen_fail_task (task, error))
    {
      inquiry->due_mode = g_strdup (ags_qwen_attachments_get_due_mode (
          ags_qwen_backend_get_attachments (g_task_get_source_object (task)), inquiry->topic.id,
          loaded));
      get (task, "context", context_cb);
    }
}

static void
rules_cb (JsonObject *answer, const GError *error, gpointer task)
{
  Inquiry *inquiry = g_task_get_task_data (task);
  JsonArray *allowed = ags_json_array (answer, "merged.allow");
  GString *text;

  if (ags_error_is_transient (error) && ags_qwen_fail_task (task, error))
    return;

  text = g_string_new (_ ("Qwen Code never asks about a command that only reads."));
  inquiry->has_allow_rules = ags_json_length (allowed) > 0;
  if (inquiry->has_allow_rules)
    g_string_append_printf (text, " %s", _ ("Its settings also allow:"));
  for (guint i = 0; i < ags_json_length (allowed); i++)
    g_string_append_printf (text, "%s %s", i > 0 ? "," : "", ags_json_string_at (allowed, i) ?: "");
  inquiry->setup->exceptions = g_string_free (text, FALSE);

  if (inquiry->topic.id != NULL)
    load (task, ready_to_describe_cb);
  else
    describe_folder (task);
}

void
ags_qwen_describe (AgsBackend *backend, const AgsTopic *topic, GTask *task)
{
  g_autofree char *path = ags_qwen_format_workspace_path (
      topic->folder, topic->folder != NULL ? "/permissions" : "/workspace/permissions");

  begin_inquiry (task, topic)->setup = g_new0 (AgsSetup, 1);
  ags_qwen_request_for_task (task, &(AgsHttpRequest){ .path = path }, rules_cb);
}

/* Changing the level of a turn that runs */

static void
asking_set_cb (JsonObject *answer, const GError *error, gpointer task)
{
  Inquiry *inquiry = g_task_get_task_data (task);

  if (error == NULL)
    ags_qwen_attachments_keep_mode (
        ags_qwen_backend_get_attachments (g_task_get_source_object (task)), inquiry->topic.id,
        inquiry->due_mode);

  ags_qwen_finish_task (answer, error, task);
}

void
ags_qwen_set_asking (AgsBackend *backend, const AgsTopic *topic, const char *value, GTask *task)
{
  g_autofree char *path = ags_http_format_path ("/session/%s/approval-mode", topic->id);
  g_autoptr (JsonObject) body = json_object_new ();

  begin_inquiry (task, topic)->due_mode = g_strdup (value);
  ags_json_set_string (body, "mode", value);
  ags_qwen_request_for_task (
      task,
      &(AgsHttpRequest){
          .method = "POST", .path = path, .body = body, .flags = AGS_HTTP_FRESH_CONNECTION },
      asking_set_cb);
}

/* Measuring. The daemon knows no prices. */

static void
measured_cb (JsonObject *answer, const GError *error, gpointer task)
{
  AgsUsage *usage;

  if (ags_qwen_fail_loaded_task (task, error))
    return;

  usage = g_new0 (AgsUsage, 1);
  usage->context_used = MAX (ags_json_int (answer, "usage.totalTokens", 0), 0);
  usage->context_size = MAX (ags_json_int (answer, "usage.contextWindowSize", 0), 0);
  g_task_return_pointer (task, usage, g_free);
  g_object_unref (task);
}

static void
ready_to_measure_cb (JsonObject *loaded, const GError *error, gpointer task)
{
  if (ags_qwen_error_is_archived (error))
    measured_cb (NULL, NULL, task);
  else if (!ags_qwen_fail_task (task, error))
    get (task, "context-usage", measured_cb);
}

static void
first_measured_cb (JsonObject *answer, const GError *error, gpointer task)
{
  if (g_error_matches (error, AGS_ERROR, AGS_ERROR_GONE))
    load (task, ready_to_measure_cb);
  else
    measured_cb (answer, error, task);
}

void
ags_qwen_measure (AgsBackend *backend, const AgsTopic *topic, GTask *task)
{
  begin_inquiry (task, topic);
  get (task, "context-usage", first_measured_cb);
}
