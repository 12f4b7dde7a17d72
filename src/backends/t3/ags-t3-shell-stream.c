/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/t3/ags-t3-shell-stream.h"

#include "backends/t3/ags-t3-stream.h"
#include "net/ags-json.h"

#define AGS_TYPE_T3_SHELL_STREAM (ags_t3_shell_stream_get_type ())
G_DECLARE_FINAL_TYPE (AgsT3ShellStream, ags_t3_shell_stream, AGS, T3_SHELL_STREAM, AgsT3Stream)

struct _AgsT3ShellStream
{
  AgsT3Stream parent_instance;

  gint64 sequence;
};

G_DEFINE_FINAL_TYPE (AgsT3ShellStream, ags_t3_shell_stream, AGS_TYPE_T3_STREAM)

static gint64
get_sequence (AgsT3Stream *stream)
{
  return AGS_T3_SHELL_STREAM (stream)->sequence;
}

static AgsBatch *
translate (AgsT3ShellStream *self, JsonObject *item, JsonObject *archive)
{
  AgsT3Directory *directory =
      ags_t3_get_directory (ags_t3_stream_get_backend (AGS_T3_STREAM (self)));
  JsonObject *snapshot = ags_json_object (item, "snapshot");
  AgsBatch *batch;

  if (snapshot == NULL && ags_t3_item_get_sequence (item) <= MAX (self->sequence, 0))
    return NULL;

  self->sequence = ags_json_int (snapshot, "snapshotSequence", ags_t3_item_get_sequence (item));
  batch = ags_batch_new (snapshot != NULL ? AGS_BATCH_SNAPSHOT : AGS_BATCH_LIVE);
  batch->cursor = g_strdup_printf ("%" G_GINT64_FORMAT, self->sequence);

  if (snapshot != NULL)
    ags_t3_directory_put_all (directory, snapshot, archive, batch);
  else if (ags_json_is (item, "kind", "thread-upserted"))
    ags_t3_directory_put_thread (directory, ags_json_object (item, "thread"), batch);
  else if (ags_json_is (item, "kind", "thread-removed"))
    ags_t3_directory_put_removal (directory, ags_json_string (item, "threadId"), archive, batch);
  return batch;
}

static void
take (AgsT3Stream *stream, JsonArray *items, JsonObject *archive)
{
  AgsT3Directory *directory = ags_t3_get_directory (ags_t3_stream_get_backend (stream));

  /* Rows come in the order of their last change, which can put a thread before its project. */
  for (guint i = 0; i < ags_json_length (items); i++)
    ags_t3_directory_add_project (directory,
                                  ags_json_object (ags_json_object_at (items, i), "project"));

  for (guint i = 0; i < ags_json_length (items); i++)
    {
      g_autoptr (AgsBatch) batch =
          translate (AGS_T3_SHELL_STREAM (stream), ags_json_object_at (items, i), archive);

      if (batch != NULL)
        ags_stream_emit_batch (AGS_STREAM (stream), batch);
    }
}

static gboolean
follow (AgsStream *stream, GError **error)
{
  AgsT3Stream *self = AGS_T3_STREAM (stream);
  JsonArray *items;

  while ((items = ags_t3_stream_read (self, error)) != NULL)
    {
      g_autoptr (JsonObject) archive = NULL;

      /* The list leaves archived threads out, and announces them as removed. */
      if (ags_json_find (items, "kind", "snapshot")
          || ags_json_find (items, "kind", "thread-removed"))
        archive = ags_t3_get_archive (ags_t3_stream_get_backend (self), error);
      if (*error != NULL)
        break;

      take (self, items, archive);
    }

  return FALSE;
}

static void
ags_t3_shell_stream_class_init (AgsT3ShellStreamClass *klass)
{
  AgsT3StreamClass *stream_class = AGS_T3_STREAM_CLASS (klass);

  stream_class->method = "orchestration.subscribeShell";
  stream_class->get_sequence = get_sequence;
}

static void
ags_t3_shell_stream_init (AgsT3ShellStream *self)
{
}

AgsStream *
ags_t3_shell_stream_new (AgsBackend *backend, const char *cursor)
{
  AgsT3ShellStream *self = g_object_new (AGS_TYPE_T3_SHELL_STREAM, NULL);

  self->sequence = cursor != NULL ? g_ascii_strtoll (cursor, NULL, 10) : -1;
  ags_t3_stream_start (AGS_T3_STREAM (self), backend, follow);
  return AGS_STREAM (self);
}
