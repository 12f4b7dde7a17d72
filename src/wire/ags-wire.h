/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Frames, as the app and the relay exchange them and as a journal holds them. Needs only libc.
 *
 * A frame is a byte for its type, four for the size of its fields, and those fields. A field is a
 * number of eight bytes, or bytes after their count in four. The high byte comes first.
 *
 * A relay may be older than the app. So a type never changes its meaning, a new field goes last,
 * and a reader skips the types and the trailing fields that it does not know. */

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define AGS_WIRE_HEADER_SIZE 5
#define AGS_WIRE_MAX_FRAME_SIZE ((size_t) 4 << 20)

/* A queue of bytes; all zeros is an empty one. It aborts when memory runs out. */
typedef struct
{
  uint8_t *memory;
  size_t start;
  size_t end;
  size_t capacity;
} AgsWireBuffer;

const uint8_t *ags_wire_buffer_get_data (const AgsWireBuffer *self);
size_t ags_wire_buffer_get_size (const AgsWireBuffer *self);
void ags_wire_buffer_append (AgsWireBuffer *self, const void *data, size_t size);
/* Drops bytes from the front. They stay readable until the next append. */
void ags_wire_buffer_consume (AgsWireBuffer *self, size_t size);
void ags_wire_buffer_clear (AgsWireBuffer *self);

/* Writing: begin, put the fields, and end with what begin gave. Consume nothing in between. */
size_t ags_wire_begin (AgsWireBuffer *out, uint8_t type);
void ags_wire_put_number (AgsWireBuffer *out, uint64_t number);
void ags_wire_put_bytes (AgsWireBuffer *out, const void *data, size_t size);
void ags_wire_put_string (AgsWireBuffer *out, const char *string);
/* Their number, and then each. @strings may be NULL. */
void ags_wire_put_strings (AgsWireBuffer *out, const char *const *strings);
/* Returns false, and takes the frame back, if it is too large. */
bool ags_wire_end (AgsWireBuffer *out, size_t beginning);

/* It borrows from the buffer that it was taken from, until that is appended to. */
typedef struct
{
  uint8_t type;
  const uint8_t *rest;
  size_t n_left;
  bool is_malformed; /* a field was missing or cut short, and was read as 0 or empty */
} AgsWireFrame;

typedef enum
{
  AGS_WIRE_FRAME,
  AGS_WIRE_INCOMPLETE,
  AGS_WIRE_TOO_LARGE, /* nothing more can be read from that stream */
} AgsWireResult;

AgsWireResult ags_wire_take (AgsWireBuffer *in, AgsWireFrame *frame);
uint64_t ags_wire_get_number (AgsWireFrame *frame);
const uint8_t *ags_wire_get_bytes (AgsWireFrame *frame, size_t *size);
/* For free (). A string that holds a NUL is malformed. */
char *ags_wire_dup_string (AgsWireFrame *frame);
char **ags_wire_dup_strings (AgsWireFrame *frame);
void ags_wire_free_strings (char **strings);
