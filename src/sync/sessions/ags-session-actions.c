/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "sync/sessions/ags-session-actions.h"

#include "store/ags-write.h"
#include "sync/ags-engine-private.h"
#include "sync/sessions/ags-revert.h"

typedef enum
{
  VERB_ARCHIVE,
  VERB_UNARCHIVE,
  VERB_SETTLE,
  VERB_UNSETTLE,
  VERB_DELETE,
  VERB_PLAN_REVERT,
  VERB_REVERT,
  VERB_UNDO_REVERT,
  VERB_FORK,
} Verb;

typedef struct
{
  Verb verb;
  AgsSession *session;
  const char *execution_id;
  AgsRevertChoice choice;
  AgsConnection *connection;
  AgsConversation *conversation; /* for a revert */
} Act;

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

static gboolean
ask_server (Act *act, GError **error)
{
  AgsBackend *backend = ags_connection_get_backend (act->connection);
  AgsTopic topic = ags_topic_of (act->session);

  switch (act->verb)
    {
    case VERB_DELETE:
      return ags_backend_remove (backend, &topic, error);
    case VERB_REVERT:
      return ags_revert_carry_out (act->conversation, act->execution_id, &act->choice, error);
    case VERB_UNDO_REVERT:
      return ags_revert_undo (act->conversation, act->execution_id, error);
    case VERB_SETTLE:
    case VERB_UNSETTLE:
      return ags_backend_settle (backend, &topic, act->verb == VERB_SETTLE, error);
    default:
      return ags_backend_archive (backend, &topic, act->verb == VERB_ARCHIVE, error);
    }
}

static void
take_effect (AgsEngine *engine, Act *act)
{
  if (act->verb == VERB_DELETE)
    {
      ags_connection_forget (act->connection, act->session);
      ags_engine_prune_checkpoints (engine);
    }
  else if (act->conversation != NULL
           && !ags_conversation_offers (act->conversation, AGS_CAN_REVERT))
    return;
  else if (act->verb == VERB_REVERT)
    {
      drop_reverted (act);
      read_anew (act);
    }
  else if (act->verb == VERB_UNDO_REVERT)
    read_anew (act);
  else
    shelve (engine, act);
}

static gpointer
fail_as_removed (GError **error)
{
  g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_CANCELLED, "Removed");
  return NULL;
}

static AgsSession *
fork_session (AgsEngine *engine, Act *act, GError **error)
{
  AgsTopic topic = ags_topic_of (act->session);
  AgsServer *server = ags_connection_get_server (act->connection);
  g_autofree char *id = ags_backend_fork (ags_connection_get_backend (act->connection), &topic,
                                          act->execution_id, error);

  if (id == NULL)
    return NULL;
  if (ags_engine_get_session_connection (engine, act->session) == NULL)
    return fail_as_removed (error);

  return ags_engine_find_session_finish (
      engine, AGS_AWAIT (ags_engine_find_session_async, engine, server, id), error);
}

static gpointer
run_act (gpointer engine, gpointer data, GError **error)
{
  const Act *given = data;
  g_autoptr (AgsSession) session = g_object_ref (given->session);
  g_autofree char *execution_id = g_strdup (given->execution_id);
  g_autoptr (AgsConnection) connection = NULL;
  g_autoptr (AgsConversation) conversation = NULL;
  g_auto (GStrv) spared = g_strdupv (given->choice.spared);
  Act act = { given->verb, session, execution_id, { given->choice.reach, spared } };
  gboolean is_only_here =
      act.verb == VERB_DELETE && ags_session_get_presence (session) != AGS_SESSION_ON_SERVER;

  if (!is_listed (engine, session))
    return fail_as_removed (error);

  act.connection = connection = g_object_ref (ags_engine_get_session_connection (engine, session));
  if (!is_only_here && !ags_connection_prepare (connection, error))
    return NULL;

  if (act.verb == VERB_FORK)
    return fork_session (engine, &act, error);
  if (act.verb >= VERB_PLAN_REVERT)
    act.conversation = conversation = g_object_ref (ags_connection_follow (connection, session));
  if (act.verb == VERB_PLAN_REVERT)
    return ags_revert_plan (conversation, execution_id, error);

  if (!is_only_here && !ask_server (&act, error))
    return NULL;
  if (is_listed (engine, session))
    take_effect (engine, &act);
  return g_steal_pointer (&session);
}

static void
begin (AgsEngine *engine, Verb verb, AgsSession *session, const char *execution_id,
       GAsyncReadyCallback callback, gpointer user_data)
{
  ags_fiber_run_async (engine, run_act, &(Act){ verb, session, execution_id },
                       verb == VERB_PLAN_REVERT ? (GDestroyNotify) ags_revert_plan_free
                                                : g_object_unref,
                       NULL, callback, user_data);
}

AgsAttention *
ags_engine_new_attention (AgsEngine *engine)
{
  AgsAttention *attention =
      ags_attention_new (ags_engine_get_servers (engine), ags_engine_get_clock (engine));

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

gboolean
ags_engine_can_rename (AgsEngine *engine, AgsSession *session)
{
  AgsConnection *connection = ags_engine_get_session_connection (engine, session);

  return connection != NULL && ags_session_is_editable (session)
         && !ags_backend_get_traits (ags_connection_get_backend (connection))->cannot_rename;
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
  return ags_fiber_run_finish (engine, result, error);
}

void
ags_engine_revert_async (AgsEngine *engine, AgsSession *session, const char *execution_id,
                         const AgsRevertChoice *choice, GAsyncReadyCallback callback,
                         gpointer user_data)
{
  ags_fiber_run_async (engine, run_act, &(Act){ VERB_REVERT, session, execution_id, *choice },
                       g_object_unref, NULL, callback, user_data);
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
  return ags_fiber_run_finish (engine, result, error);
}
