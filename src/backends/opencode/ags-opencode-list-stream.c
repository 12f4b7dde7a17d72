/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/ags-opencode-list-stream.h"

#include "backends/opencode/ags-opencode-list.h"
#include "backends/opencode/ags-opencode-memory.h"
#include "net/ags-json.h"

/* A change made straight after the greeting is often missed; one made 5 ms later, never. */
#define GREETING_LEAD_MS 50
#define EMPTY_BATCH_INTERVAL G_TIME_SPAN_SECOND

struct _AgsOpencodeListStream
{
  AgsOpencodeStream parent_instance;

  AgsOpencodeRoster *roster;
  gint64 next_empty_batch;
};

G_DEFINE_FINAL_TYPE (AgsOpencodeListStream, ags_opencode_list_stream, AGS_TYPE_OPENCODE_STREAM)

static void
fetch (AgsOpencodeStream *stream, AgsBackend *backend, GCancellable *cancellable,
       GAsyncReadyCallback callback, gpointer user_data)
{
  ags_opencode_list_fetch_async (backend, cancellable, callback, user_data);
}

static AgsBatch *
fetch_finish (AgsOpencodeStream *stream, GAsyncResult *result, GError **error)
{
  return ags_opencode_list_fetch_finish (result, &AGS_OPENCODE_LIST_STREAM (stream)->roster, error);
}

static gboolean
may_change_list (const char *type)
{
  return type == NULL || g_str_has_prefix (type, "permission.")
         || g_str_has_prefix (type, "question.")
         || (g_str_has_prefix (type, "session.") && !g_str_has_prefix (type, "session.next."));
}

static AgsBatch *
apply (AgsOpencodeListStream *self, const AgsSseEvent *event)
{
  AgsBackend *backend = ags_opencode_stream_get_backend (AGS_OPENCODE_STREAM (self));
  g_autoptr (JsonObject) frame = ags_sse_event_parse (event, NULL);
  const char *folder = ags_json_string (frame, "directory");

  if (folder != NULL && ags_json_is (frame, "payload.type", "session.status"))
    g_hash_table_add (ags_opencode_get_memory (backend)->busy_folders, g_strdup (folder));

  return ags_opencode_roster_apply (self->roster, ags_json_object (frame, "payload"));
}

static void
receive (AgsOpencodeStream *stream, const AgsSseEvent *event)
{
  AgsOpencodeListStream *self = AGS_OPENCODE_LIST_STREAM (stream);
  g_autofree char *type = ags_opencode_peek_type (event->data);
  g_autoptr (AgsBatch) batch = NULL;
  gint64 now = g_get_monotonic_time ();

  if (type != NULL && g_str_has_prefix (type, "server."))
    return;

  batch = may_change_list (type) ? apply (self, event) : ags_batch_new (AGS_BATCH_LIVE);
  if (batch->changes->len == 0 && now < self->next_empty_batch)
    return;

  self->next_empty_batch = now + EMPTY_BATCH_INTERVAL;
  ags_stream_emit_batch (AGS_STREAM (self), batch);
}

static void
checked_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  AgsOpencodeListStream *self = g_task_get_source_object (task);
  g_autoptr (AgsOpencodeRoster) newer = NULL;
  GError *error = NULL;
  g_autoptr (AgsBatch) batch = ags_opencode_list_fetch_finish (result, &newer, &error);

  if (batch == NULL)
    g_task_return_error (task, error);
  else
    g_task_return_boolean (task, self->roster == NULL
                                     || ags_opencode_roster_is_behind (self->roster, newer));
}

static void
check (AgsStream *stream, GTask *task)
{
  ags_opencode_list_fetch_async (ags_opencode_stream_get_backend (AGS_OPENCODE_STREAM (stream)),
                                 g_task_get_cancellable (task), checked_cb, task);
}

static void
ags_opencode_list_stream_finalize (GObject *object)
{
  g_clear_pointer (&AGS_OPENCODE_LIST_STREAM (object)->roster, ags_opencode_roster_free);

  G_OBJECT_CLASS (ags_opencode_list_stream_parent_class)->finalize (object);
}

static void
ags_opencode_list_stream_class_init (AgsOpencodeListStreamClass *klass)
{
  AgsOpencodeStreamClass *stream_class = AGS_OPENCODE_STREAM_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ags_opencode_list_stream_finalize;
  AGS_STREAM_CLASS (klass)->check_task = check;

  stream_class->greeting_lead = GREETING_LEAD_MS;
  stream_class->skips_large_events = TRUE;
  stream_class->fetch = fetch;
  stream_class->fetch_finish = fetch_finish;
  stream_class->receive = receive;
}

static void
ags_opencode_list_stream_init (AgsOpencodeListStream *self)
{
}

AgsStream *
ags_opencode_list_stream_new (AgsBackend *backend)
{
  AgsOpencodeStream *self = ags_opencode_stream_new (AGS_TYPE_OPENCODE_LIST_STREAM, backend);

  ags_opencode_stream_subscribe (self, "/global/event");
  return AGS_STREAM (self);
}
