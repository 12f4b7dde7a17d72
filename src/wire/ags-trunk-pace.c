/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "wire/ags-trunk-pace.h"

#include <sys/param.h>

#include "wire/ags-trunk-frames.h"

/* The wait that a full window may add to a round trip. */
#define QUEUE_MS 80
/* About what TCP begins with. */
#define FIRST_WINDOW ((size_t) 16 << 10)
/* A window that has not been tried for this long may be that of another network. */
#define STALE_MS 500
/* What may leave at once, so that a fast link needs few wake-ups. */
#define BURST_MS 4
/* So may this much on an idle link, which is a prompt or a script, unless that is known to be slow.
 */
#define UNSPREAD_SIZE (FIRST_WINDOW / 2)
#define MIN_WINDOW AGS_TRUNK_PIECE_SIZE
#define MAX_WINDOW ((size_t) 4 << 20)

void
ags_pace_init (AgsPace *self)
{
  *self = (AgsPace){ .window = FIRST_WINDOW };
}

static bool
is_full (const AgsPace *self)
{
  return self->n_sent - self->n_arrived >= self->window;
}

int64_t
ags_pace_get_due_time (const AgsPace *self)
{
  if (self->n_sent - self->n_arrived < (self->window >= FIRST_WINDOW ? UNSPREAD_SIZE : 1))
    return 0;
  return is_full (self) ? INT64_MAX : (int64_t) self->next_at - BURST_MS;
}

void
ags_pace_note_sent (AgsPace *self, size_t size, int64_t now)
{
  bool is_alone = self->n_sent == self->n_arrived;

  if (is_alone && now - self->fitted_at > STALE_MS)
    self->window = FIRST_WINDOW;

  /* A window takes half a round trip. */
  self->next_at =
      (is_alone ? (double) now : MAX (self->next_at, (double) now))
      + (double) size * (double) ags_pace_get_round_trip (self) / 2 / (double) self->window;
  self->n_sent += size;
  if (is_alone)
    self->alone = (AgsPaceMark){ self->n_sent, now };
  if (self->last.offset == 0 && is_full (self))
    self->last = (AgsPaceMark){ self->n_sent, now };
}

/* The least of the last few, since any one may have met a stall. */
int64_t
ags_pace_get_round_trip (const AgsPace *self)
{
  int64_t least = self->trips[0];

  for (size_t i = 1; i < MIN (self->n_trips, AGS_PACE_N_TRIPS); i++)
    least = MIN (least, self->trips[i]);
  return least;
}

static bool
take_time (const AgsPace *self, AgsPaceMark *mark, int64_t now, int64_t *took)
{
  if (mark->offset == 0 || mark->offset > self->n_arrived)
    return false;

  mark->offset = 0;
  *took = now - mark->time;
  return true;
}

static void
add_trip (AgsPace *self, int64_t took)
{
  self->trips[self->n_trips++ % AGS_PACE_N_TRIPS] = took;
}

static void
fit_window (AgsPace *self, int64_t took)
{
  uint64_t window = 2 * self->window;
  int64_t trip;

  /* What delay is left is not of our making: the way has become longer. */
  if (self->window == MIN_WINDOW)
    add_trip (self, took);

  trip = ags_pace_get_round_trip (self);
  /* With no queue at all, the link took the window in half a round trip. */
  if (took <= trip + QUEUE_MS / 8)
    window = 3 * self->window;
  else if (took > trip + QUEUE_MS / 2)
    window = MAX (self->window / 4, (uint64_t) self->window * (trip + QUEUE_MS) / took);
  self->window = MAX (MIN_WINDOW, MIN (window, MAX_WINDOW));
}

bool
ags_pace_note_receipt (AgsPace *self, uint64_t n_arrived, int64_t now)
{
  uint64_t n_together = n_arrived - self->n_arrived;
  int64_t took;

  if (n_arrived < self->n_arrived || n_arrived > self->n_sent)
    return false;

  self->n_arrived = n_arrived;
  /* In company, it took as long as they all did. */
  if (take_time (self, &self->alone, now, &took)
      && (n_together < 2 * AGS_TRUNK_PIECE_SIZE || self->n_trips == 0
          || took < ags_pace_get_round_trip (self)))
    add_trip (self, took);
  if (take_time (self, &self->last, now, &took))
    {
      fit_window (self, took);
      self->fitted_at = now;
    }
  return true;
}
