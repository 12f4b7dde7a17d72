/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/v2/ags-opencode2-list-stream.h"

#include "backends/opencode/ags-opencode-roster.h"
#include "backends/opencode/v2/ags-opencode2-list.h"
#include "backends/opencode/v2/ags-opencode2-routes.h"

struct _AgsOpencode2ListStream
{
  AgsOpencodeFollower parent_instance;

  AgsOpencodeRoster *roster; /* from the snapshot on */
};

G_DEFINE_FINAL_TYPE (AgsOpencode2ListStream, ags_opencode2_list_stream, AGS_TYPE_OPENCODE_FOLLOWER)

static char *
locate (AgsOpencodeFollower *self, GError **error)
{
  return g_strdup (AGS_OPENCODE2_EVENTS);
}

static AgsBatch *
fetch (AgsOpencodeFollower *self, GError **error)
{
  return ags_opencode2_list_fetch (ags_opencode_follower_get_backend (self),
                                   &AGS_OPENCODE2_LIST_STREAM (self)->roster, error);
}

static AgsBatch *
apply (AgsOpencodeFollower *self, JsonObject *event, GError **error)
{
  return ags_opencode2_list_apply (AGS_OPENCODE2_LIST_STREAM (self)->roster, event, error);
}

static gboolean
probe (AgsOpencodeFollower *self, GError **error)
{
  g_autoptr (AgsOpencodeRoster) newer = NULL;
  g_autoptr (AgsBatch) batch =
      ags_opencode2_list_fetch (ags_opencode_follower_get_backend (self), &newer, error);

  return batch != NULL
         && ags_opencode_roster_is_behind (AGS_OPENCODE2_LIST_STREAM (self)->roster, newer);
}

static void
ags_opencode2_list_stream_finalize (GObject *object)
{
  g_clear_pointer (&AGS_OPENCODE2_LIST_STREAM (object)->roster, ags_opencode_roster_free);

  G_OBJECT_CLASS (ags_opencode2_list_stream_parent_class)->finalize (object);
}

static void
ags_opencode2_list_stream_class_init (AgsOpencode2ListStreamClass *klass)
{
  AgsOpencodeFollowerClass *follower_class = AGS_OPENCODE_FOLLOWER_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ags_opencode2_list_stream_finalize;
  follower_class->locate = locate;
  follower_class->fetch = fetch;
  follower_class->apply = apply;
  follower_class->probe = probe;
}

static void
ags_opencode2_list_stream_init (AgsOpencode2ListStream *self)
{
}
