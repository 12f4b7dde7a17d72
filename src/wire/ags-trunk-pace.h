/* SPDX-License-Identifier: GPL-3.0-or-later */

/* How much may be on its way over a connection.
 *
 * Pipes, ssh and the network would hold megabytes, and nothing overtakes what they hold. So this
 * times receipts, and allows enough to keep the link busy but only a short queue beyond that.
 *
 * It also spreads a window over time: ssh makes one packet of what it gets at once, which is
 * answered only as a whole, and the link would idle until then. Times are in milliseconds. */

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define AGS_PACE_N_TRIPS 3

typedef struct
{
  uint64_t offset; /* or 0, if nothing is being timed */
  int64_t time;
} AgsPaceMark;

typedef struct
{
  uint64_t n_sent;
  uint64_t n_arrived;
  size_t window;
  int64_t fitted_at;
  double next_at;    /* when the next frame is due */
  AgsPaceMark alone; /* sent with nothing ahead of it */
  AgsPaceMark last;  /* filled the window */
  int64_t trips[AGS_PACE_N_TRIPS];
  size_t n_trips;
} AgsPace;

void ags_pace_init (AgsPace *self);
/* When more may be sent; INT64_MAX if that takes a receipt. */
int64_t ags_pace_get_due_time (const AgsPace *self);
void ags_pace_note_sent (AgsPace *self, size_t size, int64_t now);
/* Returns false if @n_arrived cannot be true. */
bool ags_pace_note_receipt (AgsPace *self, uint64_t n_arrived, int64_t now);
/* With no queue; 0 until it is known. */
int64_t ags_pace_get_round_trip (const AgsPace *self);
