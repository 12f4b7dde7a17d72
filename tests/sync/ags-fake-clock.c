/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ags-fake-clock.h"

struct _AgsFakeClock
{
  AgsClock parent_instance;

  gint64 now;
  gint64 next;
  AgsStore *store;
};

G_DEFINE_FINAL_TYPE (AgsFakeClock, ags_fake_clock, AGS_TYPE_CLOCK)

static gint64
get_time (AgsClock *clock)
{
  return AGS_FAKE_CLOCK (clock)->now;
}

static double
get_random (AgsClock *clock)
{
  return 0.5;
}

static void
schedule (AgsClock *clock, gint64 time)
{
  AGS_FAKE_CLOCK (clock)->next = time;
}

static void
ags_fake_clock_class_init (AgsFakeClockClass *klass)
{
  AGS_CLOCK_CLASS (klass)->get_time = AGS_CLOCK_CLASS (klass)->get_date = get_time;
  AGS_CLOCK_CLASS (klass)->get_random = get_random;
  AGS_CLOCK_CLASS (klass)->schedule = schedule;
}

static void
ags_fake_clock_init (AgsFakeClock *self)
{
  self->now = 1000000;
  self->next = AGS_NEVER;
}

static void
come_to_rest (AgsFakeClock *self)
{
  gboolean is_busy;

  do
    is_busy = self->store != NULL && ags_store_is_busy (self->store);
  while (g_main_context_iteration (NULL, is_busy) || is_busy);
}

AgsClock *
ags_fake_clock_new (void)
{
  return g_object_new (ags_fake_clock_get_type (), NULL);
}

void
ags_fake_clock_set_store (AgsClock *clock, AgsStore *store)
{
  AGS_FAKE_CLOCK (clock)->store = store;
}

void
ags_fake_clock_advance (AgsClock *clock, gint64 milliseconds)
{
  AgsFakeClock *self = AGS_FAKE_CLOCK (clock);
  gint64 end = self->now + milliseconds;

  for (come_to_rest (self); self->next <= end; come_to_rest (self))
    {
      self->now = MAX (self->now, self->next);
      ags_clock_run_timers (clock);
    }

  self->now = end;
}

void
ags_fake_clock_sleep (AgsClock *clock, gint64 milliseconds)
{
  AGS_FAKE_CLOCK (clock)->now += milliseconds;
  ags_fake_clock_advance (clock, 0);
}
