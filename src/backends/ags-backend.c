/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/ags-backend.h"

#include "model/ags-util.h"

typedef struct
{
  AgsHttp *http;
} AgsBackendPrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (AgsBackend, ags_backend, G_TYPE_OBJECT)

static GTask *
new_task (AgsBackend *self, GCancellable *cancellable, GAsyncReadyCallback callback,
          gpointer user_data, const char *name)
{
  GTask *task = g_task_new (self, cancellable, callback, user_data);

  g_task_set_name (task, name);
  return task;
}

#define NEW_TASK() new_task (self, cancellable, callback, user_data, G_STRFUNC)

static gpointer
finish_pointer (AgsBackend *self, GAsyncResult *result, GError **error)
{
  g_return_val_if_fail (g_task_is_valid (result, self), NULL);

  return g_task_propagate_pointer (G_TASK (result), error);
}

static void
ags_backend_finalize (GObject *object)
{
  AgsBackendPrivate *priv = ags_backend_get_instance_private (AGS_BACKEND (object));

  g_clear_object (&priv->http);

  G_OBJECT_CLASS (ags_backend_parent_class)->finalize (object);
}

static void
ags_backend_class_init (AgsBackendClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_backend_finalize;
}

static void
ags_backend_init (AgsBackend *self)
{
}

AgsTopic
ags_topic_copy (const AgsTopic *topic)
{
  return (AgsTopic){ g_strdup (topic->id), g_strdup (topic->folder), topic->is_workflow,
                     g_strdup (topic->cursor) };
}

void
ags_topic_clear (AgsTopic *topic)
{
  g_free ((char *) topic->id);
  g_free ((char *) topic->folder);
  g_free ((char *) topic->cursor);
  *topic = (AgsTopic){ 0 };
}

void
ags_setup_free (AgsSetup *setup)
{
  g_free (setup->model);
  g_free (setup->provider);
  g_free (setup->exceptions);
  g_clear_pointer (&setup->options, g_variant_unref);
  g_clear_pointer (&setup->commands, g_variant_unref);
  g_free (setup);
}

void
ags_link_clear (AgsLink *link)
{
  g_clear_pointer (&link->base_url, g_free);
  g_clear_pointer (&link->session_id, g_free);
  g_clear_pointer (&link->secret, g_free);
}

AgsBackend *
ags_backend_new (const AgsBackendClass *klass, const char *base_url)
{
  AgsBackend *self = g_object_new (G_TYPE_FROM_CLASS (klass), NULL);
  AgsBackendPrivate *priv = ags_backend_get_instance_private (self);

  priv->http = ags_http_new (base_url);
  return self;
}

AgsHttp *
ags_backend_get_http (AgsBackend *self)
{
  AgsBackendPrivate *priv = ags_backend_get_instance_private (self);

  return priv->http;
}

void
ags_backend_set_secret (AgsBackend *self, const char *secret)
{
  g_autofree char *header =
      ags_is_empty (secret) ? NULL : AGS_BACKEND_GET_CLASS (self)->authorize (secret);

  ags_http_set_authorization (ags_backend_get_http (self), header);
}

char *
ags_backend_new_session_id (AgsBackend *self)
{
  return AGS_BACKEND_GET_CLASS (self)->new_session_id ();
}

char *
ags_backend_new_prompt_id (AgsBackend *self)
{
  return AGS_BACKEND_GET_CLASS (self)->new_prompt_id ();
}

AgsStream *
ags_backend_open_stream (AgsBackend *self, const AgsTopic *topic, const char *cursor)
{
  return AGS_BACKEND_GET_CLASS (self)->open_stream (self, topic, cursor);
}

void
ags_backend_ping_async (AgsBackend *self, GCancellable *cancellable, GAsyncReadyCallback callback,
                        gpointer user_data)
{
  AGS_BACKEND_GET_CLASS (self)->ping (self, NEW_TASK ());
}

void
ags_backend_create_session_async (AgsBackend *self, const AgsTopic *topic,
                                  GCancellable *cancellable, GAsyncReadyCallback callback,
                                  gpointer user_data)
{
  AGS_BACKEND_GET_CLASS (self)->create_session (self, topic, NEW_TASK ());
}

void
ags_backend_stop_async (AgsBackend *self, const AgsTopic *topic, const char *execution_id,
                        GCancellable *cancellable, GAsyncReadyCallback callback, gpointer user_data)
{
  AGS_BACKEND_GET_CLASS (self)->stop (self, topic, execution_id, NEW_TASK ());
}

void
ags_backend_answer_async (AgsBackend *self, const AgsTopic *topic, const AgsAnswer *answer,
                          GCancellable *cancellable, GAsyncReadyCallback callback,
                          gpointer user_data)
{
  AGS_BACKEND_GET_CLASS (self)->answer (self, topic, answer, NEW_TASK ());
}

void
ags_backend_command_async (AgsBackend *self, const AgsTopic *topic, const char *execution_id,
                           AgsCommand command, GCancellable *cancellable,
                           GAsyncReadyCallback callback, gpointer user_data)
{
  AGS_BACKEND_GET_CLASS (self)->command (self, topic, execution_id, command, NEW_TASK ());
}

void
ags_backend_set_asking_async (AgsBackend *self, const AgsTopic *topic, const char *value,
                              GCancellable *cancellable, GAsyncReadyCallback callback,
                              gpointer user_data)
{
  AGS_BACKEND_GET_CLASS (self)->set_asking (self, topic, value, NEW_TASK ());
}

void
ags_backend_rename_async (AgsBackend *self, const AgsTopic *topic, const char *title,
                          GCancellable *cancellable, GAsyncReadyCallback callback,
                          gpointer user_data)
{
  AGS_BACKEND_GET_CLASS (self)->rename (self, topic, title, NEW_TASK ());
}

gboolean
ags_backend_finish (AgsBackend *self, GAsyncResult *result, GError **error)
{
  g_return_val_if_fail (g_task_is_valid (result, self), FALSE);

  return g_task_propagate_boolean (G_TASK (result), error);
}

void
ags_backend_pair_async (AgsBackend *self, const char *code, GCancellable *cancellable,
                        GAsyncReadyCallback callback, gpointer user_data)
{
  AGS_BACKEND_GET_CLASS (self)->pair (self, code, NEW_TASK ());
}

char *
ags_backend_pair_finish (AgsBackend *self, GAsyncResult *result, GError **error)
{
  return finish_pointer (self, result, error);
}

void
ags_backend_fetch_async (AgsBackend *self, const AgsTopic *topic, const char *older,
                         GCancellable *cancellable, GAsyncReadyCallback callback,
                         gpointer user_data)
{
  AGS_BACKEND_GET_CLASS (self)->fetch (self, topic, older, NEW_TASK ());
}

AgsBatch *
ags_backend_fetch_finish (AgsBackend *self, GAsyncResult *result, GError **error)
{
  return finish_pointer (self, result, error);
}

void
ags_backend_list_folders_async (AgsBackend *self, GCancellable *cancellable,
                                GAsyncReadyCallback callback, gpointer user_data)
{
  AGS_BACKEND_GET_CLASS (self)->list_folders (self, NEW_TASK ());
}

GStrv
ags_backend_list_folders_finish (AgsBackend *self, GAsyncResult *result, GError **error)
{
  return finish_pointer (self, result, error);
}

void
ags_backend_check_folder_async (AgsBackend *self, const char *folder, GCancellable *cancellable,
                                GAsyncReadyCallback callback, gpointer user_data)
{
  AGS_BACKEND_GET_CLASS (self)->check_folder (self, folder, NEW_TASK ());
}

char *
ags_backend_check_folder_finish (AgsBackend *self, GAsyncResult *result, GError **error)
{
  return finish_pointer (self, result, error);
}

void
ags_backend_describe_async (AgsBackend *self, const AgsTopic *topic, GCancellable *cancellable,
                            GAsyncReadyCallback callback, gpointer user_data)
{
  AGS_BACKEND_GET_CLASS (self)->describe (self, topic, NEW_TASK ());
}

AgsSetup *
ags_backend_describe_finish (AgsBackend *self, GAsyncResult *result, GError **error)
{
  return finish_pointer (self, result, error);
}

void
ags_backend_send_async (AgsBackend *self, const AgsTopic *topic, const AgsPromptRecord *prompt,
                        GCancellable *cancellable, GAsyncReadyCallback callback, gpointer user_data)
{
  AGS_BACKEND_GET_CLASS (self)->send (self, topic, prompt, NEW_TASK ());
}

char *
ags_backend_send_finish (AgsBackend *self, GAsyncResult *result, GError **error)
{
  return finish_pointer (self, result, error);
}

void
ags_backend_find_prompt_async (AgsBackend *self, const AgsTopic *topic,
                               const AgsPromptRecord *prompt, GCancellable *cancellable,
                               GAsyncReadyCallback callback, gpointer user_data)
{
  AGS_BACKEND_GET_CLASS (self)->find_prompt (self, topic, prompt, NEW_TASK ());
}

gboolean
ags_backend_find_prompt_finish (AgsBackend *self, GAsyncResult *result, AgsArrival *arrival,
                                GError **error)
{
  gssize value;

  g_return_val_if_fail (g_task_is_valid (result, self), FALSE);

  value = g_task_propagate_int (G_TASK (result), error);
  *arrival = value < 0 ? AGS_ARRIVAL_UNKNOWN : (AgsArrival) value;
  return value >= 0;
}

void
ags_backend_archive_async (AgsBackend *self, const AgsTopic *topic, gboolean archived,
                           GCancellable *cancellable, GAsyncReadyCallback callback,
                           gpointer user_data)
{
  AGS_BACKEND_GET_CLASS (self)->archive (self, topic, archived, NEW_TASK ());
}

void
ags_backend_settle_async (AgsBackend *self, const AgsTopic *topic, gboolean settled,
                          GCancellable *cancellable, GAsyncReadyCallback callback,
                          gpointer user_data)
{
  AGS_BACKEND_GET_CLASS (self)->settle (self, topic, settled, NEW_TASK ());
}

void
ags_backend_remove_async (AgsBackend *self, const AgsTopic *topic, GCancellable *cancellable,
                          GAsyncReadyCallback callback, gpointer user_data)
{
  AGS_BACKEND_GET_CLASS (self)->remove (self, topic, NEW_TASK ());
}

void
ags_backend_fork_async (AgsBackend *self, const AgsTopic *topic, const char *execution_id,
                        GCancellable *cancellable, GAsyncReadyCallback callback, gpointer user_data)
{
  AGS_BACKEND_GET_CLASS (self)->fork (self, topic, execution_id, NEW_TASK ());
}

char *
ags_backend_fork_finish (AgsBackend *self, GAsyncResult *result, GError **error)
{
  return finish_pointer (self, result, error);
}

void
ags_backend_peek_async (AgsBackend *self, const char *path, GCancellable *cancellable,
                        GAsyncReadyCallback callback, gpointer user_data)
{
  AGS_BACKEND_GET_CLASS (self)->peek (self, path, NEW_TASK ());
}

char *
ags_backend_peek_finish (AgsBackend *self, GAsyncResult *result, GError **error)
{
  g_return_val_if_fail (g_task_is_valid (result, self), NULL);

  return g_task_propagate_pointer (G_TASK (result), error);
}

void
ags_backend_plan_revert_async (AgsBackend *self, const AgsTopic *topic, const char *execution_id,
                               GCancellable *cancellable, GAsyncReadyCallback callback,
                               gpointer user_data)
{
  AGS_BACKEND_GET_CLASS (self)->plan_revert (self, topic, execution_id, NEW_TASK ());
}

AgsRevertPlan *
ags_backend_plan_revert_finish (AgsBackend *self, GAsyncResult *result, GError **error)
{
  g_return_val_if_fail (g_task_is_valid (result, self), NULL);

  return g_task_propagate_pointer (G_TASK (result), error);
}

void
ags_backend_undo_revert_async (AgsBackend *self, const AgsTopic *topic, const char *execution_id,
                               GCancellable *cancellable, GAsyncReadyCallback callback,
                               gpointer user_data)
{
  AGS_BACKEND_GET_CLASS (self)->undo_revert (self, topic, execution_id, NEW_TASK ());
}

void
ags_backend_revert_async (AgsBackend *self, const AgsTopic *topic, const char *execution_id,
                          AgsRevertReach reach, GCancellable *cancellable,
                          GAsyncReadyCallback callback, gpointer user_data)
{
  AGS_BACKEND_GET_CLASS (self)->revert (self, topic, execution_id, reach, NEW_TASK ());
}

void
ags_backend_compact_async (AgsBackend *self, const AgsTopic *topic, GCancellable *cancellable,
                           GAsyncReadyCallback callback, gpointer user_data)
{
  AGS_BACKEND_GET_CLASS (self)->compact (self, topic, NEW_TASK ());
}

void
ags_backend_find_files_async (AgsBackend *self, const AgsTopic *topic, const char *query,
                              GCancellable *cancellable, GAsyncReadyCallback callback,
                              gpointer user_data)
{
  AGS_BACKEND_GET_CLASS (self)->find_files (self, topic, query, NEW_TASK ());
}

GStrv
ags_backend_find_files_finish (AgsBackend *self, GAsyncResult *result, GError **error)
{
  return finish_pointer (self, result, error);
}

void
ags_backend_list_changes_async (AgsBackend *self, const AgsTopic *topic, const char *execution_id,
                                GCancellable *cancellable, GAsyncReadyCallback callback,
                                gpointer user_data)
{
  AGS_BACKEND_GET_CLASS (self)->list_changes (self, topic, execution_id, NEW_TASK ());
}

char *
ags_backend_list_changes_finish (AgsBackend *self, GAsyncResult *result, GError **error)
{
  return finish_pointer (self, result, error);
}

void
ags_backend_measure_async (AgsBackend *self, const AgsTopic *topic, GCancellable *cancellable,
                           GAsyncReadyCallback callback, gpointer user_data)
{
  AGS_BACKEND_GET_CLASS (self)->measure (self, topic, NEW_TASK ());
}

AgsUsage *
ags_backend_measure_finish (AgsBackend *self, GAsyncResult *result, GError **error)
{
  return finish_pointer (self, result, error);
}
