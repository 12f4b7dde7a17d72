/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/chat/ags-prompt-row.h"

#include <glib/gi18n.h>

#include "base/ags-util.h"
#include "model/ags-outgoing.h"
#include "ui/chat/ags-comment-cards.h"
#include "ui/chat/ags-message-menu.h"
#include "ui/chat/ags-plain-text.h"
#include "ui/widgets/ags-attachment-chip.h"
#include "ui/widgets/ags-text.h"
#include "ui/widgets/ags-widget-util.h"

#define PREVIEW_BYTES 700
#define PREVIEW_LINES 8
#define MAX_PROBLEM_BYTES 500

static const struct
{
  const char *icon;
  const char *text;
} states[] = {
  [AGS_OUTGOING_WAITING] = { "ags-clock-symbolic", N_ ("Waiting for the connection") },
  [AGS_OUTGOING_QUEUED] = { "ags-clock-symbolic", N_ ("Queued, waiting its turn") },
  [AGS_OUTGOING_SENDING] = { "ags-arrow-up-symbolic", N_ ("Sending…") },
  [AGS_OUTGOING_SENT] = { "object-select-symbolic", N_ ("Sent") },
  [AGS_OUTGOING_FAILED] = { "dialog-warning-symbolic", N_ ("Not sent") },
  [AGS_OUTGOING_UNCONFIRMED] = { "dialog-warning-symbolic",
                                 /* Translators: “Retry” is the button below this. */
                                 N_ ("This may have been sent. Retry could make it run twice.") },
  [AGS_OUTGOING_OVERDUE] = { "ags-clock-symbolic",
                             N_ ("Not sent, because it has waited a long time") },
  [AGS_OUTGOING_HELD] = { "media-playback-pause-symbolic",
                          N_ ("Held, because what came before it did not finish") },
  [AGS_OUTGOING_UNASKED] = { "dialog-warning-symbolic",
                             N_ ("Held, because the agent would run this without asking:") },
  [AGS_OUTGOING_LEAVING] = { "ags-clock-symbolic", N_ ("Withdrawing…") },
};

struct _AgsPromptRow
{
  GtkBox parent_instance;

  AgsRow *row;
  GtkWidget *menu;
  GtkWidget *bubble;
  GtkWidget *text;
  GtkWidget *more_button;
  GtkWidget *status;

  gboolean shows_all;
};

G_DEFINE_FINAL_TYPE (AgsPromptRow, ags_prompt_row, GTK_TYPE_BOX)

static GtkWidget *
create_button (const char *label, const char *action)
{
  GtkWidget *button = g_object_new (GTK_TYPE_BUTTON, "label", label, "focus-on-click", FALSE, NULL);

  gtk_actionable_set_action_name (GTK_ACTIONABLE (button), action);
  gtk_widget_add_css_class (button, "small");
  return button;
}

static void
show_text (AgsPromptRow *self, const char *text)
{
  GtkWidget *comments = ags_comment_cards_new (text);
  gboolean is_long = comments == NULL && ags_plain_text_is_long (text);
  g_autofree char *preview = NULL;

  self->shows_all = ags_row_get_expanded (self->row);
  if (is_long && !self->shows_all)
    text = preview = ags_text_shorten (text, PREVIEW_BYTES, PREVIEW_LINES);

  g_clear_pointer (&self->text, gtk_widget_unparent);
  self->text = comments ?: ags_plain_text_new (text, _ ("Prompt"));
  gtk_box_prepend (GTK_BOX (self->bubble), self->text);
  gtk_widget_set_visible (self->text, !ags_is_empty (text));
  gtk_widget_set_halign (self->bubble, is_long ? GTK_ALIGN_FILL : GTK_ALIGN_END);
  if (self->menu != NULL)
    {
      gtk_widget_set_hexpand (self->bubble, is_long);
      gtk_widget_set_hexpand (self->menu, !is_long);
    }

  if (is_long && self->more_button == NULL)
    {
      self->more_button = create_button (NULL, "row.toggle");
      gtk_widget_set_halign (self->more_button, GTK_ALIGN_START);
      gtk_box_append (GTK_BOX (self->bubble), self->more_button);
    }
  if (is_long)
    gtk_button_set_label (GTK_BUTTON (self->more_button),
                          self->shows_all ? _ ("Show Less") : _ ("Show All"));
}

static GtkWidget *
create_state (const AgsOutgoingRecord *record, gboolean needs_choice)
{
  GtkWidget *line = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6);
  GtkWidget *icon = ags_decorative_icon_new (states[record->state].icon);
  g_autofree char *problem = NULL;
  g_autofree char *text = NULL;

  if (record->state == AGS_OUTGOING_FAILED && !ags_is_empty (record->problem))
    problem = ags_text_shorten (record->problem, MAX_PROBLEM_BYTES, 4);
  if (record->steers && record->state == AGS_OUTGOING_SENT)
    text = g_strdup (_ ("Sent, for the agent’s next step"));
  else
    text = g_strjoin (" · ", _ (states[record->state].text), problem, NULL);

  gtk_widget_set_valign (icon, GTK_ALIGN_START);
  gtk_widget_set_halign (line, GTK_ALIGN_END);
  gtk_widget_add_css_class (line, record->state == AGS_OUTGOING_FAILED ? "error"
                                  : needs_choice                       ? "warning"
                                                                       : "dim-label");
  gtk_box_append (GTK_BOX (line), icon);
  gtk_box_append (GTK_BOX (line), ags_wrapping_label_new (text, "caption"));
  return line;
}

static GtkWidget *
add_choice (GtkWidget *box, const char *label, const char *action, AgsOutgoing *outgoing)
{
  GtkWidget *button = create_button (label, NULL);

  gtk_actionable_set_action_target (GTK_ACTIONABLE (button), "s", ags_outgoing_get_id (outgoing));
  gtk_actionable_set_action_name (GTK_ACTIONABLE (button), action);
  ags_widget_set_css_class (button, "flat", !ags_outgoing_needs_choice (outgoing));
  gtk_box_append (GTK_BOX (box), button);
  return button;
}

static GtkWidget *
create_choices (AgsOutgoing *outgoing)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6);
  const AgsOutgoingRecord *record = ags_outgoing_get_record (outgoing);
  gboolean needs_choice = ags_outgoing_needs_choice (outgoing);
  gboolean is_unasked = record->state == AGS_OUTGOING_UNASKED;
  gboolean is_held = record->state == AGS_OUTGOING_HELD || is_unasked;

  gtk_widget_set_halign (box, GTK_ALIGN_END);
  if (needs_choice)
    add_choice (box,
                is_unasked ? _ ("Allow and Send")
                : is_held  ? _ ("Send Now")
                           : _ ("Retry"),
                "chat.resend", outgoing);
  if (record->state == AGS_OUTGOING_QUEUED && !record->steers)
    {
      /* Translators: sends a queued message into the turn that is running. */
      GtkWidget *button = add_choice (box, _ ("Steer Now"), "chat.steer", outgoing);

      ags_widget_follow_action (button, button);
    }
  add_choice (box, _ ("Edit"), "chat.edit", outgoing);
  add_choice (box, needs_choice && !is_held ? _ ("Discard") : _ ("Withdraw"), "chat.discard",
              outgoing);
  return box;
}

static void
show_status (AgsPromptRow *self, AgsOutgoing *outgoing)
{
  const AgsOutgoingRecord *record = ags_outgoing_get_record (outgoing);
  gboolean needs_choice = ags_outgoing_needs_choice (outgoing);

  gtk_widget_set_visible (self->bubble, !ags_outgoing_get_echoed (outgoing));
  ags_widget_set_css_class (self->bubble, "unsent",
                            record->state != AGS_OUTGOING_SENDING
                                && record->state != AGS_OUTGOING_SENT);

  g_clear_pointer (&self->status, gtk_widget_unparent);
  self->status = gtk_box_new (GTK_ORIENTATION_VERTICAL, needs_choice ? 6 : 2);
  gtk_widget_add_css_class (self->status, "status");
  gtk_box_append (GTK_BOX (self->status), create_state (record, needs_choice));
  if (record->state == AGS_OUTGOING_UNASKED)
    gtk_box_append (GTK_BOX (self->status),
                    ags_plain_text_new_literal (record->problem ?: "", _ ("Request"), "literal"));
  if (needs_choice || ags_outgoing_can_withdraw (outgoing))
    gtk_box_append (GTK_BOX (self->status), create_choices (outgoing));
  gtk_box_append (GTK_BOX (self), self->status);
}

static void
show_attachments (AgsPromptRow *self, GVariant *attachments)
{
  for (gsize i = 0; attachments != NULL && i < g_variant_n_children (attachments); i++)
    {
      g_autoptr (GVariant) attachment = g_variant_get_child_value (attachments, i);

      gtk_box_append (GTK_BOX (self->bubble), ags_attachment_chip_new (attachment));
    }
}

static void
update (AgsPromptRow *self)
{
  gpointer subject = ags_row_get_subject (self->row);

  if (ags_row_get_kind (self->row) == AGS_ROW_PROMPT)
    {
      show_text (self, ags_part_get_record (subject)->text);
      /* Its files have rows of their own. */
      gtk_widget_set_visible (self->bubble, gtk_widget_get_visible (self->text));
      return;
    }

  if (self->text == NULL || self->shows_all != ags_row_get_expanded (self->row))
    show_text (self, ags_outgoing_get_record (subject)->text);
  show_status (self, subject);
}

static void
copy_action (GtkWidget *widget, const char *action, GVariant *parameter)
{
  AgsPart *prompt = ags_row_get_subject (AGS_PROMPT_ROW (widget)->row);

  gdk_clipboard_set_text (gtk_widget_get_clipboard (widget), ags_part_get_record (prompt)->text);
}

static void
ags_prompt_row_dispose (GObject *object)
{
  g_clear_object (&AGS_PROMPT_ROW (object)->row);

  G_OBJECT_CLASS (ags_prompt_row_parent_class)->dispose (object);
}

static void
ags_prompt_row_class_init (AgsPromptRowClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = ags_prompt_row_dispose;

  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (klass), "promptrow");
  gtk_widget_class_install_action (GTK_WIDGET_CLASS (klass), "prompt.copy", NULL, copy_action);
}

static void
ags_prompt_row_init (AgsPromptRow *self)
{
  self->bubble = gtk_box_new (GTK_ORIENTATION_VERTICAL, 8);
  gtk_widget_add_css_class (self->bubble, "bubble");
  gtk_box_append (GTK_BOX (self), self->bubble);
}

GtkWidget *
ags_prompt_row_new (AgsRow *row)
{
  gboolean is_outgoing = ags_row_get_kind (row) == AGS_ROW_OUTGOING;
  AgsPromptRow *self =
      g_object_new (AGS_TYPE_PROMPT_ROW, "orientation",
                    is_outgoing ? GTK_ORIENTATION_VERTICAL : GTK_ORIENTATION_HORIZONTAL, NULL);

  if (!is_outgoing)
    {
      self->menu = ags_message_menu_new (row);
      gtk_box_prepend (GTK_BOX (self), self->menu);
    }

  self->row = ags_row_watch (row, G_CALLBACK (update), self);
  update (self);
  if (is_outgoing)
    show_attachments (self, ags_outgoing_get_record (ags_row_get_subject (row))->attachments);
  return GTK_WIDGET (self);
}
