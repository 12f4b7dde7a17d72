/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "workspace/ags-recorder.h"

G_BEGIN_DECLS

/* One working tree of a repository, shared by all the sessions that work in it.
 *
 * Signals:
 *   changed ()     Its snapshot, its problem or its journal has, or its host is back.
 *   summed-up ()   What is worked out in the background has: its base, its tally, who works in it.
 */

#define AGS_TYPE_CHECKOUT (ags_checkout_get_type ())
G_DECLARE_FINAL_TYPE (AgsCheckout, ags_checkout, AGS, CHECKOUT, GObject)

/* The one that @folder is in. @prefix, if not NULL, gets the way from its top to there. */
AgsCheckout *ags_checkout_open (AgsStore *store, AgsHost *host, const char *folder, char **prefix,
                                GError **error);

const AgsGit *ags_checkout_get_git (AgsCheckout *self);
AgsStore *ags_checkout_get_store (AgsCheckout *self);
/* The top of the repository’s main working tree, and the Git directory that all of them share. */
const char *ags_checkout_get_project (AgsCheckout *self);
const char *ags_checkout_get_repository (AgsCheckout *self);
gboolean ags_checkout_is_worktree (AgsCheckout *self);
/* The set of those below its top that it has been opened for, in which sessions work. */
GHashTable *ags_checkout_get_folders (AgsCheckout *self);

/* From the last look that reached its host. One of them is NULL, or both before the first. */
AgsSnapshot *ags_checkout_get_snapshot (AgsCheckout *self);
const GError *ags_checkout_get_problem (AgsCheckout *self);
/* It rises with each "changed". */
guint ags_checkout_get_revision (AgsCheckout *self);

/* The branch that this one is to be merged into, or NULL. */
const char *ags_checkout_get_base (AgsCheckout *self);
guint ags_checkout_count_unmerged (AgsCheckout *self);
gboolean ags_checkout_has_remote (AgsCheckout *self);
/* To a branch of the same name, which need not be its upstream. */
gboolean ags_checkout_is_pushed (AgsCheckout *self);
/* Of a worktree, all that its branch has changed; otherwise what is uncommitted. */
AgsTally ags_checkout_get_tally (AgsCheckout *self);
/* Another session that is at work here, or has changes here that no commit has followed; or NULL.
 */
const AgsTurnRecord *ags_checkout_find_neighbor (AgsCheckout *self, AgsSession *session);

/* Looks in the background. */
void ags_checkout_refresh (AgsCheckout *self);
/* Accepts the filters that an AGS_GIT_ERROR_UNTRUSTED has named, in the background. */
void ags_checkout_trust (AgsCheckout *self);

/* The rest is for fibers that have a reference. */

AgsSnapshot *ags_checkout_look (AgsCheckout *self, GError **error);
/* That, and the journal up to it. */
AgsJournal *ags_checkout_read_journal (AgsCheckout *self, AgsSnapshot **snapshot, GError **error);
/* The base, the commit at which the branch left it, and how many follow that; or NULL. */
GStrv ags_checkout_find_base (AgsCheckout *self, const AgsSnapshot *snapshot);

/* Waits for what all those on @host are doing, after which they look and write no more. Gives them.
 */
GPtrArray *ags_checkout_retire_all (AgsStore *store, AgsHost *host);

/* While a fiber has a hold, no other takes a snapshot or writes. It needs one for what follows. */
typedef struct _AgsCheckout AgsHold;
AgsHold *ags_checkout_hold (AgsCheckout *self, GError **error);
void ags_hold_release (AgsHold *hold);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (AgsHold, ags_hold_release)

AgsRecorder *ags_checkout_get_recorder (AgsCheckout *self);
AgsSnapshot *ags_checkout_scan (AgsCheckout *self, GError **error);
/* Takes a checkpoint. @users is as for ags_recorder_record (). */
AgsSnapshot *ags_checkout_mark (AgsCheckout *self, GPtrArray *users, GError **error);
/* Call after writing to its journal by other means. */
void ags_checkout_note_journal (AgsCheckout *self);

G_END_DECLS
