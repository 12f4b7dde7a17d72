/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The stretch of time that the rows of a waterfall share. Properties: start and now. */

#pragma once

#include <glib-object.h>

G_BEGIN_DECLS

#define AGS_TYPE_TIME_SCALE (ags_time_scale_get_type ())
G_DECLARE_FINAL_TYPE (AgsTimeScale, ags_time_scale, AGS, TIME_SCALE, GObject)

struct _AgsTimeScale
{
  GObject parent_instance;

  gint64 start;
  gint64 now; /* or the end, once there is one */
};

AgsTimeScale *ags_time_scale_new (void);
void ags_time_scale_set (AgsTimeScale *self, gint64 start, gint64 now);

G_END_DECLS
