/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Either end of a trunk: many lanes of bytes over one connection. It does no I/O.
 *
 * A lane sends only what its reader has given credit for, so one that stalls holds up no other.
 * Lanes take turns a frame at a time, and one that has little to say goes first. */

#pragma once

#include "wire/ags-trunk-frames.h"
#include "wire/ags-trunk-pace.h"
#include "wire/ags-wire.h"

typedef struct _AgsLane AgsLane;

struct _AgsLane
{
  uint64_t id;
  void *user_data;

  /* From the other end. */
  AgsWireBuffer in;
  bool has_ended; /* nothing will be added to that */
  bool is_closed;
  bool is_cut; /* it was closed by a reset, and has no status */
  int status;

  /* Private. */
  AgsLane *next;
  AgsWireBuffer queue; /* whole frames */
  size_t credit;
  size_t n_owed; /* what the other end may send at most is the window less this */
  size_t n_consumed;
  uint64_t last_offset;
  size_t n_on_way;
  bool is_released;
};

/* For HELLO, DISMISS and OPEN, and for ERRORS and RESIZE on a lane, whose number has been read. An
 * opened lane is the callee's to release. Returns false if the frame makes no sense. */
typedef bool (*AgsMuxFunc) (void *user_data, AgsLane *lane, AgsWireFrame *frame);

typedef struct
{
  AgsPace pace;

  /* Private. */
  AgsMuxFunc func;
  void *user_data;
  AgsWireBuffer in;
  AgsWireBuffer out;
  AgsLane *lanes; /* in the order of their turns */
  size_t n_lanes;
  uint64_t last_id;
  uint64_t n_taken;
  uint64_t n_receipted;
} AgsMux;

void ags_mux_init (AgsMux *self, AgsMuxFunc func, void *user_data);
/* Frees the lanes too. */
void ags_mux_clear (AgsMux *self);

/* Times are in milliseconds. Returns false if the other end has broken the rules. */
bool ags_mux_receive (AgsMux *self, const void *data, size_t size, int64_t now);
/* What to write now. The caller consumes what it has written, and asks again. */
AgsWireBuffer *ags_mux_get_output (AgsMux *self, int64_t now);
/* When to ask again, even if nothing happens; or INT64_MAX. */
int64_t ags_mux_get_due_time (const AgsMux *self);

void ags_mux_greet (AgsMux *self, const AgsGreeting *greeting, int64_t now);
void ags_mux_dismiss (AgsMux *self, uint64_t identity, int64_t now);
/* Gives what pace.n_arrived comes to with the answer. */
uint64_t ags_mux_ping (AgsMux *self, int64_t now);
/* Cuts every lane, here and at the other end. */
void ags_mux_reset (AgsMux *self, int64_t now);

/* NULL if there are too many lanes, or the words are too long. */
AgsLane *ags_mux_open (AgsMux *self, AgsLaneKind kind, uint64_t number, const char *const *words);

/* How much it takes now. */
size_t ags_lane_get_room (const AgsLane *self);
/* @type is DATA or ERRORS, and there is room for @size. */
void ags_lane_send (AgsLane *self, uint8_t type, const void *data, size_t size);
void ags_lane_resize (AgsLane *self, uint64_t n_columns, uint64_t n_rows);
void ags_lane_end (AgsLane *self);
/* Drops bytes from the front of its input, which lets more come. */
void ags_lane_consume (AgsLane *self, size_t size);
/* Takes back what has not left yet. Only releasing it may follow. */
void ags_lane_withdraw (AgsLane *self);
/* Closes it behind what has been sent. The mux frees it. */
void ags_lane_release (AgsLane *self, int status);
