/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A session with all its executions, which the server gives only whole. */

#pragma once

#include "backends/stigmer/ags-stigmer-call.h"

G_BEGIN_DECLS

typedef struct
{
  JsonObject *session;
  GPtrArray *executions; /* JsonObject, oldest first */
} AgsStigmerSession;

void ags_stigmer_session_free (AgsStigmerSession *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AgsStigmerSession, ags_stigmer_session_free)

void ags_stigmer_session_load_async (AgsBackend *backend, const char *name,
                                     GCancellable *cancellable, GAsyncReadyCallback callback,
                                     gpointer user_data);
AgsStigmerSession *ags_stigmer_session_load_finish (GAsyncResult *result, GError **error);

/* Finds the first execution whose member at @path is @value. @index may be NULL. */
JsonObject *ags_stigmer_session_find (AgsStigmerSession *self, const char *path, const char *value,
                                      guint *index);
/* A snapshot of the newest executions, or the page before the execution @older. */
AgsBatch *ags_stigmer_session_to_batch (AgsStigmerSession *self, const char *older);

/* Returns that batch on @task. */
void ags_stigmer_fetch_session (GTask *task, const char *name, const char *older);

G_END_DECLS
