/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <gtksourceview/gtksource.h>

G_BEGIN_DECLS

/* A read-only source view that follows the dark style and knows its height before it is drawn. */
#define AGS_TYPE_SOURCE_TEXT (ags_source_text_get_type ())
G_DECLARE_FINAL_TYPE (AgsSourceText, ags_source_text, AGS, SOURCE_TEXT, GtkSourceView)

GtkWidget *ags_source_text_new (void);
/* Only what differs from the current text is replaced. Lines must end in newlines. */
void ags_source_text_set_text (AgsSourceText *self, const char *text);
void ags_source_text_set_language (AgsSourceText *self, GtkSourceLanguage *language);
/* Whether other text joins this one below, in place of a margin. */
void ags_source_text_set_continued (AgsSourceText *self, gboolean continued);

G_END_DECLS
