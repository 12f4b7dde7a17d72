/* SPDX-License-Identifier: GPL-3.0-or-later */

/* How long to wait after each failure in a row, and when to give up. */

#pragma once

#include "base/ags-clock.h"
#include "sync/link/ags-policy.h"

G_BEGIN_DECLS

/* It starts as zeros. Times are the clock's. */
typedef struct
{
  guint n_failures;
  guint n_resyncs;
  gint64 first_wait; /* that the server named, or 0 */
  gint64 not_before; /* the server asked us to wait */
} AgsLadder;

/* When to try again after the attempt that began at @attempt_at has failed; or AGS_NEVER. */
gint64 ags_ladder_climb (AgsLadder *self, AgsPolicy *policy, AgsClock *clock, gint64 attempt_at,
                         const GError *error);
/* Back to the first rung. What the server asked for still holds. */
void ags_ladder_reset (AgsLadder *self);

G_END_DECLS
