/* SPDX-License-Identifier: GPL-3.0-or-later */

/* One file’s diff, whose lines can be selected, copied and quoted through "chat.quote". */

#pragma once

#include <gtk/gtk.h>

#include "diff/ags-changed-file.h"

G_BEGIN_DECLS

#define AGS_TYPE_FILE_DIFF (ags_file_diff_get_type ())
G_DECLARE_FINAL_TYPE (AgsFileDiff, ags_file_diff, AGS, FILE_DIFF, GtkBox)

/* @file may be NULL. If it equals the one shown, the place and the selection are kept. */
void ags_file_diff_show (AgsFileDiff *self, AgsChangedFile *file, gboolean is_split);

G_END_DECLS
