/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "host/ags-trunk-channel.h"

#include "host/ags-own-stream.h"

/* Shared by a channel and its halves, any of which may outlive the others. */
typedef struct
{
  AgsTrunk *trunk;
  AgsLane *lane; /* NULL once it is closed */
} Hold;

G_DECLARE_FINAL_TYPE (AgsTrunkInput, ags_trunk_input, AGS, TRUNK_INPUT, GInputStream)
G_DECLARE_FINAL_TYPE (AgsTrunkOutput, ags_trunk_output, AGS, TRUNK_OUTPUT, GOutputStream)

struct _AgsTrunkInput
{
  GInputStream parent_instance;
  Hold *hold;
};

struct _AgsTrunkOutput
{
  GOutputStream parent_instance;
  Hold *hold;
};

struct _AgsTrunkChannel
{
  GIOStream parent_instance;

  Hold *hold;
  AgsLaneKind kind;
  AgsTrunkInput *input;
  AgsTrunkOutput *output;
};

static void pollable_input_init (GPollableInputStreamInterface *iface);
static void pollable_output_init (GPollableOutputStreamInterface *iface);

G_DEFINE_FINAL_TYPE_WITH_CODE (AgsTrunkInput, ags_trunk_input, G_TYPE_INPUT_STREAM,
                               G_IMPLEMENT_INTERFACE (G_TYPE_POLLABLE_INPUT_STREAM,
                                                      pollable_input_init))
G_DEFINE_FINAL_TYPE_WITH_CODE (AgsTrunkOutput, ags_trunk_output, G_TYPE_OUTPUT_STREAM,
                               G_IMPLEMENT_INTERFACE (G_TYPE_POLLABLE_OUTPUT_STREAM,
                                                      pollable_output_init))
G_DEFINE_FINAL_TYPE (AgsTrunkChannel, ags_trunk_channel, G_TYPE_IO_STREAM)

static void
clear_hold (gpointer hold)
{
  g_object_unref (((Hold *) hold)->trunk);
}

static void
release_hold (Hold *hold)
{
  g_rc_box_release_full (hold, clear_hold);
}

/* Why nothing can be read or written now. */
static gssize
refuse (Hold *hold, GError **error)
{
  if (hold->lane == NULL)
    g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_CLOSED, g_strerror (EBADF));
  else if (hold->lane->is_cut)
    g_propagate_error (error, g_error_copy (ags_trunk_get_error (hold->trunk)));
  else if (hold->lane->is_closed)
    g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_BROKEN_PIPE, g_strerror (EPIPE));
  else
    g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_WOULD_BLOCK, g_strerror (EAGAIN));
  return -1;
}

static gssize
input_read (GInputStream *stream, void *buffer, gsize count, GCancellable *cancellable,
            GError **error)
{
  Hold *hold = AGS_TRUNK_INPUT (stream)->hold;
  AgsLane *lane = hold->lane;
  gsize size = lane != NULL ? MIN (count, ags_wire_buffer_get_size (&lane->in)) : 0;

  if (size == 0)
    return lane != NULL && lane->has_ended ? 0 : refuse (hold, error);

  memcpy (buffer, ags_wire_buffer_get_data (&lane->in), size);
  ags_lane_consume (lane, size);
  ags_trunk_flush (hold->trunk);
  return (gssize) size;
}

static void
input_close_async (GInputStream *stream, int priority, GCancellable *cancellable,
                   GAsyncReadyCallback callback, gpointer user_data)
{
  ags_own_stream_return_closed (stream, callback, user_data);
}

static gboolean
input_is_readable (GPollableInputStream *stream)
{
  const AgsLane *lane = AGS_TRUNK_INPUT (stream)->hold->lane;

  return lane == NULL || lane->has_ended || lane->is_closed
         || ags_wire_buffer_get_size (&lane->in) > 0;
}

static void
pollable_input_init (GPollableInputStreamInterface *iface)
{
  iface->is_readable = input_is_readable;
  iface->create_source = ags_own_stream_create_input_source;
}

static void
ags_trunk_input_finalize (GObject *object)
{
  release_hold (AGS_TRUNK_INPUT (object)->hold);

  G_OBJECT_CLASS (ags_trunk_input_parent_class)->finalize (object);
}

static void
ags_trunk_input_class_init (AgsTrunkInputClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_trunk_input_finalize;
  G_INPUT_STREAM_CLASS (klass)->read_fn = input_read;
  G_INPUT_STREAM_CLASS (klass)->close_async = input_close_async;
}

static void
ags_trunk_input_init (AgsTrunkInput *self)
{
}

static gssize
output_write (GOutputStream *stream, const void *buffer, gsize count, GCancellable *cancellable,
              GError **error)
{
  Hold *hold = AGS_TRUNK_OUTPUT (stream)->hold;
  gsize size = hold->lane != NULL ? MIN (count, ags_lane_get_room (hold->lane)) : 0;

  if (size == 0)
    return refuse (hold, error);

  ags_lane_send (hold->lane, AGS_TRUNK_DATA, buffer, size);
  ags_trunk_flush (hold->trunk);
  return (gssize) size;
}

static gboolean
output_close (GOutputStream *stream, GCancellable *cancellable, GError **error)
{
  Hold *hold = AGS_TRUNK_OUTPUT (stream)->hold;

  if (hold->lane != NULL)
    ags_lane_end (hold->lane);
  ags_trunk_flush (hold->trunk);
  return TRUE;
}

static void
output_close_async (GOutputStream *stream, int priority, GCancellable *cancellable,
                    GAsyncReadyCallback callback, gpointer user_data)
{
  output_close (stream, NULL, NULL);
  ags_own_stream_return_closed (stream, callback, user_data);
}

static gboolean
output_is_writable (GPollableOutputStream *stream)
{
  const AgsLane *lane = AGS_TRUNK_OUTPUT (stream)->hold->lane;

  return lane == NULL || lane->is_closed || ags_lane_get_room (lane) > 0;
}

static void
pollable_output_init (GPollableOutputStreamInterface *iface)
{
  iface->is_writable = output_is_writable;
  iface->create_source = ags_own_stream_create_output_source;
}

static void
ags_trunk_output_finalize (GObject *object)
{
  release_hold (AGS_TRUNK_OUTPUT (object)->hold);

  G_OBJECT_CLASS (ags_trunk_output_parent_class)->finalize (object);
}

static void
ags_trunk_output_class_init (AgsTrunkOutputClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_trunk_output_finalize;
  G_OUTPUT_STREAM_CLASS (klass)->write_fn = output_write;
  G_OUTPUT_STREAM_CLASS (klass)->close_fn = output_close;
  G_OUTPUT_STREAM_CLASS (klass)->close_async = output_close_async;
}

static void
ags_trunk_output_init (AgsTrunkOutput *self)
{
}

static GInputStream *
get_input_stream (GIOStream *stream)
{
  return G_INPUT_STREAM (AGS_TRUNK_CHANNEL (stream)->input);
}

static GOutputStream *
get_output_stream (GIOStream *stream)
{
  return G_OUTPUT_STREAM (AGS_TRUNK_CHANNEL (stream)->output);
}

static gboolean
close_channel (GIOStream *stream, GCancellable *cancellable, GError **error)
{
  AgsTrunkChannel *self = AGS_TRUNK_CHANNEL (stream);
  AgsLane *lane = g_steal_pointer (&self->hold->lane);

  if (lane == NULL)
    return TRUE;

  if (self->kind == AGS_LANE_COMMAND || self->kind == AGS_LANE_TERMINAL)
    ags_lane_withdraw (lane);
  ags_lane_release (lane, 0);
  ags_trunk_flush (self->hold->trunk);

  /* A half that is in the middle of a call stays open, and that call fails. */
  G_IO_STREAM_CLASS (ags_trunk_channel_parent_class)->close_fn (stream, NULL, NULL);
  return TRUE;
}

static void
close_channel_async (GIOStream *stream, int priority, GCancellable *cancellable,
                     GAsyncReadyCallback callback, gpointer user_data)
{
  close_channel (stream, NULL, NULL);
  ags_own_stream_return_closed (stream, callback, user_data);
}

static void
ags_trunk_channel_finalize (GObject *object)
{
  AgsTrunkChannel *self = AGS_TRUNK_CHANNEL (object);

  g_object_unref (self->input);
  g_object_unref (self->output);
  release_hold (self->hold);

  G_OBJECT_CLASS (ags_trunk_channel_parent_class)->finalize (object);
}

static void
ags_trunk_channel_class_init (AgsTrunkChannelClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_trunk_channel_finalize;
  G_IO_STREAM_CLASS (klass)->get_input_stream = get_input_stream;
  G_IO_STREAM_CLASS (klass)->get_output_stream = get_output_stream;
  G_IO_STREAM_CLASS (klass)->close_fn = close_channel;
  G_IO_STREAM_CLASS (klass)->close_async = close_channel_async;
}

static void
ags_trunk_channel_init (AgsTrunkChannel *self)
{
  self->hold = g_rc_box_new0 (Hold);
  self->input = g_object_new (ags_trunk_input_get_type (), NULL);
  self->input->hold = g_rc_box_acquire (self->hold);
  self->output = g_object_new (ags_trunk_output_get_type (), NULL);
  self->output->hold = g_rc_box_acquire (self->hold);
}

AgsTrunkChannel *
ags_trunk_channel_new (AgsTrunk *trunk, AgsLaneKind kind, guint number, const char *const *words,
                       GError **error)
{
  AgsLane *lane = ags_trunk_open_lane (trunk, kind, number, words, error);
  AgsTrunkChannel *self;

  if (lane == NULL)
    return NULL;

  self = g_object_new (AGS_TYPE_TRUNK_CHANNEL, NULL);
  *self->hold = (Hold){ g_object_ref (trunk), lane };
  self->kind = kind;
  ags_trunk_flush (trunk);
  return self;
}

void
ags_trunk_channel_resize (AgsTrunkChannel *self, guint n_columns, guint n_rows)
{
  if (self->hold->lane != NULL)
    ags_lane_resize (self->hold->lane, n_columns, n_rows);
  ags_trunk_flush (self->hold->trunk);
}

int
ags_trunk_channel_get_status (AgsTrunkChannel *self)
{
  return self->hold->lane->status;
}

void
ags_trunk_channel_gather_errors (AgsTrunkChannel *self, GString *errors)
{
  self->hold->lane->user_data = errors;
}
