/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The server tells each turn's changes by itself, as a list of files with patches. */

#pragma once

#include "diff/ags-net-diff.h"

#include <json-glib/json-glib.h>

G_BEGIN_DECLS

/* These @files are those of a turn that came before all that were added so far. */
void ags_opencode_add_earlier_turn (AgsNetDiff *diff, JsonArray *files);
/* For fibers. @folder is the session's, within its repository; or NULL. */
char *ags_opencode_format_changes (AgsNetDiff *diff, const char *folder);

/* One diff of @files, whose patches are as Git wrote them. NULL if @files is. */
char *ags_opencode_join_patches (JsonArray *files);

/* For changes of which the server took no snapshot. */
GError *ags_opencode_new_untracked_error (void);

/* What tells one state of a session's folder from another, given all its uncommitted @files. */
char *ags_opencode_sum_up_changes (const char *session_id, JsonArray *files);

/* For undoing a revert. The first refuses, since that is final. The second compares two such sums;
 * @now is NULL if it could not be had, and the error is then set already. */
gboolean ags_opencode_refuse_undo (GError **error);
gboolean ags_opencode_check_undo (const char *now, const char *at_revert, GError **error);

G_END_DECLS
