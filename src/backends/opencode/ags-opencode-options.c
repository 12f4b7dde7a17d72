/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/ags-opencode-options.h"

#include "base/ags-util.h"
#include "net/ags-error.h"
#include "net/ags-json.h"

#include <glib/gi18n.h>

#define OPTION_VARIANT "variant"
#define CHOICES_TYPE G_VARIANT_TYPE ("a(ss)")

/* From the one that asks most. Some are only told, of rules that others have made. */
static const struct
{
  AgsOpencodeAsking asking;
  gboolean is_offered;
  const char *value;
  const char *label;
} askings[] = {
  { AGS_OPENCODE_ASK_ALWAYS, TRUE, AGS_OPENCODE_STRICT_ASKING, N_ ("Ask Before Acting") },
  { AGS_OPENCODE_ASK_COMMANDS | AGS_OPENCODE_ASK_EDITS, FALSE, "commands-and-edits",
    N_ ("Ask Before Commands and Edits") },
  { AGS_OPENCODE_ASK_EDITS, FALSE, "edits", N_ ("Ask Before Edits") },
  { AGS_OPENCODE_ASK_COMMANDS, TRUE, "commands", N_ ("Ask Before Commands") },
  { AGS_OPENCODE_ASK_NEVER, TRUE, "never", N_ ("Act Without Asking") },
};

static char *
name_model (const char *provider_id, const char *model_id)
{
  return g_strconcat (provider_id ?: "", "/", model_id, NULL);
}

static JsonObject *
get_variants (AgsOpencodeSettings *settings)
{
  return ags_json_object (ags_opencode_settings_get_model (settings), "variants");
}

/* Agents and variants have only names, such as "build" and "high". */
static void
add_named_choice (GVariantBuilder *choices, const char *name)
{
  g_autofree char *label = g_strdup (name);

  label[0] = g_ascii_toupper (label[0]);
  g_variant_builder_add (choices, "(ss)", name, label);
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
      g_autofree char *value = name_model (provider_id, id->data);
      /* Translators: a model, and its provider */
      g_autofree char *full_name = g_strdup_printf (
          C_ ("model", "%s (%s)"), name, ags_json_string (provider, "name") ?: provider_id);

      g_variant_builder_add (choices, "(ss)", value, is_only_one ? name : full_name);
    }
}

static void
add_models (GVariantBuilder *options, AgsOpencodeSettings *settings)
{
  guint n_providers = ags_json_length (settings->providers);
  g_autofree char *present = name_model (settings->provider_id, settings->model_id);
  GVariantBuilder choices;

  if (n_providers == 0)
    return;

  g_variant_builder_init (&choices, CHOICES_TYPE);
  if (ags_opencode_settings_get_model (settings) == NULL)
    g_variant_builder_add (&choices, "(ss)", present, present);
  for (guint i = 0; i < n_providers; i++)
    add_models_of (&choices, ags_json_object_at (settings->providers, i), n_providers == 1);

  g_variant_builder_add (options, "(sssa(ss))", AGS_OPTION_MODEL, _ ("Model"), present, &choices);
}

static void
add_variants (GVariantBuilder *options, AgsOpencodeSettings *settings)
{
  JsonObject *variants = get_variants (settings);
  g_autoptr (GList) names = variants != NULL ? json_object_get_members (variants) : NULL;
  GVariantBuilder choices;

  if (names == NULL)
    return;

  g_variant_builder_init (&choices, CHOICES_TYPE);
  g_variant_builder_add (&choices, "(ss)", AGS_OPENCODE_NO_VARIANT, C_ ("effort", "Default"));
  for (GList *name = names; name != NULL; name = name->next)
    if (!g_str_equal (name->data, AGS_OPENCODE_NO_VARIANT))
      add_named_choice (&choices, name->data);

  /* Translators: how hard a model thinks */
  g_variant_builder_add (options, "(sssa(ss))", OPTION_VARIANT, _ ("Effort"),
                         ags_json_has (variants, settings->variant) ? settings->variant
                                                                    : AGS_OPENCODE_NO_VARIANT,
                         &choices);
}

static void
add_agents (GVariantBuilder *options, AgsOpencodeSettings *settings)
{
  const char *present = ags_json_string (settings->agent, "name");
  GVariantBuilder choices;

  if (present == NULL)
    return;

  g_variant_builder_init (&choices, CHOICES_TYPE);
  for (guint i = 0; i < ags_json_length (settings->agents); i++)
    {
      const char *name = ags_json_string (ags_json_object_at (settings->agents, i), "name");

      if (name != NULL && ags_opencode_settings_find_agent (settings, name) != NULL)
        add_named_choice (&choices, name);
    }

  g_variant_builder_add (options, "(sssa(ss))", AGS_OPTION_MODE, _ ("Agent"), present, &choices);
}

static void
add_askings (GVariantBuilder *options, AgsOpencodeSettings *settings)
{
  AgsOpencodeAsking present = ags_opencode_rules_get_asking (settings);
  g_autofree char *foreign_tools = ags_opencode_rules_name_foreign_tools (settings);
  const char *value = "never";
  GVariantBuilder choices;

  g_variant_builder_init (&choices, CHOICES_TYPE);
  for (guint i = 0; i < G_N_ELEMENTS (askings); i++)
    {
      const char *label = askings[i].asking == AGS_OPENCODE_ASK_ALWAYS && foreign_tools != NULL
                              ? _ ("Ask, Except for Plug-in Tools")
                              : _ (askings[i].label);

      if (askings[i].asking == present)
        value = askings[i].value;
      if (askings[i].is_offered || askings[i].asking == present)
        g_variant_builder_add (&choices, "(ss)", askings[i].value, label);
    }

  g_variant_builder_add (options, "(sssa(ss))", AGS_OPTION_ASKING, _ ("Approvals"), value,
                         &choices);
}

/* As the server fills in a command's template: “$1” is a word, and the highest takes the rest. */
static char *
expand (const char *template, const char *arguments)
{
  g_autoptr (GRegex) word =
      g_regex_new ("\\[Image\\s+\\d+\\]|\"[^\"]*\"|'[^']*'|[^\\s\"']+", G_REGEX_CASELESS, 0, NULL);
  g_auto (GStrv) pieces = g_regex_split_simple ("\\$(\\d+)", template, 0, 0);
  g_autoptr (GPtrArray) words = g_ptr_array_new_null_terminated (1, g_free, TRUE);
  g_autoptr (GMatchInfo) match = NULL;
  GString *text = g_string_new (NULL);
  guint n_pieces = g_strv_length (pieces);
  guint64 highest = 0;

  for (g_regex_match (word, arguments, 0, &match); g_match_info_matches (match);
       g_match_info_next (match, NULL))
    {
      g_autofree char *found = g_match_info_fetch (match, 0);
      gboolean is_quoted = *found == '"' || *found == '\'';

      g_ptr_array_add (words, g_strndup (found + is_quoted, strlen (found) - 2 * is_quoted));
    }

  for (guint i = 1; i < n_pieces; i += 2)
    highest = MAX (highest, g_ascii_strtoull (pieces[i], NULL, 10));
  for (guint i = 0; i < n_pieces; i++)
    {
      guint64 place = i % 2 == 1 ? g_ascii_strtoull (pieces[i], NULL, 10) : 0;
      g_autofree char *rest = NULL;

      if (i % 2 == 0)
        g_string_append (text, pieces[i]);
      else if (place >= 1 && place <= words->len)
        g_string_append (text, place < highest
                                   ? words->pdata[place - 1]
                                   : (rest = g_strjoinv (" ", (GStrv) words->pdata + place - 1)));
    }

  if (g_string_replace (text, "$ARGUMENTS", arguments, 0) == 0 && n_pieces <= 1)
    g_string_append_printf (text, "\n\n%s", arguments);
  return g_string_free (text, FALSE);
}

GVariant *
ags_opencode_options_list (AgsOpencodeSettings *settings)
{
  GVariantBuilder options;

  g_variant_builder_init (&options, AGS_OPTIONS_TYPE);
  add_models (&options, settings);
  add_variants (&options, settings);
  add_agents (&options, settings);
  add_askings (&options, settings);
  return g_variant_builder_end (&options);
}

GVariant *
ags_opencode_options_list_commands (AgsOpencodeSettings *settings)
{
  GVariantBuilder commands;

  g_variant_builder_init (&commands, AGS_SLASH_COMMANDS_TYPE);
  for (guint i = 0; i < ags_json_length (settings->commands); i++)
    {
      JsonObject *command = ags_json_object_at (settings->commands, i);
      const char *description = ags_json_string (command, "description") ?: "";

      if (!ags_is_empty (ags_json_string (command, "name")))
        g_variant_builder_add (&commands, "(ss)", ags_json_string (command, "name"), description);
    }

  return g_variant_builder_end (&commands);
}

char *
ags_opencode_options_describe_exceptions (AgsOpencodeSettings *settings)
{
  g_autofree char *names = ags_opencode_rules_name_foreign_tools (settings);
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
ags_opencode_options_choose_agent (AgsOpencodeSettings *settings, GVariant *chosen, GError **error)
{
  const char *name = ags_get_chosen (chosen, AGS_OPTION_MODE);

  if (name == NULL)
    return TRUE;

  settings->agent = ags_opencode_settings_find_agent (settings, name);
  if (settings->agent == NULL)
    g_set_error (error, AGS_ERROR, AGS_ERROR_REFUSED, _ ("The server has no agent “%s”."), name);

  return settings->agent != NULL;
}

gboolean
ags_opencode_options_choose_model (AgsOpencodeSettings *settings, GVariant *chosen, GError **error)
{
  const char *model = ags_get_chosen (chosen, AGS_OPTION_MODEL);
  const char *variant = ags_get_chosen (chosen, OPTION_VARIANT);
  g_autofree char *present = name_model (settings->provider_id, settings->model_id);

  if (model != NULL && !g_str_equal (model, present))
    {
      g_auto (GStrv) ids = g_strsplit (model, "/", 2);

      ags_opencode_settings_set_model (settings, ids[0], ids[0] != NULL ? ids[1] : NULL);
      if (ags_opencode_settings_get_model (settings) == NULL)
        {
          g_set_error (error, AGS_ERROR, AGS_ERROR_REFUSED, _ ("The server has no model “%s”."),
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

AgsOpencodeAsking
ags_opencode_options_choose_asking (GVariant *chosen, AgsOpencodeAsking present)
{
  const char *value = ags_get_chosen (chosen, AGS_OPTION_ASKING);

  for (guint i = 0; i < G_N_ELEMENTS (askings); i++)
    if (g_strcmp0 (value, askings[i].value) == 0)
      return askings[i].asking;

  return value != NULL ? AGS_OPENCODE_ASK_ALWAYS : present;
}

gboolean
ags_opencode_options_is_delegated (AgsOpencodeSettings *settings, JsonObject *command)
{
  if (ags_json_has (command, "subtask"))
    return ags_json_boolean (command, "subtask");

  return ags_json_has (command, "agent")
         && ags_opencode_settings_find_agent (settings, ags_json_string (command, "agent")) == NULL;
}

char *
ags_opencode_options_describe_unasked (AgsOpencodeSettings *settings, JsonObject *command,
                                       const char *arguments, AgsOpencodeAsking asking)
{
  const char *template = ags_json_string (command, "template");
  g_autofree char *text = expand (template ?: "", arguments);
  g_auto (GStrv) pieces = g_regex_split_simple ("!`([^`]+)`", text, 0, 0);
  JsonObject *agent = ags_json_find (settings->agents, "name", ags_json_string (command, "agent"))
                          ?: settings->agent;
  guint n_pieces = g_strv_length (pieces);
  GString *lines = g_string_new (NULL);

  for (guint i = 1; (asking & AGS_OPENCODE_ASK_COMMANDS) && i < n_pieces; i += 2)
    g_string_append_printf (lines, "%s\n", pieces[i]);
  if ((asking & AGS_OPENCODE_ASK_COMMANDS) && template == NULL)
    g_string_append_printf (lines, "%s\n",
                            _ ("Any commands in the text that its MCP server sends"));
  if (ags_opencode_options_is_delegated (settings, command)
      && ags_opencode_rules_let_escape (settings, agent, asking))
    /* Translators: %s is the name of an agent. */
    g_string_append_printf (lines, _ ("The sub-agent “%s”, which may act without asking"),
                            ags_json_string (agent, "name") ?: "");

  g_strchomp (lines->str);
  return g_string_free (lines, lines->len == 0);
}

JsonObject *
ags_opencode_options_find_command (AgsOpencodeSettings *settings, const char *text,
                                   const char **arguments)
{
  for (guint i = 0; text[0] == '/' && i < ags_json_length (settings->commands); i++)
    {
      JsonObject *command = ags_json_object_at (settings->commands, i);
      const char *name = ags_json_string (command, "name");
      const char *rest;

      if (ags_is_empty (name) || !g_str_has_prefix (text + 1, name))
        continue;

      rest = text + 1 + strlen (name);
      if (*rest == '\0' || g_ascii_isspace (*rest))
        {
          *arguments = rest + strspn (rest, " \t\r\n");
          return command;
        }
    }

  return NULL;
}
