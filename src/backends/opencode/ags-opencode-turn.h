/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A user's message and the assistant's messages that answer it, one for each step of the model:
 * together, one execution. Each change is also reported in the batch given. */

#pragma once

#include "backends/opencode/ags-opencode-activity.h"
#include "model/ags-batch.h"

G_BEGIN_DECLS

typedef struct _AgsOpencodeTurn AgsOpencodeTurn;

/* Puts it as pending. @info must have an id, and @folder must outlive the turn. */
AgsOpencodeTurn *ags_opencode_turn_new (JsonObject *info, const char *folder, AgsBatch *batch);
void ags_opencode_turn_free (AgsOpencodeTurn *self);
/* The user's message again. Starting a stored one gives it a new time. */
void ags_opencode_turn_update (AgsOpencodeTurn *self, JsonObject *info, AgsBatch *batch);

const char *ags_opencode_turn_get_id (AgsOpencodeTurn *self);
AgsPhase ags_opencode_turn_get_phase (AgsOpencodeTurn *self);
gboolean ags_opencode_turn_is_live (AgsOpencodeTurn *self);
gboolean ags_opencode_turn_has_message (AgsOpencodeTurn *self, const char *message_id);
gboolean ags_opencode_turn_has_steps (AgsOpencodeTurn *self);
/* Whether its last step has yet to end. */
gboolean ags_opencode_turn_is_in_step (AgsOpencodeTurn *self);
/* Whether its last step has ended, and calls for another. */
gboolean ags_opencode_turn_is_between_steps (AgsOpencodeTurn *self);
/* Whether its prompt came before the last step of @other had ended. */
gboolean ags_opencode_turn_came_during (AgsOpencodeTurn *self, AgsOpencodeTurn *other);
/* When the server made this id, during the turn; or 0. Requests and events have no other time. */
gint64 ags_opencode_turn_date (AgsOpencodeTurn *self, const char *id);
/* Whether @message, with its parts as history gives them, holds anything that we have not seen. */
gboolean ags_opencode_turn_lacks (AgsOpencodeTurn *self, JsonObject *message);

/* An assistant's message, which must have an id. @parts is NULL in an event. */
void ags_opencode_turn_put_step (AgsOpencodeTurn *self, JsonObject *info, JsonArray *parts,
                                 AgsBatch *batch);
void ags_opencode_turn_remove_step (AgsOpencodeTurn *self, const char *message_id, AgsBatch *batch);
void ags_opencode_turn_put_part (AgsOpencodeTurn *self, const char *message_id, JsonObject *part,
                                 AgsBatch *batch);
void ags_opencode_turn_remove_part (AgsOpencodeTurn *self, const char *part_id, AgsBatch *batch);
void ags_opencode_turn_put_request (AgsOpencodeTurn *self, JsonObject *request,
                                    AgsOpencodeActivity *activity, AgsBatch *batch);
/* Shows a retry of the model, or that it is over. */
void ags_opencode_turn_set_status (AgsOpencodeTurn *self, JsonObject *status, AgsBatch *batch);
/* An error of the session's. It counts only between steps: a step reports its own. */
void ags_opencode_turn_note_error (AgsOpencodeTurn *self, JsonObject *error, AgsBatch *batch);

void ags_opencode_turn_start (AgsOpencodeTurn *self, AgsBatch *batch);
/* @carried_on: the agent went on to a later prompt, which settles what this one left open. */
void ags_opencode_turn_end (AgsOpencodeTurn *self, gboolean carried_on, AgsBatch *batch);

G_END_DECLS
