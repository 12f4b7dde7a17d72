/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "relay/ags-keeper-input.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "relay/ags-shelf.h"
#include "relay/ags-ward.h"

#define SPOOL_FILE "unfinished"

void
ags_keeper_input_init (AgsKeeperInput *self, AgsKeptJournal *journal, int folder)
{
  *self = (AgsKeeperInput){
    .count = journal->n_inputs,
    .journal = journal,
    .folder = folder,
    .spool = -1,
    .cursor = AGS_CURSOR_AT (journal->next),
  };
}

void
ags_keeper_input_clear (AgsKeeperInput *self)
{
  ags_keeper_input_drop_unfinished (self);
  ags_cursor_clear (&self->cursor);
  ags_wire_buffer_clear (&self->unwritten);
}

void
ags_keeper_input_drop_unfinished (AgsKeeperInput *self)
{
  if (self->spool >= 0)
    {
      ags_close (&self->spool);
      unlinkat (self->folder, SPOOL_FILE, 0);
    }
  self->spool_size = 0;
}

static bool
spool (AgsKeeperInput *self, const AgsRecord *piece)
{
  if (self->spool < 0)
    self->spool = ags_folder_open_file (self->folder, SPOOL_FILE, O_RDWR | O_CREAT | O_TRUNC);
  if (self->spool < 0
      || !ags_file_write_at (self->spool, piece->bytes, piece->size, self->spool_size))
    return false;

  self->spool_size += piece->size;
  return true;
}

static bool
enter_spool (AgsKeeperInput *self)
{
  uint8_t bytes[AGS_KEEPING_PIECE_SIZE];
  AgsRecord piece = { AGS_KEEPING_KIND_INPUT, true, bytes };

  for (uint64_t done = 0; done < self->spool_size; done += piece.size)
    {
      piece.size = self->spool_size - done < sizeof bytes ? self->spool_size - done : sizeof bytes;
      errno = EIO;
      if (pread (self->spool, bytes, piece.size, done) != (ssize_t) piece.size
          || !ags_kept_journal_append (self->journal, piece))
        {
          ags_kept_journal_abandon (self->journal);
          return false;
        }
    }

  return true;
}

static bool
enter (AgsKeeperInput *self, AgsRecord record)
{
  /* Rather than read through the output that came since the last input. */
  if (self->cursor.next >= self->journal->input_end)
    ags_cursor_skip_to_end (&self->cursor, self->journal);

  switch (record.kind)
    {
    case AGS_KEEPING_KIND_INPUT:
      record.detail = false;
      if (record.size == 0 || record.bytes[record.size - 1] != '\n')
        return spool (self, &record);
      if (!enter_spool (self) || !ags_kept_journal_append (self->journal, record))
        return false;
      ags_keeper_input_drop_unfinished (self);
      /* A memo announces what has to run once at most, which a power cut must not make us forget.
       */
      if (self->is_after_memo)
        ags_kept_journal_sync (self->journal);
      self->is_after_memo = false;
      return true;

    case AGS_KEEPING_KIND_MEMO:
      self->is_after_memo = true;
      if (record.detail > self->journal->next)
        record.detail = self->journal->next;
      return ags_kept_journal_append (self->journal, record);

    case AGS_KEEPING_KIND_INPUT_END:
      return ags_kept_journal_append (self->journal, record);

    default:
      return true;
    }
}

int
ags_keeper_input_take (AgsKeeperInput *self, AgsWireFrame *frame, uint64_t acked)
{
  const AgsKeptJournal *journal = self->journal;
  AgsRecord record = { .n_inputs = ags_wire_get_number (frame) };
  uint64_t kind = ags_wire_get_number (frame);

  record.kind = kind <= UINT8_MAX ? kind : 0;
  record.detail = ags_wire_get_number (frame);
  record.bytes = ags_wire_get_bytes (frame, &record.size);
  if (frame->is_malformed || record.size > AGS_KEEPING_MAX_MEMO_SIZE
      || record.n_inputs != self->count + 1)
    return 0;

  /* An agent that is held up by its own output can still be told to stop. */
  if (ags_kept_journal_measure_unacked (journal, acked) / 2 > journal->bound + record.size
      || ags_kept_journal_measure_unfed (journal, self->cursor.next) > journal->bound)
    return EAGAIN;

  if (!enter (self, record))
    return errno;

  self->count++;
  return 0;
}

bool
ags_keeper_input_feed (AgsKeeperInput *self, int *pipe)
{
  AgsRecord record;

  while (*pipe >= 0)
    {
      if (!ags_write_some (*pipe, &self->unwritten))
        break;
      if (ags_wire_buffer_get_size (&self->unwritten) > 0)
        return true;
      if (self->cursor.next >= self->journal->input_end
          || !ags_cursor_next (&self->cursor, self->journal, &record))
        return false;

      if (record.kind == AGS_KEEPING_KIND_INPUT_END)
        break;
      if (record.kind == AGS_KEEPING_KIND_INPUT)
        ags_wire_buffer_append (&self->unwritten, record.bytes, record.size);
    }

  ags_close (pipe);
  ags_cursor_clear (&self->cursor);
  self->cursor = AGS_CURSOR_AT (self->journal->next);
  return false;
}

uint64_t
ags_keeper_input_get_fed (const AgsKeeperInput *self)
{
  return self->cursor.next;
}
