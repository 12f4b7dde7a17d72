/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The scrollback of a fake conversation, which holds its state. */

#include "config.h"

#include "ags-fake-conversation.h"
#include "base/ags-property.h"
#include "sync/conversation/ags-scrollback.h"

struct _AgsScrollback
{
  GObject parent_instance;

  AgsConversation *conversation;
};

G_DEFINE_FINAL_TYPE (AgsScrollback, ags_scrollback, G_TYPE_OBJECT)

static void
ags_scrollback_class_init (AgsScrollbackClass *klass)
{
  AGS_DERIVED_PROPERTY (klass, "stretch", AGS_TYPE_TRANSCRIPT, ags_scrollback_get_stretch);
  AGS_DERIVED_PROPERTY (klass, "older-problem", G_TYPE_STRING, ags_scrollback_get_older_problem);
  AGS_SIGNAL (klass, "lost", 0);
}

static void
ags_scrollback_init (AgsScrollback *self)
{
}

AgsScrollback *
ags_scrollback_new (AgsConversation *conversation)
{
  AgsScrollback *self = g_object_new (AGS_TYPE_SCROLLBACK, NULL);

  self->conversation = conversation;
  g_signal_connect_object (conversation->parts.history, "notify", G_CALLBACK (ags_notify_changes),
                           self, G_CONNECT_SWAPPED);
  return self;
}

AgsTranscript *
ags_scrollback_get_stretch (AgsScrollback *self)
{
  return self->conversation->stretch;
}

void
ags_scrollback_load_older (AgsScrollback *self)
{
  ags_history_load_older (ags_conversation_get_history (self->conversation));
}

void
ags_scrollback_load_newer (AgsScrollback *self)
{
  self->conversation->is_loading_newer = TRUE;
}

const char *
ags_scrollback_get_older_problem (AgsScrollback *self)
{
  return ags_history_get_older_problem (ags_conversation_get_history (self->conversation));
}

void
ags_scrollback_leave (AgsScrollback *self)
{
  g_clear_object (&self->conversation->stretch);
  ags_notify_changes (self);
}
