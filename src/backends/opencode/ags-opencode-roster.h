/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The root sessions of all folders and the status of each, kept up to date by events. It does no
 * I/O. */

#pragma once

#include "backends/opencode/ags-opencode-activity.h"
#include "model/ags-batch.h"

G_BEGIN_DECLS

typedef struct _AgsOpencodeRoster AgsOpencodeRoster;

/* @activity is kept up to date from here on. */
AgsOpencodeRoster *ags_opencode_roster_new (AgsOpencodeActivity *activity);
void ags_opencode_roster_free (AgsOpencodeRoster *self);

/* Puts it in @batch too, unless it is a sub-agent's. */
void ags_opencode_roster_put (AgsOpencodeRoster *self, JsonObject *session, AgsBatch *batch);
void ags_opencode_roster_set_failed (AgsOpencodeRoster *self, const char *session_id);
AgsBatch *ags_opencode_roster_apply (AgsOpencodeRoster *self, JsonObject *event);

/* Whether a newer list has other sessions, later changes, or other work going on. */
gboolean ags_opencode_roster_is_behind (AgsOpencodeRoster *self, AgsOpencodeRoster *newer);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AgsOpencodeRoster, ags_opencode_roster_free)

G_END_DECLS
