/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "sync/conversation/ags-changes.h"

#include <glib/gi18n.h>

#include "diff/ags-comment-message.h"
#include "net/ags-error.h"

static gpointer
list_changes (gpointer conversation, gpointer execution_id, GError **error)
{
  AgsSupervisor *supervisor = ags_conversation_get_supervisor (conversation);
  AgsKeyedList *turns = ags_history_get_turns (ags_conversation_get_history (conversation));
  AgsTopic topic = ags_topic_of (ags_conversation_get_session (conversation));
  g_autoptr (GError) failure = NULL;
  char *diff = NULL;

  if (!ags_conversation_offers (conversation, AGS_CAN_LIST_CHANGES))
    g_set_error_literal (&failure, AGS_ERROR, AGS_ERROR_UNSUPPORTED,
                         _ ("This agent does not list changes"));
  /* A session with no turn may not be on the server yet. */
  else if (ags_conversation_is_loaded (conversation) && ags_keyed_list_get_size (turns) == 0)
    return g_strdup ("");
  else if (!ags_supervisor_is_connected (supervisor))
    g_set_error_literal (&failure, G_IO_ERROR, G_IO_ERROR_NOT_CONNECTED,
                         _ ("The agent cannot be reached"));
  else
    diff = ags_backend_list_changes (ags_supervisor_get_backend (supervisor), &topic, execution_id,
                                     &failure);

  if (failure == NULL)
    return diff ?: g_strdup ("");

  if (g_error_matches (failure, AGS_ERROR, AGS_ERROR_UNSUPPORTED))
    g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED, failure->message);
  else
    g_propagate_error (error, g_steal_pointer (&failure));
  return NULL;
}

void
ags_changes_list_async (AgsConversation *conversation, const char *execution_id,
                        GCancellable *cancellable, GAsyncReadyCallback callback, gpointer user_data)
{
  ags_fiber_run_async (conversation, list_changes, execution_id, g_free, cancellable, callback,
                       user_data);
}

char *
ags_changes_list_finish (AgsConversation *conversation, GAsyncResult *result, GError **error)
{
  return ags_fiber_run_finish (conversation, result, error);
}

gboolean
ags_changes_send_comments (AgsConversation *conversation, GError **error)
{
  AgsReviewNotes *notes = ags_conversation_get_notes (conversation);
  g_autoptr (GPtrArray) comments = g_ptr_array_copy (ags_review_notes_get_comments (notes),
                                                     (GCopyFunc) (GCallback) ags_comment_ref, NULL);
  g_autofree char *text = ags_comments_format (comments);
  g_autoptr (GVariant) all = ags_review_notes_serialize (notes);
  g_autoptr (AgsReviewNotes) rest = ags_review_notes_new ();
  g_autoptr (GVariant) left = NULL;
  AgsWrite *write;

  if (!ags_conversation_check_length (text, error))
    return FALSE;

  /* They leave the notes as the prompt enters the outbox, so a crash leaves them in one place. */
  ags_review_notes_restore (rest, all);
  g_ptr_array_set_size (ags_review_notes_get_comments (rest), 0);
  left = ags_review_notes_serialize (rest);
  write = ags_write_new ();
  ags_write_notes (write, ags_conversation_get_session (conversation), left);
  if (!ags_conversation_say (conversation, text, write, error))
    return FALSE;

  for (guint i = 0; i < comments->len; i++)
    ags_review_notes_replace_comment (notes, comments->pdata[i], NULL);
  return TRUE;
}
