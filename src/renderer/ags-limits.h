/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A thread that ends the process, with an AgsDrawingStatus, when a job takes too much. */

#pragma once

#include <glib.h>

G_BEGIN_DECLS

typedef struct _AgsLimits AgsLimits;

/* Call it while files can still be opened. The time is the processor's, so that a busy computer
 * fails no job. NULL if memory cannot be watched. */
AgsLimits *ags_limits_new (double seconds, gsize bytes);
/* Calls @func on another thread, and watches its jobs from this one. It must end the process. */
G_NORETURN void ags_limits_run (AgsLimits *self, GThreadFunc func, gpointer data);

void ags_limits_begin_job (AgsLimits *self);
void ags_limits_end_job (AgsLimits *self);

G_END_DECLS
