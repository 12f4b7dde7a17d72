/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "sync/conversation/ags-reasons.h"

#include <glib/gi18n.h>

#include "base/ags-property.h"

struct _AgsReasons
{
  GObject parent_instance;

  AgsHistory *history;
  AgsControls *controls;
  AgsOutbox *outbox;
  AgsAgentSetup *setup;

  GHashTable *pending; /* the request → Reason */
};

typedef struct
{
  AgsPart *request;
  char *text;
  gboolean is_carried; /* by the answer */
  AgsOutgoing *prompt; /* reserved; NULL in a session that takes none */
} Reason;

G_DEFINE_FINAL_TYPE (AgsReasons, ags_reasons, G_TYPE_OBJECT)

static void
reason_free (Reason *reason)
{
  g_object_unref (reason->request);
  g_free (reason->text);
  g_clear_object (&reason->prompt);
  g_free (reason);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Reason, reason_free)

static Reason *
take_reason (AgsReasons *self, AgsPart *request)
{
  Reason *reason = g_hash_table_lookup (self->pending, request);

  g_hash_table_steal (self->pending, request);
  g_signal_handlers_disconnect_by_data (request, self);
  return reason;
}

static void
settle (AgsReasons *self, Reason *reason, AgsReservationEnd end)
{
  if (reason != NULL && reason->prompt != NULL)
    ags_outbox_end_reservation (self->outbox, reason->prompt, end);
}

static gboolean
is_about_plan (AgsPart *request)
{
  return ags_part_get_record (request)->tool == AGS_TOOL_PLAN;
}

static void
note_in_turn (AgsReasons *self, Reason *reason)
{
  const AgsPartRecord *request = ags_part_get_record (reason->request);
  g_autoptr (AgsBatch) batch = ags_batch_new (AGS_BATCH_LIVE);
  g_autofree char *id = g_strconcat ("reason-", request->id, NULL);
  g_autofree char *text = g_strdup_printf (
      /* Translators: %s is the reason that the user gave. */
      is_about_plan (reason->request) ? _ ("You asked for changes: %s")
                                      : _ ("You rejected this: %s"),
      reason->text);

  ags_batch_put_part (batch, &(AgsPartRecord){ .id = id,
                                               .execution_id = request->execution_id,
                                               .kind = AGS_PART_NOTICE,
                                               .state = AGS_PART_STATE_DONE,
                                               .tool = AGS_TOOL_DECISION,
                                               .text = text });
  ags_history_apply (self->history, batch);
}

/* After a failed answer the card keeps the reason, but only for as long as it is there. */
static void
request_changed (AgsReasons *self, AgsPart *request)
{
  g_autoptr (Reason) reason = NULL;

  if (ags_part_is_open_request (request) || ags_part_get_answering (request))
    return;

  reason = take_reason (self, request);
  settle (self, reason, AGS_RESERVATION_SHOW);
}

static AgsOutgoing *
reserve_prompt (AgsReasons *self, const Reason *reason)
{
  g_autoptr (GVariant) options = ags_agent_setup_settle_options (self->setup);
  /* With words before it, a reason is never taken for a slash command. */
  g_autofree char *text =
      g_strdup_printf (is_about_plan (reason->request)
                           /* Translators: a message to an agent. %s is what the user wrote. */
                           ? _ ("Keep planning, and change this: %s")
                           /* Translators: a message to an agent. %s is what the user wrote. */
                           : _ ("I rejected your last request: %s"),
                       reason->text);

  return ags_outbox_reserve (self->outbox, text, options,
                             reason->is_carried ? AGS_OUTGOING_UNCONFIRMED : AGS_OUTGOING_HELD);
}

static void
answering (AgsReasons *self, AgsPart *request, const char *text)
{
  g_autoptr (Reason) earlier = take_reason (self, request);
  Reason *reason;

  settle (self, earlier, AGS_RESERVATION_DROP);
  if (text == NULL)
    return;

  reason = g_new (Reason, 1);
  *reason = (Reason){ g_object_ref (request), g_strdup (text),
                      ags_controls_answers_carry_reasons (self->controls) };
  if (ags_controls_takes_prompts (self->controls))
    reason->prompt = reserve_prompt (self, reason);
  g_hash_table_insert (self->pending, request, reason);
  AGS_WATCH (self, request, "changed", request_changed);
}

static void
answered (AgsReasons *self, AgsPart *request)
{
  g_autoptr (Reason) reason = take_reason (self, request);
  AgsExecution *live;

  if (reason == NULL)
    return;

  note_in_turn (self, reason);
  live = ags_transcript_get_live (ags_history_get_transcript (self->history));

  /* Or the model would try something else before it has heard why. */
  if (!reason->is_carried && live != NULL
      && g_str_equal (ags_execution_get_id (live), ags_part_get_record (request)->execution_id))
    {
      ags_outbox_note_own_stop (self->outbox);
      ags_controls_stop (self->controls);
    }

  settle (self, reason, reason->is_carried ? AGS_RESERVATION_DROP : AGS_RESERVATION_SEND);
}

static void
ags_reasons_finalize (GObject *object)
{
  AgsReasons *self = AGS_REASONS (object);

  g_hash_table_unref (self->pending);
  g_object_unref (self->history);
  g_object_unref (self->controls);
  g_object_unref (self->outbox);
  g_object_unref (self->setup);

  G_OBJECT_CLASS (ags_reasons_parent_class)->finalize (object);
}

static void
ags_reasons_class_init (AgsReasonsClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_reasons_finalize;
}

static void
ags_reasons_init (AgsReasons *self)
{
  self->pending = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) reason_free);
}

AgsReasons *
ags_reasons_new (AgsHistory *history, AgsControls *controls, AgsOutbox *outbox,
                 AgsAgentSetup *setup)
{
  AgsReasons *self = g_object_new (AGS_TYPE_REASONS, NULL);

  self->history = g_object_ref (history);
  self->controls = g_object_ref (controls);
  self->outbox = g_object_ref (outbox);
  self->setup = g_object_ref (setup);
  AGS_WATCH (self, controls, "answering", answering);
  AGS_WATCH (self, controls, "answered", answered);
  return self;
}
