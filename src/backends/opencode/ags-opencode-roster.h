/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The root sessions of all folders, and the status of each. It does no I/O. */

#pragma once

#include "backends/opencode/ags-opencode-activity.h"
#include "model/ags-batch.h"

G_BEGIN_DECLS

typedef struct _AgsOpencodeRoster AgsOpencodeRoster;

AgsOpencodeRoster *ags_opencode_roster_new (AgsOpencodeActivity *activity);
void ags_opencode_roster_free (AgsOpencodeRoster *self);

AgsOpencodeActivity *ags_opencode_roster_get_activity (AgsOpencodeRoster *self);
gboolean ags_opencode_roster_has (AgsOpencodeRoster *self, const char *session_id);

/* These change @batch too. The record needs a time, and gets its status here. */
void ags_opencode_roster_put (AgsOpencodeRoster *self, AgsSessionRecord record, AgsBatch *batch);
void ags_opencode_roster_remove (AgsOpencodeRoster *self, const char *id, AgsBatch *batch);

void ags_opencode_roster_set_failed (AgsOpencodeRoster *self, const char *session_id,
                                     gboolean has_failed);
/* That of the session, or of the root that it works for. */
AgsStatus ags_opencode_roster_get_status (AgsOpencodeRoster *self, const char *session_id);
/* Puts that in @batch, if it is no longer what it was. */
void ags_opencode_roster_tell_status (AgsOpencodeRoster *self, const char *session_id,
                                      AgsStatus before, AgsBatch *batch);

/* Whether a newer list has other sessions, later changes, or other work going on. */
gboolean ags_opencode_roster_is_behind (AgsOpencodeRoster *self, AgsOpencodeRoster *newer);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AgsOpencodeRoster, ags_opencode_roster_free)

G_END_DECLS
