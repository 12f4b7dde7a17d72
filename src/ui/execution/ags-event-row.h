/* SPDX-License-Identifier: GPL-3.0-or-later */

/* One event of a timeline: a line, which opens when it is selected or asks something.
 * It relies on AgsAnswerActions, and on the action "chat.open-link". */

#pragma once

#include <gtk/gtk.h>

#include "model/ags-execution.h"
#include "ui/chat/ags-view-state.h"
#include "ui/execution/ags-time-scale.h"

G_BEGIN_DECLS

#define AGS_TYPE_EVENT_ROW (ags_event_row_get_type ())
G_DECLARE_FINAL_TYPE (AgsEventRow, ags_event_row, AGS, EVENT_ROW, GtkWidget)

GtkWidget *ags_event_row_new (AgsTimeScale *scale, AgsViewState *view_state);
/* It describes the event on its parent, which is what takes the focus. */
void ags_event_row_set_event (AgsEventRow *self, AgsExecution *execution, AgsPart *event);
void ags_event_row_set_open (AgsEventRow *self, gboolean is_open);

G_END_DECLS
