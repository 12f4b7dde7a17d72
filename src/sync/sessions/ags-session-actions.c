/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "sync/sessions/ags-session-actions.h"

#include "store/ags-write.h"
#include "sync/ags-engine-private.h"

typedef enum
{
  VERB_ARCHIVE,
  VERB_UNARCHIVE,
  VERB_SETTLE,
  VERB_UNSETTLE,
  VERB_DELETE,
  VERB_PLAN_REVERT,
  VERB_REVERT,
  VERB_REVERT_ALL,
  VERB_UNDO_REVERT,
  VERB_FORK,
} Verb;

typedef struct
{
  Verb verb;
  AgsConnection *connection;
  AgsSession *session;
  char *execution_id;
} Act;

static void
act_free (gpointer data)
{
  Act *act = data;

  g_clear_object (&act->connection);
  g_object_unref (act->session);
  g_free (act->execution_id);
  g_free (act);
}

static void
save (AgsEngine *engine, AgsSession *session)
{
  ags_write_commit_session (session, ags_engine_get_store (engine));
}

/* The server may have been removed, or the session deleted, meanwhile. */
static gboolean
is_listed (AgsEngine *engine, AgsSession *session)
{
  AgsConnection *connection = ags_engine_get_session_connection (engine, session);

  return connection != NULL
         && ags_keyed_list_lookup (ags_server_get_sessions (ags_connection_get_server (connection)),
                                   ags_session_get_id (session))
                == session;
}

/* A snapshot that lacks them would not do: we keep turns that a server may have lost. */
static void
drop_reverted (Act *act)
{
  AgsConversation *conversation = ags_connection_follow (act->connection, act->session);
  AgsKeyedList *executions =
      ags_transcript_get_executions (ags_conversation_get_transcript (conversation));
  g_autoptr (AgsBatch) batch = ags_batch_new (AGS_BATCH_LIVE);
  guint first;

  if (ags_keyed_list_find (executions, ags_keyed_list_lookup (executions, act->execution_id),
                           &first))
    for (guint i = ags_keyed_list_get_size (executions); i > first; i--)
      ags_batch_remove_execution (batch,
                                  ags_execution_get_id (ags_keyed_list_get (executions, i - 1)));

  ags_history_apply (ags_conversation_get_history (conversation), batch);
}

static void
read_anew (Act *act)
{
  AgsConversation *conversation = ags_connection_follow (act->connection, act->session);
  ags_subscription_set_cursor (ags_conversation_get_subscription (conversation), NULL);
  ags_subscription_retry (ags_conversation_get_subscription (conversation));
}

static void
shelve (AgsEngine *engine, Act *act)
{
  AgsShelf shelf = act->verb == VERB_ARCHIVE  ? AGS_SHELF_ARCHIVED
                   : act->verb == VERB_SETTLE ? AGS_SHELF_SETTLED
                                              : AGS_SHELF_IN_USE;

  if (ags_session_update (act->session, &(AgsSessionRecord){ .shelf = shelf }))
    save (engine, act->session);
  /* Some servers have no stream for an archived session. */
  if (act->verb == VERB_UNARCHIVE)
    {
      ags_subscription_retry (ags_conversation_get_subscription (
          ags_connection_follow (act->connection, act->session)));
      ags_connection_wake (act->connection);
    }
}

static void
take_effect (AgsEngine *engine, Act *act)
{
  if (act->verb == VERB_DELETE)
    ags_connection_forget (act->connection, act->session);
  else if (act->verb == VERB_REVERT || act->verb == VERB_REVERT_ALL)
    {
      drop_reverted (act);
      read_anew (act);
    }
  else if (act->verb == VERB_UNDO_REVERT)
    read_anew (act);
  else
    shelve (engine, act);
}

static void
succeed (GTask *task)
{
  AgsEngine *engine = g_task_get_source_object (task);
  Act *act = g_task_get_task_data (task);

  if (is_listed (engine, act->session))
    take_effect (engine, act);
  g_task_return_pointer (task, g_object_ref (act->session), g_object_unref);
}

static void
acted (GObject *backend, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  GError *error = NULL;

  if (ags_backend_finish (AGS_BACKEND (backend), result, &error))
    succeed (task);
  else
    g_task_return_error (task, error);
}

static void
fork_found (GObject *engine, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  GError *error = NULL;
  AgsSession *session = ags_engine_find_session_finish (AGS_ENGINE (engine), result, &error);

  if (session != NULL)
    g_task_return_pointer (task, session, g_object_unref);
  else
    g_task_return_error (task, error);
}

static void
forked (GObject *backend, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  AgsEngine *engine = g_task_get_source_object (task);
  Act *act = g_task_get_task_data (task);
  GError *error = NULL;
  g_autofree char *id = ags_backend_fork_finish (AGS_BACKEND (backend), result, &error);

  if (id == NULL)
    g_task_return_error (task, error);
  else if (ags_engine_get_session_connection (engine, act->session) == NULL)
    g_task_return_new_error (task, G_IO_ERROR, G_IO_ERROR_CANCELLED, "Removed");
  else
    ags_engine_find_session_async (engine, ags_connection_get_server (act->connection), id, NULL,
                                   fork_found, g_object_ref (task));
}

static void
planned (GObject *backend, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  GError *error = NULL;
  AgsRevertPlan *plan = ags_backend_plan_revert_finish (AGS_BACKEND (backend), result, &error);

  if (plan != NULL)
    g_task_return_pointer (task, plan, (GDestroyNotify) ags_revert_plan_free);
  else
    g_task_return_error (task, error);
}

static void
prepared (GObject *connection, GAsyncResult *result, gpointer user_data)
{
  GTask *task = user_data;
  Act *act = g_task_get_task_data (task);
  AgsBackend *backend = ags_connection_get_backend (act->connection);
  AgsTopic topic = ags_topic_of (act->session);
  GError *error = NULL;

  if (!ags_connection_prepare_finish (act->connection, result, &error))
    {
      g_task_return_error (task, error);
      g_object_unref (task);
    }
  else if (act->verb == VERB_DELETE)
    ags_backend_remove_async (backend, &topic, NULL, acted, task);
  else if (act->verb == VERB_PLAN_REVERT)
    ags_backend_plan_revert_async (backend, &topic, act->execution_id, NULL, planned, task);
  else if (act->verb == VERB_REVERT || act->verb == VERB_REVERT_ALL)
    ags_backend_revert_async (
        backend, &topic, act->execution_id,
        act->verb == VERB_REVERT ? AGS_REVERT_OWN_FILES : AGS_REVERT_ALL_FILES, NULL, acted, task);
  else if (act->verb == VERB_UNDO_REVERT)
    ags_backend_undo_revert_async (backend, &topic, act->execution_id, NULL, acted, task);
  else if (act->verb == VERB_FORK)
    ags_backend_fork_async (backend, &topic, act->execution_id, NULL, forked, task);
  else if (act->verb == VERB_SETTLE || act->verb == VERB_UNSETTLE)
    ags_backend_settle_async (backend, &topic, act->verb == VERB_SETTLE, NULL, acted, task);
  else
    ags_backend_archive_async (backend, &topic, act->verb == VERB_ARCHIVE, NULL, acted, task);
}

static void
begin (AgsEngine *engine, Verb verb, AgsSession *session, const char *execution_id,
       GAsyncReadyCallback callback, gpointer user_data)
{
  g_autoptr (GTask) task = g_task_new (engine, NULL, callback, user_data);
  Act *act = g_new0 (Act, 1);

  *act = (Act){ verb, NULL, g_object_ref (session), g_strdup (execution_id) };
  g_set_object (&act->connection, ags_engine_get_session_connection (engine, session));
  g_task_set_source_tag (task, begin);
  g_task_set_task_data (task, act, act_free);

  if (!is_listed (engine, session))
    g_task_return_new_error (task, G_IO_ERROR, G_IO_ERROR_CANCELLED, "Removed");
  else if (verb == VERB_DELETE && ags_session_get_presence (session) != AGS_SESSION_ON_SERVER)
    succeed (task);
  else
    ags_connection_prepare_async (act->connection, NULL, prepared, g_object_ref (task));
}

AgsAttention *
ags_engine_new_attention (AgsEngine *engine)
{
  g_autoptr (AgsClock) clock = ags_clock_new ();
  AgsAttention *attention = ags_attention_new (ags_engine_get_servers (engine), clock);

  g_signal_connect_object (attention, "marked", G_CALLBACK (save), engine, G_CONNECT_SWAPPED);
  return attention;
}

AgsSession *
ags_engine_look_up_session (AgsEngine *engine, GVariant *ids)
{
  const char *server_id, *session_id;
  AgsServer *server;

  g_variant_get_child (ids, 0, "&s", &server_id);
  g_variant_get_child (ids, 1, "&s", &session_id);
  server = ags_keyed_list_lookup (ags_engine_get_servers (engine), server_id);
  return server != NULL ? ags_keyed_list_lookup (ags_server_get_sessions (server), session_id)
                        : NULL;
}

gboolean
ags_engine_offers (AgsEngine *engine, AgsSession *session, AgsCapabilities capability)
{
  AgsConnection *connection = ags_engine_get_session_connection (engine, session);

  return connection != NULL && ags_session_is_editable (session)
         && ags_backend_can (ags_connection_get_backend (connection), capability);
}

void
ags_engine_pin (AgsEngine *engine, AgsSession *session, gboolean pinned)
{
  AgsSessionMarks marks = ags_session_get_marks (session);

  marks.is_pinned = pinned;
  if (ags_session_set_marks (session, marks))
    save (engine, session);
}

void
ags_engine_archive_async (AgsEngine *engine, AgsSession *session, gboolean archived,
                          GAsyncReadyCallback callback, gpointer user_data)
{
  begin (engine, archived ? VERB_ARCHIVE : VERB_UNARCHIVE, session, NULL, callback, user_data);
}

void
ags_engine_settle_async (AgsEngine *engine, AgsSession *session, gboolean settled,
                         GAsyncReadyCallback callback, gpointer user_data)
{
  begin (engine, settled ? VERB_SETTLE : VERB_UNSETTLE, session, NULL, callback, user_data);
}

void
ags_engine_delete_async (AgsEngine *engine, AgsSession *session, GAsyncReadyCallback callback,
                         gpointer user_data)
{
  begin (engine, VERB_DELETE, session, NULL, callback, user_data);
}

void
ags_engine_plan_revert_async (AgsEngine *engine, AgsSession *session, const char *execution_id,
                              GAsyncReadyCallback callback, gpointer user_data)
{
  begin (engine, VERB_PLAN_REVERT, session, execution_id, callback, user_data);
}

AgsRevertPlan *
ags_engine_plan_revert_finish (AgsEngine *engine, GAsyncResult *result, GError **error)
{
  g_return_val_if_fail (g_task_is_valid (result, engine), NULL);

  return g_task_propagate_pointer (G_TASK (result), error);
}

void
ags_engine_revert_async (AgsEngine *engine, AgsSession *session, const char *execution_id,
                         AgsRevertReach reach, GAsyncReadyCallback callback, gpointer user_data)
{
  begin (engine, reach == AGS_REVERT_ALL_FILES ? VERB_REVERT_ALL : VERB_REVERT, session,
         execution_id, callback, user_data);
}

void
ags_engine_undo_revert_async (AgsEngine *engine, AgsSession *session, const char *execution_id,
                              GAsyncReadyCallback callback, gpointer user_data)
{
  begin (engine, VERB_UNDO_REVERT, session, execution_id, callback, user_data);
}

void
ags_engine_fork_async (AgsEngine *engine, AgsSession *session, const char *execution_id,
                       GAsyncReadyCallback callback, gpointer user_data)
{
  begin (engine, VERB_FORK, session, execution_id, callback, user_data);
}

AgsSession *
ags_engine_act_finish (AgsEngine *engine, GAsyncResult *result, GError **error)
{
  g_return_val_if_fail (g_task_is_valid (result, engine), NULL);

  return g_task_propagate_pointer (G_TASK (result), error);
}
