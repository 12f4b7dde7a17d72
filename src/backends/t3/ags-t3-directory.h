/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What we know of the server as a whole: its projects, which threads it has, and when it started.
 *
 * Signals:
 *   changed ()  A thread has left the list. */

#pragma once

#include "model/ags-batch.h"
#include <json-glib/json-glib.h>

G_BEGIN_DECLS

#define AGS_T3_UNTITLED "New thread"

#define AGS_TYPE_T3_DIRECTORY (ags_t3_directory_get_type ())
G_DECLARE_FINAL_TYPE (AgsT3Directory, ags_t3_directory, AGS, T3_DIRECTORY, GObject)

AgsT3Directory *ags_t3_directory_new (void);

void ags_t3_directory_add_project (AgsT3Directory *self, JsonObject *project);
/* Those of a snapshot of the list or of the archive. */
void ags_t3_directory_add_projects (AgsT3Directory *self, JsonObject *snapshot);

/* Describes a thread, from its row in the list or from its own snapshot. */
void ags_t3_directory_put_thread (AgsT3Directory *self, JsonObject *thread, AgsBatch *batch);
/* Describes every thread. Without @archive, @batch must not be a snapshot. */
void ags_t3_directory_put_all (AgsT3Directory *self, JsonObject *list, JsonObject *archive,
                               AgsBatch *batch);
/* A thread that has left the list is in @archive, or else deleted. */
void ags_t3_directory_put_removal (AgsT3Directory *self, const char *id, JsonObject *archive,
                                   AgsBatch *batch);
/* Whether the list, as we last saw it, has no such thread. */
gboolean ags_t3_directory_lacks (AgsT3Directory *self, const char *id);

/* The server has not started before this time, on its own clock. 0 if we have not asked. */
gint64 ags_t3_directory_get_start_time (AgsT3Directory *self);
void ags_t3_directory_set_start_time (AgsT3Directory *self, gint64 time);

G_END_DECLS
