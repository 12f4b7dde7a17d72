/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/ags-opencode-stream.h"

#include "net/ags-error.h"
#include "net/ags-sse-subscriber.h"

typedef struct
{
  AgsBackend *backend;
  AgsSseSubscriber *subscriber;
  gboolean greeted;
  guint greeting_source;
  GPtrArray *held; /* NULL once the snapshot is out */
} AgsOpencodeStreamPrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (AgsOpencodeStream, ags_opencode_stream, AGS_TYPE_STREAM)

static char *
copy_plain_string (const char *start)
{
  gsize length = strcspn (start, "\"\\");

  return start[length] == '"' ? g_strndup (start, length) : NULL;
}

/* OpenCode's events have neither a type nor an id outside their data. */
static AgsSseEvent *
copy_event (const AgsSseEvent *event)
{
  AgsSseEvent *copy = g_new0 (AgsSseEvent, 1);

  copy->data = g_memdup2 (event->data, event->length + 1);
  copy->length = event->length;
  copy->parsed = event->parsed != NULL ? json_object_ref (event->parsed) : NULL;
  return copy;
}

static void
free_event (gpointer data)
{
  AgsSseEvent *event = data;

  g_free ((char *) event->data);
  g_clear_pointer (&event->parsed, json_object_unref);
  g_free (event);
}

static void
fetched_cb (GObject *source, GAsyncResult *result, gpointer ticket)
{
  g_autoptr (AgsOpencodeStream) self = ags_stream_redeem (ticket);
  g_autoptr (AgsBatch) snapshot = NULL;
  g_autoptr (GPtrArray) held = NULL;
  g_autoptr (GError) error = NULL;
  AgsOpencodeStreamPrivate *priv;

  if (self == NULL)
    return;

  snapshot = AGS_OPENCODE_STREAM_GET_CLASS (self)->fetch_finish (self, result, &error);
  if (snapshot == NULL)
    {
      ags_stream_end (AGS_STREAM (self), error);
      return;
    }

  priv = ags_opencode_stream_get_instance_private (self);
  held = g_steal_pointer (&priv->held);
  ags_stream_emit_batch (AGS_STREAM (self), snapshot);
  for (guint i = 0; i < held->len && !ags_stream_is_closed (AGS_STREAM (self)); i++)
    AGS_OPENCODE_STREAM_GET_CLASS (self)->receive (self, held->pdata[i]);
  ags_stream_emit_synced (AGS_STREAM (self));
}

static void
subscribed_cb (gpointer user_data)
{
  AgsOpencodeStream *self = user_data;
  AgsOpencodeStreamPrivate *priv = ags_opencode_stream_get_instance_private (self);

  priv->greeting_source = 0;
  AGS_OPENCODE_STREAM_GET_CLASS (self)->fetch (self, priv->backend,
                                               ags_stream_get_cancellable (AGS_STREAM (self)),
                                               fetched_cb, ags_stream_new_ticket (self));
}

static void
event_cb (AgsOpencodeStream *stream, const AgsSseEvent *event)
{
  g_autoptr (AgsOpencodeStream) self = g_object_ref (stream);
  AgsOpencodeStreamPrivate *priv = ags_opencode_stream_get_instance_private (self);
  AgsOpencodeStreamClass *klass = AGS_OPENCODE_STREAM_GET_CLASS (self);

  if (priv->held != NULL)
    g_ptr_array_add (priv->held, copy_event (event));
  else
    klass->receive (self, event);

  if (!priv->greeted)
    {
      priv->greeted = TRUE;
      priv->greeting_source = g_timeout_add_once (klass->greeting_lead, subscribed_cb, self);
    }
}

static void
ended_cb (AgsOpencodeStream *self, const GError *error)
{
  AgsOpencodeStreamPrivate *priv = ags_opencode_stream_get_instance_private (self);
  g_autoptr (GError) resync = NULL;

  /* The event will not be sent again, and a new snapshot has what we need of it. */
  if (AGS_OPENCODE_STREAM_GET_CLASS (self)->skips_large_events && priv->held == NULL
      && g_error_matches (error, AGS_ERROR, AGS_ERROR_LIMIT))
    resync = g_error_new_literal (AGS_ERROR, AGS_ERROR_RESYNC, error->message);

  ags_stream_end (AGS_STREAM (self), resync ?: error);
}

static void
ags_opencode_stream_close (AgsStream *stream)
{
  AgsOpencodeStreamPrivate *priv =
      ags_opencode_stream_get_instance_private (AGS_OPENCODE_STREAM (stream));

  g_clear_handle_id (&priv->greeting_source, g_source_remove);
  g_clear_pointer (&priv->held, g_ptr_array_unref);
  if (priv->subscriber != NULL)
    ags_sse_subscriber_close (priv->subscriber);
  g_clear_object (&priv->subscriber);
}

static void
ags_opencode_stream_finalize (GObject *object)
{
  AgsOpencodeStreamPrivate *priv =
      ags_opencode_stream_get_instance_private (AGS_OPENCODE_STREAM (object));

  g_object_unref (priv->backend);

  G_OBJECT_CLASS (ags_opencode_stream_parent_class)->finalize (object);
}

static void
ags_opencode_stream_class_init (AgsOpencodeStreamClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_opencode_stream_finalize;
  AGS_STREAM_CLASS (klass)->close = ags_opencode_stream_close;
}

static void
ags_opencode_stream_init (AgsOpencodeStream *self)
{
  AgsOpencodeStreamPrivate *priv = ags_opencode_stream_get_instance_private (self);

  priv->held = g_ptr_array_new_with_free_func (free_event);
}

AgsOpencodeStream *
ags_opencode_stream_new (GType type, AgsBackend *backend)
{
  AgsOpencodeStream *self = g_object_new (type, NULL);
  AgsOpencodeStreamPrivate *priv = ags_opencode_stream_get_instance_private (self);

  priv->backend = g_object_ref (backend);
  return self;
}

AgsBackend *
ags_opencode_stream_get_backend (AgsOpencodeStream *self)
{
  AgsOpencodeStreamPrivate *priv = ags_opencode_stream_get_instance_private (self);

  return priv->backend;
}

void
ags_opencode_stream_subscribe (AgsOpencodeStream *self, const char *path)
{
  AgsOpencodeStreamPrivate *priv = ags_opencode_stream_get_instance_private (self);

  priv->subscriber = ags_sse_subscriber_new (ags_backend_get_http (priv->backend),
                                             &(AgsHttpRequest){ .path = path });
  g_signal_connect_swapped (priv->subscriber, "alive", G_CALLBACK (ags_stream_emit_alive), self);
  g_signal_connect_swapped (priv->subscriber, "event", G_CALLBACK (event_cb), self);
  g_signal_connect_swapped (priv->subscriber, "ended", G_CALLBACK (ended_cb), self);
}

char *
ags_opencode_peek_type (const char *data)
{
  static const char key[] = "\"type\":\"";
  const char *found = strstr (data, key);

  /* Parts have types of their own. */
  if (found == NULL || g_strstr_len (data, found - data, "\"properties\"") != NULL)
    return NULL;

  return copy_plain_string (found + strlen (key));
}

char *
ags_opencode_peek_session (const char *data)
{
  static const char key[] = "\"properties\":{\"sessionID\":\"";
  const char *found = strstr (data, "\"properties\"");

  return found != NULL && strncmp (found, key, strlen (key)) == 0
             ? copy_plain_string (found + strlen (key))
             : NULL;
}
