/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <adwaita.h>

G_BEGIN_DECLS

/* A few lines of text to type in, which grows with them.
 *
 * Signals:
 *   changed ()
 *   submitted ()   By Ctrl+Enter or, if it is told to, by Enter. */

#define AGS_TYPE_TEXT_FIELD (ags_text_field_get_type ())
G_DECLARE_FINAL_TYPE (AgsTextField, ags_text_field, AGS, TEXT_FIELD, AdwBin)

/* @name is also shown while it is empty. */
void ags_text_field_set_up (AgsTextField *self, const char *name, gboolean enter_submits);
char *ags_text_field_dup_text (AgsTextField *self);
void ags_text_field_set_text (AgsTextField *self, const char *text);

G_END_DECLS
