/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/composer/ags-composer-private.h"

#include "backends/ags-protocols.h"
#include "base/ags-property.h"
#include "base/ags-util.h"
#include "ui/composer/ags-notes.h"
#include "ui/widgets/ags-text.h"
#include "ui/widgets/ags-widget-util.h"

#define NARROW_WIDTH 440

G_DEFINE_FINAL_TYPE (AgsComposer, ags_composer, GTK_TYPE_BOX)

static void
update_placeholder (AgsComposer *self)
{
  gtk_widget_set_visible (self->placeholder,
                          gtk_text_buffer_get_char_count (self->buffer) == 0 && !self->has_preedit);
}

static AgsConversation *
get_conversation (AgsComposer *self)
{
  return self->conversation;
}

static gboolean
has_text (AgsComposer *self)
{
  return self->has_text;
}

static gboolean
is_filled (AgsComposer *self, const char *text)
{
  return !ags_is_empty (text);
}

static gboolean
is_not (AgsComposer *self, gboolean value)
{
  return !value;
}

static gboolean
are_both (AgsComposer *self, gboolean a, gboolean b)
{
  return a && b;
}

static gboolean
can_send (AgsComposer *self, gboolean has_message, gboolean has_attachments, gboolean is_idle)
{
  return (has_message || has_attachments) && is_idle;
}

static void
preedit_changed_cb (AgsComposer *self, const char *preedit)
{
  self->has_preedit = !ags_is_empty (preedit);
  update_placeholder (self);
}

static void
note_changed_cb (AgsComposer *self, GParamSpec *pspec, GtkLabel *note)
{
  if (self->conversation != NULL)
    ags_label_mark_command (
        note, ags_protocol_of (ags_conversation_get_server (self->conversation))->sign_in_command);
}

static void
resize_cb (gpointer user_data)
{
  AgsComposer *self = user_data;

  self->resize_id = 0;
  ags_usage_meter_set_narrow (self->meter, self->is_narrow);
  gtk_widget_queue_resize (GTK_WIDGET (self->text_view));
}

/* A text view that learns its height during a layout does not ask for it. */
static void
height_changed_cb (AgsComposer *self)
{
  double height = gtk_adjustment_get_upper (gtk_scrolled_window_get_vadjustment (self->window));

  /* Every layout notifies, whether or not the height has changed. */
  if (height != self->text_height && self->resize_id == 0)
    self->resize_id = g_timeout_add_once (0, resize_cb, self);
  self->text_height = height;
}

/* A text view that grows while it scrolls does not tell its adjustment, and goes past its text. */
static void
scrolled_cb (AgsComposer *self, GtkAdjustment *adjustment)
{
  int height = gtk_widget_get_height (GTK_WIDGET (self->text_view));
  double end = MAX (gtk_adjustment_get_upper (adjustment) - height, 0);

  if (gtk_adjustment_get_page_size (adjustment) < height)
    gtk_widget_queue_allocate (GTK_WIDGET (self->text_view));
  if (gtk_adjustment_get_value (adjustment) > end)
    gtk_adjustment_set_value (adjustment, end);
}

static void
width_changed_cb (AgsComposer *self, GParamSpec *pspec, GtkAdjustment *adjustment)
{
  gboolean is_narrow = gtk_adjustment_get_page_size (adjustment) < NARROW_WIDTH;

  if (is_narrow != self->is_narrow && self->resize_id == 0)
    self->resize_id = g_timeout_add_once (0, resize_cb, self);
  self->is_narrow = is_narrow;
}

static void
submit (AgsComposer *self)
{
  ags_composer_submit (self, FALSE);
}

static void
steer (AgsComposer *self)
{
  ags_composer_submit (self, TRUE);
}

static void
stop (AgsComposer *self)
{
  if (gtk_widget_is_focus (self->stop_button))
    gtk_widget_grab_focus (GTK_WIDGET (self));

  ags_conversation_stop (self->conversation);
}

static void
read_draft (AgsComposer *self)
{
  g_autofree char *typed_early = ags_composer_dup_text (self);
  const char *draft = ags_draft_get_text (ags_conversation_get_draft (self->conversation));

  if (self->has_read_draft || !ags_conversation_is_restored (self->conversation))
    return;

  if (!ags_is_empty (draft))
    {
      gtk_text_buffer_set_text (self->buffer, draft, -1);
      if (*typed_early != '\0')
        ags_composer_add_text (self, typed_early);
    }

  self->has_read_draft = TRUE;
  if (*typed_early != '\0')
    ags_composer_text_changed (self);
}

/* The session may be open in another window too. */
static void
follow_draft (AgsComposer *self)
{
  const char *draft = ags_draft_get_text (ags_conversation_get_draft (self->conversation));
  g_autofree char *own = NULL;

  if (!self->has_read_draft || self->sending != NULL)
    return;

  own = ags_composer_dup_draft (self);
  if (g_str_equal (own, draft))
    return;

  self->has_read_draft = FALSE;
  g_clear_pointer (&self->recall, ags_recall_free);
  gtk_text_buffer_set_text (self->buffer, draft, -1);
  self->has_read_draft = TRUE;
}

static gboolean
ags_composer_grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (GTK_WIDGET (AGS_COMPOSER (widget)->text_view));
}

static void
ags_composer_dispose (GObject *object)
{
  AgsComposer *self = AGS_COMPOSER (object);

  if (self->conversation != NULL)
    ags_composer_set_conversation (self, NULL);
  g_clear_object (&self->paster);
  g_clear_object (&self->conversation_signals);
  g_clear_object (&self->draft_signals);
  gtk_widget_dispose_template (GTK_WIDGET (self), AGS_TYPE_COMPOSER);
  g_clear_handle_id (&self->resize_id, g_source_remove);

  G_OBJECT_CLASS (ags_composer_parent_class)->dispose (object);
}

static void
typed_cb (AgsComposer *self)
{
  if (self->conversation != NULL && self->has_text)
    ags_agent_setup_warm_up (ags_conversation_get_setup (self->conversation));
}

static void
ags_composer_class_init (AgsComposerClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ags_composer_dispose;
  widget_class->grab_focus = ags_composer_grab_focus;

  AGS_PROPERTY (klass, "conversation", AGS_TYPE_CONVERSATION, get_conversation);
  AGS_DERIVED_PROPERTY (klass, "has-text", G_TYPE_BOOLEAN, has_text);
  AGS_SIGNAL (klass, "sent", 0);

  g_type_ensure (AGS_TYPE_ATTACHMENT_TRAY);
  g_type_ensure (AGS_TYPE_COMPLETER);
  g_type_ensure (AGS_TYPE_OPTIONS_BUTTON);
  g_type_ensure (AGS_TYPE_USAGE_METER);
  gtk_widget_class_set_css_name (widget_class, "composer");
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/example/AgentShell/composer/ags-composer.ui");
  gtk_widget_class_bind_template_child (widget_class, AgsComposer, window);
  gtk_widget_class_bind_template_child (widget_class, AgsComposer, text_view);
  gtk_widget_class_bind_template_child (widget_class, AgsComposer, buffer);
  gtk_widget_class_bind_template_child (widget_class, AgsComposer, placeholder);
  gtk_widget_class_bind_template_child (widget_class, AgsComposer, tray);
  gtk_widget_class_bind_template_child (widget_class, AgsComposer, completer);
  gtk_widget_class_bind_template_child (widget_class, AgsComposer, meter);
  gtk_widget_class_bind_template_child (widget_class, AgsComposer, steer_button);
  gtk_widget_class_bind_template_child (widget_class, AgsComposer, options_button);
  gtk_widget_class_bind_template_child (widget_class, AgsComposer, stop_button);
  gtk_widget_class_bind_template_child (widget_class, AgsComposer, send_button);
  gtk_widget_class_bind_template_callback (widget_class, ags_composer_text_changed);
  gtk_widget_class_bind_template_callback (widget_class, preedit_changed_cb);
  gtk_widget_class_bind_template_callback (widget_class, note_changed_cb);
  gtk_widget_class_bind_template_callback (widget_class, ags_composer_handle_key);
  gtk_widget_class_bind_template_callback (widget_class, gtk_widget_grab_focus);
  gtk_widget_class_bind_template_callback (widget_class, ags_attachment_tray_choose);
  gtk_widget_class_bind_template_callback (widget_class, submit);
  gtk_widget_class_bind_template_callback (widget_class, steer);
  gtk_widget_class_bind_template_callback (widget_class, stop);
  gtk_widget_class_bind_template_callback (widget_class, is_filled);
  gtk_widget_class_bind_template_callback (widget_class, is_not);
  gtk_widget_class_bind_template_callback (widget_class, are_both);
  gtk_widget_class_bind_template_callback (widget_class, can_send);
  gtk_widget_class_bind_template_callback (widget_class, ags_note_describe_setup);
  gtk_widget_class_bind_template_callback (widget_class, ags_note_choose_icon);
  gtk_widget_class_bind_template_callback (widget_class, ags_note_choose_style);
  gtk_widget_class_bind_template_callback (widget_class, ags_note_describe_level);
}

static void
ags_composer_init (AgsComposer *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  ags_completer_set_text_view (self->completer, self->text_view);
  ags_attachment_tray_take_pastes (self->tray, self->text_view);
  self->paster = ags_paster_new (self->text_view, self->tray);
  ags_composer_add_window_keys (self);
  ags_composer_text_changed (self);
  AGS_WATCH (self, self->buffer, "end-user-action", typed_cb);
  AGS_WATCH (self, gtk_scrolled_window_get_vadjustment (self->window), "notify::upper",
             height_changed_cb);
  AGS_WATCH (self, gtk_scrolled_window_get_vadjustment (self->window), "value-changed",
             scrolled_cb);
  AGS_WATCH (self, gtk_scrolled_window_get_hadjustment (self->window), "notify::page-size",
             width_changed_cb);

  self->conversation_signals = g_signal_group_new (AGS_TYPE_CONVERSATION);
  g_signal_group_connect_swapped (self->conversation_signals, "notify::restored",
                                  G_CALLBACK (read_draft), self);
  self->draft_signals = g_signal_group_new (AGS_TYPE_DRAFT);
  g_signal_group_connect_swapped (self->draft_signals, "notify::text", G_CALLBACK (follow_draft),
                                  self);
}

char *
ags_composer_dup_text (AgsComposer *self)
{
  GtkTextIter start, end;

  gtk_text_buffer_get_bounds (self->buffer, &start, &end);
  return gtk_text_buffer_get_text (self->buffer, &start, &end, TRUE);
}

char *
ags_composer_dup_draft (AgsComposer *self)
{
  g_autofree char *text = ags_composer_dup_text (self);
  const char *held = self->recall != NULL ? ags_recall_get_draft (self->recall) : NULL;

  if (held != NULL && (*text == '\0' || ags_recall_is_unedited (self->recall, text)))
    return g_strdup (held);

  return ags_is_empty (held) ? g_steal_pointer (&text) : g_strjoin ("\n\n", held, text, NULL);
}

void
ags_composer_text_changed (AgsComposer *self)
{
  g_autofree char *text = ags_composer_dup_text (self);
  g_autofree char *draft = self->recall != NULL ? ags_composer_dup_draft (self) : NULL;

  self->has_text = !ags_text_is_blank (text);
  update_placeholder (self);
  ags_notify_changes (self);
  if (self->has_read_draft)
    ags_draft_set_text (ags_conversation_get_draft (self->conversation),
                        draft != NULL ? draft : text);
}

void
ags_composer_set_conversation (AgsComposer *self, AgsConversation *conversation)
{
  AgsDraft *draft = conversation != NULL ? ags_conversation_get_draft (conversation) : NULL;
  AgsAgentSetup *setup = conversation != NULL ? ags_conversation_get_setup (conversation) : NULL;

  ags_composer_leave_sending (self);
  ags_paster_cancel (self->paster);
  g_clear_pointer (&self->recall, ags_recall_free);

  self->has_read_draft = FALSE;
  gtk_text_view_reset_im_context (self->text_view);
  gtk_text_buffer_set_text (self->buffer, "", 0);

  g_signal_group_set_target (self->conversation_signals, conversation);
  g_signal_group_set_target (self->draft_signals, draft);
  g_set_object (&self->conversation, conversation);
  ags_attachment_tray_set_draft (self->tray, draft);
  ags_completer_set_conversation (self->completer, conversation);
  ags_options_button_set_conversation (self->options_button, conversation);
  ags_usage_meter_set_setup (self->meter, setup);
  g_object_notify (G_OBJECT (self), "conversation");
  if (conversation != NULL)
    read_draft (self);
}

void
ags_composer_remove_text (AgsComposer *self, const char *text)
{
  g_autofree char *draft = NULL;
  GtkTextIter start, end;

  g_object_get (self->buffer, "text", &draft, NULL);
  if (!g_str_has_suffix (draft, text))
    return;

  draft[strlen (draft) - strlen (text)] = '\0';
  gtk_text_buffer_get_iter_at_offset (self->buffer, &start,
                                      (int) g_utf8_strlen (g_strchomp (draft), -1));
  gtk_text_buffer_get_end_iter (self->buffer, &end);
  gtk_text_buffer_delete (self->buffer, &start, &end);
}

void
ags_composer_add_text (AgsComposer *self, const char *text)
{
  g_autofree char *before = ags_composer_dup_text (self);
  GtkTextIter end;

  gtk_text_buffer_get_end_iter (self->buffer, &end);
  gtk_text_buffer_begin_user_action (self->buffer);
  if (*before != '\0' && !g_str_has_suffix (before, "\n\n"))
    gtk_text_buffer_insert (self->buffer, &end, g_str_has_suffix (before, "\n") ? "\n" : "\n\n",
                            -1);
  gtk_text_buffer_insert (self->buffer, &end, text, -1);
  gtk_text_buffer_end_user_action (self->buffer);
  ags_completer_dismiss (self->completer);

  gtk_text_buffer_place_cursor (self->buffer, &end);
  gtk_text_view_scroll_mark_onscreen (self->text_view, gtk_text_buffer_get_insert (self->buffer));
}

void
ags_composer_take_drops (AgsComposer *self, GtkWidget *area)
{
  ags_attachment_tray_take_drops (self->tray, area);
}

gboolean
ags_composer_take_key (AgsComposer *self, GtkEventControllerKey *controller)
{
  return gtk_widget_is_drawable (GTK_WIDGET (self)) && gtk_widget_grab_focus (GTK_WIDGET (self))
         && gtk_event_controller_key_forward (controller, GTK_WIDGET (self->text_view));
}

void
ags_composer_take_back (AgsComposer *self, AgsOutgoing *outgoing)
{
  if (!ags_is_empty (ags_outgoing_get_record (outgoing)->text))
    ags_composer_add_text (self, ags_outgoing_get_record (outgoing)->text);
  ags_draft_attach_again (ags_conversation_get_draft (self->conversation),
                          ags_outgoing_get_record (outgoing)->attachments);
}
