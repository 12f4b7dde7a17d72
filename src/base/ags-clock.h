/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Time and chance, so that tests can supply their own.
 * Emits "woke" before running a timer that is very late, and when the process is continued. */

#pragma once

#include <glib-object.h>

G_BEGIN_DECLS

#define AGS_NEVER G_MAXINT64
/* A timer this late means that the process was stopped or the machine slept. */
#define AGS_LATE_TIMER 2000

#define AGS_TYPE_CLOCK (ags_clock_get_type ())
G_DECLARE_DERIVABLE_TYPE (AgsClock, ags_clock, AGS, CLOCK, GObject)

struct _AgsClockClass
{
  GObjectClass parent_class;

  gint64 (*get_time) (AgsClock *self); /* milliseconds that go on through a suspend */
  gint64 (*get_date) (AgsClock *self); /* milliseconds since the epoch */
  double (*get_random) (AgsClock *self);
  /* Has ags_clock_run_timers () called at @time, instead of whenever was asked before. */
  void (*schedule) (AgsClock *self, gint64 time);
};

typedef void (*AgsTimerFunc) (gpointer user_data);

/* Lives inside its owner, which stops it before going away. */
typedef struct
{
  AgsClock *clock;
  AgsTimerFunc callback;
  gpointer user_data;
  gint64 time;
  GSequenceIter *place;
} AgsTimer;

AgsClock *ags_clock_new (void);

gint64 ags_clock_get_time (AgsClock *self);
gint64 ags_clock_get_date (AgsClock *self);
double ags_clock_get_random (AgsClock *self);
void ags_clock_run_timers (AgsClock *self);

void ags_timer_init (AgsTimer *timer, AgsClock *clock, AgsTimerFunc callback, gpointer user_data);
/* Starting a running timer moves it. AGS_NEVER stops it. */
void ags_timer_start_at (AgsTimer *timer, gint64 time);
void ags_timer_start (AgsTimer *timer, gint64 delay);
void ags_timer_stop (AgsTimer *timer);
gboolean ags_timer_is_running (const AgsTimer *timer);

G_END_DECLS
