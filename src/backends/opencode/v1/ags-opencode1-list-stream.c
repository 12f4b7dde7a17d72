/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/v1/ags-opencode1-list-stream.h"

#include "backends/ags-http-backend.h"
#include "backends/opencode/ags-opencode-glance.h"
#include "backends/opencode/ags-opencode-roster.h"
#include "backends/opencode/v1/ags-opencode1-list.h"
#include "backends/opencode/v1/ags-opencode1-memory.h"
#include "net/ags-error.h"
#include "net/ags-json.h"
#include "net/ags-sse-subscriber.h"

/* A change made straight after the greeting is often missed; one made 5 ms later, never. */
#define GREETING_LEAD_MS 50
#define EMPTY_BATCH_INTERVAL G_TIME_SPAN_SECOND

/* The server replays nothing. So this subscribes, waits for the greeting, holds events back while a
 * snapshot is fetched, and then lets them through. */
struct _AgsOpencode1ListStream
{
  AgsStream parent_instance;

  AgsBackend *backend;
  AgsSseSubscriber *subscriber;
  gboolean is_greeted;
  GPtrArray *held;           /* NULL once the snapshot is out */
  AgsOpencodeRoster *roster; /* from the snapshot on */
  gint64 next_empty_batch;
};

G_DEFINE_FINAL_TYPE (AgsOpencode1ListStream, ags_opencode1_list_stream, AGS_TYPE_STREAM)

static gboolean
may_change_list (const char *type)
{
  return type == NULL || g_str_has_prefix (type, "permission.")
         || g_str_has_prefix (type, "question.")
         || (g_str_has_prefix (type, "session.") && !g_str_has_prefix (type, "session.next."));
}

/* @frame is NULL for an event that changes nothing. */
static void
apply (AgsOpencode1ListStream *self, JsonObject *frame)
{
  g_autoptr (AgsBatch) batch =
      ags_opencode1_list_apply (self->roster, ags_json_object (frame, "payload"));
  const char *folder = ags_json_string (frame, "directory");
  gint64 now = g_get_monotonic_time ();

  if (folder != NULL && ags_json_is (frame, "payload.type", "session.status"))
    g_hash_table_add (ags_opencode1_get_memory (self->backend)->busy_folders, g_strdup (folder));

  if (batch->changes->len == 0 && now < self->next_empty_batch)
    return;

  self->next_empty_batch = now + EMPTY_BATCH_INTERVAL;
  ags_stream_emit_batch (AGS_STREAM (self), batch);
}

static gboolean
catch_up (AgsStream *stream, GError **error)
{
  AgsOpencode1ListStream *self = AGS_OPENCODE1_LIST_STREAM (stream);
  g_autoptr (AgsBatch) snapshot = NULL;
  g_autoptr (GPtrArray) held = NULL;

  if (ags_fiber_sleep (GREETING_LEAD_MS, error))
    snapshot = ags_opencode1_list_fetch (self->backend, &self->roster, error);
  if (snapshot == NULL)
    return FALSE;

  held = g_steal_pointer (&self->held);
  ags_stream_emit_batch (stream, snapshot);
  for (guint i = 0; !ags_stream_is_closed (stream) && i < held->len; i++)
    apply (self, held->pdata[i]);
  ags_stream_emit_synced (stream);
  return TRUE;
}

/* The text of every session in every folder comes by here, and is never parsed. */
static void
event_cb (AgsOpencode1ListStream *stream, const AgsSseEvent *event)
{
  g_autoptr (AgsOpencode1ListStream) self = g_object_ref (stream);
  g_autofree char *type = ags_opencode_peek_type (event->data);
  g_autoptr (JsonObject) frame = may_change_list (type) ? ags_sse_event_parse (event, NULL) : NULL;

  if (!self->is_greeted)
    ags_stream_run (AGS_STREAM (self), catch_up);
  self->is_greeted = TRUE;

  if (type != NULL && g_str_has_prefix (type, "server."))
    return;

  if (self->held == NULL)
    apply (self, frame);
  else if (frame != NULL)
    g_ptr_array_add (self->held, g_steal_pointer (&frame));
}

static void
ended_cb (AgsOpencode1ListStream *self, const GError *error)
{
  g_autoptr (GError) resync = NULL;

  /* The event will not be sent again, and a new snapshot has what we need of it. */
  if (self->held == NULL && g_error_matches (error, AGS_ERROR, AGS_ERROR_LIMIT))
    resync = g_error_new_literal (AGS_ERROR, AGS_ERROR_RESYNC, error->message);

  ags_stream_end (AGS_STREAM (self), resync ?: error);
}

static gboolean
check (AgsStream *stream, gboolean *behind, GError **error)
{
  AgsOpencode1ListStream *self = AGS_OPENCODE1_LIST_STREAM (stream);
  g_autoptr (AgsOpencodeRoster) newer = NULL;
  g_autoptr (AgsBatch) batch = ags_opencode1_list_fetch (self->backend, &newer, error);

  if (batch == NULL)
    return FALSE;

  *behind = self->roster == NULL || ags_opencode_roster_is_behind (self->roster, newer);
  return TRUE;
}

static void
ags_opencode1_list_stream_close (AgsStream *stream)
{
  AgsOpencode1ListStream *self = AGS_OPENCODE1_LIST_STREAM (stream);

  g_clear_pointer (&self->held, g_ptr_array_unref);
  ags_sse_subscriber_close (self->subscriber);
  g_clear_object (&self->subscriber);
}

static void
ags_opencode1_list_stream_finalize (GObject *object)
{
  AgsOpencode1ListStream *self = AGS_OPENCODE1_LIST_STREAM (object);

  g_clear_pointer (&self->roster, ags_opencode_roster_free);
  g_object_unref (self->backend);

  G_OBJECT_CLASS (ags_opencode1_list_stream_parent_class)->finalize (object);
}

static void
ags_opencode1_list_stream_class_init (AgsOpencode1ListStreamClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_opencode1_list_stream_finalize;
  AGS_STREAM_CLASS (klass)->close = ags_opencode1_list_stream_close;
  AGS_STREAM_CLASS (klass)->check = check;
}

static void
ags_opencode1_list_stream_init (AgsOpencode1ListStream *self)
{
  self->held = g_ptr_array_new_with_free_func ((GDestroyNotify) json_object_unref);
}

AgsStream *
ags_opencode1_list_stream_new (AgsBackend *backend)
{
  AgsOpencode1ListStream *self = g_object_new (AGS_TYPE_OPENCODE1_LIST_STREAM, NULL);

  self->backend = g_object_ref (backend);
  self->subscriber = ags_sse_subscriber_new (ags_backend_get_http (backend),
                                             &(AgsHttpRequest){ .path = "/global/event" });
  g_signal_connect_swapped (self->subscriber, "alive", G_CALLBACK (ags_stream_emit_alive), self);
  g_signal_connect_swapped (self->subscriber, "event", G_CALLBACK (event_cb), self);
  g_signal_connect_swapped (self->subscriber, "ended", G_CALLBACK (ended_cb), self);
  return AGS_STREAM (self);
}
