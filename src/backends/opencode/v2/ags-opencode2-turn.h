/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A prompt and all that follows it until the next: together, one execution. So a turn that is over
 * runs again when the server goes on with it, after a restart or for work in the background. Each
 * change is also reported in the batch given. */

#pragma once

#include "backends/opencode/ags-opencode-tools.h"

#include <json-glib/json-glib.h>

G_BEGIN_DECLS

typedef struct _AgsOpencode2Turn AgsOpencode2Turn;

/* @message must have an id, and @folder must outlive the turn. */
AgsOpencode2Turn *ags_opencode2_turn_new (JsonObject *message, const char *folder, AgsBatch *batch);
void ags_opencode2_turn_free (AgsOpencode2Turn *self);

AgsOpencodePlace ags_opencode2_turn_get_place (AgsOpencode2Turn *self, AgsBatch *batch);
/* Its latest, or NULL. */
JsonObject *ags_opencode2_turn_get_step (AgsOpencode2Turn *self);
/* When its latest message was made. */
gint64 ags_opencode2_turn_get_time (AgsOpencode2Turn *self);
/* Whether nothing has ended it since the agent last worked on it. */
gboolean ags_opencode2_turn_is_open (AgsOpencode2Turn *self);
gboolean ags_opencode2_turn_awaits_expansion (AgsOpencode2Turn *self);

/* A message that opens no turn, or an expansion. */
void ags_opencode2_turn_add (AgsOpencode2Turn *self, JsonObject *message, AgsBatch *batch);
/* An event that changes one of its messages. */
void ags_opencode2_turn_apply (AgsOpencode2Turn *self, JsonObject *event, AgsBatch *batch);

/* For an end that left no marker. @next_at is when the next turn began, 0 if none has, or
 * AGS_OPENCODE2_AT_ONCE. */
#define AGS_OPENCODE2_AT_ONCE 1
void ags_opencode2_turn_end (AgsOpencode2Turn *self, gint64 next_at, AgsBatch *batch);

/* Puts its record, if that has changed. It goes on while it has sub-agents at work. */
void ags_opencode2_turn_show (AgsOpencode2Turn *self, gboolean has_sub_agents, AgsBatch *batch);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AgsOpencode2Turn, ags_opencode2_turn_free)

G_END_DECLS
