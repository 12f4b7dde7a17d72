/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "workspace/ags-checkout.h"

G_BEGIN_DECLS

/* A working tree and a branch for one task. */

/* The folder for all of them on a machine; NULL for this computer, or until it is reached. */
char *ags_worktree_dup_root (AgsHost *host);

/* The local branches, the one that is checked out first. Fails if there are no commits yet. */
GStrv ags_worktree_list_bases (AgsCheckout *checkout, GError **error);

/* Makes one beside the others of that project, and copies its files. It gives its top, or leaves
 * nothing behind. A base that is none of the above stands for the first, and for an empty @branch
 * it finds a name. */
char *ags_worktree_create (AgsCheckout *checkout, const AgsProject *project, const char *branch,
                           GError **error);
/* @command may be empty. */
gboolean ags_worktree_set_up (AgsCheckout *checkout, const char *command, const char *folder,
                              GError **error);
/* Removes one that has only just been made, with its branch. Cancelling does not stop this, and
 * without a link it is done in the background when there is one again. */
void ags_worktree_abandon (AgsCheckout *checkout, const char *folder);

/* What removing a worktree would do. Each list is text, and NULL if it is empty. */
typedef struct
{
  char *folder;
  char *branch; /* NULL if HEAD is detached */
  gboolean is_missing;
  char *uncommitted;
  char *ignored;
  char *unmerged; /* commits that no other branch has. They stay on @branch, if there is one. */
  char *digest;
} AgsRemoval;

/* Of the worktree that @folder is or was in. @project is any folder of its repository. */
AgsRemoval *ags_worktree_plan_removal (AgsStore *store, AgsHost *host, const char *project,
                                       const char *folder, GError **error);
/* Only if it still is as @removal says. Its branch goes too, unless that has unmerged commits. */
gboolean ags_worktree_remove (AgsStore *store, AgsHost *host, const char *project,
                              const AgsRemoval *removal, GError **error);

void ags_removal_free (AgsRemoval *removal);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (AgsRemoval, ags_removal_free)

G_END_DECLS
