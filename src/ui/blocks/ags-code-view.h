/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <gtk/gtk.h>

#include "markdown/ags-block.h"

G_BEGIN_DECLS

/* Read-only code or output in a card, with a caption and a copy button. Of a long text it draws the
 * start and offers more. Terminal escape sequences are not drawn. Copying gives the text as set. */
#define AGS_TYPE_CODE_VIEW (ags_code_view_get_type ())
G_DECLARE_FINAL_TYPE (AgsCodeView, ags_code_view, AGS, CODE_VIEW, GtkWidget)

GtkWidget *ags_code_view_new (void);
/* A text that extends the current one is only appended to. NULL is empty. */
void ags_code_view_set_text (AgsCodeView *self, const char *text);
/* A name as on a code fence, or a file’s name. NULL is plain text. */
void ags_code_view_set_language (AgsCodeView *self, const char *language);
/* With NULL, the caption is the name of the language. */
void ags_code_view_set_caption (AgsCodeView *self, const char *caption);

/* This takes the place of the three setters, for as long as the view lives. */
void ags_code_view_show_block (AgsCodeView *self, AgsBlock *block);

G_END_DECLS
