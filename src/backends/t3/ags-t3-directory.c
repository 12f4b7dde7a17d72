/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/t3/ags-t3-directory.h"

#include "backends/t3/ags-t3-turns.h"
#include "base/ags-property.h"
#include "net/ags-json.h"

struct _AgsT3Directory
{
  GObject parent_instance;

  GHashTable *folders; /* by the id of their project */
  GHashTable *threads; /* ids; NULL until the list has been seen */
  gint64 start_time;
};

G_DEFINE_FINAL_TYPE (AgsT3Directory, ags_t3_directory, G_TYPE_OBJECT)

static guint changed_signal;

static AgsStatus
get_status (JsonObject *thread)
{
  AgsPhase phase = ags_t3_get_session_phase (ags_json_object (thread, "session"));

  /* The flags outlive a turn that died with the server. */
  if (phase == AGS_PHASE_RUNNING)
    return ags_json_boolean (thread, "hasPendingApprovals")
                   || ags_json_boolean (thread, "hasPendingUserInput")
               ? AGS_STATUS_NEEDS_YOU
               : AGS_STATUS_WORKING;

  return phase == AGS_PHASE_FAILED ? AGS_STATUS_FAILED : AGS_STATUS_IDLE;
}

static AgsShelf
get_shelf (JsonObject *thread)
{
  if (ags_json_has (thread, "archivedAt"))
    return AGS_SHELF_ARCHIVED;

  return ags_json_is (thread, "settledOverride", "settled") ? AGS_SHELF_SETTLED : AGS_SHELF_IN_USE;
}

static const char *
get_project_folder (AgsT3Directory *self, JsonObject *thread)
{
  return g_hash_table_lookup (self->folders, ags_json_string (thread, "projectId") ?: "");
}

static void
put_threads (AgsT3Directory *self, JsonObject *snapshot, AgsBatch *batch)
{
  JsonArray *threads = ags_json_array (snapshot, "threads");

  ags_t3_directory_add_projects (self, snapshot);
  for (guint i = 0; i < ags_json_length (threads); i++)
    ags_t3_directory_put_thread (self, ags_json_object_at (threads, i), batch);
}

static void
ags_t3_directory_finalize (GObject *object)
{
  AgsT3Directory *self = AGS_T3_DIRECTORY (object);

  g_hash_table_unref (self->folders);
  g_clear_pointer (&self->threads, g_hash_table_unref);

  G_OBJECT_CLASS (ags_t3_directory_parent_class)->finalize (object);
}

static void
ags_t3_directory_class_init (AgsT3DirectoryClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_t3_directory_finalize;

  changed_signal = AGS_SIGNAL (klass, "changed", 0);
}

static void
ags_t3_directory_init (AgsT3Directory *self)
{
  self->folders = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
}

AgsT3Directory *
ags_t3_directory_new (void)
{
  return g_object_new (AGS_TYPE_T3_DIRECTORY, NULL);
}

void
ags_t3_directory_add_project (AgsT3Directory *self, JsonObject *project)
{
  if (ags_json_string (project, "id") != NULL)
    g_hash_table_insert (self->folders, g_strdup (ags_json_string (project, "id")),
                         g_strdup (ags_json_string (project, "workspaceRoot")));
}

void
ags_t3_directory_add_projects (AgsT3Directory *self, JsonObject *snapshot)
{
  JsonArray *projects = ags_json_array (snapshot, "projects");

  for (guint i = 0; i < ags_json_length (projects); i++)
    ags_t3_directory_add_project (self, ags_json_object_at (projects, i));
}

void
ags_t3_directory_put_thread (AgsT3Directory *self, JsonObject *thread, AgsBatch *batch)
{
  const char *id = ags_json_string (thread, "id");
  gboolean is_row = !ags_json_has (thread, "messages");

  if (id != NULL && self->threads != NULL)
    g_hash_table_add (self->threads, g_strdup (id));

  ags_batch_put_session (batch, &(AgsSessionRecord){
                                    .id = id,
                                    .title = ags_json_is (thread, "title", AGS_T3_UNTITLED)
                                                 ? ""
                                                 : ags_json_string (thread, "title"),
                                    .folder = ags_json_string (thread, "worktreePath")
                                                  ?: get_project_folder (self, thread),
                                    .model = ags_json_string (thread, "modelSelection.model"),
                                    .updated_at = ags_json_date (thread, "updatedAt"),
                                    .status = is_row ? get_status (thread) : AGS_STATUS_UNKNOWN,
                                    .shelf = get_shelf (thread),
                                });
}

void
ags_t3_directory_put_all (AgsT3Directory *self, JsonObject *list, JsonObject *archive,
                          AgsBatch *batch)
{
  g_clear_pointer (&self->threads, g_hash_table_unref);
  self->threads = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  /* The archive was fetched later, so it is right about a thread that is in both. */
  put_threads (self, list, batch);
  put_threads (self, archive, batch);
  g_signal_emit (self, changed_signal, 0);
}

void
ags_t3_directory_put_removal (AgsT3Directory *self, const char *id, JsonObject *archive,
                              AgsBatch *batch)
{
  JsonObject *thread = ags_json_find (ags_json_array (archive, "threads"), "id", id);

  if (thread != NULL)
    ags_t3_directory_put_thread (self, thread, batch);
  else if (id != NULL)
    {
      ags_batch_remove_session (batch, id);
      if (self->threads != NULL)
        g_hash_table_remove (self->threads, id);
      g_signal_emit (self, changed_signal, 0);
    }
}

gboolean
ags_t3_directory_lacks (AgsT3Directory *self, const char *id)
{
  return self->threads != NULL && !g_hash_table_contains (self->threads, id);
}

gint64
ags_t3_directory_get_start_time (AgsT3Directory *self)
{
  return self->start_time;
}

void
ags_t3_directory_set_start_time (AgsT3Directory *self, gint64 time)
{
  self->start_time = time;
}
