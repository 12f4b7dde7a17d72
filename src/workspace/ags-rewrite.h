/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "backends/ags-revert-plan.h"
#include "workspace/ags-checkout.h"
#include "workspace/ags-listed-file.h"

G_BEGIN_DECLS

/* Staging, discarding and reverting, each of which can be undone. The fibers that call these are
 * not to be cancelled. */

typedef enum
{
  AGS_REWRITE_STAGE,
  AGS_REWRITE_UNSTAGE,
  AGS_REWRITE_DISCARD,
} AgsRewriteKind;

typedef struct
{
  AgsListedFile *file;
  GArray *hunks; /* guint; NULL for the whole file */
} AgsPick;

/* An array of those, which owns their members. */
GArray *ags_picks_new (void);
gboolean ags_rewrite_is_possible (AgsRewriteKind kind, AgsListedFile *file);
/* Whether a hunk of it can be picked alone. */
gboolean ags_rewrite_is_divisible (AgsListedFile *file);

/* What was done. It is counted. */
typedef struct _AgsRewrite AgsRewrite;

AgsRewrite *ags_rewrite_picks (AgsCheckout *checkout, AgsRewriteKind kind, GArray *picks,
                               GError **error);

/* These are about what @session changed in the turn of that execution and in all later ones. */
AgsRevertPlan *ags_rewrite_plan_revert (AgsCheckout *checkout, AgsSession *session,
                                        const char *execution_id, GError **error);
AgsRewrite *ags_rewrite_revert (AgsCheckout *checkout, AgsSession *session,
                                const char *execution_id, const AgsRevertChoice *choice,
                                GError **error);

/* It keeps what has changed since. Where that clashes, it writes nothing. */
gboolean ags_rewrite_undo (AgsRewrite *self, GError **error);

AgsRewrite *ags_rewrite_ref (AgsRewrite *self);
void ags_rewrite_unref (AgsRewrite *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (AgsRewrite, ags_rewrite_unref)

G_END_DECLS
