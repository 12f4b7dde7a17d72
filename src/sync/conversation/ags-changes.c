/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "sync/conversation/ags-changes.h"

#include <glib/gi18n.h>

#include "net/ags-error.h"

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
ags_changes_list_async (AgsConversation *conversation, const char *execution_id,
                        GCancellable *cancellable, GAsyncReadyCallback callback, gpointer user_data)
{
  g_autoptr (GTask) task = g_task_new (conversation, cancellable, callback, user_data);
  AgsSupervisor *supervisor = ags_conversation_get_supervisor (conversation);
  AgsKeyedList *turns = ags_history_get_turns (ags_conversation_get_history (conversation));
  AgsTopic topic = ags_topic_of (ags_conversation_get_session (conversation));

  g_task_set_source_tag (task, ags_changes_list_async);

  if (!ags_conversation_offers (conversation, AGS_CAN_LIST_CHANGES))
    g_task_return_new_error (task, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED, "%s",
                             _ ("This server does not list changes"));
  /* A session with no turn may not be on the server yet. */
  else if (ags_conversation_is_loaded (conversation) && ags_keyed_list_get_size (turns) == 0)
    g_task_return_pointer (task, g_strdup (""), g_free);
  else if (!ags_supervisor_is_connected (supervisor))
    g_task_return_new_error (task, G_IO_ERROR, G_IO_ERROR_NOT_CONNECTED, "%s",
                             _ ("The server cannot be reached"));
  else
    ags_backend_list_changes_async (ags_supervisor_get_backend (supervisor), &topic, execution_id,
                                    cancellable, listed, g_steal_pointer (&task));
}

char *
ags_changes_list_finish (AgsConversation *conversation, GAsyncResult *result, GError **error)
{
  g_return_val_if_fail (g_task_is_valid (result, conversation), NULL);

  return g_task_propagate_pointer (G_TASK (result), error);
}
