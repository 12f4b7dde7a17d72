/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <adwaita.h>

#include "model/ags-review-notes.h"
#include "workspace/ags-listed-file.h"

G_BEGIN_DECLS

/* The files of a review, by name.
 *
 * Signals:
 *   chosen (guint, gboolean)   The user has chosen the one at that index, and perhaps to go there.
 */

#define AGS_TYPE_FILE_LIST (ags_file_list_get_type ())
G_DECLARE_FINAL_TYPE (AgsFileList, ags_file_list, AGS, FILE_LIST, AdwBin)

/* @files are AgsListedFile. Those that @notes has as viewed are dimmed. */
void ags_file_list_show (AgsFileList *self, GPtrArray *files, AgsReviewNotes *notes);
/* Marks it as the one that is being read. */
void ags_file_list_follow (AgsFileList *self, AgsListedFile *file);

G_END_DECLS
