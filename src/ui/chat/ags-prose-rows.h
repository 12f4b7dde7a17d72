/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The rows for a part's Markdown: one for each block, and a mark wherever text was missed. */

#pragma once

#include "ui/chat/ags-row.h"

G_BEGIN_DECLS

typedef struct _AgsProseRows AgsProseRows;

/* @part must outlive it. */
AgsProseRows *ags_prose_rows_new (AgsPart *part, AgsRowKind block_kind);
void ags_prose_rows_free (AgsProseRows *self);
/* Once, before the first update: @on_toggled gets @user_data when details are folded or unfolded,
 * which the next update shows. */
void ags_prose_rows_watch_folds (AgsProseRows *self, GCallback on_toggled, gpointer user_data);

/* Parses what the text has gained, or as much as fits in a frame. Returns whether rows came or
 * went. */
gboolean ags_prose_rows_update (AgsProseRows *self);
gboolean ags_prose_rows_is_behind (AgsProseRows *self);

/* Less those that details fold away. */
GPtrArray *ags_prose_rows_get (AgsProseRows *self);

G_END_DECLS
