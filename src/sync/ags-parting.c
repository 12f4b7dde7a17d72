/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "sync/ags-parting.h"

#define STOP_PATIENCE_MS 3000
#define STOP_INTERVAL_MS 50
#define FAREWELL_PATIENCE_MS 1000

static GPtrArray *
list_own_agents (AgsEngine *self)
{
  AgsKeyedList *servers = ags_engine_get_servers (self);
  GPtrArray *agents = g_ptr_array_new ();

  for (guint i = 0; i < ags_keyed_list_get_size (servers); i++)
    {
      AgsOwnAgent *agent = ags_connection_get_own_agent (
          ags_engine_get_connection (self, ags_keyed_list_get (servers, i)));

      if (agent != NULL)
        g_ptr_array_add (agents, agent);
    }

  return agents;
}

gboolean
ags_engine_has_local_turn (AgsEngine *self)
{
  g_autoptr (GPtrArray) agents = list_own_agents (self);

  for (guint i = 0; i < agents->len; i++)
    if (ags_own_agent_cuts_short (agents->pdata[i], NULL))
      return TRUE;

  return FALSE;
}

gboolean
ags_engine_can_finish_turns (AgsEngine *self)
{
  g_autoptr (GPtrArray) agents = list_own_agents (self);

  for (guint i = 0; i < agents->len; i++)
    if (ags_own_agent_can_finish (agents->pdata[i]))
      return TRUE;

  return FALSE;
}

void
ags_engine_let_turns_finish (AgsEngine *self)
{
  g_autoptr (GPtrArray) agents = list_own_agents (self);

  for (guint i = 0; i < agents->len; i++)
    ags_own_agent_let_finish (agents->pdata[i]);
}

static void
stop_turns (AgsConnection *connection)
{
  AgsKeyedList *sessions = ags_server_get_sessions (ags_connection_get_server (connection));
  AgsOwnAgent *agent = ags_connection_get_own_agent (connection);

  for (guint i = 0; agent != NULL && i < ags_keyed_list_get_size (sessions); i++)
    if (ags_own_agent_cuts_short (agent, ags_keyed_list_get (sessions, i)))
      {
        AgsConversation *conversation =
            ags_connection_follow (connection, ags_keyed_list_get (sessions, i));

        if (!ags_controls_is_stopping (ags_conversation_get_controls (conversation)))
          ags_conversation_stop (conversation);
      }
}

void
ags_engine_stop_local_turns (AgsEngine *self)
{
  AgsKeyedList *servers = ags_engine_get_servers (self);

  /* A turn that nobody was watching can be stopped only once it is loaded. */
  for (guint waited = 0; waited < STOP_PATIENCE_MS && ags_engine_has_local_turn (self);
       waited += STOP_INTERVAL_MS)
    {
      for (guint i = 0; i < ags_keyed_list_get_size (servers); i++)
        stop_turns (ags_engine_get_connection (self, ags_keyed_list_get (servers, i)));
      ags_fiber_sleep (STOP_INTERVAL_MS, NULL);
    }
}

typedef struct
{
  AgsOwnAgent *agent;
  guint n_waiting;
} Farewell;

static void
await_end (gpointer data)
{
  Farewell *farewell = data;

  farewell->n_waiting++;
  ags_own_agent_await_end (farewell->agent);
  farewell->n_waiting--;
}

static gboolean
lose_patience_cb (gpointer cancellable)
{
  g_cancellable_cancel (cancellable);
  return G_SOURCE_CONTINUE;
}

void
ags_part_with_connections (GList *connections)
{
  g_autoptr (GCancellable) patience = g_cancellable_new ();
  Farewell farewell = { 0 };
  guint deadline;

  for (GList *l = connections; l != NULL; l = l->next)
    {
      if (ags_connection_get_own_agent (l->data) != NULL)
        ags_own_agent_leave_turns (ags_connection_get_own_agent (l->data));
      ags_connection_end (l->data, TRUE);
    }

  /* ssh ends with us, and with it whatever it has not sent yet. */
  for (GList *l = connections; l != NULL; l = l->next)
    if ((farewell.agent = ags_connection_get_own_agent (l->data)) != NULL)
      ags_fiber_start (patience, await_end, &farewell);

  deadline = g_timeout_add (FAREWELL_PATIENCE_MS, lose_patience_cb, patience);
  while (farewell.n_waiting > 0)
    g_main_context_iteration (NULL, TRUE);
  g_source_remove (deadline);
}
