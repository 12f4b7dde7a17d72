/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ags-fake-changes.h"

#include "../ags-fake-conversation.h"

void
ags_fake_changes_set (AgsConversation *conversation, const char *diff, GIOErrorEnum code)
{
  g_object_set_data_full (G_OBJECT (conversation), "diff", g_strdup (diff), g_free);
  g_object_set_data (G_OBJECT (conversation), "code", GINT_TO_POINTER (code));
}

void
ags_changes_list_async (AgsConversation *self, const char *execution_id, GCancellable *cancellable,
                        GAsyncReadyCallback callback, gpointer user_data)
{
  g_autoptr (GTask) task = g_task_new (self, cancellable, callback, user_data);
  const char *diff = g_object_get_data (G_OBJECT (self), "diff");
  int code = GPOINTER_TO_INT (g_object_get_data (G_OBJECT (self), "code"));

  g_string_append_printf (self->calls, "changes %s\n", execution_id ?: "session");
  if (diff != NULL)
    g_task_return_pointer (task, g_strdup (diff), g_free);
  else
    g_task_return_new_error (task, G_IO_ERROR, code ?: G_IO_ERROR_NOT_SUPPORTED, "<Refused>");
}

char *
ags_changes_list_finish (AgsConversation *self, GAsyncResult *result, GError **error)
{
  return g_task_propagate_pointer (G_TASK (result), error);
}
