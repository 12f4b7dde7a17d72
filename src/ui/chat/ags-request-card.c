/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/chat/ags-request-card.h"

#include <adwaita.h>
#include <glib/gi18n.h>

#include "markdown/ags-markdown.h"
#include "ui/blocks/ags-block-view.h"
#include "ui/chat/ags-answer-guard.h"
#include "ui/chat/ags-approval-form.h"
#include "ui/chat/ags-question-form.h"
#include "ui/widgets/ags-text.h"
#include "ui/widgets/ags-tool-looks.h"
#include "ui/widgets/ags-widget-util.h"

/* All of it is laid out at once. */
#define MAX_TEXT_BYTES 20000
#define MAX_TEXT_LINES 400

struct _AgsRequestCard
{
  GtkBox parent_instance;

  GtkImage *icon;
  GtkLabel *heading;
  GtkBox *text;
  AdwBin *form;
  GtkLabel *status;

  AgsRow *row;
  AgsPartRecord shown;
  gboolean is_whole;
  AgsMarkdown *markdown; /* or NULL */
  AgsAnswerGuard *guard;
};

G_DEFINE_FINAL_TYPE (AgsRequestCard, ags_request_card, GTK_TYPE_BOX)

static void
show_text (AgsRequestCard *self, const char *text)
{
  gsize length = ags_text_measure_start (text, MAX_TEXT_BYTES, MAX_TEXT_LINES);
  GListModel *blocks;

  ags_widget_remove_children (GTK_WIDGET (self->text));
  g_clear_object (&self->markdown);
  gtk_widget_set_visible (GTK_WIDGET (self->text), !ags_text_is_blank (text));
  if (ags_text_is_blank (text))
    return;

  self->markdown = ags_markdown_new ();
  ags_markdown_append (self->markdown, text, length);
  blocks = G_LIST_MODEL (self->markdown);
  for (guint i = 0; i < g_list_model_get_n_items (blocks); i++)
    {
      g_autoptr (AgsBlock) block = g_list_model_get_item (blocks, i);
      GtkWidget *view = ags_block_view_new ();

      ags_block_view_set_block (AGS_BLOCK_VIEW (view), block);
      gtk_box_append (self->text, view);
    }

  if (!ags_text_is_blank (text + length))
    gtk_box_append (
        self->text,
        ags_wrapping_label_new (_ ("There is more. The conversation has all of it."), "warning"));
}

static void
show_request (AgsRequestCard *self)
{
  gboolean is_question = ags_row_get_kind (self->row) == AGS_ROW_QUESTION;
  const AgsToolLooks *looks =
      ags_tool_get_looks (is_question ? AGS_TOOL_QUESTION : self->shown.tool);
  const char *heading = ags_request_get_heading (&self->shown);

  gtk_image_set_from_icon_name (self->icon, looks->icon);
  gtk_label_set_label (self->heading, heading);
  ags_widget_set_accessible_label (GTK_WIDGET (self), heading);
  adw_bin_set_child (self->form, is_question ? ags_question_form_new (self->row)
                                             : ags_approval_form_new (self->row));
  if (self->is_whole)
    show_text (self, self->shown.text);
  ags_answer_guard_restart (self->guard);
}

static void
update (AgsRequestCard *self)
{
  AgsPart *part = ags_row_get_subject (self->row);
  gboolean is_answering = ags_part_get_answering (part);
  g_autofree char *problem = NULL;

  if (ags_part_record_update (&self->shown, ags_part_get_record (part)))
    show_request (self);

  if (!is_answering && ags_part_get_problem (part) != NULL)
    /* Translators: %s is the cause. */
    problem =
        g_strdup_printf (_ ("Your answer did not go through: %s"), ags_part_get_problem (part));

  gtk_widget_set_sensitive (GTK_WIDGET (self->form), !is_answering);
  ags_label_show_text (self->status, is_answering ? _ ("Sending your answer…") : problem);
  ags_widget_set_css_class (GTK_WIDGET (self->status), "error", problem != NULL);
}

/* NULL unless it is of @type, and takes an answer now. */
static gpointer
get_ready_form (AgsRequestCard *self, GType type)
{
  GtkWidget *form = adw_bin_get_child (self->form);

  return ags_answer_guard_lets_through (self->guard) && gtk_widget_is_sensitive (form)
                 && G_TYPE_CHECK_INSTANCE_TYPE (form, type)
             ? form
             : NULL;
}

static void
answer_action (GtkWidget *widget, const char *action, GVariant *boxed_answer)
{
  AgsRow *row = AGS_REQUEST_CARD (widget)->row;

  gtk_widget_activate_action (widget, "answer.give", "(ss@v)",
                              ags_execution_get_id (ags_row_get_execution (row)),
                              ags_part_get_id (ags_row_get_subject (row)), boxed_answer);
}

static gboolean
ags_request_card_grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (adw_bin_get_child (AGS_REQUEST_CARD (widget)->form));
}

static void
ags_request_card_dispose (GObject *object)
{
  AgsRequestCard *self = AGS_REQUEST_CARD (object);

  g_clear_object (&self->guard);
  g_clear_object (&self->markdown);
  g_clear_object (&self->row);
  gtk_widget_dispose_template (GTK_WIDGET (self), AGS_TYPE_REQUEST_CARD);

  G_OBJECT_CLASS (ags_request_card_parent_class)->dispose (object);
}

static void
ags_request_card_finalize (GObject *object)
{
  ags_part_record_clear (&AGS_REQUEST_CARD (object)->shown);

  G_OBJECT_CLASS (ags_request_card_parent_class)->finalize (object);
}

static void
ags_request_card_class_init (AgsRequestCardClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ags_request_card_dispose;
  G_OBJECT_CLASS (klass)->finalize = ags_request_card_finalize;
  widget_class->grab_focus = ags_request_card_grab_focus;

  gtk_widget_class_install_action (widget_class, "request.answer", "v", answer_action);

  gtk_widget_class_set_css_name (widget_class, "requestcard");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_GROUP);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/example/AgentShell/chat/ags-request-card.ui");
  gtk_widget_class_bind_template_child (widget_class, AgsRequestCard, icon);
  gtk_widget_class_bind_template_child (widget_class, AgsRequestCard, heading);
  gtk_widget_class_bind_template_child (widget_class, AgsRequestCard, text);
  gtk_widget_class_bind_template_child (widget_class, AgsRequestCard, form);
  gtk_widget_class_bind_template_child (widget_class, AgsRequestCard, status);
}

static void
ags_request_card_init (AgsRequestCard *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  self->guard = ags_answer_guard_new (GTK_WIDGET (self->form));
}

static GtkWidget *
create (AgsRow *row, gboolean is_whole)
{
  AgsRequestCard *self = g_object_new (AGS_TYPE_REQUEST_CARD, NULL);

  self->is_whole = is_whole;
  self->row = ags_row_watch (row, G_CALLBACK (update), self);
  update (self);
  return GTK_WIDGET (self);
}

GtkWidget *
ags_request_card_new (AgsRow *row)
{
  return create (row, FALSE);
}

GtkWidget *
ags_request_card_new_whole (AgsRow *row)
{
  return create (row, TRUE);
}

void
ags_request_card_hold (AgsRequestCard *self)
{
  ags_answer_guard_restart (self->guard);
}

gboolean
ags_request_card_allow_once (AgsRequestCard *self)
{
  AgsApprovalForm *form = get_ready_form (self, AGS_TYPE_APPROVAL_FORM);

  return form != NULL && ags_approval_form_choose (form, AGS_CHOICE_ALLOW_ONCE);
}

gboolean
ags_request_card_reject (AgsRequestCard *self)
{
  AgsApprovalForm *approval = get_ready_form (self, AGS_TYPE_APPROVAL_FORM);
  AgsQuestionForm *question = get_ready_form (self, AGS_TYPE_QUESTION_FORM);

  if (question == NULL)
    return approval != NULL && ags_approval_form_choose (approval, AGS_CHOICE_REJECT);

  ags_question_form_decline (question);
  return TRUE;
}

gboolean
ags_request_card_ask_reason (AgsRequestCard *self)
{
  AgsApprovalForm *form = get_ready_form (self, AGS_TYPE_APPROVAL_FORM);

  return form != NULL && ags_approval_form_ask_reason (form);
}

gboolean
ags_request_card_pick_option (AgsRequestCard *self, guint number)
{
  AgsQuestionForm *form = get_ready_form (self, AGS_TYPE_QUESTION_FORM);

  return form != NULL && number > 0 && ags_question_form_pick (form, number - 1);
}
