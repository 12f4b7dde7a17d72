/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What taking turns back would do to files. A file is the session's own only if its editing tools
 * account for every difference between the file as it was and as it is. */

#pragma once

#include <glib.h>

G_BEGIN_DECLS

typedef enum
{
  AGS_REVERT_OWN_FILES,
  AGS_REVERT_ALL_FILES,
  AGS_REVERT_NO_FILES, /* only the conversation, since checkpoints of ours restore the files */
} AgsRevertReach;

typedef struct
{
  AgsRevertReach reach;
  GStrv spared; /* NULL, or those of a plan’s presumed files that are to stay as they are */
} AgsRevertChoice;

typedef struct
{
  GPtrArray *own;          /* paths */
  GPtrArray *others;       /* paths that only AGS_REVERT_ALL_FILES restores */
  gboolean has_unnamed;    /* there are more such files than the server names */
  gboolean is_indivisible; /* while there are others, AGS_REVERT_OWN_FILES restores nothing */

  /* Of a plan from our checkpoints. */
  GPtrArray *presumed; /* restored like its own, but shown to be so only by a command’s time */
  gboolean is_by_hunk; /* others’ changes to the session’s own files stay */
  char *conflicts;     /* what keeps AGS_REVERT_OWN_FILES from being done at all, or NULL */

  /* Filled in by sync/. */
  gboolean keeps_messages;
  gboolean can_restore_messages;
} AgsRevertPlan;

AgsRevertPlan *ags_revert_plan_new (void);
void ags_revert_plan_free (AgsRevertPlan *self);
gboolean ags_revert_plan_has_others (const AgsRevertPlan *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AgsRevertPlan, ags_revert_plan_free)

G_END_DECLS
