/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include <fcntl.h>
#include <time.h>
#include <unistd.h>

#include "base/ags-drawing-protocol.h"
#include "renderer/ags-limits.h"

#define CHECK_INTERVAL (10 * G_TIME_SPAN_MILLISECOND)

struct _AgsLimits
{
  double seconds;
  gsize bytes;
  /* No limit of the kernel's counts memory in use, and JavaScriptCore reserves gigabytes. */
  int statm;

  GMutex mutex;
  GCond job_began;
  /* 0 between jobs. */
  double deadline;
};

static double
get_processor_time (void)
{
  struct timespec time = { 0 };

  clock_gettime (CLOCK_PROCESS_CPUTIME_ID, &time);
  return (double) time.tv_sec + (double) time.tv_nsec / 1e9;
}

static gsize
get_resident_bytes (AgsLimits *self)
{
  char figures[128] = "";
  const char *second =
      pread (self->statm, figures, sizeof figures - 1, 0) > 0 ? strchr (figures, ' ') : NULL;

  return second != NULL ? g_ascii_strtoull (second, NULL, 10) * getpagesize () : G_MAXSIZE;
}

AgsLimits *
ags_limits_new (double seconds, gsize bytes)
{
  AgsLimits limits = { seconds, bytes, open ("/proc/self/statm", O_RDONLY | O_CLOEXEC) };
  AgsLimits *self = limits.statm >= 0 ? g_memdup2 (&limits, sizeof limits) : NULL;

  if (self != NULL)
    {
      g_mutex_init (&self->mutex);
      g_cond_init (&self->job_began);
    }

  return self;
}

void
ags_limits_run (AgsLimits *self, GThreadFunc func, gpointer data)
{
  g_thread_unref (g_thread_new ("jobs", func, data));

  for (;; g_usleep (CHECK_INTERVAL))
    {
      g_mutex_lock (&self->mutex);
      while (self->deadline == 0)
        g_cond_wait (&self->job_began, &self->mutex);

      if (get_processor_time () > self->deadline)
        _exit (AGS_DRAWING_TOO_SLOW);
      if (get_resident_bytes (self) > self->bytes)
        _exit (AGS_DRAWING_TOO_LARGE);
      g_mutex_unlock (&self->mutex);
    }
}

static void
set_deadline (AgsLimits *self, double deadline)
{
  g_mutex_lock (&self->mutex);
  self->deadline = deadline;
  g_cond_signal (&self->job_began);
  g_mutex_unlock (&self->mutex);
}

void
ags_limits_begin_job (AgsLimits *self)
{
  set_deadline (self, get_processor_time () + self->seconds);
}

void
ags_limits_end_job (AgsLimits *self)
{
  set_deadline (self, 0);
}
