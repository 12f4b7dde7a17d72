/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "host/ags-kept-output.h"

#include "base/ags-property.h"
#include "host/ags-own-stream.h"
#include "wire/ags-keeping.h"

#define KIND_GAP 0

typedef struct
{
  guint64 kind;
  guint64 number;
  gint64 time;
  guint64 detail;
  gsize size;
  guint8 bytes[];
} Piece;

struct _AgsKeptOutput
{
  GInputStream parent_instance;

  GQueue pieces;
  gsize n_read; /* of the first */
  guint64 next;
  guint64 held;
  guint64 drained;
  gint64 read_time;
  gboolean is_finished;

  gboolean is_in_past;
  guint64 past_end;
  GByteArray *line; /* of an input that is continued */
  guint64 line_number;
};

static void pollable_init (GPollableInputStreamInterface *iface);

G_DEFINE_FINAL_TYPE_WITH_CODE (AgsKeptOutput, ags_kept_output, G_TYPE_INPUT_STREAM,
                               G_IMPLEMENT_INTERFACE (G_TYPE_POLLABLE_INPUT_STREAM, pollable_init))

static guint drained_signal;

static guint64
get_cost (const Piece *piece)
{
  return piece->kind == KIND_GAP ? 0 : piece->size + AGS_KEEPING_ENTRY_COST;
}

static void
push (AgsKeptOutput *self, const Piece *head, const guint8 *bytes)
{
  Piece *piece = g_malloc (sizeof *head + head->size);

  *piece = *head;
  memcpy (piece->bytes, bytes, head->size);
  g_queue_push_tail (&self->pieces, piece);
  self->held += get_cost (piece);
}

static void
drop_first (AgsKeptOutput *self)
{
  g_autofree Piece *piece = g_queue_pop_head (&self->pieces);

  self->n_read = 0;
  self->held -= get_cost (piece);
  self->drained += get_cost (piece);
  g_signal_emit (self, drained_signal, 0);
}

static gboolean
is_readable (GPollableInputStream *stream)
{
  AgsKeptOutput *self = (AgsKeptOutput *) stream;

  return !self->is_in_past && (self->pieces.length > 0 || self->is_finished);
}

/* A reader that may block has to keep the link going meanwhile. */
static gssize
read_fn (GInputStream *stream, void *buffer, gsize size, GCancellable *cancellable, GError **error)
{
  AgsKeptOutput *self = AGS_KEPT_OUTPUT (stream);
  const Piece *piece;

  while (!is_readable (G_POLLABLE_INPUT_STREAM (self)))
    if (g_cancellable_set_error_if_cancelled (cancellable, error))
      return -1;
    else
      g_main_context_iteration (NULL, TRUE);

  piece = g_queue_peek_head (&self->pieces);
  if (piece == NULL)
    return 0;

  size = MIN (size, piece->size - self->n_read);
  memcpy (buffer, piece->bytes + self->n_read, size);
  self->n_read += size;
  self->read_time = piece->time;
  if (self->n_read == piece->size)
    drop_first (self);
  return size;
}

static void
close_async (GInputStream *stream, int priority, GCancellable *cancellable,
             GAsyncReadyCallback callback, gpointer user_data)
{
  ags_own_stream_return_closed (stream, callback, user_data);
}

static void
pollable_init (GPollableInputStreamInterface *iface)
{
  iface->is_readable = is_readable;
  iface->create_source = ags_own_stream_create_input_source;
}

static void
ags_kept_output_finalize (GObject *object)
{
  AgsKeptOutput *self = AGS_KEPT_OUTPUT (object);

  g_queue_clear_full (&self->pieces, g_free);
  g_clear_pointer (&self->line, g_byte_array_unref);

  G_OBJECT_CLASS (ags_kept_output_parent_class)->finalize (object);
}

static void
ags_kept_output_class_init (AgsKeptOutputClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_kept_output_finalize;
  G_INPUT_STREAM_CLASS (klass)->read_fn = read_fn;
  G_INPUT_STREAM_CLASS (klass)->close_async = close_async;

  drained_signal = AGS_SIGNAL (klass, "drained", 0);
}

static void
ags_kept_output_init (AgsKeptOutput *self)
{
}

AgsKeptOutput *
ags_kept_output_new (guint64 from, gboolean has_past)
{
  AgsKeptOutput *self = g_object_new (AGS_TYPE_KEPT_OUTPUT, NULL);

  self->next = from;
  self->is_in_past = has_past;
  self->past_end = has_past ? G_MAXUINT64 : 0;
  return self;
}

void
ags_kept_output_set_journal_end (AgsKeptOutput *self, guint64 end)
{
  if (self->past_end != G_MAXUINT64)
    return;

  self->past_end = end;
  self->next = MIN (self->next, end);
}

guint64
ags_kept_output_get_past_end (AgsKeptOutput *self)
{
  return self->past_end;
}

void
ags_kept_output_add_entry (AgsKeptOutput *self, AgsWireFrame *frame, gint64 clock_offset)
{
  Piece head;
  const guint8 *bytes;

  head.kind = ags_wire_get_number (frame);
  head.number = ags_wire_get_number (frame);
  head.time = (gint64) (ags_wire_get_number (frame) + clock_offset);
  head.detail = ags_wire_get_number (frame);
  bytes = ags_wire_get_bytes (frame, &head.size);
  if (frame->is_malformed || head.number < self->next)
    return;

  self->next = head.number + 1;
  if (head.number < self->past_end ? self->is_in_past
                                   : head.kind == AGS_KEEPING_KIND_OUTPUT && head.size > 0)
    push (self, &head, bytes);
  else
    {
      self->drained += get_cost (&head);
      g_signal_emit (self, drained_signal, 0);
    }
}

gboolean
ags_kept_output_add_gap (AgsKeptOutput *self, guint64 end)
{
  if (end <= self->next)
    return FALSE;

  if (self->next < self->past_end)
    push (self, &(Piece){ KIND_GAP, self->next }, (const guint8 *) "");
  self->next = end;
  return end > self->past_end;
}

void
ags_kept_output_finish (AgsKeptOutput *self)
{
  /* The journal went before all of its past had come. */
  if (self->past_end != G_MAXUINT64)
    ags_kept_output_add_gap (self, self->past_end);
  self->is_finished = TRUE;
}

guint64
ags_kept_output_get_next (AgsKeptOutput *self)
{
  return self->next;
}

guint64
ags_kept_output_get_position (AgsKeptOutput *self)
{
  const Piece *piece = g_queue_peek_head (&self->pieces);

  return piece != NULL ? piece->number : self->next;
}

gint64
ags_kept_output_get_read_time (AgsKeptOutput *self)
{
  return self->read_time;
}

guint64
ags_kept_output_get_held (AgsKeptOutput *self)
{
  return self->held;
}

guint64
ags_kept_output_get_drained (AgsKeptOutput *self)
{
  return self->drained;
}

static AgsEntry *
new_entry (AgsEntryKind kind, const Piece *piece)
{
  AgsEntry entry = { kind, piece->number, piece->time, g_bytes_new (piece->bytes, piece->size),
                     kind == AGS_ENTRY_MEMO ? piece->detail : 0 };

  return g_memdup2 (&entry, sizeof entry);
}

static AgsEntry *
join_input (AgsKeptOutput *self, const Piece *piece)
{
  AgsEntry entry = { AGS_ENTRY_INPUT, .time = piece->time };

  if (self->line == NULL)
    {
      self->line = g_byte_array_new ();
      self->line_number = piece->number;
    }

  g_byte_array_append (self->line, piece->bytes, piece->size);
  if (piece->detail != 0)
    return NULL;

  entry.number = self->line_number;
  entry.bytes = g_byte_array_free_to_bytes (g_steal_pointer (&self->line));
  return g_memdup2 (&entry, sizeof entry);
}

static AgsEntry *
take_piece (AgsKeptOutput *self, const Piece *piece)
{
  if (piece->kind == AGS_KEEPING_KIND_INPUT)
    return join_input (self, piece);

  g_clear_pointer (&self->line, g_byte_array_unref);
  return piece->kind == AGS_KEEPING_KIND_OUTPUT ? new_entry (AGS_ENTRY_OUTPUT, piece)
         : piece->kind == AGS_KEEPING_KIND_MEMO ? new_entry (AGS_ENTRY_MEMO, piece)
         : piece->kind == KIND_GAP              ? new_entry (AGS_ENTRY_GAP, piece)
                                                : NULL;
}

AgsEntry *
ags_kept_output_take_past (AgsKeptOutput *self)
{
  AgsEntry *entry = NULL;
  const Piece *piece;

  while (entry == NULL && (piece = g_queue_peek_head (&self->pieces)) != NULL
         && piece->number < self->past_end)
    {
      entry = take_piece (self, piece);
      drop_first (self);
    }

  if (entry == NULL
      && (self->is_finished || (self->past_end != G_MAXUINT64 && self->next >= self->past_end)))
    self->is_in_past = FALSE;
  return entry;
}

gboolean
ags_kept_output_is_in_past (AgsKeptOutput *self)
{
  return self->is_in_past;
}

void
ags_entry_free (AgsEntry *entry)
{
  g_bytes_unref (entry->bytes);
  g_free (entry);
}
