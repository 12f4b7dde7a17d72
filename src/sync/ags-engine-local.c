/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Starting an agent, here or on another machine, or the demo. */

#include "config.h"

#include "sync/ags-engine-private.h"

#include <glib/gi18n.h>

#include "backends/ags-protocols.h"
#include "base/ags-util.h"
#include "host/ags-command.h"
#include "net/ags-error.h"
#include "sync/ags-local-server.h"
#include "sync/ags-machine.h"

/* It lasts until the first wait. */
typedef struct
{
  const AgsServerRecord *record;
  const char *folder;
  gboolean is_trusted;
} Starting;

/* Nothing else would show it before the first prompt. */
static gboolean
is_installed (AgsHost *host, const AgsProtocol *kind, GError **error)
{
  g_autofree char *path = NULL;

  if (!kind->uses_pipes || kind->local_command == NULL)
    return TRUE;

  path = ags_host_locate_program (host, kind->local_command[0], error);
  return path != NULL;
}

static gpointer
start_agent (gpointer self, gpointer data, GError **error)
{
  const Starting *starting = data;
  const AgsProtocol *kind = ags_protocols_find (starting->record->kind);
  AgsConnection *known = ags_engine_find_connection (self, starting->record);
  g_autoptr (AgsConnection) connection =
      known != NULL ? g_object_ref (known) : ags_engine_new_connection (self, starting->record);
  AgsServer *server = ags_connection_get_server (connection);
  g_autofree char *folder = g_strdup (starting->folder);
  gboolean is_trusted = starting->is_trusted;

  if (is_trusted && folder != NULL)
    ags_folder_gate_trust (ags_connection_get_gate (connection), folder);
  if (!is_installed (ags_get_host (starting->record->machine), kind, error)
      || !ags_folder_gate_pass (ags_connection_get_gate (connection), folder, NULL, error)
      || !ags_connection_prepare (connection, error)
      || !ags_engine_require_machine (self, ags_server_get_record (server)->machine, error))
    return NULL;

  /* Only now, so that an agent that will not start leaves nothing behind. Another launch may have
   * added the same meanwhile. */
  known = ags_engine_find_connection (self, ags_server_get_record (server));
  if (known == NULL)
    ags_engine_adopt (self, connection);
  else
    server = ags_connection_get_server (known);

  return ags_engine_new_session_finish (
      self, AGS_AWAIT (ags_engine_new_inspected_session_async, self, server, folder, is_trusted),
      error);
}

typedef struct
{
  AgsLocalAgent *agent;
  const char *folder;
  gboolean is_trusted;
} Choice;

/* The settings that it obeys are those around the folder that a link leads to. */
static gpointer
start_in_real_folder (gpointer self, gpointer data, GError **error)
{
  Choice choice = *(Choice *) data;
  g_autoptr (AgsLocalAgent) agent = g_object_ref (choice.agent);
  g_autofree char *given = g_strdup (choice.folder);
  g_autofree char *folder =
      ags_engine_reach (self, ags_local_agent_get_machine (agent), error)
          ? ags_host_locate_folder (ags_local_agent_get_host (agent), given, error)
          : NULL;
  AgsServerRecord record = ags_local_agent_describe (agent, folder);
  char *trusted[] = { folder, NULL };

  if (folder == NULL)
    return NULL;
  /* Part of the record from the first, so that trusting it does not save a server that is new. */
  if (choice.is_trusted)
    record.trusted_folders = trusted;
  return start_agent (self, &(Starting){ &record, folder, choice.is_trusted }, error);
}

void
ags_engine_start_local_async (AgsEngine *self, AgsLocalAgent *agent, const char *folder,
                              gboolean is_trusted, GCancellable *cancellable,
                              GAsyncReadyCallback callback, gpointer user_data)
{
  if (g_utf8_validate (folder, -1, NULL))
    ags_fiber_run_async (self, start_in_real_folder, &(Choice){ agent, folder, is_trusted },
                         g_object_unref, cancellable, callback, user_data);
  else
    g_task_report_new_error (self, callback, user_data, NULL, G_IO_ERROR,
                             G_IO_ERROR_INVALID_FILENAME, "%s",
                             _ ("Agents cannot work in a folder whose name is not valid UTF-8."));
}

void
ags_engine_trust_folder (AgsEngine *self, AgsServer *server, const char *question)
{
  AgsConnection *connection = ags_engine_get_connection (self, server);

  if (connection != NULL && ags_connection_get_gate (connection) != NULL)
    ags_folder_gate_accept (ags_connection_get_gate (connection), question);
}

static char *
get_demo_folder (AgsEngine *self)
{
  return g_build_filename (ags_engine_get_data_directory (self), "demo", NULL);
}

char *
ags_engine_get_demo_command (AgsEngine *self)
{
  g_autofree char *folder = get_demo_folder (self);

  return ags_get_sandbox () == AGS_SANDBOX_CLOSED ? ags_local_server_get_demo_command (folder)
                                                  : NULL;
}

void
ags_engine_start_demo_async (AgsEngine *self, GCancellable *cancellable,
                             GAsyncReadyCallback callback, gpointer user_data)
{
  g_autofree char *folder = get_demo_folder (self);
  AgsServerRecord record = {
    .kind = (char *) ags_local_server_get_demo_kind ()->kind,
    .name = _ ("Demo"),
    .origin = AGS_ORIGIN_DEMO,
    .folder = folder,
  };

  ags_fiber_run_async (self, start_agent, &(Starting){ &record, NULL, TRUE }, g_object_unref,
                       cancellable, callback, user_data);
}

AgsSession *
ags_engine_start_finish (AgsEngine *self, GAsyncResult *result, GError **error)
{
  return ags_fiber_run_finish (self, result, error);
}
