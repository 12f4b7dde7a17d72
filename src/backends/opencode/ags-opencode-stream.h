/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What both of our streams do, since the server replays nothing: subscribe, wait for the greeting,
 * hold events back while a snapshot is fetched, and then let them through. */

#pragma once

#include "backends/ags-http-backend.h"
#include "net/ags-sse-parser.h"

G_BEGIN_DECLS

#define AGS_TYPE_OPENCODE_STREAM (ags_opencode_stream_get_type ())
G_DECLARE_DERIVABLE_TYPE (AgsOpencodeStream, ags_opencode_stream, AGS, OPENCODE_STREAM, AgsStream)

struct _AgsOpencodeStreamClass
{
  AgsStreamClass parent_class;

  /* How long after its greeting the server has really subscribed us, in milliseconds. */
  guint greeting_lead;
  /* Whether an event that is over a limit calls for a new stream, and not for the user. */
  gboolean skips_large_events;

  void (*fetch) (AgsOpencodeStream *self, AgsBackend *backend, GCancellable *cancellable,
                 GAsyncReadyCallback callback, gpointer user_data);
  AgsBatch *(*fetch_finish) (AgsOpencodeStream *self, GAsyncResult *result, GError **error);
  /* An event after the snapshot. */
  void (*receive) (AgsOpencodeStream *self, const AgsSseEvent *event);
};

AgsOpencodeStream *ags_opencode_stream_new (GType type, AgsBackend *backend);
AgsBackend *ags_opencode_stream_get_backend (AgsOpencodeStream *self);
void ags_opencode_stream_subscribe (AgsOpencodeStream *self, const char *path);

/* An event's type and session, if they can be told without parsing it; otherwise NULL. */
char *ags_opencode_peek_type (const char *data);
char *ags_opencode_peek_session (const char *data);

G_END_DECLS
