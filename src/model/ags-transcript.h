/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A stretch of a session's history, without holes: a window on what the store holds. A
 * conversation's own is the newest. Emits "notify::has-older". */

#pragma once

#include "model/ags-batch.h"
#include "model/ags-execution.h"

G_BEGIN_DECLS

#define AGS_TYPE_TRANSCRIPT (ags_transcript_get_type ())
G_DECLARE_FINAL_TYPE (AgsTranscript, ags_transcript, AGS, TRANSCRIPT, GObject)

AgsTranscript *ags_transcript_new (void);
/* It has one, or with NULL none. Reading from the store, and forgetting, are no changes. */
void ags_transcript_set_observer (AgsTranscript *self, AgsObserver *observer);
/* If so, the store may be the only copy, and a turn that the server leaves out is not removed. */
void ags_transcript_set_is_record (AgsTranscript *self, gboolean is_record);

AgsKeyedList *ags_transcript_get_executions (AgsTranscript *self);
/* The oldest execution that is not over: any after it are waiting their turn. */
AgsExecution *ags_transcript_get_live (AgsTranscript *self);
AgsStatus ags_transcript_get_status (AgsTranscript *self);

gboolean ags_transcript_get_has_older (AgsTranscript *self);
/* The cursor for what comes before, or NULL if the store holds that. */
const char *ags_transcript_get_older (AgsTranscript *self);

/* Applies a live batch or a snapshot, less its changes to sessions. Returns whether that changed
 * anything. */
gboolean ags_transcript_apply (AgsTranscript *self, AgsBatch *batch);

void ags_transcript_prepend_stored (AgsTranscript *self, GPtrArray *executions, gboolean more);
void ags_transcript_append_stored (AgsTranscript *self, GPtrArray *executions);
/* Leaves executions at one end to the store. Save before. */
void ags_transcript_forget (AgsTranscript *self, guint first, guint n);
/* @stored has the store's copies of any executions in @page, or is NULL. Save before and after. */
void ags_transcript_prepend_page (AgsTranscript *self, AgsBatch *page, GPtrArray *stored);

G_END_DECLS
