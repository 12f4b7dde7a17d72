/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "sync/sessions/ags-revert.h"

#include <glib/gi18n.h>

#include "base/ags-fiber.h"
#include "net/ags-error.h"
#include "workspace/ags-rewrite.h"

#define RETRY_MS 250

/* On the session, since its conversation may be let go while Undo is still offered. */
#define REWRITE_KEY "ags-last-revert"
#define MESSAGES_ARE_BACK_KEY "ags-messages-are-back"

static AgsBackend *
get_backend (AgsConversation *conversation)
{
  return ags_supervisor_get_backend (ags_conversation_get_supervisor (conversation));
}

/* NULL if it is the agent that has to restore the files; @error is then set if it cannot. */
static AgsCheckout *
choose_checkout (AgsConversation *conversation, const char *execution_id, GError **error)
{
  AgsWorkplace *workplace = ags_conversation_get_workplace (conversation);
  AgsCheckout *checkout = ags_workplace_locate (workplace);

  ags_checkpoints_catch_up (ags_conversation_get_checkpoints (conversation));
  if (checkout == NULL && ags_error_is_of_link (ags_workplace_get_problem (workplace)))
    g_propagate_error (error, g_error_copy (ags_workplace_get_problem (workplace)));
  else if (ags_conversation_is_busy (conversation) && checkout != NULL)
    g_set_error_literal (error, AGS_ERROR, AGS_ERROR_REFUSED,
                         _ ("The session is at work. Stop it first."));
  else if (ags_checkpoints_cover (ags_conversation_get_checkpoints (conversation), execution_id,
                                  TRUE))
    return checkout;
  else if (!ags_conversation_offers (conversation, AGS_CAN_REVERT))
    g_set_error_literal (error, AGS_ERROR, AGS_ERROR_REFUSED,
                         _ ("There is no checkpoint from before this message."));
  return NULL;
}

/* Nobody is offered Undo for a revert that failed, so this outwaits a lost link. */
static void
put_files_back (AgsRewrite *rewrite, AgsHost *host)
{
  g_autoptr (GError) error = NULL;

  while (!ags_rewrite_undo (rewrite, &error) && ags_error_is_of_link (error)
         && ags_fiber_sleep (RETRY_MS, NULL) && ags_host_await_link (host, NULL))
    g_clear_error (&error);
}

AgsRevertPlan *
ags_revert_plan (AgsConversation *conversation, const char *execution_id, GError **error)
{
  AgsSession *session = ags_conversation_get_session (conversation);
  AgsCheckout *checkout = choose_checkout (conversation, execution_id, error);
  AgsTopic topic = ags_topic_of (session);
  AgsRevertPlan *plan;

  if (*error != NULL)
    return NULL;

  plan = checkout != NULL
             ? ags_rewrite_plan_revert (checkout, session, execution_id, error)
             : ags_backend_plan_revert (get_backend (conversation), &topic, execution_id, error);
  if (plan != NULL)
    {
      plan->keeps_messages = !ags_conversation_offers (conversation, AGS_CAN_REVERT);
      plan->can_restore_messages = ags_conversation_offers (conversation, AGS_CAN_UNDO_REVERT);
    }
  return plan;
}

gboolean
ags_revert_carry_out (AgsConversation *conversation, const char *execution_id,
                      const AgsRevertChoice *choice, GError **error)
{
  AgsSession *session = ags_conversation_get_session (conversation);
  AgsCheckout *checkout = choose_checkout (conversation, execution_id, error);
  g_autoptr (AgsRewrite) rewrite = NULL;
  AgsTopic topic;

  /* The files go first, since an agent that can undo its revert remembers how it found them. */
  if (checkout != NULL)
    rewrite = ags_rewrite_revert (checkout, session, execution_id, choice, error);
  if (*error != NULL)
    return FALSE;

  topic = ags_topic_of (session);
  if (ags_conversation_offers (conversation, AGS_CAN_REVERT)
      && !ags_backend_revert (get_backend (conversation), &topic, execution_id,
                              rewrite != NULL ? AGS_REVERT_NO_FILES : choice->reach, error))
    {
      if (rewrite != NULL)
        put_files_back (rewrite, ags_checkout_get_git (checkout)->host);
      return FALSE;
    }

  g_object_set_data_full (G_OBJECT (session), REWRITE_KEY, rewrite,
                          rewrite != NULL ? (GDestroyNotify) ags_rewrite_unref : NULL);
  g_object_set_data (G_OBJECT (session), MESSAGES_ARE_BACK_KEY, NULL);
  rewrite = NULL;
  return TRUE;
}

gboolean
ags_revert_undo (AgsConversation *conversation, const char *execution_id, GError **error)
{
  AgsSession *session = ags_conversation_get_session (conversation);
  g_autoptr (AgsRewrite) rewrite = g_object_steal_data (G_OBJECT (session), REWRITE_KEY);
  AgsTopic topic = ags_topic_of (session);
  g_autoptr (GError) failure = NULL;

  if (ags_conversation_offers (conversation, AGS_CAN_UNDO_REVERT)
      && g_object_get_data (G_OBJECT (session), MESSAGES_ARE_BACK_KEY) == NULL
      && ags_backend_undo_revert (get_backend (conversation), &topic, execution_id, &failure))
    g_object_set_data (G_OBJECT (session), MESSAGES_ARE_BACK_KEY, session);
  if (rewrite != NULL && !ags_rewrite_undo (rewrite, error))
    {
      /* For when what is in its way has gone. */
      g_object_set_data_full (G_OBJECT (session), REWRITE_KEY, g_steal_pointer (&rewrite),
                              (GDestroyNotify) ags_rewrite_unref);
      return FALSE;
    }
  if (failure == NULL)
    return TRUE;

  if (rewrite != NULL)
    g_set_error_literal (
        error, failure->domain, failure->code,
        _ ("The files are back, but the agent could not bring back the messages."));
  else
    g_propagate_error (error, g_steal_pointer (&failure));
  return FALSE;
}
