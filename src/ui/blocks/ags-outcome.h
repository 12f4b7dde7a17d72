/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <adwaita.h>

G_BEGIN_DECLS

/* Telling how something went that takes a while, and may outlast the widget that started it. */

/* A reference to what stands for the window of @widget in the calls below. They do nothing once
 * that is closed. */
GtkWidget *ags_outcome_ref_stage (GtkWidget *widget);

/* All of a program’s @output, in a dialog. @body may be NULL. Returns that, or NULL. */
GObject *ags_outcome_show_output (GtkWidget *stage, const char *heading, const char *body,
                                  const char *output);
/* Nothing for one that the user has cancelled. */
void ags_outcome_show_error (GtkWidget *stage, const char *heading, const GError *error);

/* A toast of plain text. Its button, if @label is not NULL, calls @func with the stage and @data,
 * which it takes. */
typedef void (*AgsOutcomeFunc) (GtkWidget *stage, gpointer data);
void ags_outcome_toast (GtkWidget *stage, const char *text, const char *label, AgsOutcomeFunc func,
                        gpointer data, GDestroyNotify free_data);

/* For a pane whose buttons the window’s toasts would cover: those above go to its own @overlay,
 * from when that is mapped until it is unmapped. The last to ask gets them. */
void ags_outcome_attract_toasts (AdwToastOverlay *overlay, gboolean attracts);
/* Takes @toast, for whichever overlay of an open stage that is. */
void ags_outcome_add_toast (GtkWidget *stage, AdwToast *toast);

/* For a dialog’s "extra-child": text that scrolls rather than make it large. */
GtkWidget *ags_output_view_new (const char *caption, const char *output);

G_END_DECLS
