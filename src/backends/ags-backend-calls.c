/* SPDX-License-Identifier: GPL-3.0-or-later */

/* From the asynchronous calls that sync/ makes to the fibers in which a backend's methods run. */

#include "config.h"

#include "backends/ags-backend.h"

typedef enum
{
  PING,
  PAIR,
  FETCH,
  LIST_FOLDERS,
  CHECK_FOLDER,
  DESCRIBE,
  CREATE_SESSION,
  SEND,
  FIND_PROMPT,
  STOP,
  ANSWER,
  RENAME,
  COMMAND,
  PEEK,
  SET_ASKING,
  ARCHIVE,
  SETTLE,
  REMOVE,
  FORK,
  PLAN_REVERT,
  REVERT,
  UNDO_REVERT,
  COMPACT,
  FIND_FILES,
  LIST_CHANGES,
  MEASURE,
} Method;

/* The arguments of any method. */
typedef struct
{
  Method method;
  const AgsTopic *topic;
  const char *text;
  int number;
  AgsPromptRecord prompt;
  AgsAnswer answer;
  GTask *task;
} Call;

typedef struct
{
  gpointer value;
  GDestroyNotify free_value;
} Outcome;

static Outcome
plain (gboolean succeeded)
{
  return (Outcome){ GINT_TO_POINTER (succeeded) };
}

static Outcome
boxed (gboolean succeeded, gconstpointer value, gsize size)
{
  return (Outcome){ succeeded ? g_memdup2 (value, size) : NULL, g_free };
}

static Outcome
perform (AgsBackend *self, const Call *call, GError **error)
{
  AgsBackendClass *klass = AGS_BACKEND_GET_CLASS (self);
  AgsArrival arrival = AGS_ARRIVAL_UNKNOWN;
  AgsUsage usage = { 0 };

  switch (call->method)
    {
    case PING:
      return plain (klass->ping (self, error));
    case PAIR:
      return (Outcome){ klass->pair (self, call->text, error), g_free };
    case FETCH:
      return (Outcome){ klass->fetch (self, call->topic, call->text, error),
                        (GDestroyNotify) ags_batch_unref };
    case LIST_FOLDERS:
      return (Outcome){ klass->list_folders (self, error), (GDestroyNotify) g_strfreev };
    case CHECK_FOLDER:
      return (Outcome){ klass->check_folder (self, call->text, error), g_free };
    case DESCRIBE:
      return (Outcome){ klass->describe (self, call->topic, error),
                        (GDestroyNotify) ags_setup_free };
    case CREATE_SESSION:
      return (Outcome){ klass->create_session (self, call->topic, error), g_free };
    case SEND:
      return (Outcome){ klass->send (self, call->topic, &call->prompt, error), g_free };
    case FIND_PROMPT:
      return boxed (klass->find_prompt (self, call->topic, &call->prompt, &arrival, error),
                    &arrival, sizeof arrival);
    case STOP:
      return plain (klass->stop (self, call->topic, call->text, error));
    case ANSWER:
      return plain (klass->answer (self, call->topic, &call->answer, error));
    case RENAME:
      return plain (klass->rename (self, call->topic, call->text, error));
    case COMMAND:
      return plain (klass->command (self, call->topic, call->text, call->number, error));
    case PEEK:
      return (Outcome){ klass->peek (self, call->text, error), g_free };
    case SET_ASKING:
      return plain (klass->set_asking (self, call->topic, call->text, error));
    case ARCHIVE:
      return plain (klass->archive (self, call->topic, call->number, error));
    case SETTLE:
      return plain (klass->settle (self, call->topic, call->number, error));
    case REMOVE:
      return plain (klass->remove (self, call->topic, error));
    case FORK:
      return (Outcome){ klass->fork (self, call->topic, call->text, error), g_free };
    case PLAN_REVERT:
      return (Outcome){ klass->plan_revert (self, call->topic, call->text, error),
                        (GDestroyNotify) ags_revert_plan_free };
    case REVERT:
      return plain (klass->revert (self, call->topic, call->text, call->number, error));
    case UNDO_REVERT:
      return plain (klass->undo_revert (self, call->topic, call->text, error));
    case COMPACT:
      return plain (klass->compact (self, call->topic, error));
    case FIND_FILES:
      return (Outcome){ klass->find_files (self, call->topic, call->text, error),
                        (GDestroyNotify) g_strfreev };
    case LIST_CHANGES:
      return (Outcome){ klass->list_changes (self, call->topic, call->text, error), g_free };
    case MEASURE:
      return boxed (klass->measure (self, call->topic, &usage, error), &usage, sizeof usage);
    }

  g_assert_not_reached ();
}

static void
keep_string (GStringChunk *strings, const char **string)
{
  if (*string != NULL)
    *string = g_string_chunk_insert (strings, *string);
}

static GVariant *
keep_variant (GVariant *variant)
{
  return variant != NULL ? g_variant_ref (variant) : NULL;
}

/* The caller's arguments last until the first wait. */
static void
run_call (gpointer data)
{
  Call call = *(Call *) data;
  g_autoptr (GTask) task = call.task;
  g_autoptr (GStringChunk) strings = g_string_chunk_new (256);
  G_GNUC_UNUSED g_autoptr (GVariant) options = keep_variant (call.prompt.options);
  G_GNUC_UNUSED g_autoptr (GVariant) attachments = keep_variant (call.prompt.attachments);
  G_GNUC_UNUSED g_autoptr (GVariant) answers = keep_variant (call.answer.answers);
  AgsTopic topic = call.topic != NULL ? *call.topic : (AgsTopic){ 0 };
  const char **borrowed[] = {
    &topic.id,
    &topic.folder,
    &topic.cursor,
    &call.text,
    &call.prompt.id,
    &call.prompt.text,
    &call.prompt.after,
    &call.prompt.receipt,
    &call.answer.request_id,
    &call.answer.choice,
    &call.answer.execution_id,
  };
  GError *error = NULL;
  Outcome outcome;

  for (gsize i = 0; i < G_N_ELEMENTS (borrowed); i++)
    keep_string (strings, borrowed[i]);
  if (call.topic != NULL)
    call.topic = &topic;

  outcome = perform (g_task_get_source_object (task), &call, &error);
  if (error != NULL)
    g_task_return_error (task, error);
  else
    g_task_return_pointer (task, outcome.value, outcome.free_value);
}

static void
start (AgsBackend *self, Call *call, const char *name, GCancellable *cancellable,
       GAsyncReadyCallback callback, gpointer user_data)
{
  call->task = g_task_new (self, cancellable, callback, user_data);
  g_task_set_name (call->task, name);
  ags_fiber_start (cancellable, run_call, call);
}

#define START(...) start (self, &(Call){ __VA_ARGS__ }, G_STRFUNC, cancellable, callback, user_data)

static gpointer
finish (AgsBackend *self, GAsyncResult *result, GError **error)
{
  g_return_val_if_fail (g_task_is_valid (result, self), NULL);

  return g_task_propagate_pointer (G_TASK (result), error);
}

gboolean
ags_backend_finish (AgsBackend *self, GAsyncResult *result, GError **error)
{
  return finish (self, result, error) != NULL;
}

void
ags_backend_ping_async (AgsBackend *self, GCancellable *cancellable, GAsyncReadyCallback callback,
                        gpointer user_data)
{
  START (PING);
}

void
ags_backend_pair_async (AgsBackend *self, const char *code, GCancellable *cancellable,
                        GAsyncReadyCallback callback, gpointer user_data)
{
  START (PAIR, .text = code);
}

char *
ags_backend_pair_finish (AgsBackend *self, GAsyncResult *result, GError **error)
{
  return finish (self, result, error);
}

void
ags_backend_fetch_async (AgsBackend *self, const AgsTopic *topic, const char *older,
                         GCancellable *cancellable, GAsyncReadyCallback callback,
                         gpointer user_data)
{
  START (FETCH, topic, older);
}

AgsBatch *
ags_backend_fetch_finish (AgsBackend *self, GAsyncResult *result, GError **error)
{
  return finish (self, result, error);
}

void
ags_backend_list_folders_async (AgsBackend *self, GCancellable *cancellable,
                                GAsyncReadyCallback callback, gpointer user_data)
{
  START (LIST_FOLDERS);
}

GStrv
ags_backend_list_folders_finish (AgsBackend *self, GAsyncResult *result, GError **error)
{
  return finish (self, result, error);
}

void
ags_backend_check_folder_async (AgsBackend *self, const char *folder, GCancellable *cancellable,
                                GAsyncReadyCallback callback, gpointer user_data)
{
  START (CHECK_FOLDER, .text = folder);
}

char *
ags_backend_check_folder_finish (AgsBackend *self, GAsyncResult *result, GError **error)
{
  return finish (self, result, error);
}

void
ags_backend_describe_async (AgsBackend *self, const AgsTopic *topic, GCancellable *cancellable,
                            GAsyncReadyCallback callback, gpointer user_data)
{
  START (DESCRIBE, topic);
}

AgsSetup *
ags_backend_describe_finish (AgsBackend *self, GAsyncResult *result, GError **error)
{
  return finish (self, result, error);
}

void
ags_backend_create_session_async (AgsBackend *self, const AgsTopic *topic,
                                  GCancellable *cancellable, GAsyncReadyCallback callback,
                                  gpointer user_data)
{
  START (CREATE_SESSION, topic);
}

char *
ags_backend_create_session_finish (AgsBackend *self, GAsyncResult *result, GError **error)
{
  return finish (self, result, error);
}

void
ags_backend_send_async (AgsBackend *self, const AgsTopic *topic, const AgsPromptRecord *prompt,
                        GCancellable *cancellable, GAsyncReadyCallback callback, gpointer user_data)
{
  START (SEND, topic, .prompt = *prompt);
}

char *
ags_backend_send_finish (AgsBackend *self, GAsyncResult *result, GError **error)
{
  return finish (self, result, error);
}

void
ags_backend_find_prompt_async (AgsBackend *self, const AgsTopic *topic,
                               const AgsPromptRecord *prompt, GCancellable *cancellable,
                               GAsyncReadyCallback callback, gpointer user_data)
{
  START (FIND_PROMPT, topic, .prompt = *prompt);
}

gboolean
ags_backend_find_prompt_finish (AgsBackend *self, GAsyncResult *result, AgsArrival *arrival,
                                GError **error)
{
  g_autofree AgsArrival *found = finish (self, result, error);

  *arrival = found != NULL ? *found : AGS_ARRIVAL_UNKNOWN;
  return found != NULL;
}

void
ags_backend_stop_async (AgsBackend *self, const AgsTopic *topic, const char *execution_id,
                        GCancellable *cancellable, GAsyncReadyCallback callback, gpointer user_data)
{
  START (STOP, topic, execution_id);
}

void
ags_backend_answer_async (AgsBackend *self, const AgsTopic *topic, const AgsAnswer *answer,
                          GCancellable *cancellable, GAsyncReadyCallback callback,
                          gpointer user_data)
{
  START (ANSWER, topic, .answer = *answer);
}

void
ags_backend_rename_async (AgsBackend *self, const AgsTopic *topic, const char *title,
                          GCancellable *cancellable, GAsyncReadyCallback callback,
                          gpointer user_data)
{
  START (RENAME, topic, title);
}

void
ags_backend_command_async (AgsBackend *self, const AgsTopic *topic, const char *execution_id,
                           AgsCommand command, GCancellable *cancellable,
                           GAsyncReadyCallback callback, gpointer user_data)
{
  START (COMMAND, topic, execution_id, command);
}

void
ags_backend_peek_async (AgsBackend *self, const char *path, GCancellable *cancellable,
                        GAsyncReadyCallback callback, gpointer user_data)
{
  START (PEEK, .text = path);
}

char *
ags_backend_peek_finish (AgsBackend *self, GAsyncResult *result, GError **error)
{
  return finish (self, result, error);
}

void
ags_backend_set_asking_async (AgsBackend *self, const AgsTopic *topic, const char *value,
                              GCancellable *cancellable, GAsyncReadyCallback callback,
                              gpointer user_data)
{
  START (SET_ASKING, topic, value);
}

void
ags_backend_archive_async (AgsBackend *self, const AgsTopic *topic, gboolean archived,
                           GCancellable *cancellable, GAsyncReadyCallback callback,
                           gpointer user_data)
{
  START (ARCHIVE, topic, .number = archived);
}

void
ags_backend_settle_async (AgsBackend *self, const AgsTopic *topic, gboolean settled,
                          GCancellable *cancellable, GAsyncReadyCallback callback,
                          gpointer user_data)
{
  START (SETTLE, topic, .number = settled);
}

void
ags_backend_remove_async (AgsBackend *self, const AgsTopic *topic, GCancellable *cancellable,
                          GAsyncReadyCallback callback, gpointer user_data)
{
  START (REMOVE, topic);
}

void
ags_backend_fork_async (AgsBackend *self, const AgsTopic *topic, const char *execution_id,
                        GCancellable *cancellable, GAsyncReadyCallback callback, gpointer user_data)
{
  START (FORK, topic, execution_id);
}

char *
ags_backend_fork_finish (AgsBackend *self, GAsyncResult *result, GError **error)
{
  return finish (self, result, error);
}

void
ags_backend_plan_revert_async (AgsBackend *self, const AgsTopic *topic, const char *execution_id,
                               GCancellable *cancellable, GAsyncReadyCallback callback,
                               gpointer user_data)
{
  START (PLAN_REVERT, topic, execution_id);
}

AgsRevertPlan *
ags_backend_plan_revert_finish (AgsBackend *self, GAsyncResult *result, GError **error)
{
  return finish (self, result, error);
}

void
ags_backend_revert_async (AgsBackend *self, const AgsTopic *topic, const char *execution_id,
                          AgsRevertReach reach, GCancellable *cancellable,
                          GAsyncReadyCallback callback, gpointer user_data)
{
  START (REVERT, topic, execution_id, reach);
}

void
ags_backend_undo_revert_async (AgsBackend *self, const AgsTopic *topic, const char *execution_id,
                               GCancellable *cancellable, GAsyncReadyCallback callback,
                               gpointer user_data)
{
  START (UNDO_REVERT, topic, execution_id);
}

void
ags_backend_compact_async (AgsBackend *self, const AgsTopic *topic, GCancellable *cancellable,
                           GAsyncReadyCallback callback, gpointer user_data)
{
  START (COMPACT, topic);
}

void
ags_backend_find_files_async (AgsBackend *self, const AgsTopic *topic, const char *query,
                              GCancellable *cancellable, GAsyncReadyCallback callback,
                              gpointer user_data)
{
  START (FIND_FILES, topic, query);
}

GStrv
ags_backend_find_files_finish (AgsBackend *self, GAsyncResult *result, GError **error)
{
  return finish (self, result, error);
}

void
ags_backend_list_changes_async (AgsBackend *self, const AgsTopic *topic, const char *execution_id,
                                GCancellable *cancellable, GAsyncReadyCallback callback,
                                gpointer user_data)
{
  START (LIST_CHANGES, topic, execution_id);
}

char *
ags_backend_list_changes_finish (AgsBackend *self, GAsyncResult *result, GError **error)
{
  return finish (self, result, error);
}

void
ags_backend_measure_async (AgsBackend *self, const AgsTopic *topic, GCancellable *cancellable,
                           GAsyncReadyCallback callback, gpointer user_data)
{
  START (MEASURE, topic);
}

AgsUsage *
ags_backend_measure_finish (AgsBackend *self, GAsyncResult *result, GError **error)
{
  return finish (self, result, error);
}
