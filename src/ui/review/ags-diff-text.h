/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A file’s changed lines as they are drawn. Each is worked out when it is first asked for. */

#pragma once

#include <gtk/gtk.h>

#include "diff/ags-changed-file.h"

G_BEGIN_DECLS

#define AGS_TYPE_DIFF_TEXT (ags_diff_text_get_type ())
G_DECLARE_FINAL_TYPE (AgsDiffText, ags_diff_text, AGS, DIFF_TEXT, GObject)

AgsDiffText *ags_diff_text_new (AgsChangedFile *file);
AgsChangedFile *ags_diff_text_get_file (AgsDiffText *self);

/* With hidden characters spelled out, a very long line cut short, and any remark on it. */
char *ags_diff_text_dup_line (AgsDiffText *self, guint index);
/* For that text: its syntax and its changed words. They change no glyph’s size. */
PangoAttrList *ags_diff_text_dup_colors (AgsDiffText *self, guint index);

/* Of an added or a removed line. */
GdkRGBA ags_diff_get_tint (AgsLineKind kind, float alpha);

G_END_DECLS
