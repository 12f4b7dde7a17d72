/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A session with all its executions, which the server gives only whole. */

#pragma once

#include "backends/stigmer/ags-stigmer-client.h"

G_BEGIN_DECLS

typedef struct
{
  JsonObject *session;
  GPtrArray *executions; /* JsonObject, oldest first */
} AgsStigmerSession;

void ags_stigmer_session_free (AgsStigmerSession *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AgsStigmerSession, ags_stigmer_session_free)

AgsStigmerSession *ags_stigmer_session_load (AgsBackend *backend, const char *name, GError **error);

/* Finds the first execution whose member at @path is @value. @index may be NULL. */
JsonObject *ags_stigmer_session_find (AgsStigmerSession *self, const char *path, const char *value,
                                      guint *index);
/* A snapshot of the newest executions, or the page before the execution @older. */
AgsBatch *ags_stigmer_session_to_batch (AgsStigmerSession *self, const char *older);

/* Loads the session, and gives that batch. */
AgsBatch *ags_stigmer_fetch_session (AgsBackend *backend, const char *name, const char *older,
                                     GError **error);

G_END_DECLS
