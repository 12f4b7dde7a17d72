/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/chat/ags-note-row.h"

#include <glib/gi18n.h>

#include "base/ags-util.h"
#include "ui/review/ags-changes-button.h"
#include "ui/widgets/ags-text.h"
#include "ui/widgets/ags-widget-util.h"
#include "ui/widgets/ags-wrap-box.h"

#define MAX_BYTES 2000
#define MAX_LINES 20

struct _AgsNoteRow
{
  GtkBox parent_instance;

  GtkWidget *icon;
  GtkLabel *label;
  GtkWidget *button;
  GtkWidget *details_button;
  GtkWidget *changes_button;
  GtkWidget *ways_on[2];
  AgsPhase offered_for;
  GtkToggleButton *log_button;

  AgsRow *row;
};

G_DEFINE_FINAL_TYPE (AgsNoteRow, ags_note_row, GTK_TYPE_BOX)

static void
show (AgsNoteRow *self, const char *css_class, const char *icon, const char *text)
{
  gtk_widget_set_css_classes (GTK_WIDGET (self), (const char *[]){ css_class, NULL });
  gtk_widget_set_visible (self->icon, icon != NULL);
  gtk_image_set_from_icon_name (GTK_IMAGE (self->icon), icon);
  ags_label_show_text (self->label, text);
}

static GtkWidget *
get_line (AgsNoteRow *self)
{
  return gtk_widget_get_parent (GTK_WIDGET (self->label));
}

/* In a narrow window, the buttons would leave no room for the words. */
static void
let_line_wrap (AgsNoteRow *self)
{
  GtkWidget *line, *child;

  if (AGS_IS_WRAP_BOX (get_line (self)))
    return;

  line = ags_wrap_box_new ();
  while ((child = gtk_widget_get_next_sibling (self->icon)) != NULL)
    {
      g_autoptr (GtkWidget) held = g_object_ref (child);

      gtk_widget_unparent (held);
      gtk_widget_set_parent (held, line);
    }
  gtk_box_append (GTK_BOX (self), line);
}

static void
offer_copy (AgsNoteRow *self, const char *label)
{
  gtk_button_set_icon_name (GTK_BUTTON (self->button), "edit-copy-symbolic");
  gtk_widget_set_tooltip_text (self->button, label);
  ags_widget_set_accessible_label (self->button, label);
  gtk_widget_set_visible (self->button, TRUE);
}

static void
offer_details (AgsNoteRow *self, AgsExecution *execution)
{
  if (self->details_button != NULL)
    return;

  self->details_button = g_object_new (GTK_TYPE_BUTTON, "icon-name", "ags-waterfall-symbolic",
                                       "tooltip-text", _ ("Execution Details"), "focus-on-click",
                                       FALSE, "has-frame", FALSE, "valign", GTK_ALIGN_CENTER, NULL);
  gtk_widget_add_css_class (self->details_button, "small");
  ags_widget_set_accessible_label (self->details_button, _ ("Execution Details"));
  gtk_actionable_set_action_target (GTK_ACTIONABLE (self->details_button), "s",
                                    ags_execution_get_id (execution));
  gtk_actionable_set_action_name (GTK_ACTIONABLE (self->details_button), "chat.show-details");
  gtk_widget_set_parent (self->details_button, get_line (self));
}

static GtkWidget *
offer_way_on (AgsNoteRow *self, const char *label, const char *action)
{
  GtkWidget *button =
      g_object_new (GTK_TYPE_BUTTON, "label", label, "valign", GTK_ALIGN_CENTER, NULL);

  gtk_widget_add_css_class (button, "small");
  gtk_actionable_set_action_target (GTK_ACTIONABLE (button), "s",
                                    ags_execution_get_id (ags_row_get_execution (self->row)));
  gtk_actionable_set_action_name (GTK_ACTIONABLE (button), action);
  gtk_widget_insert_after (button, get_line (self), GTK_WIDGET (self->label));
  ags_widget_follow_action (button, button);
  return button;
}

/* Which of Retry and Continue shows is up to their actions. */
static void
offer_ways_on (AgsNoteRow *self, AgsPhase phase)
{
  if (phase != AGS_PHASE_NOT_RUN && !ags_row_is_latest (self->row))
    phase = AGS_PHASE_COMPLETED;
  if (phase == self->offered_for)
    return;

  self->offered_for = phase;
  g_clear_pointer (&self->ways_on[0], gtk_widget_unparent);
  g_clear_pointer (&self->ways_on[1], gtk_widget_unparent);

  if (phase == AGS_PHASE_NOT_RUN)
    self->ways_on[0] = offer_way_on (self, _ ("Run Now"), "chat.run");
  else if (phase != AGS_PHASE_COMPLETED)
    {
      self->ways_on[0] = offer_way_on (self, _ ("Retry"), "chat.repeat");
      self->ways_on[1] = offer_way_on (self, _ ("Continue"), "chat.continue");
    }
}

static void
offer_changes (AgsNoteRow *self, AgsExecution *execution)
{
  g_clear_pointer (&self->changes_button, gtk_widget_unparent);
  self->changes_button = ags_changes_button_new (execution);
  if (self->changes_button != NULL)
    gtk_widget_set_parent (self->changes_button, get_line (self));
}

static char *
describe_head (AgsRow *row)
{
  AgsExecution *first = ags_row_get_execution (row);
  gint64 started_at =
      first != NULL ? ags_execution_get_record (first)->started_at : g_get_real_time () / 1000;
  g_autoptr (GDateTime) date = NULL;

  if (ags_row_get_message (row) != NULL)
    /* Translators: %s is the cause. */
    return g_strdup_printf (_ ("Could not load earlier messages: %s"), ags_row_get_message (row));
  if (ags_row_is_busy (row))
    return g_strdup (_ ("Loading earlier messages…"));

  if (started_at > 0)
    date = g_date_time_new_from_unix_local (started_at / 1000);
  /* Translators: the day on which a session began, as for g_date_time_format (). */
  return date != NULL ? g_date_time_format (date, _ ("%A, %-d %B %Y")) : NULL;
}

static void
show_head (AgsNoteRow *self)
{
  g_autofree char *text = describe_head (self->row);

  show (self, "head", NULL, text);
  gtk_widget_set_hexpand (GTK_WIDGET (self->label), TRUE);
  gtk_label_set_xalign (self->label, 0.5F);
  gtk_button_set_label (GTK_BUTTON (self->button), _ ("Retry"));
  gtk_widget_set_visible (self->button, ags_row_get_message (self->row) != NULL);
}

static char *
describe_retry (AgsRow *row, const AgsPartRecord *record, const char *reason)
{
  const AgsExecutionRecord *turn = ags_execution_get_record (ags_row_get_execution (row));
  g_autofree char *time = ags_text_name_time (
      ags_view_state_to_local_time (ags_row_get_view_state (row), record->ended_at));
  /* Translators: %s is a time, such as “at 15:32”. */
  g_autofree char *later =
      time != NULL ? g_strdup_printf (_ ("The model will be tried again %s"), time) : NULL;
  const char *what = _ ("Tried the model again");

  if (ags_row_is_busy (row) || record->state == AGS_PART_STATE_ACTIVE)
    what = later ?: _ ("Trying the model again");
  else if (ags_phase_is_terminal (turn->phase) && turn->phase != AGS_PHASE_COMPLETED
           && record->ended_at > (turn->ended_at ?: g_get_real_time () / 1000))
    what = _ ("Was waiting to try the model again");

  return g_strjoin (" · ", what, *reason != '\0' ? reason : NULL, NULL);
}

static void update (AgsNoteRow *self);

/* The last that the agent wrote to its standard error. */
static void
offer_log (AgsNoteRow *self, const char *log)
{
  g_autoptr (PangoAttrList) attributes = pango_attr_list_new ();
  g_autofree char *text = NULL;
  PangoAttribute *font;

  if (self->log_button == NULL)
    {
      self->log_button = g_object_new (GTK_TYPE_TOGGLE_BUTTON, "label", _ ("Show Log"), "valign",
                                       GTK_ALIGN_START, NULL);
      gtk_widget_add_css_class (GTK_WIDGET (self->log_button), "small");
      g_signal_connect_swapped (self->log_button, "toggled", G_CALLBACK (update), self);
      gtk_box_insert_child_after (GTK_BOX (self), GTK_WIDGET (self->log_button),
                                  GTK_WIDGET (self->label));
    }

  if (!gtk_toggle_button_get_active (self->log_button))
    return;

  font = pango_attr_family_new ("monospace");
  font->start_index = strlen (gtk_label_get_text (self->label));
  pango_attr_list_insert (attributes, font);
  text = g_strconcat (gtk_label_get_text (self->label), "\n\n", log, NULL);
  gtk_label_set_text (self->label, text);
  gtk_label_set_attributes (self->label, attributes);
}

static void
show_remark (AgsNoteRow *self)
{
  const AgsPartRecord *record = ags_part_get_record (ags_row_get_subject (self->row));
  g_autofree char *text = ags_text_shorten (record->text, MAX_BYTES, MAX_LINES);
  g_autofree char *retry = NULL;

  switch (record->kind)
    {
    case AGS_PART_ERROR:
      show (self, "failure", "dialog-warning-symbolic",
            *text != '\0' ? text : _ ("The turn failed"));
      gtk_widget_set_hexpand (GTK_WIDGET (self->label), TRUE);
      gtk_widget_set_valign (self->button, GTK_ALIGN_START);
      offer_copy (self, _ ("Copy Error"));
      if (!ags_is_empty (record->input))
        offer_log (self, record->input);
      break;
    case AGS_PART_RETRY:
      retry = describe_retry (self->row, record, text);
      show (self, "remark", "view-refresh-symbolic", retry);
      break;
    default:
      show (self, "remark", "ags-info-symbolic", text);
    }
}

static gboolean
is_reply (AgsPart *part)
{
  return ags_part_get_record (part)->kind == AGS_PART_TEXT && ags_part_get_text_length (part) > 0;
}

static void
show_ending (AgsNoteRow *self)
{
  AgsExecution *execution = ags_row_get_execution (self->row);
  AgsKeyedList *parts = ags_execution_get_parts (execution);

  switch (ags_execution_get_phase (execution))
    {
    case AGS_PHASE_CANCELLED:
      show (self, "ending", "ags-stop-symbolic", _ ("Stopped"));
      break;
    case AGS_PHASE_INTERRUPTED:
      show (self, "ending", "dialog-warning-symbolic", _ ("Interrupted before it finished"));
      break;
    case AGS_PHASE_NOT_RUN:
      show (self, "ending", "dialog-warning-symbolic",
            _ ("The agent stored this message, but never ran it"));
      break;
    case AGS_PHASE_CUT_OFF:
      show (self, "ending", "dialog-warning-symbolic", _ ("Cut off at the model’s length limit"));
      break;
    case AGS_PHASE_ENDED:
      show (self, "completed", NULL, _ ("Outcome not recorded"));
      break;
    case AGS_PHASE_FAILED:
      show (self, "ending", "dialog-warning-symbolic", _ ("Failed"));
      break;
    default:
      show (self, "completed", NULL, NULL);
    }

  if (gtk_widget_has_css_class (GTK_WIDGET (self), "ending"))
    let_line_wrap (self);
  offer_ways_on (self, ags_execution_get_phase (execution));
  offer_details (self, execution);
  offer_changes (self, execution);
  for (guint i = ags_keyed_list_get_size (parts); i > 0; i--)
    if (is_reply (ags_keyed_list_get (parts, i - 1)))
      {
        offer_copy (self, _ ("Copy Reply"));
        break;
      }
}

static void
update (AgsNoteRow *self)
{
  switch (ags_row_get_kind (self->row))
    {
    case AGS_ROW_HEAD:
      show_head (self);
      break;
    case AGS_ROW_GAP:
      show (self, "gap", "ags-gap-symbolic", _ ("Some text was missed here"));
      break;
    case AGS_ROW_REMARK:
      show_remark (self);
      break;
    default:
      show_ending (self);
    }
}

static char *
dup_reply (AgsExecution *execution)
{
  AgsKeyedList *parts = ags_execution_get_parts (execution);
  GString *reply = g_string_new (NULL);

  for (guint i = 0; i < ags_keyed_list_get_size (parts); i++)
    {
      AgsPart *part = ags_keyed_list_get (parts, i);

      if (is_reply (part) && reply->len > 0)
        g_string_append (reply, "\n\n");
      if (is_reply (part))
        g_string_append (reply, ags_part_get_record (part)->text);
    }

  return g_string_free (reply, FALSE);
}

static void
clicked_cb (AgsNoteRow *self)
{
  GtkWidget *widget = GTK_WIDGET (self);
  AgsPart *error = ags_row_get_subject (self->row);
  g_autofree char *text = NULL;

  if (ags_row_get_kind (self->row) == AGS_ROW_HEAD)
    {
      gtk_widget_activate_action (widget, "chat.load-older", NULL);
      return;
    }

  text =
      error != NULL
          ? g_strjoin ("\n\n", ags_part_get_record (error)->text,
                       self->log_button != NULL ? ags_part_get_record (error)->input : NULL, NULL)
          : dup_reply (ags_row_get_execution (self->row));
  gdk_clipboard_set_text (gtk_widget_get_clipboard (widget), text);
  gtk_widget_activate_action (widget, "win.show-toast", "s", _ ("Copied to clipboard"));
}

static void
ags_note_row_dispose (GObject *object)
{
  g_clear_object (&AGS_NOTE_ROW (object)->row);
  gtk_widget_dispose_template (GTK_WIDGET (object), AGS_TYPE_NOTE_ROW);

  G_OBJECT_CLASS (ags_note_row_parent_class)->dispose (object);
}

static void
ags_note_row_class_init (AgsNoteRowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ags_note_row_dispose;

  gtk_widget_class_set_css_name (widget_class, "noterow");
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/example/AgentShell/chat/ags-note-row.ui");
  gtk_widget_class_bind_template_child (widget_class, AgsNoteRow, icon);
  gtk_widget_class_bind_template_child (widget_class, AgsNoteRow, label);
  gtk_widget_class_bind_template_child (widget_class, AgsNoteRow, button);
  gtk_widget_class_bind_template_callback (widget_class, clicked_cb);
}

static void
ags_note_row_init (AgsNoteRow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWidget *
ags_note_row_new (AgsRow *row)
{
  AgsNoteRow *self = g_object_new (AGS_TYPE_NOTE_ROW, NULL);

  self->row = ags_row_watch (row, G_CALLBACK (update), self);
  update (self);
  return GTK_WIDGET (self);
}
