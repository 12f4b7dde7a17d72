/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <json-glib/json-glib.h>

#include "model/ags-batch.h"

G_BEGIN_DECLS

/* Turns the updates of one turn into changes, live or from a replay. It does no I/O, and may run on
 * any thread. */

typedef struct _AgsAcpTurn AgsAcpTurn;

/* @noise matches what is to be left out of its text, or is NULL. A turn that @is_live has times. */
AgsAcpTurn *ags_acp_turn_new (const char *id, const char *folder, GRegex *noise, gboolean is_live);
void ags_acp_turn_free (AgsAcpTurn *self);

/* Where its times come from, in milliseconds since the epoch, if not from our own clock. */
typedef gint64 (*AgsAcpClockFunc) (gpointer clock);
void ags_acp_turn_set_clock (AgsAcpTurn *self, AgsAcpClockFunc read, gpointer clock);
/* It may have had parts that it does not know of. So the next text is a new one, and its ids leap.
 */
void ags_acp_turn_skip (AgsAcpTurn *self);

const char *ags_acp_turn_get_id (AgsAcpTurn *self);
gboolean ags_acp_turn_ends_in_reply (AgsAcpTurn *self);
gboolean ags_acp_turn_has_running_tool (AgsAcpTurn *self);

/* @attachments is AGS_ATTACHMENTS_TYPE, or NULL. */
void ags_acp_turn_put_prompt (AgsAcpTurn *self, const char *text, GVariant *attachments,
                              AgsBatch *batch);
/* An image or other file, as a block of content. */
void ags_acp_turn_put_file (AgsAcpTurn *self, JsonObject *block, AgsBatch *batch);
/* @kind is that of a notice or an error. @log may be NULL. */
void ags_acp_turn_put_remark (AgsAcpTurn *self, AgsPartKind kind, const char *text, const char *log,
                              AgsBatch *batch);
/* Any but those of the user’s messages and of the session as a whole. */
void ags_acp_turn_read (AgsAcpTurn *self, JsonObject *update, AgsBatch *batch);
/* One of a sub-agent. Only its requests and its result are shown. */
void ags_acp_turn_overhear (AgsAcpTurn *self, JsonObject *update, AgsBatch *batch);

/* @request is a whole message. */
void ags_acp_turn_open_request (AgsAcpTurn *self, const char *id, JsonObject *request,
                                AgsBatch *batch);
void ags_acp_turn_close_request (AgsAcpTurn *self, const char *id, JsonObject *request,
                                 AgsPartState state, AgsBatch *batch);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AgsAcpTurn, ags_acp_turn_free)

G_END_DECLS
