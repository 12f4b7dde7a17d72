/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "relay/ags-kept-journal.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "relay/ags-shelf.h"

#define SEGMENTS_IN_BOUND 16
#define NAME_LENGTH 16

typedef struct
{
  char text[NAME_LENGTH + 1];
} FileName;

static FileName
get_file_name (uint64_t first)
{
  FileName name;

  snprintf (name.text, sizeof name.text, "%016" PRIx64, first);
  return name;
}

static int
open_segment (const AgsKeptJournal *self, uint64_t first, int flags)
{
  return ags_folder_open_file (self->folder, get_file_name (first).text, flags);
}

static AgsSegment *
get_last (const AgsKeptJournal *self)
{
  return &self->segments[self->n_segments - 1];
}

static void
add_segment (AgsKeptJournal *self, AgsSegment segment)
{
  self->segments = realloc (self->segments, (self->n_segments + 1) * sizeof segment);
  if (self->segments == NULL)
    abort ();
  self->segments[self->n_segments++] = segment;
}

/* Returns its size, or 0. */
static size_t
write_record (AgsKeptJournal *self, int fd, AgsRecord *record, uint64_t offset)
{
  size_t size;

  record->time = ags_get_real_time ();
  ags_record_write (record, &self->scratch);
  size = ags_wire_buffer_get_size (&self->scratch);
  ags_wire_buffer_consume (&self->scratch, size);
  return ags_file_write_at (fd, self->scratch.memory, size, offset) ? size : 0;
}

static bool
begin_segment (AgsKeptJournal *self)
{
  AgsRecord head = {
    .kind = AGS_KEEPING_KIND_HEAD,
    .detail = self->has_memo ? self->memo_from + 1 : 0,
    .bytes = ags_wire_buffer_get_data (&self->memo),
    .size = ags_wire_buffer_get_size (&self->memo),
    .number = self->next,
    .n_inputs = self->n_inputs,
  };
  int fd = open_segment (self, self->next, O_WRONLY | O_CREAT | O_TRUNC);
  size_t size = fd >= 0 ? write_record (self, fd, &head, 0) : 0;
  int code = errno;

  if (size == 0)
    {
      if (fd >= 0)
        close (fd);
      unlinkat (self->folder, get_file_name (self->next).text, 0);
      errno = code;
      return false;
    }

  if (self->fd >= 0)
    close (self->fd);
  self->fd = fd;
  self->head_size = size;
  add_segment (self, (AgsSegment){ self->next, self->next, size });
  return true;
}

bool
ags_kept_journal_create (AgsKeptJournal *self, int folder, uint64_t bound)
{
  *self = (AgsKeptJournal){ .bound = bound, .status = -1, .folder = folder, .fd = -1 };
  return begin_segment (self);
}

static void
apply (AgsKeptJournal *self, const AgsRecord *record)
{
  bool is_head = record->kind == AGS_KEEPING_KIND_HEAD;

  self->next = get_last (self)->end = record->number + !is_head;
  self->n_inputs = record->n_inputs;

  if (record->kind == AGS_KEEPING_KIND_MEMO || (is_head && record->detail != 0))
    {
      self->has_memo = true;
      self->memo_from = record->detail - is_head;
      ags_wire_buffer_clear (&self->memo);
      ags_wire_buffer_append (&self->memo, record->bytes, record->size);
    }
  else if (record->kind == AGS_KEEPING_KIND_INPUT || record->kind == AGS_KEEPING_KIND_INPUT_END)
    self->input_end = get_last (self)->input_end = self->next;
  else if (record->kind == AGS_KEEPING_KIND_EXIT)
    self->status = record->detail <= INT16_MAX ? record->detail : AGS_KEEPING_VANISHED;
}

/* Returns whether it holds anything. Its head tells what came before. */
static bool
load_last (AgsKeptJournal *self)
{
  AgsRecordReader reader = { open_segment (self, get_last (self)->first, O_RDONLY) };
  bool has_any = false;
  AgsRecord record;

  while (ags_record_reader_next (&reader, &record))
    if (!ags_record_is_continued (&record))
      {
        apply (self, &record);
        has_any = true;
      }

  ags_record_reader_close (&reader);
  return has_any;
}

static int
compare_segments (const void *a, const void *b)
{
  uint64_t first = ((const AgsSegment *) a)->first, second = ((const AgsSegment *) b)->first;

  return (first > second) - (first < second);
}

void
ags_kept_journal_load (AgsKeptJournal *self, int folder)
{
  char **names = ags_folder_list (folder);

  *self = (AgsKeptJournal){ .bound = UINT64_MAX, .status = -1, .folder = folder, .fd = -1 };
  for (char **name = names; *name != NULL; name++)
    if (strlen (*name) == NAME_LENGTH && strspn (*name, "0123456789abcdef") == NAME_LENGTH)
      add_segment (self, (AgsSegment){ strtoull (*name, NULL, 16) });
  ags_wire_free_strings (names);

  if (self->n_segments > 0)
    qsort (self->segments, self->n_segments, sizeof *self->segments, compare_segments);
  while (self->n_segments > 0 && !load_last (self))
    self->n_segments--;
}

void
ags_kept_journal_clear (AgsKeptJournal *self)
{
  if (self->fd >= 0)
    close (self->fd);
  free (self->segments);
  ags_wire_buffer_clear (&self->memo);
  ags_wire_buffer_clear (&self->scratch);
}

void
ags_kept_journal_abandon (AgsKeptJournal *self)
{
  int code = errno;

  self->n_open = self->open_size = 0;
  if (ftruncate (self->fd, get_last (self)->size) == 0)
    errno = code;
}

bool
ags_kept_journal_append (AgsKeptJournal *self, AgsRecord record)
{
  AgsSegment *last = get_last (self);
  size_t size;

  record.number = self->next + self->n_open;
  record.n_inputs = record.n_inputs ?: self->n_inputs;
  size = write_record (self, self->fd, &record, last->size + self->open_size);
  if (size == 0)
    {
      ags_kept_journal_abandon (self);
      return false;
    }

  self->n_open++;
  self->open_size += size;
  if (ags_record_is_continued (&record))
    return true;

  last->size += self->open_size;
  self->n_open = self->open_size = 0;
  apply (self, &record);

  /* If this fails, the file just grows. */
  if (self->status < 0 && last->size - self->head_size >= self->bound / SEGMENTS_IN_BOUND)
    begin_segment (self);
  return true;
}

void
ags_kept_journal_sync (AgsKeptJournal *self)
{
  /* The last entry may have filled a file. */
  for (size_t i = self->n_segments; i-- > 0 && self->segments[i].end == self->next;)
    {
      int fd = open_segment (self, self->segments[i].first, O_WRONLY);

      if (fd >= 0)
        {
          fdatasync (fd);
          close (fd);
        }
    }
}

void
ags_kept_journal_trim (AgsKeptJournal *self, uint64_t acked, uint64_t fed)
{
  uint64_t size = 0;
  size_t n_kept = 0;

  for (size_t i = 0; i < self->n_segments; i++)
    size += self->segments[i].size;

  for (size_t i = 0; i < self->n_segments; i++)
    {
      AgsSegment segment = self->segments[i];

      if (size > self->bound && i + 1 < self->n_segments && segment.end <= acked
          && segment.input_end <= fed)
        {
          unlinkat (self->folder, get_file_name (segment.first).text, 0);
          size -= segment.size;
        }
      else
        self->segments[n_kept++] = segment;
    }

  self->n_segments = n_kept;
}

uint64_t
ags_kept_journal_measure_unacked (const AgsKeptJournal *self, uint64_t acked)
{
  uint64_t size = 0;

  for (size_t i = 0; i < self->n_segments; i++)
    size += self->segments[i].end > acked ? self->segments[i].size : 0;
  return size;
}

uint64_t
ags_kept_journal_measure_unfed (const AgsKeptJournal *self, uint64_t fed)
{
  uint64_t size = 0;

  for (size_t i = 0; i < self->n_segments; i++)
    size += self->segments[i].input_end > fed ? self->segments[i].size : 0;
  return size;
}

static void
open_cursor (AgsCursor *self, const AgsKeptJournal *journal, const AgsSegment *segment)
{
  ags_record_reader_close (&self->reader);
  self->segment = segment->first;
  self->reader.fd = open_segment (journal, segment->first, O_RDONLY);
  if (self->next < segment->first)
    self->next = segment->first;
}

bool
ags_cursor_next (AgsCursor *self, const AgsKeptJournal *journal, AgsRecord *record)
{
  size_t i = 0;

  if (self->next < journal->next && self->reader.fd < 0)
    {
      while (i + 1 < journal->n_segments && journal->segments[i + 1].first <= self->next)
        i++;
      open_cursor (self, journal, &journal->segments[i]);
    }

  while (self->next < journal->next)
    if (!ags_record_reader_next (&self->reader, record))
      {
        while (i < journal->n_segments && journal->segments[i].first <= self->segment)
          i++;
        if (i == journal->n_segments)
          ags_cursor_skip_to_end (self, journal);
        else
          open_cursor (self, journal, &journal->segments[i]);
      }
    else if (record->kind != AGS_KEEPING_KIND_HEAD && record->number >= self->next)
      {
        self->next = record->number + 1;
        return true;
      }

  return false;
}

void
ags_cursor_skip_to_end (AgsCursor *self, const AgsKeptJournal *journal)
{
  open_cursor (self, journal, get_last (journal));
  self->reader.offset = get_last (journal)->size;
  self->next = journal->next;
}

void
ags_cursor_clear (AgsCursor *self)
{
  ags_record_reader_close (&self->reader);
}
