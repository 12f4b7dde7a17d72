/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Finding a session, or a folder for a new one. What we hold is used first, so that most of this
 * works with no network. */

#include "config.h"

#include "sync/ags-engine-private.h"

#include <glib/gi18n.h>

#include "net/ags-error.h"
#include "sync/ags-catalog.h"
#include "sync/ags-folder-trust.h"

typedef struct
{
  AgsConnection *connection;
  char *argument; /* a folder or a session's id */
  void (*ask_server) (GTask *task);
  gboolean is_trusted; /* that folder */
} Request;

static void
free_request (gpointer data)
{
  Request *request = data;

  g_object_unref (request->connection);
  g_free (request->argument);
  g_free (request);
}

static Request *
get_request (GTask *task)
{
  return g_task_get_task_data (task);
}

static AgsServer *
get_server (GTask *task)
{
  return ags_connection_get_server (get_request (task)->connection);
}

static AgsBackend *
get_backend (GTask *task)
{
  return ags_connection_get_backend (get_request (task)->connection);
}

static void
return_removed (GTask *task)
{
  g_task_return_new_error (task, AGS_ERROR, AGS_ERROR_GONE, "%s", _ ("The server was removed."));
}

/* NULL, with the callback on its way, if the server was removed from another window. */
static GTask *
new_task (AgsEngine *self, AgsServer *server, const char *argument, GCancellable *cancellable,
          GAsyncReadyCallback callback, gpointer user_data)
{
  GTask *task = g_task_new (self, cancellable, callback, user_data);
  AgsConnection *connection = ags_engine_get_connection (self, server);
  Request *request;

  if (connection == NULL)
    {
      return_removed (task);
      g_object_unref (task);
      return NULL;
    }

  request = g_new0 (Request, 1);
  request->connection = g_object_ref (connection);
  request->argument = g_strdup (argument);
  g_task_set_task_data (task, request, free_request);
  return task;
}

static void
prepared (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  GError *error = NULL;

  if (ags_connection_prepare_finish (AGS_CONNECTION (source), result, &error))
    get_request (task)->ask_server (task);
  else
    g_task_return_error (task, error);
}

static void
ask_once_prepared (GTask *task, void (*ask_server) (GTask *task))
{
  get_request (task)->ask_server = ask_server;
  ags_connection_prepare_async (get_request (task)->connection, g_task_get_cancellable (task),
                                prepared, g_object_ref (task));
}

static void
return_session (GTask *task, const AgsSessionRecord *record, AgsSessionPresence presence)
{
  AgsServer *server = get_server (task);
  AgsSession *session = ags_keyed_list_lookup (ags_server_get_sessions (server), record->id);

  if (ags_engine_get_connection (g_task_get_source_object (task), server) == NULL)
    return_removed (task);
  else if (session != NULL)
    g_task_return_pointer (task, g_object_ref (session), g_object_unref);
  else
    {
      session = ags_session_new (ags_server_get_id (server), record);
      ags_session_set_presence (session, presence);
      ags_catalog_add (server, session, ags_connection_get_store (get_request (task)->connection));
      g_task_return_pointer (task, session, g_object_unref);
    }
}

static gpointer
finish (AgsEngine *self, GAsyncResult *result, GError **error)
{
  g_return_val_if_fail (g_task_is_valid (result, self), NULL);

  return g_task_propagate_pointer (G_TASK (result), error);
}

static void
folders_listed (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  g_autoptr (GError) error = NULL;
  g_auto (GStrv) listed = ags_backend_list_folders_finish (AGS_BACKEND (source), result, &error);
  g_autoptr (GPtrArray) folders = ags_catalog_get_folders (get_server (task));

  for (guint i = 0; listed != NULL && listed[i] != NULL; i++)
    if (!g_ptr_array_find_with_equal_func (folders, listed[i], g_str_equal, NULL))
      g_ptr_array_add (folders, g_strdup (listed[i]));

  if (folders->len == 0 && error != NULL)
    {
      g_task_return_error (task, g_steal_pointer (&error));
      return;
    }

  g_ptr_array_add (folders, NULL);
  g_task_return_pointer (task, g_ptr_array_steal (folders, NULL), (GDestroyNotify) g_strfreev);
}

static void
ask_for_folders (GTask *task)
{
  ags_backend_list_folders_async (get_backend (task), g_task_get_cancellable (task), folders_listed,
                                  g_object_ref (task));
}

void
ags_engine_list_folders_async (AgsEngine *self, AgsServer *server, GCancellable *cancellable,
                               GAsyncReadyCallback callback, gpointer user_data)
{
  g_autoptr (GTask) task = new_task (self, server, NULL, cancellable, callback, user_data);

  if (task == NULL)
    return;

  g_task_set_source_tag (task, ags_engine_list_folders_async);
  ask_once_prepared (task, ask_for_folders);
}

GStrv
ags_engine_list_folders_finish (AgsEngine *self, GAsyncResult *result, GError **error)
{
  return finish (self, result, error);
}

static AgsSession *
find_unused_session (AgsServer *server, const char *folder)
{
  AgsKeyedList *sessions = ags_server_get_sessions (server);

  for (guint i = 0; i < ags_keyed_list_get_size (sessions); i++)
    {
      AgsSession *session = ags_keyed_list_get (sessions, i);

      if (ags_session_get_presence (session) == AGS_SESSION_NOT_CREATED
          && !ags_session_has_title (session) && !ags_session_get_has_draft (session)
          && g_strcmp0 (ags_session_get_record (session)->folder, folder) == 0)
        return session;
    }

  return NULL;
}

static void
return_new_session (GTask *task, const char *folder)
{
  AgsSession *unused = find_unused_session (get_server (task), folder);
  g_autofree char *id = unused != NULL ? g_strdup (ags_session_get_id (unused))
                                       : ags_backend_new_session_id (get_backend (task));

  return_session (
      task,
      &(AgsSessionRecord){ .id = id, .folder = folder, .updated_at = g_get_real_time () / 1000 },
      AGS_SESSION_NOT_CREATED);
}

static void
folder_checked (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  GError *error = NULL;
  g_autofree char *folder = ags_backend_check_folder_finish (AGS_BACKEND (source), result, &error);

  if (folder != NULL)
    return_new_session (task, folder);
  else
    g_task_return_error (task, error);
}

static void
folder_inspected (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  GError *error = NULL;

  if (ags_folder_inspect_finish (result, &error))
    get_request (task)->ask_server (task);
  else
    g_task_return_error (task, error);
}

static void
inspect_folder (GTask *task, void (*next) (GTask *task))
{
  const AgsProtocol *kind = ags_backend_get_protocol (get_backend (task));
  Request *request = get_request (task);

  request->ask_server = next;
  if (!ags_backend_can (get_backend (task), AGS_CAN_PEEK) || request->is_trusted)
    next (task);
  else
    ags_folder_inspect_async (kind, get_backend (task), request->argument,
                              g_task_get_cancellable (task), folder_inspected, g_object_ref (task));
}

static void
open_listed_folder (GTask *task)
{
  return_new_session (task, get_request (task)->argument);
}

static void
check_folder (GTask *task)
{
  ags_backend_check_folder_async (get_backend (task), get_request (task)->argument,
                                  g_task_get_cancellable (task), folder_checked,
                                  g_object_ref (task));
}

static void
default_folder_listed (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  GError *error = NULL;
  g_auto (GStrv) folders = ags_backend_list_folders_finish (AGS_BACKEND (source), result, &error);

  if (folders == NULL)
    g_task_return_error (task, error);
  else if (folders[0] == NULL)
    g_task_return_new_error (task, AGS_ERROR, AGS_ERROR_GONE, "%s",
                             _ ("The server has no folder to work in."));
  else
    {
      get_request (task)->argument = g_strdup (folders[0]);
      inspect_folder (task, open_listed_folder);
    }
}

static void
ask_about_folder (GTask *task)
{
  /* In this order, because merely to be asked about a folder makes some agents open it. */
  if (get_request (task)->argument != NULL)
    inspect_folder (task, check_folder);
  else
    ags_backend_list_folders_async (get_backend (task), g_task_get_cancellable (task),
                                    default_folder_listed, g_object_ref (task));
}

void
ags_engine_new_session_async (AgsEngine *self, AgsServer *server, const char *folder,
                              gboolean is_trusted, GCancellable *cancellable,
                              GAsyncReadyCallback callback, gpointer user_data)
{
  g_autoptr (GTask) task = new_task (self, server, folder, cancellable, callback, user_data);
  g_autoptr (GPtrArray) known = ags_catalog_get_folders (server);

  if (task == NULL)
    return;

  g_task_set_source_tag (task, ags_engine_new_session_async);
  get_request (task)->is_trusted = is_trusted;
  if (folder == NULL && known->len > 0)
    return_new_session (task, known->pdata[0]);
  else if (folder != NULL && g_ptr_array_find_with_equal_func (known, folder, g_str_equal, NULL))
    return_new_session (task, folder);
  else
    ask_once_prepared (task, ask_about_folder);
}

AgsSession *
ags_engine_new_session_finish (AgsEngine *self, GAsyncResult *result, GError **error)
{
  AgsSession *session = finish (self, result, error);
  AgsServer *server = session != NULL ? get_server (G_TASK (result)) : NULL;

  /* An unused one that its window had just left may have been dropped since it was chosen. */
  if (server != NULL && ags_engine_get_connection (self, server) != NULL
      && ags_keyed_list_lookup (ags_server_get_sessions (server), ags_session_get_id (session))
             == NULL)
    ags_catalog_add (server, session, ags_engine_get_store (self));

  return session;
}

static void
session_fetched (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  GError *error = NULL;
  g_autoptr (AgsBatch) batch = ags_backend_fetch_finish (AGS_BACKEND (source), result, &error);
  AgsSessionRecord record = { 0 };

  if (batch == NULL)
    {
      g_task_return_error (task, error);
      return;
    }

  for (guint i = 0; i < batch->changes->len; i++)
    if (ags_batch_get_change (batch, i)->kind == AGS_CHANGE_PUT_SESSION)
      ags_session_record_update (&record, &ags_batch_get_change (batch, i)->session);
  /* What was asked for may be only another name for a session, or for something in one. */
  if (record.id == NULL)
    ags_session_record_update (&record, &(AgsSessionRecord){ .id = get_request (task)->argument });

  return_session (task, &record, AGS_SESSION_ON_SERVER);
  ags_session_record_clear (&record);
}

static void
ask_for_session (GTask *task)
{
  ags_backend_fetch_async (get_backend (task), &(AgsTopic){ get_request (task)->argument }, NULL,
                           g_task_get_cancellable (task), session_fetched, g_object_ref (task));
}

void
ags_engine_find_session_async (AgsEngine *self, AgsServer *server, const char *id,
                               GCancellable *cancellable, GAsyncReadyCallback callback,
                               gpointer user_data)
{
  g_autoptr (GTask) task = new_task (self, server, id, cancellable, callback, user_data);
  AgsSession *session = ags_keyed_list_lookup (ags_server_get_sessions (server), id);

  if (task == NULL)
    return;

  g_task_set_source_tag (task, ags_engine_find_session_async);
  if (session != NULL)
    g_task_return_pointer (task, g_object_ref (session), g_object_unref);
  else
    ask_once_prepared (task, ask_for_session);
}

AgsSession *
ags_engine_find_session_finish (AgsEngine *self, GAsyncResult *result, GError **error)
{
  return finish (self, result, error);
}
