/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <gtk/gtk.h>

#include "sync/ags-engine.h"

G_BEGIN_DECLS

/* Asks whether to remove a session’s worktree, and names all that would go with it. */

/* Unless the user @has_asked for it, it says nothing of one that cannot be removed. */
void ags_worktree_removal_offer (GtkWidget *parent, AgsEngine *engine, AgsSession *session,
                                 gboolean has_asked);

G_END_DECLS
