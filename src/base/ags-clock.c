/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "base/ags-clock.h"

#include <errno.h>
#include <glib-unix.h>
#include <signal.h>
#include <sys/eventfd.h>
#include <time.h>

#include "base/ags-property.h"

typedef struct
{
  GSequence *timers; /* soonest first */
  GSource *source;
  guint continued_id;
} AgsClockPrivate;

G_DEFINE_TYPE_WITH_PRIVATE (AgsClock, ags_clock, G_TYPE_OBJECT)

static guint woke_signal;
/* Readable once the process has been continued. GLib has no source for that signal. */
static int continued_fd = -1;

static int
compare_timers (gconstpointer a, gconstpointer b, gpointer user_data)
{
  gint64 time_a = ((const AgsTimer *) a)->time;
  gint64 time_b = ((const AgsTimer *) b)->time;

  return (time_a > time_b) - (time_a < time_b);
}

static AgsTimer *
get_soonest (AgsClock *self)
{
  AgsClockPrivate *priv = ags_clock_get_instance_private (self);
  GSequenceIter *first = g_sequence_get_begin_iter (priv->timers);

  return g_sequence_iter_is_end (first) ? NULL : g_sequence_get (first);
}

static void
reschedule (AgsClock *self)
{
  AgsTimer *soonest = get_soonest (self);

  AGS_CLOCK_GET_CLASS (self)->schedule (self, soonest != NULL ? soonest->time : AGS_NEVER);
}

static gint64
real_get_time (AgsClock *self)
{
  struct timespec now;

  clock_gettime (CLOCK_BOOTTIME, &now);
  return (gint64) now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static gint64
real_get_date (AgsClock *self)
{
  return g_get_real_time () / 1000;
}

static double
real_get_random (AgsClock *self)
{
  return g_random_double ();
}

static gboolean
dispatch (GSource *source, GSourceFunc callback, gpointer user_data)
{
  ags_clock_run_timers (user_data);
  return G_SOURCE_CONTINUE;
}

static void
real_schedule (AgsClock *self, gint64 time)
{
  static GSourceFuncs funcs = { .dispatch = dispatch };
  AgsClockPrivate *priv = ags_clock_get_instance_private (self);
  gint64 delay = MAX (0, time - real_get_time (self));

  if (priv->source == NULL)
    {
      priv->source = g_source_new (&funcs, sizeof (GSource));
      g_source_set_callback (priv->source, NULL, self, NULL);
      g_source_set_static_name (priv->source, "AgsClock");
      g_source_attach (priv->source, NULL);
    }

  g_source_set_ready_time (priv->source,
                           time == AGS_NEVER ? -1 : g_get_monotonic_time () + delay * 1000);
}

static void
note_continued (int signal_number)
{
  int saved_errno = errno;

  eventfd_write (continued_fd, 1);
  errno = saved_errno;
}

static gboolean
continued_cb (int fd, GIOCondition condition, gpointer user_data)
{
  eventfd_t count;

  if (eventfd_read (fd, &count) == 0)
    g_signal_emit (user_data, woke_signal, 0);
  return G_SOURCE_CONTINUE;
}

/* A stop that no timer fell due in would otherwise go unnoticed. */
static void
watch_for_continuing (AgsClock *self)
{
  AgsClockPrivate *priv = ags_clock_get_instance_private (self);

  if (continued_fd < 0)
    continued_fd = eventfd (0, EFD_CLOEXEC | EFD_NONBLOCK);
  if (continued_fd < 0)
    return;

  sigaction (SIGCONT, &(struct sigaction){ .sa_handler = note_continued, .sa_flags = SA_RESTART },
             NULL);
  priv->continued_id = g_unix_fd_add (continued_fd, G_IO_IN, continued_cb, self);
}

static void
ags_clock_finalize (GObject *object)
{
  AgsClockPrivate *priv = ags_clock_get_instance_private (AGS_CLOCK (object));

  g_warn_if_fail (g_sequence_is_empty (priv->timers));
  g_sequence_free (priv->timers);
  g_clear_handle_id (&priv->continued_id, g_source_remove);
  if (priv->source != NULL)
    g_source_destroy (priv->source);
  g_clear_pointer (&priv->source, g_source_unref);

  G_OBJECT_CLASS (ags_clock_parent_class)->finalize (object);
}

static void
ags_clock_class_init (AgsClockClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_clock_finalize;

  klass->get_time = real_get_time;
  klass->get_date = real_get_date;
  klass->get_random = real_get_random;
  klass->schedule = real_schedule;

  woke_signal = AGS_SIGNAL (klass, "woke", 0);
}

static void
ags_clock_init (AgsClock *self)
{
  AgsClockPrivate *priv = ags_clock_get_instance_private (self);

  priv->timers = g_sequence_new (NULL);
}

AgsClock *
ags_clock_new (void)
{
  AgsClock *self = g_object_new (AGS_TYPE_CLOCK, NULL);

  watch_for_continuing (self);
  return self;
}

gint64
ags_clock_get_time (AgsClock *self)
{
  return AGS_CLOCK_GET_CLASS (self)->get_time (self);
}

gint64
ags_clock_get_date (AgsClock *self)
{
  return AGS_CLOCK_GET_CLASS (self)->get_date (self);
}

double
ags_clock_get_random (AgsClock *self)
{
  return AGS_CLOCK_GET_CLASS (self)->get_random (self);
}

void
ags_clock_run_timers (AgsClock *self)
{
  g_autoptr (AgsClock) held = g_object_ref (self);
  gint64 now = ags_clock_get_time (held);
  AgsTimer *timer = get_soonest (self);

  if (timer != NULL && now - timer->time >= AGS_LATE_TIMER)
    g_signal_emit (self, woke_signal, 0);

  while ((timer = get_soonest (self)) != NULL && timer->time <= now)
    {
      ags_timer_stop (timer);
      timer->callback (timer->user_data);
    }

  reschedule (self);
}

void
ags_timer_init (AgsTimer *timer, AgsClock *clock, AgsTimerFunc callback, gpointer user_data)
{
  *timer = (AgsTimer){ .clock = clock, .callback = callback, .user_data = user_data };
}

void
ags_timer_start_at (AgsTimer *timer, gint64 time)
{
  AgsClockPrivate *priv = ags_clock_get_instance_private (timer->clock);

  if (time == AGS_NEVER)
    {
      ags_timer_stop (timer);
      return;
    }

  g_clear_pointer (&timer->place, g_sequence_remove);
  /* A time in the past would pass for a late timer. */
  timer->time = MAX (time, ags_clock_get_time (timer->clock));
  timer->place = g_sequence_insert_sorted (priv->timers, timer, compare_timers, NULL);
  reschedule (timer->clock);
}

void
ags_timer_start (AgsTimer *timer, gint64 delay)
{
  ags_timer_start_at (timer, ags_clock_get_time (timer->clock) + delay);
}

void
ags_timer_stop (AgsTimer *timer)
{
  if (timer->place == NULL)
    return;

  g_clear_pointer (&timer->place, g_sequence_remove);
  reschedule (timer->clock);
}

gboolean
ags_timer_is_running (const AgsTimer *timer)
{
  return timer->place != NULL;
}
