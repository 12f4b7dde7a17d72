/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/v2/ags-opencode2-order.h"

#include "backends/opencode/ags-opencode-commands.h"
#include "backends/opencode/ags-opencode-media.h"
#include "backends/opencode/ags-opencode-rulebook.h"
#include "backends/opencode/v2/ags-opencode2-definition.h"
#include "backends/opencode/v2/ags-opencode2-memory.h"
#include "backends/opencode/v2/ags-opencode2-message.h"
#include "backends/opencode/v2/ags-opencode2-options.h"
#include "backends/opencode/v2/ags-opencode2-routes.h"
#include "backends/opencode/v2/ags-opencode2-rules.h"
#include "backends/opencode/v2/ags-opencode2-setup.h"
#include "net/ags-error.h"
#include "net/ags-json.h"

static char *
sum_up (const AgsPromptRecord *prompt)
{
  return g_compute_checksum_for_string (G_CHECKSUM_SHA1, prompt->text, -1);
}

static gboolean
can_read (JsonObject *model, const char *medium)
{
  JsonArray *media = ags_json_array (model, "capabilities.input");

  for (guint i = 0; i < ags_json_length (media); i++)
    if (g_strcmp0 (ags_json_string_at (media, i), medium) == 0)
      return TRUE;

  return media == NULL;
}

/* The label names the server's own grants only from the next description on. */
static void
list_untold_grants (AgsOpencode2Order *self, AgsOpencodeAsking asking, GString *lines)
{
  g_auto (GStrv) grants = ags_opencode2_rules_list_grants (self->settings, asking);

  for (GStrv grant = grants; *grant != NULL; grant++)
    {
      g_autofree char *key = ags_opencode2_name_told_grant (self->settings, *grant);

      if (!g_hash_table_contains (ags_opencode2_get_memory (self->backend)->told_grants, key))
        g_string_append_printf (lines, "%s\n", *grant);
    }
}

static gboolean
check_consent (AgsOpencode2Order *self, AgsOpencode2Definition *definition,
               AgsOpencodeAsking asking, GError **error)
{
  g_autoptr (GString) lines = g_string_new (NULL);
  const char *consent = ags_get_chosen (self->prompt->options, AGS_OPTION_CONSENT) ?: "";

  if (self->command != NULL)
    ags_opencode2_definition_list_unasked (definition, self->settings, self->arguments, asking,
                                           lines);
  list_untold_grants (self, asking, lines);

  /* Grants that were consented to may have been told of since. */
  g_strchomp (lines->str);
  if (*lines->str == '\0'
      || (g_str_has_prefix (consent, lines->str)
          && strchr ("\n", consent[strlen (lines->str)]) != NULL))
    return TRUE;

  g_set_error_literal (error, AGS_ERROR, AGS_ERROR_UNASKED, lines->str);
  return FALSE;
}

static gboolean
post (AgsOpencode2Order *self, const char *route, JsonObject *body, GError **error)
{
  return json_object_get_size (body) == 0
         || ags_opencode2_finish (ags_opencode2_tell_session (
                                      self->backend, "POST",
                                      ags_json_string (self->settings->session, "id"), route, body),
                                  error);
}

static JsonObject *
make_body (const char *text, GVariant *attachments)
{
  JsonObject *body = json_object_new ();

  ags_json_set_string (body, "text", text);
  for (gsize i = 0; attachments != NULL && i < g_variant_n_children (attachments); i++)
    {
      JsonObject *file = ags_json_append_object (body, "files");
      g_autoptr (GVariant) content = NULL;
      g_autofree char *base64 = NULL, *address = NULL;
      const char *name, *media_type;

      g_variant_get_child (attachments, i, "(&s&s@ay)", &name, &media_type, &content);
      base64 = g_base64_encode (g_variant_get_data (content), g_variant_get_size (content));
      address = g_strconcat ("data:", media_type, ";base64,", base64, NULL);
      ags_json_set_string (file, "name", name);
      ags_json_set_string (file, "uri", address);
    }

  return body;
}

static JsonObject *
sign (AgsOpencode2Order *self, JsonObject *body)
{
  g_autofree char *checksum = sum_up (self->prompt);

  ags_json_set_string (body, "id", self->prompt->id);
  ags_json_set_string (body, AGS_OPENCODE2_MARK_CHECKSUM, checksum);
  return body;
}

AgsOpencode2Extras
ags_opencode2_order_list_needs (const AgsPromptRecord *prompt)
{
  return (prompt->text[0] == '/' ? AGS_OPENCODE2_WITH_COMMANDS : 0)
         | (prompt->attachments != NULL || ags_opencode2_options_name_model (prompt->options)
                ? AGS_OPENCODE2_WITH_MODELS
                : 0);
}

gboolean
ags_opencode2_order_prepare (AgsOpencode2Order *self, GError **error)
{
  AgsOpencode2Settings *settings = self->settings;
  GVariant *options = self->prompt->options;
  g_autoptr (JsonObject) agent = json_object_new (), model = json_object_new ();
  g_auto (AgsOpencode2Definition) definition = { 0 };
  JsonObject *present = settings->agent;
  AgsOpencodeAsking asking;

  self->command =
      ags_opencode_find_command (settings->commands, self->prompt->text, &self->arguments);
  if (self->command != NULL
      && !ags_opencode2_definition_load (&definition, self->backend, settings,
                                         ags_json_string (self->command, "name"), error))
    return FALSE;

  /* A turn that is steered keeps its agent and its model. */
  if (!settings->is_busy
      && !(ags_opencode2_options_choose_agent (settings, options, error)
           && ags_opencode2_options_choose_model (settings, options, model, error)))
    return FALSE;

  /* The server would change to a command's agent, and leave the rules of the one before. */
  if (!definition.is_delegated)
    settings->agent = ags_json_find (settings->agents, "id", definition.agent) ?: settings->agent;
  if (settings->agent != present
      || (ags_json_has (settings->session, "agent")
          && !ags_json_is (settings->session, "agent", ags_json_string (present, "id"))))
    ags_json_set_string (agent, "agent", ags_json_string (settings->agent, "id"));

  asking = ags_opencode2_choose_asking (settings, options);
  return ags_opencode_check_attachments (self->prompt->attachments,
                                         ags_opencode2_settings_get_model (settings), can_read,
                                         error)
         && check_consent (self, &definition, asking, error)
         && ags_opencode2_enforce (self->backend, settings, asking, error)
         && post (self, "/agent", agent, error) && post (self, "/model", model, error);
}

JsonObject *
ags_opencode2_order_make_prompt (AgsOpencode2Order *self)
{
  return sign (self, make_body (self->prompt->text, self->prompt->attachments));
}

JsonObject *
ags_opencode2_order_make_herald (AgsOpencode2Order *self)
{
  g_autofree char *text =
      g_strdup_printf ("The user ran the command \"%s\".", ags_json_string (self->command, "name"));
  JsonObject *body = sign (self, make_body (text, NULL));

  ags_json_set_string (body, AGS_OPENCODE2_MARK_TYPED, self->prompt->text);
  ags_json_set_boolean (body, "resume", FALSE);
  return body;
}

JsonObject *
ags_opencode2_order_make_command (AgsOpencode2Order *self)
{
  JsonObject *body = make_body (self->arguments, self->prompt->attachments);

  ags_json_set_string (body, "name", ags_json_string (self->command, "name"));
  return body;
}

gboolean
ags_opencode2_order_matches (const AgsPromptRecord *prompt, JsonObject *stored)
{
  g_autofree char *checksum = sum_up (prompt);
  const char *theirs =
      ags_json_string (ags_json_object (stored, "payload") ?: stored, AGS_OPENCODE2_MARK_CHECKSUM);

  return theirs == NULL || g_str_equal (theirs, checksum);
}
