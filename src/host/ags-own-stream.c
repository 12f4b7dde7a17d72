/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "host/ags-own-stream.h"

typedef struct
{
  GSource source;
  gpointer stream; /* its parent holds that, and has the callback */
  gboolean is_input;
} ReadySource;

/* A stream can change only between two of these calls. */
static gboolean
prepare_source (GSource *source, int *timeout)
{
  ReadySource *self = (ReadySource *) source;

  return self->is_input ? g_pollable_input_stream_is_readable (self->stream)
                        : g_pollable_output_stream_is_writable (self->stream);
}

static gboolean
dispatch_source (GSource *source, GSourceFunc callback, gpointer user_data)
{
  return G_SOURCE_CONTINUE;
}

static GSource *
create_source (gpointer stream, gboolean is_input, GCancellable *cancellable)
{
  static GSourceFuncs funcs = { prepare_source, NULL, dispatch_source };
  g_autoptr (GSource) child = g_source_new (&funcs, sizeof (ReadySource));
  GSource *source = g_pollable_source_new_full (stream, NULL, cancellable);

  ((ReadySource *) child)->stream = stream;
  ((ReadySource *) child)->is_input = is_input;
  g_source_add_child_source (source, child);
  return source;
}

GSource *
ags_own_stream_create_input_source (GPollableInputStream *stream, GCancellable *cancellable)
{
  return create_source (stream, TRUE, cancellable);
}

GSource *
ags_own_stream_create_output_source (GPollableOutputStream *stream, GCancellable *cancellable)
{
  return create_source (stream, FALSE, cancellable);
}

void
ags_own_stream_return_closed (gpointer stream, GAsyncReadyCallback callback, gpointer user_data)
{
  g_autoptr (GTask) task = g_task_new (stream, NULL, callback, user_data);

  g_task_return_boolean (task, TRUE);
}
