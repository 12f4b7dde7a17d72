/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/v1/ags-opencode1-session-stream.h"

#include "backends/opencode/v1/ags-opencode1-history.h"
#include "backends/opencode/v1/ags-opencode1-probe.h"
#include "backends/opencode/v1/ags-opencode1-routes.h"
#include "backends/opencode/v1/ags-opencode1-tracker.h"

struct _AgsOpencode1SessionStream
{
  AgsOpencodeFollower parent_instance;

  char *folder;
  AgsOpencode1Tracker *tracker; /* from the snapshot on */
};

G_DEFINE_FINAL_TYPE (AgsOpencode1SessionStream, ags_opencode1_session_stream,
                     AGS_TYPE_OPENCODE_FOLLOWER)

static char *
locate (AgsOpencodeFollower *follower, GError **error)
{
  AgsOpencode1SessionStream *self = AGS_OPENCODE1_SESSION_STREAM (follower);

  self->folder = ags_opencode1_find_folder (ags_opencode_follower_get_backend (follower),
                                            ags_opencode_follower_get_topic (follower), error);
  return self->folder != NULL ? ags_opencode1_locate_events (self->folder) : NULL;
}

static AgsBatch *
fetch (AgsOpencodeFollower *self, GError **error)
{
  return ags_opencode1_history_fetch (ags_opencode_follower_get_backend (self),
                                      ags_opencode_follower_get_topic (self)->id, NULL,
                                      &AGS_OPENCODE1_SESSION_STREAM (self)->tracker, error);
}

static AgsBatch *
apply (AgsOpencodeFollower *self, JsonObject *event, GError **error)
{
  return ags_opencode1_tracker_apply (AGS_OPENCODE1_SESSION_STREAM (self)->tracker, event, error);
}

static gboolean
follows (AgsOpencodeFollower *self, const char *session_id)
{
  return ags_opencode1_tracker_follows (AGS_OPENCODE1_SESSION_STREAM (self)->tracker, session_id);
}

static gboolean
probe (AgsOpencodeFollower *follower, GError **error)
{
  AgsOpencode1SessionStream *self = AGS_OPENCODE1_SESSION_STREAM (follower);
  AgsTopic topic = { ags_opencode_follower_get_topic (follower)->id, self->folder };

  return ags_opencode1_probe (ags_opencode_follower_get_backend (follower), &topic, self->tracker,
                              error);
}

static void
ags_opencode1_session_stream_finalize (GObject *object)
{
  AgsOpencode1SessionStream *self = AGS_OPENCODE1_SESSION_STREAM (object);

  g_clear_pointer (&self->tracker, ags_opencode1_tracker_free);
  g_free (self->folder);

  G_OBJECT_CLASS (ags_opencode1_session_stream_parent_class)->finalize (object);
}

static void
ags_opencode1_session_stream_class_init (AgsOpencode1SessionStreamClass *klass)
{
  AgsOpencodeFollowerClass *follower_class = AGS_OPENCODE_FOLLOWER_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ags_opencode1_session_stream_finalize;
  follower_class->locate = locate;
  follower_class->fetch = fetch;
  follower_class->apply = apply;
  follower_class->follows = follows;
  follower_class->probe = probe;
}

static void
ags_opencode1_session_stream_init (AgsOpencode1SessionStream *self)
{
}
