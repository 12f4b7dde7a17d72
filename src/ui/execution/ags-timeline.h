/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The events of a trace, under a filter and a word on how fresh they are. */

#pragma once

#include <gtk/gtk.h>

#include "model/ags-trace.h"
#include "sync/conversation/ags-conversation.h"
#include "ui/chat/ags-view-state.h"
#include "ui/execution/ags-time-scale.h"

G_BEGIN_DECLS

#define AGS_TYPE_TIMELINE (ags_timeline_get_type ())
G_DECLARE_FINAL_TYPE (AgsTimeline, ags_timeline, AGS, TIMELINE, GtkBox)

/* Call once, before anything else. */
void ags_timeline_set_up (AgsTimeline *self, AgsTimeScale *scale, AgsViewState *view_state);
/* NULL for none. */
void ags_timeline_set_trace (AgsTimeline *self, AgsTrace *trace);
/* @cause is that of a failure. */
void ags_timeline_set_feed (AgsTimeline *self, AgsFeed feed, const char *cause);
/* Selects it and scrolls to it, whatever the filter. */
void ags_timeline_show_event (AgsTimeline *self, AgsPart *event);

G_END_DECLS
