/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A stretch of a session's past in whole turns, gathered backwards from what the daemon has in
 * memory and from pages of its transcript. It does no I/O. */

#pragma once

#include "backends/ags-http-backend.h"
#include "net/ags-json.h"

G_BEGIN_DECLS

typedef struct _AgsQwenHistory AgsQwenHistory;

/* The page cursor from which all is read from the disk. */
#define AGS_QWEN_STORED_END "time:0"

/* From the answer to a load. It ends at the present, or where the page cursor @older says. */
AgsQwenHistory *ags_qwen_history_new (const char *session_id, JsonObject *loaded,
                                      const char *older);
void ags_qwen_history_free (AgsQwenHistory *self);

gboolean ags_qwen_history_is_archived (AgsQwenHistory *self);

/* Whether it needs more of the transcript to fill a batch, or to tell if @prompt arrived. */
gboolean ags_qwen_history_wants_page (AgsQwenHistory *self, const AgsPromptRecord *prompt);
char *ags_qwen_history_dup_page_path (AgsQwenHistory *self);
/* NULL if the session has no transcript yet. */
void ags_qwen_history_add_page (AgsQwenHistory *self, JsonObject *page);

/* For reading the events themselves. Whether it needs more of the transcript to hold that turn and
 * as many before it; or, for NULL, all turns. */
gboolean ags_qwen_history_wants_turn (AgsQwenHistory *self, const char *id, guint n_before);
const char *ags_qwen_history_get_folder (AgsQwenHistory *self);
guint ags_qwen_history_get_n_turns (AgsQwenHistory *self);
gboolean ags_qwen_history_find_turn (AgsQwenHistory *self, const char *id, guint *index);
/* JsonObjects, at least one. */
GPtrArray *ags_qwen_history_get_events (AgsQwenHistory *self, guint index);

/* The oldest turn from the daemon's memory that may hold dropped text, or NULL. @stored, read from
 * the disk back to that turn, replaces those that do. */
const char *ags_qwen_history_get_first_doubtful (AgsQwenHistory *self);
void ags_qwen_history_correct (AgsQwenHistory *self, AgsQwenHistory *stored);

/* A turn whose end the transcript does not explain, or NULL. Its status is to be added next. */
const char *ags_qwen_history_next_unexplained (AgsQwenHistory *self);
void ags_qwen_history_add_outcome (AgsQwenHistory *self, JsonObject *status);
void ags_qwen_history_set_title (AgsQwenHistory *self, const char *title);

/* A snapshot or a page. May run on any thread. */
AgsBatch *ags_qwen_history_translate (AgsQwenHistory *self);
AgsArrival ags_qwen_history_find_prompt (AgsQwenHistory *self, const AgsPromptRecord *prompt);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AgsQwenHistory, ags_qwen_history_free)

G_END_DECLS
