/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/acp/ags-acp-feed.h"

#include "base/ags-property.h"

struct _AgsAcpFeed
{
  GObject parent_instance;

  GQueue undelivered; /* AgsBatch */
  gboolean is_delivering;
  guint n_watchers;
  guint n_holds;
  AgsFuture *release; /* while there are any */
};

typedef struct
{
  AgsAcpFeed *feed;
  AgsAcpLink *link;
} Hold;

G_DEFINE_FINAL_TYPE (AgsAcpFeed, ags_acp_feed, G_TYPE_OBJECT)

static guint batch_signal;

static void
deliver (AgsAcpFeed *feed)
{
  g_autoptr (AgsAcpFeed) self = g_object_ref (feed);

  if (self->is_delivering)
    return;

  self->is_delivering = TRUE;
  while (self->n_watchers > 0 && self->n_holds == 0 && self->undelivered.length > 0)
    {
      g_autoptr (AgsBatch) batch = g_queue_pop_head (&self->undelivered);

      g_signal_emit (self, batch_signal, 0, batch);
    }
  self->is_delivering = FALSE;
}

static void
hold (gpointer data)
{
  g_autoptr (AgsAcpFeed) self = g_object_ref (((Hold *) data)->feed);
  g_autoptr (AgsAcpLink) link = g_object_ref (((Hold *) data)->link);
  g_autoptr (AgsFuture) release = NULL;

  if (self->n_holds++ == 0)
    self->release = ags_future_new (NULL, NULL);
  ags_fiber_leave_starter ();
  ags_acp_link_flush (link);
  if (--self->n_holds > 0)
    return;

  release = g_steal_pointer (&self->release);
  deliver (self);
  ags_future_settle (release, NULL, NULL);
}

static void
ags_acp_feed_finalize (GObject *object)
{
  g_queue_clear_full (&AGS_ACP_FEED (object)->undelivered, (GDestroyNotify) ags_batch_unref);

  G_OBJECT_CLASS (ags_acp_feed_parent_class)->finalize (object);
}

static void
ags_acp_feed_class_init (AgsAcpFeedClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_acp_feed_finalize;

  batch_signal = AGS_SIGNAL (klass, "batch", 1, AGS_TYPE_BATCH | G_SIGNAL_TYPE_STATIC_SCOPE);
  AGS_SIGNAL (klass, "watched", 0);
}

static void
ags_acp_feed_init (AgsAcpFeed *self)
{
}

AgsAcpFeed *
ags_acp_feed_new (void)
{
  return g_object_new (AGS_TYPE_ACP_FEED, NULL);
}

void
ags_acp_feed_post (AgsAcpFeed *self, AgsBatch *batch)
{
  g_queue_push_tail (&self->undelivered, ags_batch_ref (batch));
  deliver (self);
}

gboolean
ags_acp_feed_has_backlog (AgsAcpFeed *self)
{
  for (GList *l = self->undelivered.head; l != NULL; l = l->next)
    if (((AgsBatch *) l->data)->changes->len > 0)
      return TRUE;

  return FALSE;
}

void
ags_acp_feed_add_watcher (AgsAcpFeed *self)
{
  self->n_watchers++;
  g_signal_emit_by_name (self, "watched");
  deliver (self);
}

void
ags_acp_feed_remove_watcher (AgsAcpFeed *self)
{
  self->n_watchers--;
  g_signal_emit_by_name (self, "watched");
}

gboolean
ags_acp_feed_is_watched (AgsAcpFeed *self)
{
  return self->n_watchers > 0;
}

void
ags_acp_feed_hold (AgsAcpFeed *self, AgsAcpLink *link)
{
  ags_fiber_start (NULL, hold, &(Hold){ self, link });
}

gboolean
ags_acp_feed_is_held (AgsAcpFeed *self)
{
  return self->n_holds > 0;
}

gboolean
ags_acp_feed_await_release (AgsAcpFeed *self, GError **error)
{
  return self->release == NULL || ags_future_await (self->release, NULL, error);
}
