/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/chat/ags-question-field.h"

#include <glib/gi18n.h>

#include "base/ags-property.h"
#include "ui/chat/ags-plain-text.h"
#include "ui/widgets/ags-text.h"
#include "ui/widgets/ags-widget-util.h"

#define MAX_OPTIONS 100
#define MAX_LABEL_BYTES 1000
#define MAX_LABEL_LINES 12

struct _AgsQuestionField
{
  GtkBox parent_instance;

  gboolean is_multiple;
  GPtrArray *labels;
  GPtrArray *buttons; /* one for each label */
  GtkEditable *entry; /* or NULL */
  GtkCheckButton *first_mark;
};

G_DEFINE_FINAL_TYPE (AgsQuestionField, ags_question_field, GTK_TYPE_BOX)

static guint changed_signal;
static guint activate_signal;

static void
choose_only (AgsQuestionField *self, GtkToggleButton *chosen)
{
  for (guint i = 0; i < self->buttons->len && !self->is_multiple; i++)
    if (self->buttons->pdata[i] != chosen)
      gtk_toggle_button_set_active (self->buttons->pdata[i], FALSE);
}

static void
toggled_cb (AgsQuestionField *self, GtkToggleButton *button)
{
  if (gtk_toggle_button_get_active (button))
    choose_only (self, button);

  /* The text stays, in case they change their mind again, but no longer counts. */
  if (self->entry != NULL)
    ags_widget_set_css_class (GTK_WIDGET (self->entry), "overruled",
                              !self->is_multiple && gtk_toggle_button_get_active (button));
  g_signal_emit (self, changed_signal, 0);
}

static void
typed_cb (AgsQuestionField *self)
{
  choose_only (self, NULL);
  g_signal_emit (self, changed_signal, 0);
}

static void
entry_activated_cb (AgsQuestionField *self)
{
  g_signal_emit (self, activate_signal, 0);
}

static void
add_text (GtkWidget *box, const char *text, const char *css_class)
{
  g_autofree char *shown = ags_text_shorten (text, MAX_LABEL_BYTES, MAX_LABEL_LINES);

  if (*shown != '\0')
    gtk_box_append (GTK_BOX (box), ags_wrapping_label_new (shown, css_class));
}

static GtkWidget *
create_mark (AgsQuestionField *self, GtkWidget *button)
{
  GtkWidget *mark =
      g_object_new (GTK_TYPE_CHECK_BUTTON, "accessible-role", GTK_ACCESSIBLE_ROLE_PRESENTATION,
                    "can-focus", FALSE, "can-target", FALSE, "valign", GTK_ALIGN_CENTER, NULL);

  /* Being in a group is what makes it round. */
  if (!self->is_multiple && self->first_mark != NULL)
    gtk_check_button_set_group (GTK_CHECK_BUTTON (mark), self->first_mark);
  else
    self->first_mark = GTK_CHECK_BUTTON (mark);

  g_object_bind_property (button, "active", mark, "active", G_BINDING_DEFAULT);
  return mark;
}

/* A toggle button, because unlike a check button it can be pressed through accessibility. */
static void
add_option (AgsQuestionField *self, const char *label, const char *description)
{
  GtkWidget *button = gtk_toggle_button_new ();
  GtkWidget *line = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 10);
  GtkWidget *texts = gtk_box_new (GTK_ORIENTATION_VERTICAL, 1);

  add_text (texts, label, NULL);
  add_text (texts, description, "caption");
  gtk_widget_set_valign (texts, GTK_ALIGN_CENTER);
  gtk_box_append (GTK_BOX (line), create_mark (self, button));
  gtk_box_append (GTK_BOX (line), texts);

  gtk_button_set_child (GTK_BUTTON (button), line);
  gtk_widget_add_css_class (button, "option");
  gtk_accessible_update_property (GTK_ACCESSIBLE (button), GTK_ACCESSIBLE_PROPERTY_LABEL, label,
                                  GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, description, -1);
  g_signal_connect_swapped (button, "toggled", G_CALLBACK (toggled_cb), self);

  g_ptr_array_add (self->labels, g_strdup (label));
  g_ptr_array_add (self->buttons, button);
  gtk_box_append (GTK_BOX (self), button);
}

static void
add_entry (AgsQuestionField *self)
{
  const char *name = self->buttons->len > 0 ? _ ("Another answer") : _ ("Your answer");
  GtkWidget *entry = g_object_new (GTK_TYPE_ENTRY, "placeholder-text", name, NULL);

  ags_widget_set_accessible_label (entry, name);
  g_signal_connect_swapped (entry, "changed", G_CALLBACK (typed_cb), self);
  g_signal_connect_swapped (entry, "activate", G_CALLBACK (entry_activated_cb), self);
  gtk_box_append (GTK_BOX (self), entry);
  self->entry = GTK_EDITABLE (entry);
}

static gboolean
ags_question_field_grab_focus (GtkWidget *widget)
{
  AgsQuestionField *self = AGS_QUESTION_FIELD (widget);

  return gtk_widget_grab_focus (self->buttons->len > 0 ? self->buttons->pdata[0] : self->entry);
}

static void
ags_question_field_finalize (GObject *object)
{
  AgsQuestionField *self = AGS_QUESTION_FIELD (object);

  g_ptr_array_unref (self->labels);
  g_ptr_array_unref (self->buttons);

  G_OBJECT_CLASS (ags_question_field_parent_class)->finalize (object);
}

static void
ags_question_field_class_init (AgsQuestionFieldClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ags_question_field_finalize;
  widget_class->grab_focus = ags_question_field_grab_focus;

  changed_signal = AGS_SIGNAL (klass, "changed", 0);
  activate_signal = AGS_SIGNAL (klass, "activate", 0);

  gtk_widget_class_set_css_name (widget_class, "questionfield");
}

static void
ags_question_field_init (AgsQuestionField *self)
{
  self->labels = g_ptr_array_new_with_free_func (g_free);
  self->buttons = g_ptr_array_new ();
}

AgsQuestionField *
ags_question_field_new (GVariant *question)
{
  AgsQuestionField *self = g_object_new (AGS_TYPE_QUESTION_FIELD, "orientation",
                                         GTK_ORIENTATION_VERTICAL, "spacing", 6, NULL);
  g_autoptr (GVariantIter) options = NULL;
  const char *header, *text, *label, *description;
  gboolean allows_text;

  g_variant_get (question, "(&s&sbba(ss))", &header, &text, &self->is_multiple, &allows_text,
                 &options);

  add_text (GTK_WIDGET (self), header, "caption-heading");
  gtk_box_append (GTK_BOX (self), ags_plain_text_new (text, _ ("Question")));
  while (self->buttons->len < MAX_OPTIONS
         && g_variant_iter_next (options, "(&s&s)", &label, &description))
    add_option (self, label, description);
  if (allows_text || self->buttons->len == 0)
    add_entry (self);

  return self;
}

GVariant *
ags_question_field_get_answer (AgsQuestionField *self)
{
  g_autoptr (GPtrArray) answer = g_ptr_array_new ();
  const char *typed = self->entry != NULL ? gtk_editable_get_text (self->entry) : "";

  for (guint i = 0; i < self->buttons->len; i++)
    if (gtk_toggle_button_get_active (self->buttons->pdata[i]))
      g_ptr_array_add (answer, self->labels->pdata[i]);

  if (!ags_text_is_blank (typed) && (self->is_multiple || answer->len == 0))
    g_ptr_array_add (answer, (char *) typed);

  return g_variant_new_strv ((const char *const *) answer->pdata, answer->len);
}

void
ags_question_field_set_answer (AgsQuestionField *self, GVariant *answer)
{
  g_autofree const char **texts = g_variant_get_strv (answer, NULL);
  guint index;

  for (const char **text = texts; *text != NULL; text++)
    if (g_ptr_array_find_with_equal_func (self->labels, *text, g_str_equal, &index))
      gtk_toggle_button_set_active (self->buttons->pdata[index], TRUE);
    else if (self->entry != NULL)
      gtk_editable_set_text (self->entry, *text);
}

gboolean
ags_question_field_is_multiple (AgsQuestionField *self)
{
  return self->is_multiple;
}

gboolean
ags_question_field_pick (AgsQuestionField *self, guint index)
{
  GtkToggleButton *button = index < self->buttons->len ? self->buttons->pdata[index] : NULL;

  if (button == NULL)
    return FALSE;

  gtk_toggle_button_set_active (button,
                                !self->is_multiple || !gtk_toggle_button_get_active (button));
  return TRUE;
}
