/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Finding a session, or a folder for a new one. What we hold is used first, so that most of this
 * works with no network. */

#include "config.h"

#include "sync/ags-engine-private.h"

#include <glib/gi18n.h>

#include "backends/ags-folder-trust.h"
#include "backends/ags-protocols.h"
#include "base/ags-util.h"
#include "host/ags-command.h"
#include "host/ags-sandbox.h"
#include "net/ags-error.h"
#include "sync/ags-catalog.h"
#include "sync/ags-machine.h"

typedef struct _Request Request;

struct _Request
{
  gpointer (*serve) (Request *request, GError **error);
  AgsServer *server;
  const char *argument; /* a folder or a session's id */
  gboolean is_trusted;  /* that folder */
  gboolean is_inspected;
  AgsEngine *engine;
  AgsConnection *connection;
};

/* Another window may remove the server at any time. */
static gboolean
require_server (Request *request, GError **error)
{
  if (ags_engine_get_connection (request->engine, request->server) != NULL)
    return TRUE;

  g_set_error_literal (error, AGS_ERROR, AGS_ERROR_GONE,
                       _ ("The agent was removed from the sidebar."));
  return FALSE;
}

static gpointer
run_request (gpointer engine, gpointer data, GError **error)
{
  Request request = *(Request *) data;
  g_autofree char *argument = g_strdup (request.argument);
  g_autoptr (AgsConnection) connection = NULL;

  request.engine = engine;
  if (!require_server (&request, error))
    return NULL;

  request.connection = connection =
      g_object_ref (ags_engine_get_connection (engine, request.server));
  request.argument = argument;
  return request.serve (&request, error);
}

/* A reference to the backend, once it can be asked. */
static AgsBackend *
prepare (Request *request, GError **error)
{
  if (!ags_connection_prepare (request->connection, error))
    return NULL;

  return g_object_ref (ags_connection_get_backend (request->connection));
}

static AgsSession *
ensure_session (Request *request, const AgsSessionRecord *record, AgsSessionPresence presence,
                GError **error)
{
  AgsSession *session =
      ags_keyed_list_lookup (ags_server_get_sessions (request->server), record->id);

  if (!require_server (request, error))
    return NULL;
  if (session != NULL)
    return g_object_ref (session);

  session = ags_session_new (ags_server_get_id (request->server), record);
  ags_session_set_presence (session, presence);
  ags_catalog_add (request->server, session, ags_connection_get_store (request->connection));
  return session;
}

static gpointer
list_folders (Request *request, GError **error)
{
  g_autoptr (AgsBackend) backend = prepare (request, error);
  g_autoptr (GError) failure = NULL;
  g_autoptr (GPtrArray) folders = NULL;
  g_auto (GStrv) listed = NULL;

  if (backend == NULL)
    return NULL;

  /* To be asked for its default folder has a server load that. */
  if (ags_backend_stay_in_folder (backend, ags_server_get_record (request->server)->folder,
                                  &failure))
    listed = ags_backend_list_folders (backend, &failure);
  folders = ags_catalog_get_folders (request->server);
  for (guint i = 0; listed != NULL && listed[i] != NULL; i++)
    if (!g_ptr_array_find_with_equal_func (folders, listed[i], g_str_equal, NULL))
      g_ptr_array_add (folders, g_strdup (listed[i]));

  if (folders->len == 0 && failure != NULL)
    {
      g_propagate_error (error, g_steal_pointer (&failure));
      return NULL;
    }

  g_ptr_array_add (folders, NULL);
  return g_ptr_array_steal (folders, NULL);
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

static char *
ask_for_default_folder (AgsBackend *backend, GError **error)
{
  g_auto (GStrv) folders = ags_backend_list_folders (backend, error);

  if (folders != NULL && folders[0] == NULL)
    g_set_error_literal (error, AGS_ERROR, AGS_ERROR_GONE,
                         _ ("The agent has no folder to work in."));
  return folders != NULL ? g_strdup (folders[0]) : NULL;
}

static AgsHost *
get_host (Request *request)
{
  return ags_get_host (ags_server_get_record (request->server)->machine);
}

/* One of ours may have gained programs since it was last used. On a machine that is out of reach,
 * that question waits for the first prompt. */
static gboolean
clear_local_folder (Request *request, const char *folder, GError **error)
{
  AgsFolderGate *gate = ags_connection_get_gate (request->connection);

  if (request->is_trusted)
    ags_folder_gate_trust (gate, folder);
  return request->is_inspected || !ags_host_is_reached (get_host (request))
         || ags_folder_gate_pass (gate, folder, NULL, error);
}

/* The settings that count are those around the folder that the agent would take it for. */
static char *
resolve_local_folder (Request *request, const char *typed, GError **error)
{
  const AgsServerRecord *record = ags_server_get_record (request->server);
  AgsHost *host = get_host (request);
  g_autofree char *whole = NULL;
  GError *failure = NULL;
  char *real;

  if (!ags_engine_reach (request->engine, record->machine, error))
    return NULL;

  whole = ags_expand_folder (typed, ags_host_get_home (host),
                             record->folder ?: ags_host_get_home (host));
  real = ags_host_locate_folder (host, whole, &failure);
  if (real != NULL || ags_error_excuse (&failure, AGS_ERROR_REFUSED))
    return real ?: g_steal_pointer (&whole);

  g_propagate_error (error, failure);
  return NULL;
}

static char *
choose_folder (Request *request, GError **error)
{
  g_autoptr (GPtrArray) known = ags_catalog_get_folders (request->server);
  gboolean is_local = ags_server_get_record (request->server)->origin == AGS_ORIGIN_LOCAL;
  const char *wanted = request->argument ?: known->len > 0 ? known->pdata[0] : NULL;
  g_autoptr (AgsBackend) backend = NULL;
  g_autofree char *folder = NULL, *real = NULL;
  char *checked;

  if (wanted != NULL && is_local
      && !g_ptr_array_find_with_equal_func (known, wanted, g_str_equal, NULL))
    {
      wanted = real = resolve_local_folder (request, wanted, error);
      if (wanted == NULL)
        return NULL;
    }
  if (wanted != NULL && is_local && !clear_local_folder (request, wanted, error))
    return NULL;
  if (wanted != NULL && g_ptr_array_find_with_equal_func (known, wanted, g_str_equal, NULL))
    return g_strdup (wanted);

  backend = prepare (request, error);
  if (backend == NULL)
    return NULL;

  folder = wanted != NULL ? g_strdup (wanted) : ask_for_default_folder (backend, error);
  if (folder == NULL)
    return NULL;

  /* First, because merely to be asked about a folder makes some agents open it. */
  if (is_local
          ? wanted == NULL && !clear_local_folder (request, folder, error)
          : ags_backend_can (backend, AGS_CAN_PEEK) && !request->is_trusted
                && !ags_folder_inspect (ags_backend_get_protocol (backend),
                                        (AgsPeekFunc) ags_backend_peek, backend, folder, error))
    return NULL;

  if (wanted == NULL)
    return g_steal_pointer (&folder);

  checked = ags_backend_check_folder (backend, folder, error);
  if (checked != NULL && is_local && request->is_trusted)
    ags_folder_gate_trust (ags_connection_get_gate (request->connection), checked);
  return checked;
}

static gpointer
new_session (Request *request, GError **error)
{
  g_autofree char *folder = choose_folder (request, error);
  g_autofree char *id = NULL;
  AgsSession *unused;

  if (folder == NULL)
    return NULL;

  unused = find_unused_session (request->server, folder);
  id = unused != NULL
           ? g_strdup (ags_session_get_id (unused))
           : ags_backend_new_session_id (ags_connection_get_backend (request->connection));
  return ensure_session (
      request,
      &(AgsSessionRecord){ .id = id, .folder = folder, .updated_at = g_get_real_time () / 1000 },
      AGS_SESSION_NOT_CREATED, error);
}

/* Of a topic's own batch, or for NULL of the list. */
static gboolean
read_record (AgsBackend *backend, const AgsTopic *topic, const char *id, AgsSessionRecord *record,
             GError **error)
{
  g_autoptr (AgsBatch) batch = ags_backend_fetch (backend, topic, NULL, error);

  if (batch == NULL || g_cancellable_set_error_if_cancelled (ags_fiber_get_cancellable (), error))
    return FALSE;

  for (guint i = 0; i < batch->changes->len; i++)
    {
      const AgsChange *change = ags_batch_get_change (batch, i);

      if (change->kind == AGS_CHANGE_PUT_SESSION
          && (topic != NULL || g_strcmp0 (change->session.id, id) == 0))
        ags_session_record_update (record, &change->session);
    }

  return TRUE;
}

/* To be asked about a session has a server of ours load its folder, which only the list tells. */
static gboolean
read_gated_record (Request *request, AgsBackend *backend, AgsSessionRecord *record, GError **error)
{
  if (!read_record (backend, NULL, request->argument, record, error))
    return FALSE;
  if (record->id != NULL)
    return TRUE;
  if (!ags_backend_get_protocol (backend)->any_folder)
    return ags_backend_enter_folder (backend, ags_server_get_record (request->server)->folder, NULL,
                                     error);

  g_set_error_literal (error, AGS_ERROR, AGS_ERROR_GONE,
                       _ ("The agent lists no session with this id."));
  return FALSE;
}

static gpointer
find_session (Request *request, GError **error)
{
  AgsSession *session =
      ags_keyed_list_lookup (ags_server_get_sessions (request->server), request->argument);
  AgsTopic topic = { request->argument };
  g_autoptr (AgsBackend) backend = NULL;
  AgsSessionRecord record = { 0 };

  if (session != NULL)
    return g_object_ref (session);

  backend = prepare (request, error);
  if (backend == NULL
      || (ags_backend_is_gated (backend) && !read_gated_record (request, backend, &record, error))
      || (record.id == NULL && !read_record (backend, &topic, topic.id, &record, error)))
    return NULL;

  /* What was asked for may be only another name for a session, or for something in one. */
  if (record.id == NULL)
    ags_session_record_update (&record, &(AgsSessionRecord){ .id = topic.id });

  session = ensure_session (request, &record, AGS_SESSION_ON_SERVER, error);
  ags_session_record_clear (&record);
  return session;
}

void
ags_engine_list_folders_async (AgsEngine *self, AgsServer *server, GCancellable *cancellable,
                               GAsyncReadyCallback callback, gpointer user_data)
{
  ags_fiber_run_async (self, run_request, &(Request){ list_folders, server },
                       (GDestroyNotify) g_strfreev, cancellable, callback, user_data);
}

GStrv
ags_engine_list_folders_finish (AgsEngine *self, GAsyncResult *result, GError **error)
{
  return ags_fiber_run_finish (self, result, error);
}

void
ags_engine_new_session_async (AgsEngine *self, AgsServer *server, const char *folder,
                              gboolean is_trusted, GCancellable *cancellable,
                              GAsyncReadyCallback callback, gpointer user_data)
{
  ags_fiber_run_async (self, run_request, &(Request){ new_session, server, folder, is_trusted },
                       g_object_unref, cancellable, callback, user_data);
}

void
ags_engine_new_inspected_session_async (AgsEngine *self, AgsServer *server, const char *folder,
                                        gboolean is_trusted, GCancellable *cancellable,
                                        GAsyncReadyCallback callback, gpointer user_data)
{
  ags_fiber_run_async (self, run_request,
                       &(Request){ new_session, server, folder, is_trusted, TRUE }, g_object_unref,
                       cancellable, callback, user_data);
}

AgsSession *
ags_engine_new_session_finish (AgsEngine *self, GAsyncResult *result, GError **error)
{
  AgsSession *session = ags_fiber_run_finish (self, result, error);
  AgsConnection *connection =
      session != NULL ? ags_engine_get_session_connection (self, session) : NULL;
  AgsServer *server = connection != NULL ? ags_connection_get_server (connection) : NULL;

  /* An unused one that its window had just left may have been dropped since it was chosen. */
  if (server != NULL
      && ags_keyed_list_lookup (ags_server_get_sessions (server), ags_session_get_id (session))
             == NULL)
    ags_catalog_add (server, session, ags_engine_get_store (self));

  return session;
}

void
ags_engine_find_session_async (AgsEngine *self, AgsServer *server, const char *id,
                               GCancellable *cancellable, GAsyncReadyCallback callback,
                               gpointer user_data)
{
  ags_fiber_run_async (self, run_request, &(Request){ find_session, server, id }, g_object_unref,
                       cancellable, callback, user_data);
}

AgsSession *
ags_engine_find_session_finish (AgsEngine *self, GAsyncResult *result, GError **error)
{
  return ags_fiber_run_finish (self, result, error);
}
