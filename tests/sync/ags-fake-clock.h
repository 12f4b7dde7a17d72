/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A clock that moves only when told to. Its chance is always one half. */

#pragma once

#include "base/ags-clock.h"
#include "store/ags-store.h"

G_DECLARE_FINAL_TYPE (AgsFakeClock, ags_fake_clock, AGS, FAKE_CLOCK, AgsClock)

AgsClock *ags_fake_clock_new (void);
/* Its jobs are waited for whenever the main loop is run. */
void ags_fake_clock_set_store (AgsClock *clock, AgsStore *store);

/* Runs each timer at its time, and the main loop until it rests in between. */
void ags_fake_clock_advance (AgsClock *clock, gint64 milliseconds);
/* As a suspend does: the time passes first, and the timers run late. */
void ags_fake_clock_sleep (AgsClock *clock, gint64 milliseconds);
