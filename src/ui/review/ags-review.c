/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/review/ags-review.h"

#include "base/ags-property.h"
#include "base/ags-util.h"
#include "diff/ags-changed-file.h"
#include "diff/ags-edits.h"
#include "sync/conversation/ags-changes.h"

#define FIRST_RECHECK_MS 1000
#define SETTLED_AFTER_MS 15000

typedef struct
{
  char *diff;
  char *path;
} Source;

/* All that is known before the diffs are read. */
typedef struct
{
  GArray *sources;
  AgsReviewState state;
  char *problem;
  gboolean is_partial;
} Reading;

struct _AgsReview
{
  GObject parent_instance;

  AgsConversation *conversation;
  char *execution_id;
  AgsExecution *execution; /* for when the reader has scrolled far from it */
  AgsScope scope;
  GSignalGroup *live_signals;
  GCancellable *cancellable;
  guint recheck_source;

  /* As they were at the last reload. */
  char *last_turn_id;
  guint n_ended;
  gboolean was_current;

  AgsReviewState state;
  char *problem;
  gboolean is_partial;
  GPtrArray *files;
};

G_DEFINE_FINAL_TYPE (AgsReview, ags_review, G_TYPE_OBJECT)

static void
source_clear (Source *source)
{
  g_free (source->diff);
  g_free (source->path);
}

static void
reading_free (Reading *reading)
{
  g_array_unref (reading->sources);
  g_free (reading->problem);
  g_free (reading);
}

static AgsTranscript *
get_transcript (AgsReview *self)
{
  return ags_conversation_get_transcript (self->conversation);
}

/* Returns the id of the last of them. */
static const char *
count_ended_turns (AgsReview *self, guint *n_ended)
{
  AgsKeyedList *executions = ags_transcript_get_executions (get_transcript (self));

  *n_ended = ags_keyed_list_get_size (executions);
  while (*n_ended > 0 && ags_execution_is_live (ags_keyed_list_get (executions, *n_ended - 1)))
    (*n_ended)--;

  return *n_ended > 0 ? ags_execution_get_id (ags_keyed_list_get (executions, *n_ended - 1)) : NULL;
}

/* NULL for the session, which is also all there is until its first turn ends. */
static const char *
get_turn_id (AgsReview *self)
{
  return self->scope == AGS_SCOPE_TURN ? self->execution_id ?: self->last_turn_id : NULL;
}

static void
add_turn_edits (AgsExecution *execution, Reading *reading)
{
  AgsKeyedList *parts = ags_execution_get_parts (execution);

  for (guint i = 0; i < ags_keyed_list_get_size (parts); i++)
    {
      AgsPart *part = ags_keyed_list_get (parts, i);
      const char *path;

      if (ags_part_is_edit (part, &path))
        g_array_append_vals (
            reading->sources,
            &(Source){ g_strdup (ags_part_get_record (part)->diff), g_strdup (path) }, 1);
    }
}

static void
add_edits (AgsReview *self, Reading *reading)
{
  AgsKeyedList *executions = ags_transcript_get_executions (get_transcript (self));
  const char *turn_id = get_turn_id (self);
  AgsExecution *turn =
      ags_conversation_find_execution (self->conversation, turn_id) ?: self->execution;

  reading->is_partial = turn_id == NULL && ags_transcript_get_has_older (get_transcript (self));
  if (turn_id == NULL)
    for (guint i = 0; i < ags_keyed_list_get_size (executions); i++)
      add_turn_edits (ags_keyed_list_get (executions, i), reading);
  else if (turn != NULL)
    add_turn_edits (turn, reading);
}

static void
read_in_thread (GTask *task, gpointer object, gpointer task_data, GCancellable *cancellable)
{
  GArray *sources = ((Reading *) task_data)->sources;
  GPtrArray *files = g_ptr_array_new_with_free_func (g_object_unref);

  for (guint i = 0; i < sources->len; i++)
    ags_changed_files_read (files, g_array_index (sources, Source, i).diff,
                            g_array_index (sources, Source, i).path);

  g_task_return_pointer (task, files, (GDestroyNotify) g_ptr_array_unref);
}

static gboolean
has_failed (AgsReview *self)
{
  return self->state == AGS_REVIEW_FAILED;
}

static gboolean
has_files (AgsReview *self)
{
  return self->files->len > 0;
}

static void
tell_of_files (AgsReview *self)
{
  ags_notify_changes (self);
  g_signal_emit_by_name (self, "listed");
}

static void refresh (AgsReview *self);

static void
recheck_cb (gpointer user_data)
{
  AGS_REVIEW (user_data)->recheck_source = 0;
  refresh (user_data);
}

/* Servers work out a turn's changes after they have said that it is over. */
static void
recheck_if_unsettled (AgsReview *self)
{
  AgsExecution *last = ags_keyed_list_lookup (ags_transcript_get_executions (get_transcript (self)),
                                              self->last_turn_id);
  gint64 ended_at = last != NULL ? ags_execution_get_record (last)->ended_at : 0;
  gint64 age = ags_conversation_get_time (self->conversation) - ended_at;

  if (self->state == AGS_REVIEW_LISTED && ended_at != 0 && ABS (age) < SETTLED_AFTER_MS)
    self->recheck_source =
        g_timeout_add_once ((guint) MAX (FIRST_RECHECK_MS, 2 * age), recheck_cb, self);
}

static void
read_cb (GObject *object, GAsyncResult *result, gpointer user_data)
{
  GPtrArray *files = g_task_propagate_pointer (G_TASK (result), NULL);
  Reading *reading = g_task_get_task_data (G_TASK (result));
  AgsReview *self = user_data;

  /* It was cancelled, and the review may be gone. */
  if (files == NULL)
    return;

  g_ptr_array_unref (self->files);
  self->files = files;
  self->state = reading->state;
  self->is_partial = reading->is_partial;
  ags_set_string (&self->problem, reading->problem);
  recheck_if_unsettled (self);
  tell_of_files (self);
}

static void
listed_cb (GObject *conversation, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GError) error = NULL;
  char *diff = ags_changes_list_finish (AGS_CONVERSATION (conversation), result, &error);
  g_autoptr (GTask) task = NULL;
  AgsReview *self = user_data;
  Reading *reading;

  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return;

  reading = g_new0 (Reading, 1);
  reading->sources = g_array_new (FALSE, FALSE, sizeof (Source));
  g_array_set_clear_func (reading->sources, (GDestroyNotify) source_clear);

  if (error == NULL)
    {
      reading->state = AGS_REVIEW_LISTED;
      g_array_append_vals (reading->sources, &(Source){ diff, NULL }, 1);
    }
  else
    {
      reading->state = g_error_matches (error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED)
                           ? AGS_REVIEW_EDITS_ONLY
                           : AGS_REVIEW_FAILED;
      reading->problem = g_strdup (error->message);
      add_edits (self, reading);
    }

  task = g_task_new (NULL, self->cancellable, read_cb, self);
  g_task_set_source_tag (task, listed_cb);
  g_task_set_task_data (task, reading, (GDestroyNotify) reading_free);
  g_task_run_in_thread (task, read_in_thread);
}

/* What is shown stays until the answer has come. */
static void
refresh (AgsReview *self)
{
  ags_set_string (&self->last_turn_id, count_ended_turns (self, &self->n_ended));

  g_clear_handle_id (&self->recheck_source, g_source_remove);
  g_cancellable_cancel (self->cancellable);
  g_clear_object (&self->cancellable);
  self->cancellable = g_cancellable_new ();
  ags_changes_list_async (self->conversation, get_turn_id (self), self->cancellable, listed_cb,
                          self);
}

static void
refresh_if_stale (AgsReview *self)
{
  gboolean is_current = ags_conversation_is_current (self->conversation);
  gboolean is_back = is_current && !self->was_current;
  guint n_ended;
  const char *last_turn_id = count_ended_turns (self, &n_ended);

  self->was_current = is_current;
  g_signal_group_set_target (self->live_signals, ags_transcript_get_live (get_transcript (self)));

  if (g_strcmp0 (last_turn_id, self->last_turn_id) != 0
      || (self->state != AGS_REVIEW_LISTED && (is_back || n_ended != self->n_ended)))
    refresh (self);
}

static void
ags_review_finalize (GObject *object)
{
  AgsReview *self = AGS_REVIEW (object);

  g_cancellable_cancel (self->cancellable);
  g_clear_object (&self->cancellable);
  g_clear_handle_id (&self->recheck_source, g_source_remove);
  g_object_unref (self->live_signals);
  g_object_unref (self->conversation);
  g_ptr_array_unref (self->files);
  g_free (self->execution_id);
  g_clear_object (&self->execution);
  g_free (self->last_turn_id);
  g_free (self->problem);

  G_OBJECT_CLASS (ags_review_parent_class)->finalize (object);
}

static void
ags_review_class_init (AgsReviewClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_review_finalize;

  AGS_DERIVED_PROPERTY (klass, "failed", G_TYPE_BOOLEAN, has_failed);
  AGS_DERIVED_PROPERTY (klass, "has-files", G_TYPE_BOOLEAN, has_files);
  AGS_SIGNAL (klass, "listed", 0);
}

static void
ags_review_init (AgsReview *self)
{
  self->files = g_ptr_array_new_with_free_func (g_object_unref);

  self->live_signals = g_signal_group_new (AGS_TYPE_EXECUTION);
  g_signal_group_connect_swapped (self->live_signals, "notify", G_CALLBACK (refresh_if_stale),
                                  self);
}

AgsReview *
ags_review_new (AgsConversation *conversation, const char *execution_id)
{
  AgsReview *self = g_object_new (AGS_TYPE_REVIEW, NULL);

  self->conversation = g_object_ref (conversation);
  self->execution_id = g_strdup (execution_id);
  g_set_object (&self->execution, ags_conversation_find_execution (conversation, execution_id));
  self->scope = execution_id != NULL ? AGS_SCOPE_TURN : AGS_SCOPE_SESSION;
  self->was_current = ags_conversation_is_current (conversation);

  g_signal_group_set_target (self->live_signals, ags_transcript_get_live (get_transcript (self)));
  AGS_WATCH (self, conversation, "notify::current", refresh_if_stale);
  AGS_WATCH (self, conversation, "notify::live", refresh_if_stale);
  AGS_WATCH (self, ags_transcript_get_executions (get_transcript (self)), "items-changed",
             refresh_if_stale);
  refresh (self);
  return self;
}

void
ags_review_set_scope (AgsReview *self, AgsScope scope)
{
  if (self->scope == scope)
    return;

  self->scope = scope;
  ags_review_reload (self);
}

void
ags_review_reload (AgsReview *self)
{
  self->state = AGS_REVIEW_LOADING;
  g_ptr_array_set_size (self->files, 0);
  refresh (self);
  tell_of_files (self);
}

AgsScope
ags_review_get_scope (AgsReview *self)
{
  return self->scope;
}

AgsReviewState
ags_review_get_state (AgsReview *self)
{
  return self->state;
}

const char *
ags_review_get_problem (AgsReview *self)
{
  return self->problem;
}

gboolean
ags_review_is_partial (AgsReview *self)
{
  return self->is_partial;
}

GPtrArray *
ags_review_get_files (AgsReview *self)
{
  return self->files;
}
