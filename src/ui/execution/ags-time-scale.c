/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/execution/ags-time-scale.h"

G_DEFINE_FINAL_TYPE (AgsTimeScale, ags_time_scale, G_TYPE_OBJECT)

static guint changed_signal;

static void
ags_time_scale_class_init (AgsTimeScaleClass *klass)
{
  changed_signal = g_signal_new ("changed", AGS_TYPE_TIME_SCALE, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 0);
}

static void
ags_time_scale_init (AgsTimeScale *self)
{
}

AgsTimeScale *
ags_time_scale_new (void)
{
  return g_object_new (AGS_TYPE_TIME_SCALE, NULL);
}

void
ags_time_scale_set (AgsTimeScale *self, gint64 start, gint64 now)
{
  if (self->start == start && self->now == now)
    return;

  self->start = start;
  self->now = now;
  g_signal_emit (self, changed_signal, 0);
}
