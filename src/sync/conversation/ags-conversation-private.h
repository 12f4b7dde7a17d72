/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What a conversation's connection needs of it. */

#pragma once

#include "store/ags-store.h"
#include "sync/conversation/ags-controls.h"
#include "sync/conversation/ags-conversation.h"
#include "sync/conversation/ags-outbox.h"
#include "sync/conversation/ags-permissions.h"
#include "sync/link/ags-subscription.h"

G_BEGIN_DECLS

struct _AgsConversation
{
  GObject parent_instance;

  AgsServer *server;
  AgsSession *session;
  AgsSupervisor *supervisor;
  AgsStore *store;
  GCancellable *cancellable;

  AgsHistory *history;
  AgsTranscript *transcript; /* the history's */
  AgsHistory *stretch;       /* weak: where a reader has scrolled far back to */
  AgsSubscription *subscription;
  AgsSubscription *list;
  AgsOutbox *outbox;
  AgsControls *controls;
  AgsPermissions *permissions;

  guint n_viewers;
  guint n_sends; /* prompts and attachments on their way to the disk */
  gboolean restored;
  AgsTimer restore_timer;
  gboolean loaded;
  gboolean recreated;
  AgsStatus turn_status;
  AgsNotice notice;
  gboolean waits_for_user;

  GPtrArray *attachments; /* the draft’s */

  AgsSetup *setup;
  gboolean setup_asked;
  gboolean is_describing;
  gboolean description_is_stale; /* a prompt or a turn has overtaken the one on its way */
  AgsTimer setup_timer;
  gboolean has_unsent_choice;
  gboolean wants_asking; /* a level is chosen that is not in force yet */
  GVariant *agreed;      /* AGS_CHOSEN_TYPE: the options that the server was last known to have */
  AgsUsage *usage;
  gboolean usage_asked;
  gboolean is_measuring;
  gboolean is_compacting;
  char *last_ended; /* the newest execution, while none is live */
};

static inline gboolean
is_created (AgsConversation *self)
{
  return ags_session_get_presence (self->session) != AGS_SESSION_NOT_CREATED;
}

static inline AgsSubscription *
get_link (AgsConversation *self)
{
  return is_created (self) ? self->subscription : self->list;
}

/* @list follows the server's sessions. It speaks for the link until this session exists there. */
AgsConversation *ags_conversation_new (AgsServer *server, AgsSession *session,
                                       AgsSupervisor *supervisor, AgsSubscription *list,
                                       AgsStore *store);

void ags_conversation_add_viewer (AgsConversation *self);
void ags_conversation_remove_viewer (AgsConversation *self);

AgsSubscription *ags_conversation_get_subscription (AgsConversation *self);
/* Whether a turn or a prompt is under way, as far as we know. */
gboolean ags_conversation_is_busy (AgsConversation *self);
/* Whether nobody looks at it, and it has nothing left to do or to save. */
gboolean ags_conversation_is_finished (AgsConversation *self);

void ags_conversation_wake (AgsConversation *self);
/* Ends all its activity, for good. */
void ags_conversation_end (AgsConversation *self, gboolean save);

/* The list of sessions says that this one is at work, which no stream may be open to tell. */
void ags_conversation_expect_execution (AgsConversation *self);
void ags_conversation_update_session (AgsConversation *self, const AgsSessionRecord *record);

/* A reference to what a prompt that is written now goes with: AGS_CHOSEN_TYPE, or NULL. */
GVariant *ags_conversation_settle_options (AgsConversation *self);
void ags_conversation_note_sending (AgsConversation *self, AgsOutgoing *prompt);
/* Takes whatever steps a change has made possible, and emits "changed". */
void ags_conversation_move_on (AgsConversation *self);
/* What the server said last, or is about to say, of its options may no longer hold. */
void ags_conversation_doubt_setup (AgsConversation *self);
/* Asks for the setup and the usage, if they are out of date and somebody looks. */
void ags_conversation_ask (AgsConversation *self);

/* Tells the session whether its draft holds anything. */
void ags_conversation_note_draft (AgsConversation *self);
void ags_conversation_save_attachments (AgsConversation *self);
/* Neither touches the disk. @attachments, like the result, is AGS_ATTACHMENTS_TYPE or NULL. */
void ags_conversation_prepend_attachments (AgsConversation *self, GVariant *attachments);
GVariant *ags_conversation_steal_attachments (AgsConversation *self);

G_END_DECLS
