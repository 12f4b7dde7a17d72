/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "sync/ags-machines.h"

#include <glib/gi18n.h>

#include "base/ags-property.h"
#include "host/ags-ssh-destination.h"
#include "net/ags-error.h"
#include "store/ags-write.h"
#include "sync/ags-engine-private.h"
#include "sync/ags-sweep.h"

static GPtrArray *
list_servers (AgsEngine *engine, AgsMachine *machine)
{
  AgsKeyedList *all = ags_engine_get_servers (engine);
  GPtrArray *servers = g_ptr_array_new_with_free_func (g_object_unref);

  for (guint i = 0; i < ags_keyed_list_get_size (all); i++)
    if (g_strcmp0 (ags_server_get_record (ags_keyed_list_get (all, i))->machine,
                   ags_machine_get_destination (machine))
        == 0)
      g_ptr_array_add (servers, g_object_ref (ags_keyed_list_get (all, i)));

  return servers;
}

static void
save (AgsEngine *engine, GParamSpec *pspec, AgsMachine *machine)
{
  g_autoptr (GPtrArray) servers = list_servers (engine, machine);
  AgsWrite *write = ags_write_new ();

  ags_write_machine (write, ags_machine_get_destination (machine), ags_machine_get_home (machine));
  ags_write_commit (write, ags_engine_get_store (engine), NULL, NULL, NULL);
  for (guint i = 0; i < servers->len; i++)
    ags_server_set_home (servers->pdata[i], ags_machine_get_home (machine));
}

static void
adopt (AgsEngine *engine, AgsMachine *machine)
{
  ags_ssh_dialer_set_may_copy (
      ags_ssh_host_get_dialer (AGS_SSH_HOST (ags_machine_get_host (machine))), TRUE);
  AGS_WATCH (engine, machine, "notify::home", save);
  ags_keyed_list_append (ags_engine_get_machines (engine), machine);
}

void
ags_engine_restore_machine (AgsEngine *engine, const char *destination, const char *home)
{
  g_autoptr (AgsMachine) machine = NULL;

  if (ags_engine_find_machine (engine, destination) != NULL)
    return;

  machine = ags_machine_new (destination, home);
  adopt (engine, machine);
}

AgsMachine *
ags_engine_find_machine (AgsEngine *engine, const char *destination)
{
  return ags_keyed_list_lookup (ags_engine_get_machines (engine), destination);
}

gboolean
ags_engine_require_machine (AgsEngine *engine, const char *machine, GError **error)
{
  if (machine == NULL || ags_engine_find_machine (engine, machine) != NULL)
    return TRUE;

  g_set_error_literal (error, AGS_ERROR, AGS_ERROR_GONE, _ ("The machine has been removed."));
  return FALSE;
}

gboolean
ags_engine_reach (AgsEngine *engine, const char *machine, GError **error)
{
  return machine == NULL
         || (ags_engine_require_machine (engine, machine, error)
             && ags_machine_reach (ags_engine_find_machine (engine, machine), NULL, NULL, error));
}

AgsMachine *
ags_engine_add_machine (AgsEngine *engine, const char *typed, AgsSshAskFunc ask, gpointer user_data,
                        GError **error)
{
  g_autofree char *destination = ags_ssh_destination_parse (typed, error);
  g_autoptr (AgsMachine) machine = NULL;
  gboolean is_reached;

  if (destination == NULL)
    return NULL;

  if (!g_set_object (&machine, ags_engine_find_machine (engine, destination)))
    machine = ags_machine_new (destination, NULL);
  is_reached = ags_machine_reach (machine, ask, user_data, error);

  /* Another window may have added it meanwhile. */
  if (ags_engine_find_machine (engine, destination) != NULL)
    return is_reached ? g_object_ref (ags_engine_find_machine (engine, destination)) : NULL;
  if (!is_reached)
    {
      ags_machine_let_go (machine);
      return NULL;
    }

  save (engine, NULL, machine);
  adopt (engine, machine);
  return g_steal_pointer (&machine);
}

static void
remove_servers (AgsEngine *engine, AgsMachine *machine)
{
  g_autoptr (GPtrArray) servers = list_servers (engine, machine);

  for (guint i = 0; i < servers->len; i++)
    ags_engine_remove_server (engine, servers->pdata[i], FALSE);
  ags_engine_forget_agents (engine, ags_machine_get_destination (machine));
}

gboolean
ags_engine_clear_machine (AgsEngine *engine, AgsMachine *machine, GStrv *left, GError **error)
{
  g_autoptr (AgsStore) store = g_object_ref (ags_engine_get_store (engine));

  remove_servers (engine, machine);
  return ags_sweep_host (store, ags_machine_get_host (machine), left, error);
}

void
ags_engine_remove_machine (AgsEngine *engine, AgsMachine *removed)
{
  g_autoptr (AgsMachine) machine = g_object_ref (removed);
  AgsWrite *write;

  if (ags_engine_find_machine (engine, ags_machine_get_destination (machine)) != machine)
    return;

  remove_servers (engine, machine);
  g_signal_handlers_disconnect_by_func (machine, save, engine);
  ags_keyed_list_remove (ags_engine_get_machines (engine), machine);
  ags_machine_let_go (machine);

  write = ags_write_new ();
  ags_write_machine_removal (write, ags_machine_get_destination (machine));
  ags_write_commit (write, ags_engine_get_store (engine), NULL, NULL, NULL);
}

AgsSession *
ags_engine_find_last_session_on (AgsEngine *engine, AgsMachine *machine)
{
  g_autoptr (GPtrArray) servers = list_servers (engine, machine);
  AgsSession *opened = ags_engine_get_last_session (engine), *last = NULL;

  for (guint i = 0; i < servers->len; i++)
    {
      AgsKeyedList *sessions = ags_server_get_sessions (servers->pdata[i]);

      for (guint j = 0; j < ags_keyed_list_get_size (sessions); j++)
        {
          AgsSession *session = ags_keyed_list_get (sessions, j);

          if (session == opened)
            return opened;
          if (last == NULL
              || ags_session_get_record (session)->updated_at
                     > ags_session_get_record (last)->updated_at)
            last = session;
        }
    }

  return last;
}
