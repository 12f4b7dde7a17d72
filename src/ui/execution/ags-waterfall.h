/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The bars of a trace on one axis. Emits "chosen" (AgsPart) with the event of a bar. */

#pragma once

#include <gtk/gtk.h>

#include "model/ags-trace.h"
#include "ui/execution/ags-time-scale.h"

G_BEGIN_DECLS

#define AGS_TYPE_WATERFALL (ags_waterfall_get_type ())
G_DECLARE_FINAL_TYPE (AgsWaterfall, ags_waterfall, AGS, WATERFALL, GtkBox)

void ags_waterfall_set_scale (AgsWaterfall *self, AgsTimeScale *scale);
/* NULL for none. */
void ags_waterfall_set_trace (AgsWaterfall *self, AgsTrace *trace);

G_END_DECLS
