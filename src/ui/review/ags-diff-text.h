/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A file’s changed lines as they are drawn. Each is worked out when it is first asked for. */

#pragma once

#include <gtk/gtk.h>

#include "diff/ags-changed-file.h"

G_BEGIN_DECLS

#define AGS_DIFF_LINE_PADDING 2
#define AGS_DIFF_SIDE_PADDING 6
#define AGS_DIFF_DIM_ALPHA 0.6F

typedef enum
{
  AGS_DIFF_SIDE_BOTH,
  AGS_DIFF_SIDE_OLD,
  AGS_DIFF_SIDE_NEW,
} AgsDiffSide;

#define AGS_TYPE_DIFF_TEXT (ags_diff_text_get_type ())
G_DECLARE_FINAL_TYPE (AgsDiffText, ags_diff_text, AGS, DIFF_TEXT, GObject)

AgsDiffText *ags_diff_text_new (AgsChangedFile *file);
AgsChangedFile *ags_diff_text_get_file (AgsDiffText *self);
/* Where a line is cut short. Call it before any is asked for. */
void ags_diff_text_set_line_limit (AgsDiffText *self, gsize n_bytes);

/* With hidden characters spelled out, a very long line cut short, and any remark on it. */
char *ags_diff_text_dup_line (AgsDiffText *self, guint index);
/* For that text: its syntax and its changed words. They change no glyph’s size. */
PangoAttrList *ags_diff_text_dup_colors (AgsDiffText *self, guint index);

/* What stands before it: its numbers and its sign. */
char *ags_diff_text_dup_gutter (AgsDiffText *self, guint index, AgsDiffSide side);
/* Those and a space. */
int ags_diff_text_count_gutter_columns (AgsDiffText *self, gboolean is_split);

/* @line is NULL for the gap beside one that has no partner. @ink is the colour of plain text. */
GdkRGBA ags_diff_get_background (const AgsDiffLine *line, GdkRGBA ink);
GdkRGBA ags_diff_fade (GdkRGBA color, float alpha);

G_END_DECLS
