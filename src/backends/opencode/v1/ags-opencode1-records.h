/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The server's objects as our records, one at a time. */

#pragma once

#include "backends/opencode/ags-opencode-tools.h"

#include <json-glib/json-glib.h>

G_BEGIN_DECLS

/* A part of an assistant's message, or a file of a prompt. Those with nothing to show are left out.
 */
void ags_opencode1_put_part (const AgsOpencodePlace *place, JsonObject *part);
/* An approval or a question. @link is the id of its tool's part; that and @arguments may be NULL.
 */
void ags_opencode1_put_request (const AgsOpencodePlace *place, JsonObject *request,
                                JsonObject *arguments, const char *link, gint64 time);

/* Whether this is text or reasoning that has begun to stream: it is empty until it ends. */
gboolean ags_opencode1_part_is_streaming (JsonObject *part);
/* What a part of a user's message adds to the prompt as shown, or NULL. */
const char *ags_opencode1_describe_prompt_part (JsonObject *part);

/* Failed or cancelled; unknown if there is no @error. */
AgsPhase ags_opencode1_error_get_phase (JsonObject *error);
char *ags_opencode1_describe_error (JsonObject *error);

/* Whether the agent takes another step after this assistant's message, unless it is stopped. */
gboolean ags_opencode1_message_continues (JsonObject *info);

G_END_DECLS
