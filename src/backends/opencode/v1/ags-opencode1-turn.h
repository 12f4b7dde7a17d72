/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A user's message and the assistant's messages that answer it, one for each step of the model:
 * together, one execution. Each change is also reported in the batch given. */

#pragma once

#include "backends/opencode/ags-opencode-activity.h"
#include "model/ags-batch.h"

#include <json-glib/json-glib.h>

G_BEGIN_DECLS

typedef struct _AgsOpencode1Turn AgsOpencode1Turn;

/* Puts it as pending. @info must have an id, and @folder must outlive the turn. */
AgsOpencode1Turn *ags_opencode1_turn_new (JsonObject *info, const char *folder, AgsBatch *batch);
void ags_opencode1_turn_free (AgsOpencode1Turn *self);
/* The user's message again. Starting a stored one gives it a new time. */
void ags_opencode1_turn_update (AgsOpencode1Turn *self, JsonObject *info, AgsBatch *batch);

const char *ags_opencode1_turn_get_id (AgsOpencode1Turn *self);
AgsPhase ags_opencode1_turn_get_phase (AgsOpencode1Turn *self);
gboolean ags_opencode1_turn_is_live (AgsOpencode1Turn *self);
gboolean ags_opencode1_turn_has_message (AgsOpencode1Turn *self, const char *message_id);
gboolean ags_opencode1_turn_has_steps (AgsOpencode1Turn *self);
/* Whether its last step has yet to end. */
gboolean ags_opencode1_turn_is_in_step (AgsOpencode1Turn *self);
/* Whether its last step has ended, and calls for another. */
gboolean ags_opencode1_turn_is_between_steps (AgsOpencode1Turn *self);
/* Whether its prompt came before the last step of @other had ended. */
gboolean ags_opencode1_turn_came_during (AgsOpencode1Turn *self, AgsOpencode1Turn *other);
/* When the server made this id, during the turn; or 0. Requests and events have no other time. */
gint64 ags_opencode1_turn_date (AgsOpencode1Turn *self, const char *id);
/* Whether @message, with its parts as history gives them, holds anything that we have not seen. */
gboolean ags_opencode1_turn_lacks (AgsOpencode1Turn *self, JsonObject *message);

/* An assistant's message, which must have an id. @parts is NULL in an event. */
void ags_opencode1_turn_put_step (AgsOpencode1Turn *self, JsonObject *info, JsonArray *parts,
                                  AgsBatch *batch);
void ags_opencode1_turn_remove_step (AgsOpencode1Turn *self, const char *message_id,
                                     AgsBatch *batch);
void ags_opencode1_turn_put_part (AgsOpencode1Turn *self, const char *message_id, JsonObject *part,
                                  AgsBatch *batch);
void ags_opencode1_turn_remove_part (AgsOpencode1Turn *self, const char *part_id, AgsBatch *batch);
void ags_opencode1_turn_put_request (AgsOpencode1Turn *self, JsonObject *request,
                                     AgsOpencodeActivity *activity, AgsBatch *batch);
/* Shows a retry of the model, or that it is over. */
void ags_opencode1_turn_set_status (AgsOpencode1Turn *self, JsonObject *status, AgsBatch *batch);
/* An error of the session's. It counts only between steps: a step reports its own. */
void ags_opencode1_turn_note_error (AgsOpencode1Turn *self, JsonObject *error, AgsBatch *batch);

void ags_opencode1_turn_start (AgsOpencode1Turn *self, AgsBatch *batch);
/* @carried_on: the agent went on to a later prompt, which settles what this one left open. */
void ags_opencode1_turn_end (AgsOpencode1Turn *self, gboolean carried_on, AgsBatch *batch);

G_END_DECLS
