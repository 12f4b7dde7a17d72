/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The base of the backend: the state that its methods and streams share, and their requests.
 *
 * Requests are for fibers. No @error in this folder may be NULL. */

#pragma once

#include "backends/ags-http-backend.h"
#include "net/ags-error.h"
#include "net/ags-json.h"

G_BEGIN_DECLS

#define AGS_STIGMER_SESSIONS(role, method)                                                         \
  "ai.stigmer.agentic.session.v1.Session" role "Controller/" method
#define AGS_STIGMER_TURNS(role, method)                                                            \
  "ai.stigmer.agentic.agentexecution.v1.AgentExecution" role "Controller/" method
#define AGS_STIGMER_WORKFLOWS(role, method)                                                        \
  "ai.stigmer.agentic.workflowexecution.v1.WorkflowExecution" role "Controller/" method

#define AGS_TYPE_STIGMER_CLIENT (ags_stigmer_client_get_type ())
G_DECLARE_DERIVABLE_TYPE (AgsStigmerClient, ags_stigmer_client, AGS, STIGMER_CLIENT, AgsHttpBackend)

struct _AgsStigmerClientClass
{
  AgsHttpBackendClass parent_class;
};

/* The server's id for each session, by the name that we know it by. */
GHashTable *ags_stigmer_get_ids (AgsBackend *backend);

/* A request of string members: a path, its value, and so on. A NULL value is left out. */
JsonObject *ags_stigmer_request (const char *path, ...) G_GNUC_NULL_TERMINATED;
/* A request to create a resource. */
JsonObject *ags_stigmer_new_resource (const char *kind, const char *name, const char *organization);

/* Takes @request. The answer belongs to the caller. */
JsonObject *ags_stigmer_call (AgsBackend *backend, const char *method, JsonObject *request,
                              GError **error);
/* The same, where the answer does not matter. */
gboolean ags_stigmer_tell (AgsBackend *backend, const char *method, JsonObject *request,
                           GError **error);
/* For a method that takes only an id. */
JsonObject *ags_stigmer_get (AgsBackend *backend, const char *method, const char *id,
                             GError **error);

G_END_DECLS
