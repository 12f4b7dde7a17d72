/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "model/ags-review-notes.h"

G_BEGIN_DECLS

/* Review comments as one prompt: Markdown for an agent, which can be read back to be shown. */

char *ags_comments_format (GPtrArray *comments);

typedef struct
{
  char *place;
  char *code; /* each line with its sign, if @is_diff */
  gboolean is_diff;
  char *text;
} AgsSentComment;

/* An array of those, or NULL unless all of @message is such a prompt. @heading gets its first line.
 */
GArray *ags_comments_parse (const char *message, char **heading);

G_END_DECLS
