/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "sync/conversation/ags-scrollback.h"

#include "base/ags-property.h"

#define TURNS_IN_STRETCH 200
#define TURNS_LEFT_IN_TRANSCRIPT 50

struct _AgsScrollback
{
  GObject parent_instance;

  AgsConversation *conversation;
  AgsHistory *stretch;
  GCancellable *reading_newer; /* while a page is on its way */
};

G_DEFINE_FINAL_TYPE (AgsScrollback, ags_scrollback, G_TYPE_OBJECT)

static guint lost_signal;

static guint
count_beyond (AgsHistory *history, guint n_kept)
{
  return MAX (ags_keyed_list_get_size (ags_history_get_turns (history)), n_kept) - n_kept;
}

static void
stop_reading_newer (AgsScrollback *self)
{
  g_cancellable_cancel (self->reading_newer);
  g_clear_object (&self->reading_newer);
}

static void
close_stretch (AgsScrollback *self)
{
  stop_reading_newer (self);
  g_signal_handlers_disconnect_by_data (self->stretch, self);
  ags_history_close (self->stretch, TRUE);
  ags_conversation_set_stretch (self->conversation, NULL);
  g_clear_object (&self->stretch);
}

static void
lose_stretch (AgsScrollback *self)
{
  ags_scrollback_leave (self);
  g_signal_emit (self, lost_signal, 0);
}

/* Another window, or an export, needs the transcript as it is. */
static gboolean
can_split (AgsScrollback *self)
{
  AgsHistory *history = ags_conversation_get_history (self->conversation);
  guint n_older = count_beyond (history, TURNS_LEFT_IN_TRANSCRIPT);

  return n_older >= TURNS_IN_STRETCH && ags_conversation_count_viewers (self->conversation) == 1
         && ags_transcript_get_has_older (ags_conversation_get_transcript (self->conversation))
         && ags_history_can_forget (history)
         && !ags_execution_is_live (
             ags_keyed_list_get (ags_history_get_turns (history), n_older - 1));
}

static void
split (AgsScrollback *self)
{
  AgsHistory *history = ags_conversation_get_history (self->conversation);
  AgsHistory *stretch = ags_history_split (history, TURNS_IN_STRETCH);

  ags_history_forget_oldest (history, count_beyond (history, TURNS_LEFT_IN_TRANSCRIPT));
  self->stretch = stretch;
  ags_conversation_set_stretch (self->conversation, stretch);
  g_signal_connect_swapped (stretch, "notify::older-problem", G_CALLBACK (ags_notify_changes),
                            self);
  ags_notify_changes (self);
}

/* Either may have grown to meet the other. */
static void
join_if_met (AgsScrollback *self)
{
  if (self->stretch == NULL)
    return;

  if (ags_history_join (ags_conversation_get_history (self->conversation), self->stretch))
    ags_scrollback_leave (self);
  else if (!ags_transcript_get_has_older (ags_conversation_get_transcript (self->conversation)))
    lose_stretch (self);
}

static void
history_changed (AgsScrollback *self)
{
  join_if_met (self);
  ags_notify_changes (self);
}

/* When all of the transcript goes, as in a revert, turns in the stretch may have gone too. */
static void
transcript_changed (AgsScrollback *self, guint position, guint n_removed, guint n_added,
                    AgsKeyedList *turns)
{
  if (self->stretch != NULL && n_added == ags_keyed_list_get_size (turns))
    lose_stretch (self);
}

static void
newer_read (GObject *source, GAsyncResult *result, gpointer user_data)
{
  AgsScrollback *self = user_data;
  g_autoptr (GError) error = NULL;
  g_autoptr (AgsStoredSession) stored = ags_store_run_finish (AGS_STORE (source), result, &error);

  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return;

  g_clear_object (&self->reading_newer);
  if (error != NULL)
    g_signal_emit_by_name (self->conversation, "problem", error->message);
  if (stored == NULL || stored->executions->len == 0)
    {
      lose_stretch (self);
      return;
    }

  ags_transcript_append_stored (ags_history_get_transcript (self->stretch), stored->executions);
  join_if_met (self);
}

static void
ags_scrollback_finalize (GObject *object)
{
  AgsScrollback *self = AGS_SCROLLBACK (object);

  if (self->stretch != NULL)
    close_stretch (self);
  g_object_unref (self->conversation);

  G_OBJECT_CLASS (ags_scrollback_parent_class)->finalize (object);
}

static void
ags_scrollback_class_init (AgsScrollbackClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_scrollback_finalize;

  AGS_DERIVED_PROPERTY (klass, "stretch", AGS_TYPE_TRANSCRIPT, ags_scrollback_get_stretch);
  AGS_DERIVED_PROPERTY (klass, "older-problem", G_TYPE_STRING, ags_scrollback_get_older_problem);
  lost_signal = AGS_SIGNAL (klass, "lost", 0);
}

static void
ags_scrollback_init (AgsScrollback *self)
{
}

AgsScrollback *
ags_scrollback_new (AgsConversation *conversation)
{
  AgsScrollback *self = g_object_new (AGS_TYPE_SCROLLBACK, NULL);

  self->conversation = g_object_ref (conversation);
  AGS_WATCH (self, conversation, "link-changed", join_if_met);
  AGS_WATCH (self, ags_conversation_get_history (conversation), "notify", history_changed);
  AGS_WATCH (self, ags_history_get_turns (ags_conversation_get_history (conversation)),
             "items-changed", transcript_changed);
  return self;
}

AgsTranscript *
ags_scrollback_get_stretch (AgsScrollback *self)
{
  return self->stretch != NULL ? ags_history_get_transcript (self->stretch) : NULL;
}

void
ags_scrollback_load_older (AgsScrollback *self)
{
  if (self->stretch == NULL && can_split (self))
    split (self);

  if (self->stretch != NULL)
    {
      stop_reading_newer (self);
      ags_history_forget_newest (self->stretch, count_beyond (self->stretch, TURNS_IN_STRETCH));
    }
  ags_history_load_older (self->stretch ?: ags_conversation_get_history (self->conversation));
}

void
ags_scrollback_load_newer (AgsScrollback *self)
{
  if (self->stretch == NULL || self->reading_newer != NULL)
    return;

  ags_history_forget_oldest (self->stretch, count_beyond (self->stretch, TURNS_IN_STRETCH));
  self->reading_newer = g_cancellable_new ();
  ags_read_newer_async (
      ags_conversation_get_store (self->conversation),
      ags_conversation_get_session (self->conversation),
      ags_execution_get_position (ags_keyed_list_get_last (ags_history_get_turns (self->stretch))),
      self->reading_newer, newer_read, self);
}

const char *
ags_scrollback_get_older_problem (AgsScrollback *self)
{
  return ags_history_get_older_problem (self->stretch
                                            ?: ags_conversation_get_history (self->conversation));
}

void
ags_scrollback_leave (AgsScrollback *self)
{
  if (self->stretch == NULL)
    return;

  close_stretch (self);
  ags_notify_changes (self);
}
