/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/chat/ags-question-form.h"

#include <glib/gi18n.h>

#include "ui/chat/ags-question-field.h"
#include "ui/widgets/ags-widget-util.h"
#include "ui/widgets/ags-wrap-box.h"

struct _AgsQuestionForm
{
  GtkBox parent_instance;

  AgsPart *part;
  AgsViewState *view_state;
  GPtrArray *fields;
  GtkWidget *submit_button;
};

G_DEFINE_FINAL_TYPE (AgsQuestionForm, ags_question_form, GTK_TYPE_BOX)

static void
save_answers (AgsQuestionForm *self)
{
  gboolean is_complete = self->fields->len > 0;
  GVariantBuilder answers;

  g_variant_builder_init (&answers, AGS_ANSWERS_TYPE);
  for (guint i = 0; i < self->fields->len; i++)
    {
      GVariant *answer = ags_question_field_get_answer (self->fields->pdata[i]);

      is_complete &= g_variant_n_children (answer) > 0;
      g_variant_builder_add_value (&answers, answer);
    }

  ags_view_state_set_answers (self->view_state, self->part, g_variant_builder_end (&answers));
  gtk_widget_set_sensitive (self->submit_button, is_complete);
}

static void
submit (AgsQuestionForm *self)
{
  if (gtk_widget_get_sensitive (self->submit_button))
    gtk_widget_activate_action (GTK_WIDGET (self), "request.answer", "v",
                                ags_view_state_get_answers (self->view_state, self->part));
}

static guint
find_current_field (AgsQuestionForm *self)
{
  GVariant *answers = ags_view_state_get_answers (self->view_state, self->part);
  guint index;

  if (g_ptr_array_find (self->fields, gtk_widget_get_focus_child (GTK_WIDGET (self)), &index))
    return index;

  for (index = 0; index + 1 < self->fields->len; index++)
    {
      g_autoptr (GVariant) answer = g_variant_get_child_value (answers, index);

      if (g_variant_n_children (answer) == 0)
        break;
    }

  return index;
}

static void
add_field (AgsQuestionForm *self, GVariant *question)
{
  GVariant *answers = ags_view_state_get_answers (self->view_state, self->part);
  AgsQuestionField *field = ags_question_field_new (question);

  if (answers != NULL && self->fields->len < g_variant_n_children (answers))
    {
      g_autoptr (GVariant) answer = g_variant_get_child_value (answers, self->fields->len);

      ags_question_field_set_answer (field, answer);
    }

  g_signal_connect_swapped (field, "changed", G_CALLBACK (save_answers), self);
  g_signal_connect_swapped (field, "activate", G_CALLBACK (submit), self);
  g_ptr_array_add (self->fields, field);
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (field));
}

static GtkWidget *
add_button (AgsQuestionForm *self, GtkWidget *box, const char *label, GCallback clicked)
{
  GtkWidget *button = ags_choice_button_new (label, TRUE);

  g_signal_connect_swapped (button, "clicked", clicked, self);
  gtk_widget_set_parent (button, box);
  return button;
}

static gboolean
ags_question_form_grab_focus (GtkWidget *widget)
{
  GPtrArray *fields = AGS_QUESTION_FORM (widget)->fields;

  return fields->len > 0 && gtk_widget_grab_focus (fields->pdata[0]);
}

static void
ags_question_form_finalize (GObject *object)
{
  AgsQuestionForm *self = AGS_QUESTION_FORM (object);

  g_ptr_array_unref (self->fields);
  g_object_unref (self->part);
  g_object_unref (self->view_state);

  G_OBJECT_CLASS (ags_question_form_parent_class)->finalize (object);
}

static void
ags_question_form_class_init (AgsQuestionFormClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_question_form_finalize;
  GTK_WIDGET_CLASS (klass)->grab_focus = ags_question_form_grab_focus;
}

static void
ags_question_form_init (AgsQuestionForm *self)
{
  self->fields = g_ptr_array_new ();
}

GtkWidget *
ags_question_form_new (AgsRow *row)
{
  AgsQuestionForm *self = g_object_new (AGS_TYPE_QUESTION_FORM, "orientation",
                                        GTK_ORIENTATION_VERTICAL, "spacing", 16, NULL);
  GtkWidget *buttons = ags_wrap_box_new ();
  GVariant *questions;

  self->part = g_object_ref (ags_row_get_subject (row));
  self->view_state = g_object_ref (ags_row_get_view_state (row));
  questions = ags_part_get_record (self->part)->details;
  if (questions != NULL && g_variant_is_of_type (questions, AGS_QUESTIONS_TYPE))
    for (gsize i = 0; i < g_variant_n_children (questions); i++)
      {
        g_autoptr (GVariant) question = g_variant_get_child_value (questions, i);

        add_field (self, question);
      }

  self->submit_button = add_button (self, buttons, _ ("_Submit"), G_CALLBACK (submit));
  gtk_widget_add_css_class (self->submit_button, "suggested-action");
  add_button (self, buttons, _ ("_Decline"), G_CALLBACK (ags_question_form_decline));
  gtk_box_append (GTK_BOX (self), buttons);

  save_answers (self);
  return GTK_WIDGET (self);
}

void
ags_question_form_decline (AgsQuestionForm *self)
{
  gtk_widget_activate_action (GTK_WIDGET (self), "request.answer", "v", g_variant_new ("()"));
}

gboolean
ags_question_form_pick (AgsQuestionForm *self, guint index)
{
  guint current = find_current_field (self);
  AgsQuestionField *field = current < self->fields->len ? self->fields->pdata[current] : NULL;

  if (field == NULL || !ags_question_field_pick (field, index))
    return FALSE;

  if (ags_question_field_is_multiple (field))
    gtk_widget_grab_focus (current + 1 < self->fields->len
                                   || !gtk_widget_get_sensitive (self->submit_button)
                               ? GTK_WIDGET (field)
                               : self->submit_button);
  else if (current + 1 < self->fields->len)
    gtk_widget_grab_focus (self->fields->pdata[current + 1]);
  else
    submit (self);
  return TRUE;
}
