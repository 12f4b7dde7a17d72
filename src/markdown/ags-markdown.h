/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <gio/gio.h>

#include "markdown/ags-block.h"

G_BEGIN_DECLS

/* GitHub Flavored Markdown as a flat GListModel of AgsBlock. The blocks depend on the text alone,
 * never on the pieces in which it came. */
#define AGS_TYPE_MARKDOWN (ags_markdown_get_type ())
G_DECLARE_FINAL_TYPE (AgsMarkdown, ags_markdown, AGS, MARKDOWN, GObject)

AgsMarkdown *ags_markdown_new (void);
/* @text may end in the middle of a character. A @length of -1 means all of it. */
void ags_markdown_append (AgsMarkdown *self, const char *text, gssize length);
/* Keeps the blocks that stay the same. A text that extends the current one is only appended to. */
void ags_markdown_set_text (AgsMarkdown *self, const char *text);

/* FALSE as long as it has had no details. */
gboolean ags_markdown_may_fold (AgsMarkdown *self);
/* Tells each summary that shows, and is not expanded, which blocks it hides. They stay items. */
void ags_markdown_fold (AgsMarkdown *self);

G_END_DECLS
