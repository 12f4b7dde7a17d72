/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "sync/ags-agents.h"

#include <glib/gi18n.h>

#include "net/ags-error.h"
#include "sync/ags-catalog.h"
#include "sync/ags-engine-private.h"

static gboolean
is_on (const AgsServerRecord *record, const char *machine)
{
  return record->origin == AGS_ORIGIN_LOCAL && g_strcmp0 (record->machine, machine) == 0;
}

static AgsLocalAgent *
ensure_agent (AgsEngine *engine, const char *machine, const AgsProtocol *protocol, const char *name,
              const char *command)
{
  GPtrArray *known = ags_engine_get_known_agents (engine);

  for (guint i = 0; i < known->len; i++)
    {
      AgsServerRecord record = ags_local_agent_describe (known->pdata[i], NULL);

      if (is_on (&record, machine) && g_str_equal (record.kind, protocol->kind)
          && g_str_equal (record.name, name) && g_strcmp0 (record.address, command) == 0)
        return known->pdata[i];
    }

  g_ptr_array_add (known, ags_local_agent_new (machine, protocol, name, command));
  return known->pdata[known->len - 1];
}

static gboolean
is_same_name (const char *a, const char *b)
{
  g_autofree char *folded_a = g_utf8_casefold (a, -1);
  g_autofree char *folded_b = g_utf8_casefold (b, -1);

  return g_utf8_collate (folded_a, folded_b) == 0;
}

GPtrArray *
ags_engine_list_agents (AgsEngine *engine, const char *machine)
{
  AgsKeyedList *servers = ags_engine_get_servers (engine);
  GPtrArray *agents = g_ptr_array_new ();
  const AgsProtocol *protocol;

  for (guint i = 0; (protocol = ags_protocols_get (i)) != NULL; i++)
    if (protocol->local_command != NULL)
      g_ptr_array_add (agents, ensure_agent (engine, machine, protocol, protocol->name, NULL));

  for (guint i = 0; i < ags_keyed_list_get_size (servers); i++)
    {
      const AgsServerRecord *record = ags_server_get_record (ags_keyed_list_get (servers, i));

      if (is_on (record, machine) && record->address != NULL)
        g_ptr_array_add (agents, ensure_agent (engine, machine, ags_protocols_find (record->kind),
                                               record->name, record->address));
    }

  return agents;
}

void
ags_engine_forget_agents (AgsEngine *engine, const char *machine)
{
  GPtrArray *known = ags_engine_get_known_agents (engine);

  for (guint i = known->len; i-- > 0;)
    if (g_strcmp0 (ags_local_agent_get_machine (known->pdata[i]), machine) == 0)
      {
        ags_local_agent_cancel (known->pdata[i]);
        g_ptr_array_remove_index (known, i);
      }
}

AgsLocalAgent *
ags_engine_find_agent (AgsEngine *engine, const char *machine, const char *name)
{
  g_autoptr (GPtrArray) agents = ags_engine_list_agents (engine, machine);

  for (guint i = 0; i < agents->len; i++)
    {
      AgsServerRecord record = ags_local_agent_describe (agents->pdata[i], NULL);

      if (is_same_name (record.name, name)
          || (record.address == NULL && is_same_name (record.kind, name)))
        return agents->pdata[i];
    }

  return NULL;
}

AgsLocalAgent *
ags_engine_get_agent_of (AgsEngine *engine, AgsServer *server)
{
  g_autoptr (GPtrArray) agents =
      server != NULL ? ags_engine_list_agents (engine, ags_server_get_record (server)->machine)
                     : NULL;

  for (guint i = 0; agents != NULL && i < agents->len; i++)
    if (ags_local_agent_runs (agents->pdata[i], server))
      return agents->pdata[i];

  return NULL;
}

static gboolean
has_task_in (AgsServer *server, const char *folder)
{
  AgsKeyedList *sessions = ags_server_get_sessions (server);

  for (guint i = 0; i < ags_keyed_list_get_size (sessions); i++)
    {
      AgsSession *session = ags_keyed_list_get (sessions, i);

      if (ags_session_get_place (session) != NULL
          && g_strcmp0 (ags_session_get_record (session)->folder, folder) == 0)
        return TRUE;
    }
  return FALSE;
}

static void
add_folders (AgsServer *server, const char *machine, GHashTable *seen, GStrvBuilder *all)
{
  const AgsServerRecord *record = ags_server_get_record (server);
  g_autoptr (GPtrArray) folders = NULL;

  if (!is_on (record, machine))
    return;

  folders = ags_catalog_get_folders (server);
  /* An agent that the user added was given none. That of a task stands for its project. */
  if (record->address == NULL && !has_task_in (server, record->folder))
    g_ptr_array_add (folders, g_strdup (record->folder));
  for (guint i = 0; i < folders->len; i++)
    if (g_hash_table_add (seen, g_strdup (folders->pdata[i])))
      g_strv_builder_add (all, folders->pdata[i]);
}

GStrv
ags_engine_list_local_folders (AgsEngine *engine, const char *machine, AgsServer *first)
{
  AgsKeyedList *servers = ags_engine_get_servers (engine);
  g_autoptr (GHashTable) seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GStrvBuilder) all = g_strv_builder_new ();

  if (first != NULL)
    add_folders (first, machine, seen, all);
  for (guint i = ags_keyed_list_get_size (servers); i > 0; i--)
    add_folders (ags_keyed_list_get (servers, i - 1), machine, seen, all);
  return g_strv_builder_end (all);
}

static gboolean
is_free (AgsEngine *engine, AgsServer *edited, const AgsServerRecord *record, GError **error)
{
  AgsLocalAgent *namesake = ags_engine_find_agent (engine, record->machine, record->name);
  AgsConnection *twin = ags_engine_find_connection (engine, record);

  if (namesake != NULL && namesake != ags_engine_get_agent_of (engine, edited))
    g_set_error (error, AGS_ERROR, AGS_ERROR_REFUSED, _ ("There is already an agent called “%s”."),
                 record->name);
  else if (twin != NULL && ags_connection_get_server (twin) != edited)
    g_set_error (error, AGS_ERROR, AGS_ERROR_REFUSED, _ ("“%s” has this command already."),
                 ags_server_get_record (ags_connection_get_server (twin))->name);
  return *error == NULL;
}

AgsServer *
ags_engine_save_agent (AgsEngine *engine, const char *machine, AgsServer *edited, const char *name,
                       const char *command, GError **error)
{
  g_autoptr (AgsLocalAgent) agent =
      ags_local_agent_new (machine, ags_protocols_find ("acp"), name, command);
  AgsServerRecord record = ags_local_agent_describe (agent, NULL);
  g_autoptr (AgsConnection) connection = NULL;
  g_autoptr (AgsSignIn) sign_in = NULL;
  AgsServerRecord whole;

  if (!is_free (engine, edited, &record, error))
    return NULL;

  if (edited == NULL || !ags_local_agent_runs (agent, edited))
    sign_in = ags_engine_reach (engine, record.machine, error)
                  ? ags_local_agent_describe_sign_in (agent, error)
                  : NULL;
  if (*error != NULL || g_cancellable_set_error_if_cancelled (ags_fiber_get_cancellable (), error)
      || !ags_engine_require_machine (engine, record.machine, error)
      || !is_free (engine, edited, &record, error))
    return NULL;

  record.folder = (char *) ags_host_get_home (ags_local_agent_get_host (agent));
  g_ptr_array_insert (ags_engine_get_known_agents (engine), 0, g_object_ref (agent));
  if (edited == NULL || !g_set_object (&connection, ags_engine_get_connection (engine, edited)))
    {
      connection = ags_engine_new_connection (engine, &record);
      ags_engine_adopt (engine, connection);
    }

  whole = *ags_server_get_record (ags_connection_get_server (connection));
  whole.name = record.name;
  whole.address = record.address;
  ags_connection_update (connection, &whole);
  ags_connection_start (connection);
  return g_object_ref (ags_connection_get_server (connection));
}

void
ags_engine_retry_agent (AgsEngine *engine, AgsLocalAgent *agent)
{
  AgsKeyedList *servers = ags_engine_get_servers (engine);

  for (guint i = 0; i < ags_keyed_list_get_size (servers); i++)
    if (ags_local_agent_runs (agent, ags_keyed_list_get (servers, i)))
      ags_engine_retry (engine, ags_keyed_list_get (servers, i));
}

static gboolean
is_in_folder (AgsSession *session, const char *folder)
{
  return g_strcmp0 (ags_session_get_project (session), folder) == 0
         || g_strcmp0 (ags_session_get_record (session)->folder, folder) == 0;
}

AgsServer *
ags_engine_find_last_server (AgsEngine *engine, const char *machine, const char *folder)
{
  AgsKeyedList *servers = ags_engine_get_servers (engine);
  AgsServer *last = NULL;
  gint64 last_time = -1;

  for (guint i = 0; i < ags_keyed_list_get_size (servers); i++)
    {
      AgsServer *server = ags_keyed_list_get (servers, i);
      AgsKeyedList *sessions = ags_server_get_sessions (server);

      if (folder != NULL && !is_on (ags_server_get_record (server), machine))
        continue;

      for (guint j = 0; j < ags_keyed_list_get_size (sessions); j++)
        {
          AgsSession *session = ags_keyed_list_get (sessions, j);
          gint64 time = ags_session_get_record (session)->updated_at;

          if (time > last_time && (folder == NULL || is_in_folder (session, folder)))
            {
              last = server;
              last_time = time;
            }
        }
    }

  return last;
}
