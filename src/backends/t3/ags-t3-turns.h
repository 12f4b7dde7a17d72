/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A thread’s messages and activities, sorted into executions.
 *
 * The server names a turn only once its agent runs, and never says which prompt caused it. So an
 * execution has the id of its prompt, and takes the turns that follow. What that needs is kept
 * here, and in the cursor, so that a stream can resume in mid-turn after a relaunch. */

#pragma once

#include "model/ags-batch.h"
#include <json-glib/json-glib.h>

G_BEGIN_DECLS

/* No string is NULL. */
typedef struct
{
  gint64 sequence; /* of the last event taken; -1 before a snapshot */

  char *execution; /* the newest */
  char *turn;
  AgsPhase phase; /* unknown only if there is none */
  gint64 prompted_at;
  gboolean has_output;
  /* Its last events may come after the next prompt. */
  char *earlier_execution;
  char *earlier_turn;

  char *message; /* one that still streams */
  /* An approval does not name its tool call, and holds only pieces of its command. */
  char *tool_id; /* the newest call, while it runs */
  AgsTool tool;
  char *tool_name;
  char *command;
  char *approval_id; /* the newest, while it is open */
  char *approval_detail;
  guint n_open_calls;
} AgsT3Turns;

/* With a NULL or unreadable @cursor, nothing is known yet. */
AgsT3Turns *ags_t3_turns_new (const char *cursor);
void ags_t3_turns_free (AgsT3Turns *self);
char *ags_t3_turns_to_cursor (AgsT3Turns *self);

/* A prompt that had not been taken up when the server started never will be. */
void ags_t3_turns_take_start (AgsT3Turns *self, gint64 time, AgsBatch *batch);

/* The pieces of events, which a snapshot has too. */
void ags_t3_turns_take_prompt (AgsT3Turns *self, JsonObject *message, gboolean joins,
                               AgsBatch *batch);
void ags_t3_turns_take_reply (AgsT3Turns *self, JsonObject *message, AgsBatch *batch);
void ags_t3_turns_take_plan (AgsT3Turns *self, JsonObject *plan, AgsBatch *batch);
void ags_t3_turns_take_checkpoint (AgsT3Turns *self, JsonObject *checkpoint, AgsBatch *batch);
void ags_t3_turns_take_session (AgsT3Turns *self, JsonObject *session, AgsBatch *batch);

/* The execution of what the server says about @turn, which may be NULL. "" if there is none. */
const char *ags_t3_turns_place (AgsT3Turns *self, const char *turn, AgsBatch *batch);
void ags_t3_turns_set_phase (AgsT3Turns *self, AgsPhase phase, gint64 time, AgsBatch *batch);
void ags_t3_turns_fail (AgsT3Turns *self, const char *why, gint64 time, AgsBatch *batch);
void ags_t3_turns_forget_tool (AgsT3Turns *self);

/* Of a message in an event or in a snapshot. Never NULL. */
const char *ags_t3_get_message_id (JsonObject *message);
/* What a session’s status says of its last turn. Unknown for one that says nothing. */
AgsPhase ags_t3_get_session_phase (JsonObject *session);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AgsT3Turns, ags_t3_turns_free)

G_END_DECLS
