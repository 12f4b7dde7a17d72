/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "workspace/ags-objects.h"

G_BEGIN_DECLS

/* What a file’s change holds beyond what the calls that edited it have reported. */

/* The version with only the changes of @edit that none of the unified @diffs shows, or NULL if
 * there are none, or that cannot be told. */
char *ags_excess_find (const AgsGit *git, const AgsFileEdit *edit, GPtrArray *diffs);

G_END_DECLS
