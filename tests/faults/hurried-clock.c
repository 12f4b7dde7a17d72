/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "hurried-clock.h"

/* It gains in small steps, so a busy computer slows it down and no timer seems late. */
#define TICK_MS 20
#define GAIN_MS 180

struct _HurriedClock
{
  AgsClock parent_instance;

  gint64 lead;
  guint tick_id;
};

G_DEFINE_FINAL_TYPE (HurriedClock, hurried_clock, AGS_TYPE_CLOCK)

static gboolean
tick_cb (gpointer user_data)
{
  HURRIED_CLOCK (user_data)->lead += GAIN_MS;
  ags_clock_run_timers (user_data);
  return G_SOURCE_CONTINUE;
}

static gint64
hurried_clock_get_time (AgsClock *clock)
{
  return AGS_CLOCK_CLASS (hurried_clock_parent_class)->get_time (clock)
         + HURRIED_CLOCK (clock)->lead;
}

static void
hurried_clock_schedule (AgsClock *clock, gint64 time)
{
  AGS_CLOCK_CLASS (hurried_clock_parent_class)
      ->schedule (clock, time == AGS_NEVER ? time : time - HURRIED_CLOCK (clock)->lead);
}

static void
hurried_clock_finalize (GObject *object)
{
  hurried_clock_set_hurrying (HURRIED_CLOCK (object), FALSE);

  G_OBJECT_CLASS (hurried_clock_parent_class)->finalize (object);
}

static void
hurried_clock_class_init (HurriedClockClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = hurried_clock_finalize;
  AGS_CLOCK_CLASS (klass)->get_time = hurried_clock_get_time;
  AGS_CLOCK_CLASS (klass)->schedule = hurried_clock_schedule;
}

static void
hurried_clock_init (HurriedClock *self)
{
}

AgsClock *
hurried_clock_new (void)
{
  return g_object_new (hurried_clock_get_type (), NULL);
}

void
hurried_clock_set_hurrying (HurriedClock *self, gboolean is_hurrying)
{
  g_clear_handle_id (&self->tick_id, g_source_remove);
  if (is_hurrying)
    self->tick_id = g_timeout_add (TICK_MS, tick_cb, self);
}
