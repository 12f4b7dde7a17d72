/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/chat/ags-turn-seeker.h"

#include <glib/gi18n.h>

#include "base/ags-property.h"
#include "sync/conversation/ags-history.h"

struct _AgsTurnSeeker
{
  GObject parent_instance;

  AgsTranscriptView *view;
  AgsConversation *conversation;
  char *execution_id; /* NULL once it is done */
};

G_DEFINE_FINAL_TYPE (AgsTurnSeeker, ags_turn_seeker, G_TYPE_OBJECT)

static gboolean
locate (GtkWidget *widget, GtkWidget *list, graphene_rect_t *bounds, gpointer user_data)
{
  return gtk_widget_compute_bounds (widget, list, bounds);
}

static void
seek (AgsTurnSeeker *self)
{
  AgsTranscript *transcript = ags_conversation_get_transcript (self->conversation);
  AgsHistory *history = ags_conversation_get_history (self->conversation);
  AgsExecution *execution =
      ags_keyed_list_lookup (ags_transcript_get_executions (transcript), self->execution_id);
  GPtrArray *rows =
      ags_row_model_get_turn_rows (ags_transcript_view_get_rows (self->view), execution);

  if (self->execution_id == NULL || !ags_conversation_is_restored (self->conversation)
      || (execution != NULL && (rows == NULL || rows->len == 0)))
    return;

  if (execution == NULL && ags_transcript_get_has_older (transcript)
      && ags_history_get_older_problem (history) == NULL)
    {
      ags_history_load_older (history);
      return;
    }

  g_clear_pointer (&self->execution_id, g_free);
  if (execution != NULL)
    ags_transcript_view_reveal (self->view, rows->pdata[0], locate, NULL);
  else
    gtk_widget_activate_action (GTK_WIDGET (self->view), "win.show-toast", "s",
                                _ ("That message is no longer in the conversation."));
}

static void
ags_turn_seeker_finalize (GObject *object)
{
  g_object_unref (AGS_TURN_SEEKER (object)->conversation);
  g_free (AGS_TURN_SEEKER (object)->execution_id);

  G_OBJECT_CLASS (ags_turn_seeker_parent_class)->finalize (object);
}

static void
ags_turn_seeker_class_init (AgsTurnSeekerClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_turn_seeker_finalize;
}

static void
ags_turn_seeker_init (AgsTurnSeeker *self)
{
}

AgsTurnSeeker *
ags_turn_seeker_new (AgsTranscriptView *view, AgsConversation *conversation,
                     const char *execution_id)
{
  AgsTurnSeeker *self = g_object_new (AGS_TYPE_TURN_SEEKER, NULL);

  self->view = view;
  self->conversation = g_object_ref (conversation);
  self->execution_id = g_strdup (execution_id);
  AGS_WATCH (self, ags_transcript_view_get_rows (view), "flushed", seek);
  AGS_WATCH (self, conversation, "notify::restored", seek);
  seek (self);
  return self;
}
