/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A subscription on the shared socket, with what the list and threads have in common. */

#pragma once

#include "backends/t3/ags-t3-client.h"

G_BEGIN_DECLS

#define AGS_TYPE_T3_STREAM (ags_t3_stream_get_type ())
G_DECLARE_DERIVABLE_TYPE (AgsT3Stream, ags_t3_stream, AGS, T3_STREAM, AgsStream)

struct _AgsT3StreamClass
{
  AgsStreamClass parent_class;

  const char *method;

  /* Adds what the subscription is about. */
  void (*name_topic) (AgsT3Stream *self, JsonObject *payload);
  /* The number of the last event that has been applied, or -1 to begin with a snapshot. */
  gint64 (*get_sequence) (AgsT3Stream *self);
};

/* Subscribes, and runs @follow, which reads until that fails. */
void ags_t3_stream_start (AgsT3Stream *self, AgsBackend *backend, AgsStreamFunc follow);
AgsBackend *ags_t3_stream_get_backend (AgsT3Stream *self);

/* The next items, which last until the next call. The earlier ones must have been emitted. */
JsonArray *ags_t3_stream_read (AgsT3Stream *self, GError **error);
/* Makes the next items begin with a snapshot. */
void ags_t3_stream_start_over (AgsT3Stream *self);

/* 0 for an item that is no event. */
gint64 ags_t3_item_get_sequence (JsonObject *item);

G_END_DECLS
