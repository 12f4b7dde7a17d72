/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <gtk/gtk.h>

#include "ui/review/ags-diff-section.h"
#include "workspace/ags-rewrite.h"

G_BEGIN_DECLS

/* The part of one file that some rows of a list of diffs stand for. */

typedef struct
{
  AgsDiffSection *section;
  gboolean is_whole;   /* its heading is among the rows */
  GArray *lines;       /* guint, ascending, without the headings of hunks */
  GArray *hunks;       /* guint */
  AgsComment *comment; /* the last among the rows, or NULL */
} AgsDiffSpan;

/* An array of those, for @positions in the rows of all @sections. */
GArray *ags_diff_spans_new (GListModel *sections, GtkBitset *positions);

guint ags_diff_spans_count_lines (GArray *spans);
/* What ags_diff_quote () or ags_diff_dup_text () gives for each, joined. */
char *ags_diff_spans_join (GArray *spans, char *(*describe) (AgsChangedFile *, GArray *),
                           const char *separator);
/* An array of AgsPick, for those to which that can be done. */
GArray *ags_diff_spans_pick (GArray *spans, AgsRewriteKind kind);

/* The first session’s turn among the authors of its lines, or NULL. */
const AgsAuthor *ags_diff_span_find_turn (const AgsDiffSpan *span);
/* Where it is in the file as that is now; 0 for all of it. */
guint ags_diff_span_get_number (const AgsDiffSpan *span);

G_END_DECLS
