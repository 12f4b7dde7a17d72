/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "wire/ags-wire.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#define COUNT_SIZE 4
#define NUMBER_SIZE 8

static const uint8_t nothing[1];

static void *
or_abort (void *memory)
{
  if (memory == NULL)
    abort ();
  return memory;
}

static void
encode (uint8_t *bytes, size_t size, uint64_t number)
{
  for (size_t i = size; i-- > 0; number >>= CHAR_BIT)
    bytes[i] = (uint8_t) number;
}

static uint64_t
decode (const uint8_t *bytes, size_t size)
{
  uint64_t number = 0;

  for (size_t i = 0; i < size; i++)
    number = number << CHAR_BIT | bytes[i];
  return number;
}

const uint8_t *
ags_wire_buffer_get_data (const AgsWireBuffer *self)
{
  return self->memory != NULL ? self->memory + self->start : nothing;
}

size_t
ags_wire_buffer_get_size (const AgsWireBuffer *self)
{
  return self->end - self->start;
}

void
ags_wire_buffer_append (AgsWireBuffer *self, const void *data, size_t size)
{
  size_t held = ags_wire_buffer_get_size (self);

  if (size == 0)
    return;

  /* Half of it is free afterwards, so each byte is moved only a few times. */
  if (size > self->capacity - self->end)
    {
      uint8_t *memory = or_abort (malloc (2 * (held + size)));

      memcpy (memory, ags_wire_buffer_get_data (self), held);
      free (self->memory);
      *self = (AgsWireBuffer){ memory, 0, held, 2 * (held + size) };
    }

  memcpy (self->memory + self->end, data, size);
  self->end += size;
}

void
ags_wire_buffer_consume (AgsWireBuffer *self, size_t size)
{
  self->start += size;
  if (self->start == self->end)
    self->start = self->end = 0;
}

void
ags_wire_buffer_clear (AgsWireBuffer *self)
{
  free (self->memory);
  *self = (AgsWireBuffer){ 0 };
}

static void
put (AgsWireBuffer *out, size_t size, uint64_t number)
{
  uint8_t bytes[NUMBER_SIZE];

  encode (bytes, size, number);
  ags_wire_buffer_append (out, bytes, size);
}

size_t
ags_wire_begin (AgsWireBuffer *out, uint8_t type)
{
  size_t beginning = ags_wire_buffer_get_size (out);

  put (out, 1, type);
  put (out, COUNT_SIZE, 0);
  return beginning;
}

void
ags_wire_put_number (AgsWireBuffer *out, uint64_t number)
{
  put (out, NUMBER_SIZE, number);
}

void
ags_wire_put_bytes (AgsWireBuffer *out, const void *data, size_t size)
{
  put (out, COUNT_SIZE, size);
  ags_wire_buffer_append (out, data, size);
}

void
ags_wire_put_string (AgsWireBuffer *out, const char *string)
{
  ags_wire_put_bytes (out, string, strlen (string));
}

void
ags_wire_put_strings (AgsWireBuffer *out, const char *const *strings)
{
  size_t count = 0;

  while (strings != NULL && strings[count] != NULL)
    count++;

  ags_wire_put_number (out, count);
  for (size_t i = 0; i < count; i++)
    ags_wire_put_string (out, strings[i]);
}

bool
ags_wire_end (AgsWireBuffer *out, size_t beginning)
{
  size_t size = ags_wire_buffer_get_size (out) - beginning - AGS_WIRE_HEADER_SIZE;

  if (size > AGS_WIRE_MAX_FRAME_SIZE)
    {
      out->end = out->start + beginning;
      return false;
    }

  encode (out->memory + out->start + beginning + 1, COUNT_SIZE, size);
  return true;
}

AgsWireResult
ags_wire_take (AgsWireBuffer *in, AgsWireFrame *frame)
{
  const uint8_t *data = ags_wire_buffer_get_data (in);
  size_t held = ags_wire_buffer_get_size (in), size;

  if (held < AGS_WIRE_HEADER_SIZE)
    return AGS_WIRE_INCOMPLETE;

  size = decode (data + 1, COUNT_SIZE);
  if (size > AGS_WIRE_MAX_FRAME_SIZE)
    return AGS_WIRE_TOO_LARGE;
  if (held - AGS_WIRE_HEADER_SIZE < size)
    return AGS_WIRE_INCOMPLETE;

  *frame = (AgsWireFrame){ data[0], data + AGS_WIRE_HEADER_SIZE, size, false };
  ags_wire_buffer_consume (in, AGS_WIRE_HEADER_SIZE + size);
  return AGS_WIRE_FRAME;
}

/* Sets *@size to 0 if the frame has less than that left. */
static const uint8_t *
get (AgsWireFrame *frame, size_t *size)
{
  const uint8_t *bytes = frame->rest;

  frame->is_malformed |= *size > frame->n_left;
  if (frame->is_malformed)
    *size = 0;

  frame->rest += *size;
  frame->n_left -= *size;
  return bytes;
}

static uint64_t
get_number (AgsWireFrame *frame, size_t size)
{
  const uint8_t *bytes = get (frame, &size);

  return decode (bytes, size);
}

uint64_t
ags_wire_get_number (AgsWireFrame *frame)
{
  return get_number (frame, NUMBER_SIZE);
}

const uint8_t *
ags_wire_get_bytes (AgsWireFrame *frame, size_t *size)
{
  *size = get_number (frame, COUNT_SIZE);
  return get (frame, size);
}

char *
ags_wire_dup_string (AgsWireFrame *frame)
{
  size_t size;
  const char *bytes = (const char *) ags_wire_get_bytes (frame, &size);

  frame->is_malformed |= memchr (bytes, '\0', size) != NULL;
  return or_abort (strndup (bytes, frame->is_malformed ? 0 : size));
}

char **
ags_wire_dup_strings (AgsWireFrame *frame)
{
  uint64_t count = ags_wire_get_number (frame);
  char **strings;

  frame->is_malformed |= count > frame->n_left / COUNT_SIZE;
  if (frame->is_malformed)
    count = 0;

  strings = or_abort (calloc (count + 1, sizeof *strings));
  for (size_t i = 0; i < count; i++)
    strings[i] = ags_wire_dup_string (frame);
  return strings;
}

void
ags_wire_free_strings (char **strings)
{
  for (size_t i = 0; strings != NULL && strings[i] != NULL; i++)
    free (strings[i]);
  free (strings);
}
