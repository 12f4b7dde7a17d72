/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/ags-opencode-follower.h"

#include "backends/opencode/ags-opencode-feed.h"
#include "net/ags-error.h"

typedef struct
{
  AgsBackend *backend;
  AgsTopic topic;

  AgsOpencodeFeed *feed;
  gboolean has_own_trouble; /* it ends for a reason that says nothing about the feed */
  GPtrArray *held;          /* NULL once the snapshot is out */
  guint n_events;
} AgsOpencodeFollowerPrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (AgsOpencodeFollower, ags_opencode_follower, AGS_TYPE_STREAM)

static AgsOpencodeFollowerPrivate *
get_private (gpointer self)
{
  return ags_opencode_follower_get_instance_private (self);
}

static void
end_alone (AgsOpencodeFollower *self, const GError *error)
{
  get_private (self)->has_own_trouble = TRUE;
  ags_stream_end (AGS_STREAM (self), error);
}

static void
event_cb (AgsOpencodeFollower *follower, JsonObject *event)
{
  g_autoptr (AgsOpencodeFollower) self = g_object_ref (follower);
  AgsOpencodeFollowerPrivate *priv = get_private (self);
  g_autoptr (AgsBatch) batch = NULL;
  g_autoptr (GError) error = NULL;

  if (priv->held != NULL)
    g_ptr_array_add (priv->held, json_object_ref (event));
  else
    batch = AGS_OPENCODE_FOLLOWER_GET_CLASS (self)->apply (self, event, &error);

  if (batch != NULL)
    {
      priv->n_events++;
      ags_stream_emit_batch (AGS_STREAM (self), batch);
    }
  if (error != NULL)
    end_alone (self, error);
}

/* Of a sub-agent's event, a new snapshot has all that we need. So it has for the list. */
static void
lost_cb (AgsOpencodeFollower *self, const char *session_id, const GError *error)
{
  AgsOpencodeFollowerClass *klass = AGS_OPENCODE_FOLLOWER_GET_CLASS (self);
  AgsOpencodeFollowerPrivate *priv = get_private (self);
  g_autoptr (GError) resync = g_error_new_literal (AGS_ERROR, AGS_ERROR_RESYNC, error->message);
  gboolean is_live_list = priv->topic.id == NULL && priv->held == NULL;

  if (!is_live_list && (session_id == NULL || g_strcmp0 (session_id, priv->topic.id) == 0))
    end_alone (self, error);
  else if (priv->held != NULL || klass->follows == NULL || klass->follows (self, session_id))
    end_alone (self, resync);
}

static gboolean
join_feed (AgsOpencodeFollower *self, GError **error)
{
  AgsOpencodeFollowerPrivate *priv = get_private (self);
  g_autofree char *path = AGS_OPENCODE_FOLLOWER_GET_CLASS (self)->locate (self, error);

  if (path == NULL)
    return FALSE;

  priv->feed = ags_opencode_feed_join (priv->backend, path, priv->topic.id ?: "");
  g_signal_connect_swapped (priv->feed, "alive", G_CALLBACK (ags_stream_emit_alive), self);
  g_signal_connect_swapped (priv->feed, "event", G_CALLBACK (event_cb), self);
  g_signal_connect_swapped (priv->feed, "lost", G_CALLBACK (lost_cb), self);
  g_signal_connect_swapped (priv->feed, "ended", G_CALLBACK (ags_stream_end), self);
  return ags_opencode_feed_await_greeting (priv->feed, error);
}

static gboolean
follow (AgsStream *stream, GError **error)
{
  AgsOpencodeFollower *self = AGS_OPENCODE_FOLLOWER (stream);
  AgsOpencodeFollowerPrivate *priv = get_private (self);
  g_autoptr (AgsBatch) snapshot = NULL;
  g_autoptr (GPtrArray) held = NULL;

  if (!join_feed (self, error))
    return FALSE;

  snapshot = AGS_OPENCODE_FOLLOWER_GET_CLASS (self)->fetch (self, error);
  if (snapshot == NULL)
    {
      priv->has_own_trouble = !ags_error_is_transport (*error);
      return FALSE;
    }

  held = g_steal_pointer (&priv->held);
  ags_stream_emit_batch (stream, snapshot);
  for (guint i = 0; !ags_stream_is_closed (stream) && i < held->len; i++)
    event_cb (self, held->pdata[i]);
  ags_stream_emit_synced (stream);
  return TRUE;
}

static gboolean
check (AgsStream *stream, gboolean *behind, GError **error)
{
  AgsOpencodeFollower *self = AGS_OPENCODE_FOLLOWER (stream);
  AgsOpencodeFollowerPrivate *priv = get_private (self);
  guint n_events = priv->n_events;

  /* Even the snapshot may still be owed. */
  *behind = priv->held != NULL || ags_stream_is_closed (stream)
            || (AGS_OPENCODE_FOLLOWER_GET_CLASS (self)->probe (self, error)
                && priv->n_events == n_events);
  return *error == NULL;
}

static void
ags_opencode_follower_close (AgsStream *stream)
{
  AgsOpencodeFollowerPrivate *priv = get_private (stream);

  g_clear_pointer (&priv->held, g_ptr_array_unref);
  if (priv->feed == NULL)
    return;

  /* Our owner does not say why it closes a stream. */
  if (!priv->has_own_trouble)
    ags_opencode_feed_give_up (priv->feed, priv->topic.id ?: "");
  g_signal_handlers_disconnect_by_data (priv->feed, stream);
  g_clear_object (&priv->feed);
}

static void
ags_opencode_follower_finalize (GObject *object)
{
  ags_topic_clear (&get_private (object)->topic);
  g_object_unref (get_private (object)->backend);

  G_OBJECT_CLASS (ags_opencode_follower_parent_class)->finalize (object);
}

static void
ags_opencode_follower_class_init (AgsOpencodeFollowerClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_opencode_follower_finalize;
  AGS_STREAM_CLASS (klass)->close = ags_opencode_follower_close;
  AGS_STREAM_CLASS (klass)->check = check;
}

static void
ags_opencode_follower_init (AgsOpencodeFollower *self)
{
  get_private (self)->held = g_ptr_array_new_with_free_func ((GDestroyNotify) json_object_unref);
}

AgsStream *
ags_opencode_follower_new (GType type, AgsBackend *backend, const AgsTopic *topic)
{
  AgsStream *self = g_object_new (type, NULL);

  get_private (self)->backend = g_object_ref (backend);
  if (topic != NULL)
    get_private (self)->topic = ags_topic_copy (topic);
  ags_stream_run (self, follow);
  return self;
}

AgsBackend *
ags_opencode_follower_get_backend (AgsOpencodeFollower *self)
{
  return get_private (self)->backend;
}

const AgsTopic *
ags_opencode_follower_get_topic (AgsOpencodeFollower *self)
{
  return &get_private (self)->topic;
}
