/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The server's revert restores every file that changed while its turns ran, whoever changed it.
 * This replays the session's own edits on what each file was, to see which they account for. */

#pragma once

#include <json-glib/json-glib.h>

G_BEGIN_DECLS

typedef struct _AgsOpencodeLedger AgsOpencodeLedger;

/* @messages are those to take back, as JsonObjects, the newest first. */
AgsOpencodeLedger *ags_opencode_ledger_new (GPtrArray *messages);
void ags_opencode_ledger_free (AgsOpencodeLedger *self);

/* The top of the repository. */
const char *ags_opencode_ledger_get_root (AgsOpencodeLedger *self);
/* Whether a step changed a file of which its turn's summary says nothing. */
gboolean ags_opencode_ledger_lacks_diffs (AgsOpencodeLedger *self);
guint ags_opencode_ledger_get_size (AgsOpencodeLedger *self);
const char *ags_opencode_ledger_get_path (AgsOpencodeLedger *self, guint index);
/* Whether the edits could be replayed, so that the file is worth reading. */
gboolean ags_opencode_ledger_is_known (AgsOpencodeLedger *self, guint index);
/* @content is NULL for a file that is empty or missing. */
gboolean ags_opencode_ledger_accounts_for (AgsOpencodeLedger *self, guint index, GBytes *content);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AgsOpencodeLedger, ags_opencode_ledger_free)

G_END_DECLS
