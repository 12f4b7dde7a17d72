/* SPDX-License-Identifier: GPL-3.0-or-later */

/* An event has one of three shapes: streamed, replayed from the daemon's memory, or read from its
 * disk. These read all of them, and take NULL. */

#pragma once

#include "net/ags-json.h"

G_BEGIN_DECLS

/* The member of a content block's _meta that carries our own id of a prompt. */
#define AGS_QWEN_PROMPT_TAG "agentShellPromptId"

/* The type of our own entry among a prompt’s input annotations. Unlike the tag, those are stored,
 * and the daemon’s web page skips the types that it does not know. Its members: promptId, as in
 * the tag; sessionId, eventEpoch and approvalMode, as the prompt ran; files, with the attachmentId
 * and name of each; isCompaction. */
#define AGS_QWEN_ANNOTATION "agent-shell"

/* The payload of a session_update; NULL for other events. */
JsonObject *ags_qwen_event_get_update (JsonObject *event);
gboolean ags_qwen_event_is_update (JsonObject *event, const char *kind);
gboolean ags_qwen_event_is_from_subagent (JsonObject *event);
/* NULL unless the event was read from disk. */
const char *ags_qwen_event_get_record (JsonObject *event);
JsonObject *ags_qwen_event_get_annotation (JsonObject *event);
/* Our own id of the prompt that this event echoes, or NULL. */
const char *ags_qwen_event_get_prompt_id (JsonObject *event);
gint64 ags_qwen_event_get_time (JsonObject *event);
/* The turn that this event starts, unless that turn is already the current one; or NULL. */
const char *ags_qwen_event_get_turn (JsonObject *event);
/* The turn that this event ends, or NULL. */
const char *ags_qwen_event_get_ended_turn (JsonObject *event);

/* Whether it ends a turn whose last answer was whole: not stopped, and not failed. */
gboolean ags_qwen_event_is_good_end (JsonObject *event);

/* From the answer to a load, or a status: whether anything runs in the session. */
gboolean ags_qwen_is_busy (JsonObject *state);
/* In the answer to a load: the newest event of a finished turn, or NULL. */
JsonObject *ags_qwen_find_last_turn_event (JsonObject *loaded);
/* Among a turn’s events: the update with the text that it ends in, or NULL. */
JsonObject *ags_qwen_find_final_answer (GPtrArray *events);

typedef struct
{
  const char *path;  /* relative, if it is in the folder */
  JsonObject *event; /* with the result */
} AgsQwenEdit;

/* Among a turn’s events: the AgsQwenEdits that succeeded, in order. */
GArray *ags_qwen_find_edits (GPtrArray *events, const char *folder);

G_END_DECLS
