/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What the objects of all generations have in common. This does no I/O. */

#pragma once

#include "model/ags-batch.h"

#include <json-glib/json-glib.h>

G_BEGIN_DECLS

typedef enum
{
  AGS_OPENCODE_FAILURE_OF_AGENT,
  AGS_OPENCODE_FAILURE_OF_MODEL,
  AGS_OPENCODE_FAILURE_OF_CONTEXT,
  AGS_OPENCODE_FAILURE_OF_LENGTH,
  AGS_OPENCODE_FAILURE_TO_SIGN_IN,
} AgsOpencodeFailure;

/* It borrows the session's strings, and has no status. */
AgsSessionRecord ags_opencode_read_session (JsonObject *session);
void ags_opencode_put_session (AgsBatch *batch, JsonObject *session);

/* The tokens that the model read and wrote for a message. */
gint64 ags_opencode_message_count_input (JsonObject *info);
gint64 ags_opencode_message_count_output (JsonObject *info);

/* Why a turn failed, and why the model is tried again. @words are the provider's, or NULL; what
 * looks like a key is left out. */
char *ags_opencode_describe_failure (AgsOpencodeFailure failure, gint64 http_status,
                                     const char *words);
char *ags_opencode_describe_retry (const char *words);

/* Sets the error for a change that events cannot convey. */
void ags_opencode_ask_for_snapshot (GError **error);

/* When the server made this id, which was after @since; or 0. Requests have no other time. */
gint64 ags_opencode_date (const char *id, gint64 since);

/* NULL unless @encoded is text in base64, of either alphabet. */
char *ags_opencode_decode_base64 (const char *encoded);

G_END_DECLS
