/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/v2/ags-opencode2-prompts.h"

#include "backends/opencode/ags-opencode-http.h"
#include "backends/opencode/ags-opencode-rulebook.h"
#include "backends/opencode/v2/ags-opencode2-memory.h"
#include "backends/opencode/v2/ags-opencode2-order.h"
#include "backends/opencode/v2/ags-opencode2-readings.h"
#include "backends/opencode/v2/ags-opencode2-routes.h"
#include "backends/opencode/v2/ags-opencode2-settings.h"
#include "backends/opencode/v2/ags-opencode2-setup.h"
#include "backends/opencode/v2/ags-opencode2-waking.h"
#include "net/ags-error.h"
#include "net/ags-json.h"

#include <glib/gi18n.h>

typedef struct
{
  AgsBackend *backend;
  const char *session_id;
  const AgsPromptRecord *prompt;
  AgsOpencode2Readings *early; /* or NULL */

  AgsFuture *asked_inbox;
  AgsFuture *asked_message;
  JsonArray *inbox;
  JsonObject *stored;      /* the prompt's item in that, or its message; or NULL */
  gboolean is_lone_herald; /* and nothing shows that its command has arrived */
} Delivery;

static void
clear_delivery (Delivery *self)
{
  g_clear_pointer (&self->asked_inbox, ags_future_unref);
  g_clear_pointer (&self->asked_message, ags_future_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Delivery, clear_delivery)

static GHashTable *
get_unlaunched (Delivery *self)
{
  return ags_opencode2_get_memory (self->backend)->unlaunched;
}

static gboolean
post (Delivery *self, const char *route, JsonObject *body, GError **error)
{
  return ags_opencode2_finish (
      ags_opencode2_tell_session (self->backend, "POST", self->session_id, route, body), error);
}

static gboolean
is_followed_by_prompt (JsonArray *inbox, JsonObject *item)
{
  for (guint i = ags_json_length (inbox); i > 0 && ags_json_object_at (inbox, i - 1) != item; i--)
    if (ags_json_is (ags_json_object_at (inbox, i - 1), "type", "user"))
      return TRUE;

  return FALSE;
}

/* A prompt moves from the inbox to the history, so that is asked second. Early readings may miss
 * one that is moving, but its session is then at work, and a repeat does not run twice. */
static gboolean
look (Delivery *self, GError **error)
{
  g_auto (GStrv) busy = NULL;

  self->stored = NULL;
  self->is_lone_herald = FALSE;
  clear_delivery (self);
  if (self->early != NULL)
    {
      self->asked_inbox = g_steal_pointer (&self->early->inbox);
      self->asked_message = g_steal_pointer (&self->early->message);
    }
  if (self->asked_inbox == NULL)
    self->asked_inbox = ags_opencode2_get_inbox (self->backend, self->session_id);
  self->inbox = ags_opencode2_await_array (self->asked_inbox, error);
  if (self->inbox == NULL)
    return FALSE;

  self->stored = ags_json_find (self->inbox, "id", self->prompt->id);
  if (self->stored == NULL)
    {
      if (self->asked_message == NULL)
        self->asked_message =
            ags_opencode2_get_message (self->backend, self->session_id, self->prompt->id);
      self->stored = ags_opencode2_await_object (self->asked_message, error);
      return self->stored != NULL || ags_error_excuse (error, AGS_ERROR_GONE);
    }

  if (!ags_opencode2_item_is_herald (self->stored)
      || is_followed_by_prompt (self->inbox, self->stored))
    return TRUE;

  busy = ags_opencode2_list_busy (self->backend, self->session_id, error);
  self->is_lone_herald = busy != NULL && *busy == NULL;
  return busy != NULL;
}

static gboolean
look_meanwhile (gpointer self, GError **error)
{
  return look (self, error);
}

/* Returns whether the session itself is still at rest, which it was. */
static gboolean
clear_the_way (Delivery *self, GError **error)
{
  g_auto (GStrv) busy = NULL;

  if (ags_json_length (self->inbox) == 0)
    return TRUE;

  /* A sub-agent in the background may be running a herald's command. */
  busy = ags_opencode2_list_busy (self->backend, self->session_id, error);
  return busy != NULL
         && (*busy != NULL
             || ags_opencode2_hold_back (self->backend, self->session_id, self->inbox,
                                         self->prompt->id, error));
}

static gboolean
send_prompt (Delivery *self, AgsOpencode2Order *order, GError **error)
{
  g_autoptr (JsonObject) body = ags_opencode2_order_make_prompt (order);
  gboolean is_gentle = ags_json_find (self->inbox, "type", "user") != NULL;
  g_autoptr (JsonObject) active = NULL;

  if (!order->settings->is_busy && !clear_the_way (self, error))
    return FALSE;

  ags_json_set_boolean (body, "resume", !is_gentle);
  if (!post (self, "/prompt", body, error))
    return FALSE;

  ags_opencode2_note_prompt (self->backend, order->settings->folder);

  /* A turn that runs takes it up by itself. */
  if (is_gentle
      && (active = ags_opencode2_finish_object (ags_opencode2_get_active (self->backend), error))
             != NULL
      && !json_object_has_member (active, self->session_id))
    ags_opencode2_wake_gently (self->backend, self->session_id, error);

  if (*error != NULL)
    ags_opencode_make_doubtful (error);
  return *error == NULL;
}

static gboolean
announce_command (Delivery *self, AgsOpencode2Order *order, GError **error)
{
  g_autoptr (JsonObject) herald = ags_opencode2_order_make_herald (order);

  /* Amid other work, nothing would tell a herald whose command was lost from one that has run. */
  if (!ags_opencode2_require_rest (self->backend, self->session_id, error)
      || !clear_the_way (self, error))
    return FALSE;

  /* The command would make a revert final, which deletes the herald too. */
  if (ags_json_has (order->settings->session, "revert")
      && !post (self, "/revert/commit", NULL, error))
    return FALSE;

  if (self->stored == NULL)
    g_hash_table_add (get_unlaunched (self), g_strdup (self->prompt->id));
  return post (self, "/synthetic", herald, error);
}

static gboolean
send_command (Delivery *self, AgsOpencode2Order *order, GError **error)
{
  g_autoptr (JsonObject) body = ags_opencode2_order_make_command (order);
  g_autoptr (GError) refusal = NULL;

  if (!announce_command (self, order, error))
    return FALSE;

  g_hash_table_remove (get_unlaunched (self), self->prompt->id);
  if (!post (self, "/command", body, &refusal)
      && (refusal->domain != AGS_ERROR || ags_error_is_transport (refusal)))
    {
      g_propagate_error (error, g_steal_pointer (&refusal));
      return FALSE;
    }

  /* One that sends no prompt would leave nothing to show for it. */
  if (refusal == NULL && look (self, error) && self->is_lone_herald)
    ags_opencode2_wake_gently (self->backend, self->session_id, error);
  else if (refusal != NULL
           && ags_opencode2_withdraw (self->backend, self->session_id, self->prompt->id, error))
    return ags_opencode_refuse (error, refusal->message);

  if (*error != NULL)
    ags_opencode_make_doubtful (error);
  return *error == NULL;
}

static gboolean
deliver (Delivery *self, AgsOpencode2Settings *settings, GError **error)
{
  AgsOpencode2Order order = { self->backend, self->prompt, settings };

  if (!ags_opencode2_order_matches (self->prompt, self->stored))
    return ags_opencode_refuse (
        error, _ ("The agent already holds another message in place of this one."));

  /* A repeat would do no more than wake the session, and start whatever is parked there. */
  if (self->stored != NULL && !self->is_lone_herald)
    return TRUE;

  /* Another client has just begun a turn, which the prompt's options are not meant for. */
  if (settings->is_busy && !self->prompt->steers)
    {
      g_set_error_literal (error, AGS_ERROR, AGS_ERROR_RESYNC,
                           _ ("The agent is at work. Stop it, or wait until it is done."));
      return FALSE;
    }

  return ags_opencode2_order_prepare (&order, error)
         && (order.command != NULL ? send_command : send_prompt) (self, &order, error);
}

char *
ags_opencode2_send (AgsBackend *backend, const AgsTopic *topic, const AgsPromptRecord *prompt,
                    GError **error)
{
  g_auto (AgsOpencode2Readings) early = { 0 };
  g_auto (Delivery) self = { backend, topic->id, prompt, &early };
  AgsFiberGroup *group = ags_fiber_group_new ();
  g_autoptr (AgsOpencode2Settings) loaded = NULL;
  AgsOpencode2Settings *settings = NULL;

  ags_opencode2_readings_take (&early, backend, prompt->id);
  ags_fiber_group_spawn (group, look_meanwhile, &self);
  if (early.settings != NULL)
    ags_future_await (early.settings, (gpointer *) &settings, error);
  else
    settings = loaded = ags_opencode2_settings_load (
        backend, topic, ags_opencode2_order_list_needs (prompt), error);
  if (!ags_fiber_group_join (group, settings != NULL ? error : NULL) || settings == NULL)
    return NULL;

  return deliver (&self, settings, error) ? g_strdup (prompt->id) : NULL;
}

gboolean
ags_opencode2_find_prompt (AgsBackend *backend, const AgsTopic *topic,
                           const AgsPromptRecord *prompt, AgsArrival *arrival, GError **error)
{
  g_auto (Delivery) self = { backend, topic->id, prompt };

  if (!look (&self, error))
    return FALSE;

  /* A command runs each time that it arrives, and nothing voids one that is still on its way. */
  if (self.is_lone_herald)
    *arrival = g_hash_table_contains (get_unlaunched (&self), prompt->id) ? AGS_ARRIVAL_NO
                                                                          : AGS_ARRIVAL_UNKNOWN;
  else
    *arrival = self.stored != NULL ? AGS_ARRIVAL_YES : AGS_ARRIVAL_NO;

  return TRUE;
}

/* It can only be AGS_COMMAND_RUN, for a parked prompt. The level that it was written under is not
 * known, so it gets the strictest. */
gboolean
ags_opencode2_command (AgsBackend *backend, const AgsTopic *topic, const char *execution_id,
                       AgsCommand command, GError **error)
{
  g_autoptr (AgsFuture) asked = ags_opencode2_get_inbox (backend, topic->id);
  g_autoptr (AgsOpencode2Settings) settings =
      ags_opencode2_settings_load (backend, topic, 0, error);
  JsonArray *inbox = settings != NULL ? ags_opencode2_await_array (asked, error) : NULL;
  JsonObject *item = ags_json_find (inbox, "id", execution_id);

  if (inbox == NULL || item == NULL)
    return inbox != NULL;
  if (settings->is_busy)
    return ags_opencode_refuse_busy (error);
  if (!ags_opencode2_enforce (backend, settings, AGS_OPENCODE_ASK_ALWAYS, error))
    return FALSE;

  return ags_opencode2_hold_back (backend, topic->id, inbox, execution_id, error)
         && (ags_json_is (item, "delivery", "steer")
             || ags_opencode2_bring_forward (backend, topic->id, item, error))
         && ags_opencode2_wake_gently (backend, topic->id, error);
}
