/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Selectable plain text of any length. */

#pragma once

#include <gtk/gtk.h>

G_BEGIN_DECLS

/* The most that is laid out at once. More scrolls in a pane of its own. */
#define AGS_PLAIN_TEXT_MAX_BYTES 2000
#define AGS_PLAIN_TEXT_MAX_LINES 24

gboolean ags_plain_text_is_long (const char *text);
/* @name is for screen readers. */
GtkWidget *ags_plain_text_new (const char *text, const char *name);

/* For what the user is asked to allow: nothing in it is out of sight without a word. */
GtkWidget *ags_plain_text_new_literal (const char *text, const char *name, const char *css_class);

G_END_DECLS
