/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What a client says first. */

#pragma once

#include "wire/ags-keeping.h"
#include "wire/ags-wire.h"

typedef struct
{
  char *root;
  char *owner;
  char *name;
  char *client;
  uint64_t attempt;
  uint64_t mode;
  bool wants_end;
  uint64_t from;
  uint64_t past_end;
  uint64_t room;
  bool is_tied;

  char **argv;
  char **folders;
  char **variables;
  char *no_folder;
  bool takes_input;
  bool is_log;
  uint64_t bound;
  uint64_t idle_time;
} AgsHello;

/* It has to be cleared either way. */
bool ags_hello_parse (AgsHello *self, AgsWireFrame *frame);
void ags_hello_clear (AgsHello *self);

/* Waits for a frame on @fd, for ever if @milliseconds is negative. */
bool ags_await_frame (int fd, AgsWireBuffer *in, int milliseconds, AgsWireFrame *frame);
/* One read; as much writing as does not block. Both return false once the other end has gone. */
bool ags_read_some (int fd, AgsWireBuffer *in);
bool ags_write_some (int fd, AgsWireBuffer *out);
/* A frame of numbers alone. */
#define AGS_PUT_FRAME(out, type, ...)                                                              \
  ags_put_numbers (out, type, (const uint64_t[]){ __VA_ARGS__ },                                   \
                   sizeof ((const uint64_t[]){ __VA_ARGS__ }) / sizeof (uint64_t))
void ags_put_numbers (AgsWireBuffer *out, uint8_t type, const uint64_t *numbers, size_t count);
