/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "store/ags-store.h"

#include <glib/gi18n.h>

#include "model/ags-session.h"
#include "store/ags-index.h"
#include "store/ags-schema.h"

struct _AgsStore
{
  GObject parent_instance;

  char *path;
  GThreadPool *thread;
  guint n_jobs;
  gboolean problem_reported;
  int n_waiting; /* atomic: the jobs not yet begun, and one more once it is closing */

  /* The thread's own. */
  AgsSql *sql;
  GError *opening_problem;
};

typedef struct
{
  AgsStoreJob run;
  gpointer data;
  GDestroyNotify free_data;
  GDestroyNotify free_result;
  gboolean durable;

  gpointer result;
  GError *error;
  GError *replacement; /* why the file was replaced */
} Job;

G_DEFINE_FINAL_TYPE (AgsStore, ags_store, G_TYPE_OBJECT)

enum
{
  PROBLEM,
  REPLACED,
  WHOLE,
  N_SIGNALS
};

static guint signals[N_SIGNALS];

static void
clear_result (Job *job)
{
  if (job->result != NULL)
    job->free_result (g_steal_pointer (&job->result));
}

static void
free_job (gpointer data)
{
  Job *job = data;

  clear_result (job);
  if (job->free_data != NULL)
    job->free_data (job->data);
  g_clear_error (&job->error);
  g_clear_error (&job->replacement);
  g_free (job);
}

static void
try_job (AgsSql *sql, Job *job)
{
  g_clear_error (&job->error);

  ags_sql_run_script (sql, job->durable ? "PRAGMA synchronous = FULL; BEGIN"
                                        : "PRAGMA synchronous = NORMAL; BEGIN");
  job->result = job->run (sql, job->data);
  ags_sql_run_script (sql, "COMMIT");

  if (!ags_sql_check (sql, &job->error))
    clear_result (job);
}

static gpointer
scrub (AgsSql *sql, gpointer data)
{
  /* The index keeps what was deleted until it is merged. */
  ags_sql_run_script (sql, "INSERT INTO search (search) VALUES ('optimize')");
  /* Neither can run in the job's transaction. */
  ags_sql_run_script (sql, "COMMIT; VACUUM; PRAGMA wal_checkpoint (TRUNCATE); BEGIN");
  return NULL;
}

static gboolean
report_job (gpointer user_data)
{
  GTask *task = user_data;
  AgsStore *self = g_task_get_source_object (task);
  Job *job = g_task_get_task_data (task);

  self->n_jobs--;
  if (job->replacement != NULL)
    g_signal_emit (self, signals[REPLACED], 0, job->replacement->message);

  if (job->error == NULL)
    {
      /* Only a write shows that a full disk has room again. */
      self->problem_reported &= job->free_result != NULL;
      g_task_return_pointer (task, g_steal_pointer (&job->result), job->free_result);
      return G_SOURCE_REMOVE;
    }

  if (!self->problem_reported && job->replacement == NULL)
    g_signal_emit (self, signals[PROBLEM], 0, job->error->message);
  self->problem_reported = TRUE;
  g_task_return_error (task, g_steal_pointer (&job->error));
  return G_SOURCE_REMOVE;
}

static void
run_in_thread (gpointer data, gpointer user_data)
{
  AgsStore *self = user_data;
  GTask *task = data;
  Job *job = g_task_get_task_data (task);

  g_atomic_int_add (&self->n_waiting, -1);
  if (self->sql == NULL)
    self->sql = ags_schema_open (self->path, &self->opening_problem);

  try_job (self->sql, job);
  if (g_error_matches (job->error, AGS_STORE_ERROR, AGS_STORE_ERROR_DAMAGED))
    {
      ags_sql_close (self->sql);
      self->sql = ags_schema_replace_damaged (self->path, &job->replacement);
      /* A write would put part of a history in the new file, with a cursor that covers all. */
      if (job->free_result != NULL)
        try_job (self->sql, job);
    }

  /* The main thread drops the task, and with it perhaps the last reference to the store. */
  g_idle_add_full (G_PRIORITY_DEFAULT, report_job, task, g_object_unref);

  /* Even so the store outlasts this, as closing it waits for the thread. */
  while (g_atomic_int_get (&self->n_waiting) == 0 && ags_index_advance (self->sql))
    continue;
}

static void
ags_store_finalize (GObject *object)
{
  AgsStore *self = AGS_STORE (object);

  ags_store_close (self);
  g_free (self->path);
  g_clear_error (&self->opening_problem);

  G_OBJECT_CLASS (ags_store_parent_class)->finalize (object);
}

static void
ags_store_class_init (AgsStoreClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_store_finalize;

  signals[PROBLEM] = g_signal_new ("problem", AGS_TYPE_STORE, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                   NULL, G_TYPE_NONE, 1, G_TYPE_STRING);
  signals[REPLACED] = g_signal_new ("replaced", AGS_TYPE_STORE, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                    NULL, G_TYPE_NONE, 1, G_TYPE_STRING);
  signals[WHOLE] = g_signal_new ("whole", AGS_TYPE_STORE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                 G_TYPE_NONE, 1, AGS_TYPE_SESSION);
}

static void
ags_store_init (AgsStore *self)
{
  self->thread = g_thread_pool_new (run_in_thread, self, 1, TRUE, NULL);
}

AgsStore *
ags_store_new (const char *directory)
{
  AgsStore *self = g_object_new (AGS_TYPE_STORE, NULL);

  self->path = g_build_filename (directory, "store.db", NULL);
  return self;
}

const GError *
ags_store_get_opening_problem (AgsStore *self)
{
  return self->opening_problem;
}

gboolean
ags_store_is_busy (AgsStore *self)
{
  return self->n_jobs > 0;
}

void
ags_store_close (AgsStore *self)
{
  g_atomic_int_inc (&self->n_waiting);
  if (self->thread != NULL)
    g_thread_pool_free (g_steal_pointer (&self->thread), FALSE, TRUE);
  g_clear_pointer (&self->sql, ags_sql_close);
}

void
ags_store_scrub (AgsStore *self)
{
  ags_store_run_async (self, scrub, NULL, NULL, NULL, TRUE, NULL, NULL, NULL);
}

void
ags_store_run_async (AgsStore *self, AgsStoreJob run, gpointer data, GDestroyNotify free_data,
                     GDestroyNotify free_result, gboolean durable, GCancellable *cancellable,
                     GAsyncReadyCallback callback, gpointer user_data)
{
  g_autoptr (GTask) task = g_task_new (self, cancellable, callback, user_data);
  Job *job = g_new0 (Job, 1);

  *job = (Job){ run, data, free_data, free_result, durable };
  g_task_set_source_tag (task, ags_store_run_async);
  g_task_set_task_data (task, job, free_job);

  if (self->thread == NULL)
    {
      g_task_return_new_error (task, AGS_STORE_ERROR, AGS_STORE_ERROR_FAILED, "%s",
                               _ ("Agent Shell is closing."));
      return;
    }

  self->n_jobs++;
  g_atomic_int_inc (&self->n_waiting);
  g_thread_pool_push (self->thread, g_steal_pointer (&task), NULL);
}

gpointer
ags_store_run_finish (AgsStore *self, GAsyncResult *result, GError **error)
{
  g_return_val_if_fail (g_task_is_valid (result, self), NULL);

  return g_task_propagate_pointer (G_TASK (result), error);
}
