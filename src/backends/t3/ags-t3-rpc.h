/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Calls and subscriptions, all on one WebSocket, which the first of them opens.
 *
 * When the socket is lost, everything on it fails, and the next request opens another. */

#pragma once

#include "net/ags-http.h"

G_BEGIN_DECLS

#define AGS_T3_SESSION_PATH "/api/auth/session"

#define AGS_TYPE_T3_RPC (ags_t3_rpc_get_type ())
G_DECLARE_FINAL_TYPE (AgsT3Rpc, ags_t3_rpc, AGS, T3_RPC, GObject)

typedef struct _AgsT3Request AgsT3Request;

AgsT3Rpc *ags_t3_rpc_new (AgsHttp *http);

/* A request fails unless its first answer comes in time. @payload may be NULL. */

/* For fibers. Cancelling one does not take back what it has sent. */
JsonObject *ags_t3_rpc_call (AgsT3Rpc *self, const char *method, JsonObject *payload,
                             GError **error);
/* Free it before @self, and read it before waiting for anything else. */
AgsT3Request *ags_t3_rpc_subscribe (AgsT3Rpc *self, const char *method, JsonObject *payload);

/* For fibers. Acknowledges the last chunk, which the server waits for, and gives the next. That
 * lasts until the next call. A subscription always fails in the end. */
JsonArray *ags_t3_request_read (AgsT3Request *request, GError **error);
/* Gives up the socket that carries it, and with that all that is on it. */
void ags_t3_request_distrust (AgsT3Request *request);
/* It does not wake a fiber that reads. */
void ags_t3_request_cancel (AgsT3Request *request);
/* Cancels it too. */
void ags_t3_request_free (AgsT3Request *request);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AgsT3Request, ags_t3_request_free)

G_END_DECLS
