/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Prompts on their way to the disk, while typing goes on. */

#include "config.h"

#include "ui/composer/ags-composer-private.h"

#include "base/ags-util.h"
#include "ui/composer/ags-own-commands.h"
#include "ui/widgets/ags-text.h"

typedef struct
{
  char *text; /* all that the composer held */
  gboolean steers;
} Press;

struct _AgsSending
{
  AgsComposer *composer;
  AgsConversation *conversation;
  GQueue presses;
  char *left_behind; /* all that it held when it turned to another conversation, if it has */
};

static void send_next (AgsSending *sending);

static void
free_press (gpointer press)
{
  g_free (((Press *) press)->text);
  g_free (press);
}

static void
keep_addition (char **text, const char *sent)
{
  g_autofree char *whole = *text;
  gsize start, end;

  ags_text_find_addition (sent, whole, &start, &end);
  *text = g_strndup (whole + start, end - start);
}

static void
delete_range (AgsComposer *self, int from, int to)
{
  GtkTextIter start, end;

  gtk_text_buffer_get_iter_at_offset (self->buffer, &start, from);
  gtk_text_buffer_get_iter_at_offset (self->buffer, &end, to);
  gtk_text_buffer_delete (self->buffer, &start, &end);
}

/* Keeps what has been typed since, and the cursor's place in it. */
static void
delete_sent_text (AgsComposer *self, const char *sent)
{
  g_autofree char *text = ags_composer_dup_text (self);
  gsize start, end;

  ags_text_find_addition (sent, text, &start, &end);
  delete_range (self, g_utf8_strlen (text, end), -1);
  delete_range (self, 0, g_utf8_strlen (text, start));
  ags_composer_text_changed (self);
}

/* The one that a recalled prompt stood in for. */
static void
bring_back_draft (AgsComposer *self)
{
  AgsRecall *recall = g_steal_pointer (&self->recall);

  if (recall == NULL)
    return;

  if (*ags_recall_get_draft (recall) != '\0')
    ags_composer_add_text (self, ags_recall_get_draft (recall));
  ags_recall_free (recall);
}

static void
finish_sending (AgsSending *sending)
{
  if (sending->composer->sending == sending)
    sending->composer->sending = NULL;
  else if (!ags_is_empty (sending->left_behind))
    ags_draft_set_text (ags_conversation_get_draft (sending->conversation), sending->left_behind);

  g_queue_clear_full (&sending->presses, free_press);
  g_free (sending->left_behind);
  g_object_unref (sending->conversation);
  g_object_unref (sending->composer);
  g_free (sending);
}

/* Of the first press, which it frees. */
static void
clear_away (AgsSending *sending)
{
  g_autofree Press *press = g_queue_pop_head (&sending->presses);
  g_autofree char *sent = press->text;

  for (GList *link = sending->presses.head; link != NULL; link = link->next)
    keep_addition (&((Press *) link->data)->text, sent);

  if (sending->left_behind != NULL)
    keep_addition (&sending->left_behind, sent);
  else
    {
      delete_sent_text (sending->composer, sent);
      bring_back_draft (sending->composer);
    }
}

static void
sent_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  AgsSending *sending = user_data;
  g_autoptr (GError) error = NULL;

  if (!ags_conversation_send_finish (sending->conversation, result, &error))
    {
      gtk_widget_activate_action (GTK_WIDGET (sending->composer), "win.show-toast", "s",
                                  error->message);
      finish_sending (sending);
      return;
    }

  clear_away (sending);
  if (sending->left_behind == NULL)
    g_signal_emit_by_name (sending->composer, "sent");
  send_next (sending);
}

/* One that cannot be carried out stays in the draft, with all that follows it. */
static void
end_command (AgsSending *sending, gboolean is_done, const GError *error)
{
  if (is_done)
    {
      clear_away (sending);
      /* The composer has turned to another conversation, and a command leaves the draft alone. */
      if (sending->left_behind != NULL)
        ags_draft_set_text (ags_conversation_get_draft (sending->conversation),
                            sending->left_behind);
      send_next (sending);
      return;
    }

  if (error != NULL && sending->left_behind == NULL)
    ags_attachment_tray_show_refusal (sending->composer->tray, error->message);
  else if (error != NULL)
    gtk_widget_activate_action (GTK_WIDGET (sending->composer), "win.show-toast", "s",
                                error->message);
  finish_sending (sending);
}

static void
command_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  AgsSending *sending = user_data;
  const Press *press = g_queue_peek_head (&sending->presses);
  const AgsOwnCommand *command = ags_own_command_parse (press->text, NULL);
  g_autoptr (GError) error = NULL;
  gboolean is_done = command->run_finish (sending->conversation, result, &error);

  end_command (sending, is_done, error);
}

static void
run_command (AgsSending *sending, const AgsOwnCommand *command, const char *argument)
{
  g_autoptr (GError) error = NULL;
  gboolean is_done;

  if (sending->left_behind == NULL && command->run_async != NULL)
    {
      command->run_async (sending->conversation, argument, command_cb, sending);
      return;
    }

  is_done =
      sending->left_behind == NULL
      && command->run (sending->conversation, sending->composer->options_button, argument, &error);
  end_command (sending, is_done, error);
}

static void
send_next (AgsSending *sending)
{
  GPtrArray *attachments =
      ags_draft_get_attachments (ags_conversation_get_draft (sending->conversation));
  g_autofree char *prompt = NULL;
  g_autofree char *argument = NULL;
  const AgsOwnCommand *command;
  Press *press;

  while ((press = g_queue_peek_head (&sending->presses)) != NULL && ags_text_is_blank (press->text)
         && attachments->len == 0)
    free_press (g_queue_pop_head (&sending->presses));

  if (press == NULL)
    {
      finish_sending (sending);
      return;
    }

  command = ags_own_command_parse (press->text, &argument);
  if (command != NULL)
    {
      run_command (sending, command, argument);
      return;
    }

  prompt = g_strchomp (g_strdup (ags_text_is_blank (press->text) ? "" : press->text));
  ags_conversation_send_async (sending->conversation, prompt + strspn (prompt, "\n"), press->steers,
                               sent_cb, sending);
}

void
ags_composer_submit (AgsComposer *self, gboolean steers)
{
  gboolean is_first = self->sending == NULL;
  Press *press;

  if (self->conversation == NULL)
    return;

  if (!ags_attachment_tray_is_idle (self->tray))
    {
      gtk_widget_error_bell (GTK_WIDGET (self));
      return;
    }

  if (is_first)
    {
      self->sending = g_new0 (AgsSending, 1);
      self->sending->composer = g_object_ref (self);
      self->sending->conversation = g_object_ref (self->conversation);
    }

  if (gtk_widget_is_focus (self->send_button) || gtk_widget_is_focus (self->steer_button))
    gtk_widget_grab_focus (GTK_WIDGET (self));

  ags_completer_dismiss (self->completer);
  ags_attachment_tray_dismiss_refusal (self->tray);
  press = g_new (Press, 1);
  *press = (Press){ ags_composer_dup_text (self), steers };
  g_queue_push_tail (&self->sending->presses, press);
  if (is_first)
    send_next (self->sending);
}

void
ags_composer_leave_sending (AgsComposer *self)
{
  if (self->sending != NULL)
    self->sending->left_behind = ags_composer_dup_draft (self);
  self->sending = NULL;
}
