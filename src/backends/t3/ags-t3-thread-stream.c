/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/t3/ags-t3-thread-stream.h"

#include "backends/t3/ags-t3-call.h"
#include "backends/t3/ags-t3-failure.h"
#include "backends/t3/ags-t3-fetch.h"
#include "backends/t3/ags-t3-snapshot.h"
#include "backends/t3/ags-t3-stream.h"
#include "base/ags-util.h"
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
  guint start_request;
};

G_DEFINE_FINAL_TYPE (AgsT3ThreadStream, ags_t3_thread_stream, AGS_TYPE_T3_STREAM)

static AgsT3Directory *
get_directory (AgsT3ThreadStream *self)
{
  return ags_t3_backend_get_directory (ags_t3_stream_get_backend (AGS_T3_STREAM (self)));
}

static AgsT3Rpc *
get_rpc (AgsT3ThreadStream *self)
{
  return ags_t3_backend_get_rpc (ags_t3_stream_get_backend (AGS_T3_STREAM (self)));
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
static void
started_cb (JsonArray *events, gpointer user_data)
{
  g_autoptr (AgsT3ThreadStream) self = g_object_ref (user_data);
  JsonObject *ready = ags_json_find (events, "type", "ready");
  g_autoptr (AgsBatch) batch = ags_batch_new (AGS_BATCH_LIVE);

  if (ready == NULL)
    {
      ags_t3_rpc_acknowledge (get_rpc (self), self->start_request);
      return;
    }

  ags_t3_rpc_cancel (get_rpc (self), self->start_request);
  ags_t3_directory_set_start_time (get_directory (self), ags_json_date (ready, "payload.at"));
  ags_t3_turns_take_start (self->turns, ags_json_date (ready, "payload.at"), batch);
  if (batch->changes->len > 0)
    emit (self, batch);
}

static void
start_unknown_cb (JsonObject *value, const GError *error, gpointer user_data)
{
  if (ags_error_is_transport (error))
    ags_stream_end (user_data, error);
}

static void
ask_for_start (AgsT3ThreadStream *self)
{
  static const AgsT3Handler handler = { started_cb, start_unknown_cb };

  ags_t3_rpc_cancel (get_rpc (self), self->start_request);
  self->start_request =
      ags_t3_rpc_request (get_rpc (self), "subscribeServerLifecycle", NULL, &handler, self);
}

static gboolean
is_missing (GTask *task, const GError *error)
{
  AgsT3ThreadStream *self = g_task_get_task_data (task);

  if (!g_error_matches (error, AGS_ERROR, AGS_ERROR_GONE))
    return FALSE;

  ags_t3_explain_missing_thread (task, self->id);
  return TRUE;
}

/* The stream of a deleted thread stays open and silent. The list may only be late, though. */
static void
verify_existence (AgsT3ThreadStream *self)
{
  g_autoptr (GTask) task = NULL;

  if (ags_stream_is_closed (AGS_STREAM (self))
      || !ags_t3_directory_lacks (get_directory (self), self->id))
    return;

  task = ags_t3_stream_new_task (AGS_T3_STREAM (self));
  ags_t3_get_thread (task, self->id, 1, NULL, AGS_T3_THEN (ags_t3_succeed, is_missing));
}

static void
fail (AgsT3Stream *stream, const GError *error)
{
  g_autoptr (GTask) task = ags_t3_stream_new_task (stream);

  if (!is_missing (task, error))
    g_task_return_error (task, g_error_copy (error));
}

static void
prepare (AgsT3Stream *stream, JsonArray *items, GTask *task)
{
  if (!AGS_T3_THREAD_STREAM (stream)->knows_folder && ags_json_find (items, "kind", "snapshot"))
    ags_t3_http (task, &(AgsHttpRequest){ .path = AGS_T3_SHELL_PATH },
                 AGS_T3_THEN (ags_t3_stream_prepared));
  else
    ags_t3_stream_prepared (task, NULL);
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

static gboolean
take (AgsT3Stream *stream, JsonArray *items, JsonObject *list)
{
  AgsT3ThreadStream *self = AGS_T3_THREAD_STREAM (stream);
  g_autoptr (AgsBatch) batch = NULL;
  gboolean is_readable = TRUE;

  ags_t3_directory_add_projects (get_directory (self), list);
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
          is_readable =
              ags_t3_turns_take_event (self->turns, ags_json_object (item, "event"), batch);
        }
    }

  if (batch != NULL)
    emit (self, batch);

  if (ags_json_find (items, "kind", "synchronized") && !ags_stream_is_closed (AGS_STREAM (self)))
    {
      verify_existence (self);
      if (self->turns->phase == AGS_PHASE_PENDING || self->turns->phase == AGS_PHASE_NOT_RUN)
        ask_for_start (self);
    }

  return is_readable;
}

static void
ags_t3_thread_stream_close (AgsStream *stream)
{
  AgsT3ThreadStream *self = AGS_T3_THREAD_STREAM (stream);

  ags_t3_rpc_cancel (get_rpc (self), self->start_request);

  AGS_STREAM_CLASS (ags_t3_thread_stream_parent_class)->close (stream);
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
  AGS_STREAM_CLASS (klass)->close = ags_t3_thread_stream_close;

  stream_class->method = "orchestration.subscribeThread";
  stream_class->name_topic = name_topic;
  stream_class->get_sequence = get_sequence;
  stream_class->prepare = prepare;
  stream_class->take = take;
  stream_class->fail = fail;
}

static void
ags_t3_thread_stream_init (AgsT3ThreadStream *self)
{
  self->seen = g_ptr_array_new_with_free_func (g_free);
}

AgsStream *
ags_t3_thread_stream_new (AgsT3Backend *backend, const AgsTopic *topic, const char *cursor)
{
  AgsT3ThreadStream *self = g_object_new (AGS_TYPE_T3_THREAD_STREAM, NULL);

  self->id = g_strdup (topic->id);
  self->knows_folder = topic->folder != NULL;
  self->turns = ags_t3_turns_new (self->knows_folder ? cursor : NULL);
  note_execution (self, self->turns->execution);

  ags_t3_stream_start (AGS_T3_STREAM (self), backend);
  g_signal_connect_object (get_directory (self), "changed", G_CALLBACK (verify_existence), self,
                           G_CONNECT_SWAPPED);
  return AGS_STREAM (self);
}
