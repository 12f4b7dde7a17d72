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

/* Called from the main loop. Either may cancel any request. */
typedef struct
{
  /* Of a subscription. The server holds the next chunk back until this one is acknowledged. */
  void (*chunk) (JsonArray *values, gpointer user_data);
  /* Once, and last: a call's value, which may be NULL, or an error. A subscription always fails. */
  void (*ended) (JsonObject *value, const GError *error, gpointer user_data);
} AgsT3Handler;

AgsT3Rpc *ags_t3_rpc_new (AgsHttp *http);

/* Returns its id, which is never 0. It fails unless its first answer comes in time. */
guint ags_t3_rpc_request (AgsT3Rpc *self, const char *method, JsonObject *payload,
                          const AgsT3Handler *handler, gpointer user_data);
/* These two do nothing for a request that has ended. */
void ags_t3_rpc_acknowledge (AgsT3Rpc *self, guint id);
void ags_t3_rpc_cancel (AgsT3Rpc *self, guint id);

/* Gives up the socket that carries this request, and with it all that is on it. */
void ags_t3_rpc_distrust (AgsT3Rpc *self, guint id);

G_END_DECLS
