/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "sync/ags-engine-private.h"

#include "backends/ags-protocols.h"
#include "base/ags-property.h"
#include "base/ags-util.h"
#include "host/ags-sandbox.h"
#include "store/ags-read.h"
#include "store/ags-write.h"
#include "sync/ags-machines.h"
#include "sync/ags-parting.h"
#include "sync/link/ags-timing.h"
#include "workspace/ags-clearance.h"

struct _AgsEngine
{
  GObject parent_instance;

  char *data_directory;
  AgsStore *store;
  AgsClock *clock;
  AgsPolicy *policy;
  AgsDefaults *defaults;

  AgsKeyedList *machines;
  AgsKeyedList *servers;
  GHashTable *connections; /* by the server's id */
  AgsKeyedList *removed;   /* servers whose history is kept */
  AgsSession *last_session;
  GPtrArray *agents;

  GTask *loading;
  AgsTimer load_timer;
  char *repair; /* what became of a damaged database */

  guint start_source;
  gint64 woke_at;
  AgsTimer wake_timer;
};

G_DEFINE_FINAL_TYPE (AgsEngine, ags_engine, G_TYPE_OBJECT)

static guint problem_signal;
static guint waiting_signal;

static void
pass_on_problem (AgsEngine *self, const char *message)
{
  g_signal_emit (self, problem_signal, 0, message);
}

static void
notify_storage_problem (AgsEngine *self)
{
  g_object_notify (G_OBJECT (self), "storage-problem");
}

static void
store_replaced (AgsEngine *self, const char *message)
{
  ags_set_string (&self->repair, message);
  notify_storage_problem (self);
}

AgsConnection *
ags_engine_get_session_connection (AgsEngine *self, AgsSession *session)
{
  return g_hash_table_lookup (self->connections, ags_session_get_server_id (session));
}

static AgsConnection *
new_connection (AgsEngine *self, AgsServer *server)
{
  const AgsServerRecord *record = ags_server_get_record (server);
  const AgsProtocol *protocol = ags_protocols_find (record->kind);
  g_autoptr (AgsBackend) backend = ags_protocols_new_backend (protocol, record->generation)
                                       ?: ags_protocols_new_backend (protocol, 1);
  AgsConnection *connection =
      ags_connection_new (server, backend, self->store, self->clock, self->policy);

  AGS_WATCH (self, ags_connection_get_credentials (connection), "problem", pass_on_problem);
  return connection;
}

static void
add_connection (AgsEngine *self, AgsConnection *connection)
{
  AgsServer *server = ags_connection_get_server (connection);
  AgsMachine *machine = ags_engine_find_machine (self, ags_server_get_record (server)->machine);

  if (machine != NULL)
    ags_server_set_home (server, ags_machine_get_home (machine));
  g_hash_table_insert (self->connections, (char *) ags_server_get_id (server),
                       g_object_ref (connection));
  ags_keyed_list_append (self->servers, server);
}

static void
wake_connections (gpointer user_data)
{
  AgsEngine *self = user_data;
  g_autoptr (GList) connections = g_hash_table_get_values (self->connections);

  self->woke_at = ags_clock_get_time (self->clock);
  for (GList *l = connections; l != NULL; l = l->next)
    ags_connection_wake (l->data);
}

static void
prune_checkpoints (gpointer data)
{
  g_autoptr (AgsStore) store = g_object_ref (data);

  ags_workspace_prune (store);
}

void
ags_engine_prune_checkpoints (AgsEngine *self)
{
  if (ags_get_sandbox () != AGS_SANDBOX_CLOSED)
    ags_fiber_start (NULL, prune_checkpoints, self->store);
}

static gboolean
start_remote_servers (gpointer user_data)
{
  AgsEngine *self = user_data;

  self->start_source = 0;
  for (guint i = 0; i < ags_keyed_list_get_size (self->servers); i++)
    {
      AgsServer *server = ags_keyed_list_get (self->servers, i);
      AgsConnection *connection = ags_engine_get_connection (self, server);

      if (ags_server_get_record (server)->origin == AGS_ORIGIN_REMOTE)
        ags_connection_start (connection);
      else
        ags_own_agent_resume (ags_connection_get_own_agent (connection));
    }

  ags_engine_prune_checkpoints (self);

  /* Only a cue: the monitor knows the machine, not our servers. */
  AGS_WATCH (self, g_network_monitor_get_default (), "network-changed", ags_engine_wake);
  return G_SOURCE_REMOVE;
}

static AgsServer *
find_server (AgsKeyedList *servers, const AgsServerRecord *wanted)
{
  gboolean any_folder = ags_protocols_find (wanted->kind)->any_folder;

  for (guint i = 0; i < ags_keyed_list_get_size (servers); i++)
    {
      const AgsServerRecord *record = ags_server_get_record (ags_keyed_list_get (servers, i));

      if (record->origin == wanted->origin && g_str_equal (record->kind, wanted->kind)
          && g_strcmp0 (record->machine, wanted->machine) == 0
          && g_strcmp0 (record->address, wanted->address) == 0
          && (any_folder || g_strcmp0 (record->folder, wanted->folder) == 0))
        return ags_keyed_list_get (servers, i);
    }

  return NULL;
}

/* @stored may hold copies of our sessions. */
static void
resume_outboxes (AgsEngine *self, AgsStoredServers *stored)
{
  for (guint i = 0; i < stored->with_outbox->len; i++)
    {
      AgsConnection *connection =
          ags_engine_get_session_connection (self, stored->with_outbox->pdata[i]);
      AgsSession *session = NULL;

      if (connection != NULL)
        session =
            ags_keyed_list_lookup (ags_server_get_sessions (ags_connection_get_server (connection)),
                                   ags_session_get_id (stored->with_outbox->pdata[i]));
      if (session != NULL)
        ags_connection_follow (connection, session);
    }
}

static void
outboxes_read (GObject *store, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (AgsEngine) self = user_data;
  g_autoptr (AgsStoredServers) stored = ags_store_run_finish (AGS_STORE (store), result, NULL);

  if (stored != NULL)
    resume_outboxes (self, stored);
}

static void
restore (AgsEngine *self, AgsStoredServers *stored)
{
  for (guint i = 0; i < stored->machines->len; i++)
    {
      GStrv machine = stored->machines->pdata[i];

      ags_engine_restore_machine (self, machine[0], machine[1]);
    }

  for (guint i = 0; i < stored->servers->len; i++)
    {
      const AgsServerRecord *record = ags_server_get_record (stored->servers->pdata[i]);
      g_autoptr (AgsConnection) connection = NULL;

      if (ags_protocols_find (record->kind) == NULL)
        continue;
      if (record->is_removed)
        {
          ags_keyed_list_append (self->removed, stored->servers->pdata[i]);
          continue;
        }

      /* A damaged file may have lost its row. */
      if (record->machine != NULL)
        ags_engine_restore_machine (self, record->machine, NULL);
      if (record->origin == AGS_ORIGIN_REMOTE)
        ags_server_set_state (stored->servers->pdata[i], AGS_SERVER_CONNECTING, NULL);
      connection = new_connection (self, stored->servers->pdata[i]);
      add_connection (self, connection);
    }

  resume_outboxes (self, stored);
  g_set_object (&self->last_session, stored->last_opened);
}

static void
servers_read (GObject *source, GAsyncResult *result, gpointer user_data)
{
  AgsEngine *self = user_data;
  g_autoptr (GError) error = NULL;
  g_autoptr (AgsStoredServers) stored = ags_store_run_finish (self->store, result, &error);
  g_autoptr (GTask) task = NULL;

  if (stored == NULL)
    {
      ags_timer_start (&self->load_timer, AGS_FIRST_WAIT);
      g_signal_emit (self, waiting_signal, 0, error->message);
      return;
    }

  restore (self, stored);
  /* After the first frame. */
  self->start_source = g_idle_add (start_remote_servers, self);
  task = g_steal_pointer (&self->loading);
  g_task_return_boolean (task, TRUE);
}

static void
read_servers (gpointer user_data)
{
  ags_read_servers_async (AGS_ENGINE (user_data)->store, NULL, servers_read, user_data);
}

static const char *
get_storage_problem (AgsEngine *self)
{
  const char *repair = ags_store_has_set_aside (self->store) ? self->repair : NULL;

  return ags_store_get_problem (self->store) ?: repair;
}

static void
ags_engine_finalize (GObject *object)
{
  AgsEngine *self = AGS_ENGINE (object);

  ags_engine_shut_down (self);
  g_hash_table_unref (self->connections);
  g_object_unref (self->machines);
  g_object_unref (self->servers);
  g_object_unref (self->removed);
  g_ptr_array_unref (self->agents);
  g_clear_object (&self->last_session);
  g_object_unref (self->store);
  g_object_unref (self->clock);
  g_object_unref (self->policy);
  g_object_unref (self->defaults);
  g_free (self->data_directory);
  g_free (self->repair);

  G_OBJECT_CLASS (ags_engine_parent_class)->finalize (object);
}

static void
ags_engine_class_init (AgsEngineClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_engine_finalize;

  AGS_PROPERTY (klass, "storage-problem", G_TYPE_STRING, get_storage_problem);

  problem_signal = AGS_SIGNAL (klass, "problem", 1, G_TYPE_STRING);
  waiting_signal = AGS_SIGNAL (klass, "waiting", 1, G_TYPE_STRING);
}

static void
ags_engine_init (AgsEngine *self)
{
  self->policy = ags_policy_new ();
  self->defaults = ags_defaults_new ();
  self->agents = g_ptr_array_new_with_free_func (g_object_unref);
  self->machines = ags_keyed_list_new (AGS_TYPE_MACHINE, (AgsKeyFunc) ags_machine_get_destination);
  self->servers = ags_keyed_list_new (AGS_TYPE_SERVER, (AgsKeyFunc) ags_server_get_id);
  self->removed = ags_keyed_list_new (AGS_TYPE_SERVER, (AgsKeyFunc) ags_server_get_id);
  self->connections = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, g_object_unref);
}

AgsEngine *
ags_engine_new (const char *data_directory)
{
  g_autoptr (AgsClock) clock = ags_clock_new ();

  return ags_engine_new_with_clock (data_directory, clock);
}

AgsEngine *
ags_engine_new_with_clock (const char *data_directory, AgsClock *clock)
{
  AgsEngine *self = g_object_new (AGS_TYPE_ENGINE, NULL);

  self->clock = g_object_ref (clock);
  ags_timer_init (&self->wake_timer, self->clock, wake_connections, self);
  ags_timer_init (&self->load_timer, self->clock, read_servers, self);
  AGS_WATCH (self, self->clock, "woke", ags_engine_wake);

  self->data_directory = g_strdup (data_directory);
  self->store = ags_store_new (data_directory);
  AGS_WATCH (self, self->store, "replaced", store_replaced);
  AGS_WATCH (self, self->store, "notify::problem", notify_storage_problem);
  return self;
}

void
ags_engine_load_async (AgsEngine *self, GAsyncReadyCallback callback, gpointer user_data)
{
  self->loading = g_task_new (self, NULL, callback, user_data);
  g_task_set_source_tag (self->loading, ags_engine_load_async);
  read_servers (self);
}

void
ags_engine_load_finish (AgsEngine *self, GAsyncResult *result)
{
  g_return_if_fail (g_task_is_valid (result, self));

  g_task_propagate_boolean (G_TASK (result), NULL);
}

gboolean
ags_engine_has_unsaved (AgsEngine *self)
{
  return ags_store_is_behind (self->store);
}

gboolean
ags_engine_has_set_aside (AgsEngine *self)
{
  return ags_store_has_set_aside (self->store);
}

void
ags_engine_shut_down (AgsEngine *self)
{
  g_autoptr (GList) connections = g_hash_table_get_values (self->connections);

  g_clear_handle_id (&self->start_source, g_source_remove);
  ags_timer_stop (&self->wake_timer);
  ags_timer_stop (&self->load_timer);
  ags_part_with_connections (connections);
  ags_store_close (self->store);
}

const char *
ags_engine_get_data_directory (AgsEngine *self)
{
  return self->data_directory;
}

AgsStore *
ags_engine_get_store (AgsEngine *self)
{
  return self->store;
}

GPtrArray *
ags_engine_get_known_agents (AgsEngine *self)
{
  return self->agents;
}

AgsClock *
ags_engine_get_clock (AgsEngine *self)
{
  return self->clock;
}

AgsPolicy *
ags_engine_get_policy (AgsEngine *self)
{
  return self->policy;
}

AgsDefaults *
ags_engine_get_defaults (AgsEngine *self)
{
  return self->defaults;
}

AgsKeyedList *
ags_engine_get_machines (AgsEngine *self)
{
  return self->machines;
}

AgsKeyedList *
ags_engine_get_servers (AgsEngine *self)
{
  return self->servers;
}

AgsConnection *
ags_engine_get_connection (AgsEngine *self, AgsServer *server)
{
  return g_hash_table_lookup (self->connections, ags_server_get_id (server));
}

AgsConnection *
ags_engine_find_connection (AgsEngine *self, const AgsServerRecord *record)
{
  AgsServer *server = find_server (self->servers, record);

  return server != NULL ? ags_engine_get_connection (self, server) : NULL;
}

AgsConnection *
ags_engine_new_connection (AgsEngine *self, const AgsServerRecord *record)
{
  AgsServer *removed = find_server (self->removed, record);
  g_autofree char *id = g_uuid_string_random ();
  g_autoptr (AgsServer) server = NULL;
  AgsServerRecord whole = *record;

  whole.id = id;
  server = removed != NULL ? g_object_ref (removed) : ags_server_new (&whole);
  return new_connection (self, server);
}

void
ags_engine_adopt (AgsEngine *self, AgsConnection *connection)
{
  AgsServer *server = ags_connection_get_server (connection);
  AgsServerRecord record = *ags_server_get_record (server);

  if (record.is_removed)
    {
      record.is_removed = FALSE;
      ags_server_set_record (server, &record);
      ags_keyed_list_remove (self->removed, server);
      ags_read_servers_async (self->store, NULL, outboxes_read, g_object_ref (self));
    }

  ags_write_commit_server (server, self->store);
  add_connection (self, connection);
}

static void
erase_defaults (AgsEngine *self, AgsServer *server)
{
  g_autoptr (GPtrArray) others = g_ptr_array_new ();

  for (guint i = 0; i < ags_keyed_list_get_size (self->servers); i++)
    g_ptr_array_add (others, ags_keyed_list_get (self->servers, i));
  for (guint i = 0; i < ags_keyed_list_get_size (self->removed); i++)
    g_ptr_array_add (others, ags_keyed_list_get (self->removed, i));
  ags_defaults_erase (self->defaults, server, others);
}

void
ags_engine_remove_server (AgsEngine *self, AgsServer *server, gboolean erase)
{
  g_autoptr (AgsConnection) connection = NULL;
  AgsServerRecord record;

  if (!g_set_object (&connection, ags_engine_get_connection (self, server)))
    return;

  ags_connection_end (connection, !erase);
  if (ags_connection_get_own_agent (connection) != NULL)
    ags_own_agent_end_kept (ags_connection_get_own_agent (connection));
  ags_credentials_end (ags_connection_get_credentials (connection));
  g_hash_table_remove (self->connections, ags_server_get_id (server));
  ags_keyed_list_remove (self->servers, server);

  record = *ags_server_get_record (server);
  record.is_removed = TRUE;
  record.certificate = NULL;
  ags_server_set_record (server, &record);

  if (erase)
    {
      AgsWrite *write = ags_write_new ();

      ags_write_server_removal (write, server);
      ags_write_erasure (write);
      ags_write_commit (write, self->store, NULL, NULL, NULL);
      ags_engine_prune_checkpoints (self);
      erase_defaults (self, server);
    }
  else
    {
      AgsKeyedList *sessions = ags_server_get_sessions (server);

      for (guint i = 0; i < ags_keyed_list_get_size (sessions); i++)
        ags_session_set_status (ags_keyed_list_get (sessions, i), AGS_STATUS_UNKNOWN);
      ags_write_commit_server (server, self->store);
      ags_keyed_list_append (self->removed, server);
    }
}

AgsConversation *
ags_engine_open (AgsEngine *self, AgsSession *session)
{
  AgsConnection *connection = ags_engine_get_session_connection (self, session);
  AgsConversation *conversation;
  AgsWrite *write;

  g_return_val_if_fail (connection != NULL, NULL);

  conversation = ags_connection_open (connection, session);
  ags_agent_setup_use_defaults (ags_conversation_get_setup (conversation), self->defaults,
                                ags_connection_get_server (connection));
  if (g_set_object (&self->last_session, session))
    {
      write = ags_write_new ();
      ags_write_opening (write, session);
      ags_write_commit (write, self->store, NULL, NULL, NULL);
    }

  return conversation;
}

void
ags_engine_close (AgsEngine *self, AgsConversation *conversation)
{
  AgsConnection *connection =
      ags_engine_get_connection (self, ags_conversation_get_server (conversation));

  if (connection != NULL)
    ags_connection_close (connection, conversation);
  else
    g_object_unref (conversation);
}

AgsSession *
ags_engine_get_last_session (AgsEngine *self)
{
  AgsConnection *connection =
      self->last_session ? ags_engine_get_session_connection (self, self->last_session) : NULL;

  if (connection == NULL)
    return NULL;

  return ags_keyed_list_lookup (ags_server_get_sessions (ags_connection_get_server (connection)),
                                ags_session_get_id (self->last_session));
}

void
ags_engine_wake (AgsEngine *self)
{
  if (!ags_timer_is_running (&self->wake_timer))
    ags_timer_start_at (&self->wake_timer, self->woke_at + AGS_WAKE_COALESCING);
}

void
ags_engine_retry (AgsEngine *self, AgsServer *server)
{
  AgsConnection *connection = ags_engine_get_connection (self, server);

  if (connection != NULL)
    ags_connection_retry (connection);
}
