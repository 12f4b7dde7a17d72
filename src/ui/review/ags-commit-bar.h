/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <gtk/gtk.h>

#include "sync/conversation/ags-conversation.h"
#include "workspace/ags-snapshot.h"

G_BEGIN_DECLS

/* A commit’s message and its button, which says what it would commit. It is visible only while that
 * is something. */

#define AGS_TYPE_COMMIT_BAR (ags_commit_bar_get_type ())
G_DECLARE_FINAL_TYPE (AgsCommitBar, ags_commit_bar, AGS, COMMIT_BAR, GtkBox)

/* Call once. */
void ags_commit_bar_set_conversation (AgsCommitBar *self, AgsConversation *conversation);
/* What the user is looking at: AgsListedFiles, from @snapshot. That may be NULL. */
void ags_commit_bar_set_listing (AgsCommitBar *self, GPtrArray *files, AgsSnapshot *snapshot);

G_END_DECLS
