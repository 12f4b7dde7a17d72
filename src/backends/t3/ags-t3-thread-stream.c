/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/t3/ags-t3-thread-stream.h"

#include "backends/t3/ags-t3-event.h"
#include "backends/t3/ags-t3-snapshot.h"
#include "backends/t3/ags-t3-stream.h"
#include "base/ags-property.h"
#include "base/ags-util.h"
#include "net/ags-error.h"
#include "net/ags-json.h"

#define AGS_TYPE_T3_THREAD_STREAM (ags_t3_thread_stream_get_type ())
G_DECLARE_FINAL_TYPE (AgsT3ThreadStream, ags_t3_thread_stream, AGS, T3_THREAD_STREAM, AgsT3Stream)

struct _AgsT3ThreadStream
{
  AgsT3Stream parent_instance;

  char *id;
  gboolean knows_folder;
  AgsT3Turns *turns;
  GPtrArray *seen;      /* the ids of executions, oldest first */
  gboolean is_reverted; /* the next snapshot lacks the last of those */
  gboolean awaits_start_time;
};

G_DEFINE_FINAL_TYPE (AgsT3ThreadStream, ags_t3_thread_stream, AGS_TYPE_T3_STREAM)

static AgsBackend *
get_backend (AgsT3ThreadStream *self)
{
  return ags_t3_stream_get_backend (AGS_T3_STREAM (self));
}

static AgsT3Directory *
get_directory (AgsT3ThreadStream *self)
{
  return ags_t3_get_directory (get_backend (self));
}

static void
name_topic (AgsT3Stream *stream, JsonObject *payload)
{
  ags_json_set_string (payload, "threadId", AGS_T3_THREAD_STREAM (stream)->id);
  ags_json_set_int (payload, "turnLimit", AGS_T3_TURNS_PER_PAGE);
}

static gint64
get_sequence (AgsT3Stream *stream)
{
  return AGS_T3_THREAD_STREAM (stream)->turns->sequence;
}

static void
note_execution (AgsT3ThreadStream *self, const char *id)
{
  if (!ags_is_empty (id) && !g_ptr_array_find_with_equal_func (self->seen, id, g_str_equal, NULL))
    g_ptr_array_add (self->seen, g_strdup (id));
}

static void
emit (AgsT3ThreadStream *self, AgsBatch *batch)
{
  for (guint i = 0; i < batch->changes->len; i++)
    if (ags_batch_get_change (batch, i)->kind == AGS_CHANGE_PUT_EXECUTION)
      note_execution (self, ags_batch_get_change (batch, i)->execution.id);

  batch->cursor = ags_t3_turns_to_cursor (self->turns);
  ags_stream_emit_batch (AGS_STREAM (self), batch);
}

/* Only the server's next start proves that it will never take up a prompt that it has stored. */
static gboolean
learn_start_time (AgsStream *stream, GError **error)
{
  AgsT3ThreadStream *self = AGS_T3_THREAD_STREAM (stream);
  g_autoptr (AgsT3Request) lifecycle =
      ags_t3_rpc_subscribe (ags_t3_get_rpc (get_backend (self)), "subscribeServerLifecycle", NULL);
  g_autoptr (AgsBatch) batch = ags_batch_new (AGS_BATCH_LIVE);
  JsonObject *ready = NULL;
  JsonArray *events;

  self->awaits_start_time = TRUE;
  while (ready == NULL && (events = ags_t3_request_read (lifecycle, error)) != NULL)
    ready = ags_json_find (events, "type", "ready");
  self->awaits_start_time = FALSE;

  if (ready == NULL)
    {
      if (!ags_error_is_transport (*error))
        g_clear_error (error);
      return *error == NULL;
    }

  ags_t3_directory_set_start_time (get_directory (self), ags_json_date (ready, "payload.at"));
  ags_t3_turns_take_start (self->turns, ags_json_date (ready, "payload.at"), batch);
  if (batch->changes->len > 0)
    emit (self, batch);
  return TRUE;
}

static gboolean
find_thread (AgsStream *stream, GError **error)
{
  AgsT3ThreadStream *self = AGS_T3_THREAD_STREAM (stream);
  g_autoptr (JsonObject) snapshot =
      ags_t3_get_thread (get_backend (self), self->id, 1, NULL, error);

  ags_t3_explain_missing_thread (get_backend (self), self->id, error);
  return snapshot != NULL;
}

/* The stream of a deleted thread stays open and silent. The list may only be late, though. */
static void
verify_existence (AgsT3ThreadStream *self)
{
  if (!ags_stream_is_closed (AGS_STREAM (self))
      && ags_t3_directory_lacks (get_directory (self), self->id))
    ags_stream_run (AGS_STREAM (self), find_thread);
}

static void
remove_reverted (AgsT3ThreadStream *self, JsonObject *snapshot, AgsBatch *batch)
{
  JsonArray *messages = ags_json_array (snapshot, "thread.messages");

  while (self->is_reverted && self->seen->len > 0
         && !ags_json_find (messages, "id", self->seen->pdata[self->seen->len - 1]))
    {
      ags_batch_remove_execution (batch, self->seen->pdata[self->seen->len - 1]);
      g_ptr_array_set_size (self->seen, (int) self->seen->len - 1);
    }

  self->is_reverted = FALSE;
}

static void
take_snapshot (AgsT3ThreadStream *self, JsonObject *snapshot)
{
  g_autoptr (AgsBatch) batch = ags_batch_new (AGS_BATCH_SNAPSHOT);

  remove_reverted (self, snapshot, batch);
  ags_t3_directory_put_thread (get_directory (self), ags_json_object (snapshot, "thread"), batch);
  ags_t3_turns_free (self->turns);
  self->turns = ags_t3_read_snapshot (snapshot, batch);
  ags_t3_turns_take_start (self->turns, ags_t3_directory_get_start_time (get_directory (self)),
                           batch);
  emit (self, batch);
}

/* Emits the items as batches. FALSE if only a snapshot can tell what one of them did. */
static gboolean
take (AgsT3ThreadStream *self, JsonArray *items)
{
  g_autoptr (AgsBatch) batch = NULL;
  gboolean is_readable = TRUE;

  for (guint i = 0; is_readable && i < ags_json_length (items); i++)
    {
      JsonObject *item = ags_json_object_at (items, i);

      if (ags_json_object (item, "snapshot") != NULL)
        {
          g_clear_pointer (&batch, ags_batch_unref);
          take_snapshot (self, ags_json_object (item, "snapshot"));
        }
      else if (ags_t3_item_get_sequence (item) > MAX (self->turns->sequence, 0))
        {
          batch = batch ?: ags_batch_new (AGS_BATCH_LIVE);
          self->is_reverted |= ags_json_is (item, "event.type", "thread.reverted");
          is_readable = ags_t3_take_event (self->turns, ags_json_object (item, "event"), batch);
        }
    }

  if (batch != NULL)
    emit (self, batch);

  return is_readable;
}

static gboolean
follow (AgsStream *stream, GError **error)
{
  AgsT3ThreadStream *self = AGS_T3_THREAD_STREAM (stream);
  JsonArray *items;

  while ((items = ags_t3_stream_read (AGS_T3_STREAM (self), error)) != NULL)
    {
      gboolean is_readable;

      if (!self->knows_folder && ags_json_find (items, "kind", "snapshot")
          && !ags_t3_learn_projects (get_backend (self), error))
        return FALSE;

      is_readable = take (self, items);
      if (ags_json_find (items, "kind", "synchronized") && !ags_stream_is_closed (stream))
        {
          verify_existence (self);
          if (!self->awaits_start_time
              && (self->turns->phase == AGS_PHASE_PENDING
                  || self->turns->phase == AGS_PHASE_NOT_RUN))
            ags_stream_run (stream, learn_start_time);
        }

      if (!is_readable)
        ags_t3_stream_start_over (AGS_T3_STREAM (self));
    }

  ags_t3_explain_missing_thread (get_backend (self), self->id, error);
  return FALSE;
}

static void
ags_t3_thread_stream_finalize (GObject *object)
{
  AgsT3ThreadStream *self = AGS_T3_THREAD_STREAM (object);

  g_free (self->id);
  ags_t3_turns_free (self->turns);
  g_ptr_array_unref (self->seen);

  G_OBJECT_CLASS (ags_t3_thread_stream_parent_class)->finalize (object);
}

static void
ags_t3_thread_stream_class_init (AgsT3ThreadStreamClass *klass)
{
  AgsT3StreamClass *stream_class = AGS_T3_STREAM_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ags_t3_thread_stream_finalize;

  stream_class->method = "orchestration.subscribeThread";
  stream_class->name_topic = name_topic;
  stream_class->get_sequence = get_sequence;
}

static void
ags_t3_thread_stream_init (AgsT3ThreadStream *self)
{
  self->seen = g_ptr_array_new_with_free_func (g_free);
}

AgsStream *
ags_t3_thread_stream_new (AgsBackend *backend, const AgsTopic *topic, const char *cursor)
{
  AgsT3ThreadStream *self = g_object_new (AGS_TYPE_T3_THREAD_STREAM, NULL);

  self->id = g_strdup (topic->id);
  self->knows_folder = topic->folder != NULL;
  self->turns = ags_t3_turns_new (self->knows_folder ? cursor : NULL);
  note_execution (self, self->turns->execution);

  ags_t3_stream_start (AGS_T3_STREAM (self), backend, follow);
  AGS_WATCH (self, get_directory (self), "changed", verify_existence);
  return AGS_STREAM (self);
}
