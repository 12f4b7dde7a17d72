/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What the user can do in a conversation. */

#include "config.h"

#include "sync/conversation/ags-conversation-private.h"

#include <glib/gi18n.h>

#include "model/ags-grant.h"
#include "net/ags-error.h"

#define MAX_PROMPT_MIB 1

typedef struct
{
  char *text;
  GVariant *attachments;
} Prompt;

static void
free_prompt (gpointer data)
{
  Prompt *prompt = data;

  g_free (prompt->text);
  g_clear_pointer (&prompt->attachments, g_variant_unref);
  g_free (prompt);
}

static void
prompt_added (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  AgsConversation *self = g_task_get_source_object (task);
  Prompt *prompt = g_task_get_task_data (task);
  GError *error = NULL;

  self->n_sends--;
  if (!ags_outbox_add_finish (AGS_OUTBOX (source), result, &error))
    {
      ags_conversation_prepend_attachments (self, prompt->attachments);
      ags_conversation_save_attachments (self);
      g_task_return_error (task, error);
      return;
    }

  ags_conversation_set_draft (self, "");
  if (prompt->attachments != NULL)
    g_signal_emit_by_name (self, "changed");
  if (!g_cancellable_is_cancelled (self->cancellable))
    ags_conversation_update_session (
        self, &(AgsSessionRecord){
                  .id = ags_session_get_id (self->session),
                  .title = ags_session_has_title (self->session) ? NULL : prompt->text,
                  .updated_at = ags_conversation_get_time (self),
              });
  g_task_return_boolean (task, TRUE);
}

static void
renamed (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  AgsConversation *self = g_task_get_source_object (task);
  GError *error = NULL;

  if (!ags_backend_finish (AGS_BACKEND (source), result, &error))
    {
      g_task_return_error (task, error);
      return;
    }

  ags_conversation_update_session (self,
                                   &(AgsSessionRecord){ .id = ags_session_get_id (self->session),
                                                        .title = g_task_get_task_data (task) });
  g_task_return_boolean (task, TRUE);
}

const char *
ags_conversation_get_draft (AgsConversation *self)
{
  return ags_history_get_draft (self->history);
}

void
ags_conversation_set_draft (AgsConversation *self, const char *draft)
{
  ags_history_set_draft (self->history, draft);
  ags_conversation_note_draft (self);
  g_signal_emit_by_name (self, "draft-changed");
}

static void
add_prompt (AgsConversation *self, const char *text, gboolean steers, GAsyncReadyCallback callback,
            gpointer user_data)
{
  g_autoptr (GTask) task = g_task_new (self, NULL, callback, user_data);
  g_autoptr (GVariant) options = NULL;
  AgsWrite *write;
  Prompt *prompt;

  g_task_set_source_tag (task, ags_conversation_send_async);
  if (strlen (text) > MAX_PROMPT_MIB << 20)
    {
      g_task_return_new_error (task, AGS_ERROR, AGS_ERROR_LIMIT,
                               _ ("This message is longer than the limit of %d MiB."),
                               MAX_PROMPT_MIB);
      return;
    }

  options = ags_conversation_settle_options (self);
  /* The draft goes in the same transaction, so that a crash leaves the text in one place. */
  ags_history_save (self->history);
  write = ags_write_new ();
  ags_write_session (write, self->session);
  ags_write_draft (write, self->session, "");

  prompt = g_new (Prompt, 1);
  *prompt = (Prompt){ g_strdup (text), ags_conversation_steal_attachments (self) };
  if (prompt->attachments != NULL)
    ags_write_attachments (write, self->session, NULL, NULL);

  self->n_sends++;
  g_task_set_task_data (task, prompt, free_prompt);
  ags_outbox_add_async (self->outbox, text, options, prompt->attachments, steers, write,
                        prompt_added, g_steal_pointer (&task));
}

void
ags_conversation_send_async (AgsConversation *self, const char *text, GAsyncReadyCallback callback,
                             gpointer user_data)
{
  add_prompt (self, text, FALSE, callback, user_data);
}

void
ags_conversation_steer_async (AgsConversation *self, const char *text, GAsyncReadyCallback callback,
                              gpointer user_data)
{
  add_prompt (self, text, ags_conversation_can_steer (self), callback, user_data);
}

gboolean
ags_conversation_send_finish (AgsConversation *self, GAsyncResult *result, GError **error)
{
  g_return_val_if_fail (g_task_is_valid (result, self), FALSE);

  return g_task_propagate_boolean (G_TASK (result), error);
}

static void
continuation_added (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (AgsConversation) self = user_data;
  g_autoptr (GError) error = NULL;

  self->n_sends--;
  if (!ags_outbox_add_finish (AGS_OUTBOX (source), result, &error))
    g_signal_emit_by_name (self, "problem", error->message);
  g_signal_emit_by_name (self, "changed");
}

gboolean
ags_conversation_can_continue (AgsConversation *self)
{
  AgsExecution *last = ags_keyed_list_get_last (ags_transcript_get_executions (self->transcript));

  return last != NULL && ags_execution_get_phase (last) == AGS_PHASE_CUT_OFF && self->n_sends == 0
         && ags_outbox_get_next (self->outbox) == NULL;
}

void
ags_conversation_continue (AgsConversation *self)
{
  g_autoptr (GVariant) options = NULL;

  if (!ags_conversation_can_continue (self))
    return;

  options = ags_conversation_settle_options (self);
  self->n_sends++;
  /* Translators: a message to an agent whose reply was cut off. */
  ags_outbox_add_async (self->outbox, _ ("Continue where you left off."), options, NULL, FALSE,
                        ags_write_new (), continuation_added, g_object_ref (self));
}

void
ags_conversation_resend (AgsConversation *self, AgsOutgoing *outgoing)
{
  ags_outbox_resend (self->outbox, outgoing);
}

gboolean
ags_conversation_can_steer (AgsConversation *self)
{
  return ags_conversation_offers (self, AGS_CAN_STEER)
         && ags_transcript_get_live (self->transcript) != NULL
         && !ags_controls_is_stopping (self->controls);
}

void
ags_conversation_steer_with (AgsConversation *self, AgsOutgoing *outgoing)
{
  if (ags_conversation_can_steer (self))
    ags_outbox_steer (self->outbox, outgoing);
}

void
ags_conversation_discard (AgsConversation *self, AgsOutgoing *outgoing)
{
  ags_outbox_remove (self->outbox, outgoing);
}

void
ags_conversation_stop (AgsConversation *self)
{
  ags_outbox_note_stop (self->outbox);
  ags_controls_stop (self->controls);
}

gboolean
ags_conversation_is_stopping (AgsConversation *self)
{
  return ags_controls_is_stopping (self->controls);
}

void
ags_conversation_approve (AgsConversation *self, AgsPart *request, const char *choice)
{
  ags_controls_answer (self->controls, request, &(AgsAnswer){ .choice = choice });
}

GVariant *
ags_conversation_get_grants (AgsConversation *self)
{
  return ags_permissions_get_grants (self->permissions);
}

gboolean
ags_conversation_can_grant (AgsConversation *self)
{
  return ags_permissions_can_grant (self->permissions);
}

void
ags_conversation_grant (AgsConversation *self, AgsPart *request)
{
  const AgsPartRecord *record = ags_part_get_record (request);
  g_autoptr (GVariant) grant = ags_grant_new (record);

  if (grant == NULL || !ags_conversation_can_grant (self))
    return;

  ags_conversation_approve (self, request,
                            ags_find_choice (record->details, AGS_CHOICE_ALLOW_ONCE));
  ags_permissions_set_granted (self->permissions, grant, TRUE);
}

void
ags_conversation_revoke (AgsConversation *self, GVariant *grant)
{
  ags_permissions_set_granted (self->permissions, grant, FALSE);
}

void
ags_conversation_reply (AgsConversation *self, AgsPart *request, GVariant *answers)
{
  g_autoptr (GVariant) held = answers != NULL ? g_variant_ref_sink (answers) : NULL;

  ags_controls_answer (self->controls, request, &(AgsAnswer){ .answers = held });
}

void
ags_conversation_retry (AgsConversation *self)
{
  ags_subscription_retry (self->list);
  ags_subscription_retry (self->subscription);
}

gboolean
ags_conversation_can (AgsConversation *self, AgsExecution *execution, AgsCommand command)
{
  AgsPhase phase = ags_session_is_log (self->session) ? ags_execution_get_record (execution)->phase
                                                      : ags_execution_get_phase (execution);

  switch (command)
    {
    case AGS_COMMAND_PAUSE:
      return ags_conversation_offers (self, AGS_CAN_PAUSE)
             && (phase == AGS_PHASE_PENDING || phase == AGS_PHASE_RUNNING);
    case AGS_COMMAND_RESUME:
      return ags_conversation_offers (self, AGS_CAN_PAUSE) && phase == AGS_PHASE_PAUSED;
    case AGS_COMMAND_RUN:
      return phase == AGS_PHASE_NOT_RUN;
    default:
      return ags_conversation_offers (self, AGS_CAN_RECOVER) && phase == AGS_PHASE_FAILED
             && execution
                    == ags_keyed_list_get_last (ags_transcript_get_executions (self->transcript));
    }
}

void
ags_conversation_command (AgsConversation *self, AgsExecution *execution, AgsCommand command)
{
  if (ags_conversation_can (self, execution, command))
    ags_controls_command (self->controls, execution, command);
}

gboolean
ags_conversation_is_commanding (AgsConversation *self)
{
  return ags_controls_is_commanding (self->controls);
}

void
ags_conversation_rename_async (AgsConversation *self, const char *title,
                               GAsyncReadyCallback callback, gpointer user_data)
{
  GTask *task = g_task_new (self, NULL, callback, user_data);
  AgsTopic topic = ags_topic_of (self->session);

  g_task_set_source_tag (task, ags_conversation_rename_async);
  g_task_set_task_data (task, g_strdup (title), g_free);
  ags_backend_rename_async (ags_supervisor_get_backend (self->supervisor), &topic, title,
                            self->cancellable, renamed, task);
}

gboolean
ags_conversation_rename_finish (AgsConversation *self, GAsyncResult *result, GError **error)
{
  g_return_val_if_fail (g_task_is_valid (result, self), FALSE);

  return g_task_propagate_boolean (G_TASK (result), error);
}
