/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "relay/ags-keeper-client.h"

#include <stdlib.h>
#include <unistd.h>

static uint64_t
least (uint64_t a, uint64_t b)
{
  return a < b ? a : b;
}

static void
add_room (AgsKeeperClient *self, uint64_t room)
{
  if (self->room < INT32_MAX)
    self->room += least (room, INT32_MAX);
}

AgsKeeperClient *
ags_keeper_client_new (int fd, AgsWireBuffer *in, const AgsHello *hello,
                       const AgsKeptJournal *journal, const AgsNews *news, bool is_log)
{
  AgsKeeperClient *self = malloc (sizeof *self);
  uint64_t from = least (hello->from, journal->next);

  if (self == NULL)
    abort ();

  *self = (AgsKeeperClient){
    .fd = fd,
    .in = *in,
    .wants_end = hello->wants_end,
    .cursor = AGS_CURSOR_AT (from),
    .past_end = least (hello->past_end, journal->next),
    .backlog_end = journal->next,
    .sent_end = from,
    .told_inputs = news->n_inputs,
    .told_declined = news->n_declined,
  };
  *in = (AgsWireBuffer){ 0 };
  add_room (self, hello->room);
  AGS_PUT_FRAME (&self->out, AGS_KEEPING_WELCOME, AGS_KEEPING_VERSION, AGS_KEEPING_OLDEST_VERSION,
                 ags_get_real_time (), journal->next, news->n_inputs, journal->bound, is_log);
  return self;
}

void
ags_keeper_client_free (AgsKeeperClient *self)
{
  close (self->fd);
  ags_wire_buffer_clear (&self->in);
  ags_wire_buffer_clear (&self->out);
  ags_cursor_clear (&self->cursor);
  free (self);
}

void
ags_keeper_client_take_ack (AgsKeeperClient *self, AgsWireFrame *frame)
{
  uint64_t acked = ags_wire_get_number (frame), room = ags_wire_get_number (frame);

  if (frame->is_malformed)
    return;

  self->acked = acked;
  add_room (self, room);
}

uint64_t
ags_keeper_client_get_acked (const AgsKeeperClient *self)
{
  /* It cannot acknowledge what was not sent, such as its own input. */
  return self->acked >= self->sent_end ? self->cursor.next : self->acked;
}

static void
put_entry (AgsKeeperClient *self, const AgsRecord *record)
{
  size_t beginning = ags_wire_begin (&self->out, AGS_KEEPING_ENTRY);

  ags_wire_put_number (&self->out, record->kind);
  ags_wire_put_number (&self->out, record->number);
  ags_wire_put_number (&self->out, record->time);
  ags_wire_put_number (&self->out, record->detail);
  ags_wire_put_bytes (&self->out, record->bytes, record->size);
  ags_wire_end (&self->out, beginning);

  self->room -= (int64_t) record->size + AGS_KEEPING_ENTRY_COST;
  self->sent_end = record->number + 1;
}

static bool
can_send_entry (const AgsKeeperClient *self, const AgsKeptJournal *journal)
{
  return self->room > 0 && self->cursor.next < journal->next;
}

static bool
is_backed_up (const AgsKeeperClient *self)
{
  return ags_wire_buffer_get_size (&self->out) >= AGS_KEEPING_PIECE_SIZE;
}

static void
put_entries (AgsKeeperClient *self, const AgsKeptJournal *journal)
{
  while (can_send_entry (self, journal) && !is_backed_up (self))
    {
      uint64_t expected = self->cursor.next;
      AgsRecord record;
      bool has_record = ags_cursor_next (&self->cursor, journal, &record);
      uint64_t found = has_record ? record.number : self->cursor.next;

      if (found > expected)
        AGS_PUT_FRAME (&self->out, AGS_KEEPING_GAP, found);
      if (has_record && (record.kind == AGS_KEEPING_KIND_OUTPUT || found < self->past_end))
        put_entry (self, &record);
    }
}

static void
put_news (AgsKeeperClient *self, const AgsNews *news)
{
  if (self->told_inputs != news->n_inputs)
    AGS_PUT_FRAME (&self->out, AGS_KEEPING_ENTERED, self->told_inputs = news->n_inputs);
  if (self->told_trouble != news->trouble)
    AGS_PUT_FRAME (&self->out, AGS_KEEPING_TROUBLE, self->told_trouble = news->trouble);
  if (self->told_declined != news->n_declined)
    ags_put_numbers (&self->out, AGS_KEEPING_DECLINED, NULL, 0);
  if (self->told_errors != news->errors_version)
    {
      size_t beginning = ags_wire_begin (&self->out, AGS_KEEPING_ERRORS);

      ags_wire_put_bytes (&self->out, news->errors, news->errors_size);
      ags_wire_end (&self->out, beginning);
    }

  self->told_declined = news->n_declined;
  self->told_errors = news->errors_version;
}

static void
put_state (AgsKeeperClient *self, const AgsKeptJournal *journal, const AgsNews *news)
{
  bool is_all = news->is_whole && self->cursor.next >= journal->next;
  bool is_held_up = self->room <= 0 || (news->trouble != 0 && self->cursor.next >= journal->next);

  if (news->status < 0 && !self->told_caught_up && self->cursor.next >= self->backlog_end)
    {
      ags_put_numbers (&self->out, AGS_KEEPING_CAUGHT_UP, NULL, 0);
      self->told_caught_up = true;
    }
  else if (news->status >= 0
           && (is_all ? !self->told_all : self->wants_end && is_held_up && !self->told_status))
    {
      AGS_PUT_FRAME (&self->out, AGS_KEEPING_EXIT, news->status, is_all);
      self->told_status = true;
      self->told_all = is_all;
    }
}

bool
ags_keeper_client_tell (AgsKeeperClient *self, const AgsKeptJournal *journal, const AgsNews *news)
{
  bool was_backed_up = is_backed_up (self);

  if (!was_backed_up)
    {
      put_news (self, news);
      put_entries (self, journal);
      put_state (self, journal, news);
    }

  /* What a client that has gone sent before is still to be read. */
  return ags_write_some (self->fd, &self->out)
         && (was_backed_up || ags_wire_buffer_get_size (&self->out) > 0
             || can_send_entry (self, journal));
}
