/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/v2/ags-opencode2-session-stream.h"

#include "backends/opencode/v2/ags-opencode2-history.h"
#include "backends/opencode/v2/ags-opencode2-output.h"
#include "backends/opencode/v2/ags-opencode2-routes.h"
#include "backends/opencode/v2/ags-opencode2-tracker.h"
#include "net/ags-json.h"

struct _AgsOpencode2SessionStream
{
  AgsOpencodeFollower parent_instance;

  AgsOpencode2Tracker *tracker; /* from the snapshot on */
  GHashTable *shells;           /* whose output is read, or has been */
};

G_DEFINE_FINAL_TYPE (AgsOpencode2SessionStream, ags_opencode2_session_stream,
                     AGS_TYPE_OPENCODE_FOLLOWER)

static void
follow_output (AgsOpencode2SessionStream *self)
{
  ags_opencode2_follow_output (AGS_STREAM (self),
                               ags_opencode_follower_get_backend (AGS_OPENCODE_FOLLOWER (self)),
                               self->tracker, self->shells);
}

static char *
locate (AgsOpencodeFollower *self, GError **error)
{
  return g_strdup (AGS_OPENCODE2_EVENTS);
}

static AgsBatch *
fetch (AgsOpencodeFollower *follower, GError **error)
{
  AgsOpencode2SessionStream *self = AGS_OPENCODE2_SESSION_STREAM (follower);
  AgsBatch *batch = ags_opencode2_history_fetch (ags_opencode_follower_get_backend (follower),
                                                 ags_opencode_follower_get_topic (follower)->id,
                                                 NULL, &self->tracker, error);

  if (batch != NULL)
    follow_output (self);
  return batch;
}

static AgsBatch *
apply (AgsOpencodeFollower *follower, JsonObject *event, GError **error)
{
  AgsOpencode2SessionStream *self = AGS_OPENCODE2_SESSION_STREAM (follower);
  AgsBatch *batch = ags_opencode2_tracker_apply (self->tracker, event, error);

  if (batch != NULL && ags_json_has (event, "data.metadata.shellID"))
    follow_output (self);
  return batch;
}

static gboolean
follows (AgsOpencodeFollower *self, const char *session_id)
{
  return ags_opencode2_tracker_follows (AGS_OPENCODE2_SESSION_STREAM (self)->tracker, session_id);
}

static gboolean
probe (AgsOpencodeFollower *self, GError **error)
{
  return ags_opencode2_history_has_news (ags_opencode_follower_get_backend (self),
                                         ags_opencode_follower_get_topic (self)->id,
                                         AGS_OPENCODE2_SESSION_STREAM (self)->tracker, error);
}

static void
ags_opencode2_session_stream_finalize (GObject *object)
{
  AgsOpencode2SessionStream *self = AGS_OPENCODE2_SESSION_STREAM (object);

  g_clear_pointer (&self->tracker, ags_opencode2_tracker_free);
  g_hash_table_unref (self->shells);

  G_OBJECT_CLASS (ags_opencode2_session_stream_parent_class)->finalize (object);
}

static void
ags_opencode2_session_stream_class_init (AgsOpencode2SessionStreamClass *klass)
{
  AgsOpencodeFollowerClass *follower_class = AGS_OPENCODE_FOLLOWER_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ags_opencode2_session_stream_finalize;
  follower_class->locate = locate;
  follower_class->fetch = fetch;
  follower_class->apply = apply;
  follower_class->follows = follows;
  follower_class->probe = probe;
}

static void
ags_opencode2_session_stream_init (AgsOpencode2SessionStream *self)
{
  self->shells = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
}
