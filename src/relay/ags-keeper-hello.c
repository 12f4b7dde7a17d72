/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "relay/ags-keeper-hello.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

#include "relay/ags-shelf.h"

bool
ags_hello_parse (AgsHello *self, AgsWireFrame *frame)
{
  ags_wire_get_number (frame); /* the client judges whether our versions go together */
  self->root = ags_wire_dup_string (frame);
  self->owner = ags_wire_dup_string (frame);
  self->name = ags_wire_dup_string (frame);
  self->client = ags_wire_dup_string (frame);
  self->attempt = ags_wire_get_number (frame);
  self->mode = ags_wire_get_number (frame);
  self->wants_end = ags_wire_get_number (frame);
  self->from = ags_wire_get_number (frame);
  self->past_end = ags_wire_get_number (frame);
  self->room = ags_wire_get_number (frame);
  self->is_tied = ags_wire_get_number (frame);
  self->argv = ags_wire_dup_strings (frame);
  self->folders = ags_wire_dup_strings (frame);
  self->variables = ags_wire_dup_strings (frame);
  self->no_folder = ags_wire_dup_string (frame);
  self->takes_input = ags_wire_get_number (frame);
  self->is_log = ags_wire_get_number (frame);
  self->bound = ags_wire_get_number (frame);
  self->idle_time = ags_wire_get_number (frame);

  return frame->type == AGS_KEEPING_HELLO && !frame->is_malformed && ags_shelf_is_name (self->owner)
         && ags_shelf_is_name (self->name) && ags_shelf_is_name (self->client)
         && (self->mode != AGS_KEEPING_START || (self->argv[0] != NULL && self->bound > 0));
}

void
ags_hello_clear (AgsHello *self)
{
  free (self->root);
  free (self->owner);
  free (self->name);
  free (self->client);
  ags_wire_free_strings (self->argv);
  ags_wire_free_strings (self->folders);
  ags_wire_free_strings (self->variables);
  free (self->no_folder);
  *self = (AgsHello){ 0 };
}

bool
ags_await_frame (int fd, AgsWireBuffer *in, int milliseconds, AgsWireFrame *frame)
{
  AgsWireResult result;

  while ((result = ags_wire_take (in, frame)) == AGS_WIRE_INCOMPLETE)
    if (poll (&(struct pollfd){ fd, POLLIN }, 1, milliseconds) == 0 || !ags_read_some (fd, in))
      return false;

  return result == AGS_WIRE_FRAME;
}

bool
ags_read_some (int fd, AgsWireBuffer *in)
{
  uint8_t bytes[AGS_KEEPING_PIECE_SIZE];
  ssize_t size = read (fd, bytes, sizeof bytes);

  if (size > 0)
    ags_wire_buffer_append (in, bytes, size);
  return size > 0 || (size < 0 && (errno == EAGAIN || errno == EINTR));
}

bool
ags_write_some (int fd, AgsWireBuffer *out)
{
  while (ags_wire_buffer_get_size (out) > 0)
    {
      ssize_t size = write (fd, ags_wire_buffer_get_data (out), ags_wire_buffer_get_size (out));

      if (size < 0 && (errno == EAGAIN || errno == EINTR))
        break;

      ags_wire_buffer_consume (out, size < 0 ? ags_wire_buffer_get_size (out) : (size_t) size);
      if (size < 0)
        return false;
    }

  return true;
}

void
ags_put_numbers (AgsWireBuffer *out, uint8_t type, const uint64_t *numbers, size_t count)
{
  size_t beginning = ags_wire_begin (out, type);

  for (size_t i = 0; i < count; i++)
    ags_wire_put_number (out, numbers[i]);
  ags_wire_end (out, beginning);
}
