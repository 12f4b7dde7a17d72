/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Reads a workflow's events into changes, each event once, whichever way it comes. */

#pragma once

#include "backends/stigmer/ags-stigmer-client.h"

G_BEGIN_DECLS

typedef struct _AgsStigmerLog AgsStigmerLog;

/* A cursor that cannot be read counts as none. */
AgsStigmerLog *ags_stigmer_log_new (const char *workflow, const char *cursor);
void ags_stigmer_log_free (AgsStigmerLog *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AgsStigmerLog, ags_stigmer_log_free)

/* The number of the last event read. */
gint64 ags_stigmer_log_get_sequence (AgsStigmerLog *self);
AgsPhase ags_stigmer_log_get_phase (AgsStigmerLog *self);
/* A request for the events that follow. */
JsonObject *ags_stigmer_log_new_request (AgsStigmerLog *self);

/* NULL for a repeat. */
AgsBatch *ags_stigmer_log_read_event (AgsStigmerLog *self, JsonObject *event);

/* Loads and reads the workflow's state and its next page. Events may be read meanwhile. @is_news,
 * which may be NULL, tells whether those held anything new. */
AgsBatch *ags_stigmer_log_load (AgsStigmerLog *self, AgsBackend *backend, gboolean *is_news,
                                GError **error);

/* The page after the topic's cursor. */
AgsBatch *ags_stigmer_fetch_log (AgsBackend *backend, const AgsTopic *topic, GError **error);

G_END_DECLS
