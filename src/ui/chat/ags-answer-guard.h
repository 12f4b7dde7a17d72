/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Keeps from a card what was meant for another: clicks and keys while it has just appeared or
 * moved, and the repeats of a key that is held down. What assistive technology does gets through.
 */

#pragma once

#include <gtk/gtk.h>

G_BEGIN_DECLS

#define AGS_TYPE_ANSWER_GUARD (ags_answer_guard_get_type ())
G_DECLARE_FINAL_TYPE (AgsAnswerGuard, ags_answer_guard, AGS, ANSWER_GUARD, GObject)

/* @form holds the card’s controls. It must not go before the guard does. */
AgsAnswerGuard *ags_answer_guard_new (GtkWidget *form);
/* Call when @form has new contents, or stands for something else than it did. */
void ags_answer_guard_restart (AgsAnswerGuard *self);
/* Whether a key that is pressed now, anywhere in the window, may answer. */
gboolean ags_answer_guard_lets_through (AgsAnswerGuard *self);

G_END_DECLS
