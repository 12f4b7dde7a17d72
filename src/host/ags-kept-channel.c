/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "host/ags-kept-channel.h"

#include "base/ags-fiber.h"
#include "base/ags-property.h"

struct _AgsKeptChannel
{
  GObject parent_instance;

  GIOStream *stream;
  GCancellable *cancellable;
  AgsWireBuffer unsent;
  size_t beginning;
  GSource *writable;
};

G_DEFINE_FINAL_TYPE (AgsKeptChannel, ags_kept_channel, G_TYPE_OBJECT)

static guint frame_signal;
static guint broken_signal;

/* Returns whether anything is left. That the other end has gone shows in reading. */
static gboolean
write_some (AgsKeptChannel *self)
{
  GOutputStream *output = g_io_stream_get_output_stream (self->stream);
  gsize size;

  while ((size = ags_wire_buffer_get_size (&self->unsent)) > 0)
    {
      g_autoptr (GError) error = NULL;
      gssize written = g_pollable_stream_write (output, ags_wire_buffer_get_data (&self->unsent),
                                                size, FALSE, NULL, &error);

      if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_WOULD_BLOCK))
        return TRUE;
      ags_wire_buffer_consume (&self->unsent, written >= 0 ? (gsize) written : size);
    }

  if (self->unsent.capacity > AGS_KEEPING_PIECE_SIZE)
    ags_wire_buffer_clear (&self->unsent);
  return FALSE;
}

static gboolean
writable_cb (GObject *output, gpointer data)
{
  AgsKeptChannel *self = data;

  if (write_some (self))
    return G_SOURCE_CONTINUE;

  self->writable = NULL;
  return G_SOURCE_REMOVE;
}

static void
read_frames (gpointer data)
{
  g_autoptr (AgsKeptChannel) self = g_object_ref (data);
  GInputStream *input = g_io_stream_get_input_stream (self->stream);
  g_autofree char *bytes = g_malloc (AGS_KEEPING_PIECE_SIZE);
  AgsWireResult result = AGS_WIRE_INCOMPLETE;
  g_autoptr (GError) error = NULL;
  AgsWireBuffer in = { 0 };
  AgsWireFrame frame;
  gssize size;

  while (
      result == AGS_WIRE_INCOMPLETE
      && (size = g_input_stream_read_finish (input,
                                             AGS_AWAIT (g_input_stream_read_async, input, bytes,
                                                        AGS_KEEPING_PIECE_SIZE, G_PRIORITY_DEFAULT),
                                             &error))
             > 0)
    {
      ags_wire_buffer_append (&in, bytes, size);
      while (!ags_fiber_is_cancelled () && (result = ags_wire_take (&in, &frame)) == AGS_WIRE_FRAME)
        g_signal_emit (self, frame_signal, 0, &frame);
    }

  ags_wire_buffer_clear (&in);
  if (!ags_fiber_is_cancelled ())
    g_signal_emit (self, broken_signal, 0, error);
}

static void
ags_kept_channel_finalize (GObject *object)
{
  AgsKeptChannel *self = AGS_KEPT_CHANNEL (object);

  g_io_stream_close (self->stream, NULL, NULL);
  g_object_unref (self->stream);
  g_object_unref (self->cancellable);
  ags_wire_buffer_clear (&self->unsent);

  G_OBJECT_CLASS (ags_kept_channel_parent_class)->finalize (object);
}

static void
ags_kept_channel_class_init (AgsKeptChannelClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_kept_channel_finalize;

  frame_signal = AGS_SIGNAL (klass, "frame", 1, G_TYPE_POINTER);
  broken_signal = AGS_SIGNAL (klass, "broken", 1, G_TYPE_ERROR);
}

static void
ags_kept_channel_init (AgsKeptChannel *self)
{
  self->cancellable = g_cancellable_new ();
}

AgsKeptChannel *
ags_kept_channel_open (AgsHost *host, const char *subcommand, gboolean needs_login, GError **error)
{
  GIOStream *stream =
      ags_host_open_relay (host, (const char *[]){ subcommand, NULL }, needs_login, error);
  AgsKeptChannel *self;

  if (stream == NULL)
    return NULL;

  self = g_object_new (AGS_TYPE_KEPT_CHANNEL, NULL);
  self->stream = stream;
  ags_fiber_start (self->cancellable, read_frames, self);
  return self;
}

void
ags_kept_channel_close (AgsKeptChannel *self)
{
  g_clear_pointer (&self->writable, g_source_destroy);
  g_cancellable_cancel (self->cancellable);
  g_object_unref (self);
}

AgsWireBuffer *
ags_kept_channel_begin (AgsKeptChannel *self, AgsKeepingFrame type)
{
  self->beginning = ags_wire_begin (&self->unsent, type);
  return &self->unsent;
}

AgsWireBuffer *
ags_kept_channel_begin_request (AgsKeptChannel *self, AgsKeepingFrame type, AgsHost *host,
                                const char *owner)
{
  g_autofree char *root = ags_host_get_name (host) == NULL ? ags_kept_dup_local_root () : NULL;
  AgsWireBuffer *out = ags_kept_channel_begin (self, type);

  ags_wire_put_number (out, AGS_KEEPING_VERSION);
  ags_wire_put_string (out, root ?: "");
  ags_wire_put_string (out, owner);
  return out;
}

gboolean
ags_kept_channel_send (AgsKeptChannel *self)
{
  if (!ags_wire_end (&self->unsent, self->beginning))
    return FALSE;

  if (self->writable == NULL && write_some (self))
    {
      self->writable = g_pollable_output_stream_create_source (
          G_POLLABLE_OUTPUT_STREAM (g_io_stream_get_output_stream (self->stream)), NULL);
      g_source_set_callback (self->writable, G_SOURCE_FUNC (writable_cb), self, NULL);
      g_source_attach (self->writable, NULL);
      g_source_unref (self->writable);
    }

  return TRUE;
}

char *
ags_kept_dup_local_root (void)
{
  return g_build_filename (g_get_user_cache_dir (), AGS_KEEPING_ROOT, NULL);
}
