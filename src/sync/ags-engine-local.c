/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Starting an agent on this computer, or the demo. */

#include "config.h"

#include "sync/ags-catalog.h"
#include "sync/ags-engine-private.h"
#include "sync/ags-folder-trust.h"

#include <glib/gi18n.h>

#include "backends/ags-protocols.h"
#include "sync/local/ags-local-server.h"

typedef struct
{
  AgsConnection *connection;
  gboolean is_new;
  char *folder;
} Starting;

static void
free_starting (gpointer data)
{
  Starting *starting = data;

  g_object_unref (starting->connection);
  g_free (starting->folder);
  g_free (starting);
}

static void
first_session_made (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  GError *error = NULL;
  AgsSession *session = ags_engine_new_session_finish (AGS_ENGINE (source), result, &error);

  if (session != NULL)
    g_task_return_pointer (task, session, g_object_unref);
  else
    g_task_return_error (task, error);
}

static void
agent_started (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  AgsEngine *self = g_task_get_source_object (task);
  Starting *starting = g_task_get_task_data (task);
  GError *error = NULL;

  if (!ags_connection_prepare_finish (starting->connection, result, &error))
    {
      g_task_return_error (task, error);
      return;
    }

  /* Only now, so that an agent that will not start leaves nothing behind. */
  if (starting->is_new)
    ags_engine_adopt (self, starting->connection);

  ags_engine_new_session_async (self, ags_connection_get_server (starting->connection),
                                starting->folder, TRUE, g_task_get_cancellable (task),
                                first_session_made, g_object_ref (task));
}

static void
start_agent (GTask *task)
{
  Starting *starting = g_task_get_task_data (task);

  ags_connection_prepare_async (starting->connection, g_task_get_cancellable (task), agent_started,
                                g_object_ref (task));
}

static void
folder_inspected (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  GError *error = NULL;

  if (ags_folder_inspect_finish (result, &error))
    start_agent (task);
  else
    g_task_return_error (task, error);
}

static void
begin (GTask *task, const AgsServerRecord *record, const char *folder, gboolean is_trusted)
{
  AgsEngine *self = g_task_get_source_object (task);
  Starting *starting = g_new0 (Starting, 1);
  AgsConnection *known = ags_engine_find_connection (self, record);
  g_autoptr (GPtrArray) used = NULL;

  starting->connection =
      known != NULL ? g_object_ref (known) : ags_engine_new_connection (self, record);
  starting->is_new = known == NULL;
  starting->folder = g_strdup (folder);
  g_task_set_task_data (task, starting, free_starting);

  used = ags_catalog_get_folders (ags_connection_get_server (starting->connection));
  if (is_trusted || g_ptr_array_find_with_equal_func (used, folder, g_str_equal, NULL))
    start_agent (task);
  else
    ags_folder_inspect_async (ags_protocols_find (record->kind), NULL, folder,
                              g_task_get_cancellable (task), folder_inspected, g_object_ref (task));
}

void
ags_engine_start_local_async (AgsEngine *self, const char *kind, const char *folder,
                              gboolean is_trusted, GCancellable *cancellable,
                              GAsyncReadyCallback callback, gpointer user_data)
{
  g_autoptr (GTask) task = g_task_new (self, cancellable, callback, user_data);
  AgsServerRecord record = {
    .kind = (char *) kind,
    .name = (char *) ags_protocols_find (kind)->name,
    .origin = AGS_ORIGIN_LOCAL,
    .folder = (char *) folder,
  };

  g_task_set_source_tag (task, ags_engine_start_local_async);
  if (g_utf8_validate (folder, -1, NULL))
    begin (task, &record, folder, is_trusted);
  else
    g_task_return_new_error (task, G_IO_ERROR, G_IO_ERROR_INVALID_FILENAME, "%s",
                             _ ("Agents cannot work in a folder whose name is not valid UTF-8."));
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
  g_autoptr (GTask) task = g_task_new (self, cancellable, callback, user_data);
  g_autofree char *folder = get_demo_folder (self);
  AgsServerRecord record = {
    .kind = (char *) ags_local_server_get_demo_kind ()->kind,
    .name = _ ("Demo"),
    .origin = AGS_ORIGIN_DEMO,
    .folder = folder,
  };

  g_task_set_source_tag (task, ags_engine_start_demo_async);
  begin (task, &record, NULL, TRUE);
}

AgsSession *
ags_engine_start_finish (AgsEngine *self, GAsyncResult *result, GError **error)
{
  g_return_val_if_fail (g_task_is_valid (result, self), NULL);

  return g_task_propagate_pointer (G_TASK (result), error);
}
