/* SPDX-License-Identifier: GPL-3.0-or-later */

/* One question: its options, and room for an answer in the user's own words where that is allowed.
 * Emits "changed", and "activate" for Enter in that answer. */

#pragma once

#include <gtk/gtk.h>

G_BEGIN_DECLS

#define AGS_TYPE_QUESTION_FIELD (ags_question_field_get_type ())
G_DECLARE_FINAL_TYPE (AgsQuestionField, ags_question_field, AGS, QUESTION_FIELD, GtkBox)

/* @question is an item of AGS_QUESTIONS_TYPE. */
AgsQuestionField *ags_question_field_new (GVariant *question);

/* The labels chosen and the text typed: a floating "as", empty if there is no answer yet. */
GVariant *ags_question_field_get_answer (AgsQuestionField *self);
void ags_question_field_set_answer (AgsQuestionField *self, GVariant *answer);
gboolean ags_question_field_is_multiple (AgsQuestionField *self);
/* Chooses an option; where several may be, toggles it. Returns whether there is one at @index. */
gboolean ags_question_field_pick (AgsQuestionField *self, guint index);

G_END_DECLS
