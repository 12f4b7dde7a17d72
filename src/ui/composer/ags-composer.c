/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/composer/ags-composer-private.h"

#include "base/ags-util.h"
#include "ui/widgets/ags-chat-text.h"

#define NARROW_WIDTH 440

G_DEFINE_FINAL_TYPE (AgsComposer, ags_composer, GTK_TYPE_BOX)

static void
update_placeholder (AgsComposer *self)
{
  gtk_widget_set_visible (self->placeholder,
                          gtk_text_buffer_get_char_count (self->buffer) == 0 && !self->has_preedit);
}

static void
update_buttons (AgsComposer *self)
{
  gboolean can_send = self->has_text && !ags_attachment_tray_is_busy (self->tray);

  gtk_widget_set_sensitive (self->send_button, can_send);
  gtk_widget_set_visible (self->steer_button,
                          can_send && self->conversation != NULL
                              && ags_conversation_can_steer (self->conversation));
}

static void
preedit_changed_cb (AgsComposer *self, const char *preedit)
{
  self->has_preedit = !ags_is_empty (preedit);
  update_placeholder (self);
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
  const char *draft = ags_conversation_get_draft (self->conversation);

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
  const char *draft = ags_conversation_get_draft (self->conversation);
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

static void
update (AgsComposer *self)
{
  AgsConversation *conversation = self->conversation;
  const AgsSetup *setup = ags_conversation_get_setup (conversation);
  AgsExecution *live = ags_transcript_get_live (ags_conversation_get_transcript (conversation));

  if (!self->has_read_draft && ags_conversation_is_restored (conversation))
    read_draft (self);

  ags_attachment_tray_set_conversation (self->tray, conversation);
  ags_options_button_set_conversation (self->options_button, conversation);
  ags_usage_meter_set_conversation (self->meter, conversation);
  update_buttons (self);
  gtk_widget_set_visible (self->attach_button,
                          ags_conversation_offers (conversation, AGS_CAN_ATTACH));
  gtk_widget_set_visible (self->stop_button, live != NULL);
  gtk_widget_set_sensitive (self->stop_button, !ags_conversation_is_stopping (conversation));
  ags_level_note_update (self->level_note, conversation);
  ags_setup_note_update (self->setup_note, ags_conversation_get_server (conversation), setup);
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
  if (self->tray != NULL)
    g_signal_handlers_disconnect_by_data (self->tray, self);
  g_clear_object (&self->conversation_signals);
  gtk_widget_dispose_template (GTK_WIDGET (self), AGS_TYPE_COMPOSER);
  g_clear_handle_id (&self->resize_id, g_source_remove);

  G_OBJECT_CLASS (ags_composer_parent_class)->dispose (object);
}

static void
ags_composer_class_init (AgsComposerClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ags_composer_dispose;
  widget_class->grab_focus = ags_composer_grab_focus;

  g_signal_new ("sent", AGS_TYPE_COMPOSER, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);

  g_type_ensure (AGS_TYPE_ATTACHMENT_TRAY);
  g_type_ensure (AGS_TYPE_COMPLETER);
  g_type_ensure (AGS_TYPE_OPTIONS_BUTTON);
  g_type_ensure (AGS_TYPE_LEVEL_NOTE);
  g_type_ensure (AGS_TYPE_SETUP_NOTE);
  g_type_ensure (AGS_TYPE_USAGE_METER);
  gtk_widget_class_set_css_name (widget_class, "composer");
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/example/AgentShell/composer/ags-composer.ui");
  gtk_widget_class_bind_template_child (widget_class, AgsComposer, level_note);
  gtk_widget_class_bind_template_child (widget_class, AgsComposer, setup_note);
  gtk_widget_class_bind_template_child (widget_class, AgsComposer, window);
  gtk_widget_class_bind_template_child (widget_class, AgsComposer, text_view);
  gtk_widget_class_bind_template_child (widget_class, AgsComposer, buffer);
  gtk_widget_class_bind_template_child (widget_class, AgsComposer, placeholder);
  gtk_widget_class_bind_template_child (widget_class, AgsComposer, tray);
  gtk_widget_class_bind_template_child (widget_class, AgsComposer, completer);
  gtk_widget_class_bind_template_child (widget_class, AgsComposer, attach_button);
  gtk_widget_class_bind_template_child (widget_class, AgsComposer, meter);
  gtk_widget_class_bind_template_child (widget_class, AgsComposer, steer_button);
  gtk_widget_class_bind_template_child (widget_class, AgsComposer, options_button);
  gtk_widget_class_bind_template_child (widget_class, AgsComposer, stop_button);
  gtk_widget_class_bind_template_child (widget_class, AgsComposer, send_button);
  gtk_widget_class_bind_template_callback (widget_class, ags_composer_text_changed);
  gtk_widget_class_bind_template_callback (widget_class, preedit_changed_cb);
  gtk_widget_class_bind_template_callback (widget_class, ags_composer_handle_key);
  gtk_widget_class_bind_template_callback (widget_class, gtk_widget_grab_focus);
  gtk_widget_class_bind_template_callback (widget_class, ags_attachment_tray_choose);
  gtk_widget_class_bind_template_callback (widget_class, submit);
  gtk_widget_class_bind_template_callback (widget_class, steer);
  gtk_widget_class_bind_template_callback (widget_class, stop);
}

static void
ags_composer_init (AgsComposer *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  ags_completer_set_text_view (self->completer, self->text_view);
  ags_attachment_tray_take_pastes (self->tray, self->text_view);
  g_signal_connect_object (self->tray, "changed", G_CALLBACK (update_buttons), self,
                           G_CONNECT_SWAPPED);
  ags_composer_text_changed (self);
  g_signal_connect_object (gtk_scrolled_window_get_vadjustment (self->window), "notify::upper",
                           G_CALLBACK (height_changed_cb), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (gtk_scrolled_window_get_hadjustment (self->window), "notify::page-size",
                           G_CALLBACK (width_changed_cb), self, G_CONNECT_SWAPPED);

  self->conversation_signals = g_signal_group_new (AGS_TYPE_CONVERSATION);
  g_signal_group_connect_swapped (self->conversation_signals, "changed", G_CALLBACK (update), self);
  g_signal_group_connect_swapped (self->conversation_signals, "draft-changed",
                                  G_CALLBACK (follow_draft), self);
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
  update_buttons (self);
  if (self->has_read_draft)
    ags_conversation_set_draft (self->conversation, draft != NULL ? draft : text);
}

void
ags_composer_set_conversation (AgsComposer *self, AgsConversation *conversation)
{
  ags_composer_leave_sending (self);
  g_clear_pointer (&self->recall, ags_recall_free);

  self->has_read_draft = FALSE;
  gtk_text_view_reset_im_context (self->text_view);
  gtk_text_buffer_set_text (self->buffer, "", 0);

  g_signal_group_set_target (self->conversation_signals, conversation);
  g_set_object (&self->conversation, conversation);
  ags_attachment_tray_set_conversation (self->tray, NULL);
  ags_completer_set_conversation (self->completer, conversation);
  ags_options_button_set_conversation (self->options_button, NULL);
  ags_usage_meter_set_conversation (self->meter, NULL);
  if (conversation != NULL)
    update (self);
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
  GtkTextIter end;

  gtk_text_buffer_get_end_iter (self->buffer, &end);
  gtk_text_buffer_begin_user_action (self->buffer);
  if (!gtk_text_iter_is_start (&end))
    gtk_text_buffer_insert (self->buffer, &end, "\n\n", -1);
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

void
ags_composer_take_back (AgsComposer *self, AgsOutgoing *outgoing)
{
  ags_composer_add_text (self, ags_outgoing_get_record (outgoing)->text);
  ags_conversation_attach_again (self->conversation, outgoing);
}
