/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Formulas on lines of their own, which cmark keeps as code blocks. */

#pragma once

#include <cmark-gfm.h>
#include <glib.h>

G_BEGIN_DECLS

/* Opens a formula in @parent if @line starts one where the parser stands. */
cmark_node *ags_display_maths_open (cmark_parser *parser, cmark_node *parent, const char *line);
/* Whether the open @formula goes on past @line. Reads that as far as the closing delimiter. */
gboolean ags_display_maths_continue (cmark_parser *parser, cmark_node *formula, const char *line);

/* The delimiter that opened @node, or NULL if that is no formula. */
const char *ags_display_maths_get_opener (cmark_node *node);
gboolean ags_display_maths_is_closed (cmark_node *formula);

/* The first sign of the formula that began amid the text of the last paragraph in @node, if the
 * line with this number would continue it. */
char ags_display_maths_get_awaited (cmark_node *node, int line);

G_END_DECLS
