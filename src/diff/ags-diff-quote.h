/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "diff/ags-changed-file.h"

G_BEGIN_DECLS

/* @lines holds ascending indices, as guint. Hunks’ headings among them are left out. */

/* Markdown: for each unbroken run, the path and line numbers, and the lines in a fence. */
char *ags_diff_quote (AgsChangedFile *file, GArray *lines);
/* Only their text. */
char *ags_diff_dup_text (AgsChangedFile *file, GArray *lines);

G_END_DECLS
