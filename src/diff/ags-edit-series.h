/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The net change that a series of edits made to one file.
 *
 * Of an edit to a long file a server may keep only the patch. So the file is held as lines of which
 * some are unknown, which are the same before and after. */

#pragma once

#include <glib.h>

G_BEGIN_DECLS

typedef struct _AgsEditSeries AgsEditSeries;

AgsEditSeries *ags_edit_series_new (const char *path);
void ags_edit_series_free (AgsEditSeries *self);

/* @before is NULL if the edit created the file. */
void ags_edit_series_add_texts (AgsEditSeries *self, const char *before, const char *after);
/* @patch is NULL for an edit of which nothing is known. */
void ags_edit_series_add_patch (AgsEditSeries *self, const char *patch);

/* Appends the file’s section, unless the edits cancel out. Where something else has changed the
 * patched lines between two edits, the hunks of the later ones follow those of the earlier. */
void ags_edit_series_finish (AgsEditSeries *self, GString *diff);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AgsEditSeries, ags_edit_series_free)

G_END_DECLS
