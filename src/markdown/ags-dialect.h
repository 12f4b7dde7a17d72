/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Markdown as models write it: cmark-gfm, and an extension for where they depart from it. */

#pragma once

#include <cmark-gfm.h>
#include <glib.h>

G_BEGIN_DECLS

/* Bytes up to this one have a meaning inside the parser, so its input must have none. */
#define AGS_LAST_RESERVED_BYTE 5

/* @text starts with a blank line. An inline formula becomes a node of HTML, the one raw kind that a
 * cell may hold. */
cmark_node *ags_dialect_parse (const char *text, gsize length);

G_END_DECLS
