/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Turns a session's events into changes. It does no I/O, and may run on any thread.
 *
 * An execution is one turn, under the daemon's prompt id. Text has no id of its own, so it is
 * numbered by its place in the turn, which is the same on the stream, in memory and on disk. */

#pragma once

#include "backends/qwen/ags-qwen-tally.h"
#include "model/ags-batch.h"
#include "net/ags-json.h"

G_BEGIN_DECLS

typedef struct _AgsQwenTranslator AgsQwenTranslator;

/* @epoch and @event_id name the place in the stream that the translator stands at. */
AgsQwenTranslator *ags_qwen_translator_new (const AgsSessionRecord *session, const char *epoch,
                                            gint64 event_id);
/* Carries on where another stood, even in mid-text. NULL if @cursor cannot be read. */
AgsQwenTranslator *ags_qwen_translator_new_from_cursor (const AgsSessionRecord *session,
                                                        const char *cursor);
void ags_qwen_translator_free (AgsQwenTranslator *self);

char *ags_qwen_translator_dup_cursor (AgsQwenTranslator *self);
const char *ags_qwen_translator_get_epoch (AgsQwenTranslator *self);
gint64 ags_qwen_translator_get_event_id (AgsQwenTranslator *self);
/* NULL unless that turn is the latest. */
const AgsQwenTally *ags_qwen_translator_get_tally (AgsQwenTranslator *self, const char *turn);

/* The batch for an event of the stream, with its cursor; NULL for a repeat. @event may be NULL. */
AgsBatch *ags_qwen_translator_follow (AgsQwenTranslator *self, gint64 event_id, JsonObject *event);
/* Adds what an event of the past says. */
void ags_qwen_translator_replay (AgsQwenTranslator *self, JsonObject *event, AgsBatch *batch);
/* Ends the current turn, if it is open. @outcome is an entry of promptTerminals or a turn's status;
 * without one, the turn counts as completed if it ended in an answer. */
void ags_qwen_translator_settle (AgsQwenTranslator *self, JsonObject *outcome, AgsBatch *batch);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AgsQwenTranslator, ags_qwen_translator_free)

G_END_DECLS
