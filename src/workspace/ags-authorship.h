/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "store/ags-journal.h"
#include "workspace/ags-git.h"
#include "workspace/ags-listed-file.h"

G_BEGIN_DECLS

/* Who changed each line of the files in a list. */

/* Fills in the authors of @files, which are AgsListedFile, as @session sees them. If it
 * @has_unseen_turns, what is older than the journal may be its own. */
gboolean ags_authorship_fill (const AgsGit *git, GPtrArray *files, const AgsJournal *journal,
                              AgsSession *session, gboolean has_unseen_turns, GError **error);

G_END_DECLS
