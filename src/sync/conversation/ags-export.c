/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "sync/conversation/ags-export.h"

#include "sync/conversation/ags-whole-history.h"

typedef struct
{
  AgsFormat format;
  AgsDocument *document;
  GStrv secrets;
} Export;

static void
free_export (gpointer data)
{
  Export *export = data;

  g_clear_pointer (&export->document, ags_document_free);
  g_strfreev (export->secrets);
  g_free (export);
}

static void
write_in_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Export *export = data;

  ags_document_conceal (export->document, (const char *const *) export->secrets);
  g_task_return_pointer (task,
                         export->format == AGS_FORMAT_JSON
                             ? ags_document_to_json (export->document)
                             : ags_document_to_markdown (export->document),
                         g_free);
}

static void
written (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;

  g_task_return_pointer (task, g_task_propagate_pointer (G_TASK (result), NULL), g_free);
}

static void
loaded (GObject *source, GAsyncResult *result, gpointer task)
{
  AgsConversation *conversation = AGS_CONVERSATION (source);
  AgsBackend *backend = ags_supervisor_get_backend (ags_conversation_get_supervisor (conversation));
  Export *export = g_task_get_task_data (task);
  /* With no source, as the thread may be the last to let go of it. */
  g_autoptr (GTask) writing = g_task_new (NULL, NULL, written, task);
  g_autoptr (GError) error = NULL;

  ags_whole_history_load_finish (conversation, result, &error);
  export->document = ags_document_new (
      ags_conversation_get_server (conversation), ags_conversation_get_session (conversation),
      ags_conversation_get_transcript (conversation), error ? error->message : NULL);
  export->secrets = ags_backend_dup_secrets (backend);
  g_task_set_task_data (writing, export, NULL);
  g_task_run_in_thread (writing, write_in_thread);
}

void
ags_document_export_async (AgsConversation *conversation, AgsFormat format,
                           GAsyncReadyCallback callback, gpointer user_data)
{
  GTask *task = g_task_new (conversation, NULL, callback, user_data);
  Export *export = g_new0 (Export, 1);

  export->format = format;
  g_task_set_source_tag (task, ags_document_export_async);
  g_task_set_task_data (task, export, free_export);
  ags_whole_history_load_async (conversation, NULL, loaded, task);
}

char *
ags_document_export_finish (AgsConversation *conversation, GAsyncResult *result, char **problem)
{
  Export *export;

  g_return_val_if_fail (g_task_is_valid (result, conversation), NULL);

  export = g_task_get_task_data (G_TASK (result));
  *problem = g_strdup (export->document->problem);
  return g_task_propagate_pointer (G_TASK (result), NULL);
}
