/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "sync/conversation/ags-export.h"

#include "sync/conversation/ags-whole-history.h"

typedef struct
{
  AgsFormat format;
  AgsDocument *document;
  GStrv secrets;
  char *text;
} Export;

static void
free_export (gpointer data)
{
  Export *export = data;

  ags_document_free (export->document);
  g_strfreev (export->secrets);
  g_free (export->text);
  g_free (export);
}

static gpointer
write_document (gpointer data)
{
  Export *export = data;

  return ags_document_write (export->document, export->format,
                             (const char *const *) export->secrets);
}

static gpointer
run_export (gpointer conversation, gpointer format, GError **error)
{
  AgsSupervisor *supervisor = ags_conversation_get_supervisor (conversation);
  Export *export = g_new0 (Export, 1);
  g_autoptr (GError) problem = NULL;

  export->format = *(AgsFormat *) format;
  ags_whole_history_load_finish (conversation,
                                 AGS_AWAIT (ags_whole_history_load_async, conversation), &problem);
  export->document = ags_document_new (
      ags_conversation_get_server (conversation), ags_conversation_get_session (conversation),
      ags_conversation_get_transcript (conversation), problem ? problem->message : NULL);
  export->secrets = ags_backend_dup_secrets (ags_supervisor_get_backend (supervisor));
  export->text = ags_fiber_run_in_thread (write_document, export);
  return export;
}

void
ags_document_export_async (AgsConversation *conversation, AgsFormat format,
                           GAsyncReadyCallback callback, gpointer user_data)
{
  ags_fiber_run_async (conversation, run_export, &format, free_export, NULL, callback, user_data);
}

char *
ags_document_export_finish (AgsConversation *conversation, GAsyncResult *result, char **problem)
{
  Export *export = ags_fiber_run_finish (conversation, result, NULL);
  char *text = g_steal_pointer (&export->text);

  *problem = g_strdup (export->document->problem);
  free_export (export);
  return text;
}
