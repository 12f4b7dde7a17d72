/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Tells what a stream's silence means.
 *
 * Signals:
 *   dead (GError *)  The stream has failed without saying so.
 *   doubted ()       An execution has not started: the stream should be opened again, quietly.
 *   checking ()      It has begun to ask why the stream is silent.
 *   changed ()       It has become, or stopped being, slow or not started. */

#pragma once

#include "backends/ags-stream.h"
#include "base/ags-clock.h"

G_BEGIN_DECLS

/* What we expect of a stream. */
typedef enum
{
  AGS_ACTIVITY_IDLE,
  AGS_ACTIVITY_WAITING,  /* a prompt waits to go, or a turn waits for the user: silence is fine */
  AGS_ACTIVITY_STARTING, /* the server has a prompt, and has shown no sign of running it */
  AGS_ACTIVITY_RUNNING,
} AgsActivity;

#define AGS_TYPE_WATCHDOG (ags_watchdog_get_type ())
G_DECLARE_FINAL_TYPE (AgsWatchdog, ags_watchdog, AGS, WATCHDOG, GObject)

AgsWatchdog *ags_watchdog_new (AgsClock *clock);

/* A stream that has caught up, or NULL while there is none. @heartbeat is 0 for a protocol that has
 * none: an idle stream is then probed. */
void ags_watchdog_watch (AgsWatchdog *self, AgsStream *stream, gint64 heartbeat);

AgsActivity ags_watchdog_get_activity (AgsWatchdog *self);
void ags_watchdog_set_activity (AgsWatchdog *self, AgsActivity activity);

void ags_watchdog_note_life (AgsWatchdog *self);
void ags_watchdog_note_update (AgsWatchdog *self);
/* Checks the stream now, and allows it no time to get over a stall. */
void ags_watchdog_check (AgsWatchdog *self);
/* Begins the wait for an execution's start anew. */
void ags_watchdog_renew_patience (AgsWatchdog *self);

gboolean ags_watchdog_is_slow (AgsWatchdog *self);
gboolean ags_watchdog_is_not_started (AgsWatchdog *self);

G_END_DECLS
