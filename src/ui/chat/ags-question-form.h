/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A request's questions. Activates "request.answer" with the answers, or with () to decline. */

#pragma once

#include <gtk/gtk.h>

#include "ui/chat/ags-row.h"

G_BEGIN_DECLS

#define AGS_TYPE_QUESTION_FORM (ags_question_form_get_type ())
G_DECLARE_FINAL_TYPE (AgsQuestionForm, ags_question_form, AGS, QUESTION_FORM, GtkBox)

GtkWidget *ags_question_form_new (AgsRow *row);

void ags_question_form_decline (AgsQuestionForm *self);
/* Picks an option of the question that has the focus, and moves on to what comes next. Without the
 * focus, that is the first one unanswered. Returns whether there is such an option. */
gboolean ags_question_form_pick (AgsQuestionForm *self, guint index);

G_END_DECLS
