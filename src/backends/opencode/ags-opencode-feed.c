/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/ags-opencode-feed.h"

#include "backends/ags-http-backend.h"
#include "backends/opencode/ags-opencode-glance.h"
#include "base/ags-property.h"
#include "net/ags-error.h"
#include "net/ags-json.h"
#include "net/ags-sse-subscriber.h"

#include <glib/gi18n.h>

/* One that is still connecting after this long may be stuck in an outage that has since ended. */
#define GREETING_PATIENCE (2 * G_TIME_SPAN_SECOND)

struct _AgsOpencodeFeed
{
  GObject parent_instance;

  AgsBackend *backend;
  char *path;
  AgsSseSubscriber *subscriber;
  AgsFuture *greeting;
  gint64 greeting_due;  /* G_MAXINT64 once it has come */
  GHashTable *given_up; /* session ids */
};

G_DEFINE_FINAL_TYPE (AgsOpencodeFeed, ags_opencode_feed, G_TYPE_OBJECT)

enum
{
  ALIVE,
  EVENT,
  LOST,
  ENDED,
  N_SIGNALS
};

static guint signals[N_SIGNALS];

/* Path → the feed that newcomers may join. It holds no reference. */
static GHashTable *
get_feeds (AgsBackend *backend)
{
  static const char key[] = "ags-opencode-feeds";

  if (g_object_get_data (G_OBJECT (backend), key) == NULL)
    g_object_set_data_full (G_OBJECT (backend), key,
                            g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL),
                            (GDestroyNotify) g_hash_table_unref);
  return g_object_get_data (G_OBJECT (backend), key);
}

static void
hang_up (AgsOpencodeFeed *self)
{
  GHashTable *feeds = get_feeds (self->backend);

  if (g_hash_table_lookup (feeds, self->path) == self)
    g_hash_table_remove (feeds, self->path);
  ags_sse_subscriber_close (self->subscriber);
}

static void
report_lost (AgsOpencodeFeed *self, const char *data, const GError *error)
{
  g_autofree char *session_id = ags_opencode_peek_session (data);

  g_signal_emit (self, signals[LOST], 0, session_id, error);
}

static void
alive_cb (AgsOpencodeFeed *self)
{
  g_signal_emit (self, signals[ALIVE], 0);
}

static void
ended_cb (AgsOpencodeFeed *feed, const GError *error)
{
  g_autoptr (AgsOpencodeFeed) self = g_object_ref (feed);
  g_autoptr (GError) resync = NULL;

  hang_up (self);
  /* The event will not be sent again, so those whom it does not concern only need a new socket. */
  if (g_error_matches (error, AGS_ERROR, AGS_ERROR_LIMIT))
    {
      report_lost (self, ags_sse_subscriber_get_unfinished (self->subscriber), error);
      resync = g_error_new_literal (AGS_ERROR, AGS_ERROR_RESYNC, error->message);
    }

  g_signal_emit (self, signals[ENDED], 0, resync ?: error);
}

static void
event_cb (AgsOpencodeFeed *feed, const AgsSseEvent *event)
{
  g_autoptr (AgsOpencodeFeed) self = g_object_ref (feed);
  g_autoptr (GError) error = NULL;
  g_autoptr (JsonObject) object = ags_sse_event_parse (event, &error);

  if (self->greeting_due != G_MAXINT64)
    {
      self->greeting_due = G_MAXINT64;
      ags_future_settle (self->greeting, NULL, NULL);
    }

  if (error != NULL)
    report_lost (self, event->data, error);
  else if (ags_json_is (object, "type", "server.instance.disposed"))
    {
      g_set_error_literal (&error, AGS_ERROR, AGS_ERROR_RESYNC,
                           _ ("The agent reloaded the session’s folder."));
      ended_cb (self, error);
    }
  else if (object != NULL)
    g_signal_emit (self, signals[EVENT], 0, object);
}

static void
ags_opencode_feed_finalize (GObject *object)
{
  AgsOpencodeFeed *self = AGS_OPENCODE_FEED (object);

  hang_up (self);
  g_object_unref (self->subscriber);
  ags_future_unref (self->greeting);
  g_hash_table_unref (self->given_up);
  g_free (self->path);
  g_object_unref (self->backend);

  G_OBJECT_CLASS (ags_opencode_feed_parent_class)->finalize (object);
}

static void
ags_opencode_feed_class_init (AgsOpencodeFeedClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_opencode_feed_finalize;

  signals[ALIVE] = AGS_SIGNAL (klass, "alive", 0);
  signals[EVENT] = AGS_SIGNAL (klass, "event", 1, G_TYPE_POINTER);
  signals[LOST] = AGS_SIGNAL (klass, "lost", 2, G_TYPE_STRING, G_TYPE_ERROR);
  signals[ENDED] = AGS_SIGNAL (klass, "ended", 1, G_TYPE_ERROR);
}

static void
ags_opencode_feed_init (AgsOpencodeFeed *self)
{
  self->greeting = ags_future_new (NULL, NULL);
  self->greeting_due = g_get_monotonic_time () + GREETING_PATIENCE;
  self->given_up = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
}

AgsOpencodeFeed *
ags_opencode_feed_join (AgsBackend *backend, const char *path, const char *session_id)
{
  GHashTable *feeds = get_feeds (backend);
  AgsOpencodeFeed *self = g_hash_table_lookup (feeds, path);

  if (self != NULL && !g_hash_table_contains (self->given_up, session_id)
      && g_get_monotonic_time () < self->greeting_due)
    return g_object_ref (self);

  self = g_object_new (AGS_TYPE_OPENCODE_FEED, NULL);
  self->backend = g_object_ref (backend);
  self->path = g_strdup (path);
  self->subscriber =
      ags_sse_subscriber_new (ags_backend_get_http (backend), &(AgsHttpRequest){ .path = path });
  g_signal_connect_swapped (self->subscriber, "alive", G_CALLBACK (alive_cb), self);
  g_signal_connect_swapped (self->subscriber, "event", G_CALLBACK (event_cb), self);
  g_signal_connect_swapped (self->subscriber, "ended", G_CALLBACK (ended_cb), self);
  g_hash_table_insert (feeds, g_strdup (path), self);
  return self;
}

gboolean
ags_opencode_feed_await_greeting (AgsOpencodeFeed *self, GError **error)
{
  return ags_future_await (self->greeting, NULL, error);
}

void
ags_opencode_feed_give_up (AgsOpencodeFeed *self, const char *session_id)
{
  g_hash_table_add (self->given_up, g_strdup (session_id));
}

void
ags_opencode_feed_distrust_all (AgsBackend *backend)
{
  g_hash_table_remove_all (get_feeds (backend));
}
