/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/v1/ags-opencode1-prompts.h"

#include "backends/opencode/ags-opencode-http.h"
#include "backends/opencode/v1/ags-opencode1-launch.h"
#include "backends/opencode/v1/ags-opencode1-memory.h"
#include "backends/opencode/v1/ags-opencode1-message.h"
#include "backends/opencode/v1/ags-opencode1-order.h"
#include "backends/opencode/v1/ags-opencode1-requests.h"
#include "backends/opencode/v1/ags-opencode1-routes.h"
#include "backends/opencode/v1/ags-opencode1-settings.h"
#include "net/ags-error.h"
#include "net/ags-json.h"

#include <glib/gi18n.h>

/* The server agrees to start a turn before it does so. */
#define START_ALLOWANCE (3 * G_TIME_SPAN_SECOND)
/* It scales large images down first. */
#define FILES_DEADLINE_MS 120000

typedef struct
{
  AgsBackend *backend;
  AgsTopic topic; /* with its folder */
  const AgsPromptRecord *prompt;

  /* What a look for the prompt asks. */
  AgsFuture *statuses;
  AgsFuture *message;

  JsonObject *stored; /* the prompt's message, if the server has it whole */
  gboolean has_begun;
} Delivery;

static void
clear_delivery (Delivery *self)
{
  g_clear_pointer (&self->statuses, ags_future_unref);
  g_clear_pointer (&self->message, ags_future_unref);
  g_clear_pointer (&self->stored, json_object_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Delivery, clear_delivery)

static GHashTable *
get_unlaunched (Delivery *self)
{
  return ags_opencode1_get_memory (self->backend)->unlaunched;
}

static void
set_stored (Delivery *self, JsonObject *message)
{
  g_clear_pointer (&self->stored, json_object_unref);
  self->stored = message != NULL ? json_object_ref (message) : NULL;
}

static gboolean
is_ready_to_start (Delivery *self)
{
  return self->stored != NULL && !ags_opencode1_message_awaits_expansion (self->stored);
}

static void
begin_looking (Delivery *self)
{
  g_clear_pointer (&self->statuses, ags_future_unref);
  g_clear_pointer (&self->message, ags_future_unref);
  self->statuses = ags_opencode1_get_statuses (self->backend, self->topic.folder);
  self->message = ags_opencode1_get_message (self->backend, self->topic.id, self->prompt->id);
}

/* Finds out whether the prompt is stored, and whether it has begun. */
static gboolean
finish_looking (Delivery *self, GError **error)
{
  JsonObject *statuses = ags_http_await_object (self->statuses, error);
  JsonObject *message = statuses != NULL ? ags_http_await_object (self->message, error) : NULL;
  g_autoptr (JsonArray) newest = NULL;

  if (statuses == NULL || (message == NULL && !ags_error_excuse (error, AGS_ERROR_GONE)))
    return FALSE;

  set_stored (self,
              ags_opencode1_message_is_whole (message, self->prompt->attachments) ? message : NULL);
  /* A running turn takes up whatever is stored. */
  self->has_begun = is_ready_to_start (self) && json_object_has_member (statuses, self->topic.id);
  if (!is_ready_to_start (self) || self->has_begun)
    return TRUE;

  newest = ags_opencode_finish_array (
      ags_opencode1_get_messages (self->backend, self->topic.id, AGS_OPENCODE1_N_NEWEST, NULL),
      error);
  self->has_begun = !ags_opencode1_is_unanswered (newest, self->prompt->id);
  return newest != NULL;
}

static gboolean
patch_if_needed (Delivery *self, JsonObject *patch, GError **error)
{
  return patch == NULL || ags_opencode1_patch_session (self->backend, self->topic.id, patch, error);
}

static gboolean
store (Delivery *self, AgsOpencode1Order *order, GError **error)
{
  g_autoptr (JsonObject) body = ags_opencode1_order_make_message (order);
  gboolean has_files = ags_json_length (ags_json_array (body, "parts")) > 1;
  g_autoptr (AgsFuture) answer = ags_opencode_start (
      self->backend, "POST", ags_http_format_path ("/session/%s/message", self->topic.id), body,
      has_files ? FILES_DEADLINE_MS : 0);
  JsonObject *message = ags_http_await_object (answer, error);

  if (message != NULL)
    set_stored (self, message);
  /* The server does not say why it refuses one. */
  else if (has_files && ags_error_excuse (error, AGS_ERROR_REFUSED))
    g_set_error_literal (
        error, AGS_ERROR, AGS_ERROR_REFUSED,
        _ ("The agent refused the attachments. An image may be damaged, or too large."));

  return message != NULL;
}

static gboolean
start (Delivery *self, GError **error)
{
  g_autoptr (JsonObject) body = json_object_new ();
  JsonObject *info = ags_json_object (self->stored, "info");

  /* This overwrites all of the message but its parts. */
  ags_json_set_string (body, "messageID", self->prompt->id);
  ags_json_set_string (body, "agent", ags_json_string (info, "agent"));
  ags_json_set_string (body, "model.providerID", ags_json_string (info, "model.providerID"));
  ags_json_set_string (body, "model.modelID", ags_json_string (info, "model.modelID"));
  ags_json_set_string (body, "variant", ags_json_string (info, "model.variant"));
  ags_json_ensure_array (body, "parts");

  return ags_opencode_finish (
      AGS_OPENCODE_SEND (self->backend, "POST", body, "/session/%s/prompt_async", self->topic.id),
      error);
}

static gboolean
run_command (Delivery *self, AgsOpencode1Order *order, GError **error)
{
  if (order->command != NULL)
    {
      g_autoptr (JsonObject) body = ags_opencode1_order_make_command (order);

      g_hash_table_remove (get_unlaunched (self), self->prompt->id);
      if (ags_opencode1_launch (self->backend, &self->topic, "command", body, self->prompt->id,
                                error))
        return TRUE;
      if (!ags_error_excuse (error, AGS_ERROR_SERVER)
          && !ags_error_excuse (error, AGS_ERROR_REFUSED))
        return FALSE;

      begin_looking (self);
      if (!finish_looking (self, error))
        return FALSE;
      if (is_ready_to_start (self))
        return TRUE;
    }

  if (!ags_opencode1_delete_message (self->backend, self->topic.id, self->prompt->id, error))
    return FALSE;

  set_stored (self, NULL);
  g_set_error_literal (
      error, AGS_ERROR, AGS_ERROR_REFUSED,
      _ ("OpenCode could not run this command. Check the agent and the model that it names."));
  return FALSE;
}

/* The server's one-step send answers before it has stored anything, and can run a repeated prompt
 * again. So we store the prompt, which is safe to repeat, and then start it. All that has to be
 * known before that is asked at once, so a plain prompt takes three round trips. */
static gboolean
deliver (Delivery *self, GError **error)
{
  gboolean may_be_command = self->prompt->text[0] == '/';
  g_autoptr (AgsOpencode1Settings) settings = NULL;
  g_auto (AgsOpencode1Order) order = { self->prompt };
  g_autoptr (GError) unloaded = NULL;

  begin_looking (self);
  settings = ags_opencode1_settings_load (self->backend, &self->topic, may_be_command,
                                          self->statuses, &unloaded);
  if (!finish_looking (self, error))
    return FALSE;
  if (self->has_begun)
    return TRUE;

  if (self->stored == NULL && may_be_command)
    g_hash_table_add (get_unlaunched (self), g_strdup (self->prompt->id));
  if (settings == NULL)
    {
      g_propagate_error (error, g_steal_pointer (&unloaded));
      return FALSE;
    }

  order.settings = settings;
  if (!ags_opencode1_order_settle (&order, error)
      || !patch_if_needed (self, order.ruling.backup, error))
    return FALSE;
  if ((self->stored == NULL || order.ruling.clears) && !store (self, &order, error))
    return FALSE;
  if (!patch_if_needed (self, order.ruling.rules, error))
    return FALSE;

  return is_ready_to_start (self) ? start (self, error) : run_command (self, &order, error);
}

/* After @error, with the prompt stored. */
static void
deal_with_leftover (Delivery *self, GError **error)
{
  /* Left there, it would look like a turn that died, and the next one would take it up. */
  if (g_error_matches (*error, AGS_ERROR, AGS_ERROR_REFUSED)
      || g_error_matches (*error, AGS_ERROR, AGS_ERROR_UNASKED))
    {
      g_autoptr (GError) refusal = g_steal_pointer (error);

      if (ags_opencode1_delete_message (self->backend, self->topic.id, self->prompt->id, error))
        {
          g_propagate_error (error, g_steal_pointer (&refusal));
          return;
        }
    }

  /* The next turn would take up a stored prompt, so nobody may say that it will not run. */
  if (!g_error_matches (*error, AGS_ERROR, AGS_ERROR_GONE))
    ags_opencode_make_doubtful (error);
}

char *
ags_opencode1_send (AgsBackend *backend, const AgsTopic *topic, const AgsPromptRecord *prompt,
                    GError **error)
{
  g_autofree char *folder = ags_opencode1_find_folder (backend, topic, error);
  g_auto (Delivery) self = { backend, { topic->id, folder }, prompt };

  if (folder == NULL)
    return NULL;

  ags_opencode1_set_starting (backend, topic->id, G_MAXINT64);
  if (deliver (&self, error))
    {
      ags_opencode1_set_starting (backend, topic->id, g_get_monotonic_time () + START_ALLOWANCE);
      return g_strdup (prompt->id);
    }

  if (self.stored != NULL)
    deal_with_leftover (&self, error);
  ags_opencode1_set_starting (backend, topic->id, 0);
  return NULL;
}

gboolean
ags_opencode1_find_prompt (AgsBackend *backend, const AgsTopic *topic,
                           const AgsPromptRecord *prompt, AgsArrival *arrival, GError **error)
{
  g_autofree char *folder = ags_opencode1_find_folder (backend, topic, error);
  g_auto (Delivery) self = { backend, { topic->id, folder }, prompt };

  if (folder == NULL)
    return FALSE;

  begin_looking (&self);
  if (!finish_looking (&self, error))
    return FALSE;

  if (self.has_begun)
    *arrival = AGS_ARRIVAL_YES;
  /* A command runs each time that it arrives, and nothing voids one that is still on its way. */
  else if (ags_opencode1_message_awaits_expansion (self.stored)
           && !g_hash_table_contains (get_unlaunched (&self), prompt->id))
    *arrival = AGS_ARRIVAL_UNKNOWN;
  else
    *arrival = AGS_ARRIVAL_NO;

  return TRUE;
}
