/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "sync/conversation/ags-conversation-changes.h"

#include <glib/gi18n.h>

#include "net/ags-error.h"
#include "sync/conversation/ags-conversation-private.h"

static void
listed (GObject *backend, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  g_autoptr (GError) error = NULL;
  char *diff = ags_backend_list_changes_finish (AGS_BACKEND (backend), result, &error);

  if (g_error_matches (error, AGS_ERROR, AGS_ERROR_UNSUPPORTED))
    g_task_return_new_error (task, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED, "%s", error->message);
  else if (error != NULL)
    g_task_return_error (task, g_steal_pointer (&error));
  else
    g_task_return_pointer (task, diff ?: g_strdup (""), g_free);
}

void
ags_conversation_list_changes_async (AgsConversation *self, const char *execution_id,
                                     GCancellable *cancellable, GAsyncReadyCallback callback,
                                     gpointer user_data)
{
  g_autoptr (GTask) task = g_task_new (self, cancellable, callback, user_data);
  AgsTopic topic = ags_topic_of (self->session);

  g_task_set_source_tag (task, ags_conversation_list_changes_async);

  if (!ags_conversation_offers (self, AGS_CAN_LIST_CHANGES))
    g_task_return_new_error (task, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED, "%s",
                             _ ("This server does not list changes"));
  /* A session with no turn may not be on the server yet. */
  else if (ags_conversation_is_loaded (self)
           && ags_keyed_list_get_size (ags_transcript_get_executions (self->transcript)) == 0)
    g_task_return_pointer (task, g_strdup (""), g_free);
  else if (!ags_supervisor_is_connected (self->supervisor))
    g_task_return_new_error (task, G_IO_ERROR, G_IO_ERROR_NOT_CONNECTED, "%s",
                             _ ("The server cannot be reached"));
  else
    ags_backend_list_changes_async (ags_supervisor_get_backend (self->supervisor), &topic,
                                    execution_id, cancellable, listed, g_steal_pointer (&task));
}

char *
ags_conversation_list_changes_finish (AgsConversation *self, GAsyncResult *result, GError **error)
{
  g_return_val_if_fail (g_task_is_valid (result, self), NULL);

  return g_task_propagate_pointer (G_TASK (result), error);
}
