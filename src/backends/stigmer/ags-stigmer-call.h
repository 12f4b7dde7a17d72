/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Stigmer's methods, as the steps of a task, and what all its resources share. */

#pragma once

#include "backends/ags-http-backend.h"
#include "net/ags-connect.h"
#include "net/ags-error.h"
#include "net/ags-json.h"

G_BEGIN_DECLS

#define AGS_STIGMER_SESSIONS(role, method)                                                         \
  "ai.stigmer.agentic.session.v1.Session" role "Controller/" method
#define AGS_STIGMER_TURNS(role, method)                                                            \
  "ai.stigmer.agentic.agentexecution.v1.AgentExecution" role "Controller/" method
#define AGS_STIGMER_WORKFLOWS(role, method)                                                        \
  "ai.stigmer.agentic.workflowexecution.v1.WorkflowExecution" role "Controller/" method

/* Gets either an answer or an error. All three last for the call. */
typedef void (*AgsStigmerReply) (GTask *task, JsonObject *answer, const GError *error);

/* The source of @task is the backend. Takes @request. */
void ags_stigmer_call (GTask *task, const char *method, JsonObject *request, AgsStigmerReply reply);
/* A request of string members: a path, its value, and so on. A NULL value is left out. */
JsonObject *ags_stigmer_request (const char *path, ...) G_GNUC_NULL_TERMINATED;
/* A request to create a resource. */
JsonObject *ags_stigmer_new_resource (const char *kind, const char *name, const char *organization);

/* If there is an error, returns it on @task. */
gboolean ags_stigmer_fail (GTask *task, const GError *error);
/* Returns @error on @task, or else TRUE. */
void ags_stigmer_finish (GTask *task, JsonObject *answer, const GError *error);

/* Keeps a copy of a string for a later step. */
void ags_stigmer_keep (GTask *task, const char *key, const char *value);
const char *ags_stigmer_recall (GTask *task, const char *key);

const char *ags_stigmer_get_id (JsonObject *resource);
gint64 ags_stigmer_get_creation_time (JsonObject *resource);
AgsPhase ags_stigmer_get_phase (JsonObject *execution);
AgsStatus ags_stigmer_get_status (JsonObject *execution);

G_END_DECLS
