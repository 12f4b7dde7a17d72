/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "sync/link/ags-ladder.h"

#include "net/ags-error.h"
#include "sync/link/ags-timing.h"

/* More "passing" failures in a row than this are not passing. */
#define MAX_RESYNCS 3

gint64
ags_ladder_climb (AgsLadder *self, AgsPolicy *policy, AgsClock *clock, gint64 attempt_at,
                  const GError *error)
{
  gint64 wait;

  if (g_error_matches (error, AGS_ERROR, AGS_ERROR_RESYNC) && self->n_resyncs++ < MAX_RESYNCS)
    return ags_clock_get_time (clock) + AGS_SHORTEST_WAIT;

  if (!ags_error_is_transient (error) || !ags_policy_get_reconnect (policy)
      || self->n_failures >= ags_policy_get_retries (policy))
    return AGS_NEVER;

  wait = ags_policy_get_wait (policy, self->n_failures++, self->first_wait,
                              ags_clock_get_random (clock));
  return MAX (attempt_at + wait, self->not_before);
}

void
ags_ladder_reset (AgsLadder *self)
{
  self->n_failures = self->n_resyncs = 0;
}
