/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "store/ags-store.h"

#include <glib/gi18n.h>

#include "base/ags-property.h"
#include "base/ags-util.h"
#include "model/ags-session.h"
#include "store/ags-backlog.h"

#define RETRY_INTERVAL_MS 1000

struct _AgsStore
{
  GObject parent_instance;

  GThreadPool *thread;
  AgsBacklog *backlog; /* the thread's own */
  guint n_rounds;
  int n_waiting; /* atomic: the rounds not yet begun, and one more once it is closing */
  GPtrArray *secrets;

  char *problem;
  gboolean is_behind;
  gboolean has_set_aside;
  gboolean is_catching_up;
  guint retry_source;
};

/* One trip to the thread and back. With neither a job nor secrets, it catches up. */
typedef struct
{
  AgsStore *store;
  AgsJob *job;
  GStrv secrets;
  gboolean has_caught_up;
  AgsBacklogReport report;
} Round;

G_DEFINE_FINAL_TYPE (AgsStore, ags_store, G_TYPE_OBJECT)

static guint replaced_signal;

static void
return_job (gpointer data)
{
  g_autofree AgsJob *job = data;
  g_autoptr (GTask) task = job->task;

  if (job->error != NULL)
    g_task_return_error (task, job->error);
  else
    g_task_return_pointer (task, job->result, job->free_result);

  if (job->data != NULL && job->free_data != NULL)
    job->free_data (job->data);
}

static void
clear_report (AgsBacklogReport *report)
{
  g_queue_clear_full (&report->finished, return_job);
  g_free (report->repair);
  g_free (report->problem);
}

static void
retry_cb (gpointer user_data)
{
  AgsStore *self = user_data;

  self->retry_source = 0;
  ags_store_catch_up (self);
}

static void
take_report (AgsStore *self, AgsBacklogReport *report)
{
  gboolean has_tidied = self->has_set_aside && !report->has_set_aside;

  self->is_behind = report->is_behind;
  self->has_set_aside = report->has_set_aside;
  if (ags_set_string (&self->problem, report->problem) || has_tidied)
    g_object_notify (G_OBJECT (self), "problem");
  if (report->repair != NULL)
    g_signal_emit (self, replaced_signal, 0, report->repair);

  if (!report->has_chores)
    g_clear_handle_id (&self->retry_source, g_source_remove);
  else if (report->problem == NULL)
    ags_store_catch_up (self);
  else if (self->retry_source == 0)
    self->retry_source = g_timeout_add_once (RETRY_INTERVAL_MS, retry_cb, self);
}

static gboolean
end_round (gpointer user_data)
{
  g_autofree Round *round = user_data;
  g_autoptr (AgsStore) self = round->store;

  self->n_rounds--;
  self->is_catching_up &= !round->has_caught_up;
  if (self->thread != NULL)
    take_report (self, &round->report);
  clear_report (&round->report);
  return G_SOURCE_REMOVE;
}

static void
run_in_thread (gpointer data, gpointer user_data)
{
  AgsStore *self = user_data;
  Round *round = data;

  g_atomic_int_add (&self->n_waiting, -1);
  round->has_caught_up = round->job == NULL && round->secrets == NULL;
  if (round->job != NULL)
    ags_backlog_add (self->backlog, round->job);
  else if (round->secrets != NULL)
    ags_backlog_set_secrets (self->backlog, round->secrets);
  else
    ags_backlog_catch_up (self->backlog);

  /* The main thread drops the round, and with it perhaps the last reference to the store. */
  ags_backlog_report (self->backlog, &round->report);
  g_idle_add_full (G_PRIORITY_DEFAULT, end_round, round, NULL);

  /* Even so the store outlasts this, as closing it waits for the thread. */
  while (g_atomic_int_get (&self->n_waiting) == 0 && ags_backlog_use_spare_time (self->backlog))
    continue;
}

static void
begin_round (AgsStore *self, AgsJob *job, GStrv secrets)
{
  Round *round = g_new (Round, 1);

  *round = (Round){ g_object_ref (self), job, secrets };
  self->n_rounds++;
  g_atomic_int_inc (&self->n_waiting);
  g_thread_pool_push (self->thread, round, NULL);
}

static void
ags_store_finalize (GObject *object)
{
  AgsStore *self = AGS_STORE (object);

  ags_store_close (self);
  g_ptr_array_unref (self->secrets);
  g_free (self->problem);

  G_OBJECT_CLASS (ags_store_parent_class)->finalize (object);
}

static void
ags_store_class_init (AgsStoreClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_store_finalize;

  AGS_FIELD_PROPERTY (klass, "problem", G_TYPE_STRING, AgsStore, problem);

  replaced_signal = AGS_SIGNAL (klass, "replaced", 1, G_TYPE_STRING);
  AGS_SIGNAL (klass, "whole", 1, AGS_TYPE_SESSION);
}

static void
ags_store_init (AgsStore *self)
{
  self->thread = g_thread_pool_new (run_in_thread, self, 1, TRUE, NULL);
  self->secrets = g_ptr_array_new_null_terminated (0, g_free, TRUE);
}

AgsStore *
ags_store_new (const char *directory)
{
  AgsStore *self = g_object_new (AGS_TYPE_STORE, NULL);

  self->backlog = ags_backlog_new (directory);
  return self;
}

const char *
ags_store_get_problem (AgsStore *self)
{
  return self->problem;
}

gboolean
ags_store_is_behind (AgsStore *self)
{
  return self->is_behind;
}

gboolean
ags_store_has_set_aside (AgsStore *self)
{
  return self->has_set_aside;
}

void
ags_store_catch_up (AgsStore *self)
{
  if (self->thread == NULL || self->is_catching_up)
    return;

  self->is_catching_up = TRUE;
  begin_round (self, NULL, NULL);
}

gboolean
ags_store_conceal (AgsStore *self, const char *secret)
{
  if (self->thread == NULL
      || g_ptr_array_find_with_equal_func (self->secrets, secret, g_str_equal, NULL))
    return FALSE;

  g_ptr_array_add (self->secrets, g_strdup (secret));
  begin_round (self, NULL, g_strdupv ((GStrv) self->secrets->pdata));
  return TRUE;
}

gboolean
ags_store_is_busy (AgsStore *self)
{
  return self->n_rounds > 0;
}

void
ags_store_close (AgsStore *self)
{
  AgsBacklogReport report = { 0 };

  if (self->thread == NULL)
    return;

  g_clear_handle_id (&self->retry_source, g_source_remove);
  g_atomic_int_inc (&self->n_waiting);
  g_thread_pool_free (g_steal_pointer (&self->thread), FALSE, TRUE);

  ags_backlog_give_up (self->backlog);
  ags_backlog_catch_up (self->backlog);
  ags_backlog_report (self->backlog, &report);
  g_clear_pointer (&self->backlog, ags_backlog_free);
  clear_report (&report);
}

void
ags_store_run_async (AgsStore *self, AgsStoreJob run, gpointer data, GDestroyNotify free_data,
                     GDestroyNotify free_result, AgsJobFlags flags, GCancellable *cancellable,
                     GAsyncReadyCallback callback, gpointer user_data)
{
  AgsJob *job = g_new (AgsJob, 1);

  *job = (AgsJob){ run,         data,  free_data,
                   free_result, flags, g_task_new (self, cancellable, callback, user_data) };
  g_task_set_source_tag (job->task, ags_store_run_async);

  if (self->thread != NULL)
    begin_round (self, job, NULL);
  else
    {
      job->error = g_error_new_literal (AGS_STORE_ERROR, AGS_STORE_ERROR_FAILED,
                                        _ ("Agent Shell is closing."));
      return_job (job);
    }
}

gpointer
ags_store_run_finish (AgsStore *self, GAsyncResult *result, GError **error)
{
  g_return_val_if_fail (g_task_is_valid (result, self), NULL);

  return g_task_propagate_pointer (G_TASK (result), error);
}
