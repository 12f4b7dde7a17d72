/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Steps in a row that fold into one line, and what they come to. It grows and shrinks at its end,
 * at a cost that does not depend on its length. */

#pragma once

#include "ui/chat/ags-row.h"

G_BEGIN_DECLS

#define AGS_TYPE_STEP_RUN (ags_step_run_get_type ())
G_DECLARE_FINAL_TYPE (AgsStepRun, ags_step_run, AGS, STEP_RUN, GObject)

AgsStepRun *ags_step_run_new (void);

/* Counts @step, a row of AGS_ROW_STEP, as it is now. */
void ags_step_run_push (AgsStepRun *self, AgsRow *step);
void ags_step_run_pop (AgsStepRun *self);

/* Of AgsRow. */
GPtrArray *ags_step_run_get_steps (AgsStepRun *self);
guint ags_step_run_count_calls (AgsStepRun *self);

/* What has been done: “Read 6 files, ran 2 commands”. */
char *ags_step_run_describe (AgsStepRun *self);
void ags_step_run_count_lines (AgsStepRun *self, guint *added, guint *removed);

/* Kept in the steps’ view state. To close it collapses each of them. */
gboolean ags_step_run_is_open (AgsStepRun *self);
void ags_step_run_set_open (AgsStepRun *self, gboolean is_open);

G_END_DECLS
