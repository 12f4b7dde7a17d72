/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Writes the text of a paragraph, a heading or a cell as Markdown. */

#pragma once

#include "markdown/ags-block.h"

G_BEGIN_DECLS

typedef struct
{
  /* AGS_BLOCK_TABLE for a cell. */
  AgsBlockKind kind;
  const char *markup;
  /* It may go on past the end of the markup’s. */
  const char *text;
  const char *const *pictures;
} AgsProseSource;

/* The bytes of the text from @start to @end, escaped only if they would not read back otherwise. */
void ags_write_prose (GString *out, const AgsProseSource *source, gsize start, gsize end);

G_END_DECLS
