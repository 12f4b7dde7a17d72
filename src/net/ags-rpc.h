/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <gio/gio.h>
#include <json-glib/json-glib.h>

#include "base/ags-fiber.h"

G_BEGIN_DECLS

/* JSON-RPC 2.0 over a pair of pipes, a message a line. jsonrpc-glib cannot do this: it frames by
 * Content-Length.
 *
 * Signals:
 *   received(JsonObject *)  Any message. A call has been told of its answer by then.
 *   junk(GError *)          A line that is no message, or is too long, has been dropped.
 *   closed()                There will be no more. */

#define AGS_RPC_METHOD_NOT_FOUND (-32601)

#define AGS_TYPE_RPC (ags_rpc_get_type ())
G_DECLARE_FINAL_TYPE (AgsRpc, ags_rpc, AGS, RPC, GObject)

/* It lasts until it is closed. */
AgsRpc *ags_rpc_new (GInputStream *input, GOutputStream *output);
/* Calls that are open, and any later ones, fail with @reason. */
void ags_rpc_close (AgsRpc *self, const GError *reason);

/* For fibers. The future gives the answer’s result, a JsonObject; or fails as ags_rpc_new_error()
 * says. Large @params are written out on a worker thread first. */
AgsFuture *ags_rpc_start (AgsRpc *self, const char *method, JsonObject *params, gboolean is_large);
void ags_rpc_notify (AgsRpc *self, const char *method, JsonObject *params);
/* With no @result, the answer is that there is no such method. */
void ags_rpc_answer (AgsRpc *self, JsonObject *request, JsonObject *result);

/* For fibers. Until every line so far has been written, or it is closed. */
gboolean ags_rpc_drain (AgsRpc *self, GError **error);
guint ags_rpc_get_last_id (AgsRpc *self);
/* What it has read. */
guint64 ags_rpc_count_bytes (AgsRpc *self);
guint64 ags_rpc_count_lines (AgsRpc *self);
/* Whether the caller acts on something that has just been read. */
gboolean ags_rpc_is_reading (AgsRpc *self);

/* For pipes that an earlier client has used. It is first told what went through them. Meanwhile it
 * reads and writes nothing: notifications are dropped, and answers are held back. */
AgsRpc *ags_rpc_new_for_past (GInputStream *input, GOutputStream *output);
/* For fibers. Takes @bytes as if it had read them. The first may be in the middle of a line. */
void ags_rpc_feed (AgsRpc *self, GBytes *bytes);
/* So may the next. */
void ags_rpc_note_gap (AgsRpc *self);
/* The ids up to @id have been used. */
void ags_rpc_skip_ids (AgsRpc *self, guint id);
/* As ags_rpc_start (), for a call that the earlier client made. */
AgsFuture *ags_rpc_expect (AgsRpc *self, guint id);
/* It gave an answer under @id. Returns whether one of ours was held back, which is now dropped. */
gboolean ags_rpc_drop_answer (AgsRpc *self, JsonNode *id);
/* Sends the answers that are left, and begins to read. */
void ags_rpc_go_on (AgsRpc *self);

/* AGS_ERROR_REFUSED, in the peer’s words, with @failure as its body. */
GError *ags_rpc_new_error (JsonObject *failure);

G_END_DECLS
