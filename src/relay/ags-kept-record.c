/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "relay/ags-kept-record.h"

#include <endian.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define FNV_BASIS 0xcbf29ce484222325
#define FNV_PRIME 0x100000001b3

uint64_t
ags_checksum (uint8_t salt, const void *data, size_t size)
{
  uint64_t sum = (FNV_BASIS ^ salt) * FNV_PRIME;

  for (const uint8_t *byte = data; size-- > 0; byte++)
    sum = (sum ^ *byte) * FNV_PRIME;
  return sum;
}

static uint64_t
get_time (clockid_t clock)
{
  struct timespec now;

  clock_gettime (clock, &now);
  return (uint64_t) now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

uint64_t
ags_get_real_time (void)
{
  return get_time (CLOCK_REALTIME);
}

uint64_t
ags_get_steady_time (void)
{
  return get_time (CLOCK_MONOTONIC);
}

void
ags_record_write (const AgsRecord *self, AgsWireBuffer *out)
{
  size_t beginning = ags_wire_begin (out, self->kind);
  uint64_t sum = 0;
  uint8_t *fields;

  ags_wire_put_number (out, sum);
  ags_wire_put_number (out, self->number);
  ags_wire_put_number (out, self->time);
  ags_wire_put_number (out, self->n_inputs);
  ags_wire_put_number (out, self->detail);
  ags_wire_put_bytes (out, self->bytes, self->size);

  fields = out->memory + out->start + beginning + AGS_WIRE_HEADER_SIZE + sizeof sum;
  sum = htobe64 (ags_checksum (self->kind, fields, out->memory + out->end - fields));
  memcpy (fields - sizeof sum, &sum, sizeof sum);
  ags_wire_end (out, beginning);
}

bool
ags_record_is_continued (const AgsRecord *self)
{
  return self->kind == AGS_KEEPING_KIND_INPUT && self->detail != 0;
}

static bool
parse (AgsWireFrame *frame, AgsRecord *record)
{
  uint64_t sum = ags_wire_get_number (frame);
  bool is_whole = sum == ags_checksum (frame->type, frame->rest, frame->n_left);

  record->kind = frame->type;
  record->number = ags_wire_get_number (frame);
  record->time = ags_wire_get_number (frame);
  record->n_inputs = ags_wire_get_number (frame);
  record->detail = ags_wire_get_number (frame);
  record->bytes = ags_wire_get_bytes (frame, &record->size);
  return is_whole && !frame->is_malformed && record->size <= AGS_KEEPING_MAX_MEMO_SIZE
         && record->number < INT64_MAX;
}

bool
ags_record_reader_next (AgsRecordReader *self, AgsRecord *record)
{
  AgsWireResult result;
  AgsWireFrame frame;

  while ((result = ags_wire_take (&self->ahead, &frame)) == AGS_WIRE_INCOMPLETE)
    {
      uint8_t bytes[AGS_KEEPING_PIECE_SIZE];
      ssize_t size = pread (self->fd, bytes, sizeof bytes,
                            self->offset + ags_wire_buffer_get_size (&self->ahead));

      if (size <= 0)
        return false;
      ags_wire_buffer_append (&self->ahead, bytes, size);
    }

  if (result != AGS_WIRE_FRAME)
    return false;

  self->offset += AGS_WIRE_HEADER_SIZE + frame.n_left;
  return parse (&frame, record);
}

void
ags_record_reader_close (AgsRecordReader *self)
{
  if (self->fd >= 0)
    close (self->fd);
  ags_wire_buffer_clear (&self->ahead);
  *self = (AgsRecordReader){ .fd = -1 };
}
