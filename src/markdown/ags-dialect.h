/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Markdown as models write it: cmark-gfm, and an extension for where they depart from it. */

#pragma once

#include <cmark-gfm.h>
#include <glib.h>

G_BEGIN_DECLS

/* Bytes up to this one have a meaning inside the parser, so its input must have none. */
#define AGS_LAST_RESERVED_BYTE 4

typedef enum
{
  /* Inline formulas, and the tags that are drawn, are nodes of HTML: the one raw kind that a cell
   * may hold. */
  AGS_READ_ALL,
  /* Not the text of paragraphs, headings and cells. */
  AGS_READ_BLOCKS,
  /* Reads their text as GitHub does, and takes definitions out of it. */
  AGS_READ_DEFINITIONS,
} AgsReading;

/* @text starts with a blank line. Definitions from @first_line on are only text. */
cmark_node *ags_dialect_parse (const char *text, int first_line, AgsReading reading);
/* Of a block of code or HTML. */
char *ags_dialect_dup_literal (cmark_node *node);

G_END_DECLS
