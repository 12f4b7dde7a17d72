/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What the live turn is at, and for how long. Emits "quiet" when its silence alone changes that. */

#pragma once

#include "ui/chat/ags-turn-rows.h"

G_BEGIN_DECLS

#define AGS_TYPE_PROGRESS (ags_progress_get_type ())
G_DECLARE_FINAL_TYPE (AgsProgress, ags_progress, AGS, PROGRESS, GObject)

AgsProgress *ags_progress_new (AgsViewState *view_state);

void ags_progress_note_news (AgsProgress *self);
/* Gives the words for what @live is at, or NULL if it is not at work. @live is NULL unless it is
 * known to be live now. @unreported_waits is as in AgsRowModelState. */
char *ags_progress_follow (AgsProgress *self, AgsTurnRows *live, gboolean is_stopping,
                           const char *unreported_waits);

/* FALSE while it stands still, and then it has none of what follows. */
gboolean ags_progress_is_at_work (AgsProgress *self);
/* In milliseconds, or -1 if there is no telling. */
gint64 ags_progress_get_elapsed (AgsProgress *self);
/* The step under way, unless its own row is right above; or NULL. */
const AgsPartRecord *ags_progress_get_step (AgsProgress *self);
/* The last lines of a command that has been running for a moment, fit to draw; or NULL. */
char *ags_progress_dup_output (AgsProgress *self);

G_END_DECLS
