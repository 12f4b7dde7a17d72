/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/search/ags-text-dialog.h"

#include <glib/gi18n.h>

#include "base/ags-property.h"
#include "sync/conversation/ags-whole-history.h"
#include "ui/widgets/ags-compat.h"
#include "ui/widgets/ags-tool-looks.h"
#include "ui/widgets/ags-widget-util.h"

#define WIDTH 720
#define HEIGHT 640
#define MARGIN 18

#define AGS_TYPE_TEXT_DIALOG (ags_text_dialog_get_type ())
G_DECLARE_FINAL_TYPE (AgsTextDialog, ags_text_dialog, AGS, TEXT_DIALOG, GtkBox)

struct _AgsTextDialog
{
  GtkBox parent_instance;

  AdwWindowTitle *title;
  GtkTextView *view;
  GtkTextBuffer *buffer;

  AgsViewState *view_state;
  GCancellable *cancellable;
  AgsExecution *first; /* of those shown */
  double position;
  gboolean has_scrolled_up;
};

G_DEFINE_FINAL_TYPE (AgsTextDialog, ags_text_dialog, GTK_TYPE_BOX)

static void
insert_paragraph (AgsTextDialog *self, GtkTextIter *at, const char *text, const char *tag)
{
  g_autofree char *trimmed = g_strchomp (g_strdup (text));
  g_autofree char *paragraph = g_strconcat (trimmed, "\n\n", NULL);

  if (*trimmed != '\0')
    gtk_text_buffer_insert_with_tags_by_name (self->buffer, at, paragraph, -1, tag, NULL);
}

static void
insert_tool (AgsTextDialog *self, GtkTextIter *at, AgsPart *part)
{
  const AgsPartRecord *record = ags_part_get_record (part);
  g_autofree char *subject = ags_tool_dup_subject (record);
  g_autofree char *line = g_strjoin (" ", ags_tool_get_verb (record->tool), subject, NULL);

  insert_paragraph (self, at, line, "aside");
  if (!ags_view_state_is_expanded (self->view_state, part))
    return;

  insert_paragraph (self, at, record->diff != NULL ? record->diff : "", "code");
  insert_paragraph (self, at, record->text, "code");
}

/* What is folded away in the conversation is left out here. */
static void
insert_turn (AgsTextDialog *self, GtkTextIter *at, AgsExecution *execution)
{
  AgsKeyedList *parts = ags_execution_get_parts (execution);
  const char *last_speaker = NULL;

  for (guint i = 0; i < ags_keyed_list_get_size (parts); i++)
    {
      AgsPart *part = ags_keyed_list_get (parts, i);
      const AgsPartRecord *record = ags_part_get_record (part);
      AgsPartKind kind = record->kind;
      const char *speaker =
          kind == AGS_PART_PROMPT ? C_ ("speaker", "You") : C_ ("speaker", "Agent");
      gboolean is_message = kind == AGS_PART_PROMPT || kind == AGS_PART_TEXT;
      gboolean is_aside =
          kind == AGS_PART_ERROR || kind == AGS_PART_NOTICE
          || (kind == AGS_PART_REASONING && ags_view_state_is_expanded (self->view_state, part));

      if (!is_message && !is_aside && kind != AGS_PART_TOOL)
        continue;

      if (g_strcmp0 (speaker, last_speaker) != 0)
        {
          gtk_text_buffer_insert_with_tags_by_name (self->buffer, at, speaker, -1, "speaker", NULL);
          gtk_text_buffer_insert (self->buffer, at, "\n", 1);
          last_speaker = speaker;
        }

      if (kind == AGS_PART_TOOL)
        insert_tool (self, at, part);
      else
        insert_paragraph (self, at, record->text, is_aside ? "aside" : NULL);
    }
}

static double
get_end (GtkAdjustment *adjustment)
{
  return gtk_adjustment_get_upper (adjustment) - gtk_adjustment_get_page_size (adjustment);
}

static gboolean
show_end_cb (GtkWidget *widget, GdkFrameClock *clock, gpointer adjustment)
{
  if (!AGS_TEXT_DIALOG (widget)->has_scrolled_up)
    gtk_adjustment_set_value (adjustment, get_end (adjustment));
  return G_SOURCE_REMOVE;
}

/* A text view learns its height a little at a time, so one scroll would fall short of the end. */
static void
height_changed_cb (AgsTextDialog *self, GtkAdjustment *adjustment)
{
  if (!self->has_scrolled_up)
    gtk_widget_add_tick_callback (GTK_WIDGET (self), show_end_cb, adjustment, NULL);
}

static void
scrolled_cb (AgsTextDialog *self, GtkAdjustment *adjustment)
{
  double position = gtk_adjustment_get_value (adjustment);

  self->has_scrolled_up |= position < MIN (self->position, get_end (adjustment)) - 1;
  self->position = position;
}

/* Above those that are shown, which keep their selection. */
static void
insert_earlier_turns (AgsTextDialog *self, AgsConversation *conversation)
{
  AgsKeyedList *executions =
      ags_transcript_get_executions (ags_conversation_get_transcript (conversation));
  guint n_earlier = ags_keyed_list_get_size (executions);
  GtkTextIter at;

  if (self->first != NULL && !ags_keyed_list_find (executions, self->first, &n_earlier))
    {
      gtk_text_buffer_set_text (self->buffer, "", 0);
      n_earlier = ags_keyed_list_get_size (executions);
    }

  gtk_text_buffer_get_start_iter (self->buffer, &at);
  for (guint i = 0; i < n_earlier; i++)
    insert_turn (self, &at, ags_keyed_list_get (executions, i));
  g_set_object (&self->first, ags_keyed_list_get (executions, 0));
}

static void
loaded_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  AgsTextDialog *self = user_data;
  g_autoptr (GError) error = NULL;

  ags_whole_history_load_finish (AGS_CONVERSATION (source), result, &error);
  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return;

  insert_earlier_turns (self, AGS_CONVERSATION (source));
  adw_window_title_set_subtitle (self->title, error != NULL ? _ ("Messages may be missing") : "");
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->title), error != NULL ? error->message : NULL);
}

static void
ags_text_dialog_dispose (GObject *object)
{
  AgsTextDialog *self = AGS_TEXT_DIALOG (object);

  g_cancellable_cancel (self->cancellable);
  g_clear_object (&self->cancellable);
  g_clear_object (&self->first);
  g_clear_object (&self->view_state);

  G_OBJECT_CLASS (ags_text_dialog_parent_class)->dispose (object);
}

static void
ags_text_dialog_class_init (AgsTextDialogClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = ags_text_dialog_dispose;

  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (klass), "textdialog");
}

static void
ags_text_dialog_init (AgsTextDialog *self)
{
  GtkAdjustment *adjustment;

  self->cancellable = g_cancellable_new ();
  self->title = ADW_WINDOW_TITLE (adw_window_title_new (_ ("Select Text"), ""));
  self->view =
      g_object_new (GTK_TYPE_TEXT_VIEW, "editable", FALSE, "accepts-tab", FALSE, "wrap-mode",
                    GTK_WRAP_WORD_CHAR, "pixels-below-lines", 2, "left-margin", MARGIN,
                    "right-margin", MARGIN, "top-margin", MARGIN, NULL);
  ags_widget_set_accessible_label (GTK_WIDGET (self->view), _ ("Conversation Text"));

  self->buffer = gtk_text_view_get_buffer (self->view);
  gtk_text_buffer_set_enable_undo (self->buffer, FALSE);
  gtk_text_buffer_create_tag (self->buffer, "speaker", "weight", PANGO_WEIGHT_BOLD, NULL);
  gtk_text_buffer_create_tag (self->buffer, "aside", "style", PANGO_STYLE_ITALIC, NULL);
  gtk_text_buffer_create_tag (self->buffer, "code", "family", "monospace", "scale", 0.9, NULL);

  gtk_box_append (GTK_BOX (self),
                  g_object_new (ADW_TYPE_HEADER_BAR, "title-widget", self->title, NULL));
  gtk_box_append (GTK_BOX (self),
                  g_object_new (GTK_TYPE_SCROLLED_WINDOW, "hscrollbar-policy", GTK_POLICY_EXTERNAL,
                                "vexpand", TRUE, "child", self->view, NULL));

  adjustment = gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (self->view));
  AGS_WATCH (self, adjustment, "changed", height_changed_cb);
  AGS_WATCH (self, adjustment, "value-changed", scrolled_cb);
}

void
ags_text_dialog_present (GtkWidget *parent, AgsConversation *conversation, AgsViewState *view_state)
{
  AgsTextDialog *self =
      g_object_new (AGS_TYPE_TEXT_DIALOG, "orientation", GTK_ORIENTATION_VERTICAL, NULL);

  self->view_state = g_object_ref (view_state);
  insert_earlier_turns (self, conversation);
  if (ags_transcript_get_has_older (ags_conversation_get_transcript (conversation)))
    adw_window_title_set_subtitle (self->title, _ ("Loading earlier messages…"));
  ags_whole_history_load_async (conversation, self->cancellable, loaded_cb, self);

  ags_compat_present_sized_dialog (parent, GTK_WIDGET (self), _ ("Select Text"), WIDTH, HEIGHT);
  gtk_widget_grab_focus (GTK_WIDGET (self->view));
}
