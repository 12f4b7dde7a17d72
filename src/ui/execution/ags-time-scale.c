/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/execution/ags-time-scale.h"

#include "base/ags-property.h"

G_DEFINE_FINAL_TYPE (AgsTimeScale, ags_time_scale, G_TYPE_OBJECT)

static void
ags_time_scale_class_init (AgsTimeScaleClass *klass)
{
  AGS_FIELD_PROPERTY (klass, "start", G_TYPE_INT64, AgsTimeScale, start);
  AGS_FIELD_PROPERTY (klass, "now", G_TYPE_INT64, AgsTimeScale, now);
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
  AGS_NOTIFY_ON_RETURN (self);

  self->start = start;
  self->now = now;
}
