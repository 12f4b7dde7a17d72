/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "host/ags-kept-input.h"

#include <errno.h>

#include "base/ags-property.h"
#include "host/ags-own-stream.h"

#define WINDOW_SIZE ((gsize) 2 << 20)

typedef struct
{
  AgsKeepingKind kind;
  guint64 detail;
  GBytes *bytes;
} Piece;

struct _AgsKeptInput
{
  GOutputStream parent_instance;

  GByteArray *unfinished;
  GQueue sent;
  GQueue due;
  gsize sent_size;
  guint64 base;
  guint64 n_entered;
  gboolean is_sealed;
};

static void pollable_init (GPollableOutputStreamInterface *iface);

G_DEFINE_FINAL_TYPE_WITH_CODE (AgsKeptInput, ags_kept_input, G_TYPE_OUTPUT_STREAM,
                               G_IMPLEMENT_INTERFACE (G_TYPE_POLLABLE_OUTPUT_STREAM, pollable_init))

static guint grew_signal;

static void
piece_free (gpointer data)
{
  Piece *piece = data;

  g_bytes_unref (piece->bytes);
  g_free (piece);
}

static gsize
get_cost (const Piece *piece)
{
  return g_bytes_get_size (piece->bytes) + AGS_KEEPING_ENTRY_COST;
}

/* Takes @bytes. */
static void
add_piece (AgsKeptInput *self, AgsKeepingKind kind, guint64 detail, GBytes *bytes)
{
  g_queue_push_tail (&self->due, g_memdup2 (&(Piece){ kind, detail, bytes }, sizeof (Piece)));
}

static void
add_lines (AgsKeptInput *self, GBytes *lines)
{
  gsize size = g_bytes_get_size (lines);

  for (gsize done = 0; done < size; done += AGS_KEEPING_PIECE_SIZE)
    add_piece (self, AGS_KEEPING_KIND_INPUT, 0,
               g_bytes_new_from_bytes (lines, done, MIN (size - done, AGS_KEEPING_PIECE_SIZE)));
  g_signal_emit (self, grew_signal, 0);
}

static gssize
write_fn (GOutputStream *stream, const void *data, gsize size, GCancellable *cancellable,
          GError **error)
{
  AgsKeptInput *self = AGS_KEPT_INPUT (stream);
  const guint8 *bytes = data;
  const guint8 *last = memrchr (bytes, '\n', size);
  gsize n_whole = last != NULL ? last + 1 - bytes : 0;
  g_autoptr (GBytes) lines = NULL;

  if (self->is_sealed)
    {
      g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_BROKEN_PIPE, g_strerror (EPIPE));
      return -1;
    }

  if (n_whole > 0)
    {
      lines = g_byte_array_free_to_bytes (g_byte_array_append (self->unfinished, bytes, n_whole));
      self->unfinished = g_byte_array_new ();
    }

  g_byte_array_append (self->unfinished, bytes + n_whole, size - n_whole);
  if (lines != NULL)
    add_lines (self, lines);
  return size;
}

static gboolean
close_fn (GOutputStream *stream, GCancellable *cancellable, GError **error)
{
  AgsKeptInput *self = AGS_KEPT_INPUT (stream);

  if (!self->is_sealed)
    {
      add_piece (self, AGS_KEEPING_KIND_INPUT_END, 0, g_bytes_new (NULL, 0));
      g_signal_emit (self, grew_signal, 0);
    }
  return TRUE;
}

static void
close_async (GOutputStream *stream, int priority, GCancellable *cancellable,
             GAsyncReadyCallback callback, gpointer user_data)
{
  close_fn (stream, NULL, NULL);
  ags_own_stream_return_closed (stream, callback, user_data);
}

static gboolean
is_writable (GPollableOutputStream *stream)
{
  return TRUE;
}

static void
pollable_init (GPollableOutputStreamInterface *iface)
{
  iface->is_writable = is_writable;
  iface->create_source = ags_own_stream_create_output_source;
}

static void
ags_kept_input_finalize (GObject *object)
{
  AgsKeptInput *self = AGS_KEPT_INPUT (object);

  g_byte_array_unref (self->unfinished);
  g_queue_clear_full (&self->sent, piece_free);
  g_queue_clear_full (&self->due, piece_free);

  G_OBJECT_CLASS (ags_kept_input_parent_class)->finalize (object);
}

static void
ags_kept_input_class_init (AgsKeptInputClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_kept_input_finalize;
  G_OUTPUT_STREAM_CLASS (klass)->write_fn = write_fn;
  G_OUTPUT_STREAM_CLASS (klass)->close_fn = close_fn;
  G_OUTPUT_STREAM_CLASS (klass)->close_async = close_async;

  grew_signal = AGS_SIGNAL (klass, "grew", 0);
}

static void
ags_kept_input_init (AgsKeptInput *self)
{
  self->unfinished = g_byte_array_new ();
}

void
ags_kept_input_add_memo (AgsKeptInput *self, GBytes *memo, guint64 from)
{
  if (self->is_sealed)
    return;

  add_piece (self, AGS_KEEPING_KIND_MEMO, from, g_bytes_ref (memo));
  g_signal_emit (self, grew_signal, 0);
}

void
ags_kept_input_seal (AgsKeptInput *self)
{
  self->is_sealed = TRUE;
}

guint64
ags_kept_input_count_taken (AgsKeptInput *self)
{
  return self->n_entered + self->sent.length + self->due.length;
}

guint64
ags_kept_input_count_entered (AgsKeptInput *self)
{
  return self->n_entered;
}

void
ags_kept_input_set_base (AgsKeptInput *self, guint64 count)
{
  self->base = count;
}

void
ags_kept_input_confirm (AgsKeptInput *self, guint64 count)
{
  for (; self->base + self->n_entered < count && self->sent.length + self->due.length > 0;
       self->n_entered++)
    {
      Piece *piece = g_queue_pop_head (&self->sent);

      if (piece != NULL)
        self->sent_size -= get_cost (piece);
      piece_free (piece ?: g_queue_pop_head (&self->due));
    }
}

void
ags_kept_input_send (AgsKeptInput *self, AgsKeptChannel *channel)
{
  while (self->due.length > 0 && self->sent_size < WINDOW_SIZE)
    {
      AgsWireBuffer *out = ags_kept_channel_begin (channel, AGS_KEEPING_INPUT);
      Piece *piece = g_queue_pop_head (&self->due);

      g_queue_push_tail (&self->sent, piece);
      self->sent_size += get_cost (piece);

      ags_wire_put_number (out, self->base + self->n_entered + self->sent.length);
      ags_wire_put_number (out, piece->kind);
      ags_wire_put_number (out, piece->detail);
      ags_wire_put_bytes (out, g_bytes_get_data (piece->bytes, NULL),
                          g_bytes_get_size (piece->bytes));
      ags_kept_channel_send (channel);
    }
}

void
ags_kept_input_rewind (AgsKeptInput *self)
{
  while (self->sent.length > 0)
    g_queue_push_head_link (&self->due, g_queue_pop_tail_link (&self->sent));
  self->sent_size = 0;
}
