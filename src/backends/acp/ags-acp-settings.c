/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/acp/ags-acp-settings.h"

#include <glib/gi18n.h>

#include "base/ags-util.h"
#include "net/ags-error.h"
#include "net/ags-json.h"

#define MEMO_OPTION "(smsss@a(ss)u)"
#define MEMO_OPTIONS_TYPE G_VARIANT_TYPE ("a(smsssa(ss)u)")

typedef enum
{
  BY_ID,
  BY_BOOLEAN,
  BY_SET_MODE,
  BY_SET_MODEL
} Way;

typedef struct
{
  char *key;
  char *id;
  char *title;
  char *value;
  GVariant *choices; /* (value, label) */
  Way way;
} Option;

struct _AgsAcpSettings
{
  GArray *options;
  GVariant *commands;
};

static void
clear_option (gpointer data)
{
  Option *option = data;

  g_free (option->key);
  g_free (option->id);
  g_free (option->title);
  g_free (option->value);
  g_variant_unref (option->choices);
}

static Option *
find_option (AgsAcpSettings *self, const char *key)
{
  for (guint i = 0; i < self->options->len; i++)
    if (g_str_equal (g_array_index (self->options, Option, i).key, key))
      return &g_array_index (self->options, Option, i);

  return NULL;
}

static const char *
find_label (const Option *option, const char *wanted)
{
  for (gsize i = 0; option != NULL && i < g_variant_n_children (option->choices); i++)
    {
      const char *value, *label;

      g_variant_get_child (option->choices, i, "(&s&s)", &value, &label);
      if (g_str_equal (value, wanted))
        return label;
    }

  return NULL;
}

static void
add_choices (GVariantBuilder *choices, JsonArray *list, const char *value_path)
{
  for (guint i = 0; i < ags_json_length (list); i++)
    {
      JsonObject *choice = ags_json_object_at (list, i);
      const char *value = ags_json_string (choice, value_path);

      if (value != NULL)
        g_variant_builder_add (choices, "(ss)", value, ags_json_string (choice, "name") ?: value);
    }
}

/* An item of @list is a choice, or a group of them. */
static GVariant *
read_choices (JsonArray *list, const char *value_path)
{
  GVariantBuilder choices;

  g_variant_builder_init (&choices, G_VARIANT_TYPE ("a(ss)"));
  add_choices (&choices, list, value_path);
  for (guint i = 0; i < ags_json_length (list); i++)
    add_choices (&choices, ags_json_array (ags_json_object_at (list, i), "options"), value_path);
  return g_variant_builder_end (&choices);
}

/* Takes floating choices. */
static void
add_option (AgsAcpSettings *self, const Option *given)
{
  g_autoptr (GVariant) choices = g_variant_ref_sink (given->choices);

  if (given->value != NULL && g_variant_n_children (choices) > 0
      && find_option (self, given->key) == NULL)
    g_array_append_vals (self->options,
                         &(Option){ g_strdup (given->key), g_strdup (given->id),
                                    g_strdup (given->title), g_strdup (given->value),
                                    g_steal_pointer (&choices), given->way },
                         1);
}

static void
read_config_option (AgsAcpSettings *self, JsonObject *config)
{
  const char *id = ags_json_string (config, "configId") ?: ags_json_string (config, "id");
  const char *category = ags_json_string (config, "category") ?: id;
  g_autofree char *own_key = g_strconcat (AGS_OPTION_EXTRA, id, NULL);
  Option option = { own_key, (char *) id, (char *) ags_json_string (config, "name") ?: (char *) id,
                    (char *) ags_json_string (config, "currentValue") };

  if (id == NULL)
    return;

  if ((g_str_equal (category, AGS_OPTION_MODE) || g_str_equal (category, AGS_OPTION_MODEL))
      && find_option (self, category) == NULL)
    option.key = (char *) category;

  if (ags_json_is (config, "type", "boolean"))
    {
      option.way = BY_BOOLEAN;
      option.value = (char *) (ags_json_boolean (config, "currentValue") ? "true" : "false");
      option.choices = g_variant_new_parsed ("[('false', %s), ('true', %s)]", _ ("Off"), _ ("On"));
    }
  else
    option.choices = read_choices (ags_json_array (config, "options"), "value");
  add_option (self, &option);
}

static GVariant *
read_commands (JsonArray *list)
{
  GVariantBuilder commands;

  g_variant_builder_init (&commands, AGS_SLASH_COMMANDS_TYPE);
  for (guint i = 0; i < ags_json_length (list); i++)
    {
      JsonObject *command = ags_json_object_at (list, i);

      if (ags_json_string (command, "name") != NULL)
        g_variant_builder_add (&commands, "(ss)", ags_json_string (command, "name"),
                               ags_json_string (command, "description") ?: "");
    }

  return g_variant_ref_sink (g_variant_builder_end (&commands));
}

static JsonObject *
new_change (AgsAcpPeer *peer, const char *session_id, const Option *option, const char *value)
{
  static const char *const members[] = {
    [BY_ID] = "value", [BY_SET_MODE] = "modeId", [BY_SET_MODEL] = "modelId"
  };
  JsonObject *params = ags_acp_new_params (session_id, NULL);

  ags_json_set_string (params, "configId", option->id);
  if (option->way == BY_BOOLEAN)
    ags_json_set_boolean (params, "value", g_str_equal (value, "true"));
  else
    ags_json_set_string (params, members[option->way], value);
  if (option->way == BY_BOOLEAN || ags_acp_peer_is_v2 (peer))
    ags_json_set_string (params, "type", option->way == BY_BOOLEAN ? "boolean" : "id");
  return params;
}

/* An agent may say no more than “Invalid params”. Returns FALSE. */
static gboolean
name_refusal (const char *value, GError **error)
{
  g_autofree char *lead = g_strdup_printf (_ ("The agent did not accept the setting “%s”."), value);

  if (g_error_matches (*error, AGS_ERROR, AGS_ERROR_REFUSED))
    g_prefix_error (error, "%s%s", lead, *(*error)->message != '\0' ? " " : "");
  return FALSE;
}

/* Ours, and then any modes that we have no name for, as asking least. */
static void
describe_levels (AgsAcpSettings *self, const AgsAcpProfile *profile, const char *rules,
                 GVariantBuilder *options)
{
  const Option *mode = find_option (self, AGS_OPTION_MODE);
  const AgsAcpLevel *present =
      mode != NULL ? ags_acp_profile_find_level (profile, mode->value, rules) : NULL;
  GVariantBuilder levels;

  g_variant_builder_init (&levels, G_VARIANT_TYPE ("a(ss)"));
  for (const AgsAcpLevel *level = profile->levels; level->value != NULL; level++)
    if (mode == NULL || find_label (mode, level->mode ?: level->value) != NULL)
      g_variant_builder_add (&levels, "(ss)", level->value, _ (level->label));

  for (gsize i = 0; mode != NULL && i < g_variant_n_children (mode->choices); i++)
    {
      const char *value, *label;

      g_variant_get_child (mode->choices, i, "(&s&s)", &value, &label);
      if (ags_acp_profile_find_level (profile, value, NULL) == NULL)
        g_variant_builder_add (&levels, "(ss)", value, label);
    }

  g_variant_builder_add (options, "(sssa(ss))", AGS_OPTION_ASKING, _ ("Approvals"),
                         present != NULL ? present->value
                         : mode != NULL  ? mode->value
                                         : profile->strict_level,
                         &levels);
}

static void
describe_option (const Option *option, GVariantBuilder *options)
{
  if (option != NULL)
    g_variant_builder_add (options, "(sss@a(ss))", option->key, option->title, option->value,
                           option->choices);
}

AgsAcpSettings *
ags_acp_settings_new (void)
{
  AgsAcpSettings *self = g_new0 (AgsAcpSettings, 1);

  self->options = g_array_new (FALSE, FALSE, sizeof (Option));
  g_array_set_clear_func (self->options, clear_option);
  return self;
}

void
ags_acp_settings_free (AgsAcpSettings *self)
{
  g_array_unref (self->options);
  g_clear_pointer (&self->commands, g_variant_unref);
  g_free (self);
}

void
ags_acp_settings_save (AgsAcpSettings *self, GVariantDict *memo)
{
  GVariantBuilder options;

  g_variant_builder_init (&options, MEMO_OPTIONS_TYPE);
  for (guint i = 0; i < self->options->len; i++)
    {
      const Option *option = &g_array_index (self->options, Option, i);

      g_variant_builder_add (&options, MEMO_OPTION, option->key, option->id, option->title,
                             option->value, option->choices, option->way);
    }

  g_variant_dict_insert_value (memo, "options", g_variant_builder_end (&options));
  if (self->commands != NULL)
    g_variant_dict_insert_value (memo, "commands", self->commands);
}

AgsAcpSettings *
ags_acp_settings_new_from_memo (GVariantDict *memo)
{
  g_autoptr (GVariant) options = g_variant_dict_lookup_value (memo, "options", MEMO_OPTIONS_TYPE);
  AgsAcpSettings *self = ags_acp_settings_new ();

  for (gsize i = 0; options != NULL && i < g_variant_n_children (options); i++)
    {
      Option option;
      guint way;

      g_variant_get_child (options, i, MEMO_OPTION, &option.key, &option.id, &option.title,
                           &option.value, &option.choices, &way);
      option.way = MIN (way, BY_SET_MODEL);
      g_array_append_val (self->options, option);
    }

  self->commands = g_variant_dict_lookup_value (memo, "commands", AGS_SLASH_COMMANDS_TYPE);
  return self;
}

gboolean
ags_acp_settings_read (AgsAcpSettings *self, JsonObject *news)
{
  JsonArray *configs = ags_json_array (news, "configOptions");
  JsonArray *commands = ags_json_array (news, "availableCommands");
  const char *mode = ags_json_string (news, "currentModeId");

  for (guint i = self->options->len; configs != NULL && i > 0; i--)
    if (g_array_index (self->options, Option, i - 1).id != NULL)
      g_array_remove_index (self->options, i - 1);
  for (guint i = 0; i < ags_json_length (configs); i++)
    read_config_option (self, ags_json_object_at (configs, i));

  if (ags_json_has (news, "modes"))
    add_option (self, &(Option){ (char *) AGS_OPTION_MODE, NULL, _ ("Mode"),
                                 (char *) ags_json_string (news, "modes.currentModeId"),
                                 read_choices (ags_json_array (news, "modes.availableModes"), "id"),
                                 BY_SET_MODE });
  if (ags_json_has (news, "models"))
    add_option (
        self, &(Option){ (char *) AGS_OPTION_MODEL, NULL, _ ("Model"),
                         (char *) ags_json_string (news, "models.currentModelId"),
                         read_choices (ags_json_array (news, "models.availableModels"), "modelId"),
                         BY_SET_MODEL });
  if (mode != NULL && find_option (self, AGS_OPTION_MODE) != NULL)
    ags_set_string (&find_option (self, AGS_OPTION_MODE)->value, mode);

  if (commands != NULL)
    {
      g_clear_pointer (&self->commands, g_variant_unref);
      self->commands = read_commands (commands);
    }

  return configs != NULL || commands != NULL || mode != NULL;
}

void
ags_acp_settings_read_change (AgsAcpSettings *self, JsonObject *params, JsonObject *answer)
{
  const char *mode = ags_json_string (params, "modeId");
  const char *value = mode ?: ags_json_string (params, "modelId");
  Option *option = find_option (self, mode != NULL ? AGS_OPTION_MODE : AGS_OPTION_MODEL);

  /* These two say only that they have done it. */
  if (value != NULL && option != NULL)
    ags_set_string (&option->value, value);
  ags_acp_settings_read (self, answer);
}

/* A model could say these words too, so they never lead further than the strict level. */
gboolean
ags_acp_settings_notice_end_of_plan (AgsAcpSettings *self, const AgsAcpProfile *profile,
                                     JsonObject *update)
{
  return profile->left_plan != NULL && ags_json_is (update, "content.text", profile->left_plan)
         && g_strcmp0 (ags_acp_settings_get (self, AGS_OPTION_MODE), profile->plan_level) == 0
         && ags_set_string (&find_option (self, AGS_OPTION_MODE)->value, profile->strict_level);
}

const char *
ags_acp_settings_get (AgsAcpSettings *self, const char *key)
{
  const Option *option = find_option (self, key);

  return option != NULL ? option->value : NULL;
}

gboolean
ags_acp_settings_offers (AgsAcpSettings *self, const char *key, const char *value)
{
  return find_label (find_option (self, key), value) != NULL;
}

static gboolean
request_change (AgsAcpSettings *self, AgsAcpPeer *peer, const char *session_id, const char *key,
                const char *value, GError **error)
{
  Option *option = find_option (self, key);
  g_autoptr (JsonObject) params = NULL;
  g_autoptr (JsonObject) answer = NULL;
  Way way;

  if (option == NULL)
    return TRUE;

  way = option->way;
  params = new_change (peer, session_id, option, value);
  answer = ags_acp_peer_call (peer,
                              way == BY_SET_MODE    ? "session/set_mode"
                              : way == BY_SET_MODEL ? "session/set_model"
                                                    : "session/set_config_option",
                              params, error);
  if (answer != NULL)
    ags_acp_settings_read_change (self, params, answer);
  return answer != NULL;
}

gboolean
ags_acp_settings_set (AgsAcpSettings *self, AgsAcpPeer *peer, const char *session_id,
                      const char *key, const char *value, GError **error)
{
  /* In a session’s first moments, OpenCode 2 may answer a change with the value from before it. */
  for (guint i = 0; i < 2; i++)
    {
      if (!request_change (self, peer, session_id, key, value, error))
        return name_refusal (value, error);
      if (g_strcmp0 (ags_acp_settings_get (self, key), value) == 0)
        return TRUE;
    }

  g_set_error_literal (error, AGS_ERROR, AGS_ERROR_REFUSED, "");
  return name_refusal (value, error);
}

const char *
ags_acp_settings_get_model (AgsAcpSettings *self)
{
  const Option *model = find_option (self, AGS_OPTION_MODEL);

  return model != NULL ? find_label (model, model->value) ?: model->value : NULL;
}

AgsSetup *
ags_acp_settings_describe (AgsAcpSettings *self, const AgsAcpProfile *profile, const char *rules)
{
  AgsSetup *setup = g_new0 (AgsSetup, 1);
  GVariantBuilder options;

  g_variant_builder_init (&options, AGS_OPTIONS_TYPE);
  describe_option (find_option (self, AGS_OPTION_MODEL), &options);
  if (profile->levels != NULL)
    describe_levels (self, profile, rules, &options);
  else
    describe_option (find_option (self, AGS_OPTION_MODE), &options);
  for (guint i = 0; i < self->options->len; i++)
    if (g_str_has_prefix (g_array_index (self->options, Option, i).key, AGS_OPTION_EXTRA))
      describe_option (&g_array_index (self->options, Option, i), &options);

  setup->model = g_strdup (ags_acp_settings_get_model (self));
  setup->options = g_variant_ref_sink (g_variant_builder_end (&options));
  setup->commands = self->commands != NULL ? g_variant_ref (self->commands) : NULL;
  setup->exceptions = g_strdup (ags_translate (profile->exceptions));
  return setup;
}
