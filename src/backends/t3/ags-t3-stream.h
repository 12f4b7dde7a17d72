/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A subscription on the shared socket, with what the list and threads have in common. */

#pragma once

#include "backends/t3/ags-t3-backend.h"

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
  /* Returns on @task, which it does not own, once it has what it needs to read these items: with a
   * JsonObject for @take, or NULL. The source of @task is the backend, and its data the stream. */
  void (*prepare) (AgsT3Stream *self, JsonArray *items, GTask *task);
  /* Emits the items as batches. Returns FALSE to start again from a snapshot. */
  gboolean (*take) (AgsT3Stream *self, JsonArray *items, JsonObject *prepared);
  /* Ends the stream. Optional. */
  void (*fail) (AgsT3Stream *self, const GError *error);
};

void ags_t3_stream_start (AgsT3Stream *self, AgsT3Backend *backend);
AgsT3Backend *ags_t3_stream_get_backend (AgsT3Stream *self);
/* A task for a request on behalf of the stream, which is its data. If it fails, the stream ends. */
GTask *ags_t3_stream_new_task (AgsT3Stream *self);

/* The last step of a preparation. */
void ags_t3_stream_prepared (GTask *task, JsonObject *answer);
/* 0 for an item that is no event. */
gint64 ags_t3_item_get_sequence (JsonObject *item);

G_END_DECLS
