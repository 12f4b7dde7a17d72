/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/ags-notifier.h"

#include <glib/gi18n.h>

#include "base/ags-bidi.h"
#include "base/ags-property.h"
#include "base/ags-util.h"
#include "sync/ags-machine.h"
#include "sync/sessions/ags-needs.h"
#include "sync/sessions/ags-session-actions.h"
#include "ui/inbox/ags-brief-request.h"

/* For a request to be fetched, before its notification goes without it. */
#define PATIENCE_MS 2000
/* A click so soon after one offer has gone may have been meant for it. */
#define CLICK_GUARD_MS 600
/* Each may cost a stream. */
#define MAX_OFFERS 16

/* A notification about a request: one that is yet to be sent, or that has the button. */
typedef struct
{
  AgsNotifier *notifier;
  AgsSession *session;
  AgsNeeds *needs;
  AgsTimer timer;
  gint64 deadline;
  AgsPart *request;
  char *words;
  char *ticket; /* NULL until it is sent */
  gint64 valid_from;
} Offer;

struct _AgsNotifier
{
  GObject parent_instance;

  AgsEngine *engine;
  AgsClock *clock;
  GHashTable *offers; /* by AgsSession */
  gint64 guarded_until;
};

G_DEFINE_FINAL_TYPE (AgsNotifier, ags_notifier, G_TYPE_OBJECT)

static guint send_signal;
static guint withdraw_signal;

static char *
make_id (AgsSession *session)
{
  return g_strjoin ("/", ags_session_get_server_id (session), ags_session_get_id (session), NULL);
}

static const char *
describe_status (AgsStatus status)
{
  if (status == AGS_STATUS_NEEDS_YOU)
    return _ ("The agent is waiting for you");

  return status == AGS_STATUS_FAILED ? _ ("The turn failed") : _ ("The turn has ended");
}

/* @offer may be NULL. */
static void
notify (AgsNotifier *self, AgsSession *session, const Offer *offer)
{
  AgsStatus status = ags_session_get_marks (session).noted_status;
  const char *server_id = ags_session_get_server_id (session);
  AgsServer *server = ags_keyed_list_lookup (ags_engine_get_servers (self->engine), server_id);
  /* Some services read a body as markup, so names go in the summary, whose end may be cut off. */
  g_autofree char *summary = AGS_BIDI_JOIN (server ? ags_server_get_machine_name (server) : NULL,
                                            ags_session_get_title (session));
  g_autoptr (GNotification) notification = g_notification_new (summary);
  g_autofree char *id = make_id (session);

  g_notification_set_body (notification, offer != NULL ? offer->words : describe_status (status));
  if (status == AGS_STATUS_NEEDS_YOU)
    g_notification_set_priority (notification, G_NOTIFICATION_PRIORITY_HIGH);
  g_notification_set_default_action_and_target (notification, "app.open-session", "(ss)", server_id,
                                                ags_session_get_id (session));
  if (offer != NULL)
    g_notification_add_button_with_target (notification, _ ("Allow Once"), "app.allow",
                                           AGS_ALLOW_TARGET, server_id,
                                           ags_session_get_id (session), offer->ticket);
  g_signal_emit (self, send_signal, 0, id, notification);
}

static void
free_offer (gpointer data)
{
  Offer *offer = data;

  if (offer->ticket != NULL)
    offer->notifier->guarded_until = ags_clock_get_time (offer->notifier->clock) + CLICK_GUARD_MS;
  if (offer->needs != NULL)
    g_signal_handlers_disconnect_by_data (offer->needs, offer);
  ags_timer_stop (&offer->timer);
  g_clear_object (&offer->needs);
  g_clear_object (&offer->request);
  g_object_unref (offer->session);
  g_free (offer->words);
  g_free (offer->ticket);
  g_free (offer);
}

/* Of the session’s one request, which @request is set to; NULL if there is nothing to offer. */
static char *
describe_request (Offer *offer, AgsPart **request)
{
  g_autoptr (GPtrArray) requests = ags_needs_list_requests (offer->needs);

  if (requests->len != 1 || ags_part_get_problem (requests->pdata[0]) != NULL)
    return NULL;

  *request = requests->pdata[0];
  return ags_request_put_briefly (ags_part_get_record (*request),
                                  ags_session_get_record (offer->session)->folder);
}

static gboolean
is_as_shown (Offer *offer)
{
  AgsPart *request = NULL;
  g_autofree char *words = describe_request (offer, &request);

  return request == offer->request && g_strcmp0 (words, offer->words) == 0;
}

/* Never another offer in its place, which could take a click that was meant for this one. */
static void
give_up (Offer *offer)
{
  notify (offer->notifier, offer->session, NULL);
  g_hash_table_remove (offer->notifier->offers, offer->session);
}

static void
send_offer (Offer *offer)
{
  AgsPart *request = NULL;

  offer->words = describe_request (offer, &request);
  if (offer->words == NULL)
    {
      give_up (offer);
      return;
    }

  offer->request = g_object_ref (request);
  offer->ticket = g_uuid_string_random ();
  offer->valid_from = offer->notifier->guarded_until;
  notify (offer->notifier, offer->session, offer);
}

/* An agent may ask first, and tell the rest of the call a moment later. */
static gboolean
is_settled (Offer *offer)
{
  g_autoptr (GPtrArray) requests = ags_needs_list_requests (offer->needs);
  const AgsPartRecord *only = requests->len == 1 ? ags_part_get_record (requests->pdata[0]) : NULL;

  return ags_needs_are_known (offer->needs)
         && (only == NULL || only->tool != AGS_TOOL_COMMAND || !ags_is_empty (only->text)
             || ags_find_choice (only->details, AGS_CHOICE_ALLOW_ALWAYS) != NULL);
}

/* Not from within a conversation’s own signal. */
static void
review_soon (Offer *offer)
{
  ags_timer_start (&offer->timer, 0);
}

static void
review (gpointer data)
{
  Offer *offer = data;

  if (offer->needs == NULL)
    {
      offer->needs = ags_needs_new (offer->notifier->engine, offer->session);
      if (offer->needs == NULL)
        {
          give_up (offer);
          return;
        }
      g_signal_connect_swapped (offer->needs, "changed", G_CALLBACK (review_soon), offer);
    }

  if (offer->ticket != NULL)
    {
      if (ags_conversation_is_current (ags_needs_get_conversation (offer->needs))
          && !is_as_shown (offer))
        give_up (offer);
    }
  else if (is_settled (offer) || ags_clock_get_time (offer->notifier->clock) >= offer->deadline)
    send_offer (offer);
  else
    ags_timer_start_at (&offer->timer, offer->deadline);
}

static void
alert_cb (AgsNotifier *self, AgsSession *session)
{
  Offer *offer;

  g_hash_table_remove (self->offers, session);
  if (ags_session_get_marks (session).noted_status != AGS_STATUS_NEEDS_YOU
      || g_hash_table_size (self->offers) >= MAX_OFFERS)
    {
      notify (self, session, NULL);
      return;
    }

  offer = g_new0 (Offer, 1);
  offer->notifier = self;
  offer->session = g_object_ref (session);
  offer->deadline = ags_clock_get_time (self->clock) + PATIENCE_MS;
  ags_timer_init (&offer->timer, self->clock, review, offer);
  g_hash_table_insert (self->offers, session, offer);
  review_soon (offer);
}

static void
withdraw_cb (AgsNotifier *self, AgsSession *session)
{
  g_autofree char *id = make_id (session);

  g_hash_table_remove (self->offers, session);
  g_signal_emit (self, withdraw_signal, 0, id);
}

static void
ags_notifier_finalize (GObject *object)
{
  AgsNotifier *self = AGS_NOTIFIER (object);

  g_hash_table_unref (self->offers);
  g_object_unref (self->engine);

  G_OBJECT_CLASS (ags_notifier_parent_class)->finalize (object);
}

static void
ags_notifier_class_init (AgsNotifierClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_notifier_finalize;

  send_signal = AGS_SIGNAL (klass, "send", 2, G_TYPE_STRING, G_TYPE_NOTIFICATION);
  withdraw_signal = AGS_SIGNAL (klass, "withdraw", 1, G_TYPE_STRING);
}

static void
ags_notifier_init (AgsNotifier *self)
{
  self->offers = g_hash_table_new_full (NULL, NULL, NULL, free_offer);
}

AgsNotifier *
ags_notifier_new (AgsEngine *engine, AgsAttention *attention)
{
  AgsNotifier *self = g_object_new (AGS_TYPE_NOTIFIER, NULL);

  self->engine = g_object_ref (engine);
  self->clock = ags_engine_get_clock (engine);
  AGS_WATCH (self, attention, "alert", alert_cb);
  AGS_WATCH (self, attention, "withdraw", withdraw_cb);
  return self;
}

gboolean
ags_notifier_allow (AgsNotifier *self, GVariant *target)
{
  Offer *offer =
      g_hash_table_lookup (self->offers, ags_engine_look_up_session (self->engine, target));
  const char *ticket, *choice;

  g_variant_get_child (target, 2, "&s", &ticket);
  if (offer == NULL || g_strcmp0 (ticket, offer->ticket) != 0 || !is_as_shown (offer)
      || ags_clock_get_time (self->clock) < offer->valid_from)
    return FALSE;

  choice = ags_find_choice (ags_part_get_record (offer->request)->details, AGS_CHOICE_ALLOW_ONCE);
  ags_controls_answer (ags_conversation_get_controls (ags_needs_get_conversation (offer->needs)),
                       offer->request, &(AgsAnswer){ .choice = choice });
  return TRUE;
}
