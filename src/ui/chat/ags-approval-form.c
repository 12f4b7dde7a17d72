/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/chat/ags-approval-form.h"

#include <glib/gi18n.h>

#include "base/ags-util.h"
#include "model/ags-grant.h"
#include "ui/chat/ags-patch-view.h"
#include "ui/chat/ags-plain-text.h"
#include "ui/widgets/ags-text.h"
#include "ui/widgets/ags-tool-looks.h"
#include "ui/widgets/ags-widget-util.h"
#include "ui/widgets/ags-wrap-box.h"

#define MAX_CHOICES 12
#define MAX_LABEL_BYTES 200
#define MAX_SPOKEN_BYTES 2000
#define MAX_SPOKEN_LINES 40

static const char *const usual_labels[] = {
  [AGS_CHOICE_ALLOW_ONCE] = N_ ("Allow _Once"),
  [AGS_CHOICE_ALLOW_ALWAYS] = N_ ("_Always Allow"),
  [AGS_CHOICE_REJECT] = N_ ("_Reject"),
};

struct _AgsApprovalForm
{
  GtkBox parent_instance;

  AgsRow *row;
  GtkWidget *buttons;
  GtkWidget *allow_button;  /* the first of its kind, or NULL */
  GtkWidget *reject_button; /* likewise */
  GtkWidget *reason_button; /* or NULL */
  GtkEditable *reason;      /* NULL until it is asked for */
};

G_DEFINE_FINAL_TYPE (AgsApprovalForm, ags_approval_form, GTK_TYPE_BOX)

static void
add_literal (AgsApprovalForm *self, const char *text, const char *css_class)
{
  gtk_box_append (GTK_BOX (self), ags_plain_text_new_literal (text, _ ("Request"), css_class));
}

static void
add_diff (AgsApprovalForm *self, const char *diff, const char *path)
{
  GtkWidget *view = ags_patch_view_new ();

  ags_patch_view_set_text (AGS_PATCH_VIEW (view), diff, path);
  gtk_box_append (GTK_BOX (self), view);
}

static void
add_subject (AgsApprovalForm *self, const AgsPartRecord *record)
{
  g_autofree char *title = ags_tool_dup_subject (record);
  const char *input = record->input;
  gboolean has_diff = !ags_is_empty (record->diff);

  /* Its title is only its first line. */
  if (record->tool == AGS_TOOL_PLAN && !ags_is_empty (record->text))
    return;

  if (has_diff && record->tool == AGS_TOOL_EDIT)
    input = NULL;

  if (ags_is_empty (input) && !has_diff && !ags_is_empty (title)
      && record->tool != AGS_TOOL_DECISION)
    add_literal (self, title, "literal");
  else if (!ags_is_empty (title) && record->tool != AGS_TOOL_COMMAND
           && !(has_diff && strstr (record->diff, title) != NULL))
    add_literal (self, title, "subject");

  if (!ags_is_empty (input))
    add_literal (self, input, "literal");
  if (has_diff)
    add_diff (self, record->diff, record->title);

  if (!ags_is_empty (record->folder))
    {
      /* Translators: where a command will run. */
      g_autofree char *place = g_strdup_printf (_ ("In the folder %s"), record->folder);

      add_literal (self, place, "subject");
    }
}

/* A screen reader says nothing of the text around the button that has the focus. */
static void
describe_button (GtkWidget *button, const char *text)
{
  g_autofree char *start = ags_text_shorten (text, MAX_SPOKEN_BYTES, MAX_SPOKEN_LINES);
  g_autofree char *revealed = ags_text_reveal_command (start);

  gtk_accessible_update_property (GTK_ACCESSIBLE (button), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                  revealed, -1);
}

static void
describe_request (GtkWidget *button, const AgsPartRecord *record)
{
  g_autofree char *title = ags_tool_dup_subject (record);
  gboolean is_command = record->tool == AGS_TOOL_COMMAND && !ags_is_empty (record->input);

  describe_button (button, is_command ? record->input : title);
}

static void
add_scope (AgsApprovalForm *self, GtkWidget *button, const char *scope)
{
  const char *label = gtk_label_get_text (GTK_LABEL (gtk_button_get_child (GTK_BUTTON (button))));
  /* Translators: the label of a button, and what it would allow, such as “git status *”. */
  g_autofree char *text = g_strdup_printf (_ ("“%1$s” covers: %2$s"), label, scope);

  add_literal (self, text, "scope");
  describe_button (button, text);
}

static const char *
describe_grant (AgsTool tool)
{
  if (tool == AGS_TOOL_COMMAND)
    return _ ("this very command, in this session");

  return tool == AGS_TOOL_EDIT ? _ ("any edit of this file, in this session")
                               : _ ("this very request, in this session");
}

static void
add_grant (AgsApprovalForm *self, AgsExecution *execution, const AgsPartRecord *record)
{
  g_autoptr (GVariant) grant = ags_grant_new (record);
  GtkWidget *button;

  if (grant == NULL)
    return;

  button = ags_choice_button_new (_ (usual_labels[AGS_CHOICE_ALLOW_ALWAYS]), TRUE);
  gtk_actionable_set_action_target (GTK_ACTIONABLE (button), "(ss)",
                                    ags_execution_get_id (execution), record->id);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (button), "answer.grant");
  gtk_widget_set_parent (button, self->buttons);
  add_scope (self, button, describe_grant (record->tool));
  ags_widget_follow_action (button, button);
  ags_widget_follow_action (gtk_widget_get_last_child (GTK_WIDGET (self)), button);
}

static void
add_choices_of_kind (AgsApprovalForm *self, GVariant *choices, AgsChoiceKind wanted)
{
  gboolean is_first = TRUE;

  for (gsize i = 0; i < MIN (g_variant_n_children (choices), MAX_CHOICES); i++)
    {
      g_autofree char *short_label = NULL;
      g_autofree char *own_label = NULL;
      const char *id, *label, *scope;
      gboolean is_usual;
      GtkWidget *button;
      guint32 kind;

      g_variant_get_child (choices, i, "(&s&s&su)", &id, &label, &scope, &kind);
      if (MIN (kind, AGS_CHOICE_OTHER) != wanted)
        continue;

      is_usual = *label == '\0' && wanted != AGS_CHOICE_OTHER;
      short_label = ags_text_shorten (*label != '\0' ? label : id, MAX_LABEL_BYTES, 1);
      own_label = ags_text_reveal_controls (short_label);
      button = ags_choice_button_new (is_usual ? _ (usual_labels[wanted]) : own_label, is_usual);
      gtk_actionable_set_action_target (GTK_ACTIONABLE (button), "s", id);
      gtk_actionable_set_action_name (GTK_ACTIONABLE (button), "approval.choose");
      gtk_widget_set_parent (button, self->buttons);

      if (is_first && wanted == AGS_CHOICE_ALLOW_ONCE)
        self->allow_button = button;
      if (is_first && wanted == AGS_CHOICE_REJECT)
        self->reject_button = button;
      if (*scope != '\0')
        add_scope (self, button, scope);
      is_first = FALSE;
    }
}

static void
choose (AgsApprovalForm *self, const char *id)
{
  g_autofree char *reason =
      g_strstrip (g_strdup (self->reason != NULL ? gtk_editable_get_text (self->reason) : ""));

  gtk_widget_activate_action (GTK_WIDGET (self), "request.answer", "v",
                              g_variant_new ("(ss)", id, reason));
}

static void
choose_action (GtkWidget *widget, const char *action, GVariant *id)
{
  choose (AGS_APPROVAL_FORM (widget), g_variant_get_string (id, NULL));
}

static void
reason_activated_cb (AgsApprovalForm *self)
{
  ags_approval_form_choose (self, AGS_CHOICE_REJECT);
}

/* It is kept as the answer to one question, so that it outlasts this widget. */
static void
save_reason (AgsApprovalForm *self)
{
  ags_view_state_set_answers (
      ags_row_get_view_state (self->row), ags_row_get_subject (self->row),
      g_variant_new_parsed ("[[%s]]", gtk_editable_get_text (self->reason)));
}

static gboolean
is_about_plan (AgsApprovalForm *self)
{
  return ags_part_get_record (ags_row_get_subject (self->row))->tool == AGS_TOOL_PLAN;
}

static void
show_reason (AgsApprovalForm *self, const char *text)
{
  GtkWidget *entry = g_object_new (GTK_TYPE_ENTRY, "text", text, "placeholder-text",
                                   is_about_plan (self) ? _ ("What to change in the plan")
                                                        : _ ("Why, or what to do instead"),
                                   "css-classes", (const char *[]){ "reason", NULL }, NULL);

  self->reason = GTK_EDITABLE (entry);
  ags_widget_set_accessible_label (entry, _ ("Reason"));
  g_signal_connect_swapped (entry, "changed", G_CALLBACK (save_reason), self);
  g_signal_connect_swapped (entry, "activate", G_CALLBACK (reason_activated_cb), self);
  gtk_widget_insert_before (entry, GTK_WIDGET (self), self->buttons);

  /* The button that stands out is the one that Enter stands for. */
  if (self->allow_button != NULL)
    gtk_widget_remove_css_class (self->allow_button, "suggested-action");
  gtk_widget_add_css_class (self->reject_button, "suggested-action");
}

static void
offer_reason (AgsApprovalForm *self)
{
  GVariant *saved = ags_view_state_get_answers (ags_row_get_view_state (self->row),
                                                ags_row_get_subject (self->row));

  if (saved != NULL)
    {
      g_autoptr (GVariant) answer = g_variant_get_child_value (saved, 0);
      const char *text;

      g_variant_get_child (answer, 0, "&s", &text);
      show_reason (self, text);
      return;
    }

  self->reason_button = ags_choice_button_new (
      is_about_plan (self) ? _ ("Ask for _Changes…") : _ ("Reject _With a Reason…"), TRUE);
  gtk_widget_add_css_class (self->reason_button, "flat");
  g_signal_connect_swapped (self->reason_button, "clicked",
                            G_CALLBACK (ags_approval_form_ask_reason), self);
  gtk_widget_set_parent (self->reason_button, self->buttons);
}

static gboolean
ags_approval_form_grab_focus (GtkWidget *widget)
{
  AgsApprovalForm *self = AGS_APPROVAL_FORM (widget);
  GtkWidget *first = gtk_widget_get_first_child (self->buttons);

  if (self->reason != NULL)
    return ags_approval_form_ask_reason (self);

  return first != NULL && gtk_widget_grab_focus (first);
}

static void
ags_approval_form_finalize (GObject *object)
{
  g_object_unref (AGS_APPROVAL_FORM (object)->row);

  G_OBJECT_CLASS (ags_approval_form_parent_class)->finalize (object);
}

static void
ags_approval_form_class_init (AgsApprovalFormClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ags_approval_form_finalize;
  widget_class->grab_focus = ags_approval_form_grab_focus;

  gtk_widget_class_install_action (widget_class, "approval.choose", "s", choose_action);
}

static void
ags_approval_form_init (AgsApprovalForm *self)
{
}

GtkWidget *
ags_approval_form_new (AgsRow *row)
{
  const AgsPartRecord *record = ags_part_get_record (ags_row_get_subject (row));
  AgsApprovalForm *self = g_object_new (AGS_TYPE_APPROVAL_FORM, "orientation",
                                        GTK_ORIENTATION_VERTICAL, "spacing", 12, NULL);

  self->row = g_object_ref (row);
  add_subject (self, record);
  self->buttons = ags_wrap_box_new ();
  gtk_box_append (GTK_BOX (self), self->buttons);

  if (record->details != NULL && g_variant_is_of_type (record->details, AGS_CHOICES_TYPE))
    {
      add_choices_of_kind (self, record->details, AGS_CHOICE_ALLOW_ONCE);
      add_grant (self, ags_row_get_execution (row), record);
      add_choices_of_kind (self, record->details, AGS_CHOICE_OTHER);
      add_choices_of_kind (self, record->details, AGS_CHOICE_REJECT);
    }

  if (self->allow_button != NULL)
    {
      gtk_widget_add_css_class (self->allow_button, "suggested-action");
      describe_request (self->allow_button, record);
    }
  if (self->reject_button != NULL)
    offer_reason (self);

  return GTK_WIDGET (self);
}

gboolean
ags_approval_form_choose (AgsApprovalForm *self, AgsChoiceKind kind)
{
  const char *id =
      ags_find_choice (ags_part_get_record (ags_row_get_subject (self->row))->details, kind);

  if (id != NULL)
    choose (self, id);
  return id != NULL;
}

gboolean
ags_approval_form_ask_reason (AgsApprovalForm *self)
{
  if (self->reject_button == NULL)
    return FALSE;

  if (self->reason == NULL)
    show_reason (self, "");
  gtk_entry_grab_focus_without_selecting (GTK_ENTRY (self->reason));
  gtk_editable_set_position (self->reason, -1);
  if (self->reason_button != NULL)
    gtk_widget_set_visible (self->reason_button, FALSE);
  return TRUE;
}
