/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A file’s changed lines, drawn as Review’s rows draw them, but as one text that can be selected,
 * searched and read out. Each line starts with its sign. */

#pragma once

#include "ui/review/ags-diff-text.h"

G_BEGIN_DECLS

#define AGS_TYPE_DIFF_LINES (ags_diff_lines_get_type ())
G_DECLARE_FINAL_TYPE (AgsDiffLines, ags_diff_lines, AGS, DIFF_LINES, GtkTextView)

/* It shows none at first. */
GtkWidget *ags_diff_lines_new (AgsChangedFile *file);
/* Adds up to @n_lines, or fewer if they are long. Returns how many are still left out. */
guint ags_diff_lines_show_more (AgsDiffLines *self, guint n_lines);

G_END_DECLS
