/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "workspace/ags-git.h"

G_BEGIN_DECLS

/* A checkout at one moment, as trees. Taking one adds objects to the repository, and changes
 * nothing else of the user’s. It is counted, and never changes. */

#define AGS_MAX_UNTRACKED_MIB 10

typedef enum
{
  AGS_OPERATION_NONE,
  AGS_OPERATION_MERGE, /* or anything else that a commit concludes */
  AGS_OPERATION_REBASE,
} AgsOperation;

typedef struct
{
  char *head;     /* NULL before the first commit */
  char *branch;   /* NULL if HEAD is detached */
  char *upstream; /* or NULL */
  guint ahead;    /* of that */
  AgsOperation operation;

  char *head_tree;
  char *index_tree; /* with our side of each conflict */
  char *work_tree;  /* without ignored files, and those that are left out */
  GPtrArray *conflicted;
  GPtrArray *left_out; /* untracked paths that are too large, unreadable, or repositories */

  gint64 clock_lead; /* of its host over this computer, in milliseconds */
} AgsSnapshot;

/* One at a time in a checkout, and in one round trip. Git would run filters on the files, so this
 * looks at none unless the settings of those are @vetted, which is empty at first. Otherwise it
 * fails with no error, and *@unvetted gets the settings. */
AgsSnapshot *ags_snapshot_take (const AgsGit *git, const GString *vetted, GString **unvetted,
                                GError **error);
/* Those of such @settings that are the repository’s own, a line each. */
char *ags_snapshot_list_filters (const GString *settings);

AgsSnapshot *ags_snapshot_ref (AgsSnapshot *self);
void ags_snapshot_unref (AgsSnapshot *self);
/* Either may be NULL. */
gboolean ags_snapshot_equal (const AgsSnapshot *self, const AgsSnapshot *other);

gboolean ags_snapshot_is_clean (const AgsSnapshot *self);
gboolean ags_snapshot_has_conflict (const AgsSnapshot *self, const char *path);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AgsSnapshot, ags_snapshot_unref)

G_END_DECLS
