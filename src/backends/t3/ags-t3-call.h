/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Requests as the steps of a task whose source is the backend. Each holds the task until its step
 * has run. A failure goes to the task, unless the step is one that takes errors. */

#pragma once

#include "backends/ags-http-backend.h"

G_BEGIN_DECLS

typedef void (*AgsT3Step) (GTask *task, JsonObject *answer);
/* Returns whether it has dealt with the error. */
typedef gboolean (*AgsT3Rescue) (GTask *task, const GError *error);

/* What follows a request. */
typedef struct
{
  AgsT3Step step;
  AgsT3Rescue rescue; /* or NULL */
} AgsT3Next;

#define AGS_T3_THEN(...) ((AgsT3Next){ __VA_ARGS__ })

void ags_t3_http (GTask *task, const AgsHttpRequest *request, AgsT3Next next);
/* The newest @n_turns of a thread, or those before @cursor. AGS_ERROR_GONE if it is archived too.
 */
void ags_t3_get_thread (GTask *task, const char *id, guint n_turns, const char *cursor,
                        AgsT3Next next);
/* @payload may be NULL. */
void ags_t3_call (GTask *task, const char *method, JsonObject *payload, AgsT3Next next);

/* The server runs commands with the same @id once. With NULL, it gets a new one. */
JsonObject *ags_t3_command_new (const char *type, const char *id, const char *thread_id);
void ags_t3_dispatch (GTask *task, JsonObject *command, AgsT3Next next);

/* The last step of a task that returns TRUE. */
void ags_t3_succeed (GTask *task, JsonObject *answer);
void ags_t3_refuse (GTask *task, const char *message);

G_END_DECLS
