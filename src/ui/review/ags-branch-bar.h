/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <gtk/gtk.h>

#include "sync/conversation/ags-conversation.h"

G_BEGIN_DECLS

/* Where a branch’s commits have yet to go, and buttons that take them there. It is visible only
 * while there is somewhere. */

#define AGS_TYPE_BRANCH_BAR (ags_branch_bar_get_type ())
G_DECLARE_FINAL_TYPE (AgsBranchBar, ags_branch_bar, AGS, BRANCH_BAR, GtkBox)

/* Call once. */
void ags_branch_bar_set_conversation (AgsBranchBar *self, AgsConversation *conversation);

G_END_DECLS
