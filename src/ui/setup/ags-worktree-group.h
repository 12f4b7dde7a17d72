/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <adwaita.h>

#include "sync/sessions/ags-task.h"
#include "ui/setup/ags-form-dialog.h"

G_BEGIN_DECLS

/* The part of a form that asks whether a new session is to have a worktree. It is visible only for
 * a folder that can have one, or to say why a repository cannot. */

#define AGS_TYPE_WORKTREE_GROUP (ags_worktree_group_get_type ())
G_DECLARE_FINAL_TYPE (AgsWorktreeGroup, ags_worktree_group, AGS, WORKTREE_GROUP,
                      AdwPreferencesGroup)

/* Whenever the form’s fields change. Its folder may be NULL. */
void ags_worktree_group_set_place (AgsWorktreeGroup *self, AgsEngine *engine,
                                   const AgsTaskPlace *place);

/* For the form’s submit (): starts a session there, and concludes the form. */
void ags_worktree_group_start (AgsWorktreeGroup *self, const AgsTaskPlace *place,
                               GCancellable *cancellable);

G_END_DECLS
