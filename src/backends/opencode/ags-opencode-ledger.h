/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The server's revert restores every file that changed while its turns ran, whoever changed it.
 * This replays the session's own edits on what each file was, to see which they account for. */

#pragma once

#include "backends/ags-backend.h"

#include <json-glib/json-glib.h>

G_BEGIN_DECLS

typedef struct _AgsOpencodeLedger AgsOpencodeLedger;

/* @root is the top of the repository, to which paths may be relative. */
AgsOpencodeLedger *ags_opencode_ledger_new (const char *root);
void ags_opencode_ledger_free (AgsOpencodeLedger *self);

/* From the oldest turn on, on any thread: its diffs, which are borrowed; and for each of its steps
 * the files that changed, and then its calls. */
void ags_opencode_ledger_begin_turn (AgsOpencodeLedger *self, JsonArray *diffs);
void ags_opencode_ledger_add_step (AgsOpencodeLedger *self, JsonArray *paths);
void ags_opencode_ledger_replay (AgsOpencodeLedger *self, const char *tool, JsonObject *state,
                                 const char *folder);

/* Whether a step changed a file of which its turn's diffs say nothing. */
gboolean ags_opencode_ledger_lacks_diffs (AgsOpencodeLedger *self);

/* For fibers. Reads the files as they are now, and names them relative to @folder. */
AgsRevertPlan *ags_opencode_ledger_plan (AgsOpencodeLedger *self, AgsBackend *backend,
                                         const char *folder, AgsRevertReach reach, GError **error);
/* Those of @paths that the plan has found to be the session's own. */
JsonArray *ags_opencode_ledger_keep_own (AgsOpencodeLedger *self, JsonArray *paths);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AgsOpencodeLedger, ags_opencode_ledger_free)

G_END_DECLS
