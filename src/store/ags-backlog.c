/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "store/ags-backlog.h"

#include <glib/gi18n.h>

#include "store/ags-erasure.h"
#include "store/ags-index.h"

struct _AgsBacklog
{
  AgsDatabase *database;
  GStrv secrets;
  GQueue owed; /* AgsJob. The first holds the error that keeps them all. */
  GQueue finished;

  gboolean has_looked_around;
  gboolean has_set_aside;
  gboolean is_erasing;
  GError *erasing_error;
};

static gboolean
is_damage (const GError *error)
{
  return g_error_matches (error, AGS_STORE_ERROR, AGS_STORE_ERROR_DAMAGED);
}

/* NULL unless the file is open, and takes what it is given. */
static AgsSql *
get_working_connection (AgsBacklog *self)
{
  if (!g_queue_is_empty (&self->owed) || ags_database_get_error (self->database) != NULL)
    return NULL;

  return ags_database_open (self->database, NULL);
}

static void
try_job (AgsBacklog *self, AgsJob *job, gboolean is_patient)
{
  gboolean writes = job->flags & AGS_JOB_WRITES;
  AgsSql *sql;

  g_clear_error (&job->error);
  sql = (writes ? ags_database_open : ags_database_open_to_read) (self->database, &job->error);
  if (sql == NULL)
    return;

  ags_sql_set_patient (sql, is_patient);
  ags_sql_set_secrets (sql, (const char *const *) self->secrets);
  ags_sql_run_script (sql, !writes ? "BEGIN"
                           : job->flags & AGS_JOB_DURABLE
                               ? "PRAGMA synchronous = FULL; BEGIN IMMEDIATE"
                               : "PRAGMA synchronous = NORMAL; BEGIN IMMEDIATE");
  job->result = job->run (sql, job->data);
  ags_sql_run_script (sql, "COMMIT");

  if (!ags_sql_check (sql, &job->error) && job->result != NULL && job->free_result != NULL)
    job->free_result (g_steal_pointer (&job->result));
}

static void
run_job (AgsBacklog *self, AgsJob *job, gboolean is_patient)
{
  try_job (self, job, is_patient);
  if (is_damage (job->error))
    {
      ags_database_condemn (self->database);
      try_job (self, job, is_patient);
    }
}

static void
finish (AgsBacklog *self, AgsJob *job)
{
  /* Freeing a large write would stall the main thread. */
  if ((job->flags & AGS_JOB_WRITES) && job->free_data != NULL)
    g_clear_pointer (&job->data, job->free_data);
  g_queue_push_tail (&self->finished, job);
}

/* Returns the error that keeps the rest, or NULL. */
static const GError *
pay (AgsBacklog *self, gboolean is_patient)
{
  AgsJob *job;

  while ((job = g_queue_peek_head (&self->owed)) != NULL)
    {
      run_job (self, job, is_patient);
      /* Such as one into a session that is deleted by now. It must not keep the others for ever. */
      if (job->error != NULL
          && !g_error_matches (job->error, AGS_STORE_ERROR, AGS_STORE_ERROR_INVALID))
        return job->error;
      finish (self, g_queue_pop_head (&self->owed));
    }

  return NULL;
}

static char *
describe_problem (AgsBacklog *self)
{
  AgsJob *stuck = g_queue_peek_head (&self->owed);
  const GError *opening_error = ags_database_get_error (self->database);

  if (stuck != NULL)
    /* Translators: %s is a sentence that says why. */
    return g_strdup_printf (
        _ ("%s The latest changes and deletions will be saved once they can be."),
        stuck->error->message);
  if (opening_error != NULL)
    return g_strdup (opening_error->message);
  if (self->erasing_error != NULL)
    /* Translators: %s is a sentence that says why. */
    return g_strdup_printf (
        _ ("%s What you deleted is still on the disk, and will be erased once it can be."),
        self->erasing_error->message);

  return NULL;
}

AgsBacklog *
ags_backlog_new (const char *directory)
{
  AgsBacklog *self = g_new0 (AgsBacklog, 1);

  self->database = ags_database_new (directory);
  return self;
}

void
ags_backlog_free (AgsBacklog *self)
{
  ags_database_free (self->database);
  g_strfreev (self->secrets);
  g_clear_error (&self->erasing_error);
  g_free (self);
}

void
ags_backlog_add (AgsBacklog *self, AgsJob *job)
{
  const GError *obstacle = NULL;

  if ((job->flags & AGS_JOB_WRITES) && !(job->flags & AGS_JOB_ONCE))
    {
      g_queue_push_tail (&self->owed, job);
      if (self->owed.length == 1)
        pay (self, TRUE);
      return;
    }

  if (job->flags & AGS_JOB_WRITES)
    obstacle = pay (self, TRUE);
  if (obstacle != NULL)
    job->error = g_error_copy (obstacle);
  else
    run_job (self, job, TRUE);
  finish (self, job);
}

void
ags_backlog_set_secrets (AgsBacklog *self, GStrv secrets)
{
  g_strfreev (self->secrets);
  self->secrets = secrets;
}

void
ags_backlog_catch_up (AgsBacklog *self)
{
  AgsSql *sql;

  g_clear_error (&self->erasing_error);
  if (pay (self, FALSE) != NULL || !(self->is_erasing || ags_database_get_error (self->database)))
    return;

  sql = ags_database_open (self->database, NULL);
  if (sql == NULL)
    return;

  ags_sql_set_patient (sql, FALSE);
  if (!ags_erasure_finish (self->database, sql, &self->erasing_error)
      && is_damage (self->erasing_error))
    ags_database_condemn (self->database);
  self->has_looked_around = FALSE;
}

void
ags_backlog_give_up (AgsBacklog *self)
{
  const GError *obstacle = pay (self, TRUE);

  for (AgsJob *job; (job = g_queue_pop_head (&self->owed)) != NULL; finish (self, job))
    if (job->error == NULL)
      job->error = g_error_copy (obstacle);
}

gboolean
ags_backlog_use_spare_time (AgsBacklog *self)
{
  AgsSql *sql = get_working_connection (self);

  if (sql == NULL)
    return FALSE;

  ags_sql_set_patient (sql, FALSE);
  return ags_index_advance (sql);
}

void
ags_backlog_report (AgsBacklog *self, AgsBacklogReport *report)
{
  AgsSql *sql = get_working_connection (self);

  report->repair = ags_database_steal_repair (self->database);
  if (sql != NULL)
    self->is_erasing = ags_erasure_is_pending (sql);
  if (!self->has_looked_around || report->repair != NULL)
    self->has_set_aside = ags_database_has_set_aside (self->database);
  self->has_looked_around = TRUE;

  report->finished = self->finished;
  g_queue_init (&self->finished);
  report->problem = describe_problem (self);
  report->is_behind = !g_queue_is_empty (&self->owed);
  report->has_chores = report->problem != NULL || self->is_erasing;
  report->has_set_aside = self->has_set_aside;
}
