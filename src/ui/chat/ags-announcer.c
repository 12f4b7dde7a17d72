/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/chat/ags-announcer.h"

#include <glib/gi18n.h>

#include "base/ags-property.h"
#include "base/ags-util.h"
#include "ui/chat/ags-notice-banner.h"
#include "ui/widgets/ags-text.h"
#include "ui/widgets/ags-tool-looks.h"

/* The rest can be read in the conversation. */
#define MAX_BYTES 600
#define MAX_LINES 12

struct _AgsAnnouncer
{
  GObject parent_instance;

  AgsConversation *conversation;
  AgsExecution *turn;   /* the last one seen at work */
  GHashTable *requests; /* ids, of that turn */
  AgsNoticeKind notice;
};

G_DEFINE_FINAL_TYPE (AgsAnnouncer, ags_announcer, G_TYPE_OBJECT)

static guint announce_signal;

static void
announce (AgsAnnouncer *self, const char *heading, const char *detail)
{
  g_autofree char *start =
      ags_is_empty (detail) ? NULL : ags_text_shorten (detail, MAX_BYTES, MAX_LINES);
  g_autofree char *message = g_strjoin ("\n", heading, start, NULL);

  g_signal_emit (self, announce_signal, 0, message);
}

static const char *
find_last_text (AgsExecution *turn, AgsPartKind kind)
{
  AgsKeyedList *parts = ags_execution_get_parts (turn);

  for (guint i = ags_keyed_list_get_size (parts); i > 0; i--)
    {
      const AgsPartRecord *record = ags_part_get_record (ags_keyed_list_get (parts, i - 1));

      if (record->kind == kind && *record->text != '\0')
        return record->text;
    }

  return NULL;
}

static void
announce_ending (AgsAnnouncer *self)
{
  switch (ags_execution_get_phase (self->turn))
    {
    case AGS_PHASE_COMPLETED:
      announce (self, _ ("The agent has finished"), find_last_text (self->turn, AGS_PART_TEXT));
      break;
    case AGS_PHASE_CUT_OFF:
      announce (self, _ ("Cut off at the model’s length limit"), NULL);
      break;
    case AGS_PHASE_ENDED:
      announce (self, _ ("The turn has ended"), find_last_text (self->turn, AGS_PART_TEXT));
      break;
    case AGS_PHASE_FAILED:
      announce (self, _ ("The turn failed"), find_last_text (self->turn, AGS_PART_ERROR));
      break;
    case AGS_PHASE_CANCELLED:
      announce (self, _ ("Stopped"), NULL);
      break;
    case AGS_PHASE_INTERRUPTED:
      announce (self, _ ("Interrupted before it finished"), NULL);
      break;
    case AGS_PHASE_NOT_RUN:
      announce (self, _ ("The agent stored this message, but never ran it"), NULL);
      break;
    default:
      break;
    }
}

static void
announce_requests (AgsAnnouncer *self)
{
  AgsKeyedList *parts = ags_execution_get_parts (self->turn);

  for (guint i = 0; i < ags_keyed_list_get_size (parts); i++)
    {
      AgsPart *part = ags_keyed_list_get (parts, i);
      const AgsPartRecord *record = ags_part_get_record (part);

      if (ags_part_is_open_request (part)
          && g_hash_table_add (self->requests, g_strdup (record->id)))
        announce (self, ags_request_get_heading (record), record->title);
    }
}

static void
follow_turn (AgsAnnouncer *self)
{
  AgsExecution *live =
      ags_transcript_get_live (ags_conversation_get_transcript (self->conversation));

  if (self->turn != NULL && self->turn != live)
    {
      announce_ending (self);
      g_hash_table_remove_all (self->requests);
    }

  g_set_object (&self->turn, live);
  if (live != NULL && ags_execution_get_phase (live) == AGS_PHASE_WAITING)
    announce_requests (self);
}

static void
follow_connection (AgsAnnouncer *self)
{
  AgsNoticeKind before = self->notice;

  self->notice = ags_conversation_get_notice (self->conversation)->kind;
  if (self->notice == before)
    return;

  if (self->notice != AGS_NOTICE_NONE)
    announce (self, ags_notice_get_title (self->notice), NULL);
  else if (before != AGS_NOTICE_SLOW && before != AGS_NOTICE_NOT_STARTED)
    announce (self, _ ("Connected"), NULL);
}

static void
update (AgsAnnouncer *self)
{
  AgsNoticeKind notice = ags_conversation_get_notice (self->conversation)->kind;
  gboolean is_current = ags_conversation_is_current (self->conversation);

  /* A new attempt takes the banner away before it has worked. */
  if (is_current || notice != AGS_NOTICE_NONE)
    follow_connection (self);
  /* What the disk says is at work may have ended long ago. */
  if (is_current)
    follow_turn (self);
}

static void
ags_announcer_finalize (GObject *object)
{
  AgsAnnouncer *self = AGS_ANNOUNCER (object);

  g_object_unref (self->conversation);
  g_clear_object (&self->turn);
  g_hash_table_unref (self->requests);

  G_OBJECT_CLASS (ags_announcer_parent_class)->finalize (object);
}

static void
ags_announcer_class_init (AgsAnnouncerClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_announcer_finalize;

  announce_signal = AGS_SIGNAL (klass, "announce", 1, G_TYPE_STRING);
}

static void
ags_announcer_init (AgsAnnouncer *self)
{
  self->requests = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
}

AgsAnnouncer *
ags_announcer_new (AgsConversation *conversation)
{
  AgsAnnouncer *self = g_object_new (AGS_TYPE_ANNOUNCER, NULL);

  self->conversation = g_object_ref (conversation);
  if (ags_conversation_is_current (conversation))
    g_set_object (&self->turn,
                  ags_transcript_get_live (ags_conversation_get_transcript (conversation)));
  AGS_WATCH (self, conversation, "notify", update);
  AGS_WATCH (self, conversation, "needs-user", update);
  return self;
}
