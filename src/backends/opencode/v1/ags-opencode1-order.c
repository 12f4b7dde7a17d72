/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/v1/ags-opencode1-order.h"

#include "backends/opencode/ags-opencode-choices.h"
#include "backends/opencode/ags-opencode-commands.h"
#include "backends/opencode/ags-opencode-media.h"
#include "backends/opencode/v1/ags-opencode1-message.h"
#include "backends/opencode/v1/ags-opencode1-options.h"
#include "net/ags-error.h"
#include "net/ags-json.h"

static gboolean
choose_agent (AgsOpencode1Order *self, GError **error)
{
  AgsOpencode1Settings *settings = self->settings;
  const char *commanded = ags_json_string (self->command, "agent");

  if (!ags_opencode1_options_choose_agent (settings, self->prompt->options, error))
    return FALSE;

  if (commanded != NULL && !ags_opencode1_options_is_delegated (settings, self->command))
    settings->agent = ags_opencode1_settings_find_agent (settings, commanded) ?: settings->agent;
  return TRUE;
}

static gboolean
check_consent (AgsOpencode1Order *self, AgsOpencodeAsking asking, GError **error)
{
  g_autofree char *unasked = NULL;

  if (self->command != NULL)
    unasked = ags_opencode1_options_describe_unasked (self->settings, self->command,
                                                      self->arguments, asking);
  if (unasked == NULL
      || g_strcmp0 (unasked, ags_get_chosen (self->prompt->options, AGS_OPTION_CONSENT)) == 0)
    return TRUE;

  g_set_error_literal (error, AGS_ERROR, AGS_ERROR_UNASKED, unasked);
  return FALSE;
}

static gboolean
can_read (JsonObject *model, const char *medium)
{
  JsonObject *media = ags_json_object (model, "capabilities.input");

  return !ags_json_has (media, medium) || ags_json_boolean (media, medium);
}

static JsonObject *
make_body (AgsOpencode1Order *self)
{
  AgsOpencode1Settings *settings = self->settings;
  JsonObject *body = json_object_new ();

  ags_json_set_string (body, "messageID", self->prompt->id);

  /* Left out, these would not carry over from the last prompt. */
  ags_json_set_string (body, "agent", ags_json_string (settings->agent, "name"));
  if (!g_str_equal (settings->variant, AGS_OPENCODE_NO_VARIANT)
      || ags_json_has (settings->agent, "variant"))
    ags_json_set_string (body, "variant", settings->variant);
  return body;
}

void
ags_opencode1_order_clear (AgsOpencode1Order *self)
{
  ags_opencode1_ruling_clear (&self->ruling);
}

gboolean
ags_opencode1_order_settle (AgsOpencode1Order *self, GError **error)
{
  AgsOpencode1Settings *settings = self->settings;
  AgsOpencodeAsking asking =
      ags_opencode_choose_asking (self->prompt->options, ags_opencode1_rules_get_asking (settings));

  self->command =
      ags_opencode_find_command (settings->commands, self->prompt->text, &self->arguments);

  /* A turn keeps the rules that it began with, and those hold for its own agent only. */
  if (!(self->prompt->steers && settings->is_busy))
    {
      if (!choose_agent (self, error))
        return FALSE;
      /* The user's own rules can leave it asking about edits, which must not become a yes. */
      if (ags_json_is (settings->agent, "name", AGS_OPENCODE_PLAN_AGENT))
        asking = AGS_OPENCODE_ASK_ALWAYS;
      ags_opencode1_rules_plan (settings, asking, &self->ruling);
    }

  return check_consent (self, asking, error)
         && ags_opencode1_options_choose_model (settings, self->prompt->options, error)
         && ags_opencode_check_attachments (self->prompt->attachments,
                                            ags_opencode1_settings_get_model (settings), can_read,
                                            error);
}

JsonObject *
ags_opencode1_order_make_message (AgsOpencode1Order *self)
{
  JsonObject *body = make_body (self);

  ags_json_set_boolean (body, "noReply", TRUE);
  ags_opencode1_message_add_parts (body, self->prompt->id, self->prompt->text,
                                   self->command != NULL, self->prompt->attachments);
  if (self->settings->model_id != NULL)
    {
      ags_json_set_string (body, "model.providerID", self->settings->provider_id);
      ags_json_set_string (body, "model.modelID", self->settings->model_id);
    }
  if (self->ruling.clears)
    ags_json_set_boolean (body, "tools." AGS_OPENCODE1_CLEARING_TOOL, TRUE);

  return body;
}

JsonObject *
ags_opencode1_order_make_command (AgsOpencode1Order *self)
{
  JsonObject *body = make_body (self);
  g_autofree char *model =
      g_strconcat (self->settings->provider_id ?: "", "/", self->settings->model_id, NULL);

  ags_json_set_string (body, "model", model);
  ags_json_set_string (body, "command", ags_json_string (self->command, "name"));
  ags_json_set_string (body, "arguments", self->arguments);
  return body;
}
