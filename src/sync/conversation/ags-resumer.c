/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "sync/conversation/ags-resumer.h"

#include <glib/gi18n.h>

#include "base/ags-property.h"
#include "base/ags-util.h"

struct _AgsResumer
{
  GObject parent_instance;

  AgsSession *session;
  AgsTranscript *transcript;
  AgsOutbox *outbox;
  AgsCourier *courier;
  AgsAgentSetup *setup;

  /* A prompt may leave the outbox before its turn shows, and the old one is then still the last. */
  char *resumed_id;
  AgsOutgoing *resumed_with; /* weak */
};

G_DEFINE_FINAL_TYPE (AgsResumer, ags_resumer, G_TYPE_OBJECT)

static AgsExecution *
get_last (AgsResumer *self)
{
  return ags_keyed_list_get_last (ags_transcript_get_executions (self->transcript));
}

static gboolean
has_broken_off (AgsExecution *turn)
{
  return ags_execution_get_phase (turn) == AGS_PHASE_FAILED
         || ags_execution_get_phase (turn) == AGS_PHASE_INTERRUPTED;
}

/* The turn’s only prompt, if nothing came of it; or NULL. */
static const char *
find_fruitless_prompt (AgsExecution *turn, gboolean *has_files)
{
  AgsKeyedList *parts = ags_execution_get_parts (turn);
  const char *text = NULL;

  *has_files = FALSE;
  for (guint i = 0; i < ags_keyed_list_get_size (parts); i++)
    {
      const AgsPartRecord *part = ags_part_get_record (ags_keyed_list_get (parts, i));

      switch (part->kind)
        {
        case AGS_PART_PROMPT:
          if (text != NULL)
            return NULL;
          text = part->text;
          break;
        case AGS_PART_FILE:
          *has_files = TRUE;
          break;
        case AGS_PART_TEXT:
          if (*part->text != '\0')
            return NULL;
          break;
        case AGS_PART_REASONING:
        case AGS_PART_ERROR:
        case AGS_PART_RETRY:
        case AGS_PART_NOTICE:
        case AGS_PART_STEP:
          break;
        default:
          return NULL;
        }
    }

  return text ?: "";
}

/* Gives the text and the attachments to send again, if there are any and we have them all. */
static gboolean
find_repeatable (AgsResumer *self, AgsExecution *turn, AgsOutgoingRecord *prompt)
{
  gboolean has_files;
  const char *text = has_broken_off (turn) ? find_fruitless_prompt (turn, &has_files) : NULL;
  AgsOutgoing *original = ags_outbox_get_delivered (self->outbox, turn);

  if (text == NULL)
    return FALSE;

  *prompt = original != NULL ? *ags_outgoing_get_record (original)
                             : (AgsOutgoingRecord){ .text = (char *) text };
  return prompt->attachments != NULL || (!has_files && *prompt->text != '\0');
}

/* Any but a held one is the way on already, and may even have run. */
static gboolean
has_prompt_in_hand (AgsResumer *self)
{
  AgsKeyedList *prompts = ags_outbox_get_prompts (self->outbox);

  for (guint i = 0; i < ags_keyed_list_get_size (prompts); i++)
    if (ags_outgoing_get_record (ags_keyed_list_get (prompts, i))->state != AGS_OUTGOING_HELD)
      return TRUE;

  return ags_outbox_is_adding (self->outbox);
}

static AgsResume
get_offer (AgsResumer *self)
{
  AgsSubscription *link = ags_courier_get_link (self->courier);
  AgsExecution *last = get_last (self);
  AgsOutgoingRecord prompt;

  if (last == NULL
      || !(has_broken_off (last) || ags_execution_get_phase (last) == AGS_PHASE_CUT_OFF))
    return AGS_RESUME_NONE;

  /* Unless the transcript is current, another client may have gone on since. */
  if (link == NULL || !ags_subscription_is_current (link)
      || !ags_session_takes_prompts (self->session)
      || ags_session_get_presence (self->session) == AGS_SESSION_GONE
      || ags_transcript_get_live (self->transcript) != NULL || has_prompt_in_hand (self)
      || g_strcmp0 (self->resumed_id, ags_execution_get_id (last)) == 0)
    return AGS_RESUME_NONE;

  return find_repeatable (self, last, &prompt) ? AGS_RESUME_REPEAT : AGS_RESUME_CONTINUE;
}

static gboolean
can_repeat (AgsResumer *self)
{
  return get_offer (self) == AGS_RESUME_REPEAT;
}

static gboolean
can_continue (AgsResumer *self)
{
  return get_offer (self) == AGS_RESUME_CONTINUE;
}

static void
state_changed (AgsResumer *self, GParamSpec *pspec, AgsOutgoing *prompt)
{
  if (prompt == self->resumed_with
      && ags_outgoing_get_record (prompt)->state == AGS_OUTGOING_LEAVING)
    g_clear_pointer (&self->resumed_id, g_free);
}

/* The options are those that the composer shows. They are the prompt’s own unless the user has
 * changed them since, as for a model that failed. */
static void
add_prompt (gpointer data)
{
  g_autoptr (AgsResumer) self = g_object_ref (data);
  g_autoptr (GVariant) options = ags_agent_setup_settle_options (self->setup);
  g_autoptr (GError) error = NULL;
  AgsOutgoingRecord prompt;

  if (!find_repeatable (self, get_last (self), &prompt))
    /* Translators: a message to an agent whose turn broke off. */
    prompt = (AgsOutgoingRecord){ .text = _ ("Continue where you left off.") };

  if (ags_outbox_add (self->outbox, prompt.text, options, prompt.attachments, FALSE,
                      ags_write_new (), &error))
    {
      g_set_weak_pointer (&self->resumed_with,
                          ags_keyed_list_get_last (ags_outbox_get_prompts (self->outbox)));
      if (self->resumed_with != NULL)
        AGS_WATCH (self, self->resumed_with, "notify::state", state_changed);
    }
  else
    {
      g_clear_pointer (&self->resumed_id, g_free);
      g_signal_emit_by_name (self, "problem", error->message);
    }

  g_signal_emit_by_name (self, "acted");
}

static void
ags_resumer_finalize (GObject *object)
{
  AgsResumer *self = AGS_RESUMER (object);

  g_clear_weak_pointer (&self->resumed_with);
  g_free (self->resumed_id);
  g_object_unref (self->setup);
  g_object_unref (self->courier);
  g_object_unref (self->outbox);
  g_object_unref (self->transcript);
  g_object_unref (self->session);

  G_OBJECT_CLASS (ags_resumer_parent_class)->finalize (object);
}

static void
ags_resumer_class_init (AgsResumerClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_resumer_finalize;

  AGS_DERIVED_PROPERTY (klass, "can-repeat", G_TYPE_BOOLEAN, can_repeat);
  AGS_DERIVED_PROPERTY (klass, "can-continue", G_TYPE_BOOLEAN, can_continue);
  AGS_SIGNAL (klass, "acted", 0);
  AGS_SIGNAL (klass, "problem", 1, G_TYPE_STRING);
}

static void
ags_resumer_init (AgsResumer *self)
{
}

AgsResumer *
ags_resumer_new (AgsSession *session, AgsTranscript *transcript, AgsOutbox *outbox,
                 AgsCourier *courier, AgsAgentSetup *setup)
{
  AgsResumer *self = g_object_new (AGS_TYPE_RESUMER, NULL);

  self->session = g_object_ref (session);
  self->transcript = g_object_ref (transcript);
  self->outbox = g_object_ref (outbox);
  self->courier = g_object_ref (courier);
  self->setup = g_object_ref (setup);
  return self;
}

void
ags_resumer_follow (AgsResumer *self)
{
  AgsExecution *last = get_last (self);
  AgsOutgoingRecord prompt;

  /* One that was never run may yet be, and then fail. */
  if (last != NULL && !ags_execution_is_live (last)
      && ags_execution_get_phase (last) != AGS_PHASE_NOT_RUN
      && ags_outbox_get_delivered (self->outbox, last) != NULL
      && !find_repeatable (self, last, &prompt))
    ags_outbox_forget_delivered (self->outbox);

  ags_notify_changes (self);
}

void
ags_resumer_resume (AgsResumer *self, const char *execution_id, AgsResume way)
{
  if (way == AGS_RESUME_NONE || get_offer (self) != way
      || !g_str_equal (execution_id, ags_execution_get_id (get_last (self))))
    return;

  ags_set_string (&self->resumed_id, execution_id);
  ags_fiber_start (NULL, add_prompt, self);
  ags_notify_changes (self);
}
