/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The server's objects as our records, one at a time. */

#pragma once

#include "backends/opencode/ags-opencode-tools.h"

G_BEGIN_DECLS

gboolean ags_opencode_session_is_archived (JsonObject *session);
void ags_opencode_put_session (AgsBatch *batch, JsonObject *session, AgsStatus status);

/* A part of an assistant's message. Those with nothing to show are left out. */
void ags_opencode_put_part (const AgsOpencodePlace *place, JsonObject *part);
/* An approval or a question. @link is the id of its tool's part; that and @arguments may be NULL.
 */
void ags_opencode_put_request (const AgsOpencodePlace *place, JsonObject *request,
                               JsonObject *arguments, const char *link, gint64 time);

/* Whether this is text or reasoning that has begun to stream: it is empty until it ends. */
gboolean ags_opencode_part_is_streaming (JsonObject *part);
/* What a part of a user's message adds to the prompt as shown, or NULL. */
const char *ags_opencode_describe_prompt_part (JsonObject *part);

/* Failed or cancelled; unknown if there is no @error. */
AgsPhase ags_opencode_error_get_phase (JsonObject *error);
char *ags_opencode_describe_error (JsonObject *error);
/* Why the model is tried again, from a session's status. */
char *ags_opencode_describe_retry (JsonObject *status);

/* Whether the agent takes another step after this assistant's message, unless it is stopped. */
gboolean ags_opencode_message_continues (JsonObject *info);
/* The tokens that the model read and wrote for it. */
gint64 ags_opencode_message_count_input (JsonObject *info);
gint64 ags_opencode_message_count_output (JsonObject *info);

G_END_DECLS
