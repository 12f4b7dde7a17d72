/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Copying what can still be read of a damaged database, row by row. */

#pragma once

#include "store/ags-sql.h"

G_BEGIN_DECLS

typedef enum
{
  AGS_LOSS_SERVERS = 1 << 0,
  AGS_LOSS_DRAFTS = 1 << 1,
  AGS_LOSS_PROMPTS = 1 << 2,
  AGS_LOSS_ATTACHMENTS = 1 << 3,
  AGS_LOSS_HISTORY = 1 << 4,
} AgsLosses;

/* Fills @sql, which is empty and current, from the file at @path, which may be of any earlier
 * version. Only a failure to write counts as one of @sql. */
AgsLosses ags_salvage (AgsSql *sql, const char *path);

/* A sentence that says what was saved, or what was not. */
char *ags_losses_describe (AgsLosses losses);

G_END_DECLS
