/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "model/ags-execution.h"
#include "store/ags-journal.h"
#include "workspace/ags-objects.h"
#include "workspace/ags-snapshot.h"

G_BEGIN_DECLS

/* Keeps a checkout’s journal. At each checkpoint it gives what has changed since the last to the
 * turns that account for it. What none accounts for is the user’s, and is not written down.
 *
 * Each turn holds its trees under refs/agent-shell/NAME/. Its checkout lets one fiber at a time in.
 */

#define AGS_CHECKPOINT_REFS "refs/agent-shell/"

/* Its owner keeps the second group of members up to date. */
typedef struct
{
  AgsTurnRecord *record;
  AgsSession *session; /* NULL once its owner has left it */
  char *prefix;
  GHashTable *settled;  /* the ids of the calls that had ended by the last checkpoint */
  GHashTable *settling; /* and by the one that is being taken */
  GPtrArray *edits;     /* all that it is known or thought to have made */
  gboolean is_resumed;  /* by a later run of the app than the one that began it */

  AgsExecution *execution; /* NULL until the agent has shown it */
  gboolean is_waiting;     /* for the user, ever since the last checkpoint */
  gboolean is_unseen;      /* news of it may be missing */
  gboolean was_unseen;     /* since the last checkpoint, so that news of it came late */
  gboolean has_host_time;  /* its calls are timed by the clock of the checkout’s host */
  gboolean lacks_checkpoint;
} AgsOpenTurn;

typedef struct _AgsRecorder AgsRecorder;

/* It borrows its arguments. */
AgsRecorder *ags_recorder_new (AgsStore *store, const AgsGit *git, const char *repository);
void ags_recorder_free (AgsRecorder *self);

/* Call before taking the snapshot that is to be recorded, or looked at as if it were. */
gboolean ags_recorder_prepare (AgsRecorder *self, GError **error);

/* @users is NULL, or edits that the app has just made for the user. */
gboolean ags_recorder_record (AgsRecorder *self, const AgsSnapshot *snapshot, GPtrArray *users,
                              GError **error);

/* The journal as it would be if @snapshot were recorded. */
AgsJournal *ags_recorder_foresee (AgsRecorder *self, const AgsSnapshot *snapshot, GError **error);

/* A turn that starts at the last checkpoint. One that @is_late may have done anything since. */
AgsOpenTurn *ags_recorder_begin_turn (AgsRecorder *self, AgsSession *session, const char *prefix,
                                      gboolean is_late);
/* The turn of @session that was open when the app last ended, if nothing has ended it; or NULL. */
AgsOpenTurn *ags_recorder_resume_turn (AgsRecorder *self, AgsSession *session, const char *prefix);
/* Any fiber may call this. Writes down which execution it is. */
void ags_recorder_write_turn (AgsRecorder *self, AgsOpenTurn *turn);
/* Writes the open turns down as they are now. */
gboolean ags_recorder_save (AgsRecorder *self, const AgsSnapshot *snapshot, GError **error);
/* Makes the refs that a lost link has kept from being made. */
gboolean ags_recorder_hold_trees (AgsRecorder *self, GError **error);
/* It ended at the last checkpoint. Frees it, unless the link is lost. */
gboolean ags_recorder_end_turn (AgsRecorder *self, AgsOpenTurn *turn);
/* Any fiber may call this. It ends at the next checkpoint, and nobody knows what it did. */
void ags_recorder_leave_turn (AgsRecorder *self, AgsOpenTurn *turn);

/* Nobody knows what the open turns do until the next checkpoint. */
void ags_recorder_note_gap (AgsRecorder *self);

gboolean ags_recorder_has_open_turns (AgsRecorder *self);
gboolean ags_recorder_has_left_turns (AgsRecorder *self);
/* When the last checkpoint was taken, by our clock or the host’s; 0 for never. */
gint64 ags_recorder_get_time (AgsRecorder *self, gboolean by_host);

G_END_DECLS
