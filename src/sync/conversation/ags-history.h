/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Keeps a session's transcript and draft on disk, and pages back through the disk and then the
 * server. Emits "written" when a write has ended, well or not.
 *
 * Properties: loading-older, older-problem. */

#pragma once

#include "model/ags-transcript.h"
#include "store/ags-read.h"
#include "sync/link/ags-supervisor.h"

G_BEGIN_DECLS

#define AGS_TYPE_HISTORY (ags_history_get_type ())
G_DECLARE_FINAL_TYPE (AgsHistory, ags_history, AGS, HISTORY, GObject)

AgsHistory *ags_history_new (AgsSession *session, AgsStore *store, AgsSupervisor *supervisor);

AgsTranscript *ags_history_get_transcript (AgsHistory *self);
AgsKeyedList *ags_history_get_turns (AgsHistory *self);

void ags_history_restore (AgsHistory *self, AgsStoredSession *stored);
/* Returns whether @batch changed anything. */
gboolean ags_history_apply (AgsHistory *self, AgsBatch *batch);

const char *ags_history_get_draft (AgsHistory *self);
void ags_history_set_draft (AgsHistory *self, const char *draft);
/* What the user has chosen for the prompts to come: AGS_CHOSEN_TYPE, or NULL. */
GVariant *ags_history_get_options (AgsHistory *self);
void ags_history_set_option (AgsHistory *self, const char *key, const char *value);

void ags_history_load_older (AgsHistory *self);
gboolean ags_history_is_loading_older (AgsHistory *self);
const char *ags_history_get_older_problem (AgsHistory *self);

/* Whether the store is known to hold all that the transcript does. */
gboolean ags_history_can_forget (AgsHistory *self);
/* These do nothing unless it can. */
void ags_history_forget_oldest (AgsHistory *self, guint n);
void ags_history_forget_newest (AgsHistory *self, guint n);
/* Moves the oldest @n turns to a history that only pages, and is closed when @self is. Needs
 * ags_history_can_forget (). */
AgsHistory *ags_history_split (AgsHistory *self, guint n);
/* Takes back the turns of such a @stretch, if the two overlap. */
gboolean ags_history_join (AgsHistory *self, AgsHistory *stretch);

gboolean ags_history_is_writing (AgsHistory *self);
gboolean ags_history_is_saved (AgsHistory *self);
/* Queues what is unsaved now, rather than in a moment. */
void ags_history_save (AgsHistory *self);
/* Nothing is written after this. */
void ags_history_close (AgsHistory *self, gboolean save);

G_END_DECLS
