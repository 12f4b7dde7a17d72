/* SPDX-License-Identifier: GPL-3.0-or-later */

/* One session in use. It keeps the transcript true to the server and to the disk, and joins the
 * parts through which the user acts. It has their derived properties looked at when its own are.
 *
 * Properties: server, session, draft, setup, outbox, controls, permissions; restored, loaded,
 * current, notice, feed, capabilities, live, status, busy, can-resend.
 *
 * Signals:
 *   problem (const char *)  Something had no effect, and there is no row to say so.
 *   needs-user ()           The live turn waits for the user, perhaps with a request that is new.
 *   link-changed ()         The subscription that speaks for this session has changed.
 *   named (const char *)    The agent has chosen that id, which its owner is to give the session.
 *   finished ()             ags_conversation_is_finished () holds. */

#pragma once

#include "model/ags-review-notes.h"
#include "model/ags-server.h"
#include "sync/conversation/ags-agent-setup.h"
#include "sync/conversation/ags-draft.h"
#include "sync/conversation/ags-resumer.h"

G_BEGIN_DECLS

/* How news of an execution reaches us. */
typedef enum
{
  AGS_FEED_LOADING,
  AGS_FEED_LIVE,   /* also while reconnecting */
  AGS_FEED_POLLED, /* the server has no stream for it */
  AGS_FEED_FAILED,
} AgsFeed;

#define AGS_TYPE_CONVERSATION (ags_conversation_get_type ())
G_DECLARE_FINAL_TYPE (AgsConversation, ags_conversation, AGS, CONVERSATION, GObject)

AgsServer *ags_conversation_get_server (AgsConversation *self);
AgsSession *ags_conversation_get_session (AgsConversation *self);
AgsHistory *ags_conversation_get_history (AgsConversation *self);
AgsTranscript *ags_conversation_get_transcript (AgsConversation *self);
AgsDraft *ags_conversation_get_draft (AgsConversation *self);
AgsAgentSetup *ags_conversation_get_setup (AgsConversation *self);
AgsOutbox *ags_conversation_get_outbox (AgsConversation *self);
AgsControls *ags_conversation_get_controls (AgsConversation *self);
AgsPermissions *ags_conversation_get_permissions (AgsConversation *self);
AgsResumer *ags_conversation_get_resumer (AgsConversation *self);
AgsWorkplace *ags_conversation_get_workplace (AgsConversation *self);
AgsCheckpoints *ags_conversation_get_checkpoints (AgsConversation *self);
AgsReviewNotes *ags_conversation_get_notes (AgsConversation *self);

/* Whether the stored history, outbox and draft have been read. That takes moments. */
gboolean ags_conversation_is_restored (AgsConversation *self);
/* Whether an empty transcript means an empty session, rather than one not yet fetched. */
gboolean ags_conversation_is_loaded (AgsConversation *self);
/* Whether the transcript follows the server now. If not, nothing may claim to be working. */
gboolean ags_conversation_is_current (AgsConversation *self);
/* Whether a turn or a prompt is under way, as far as we know. */
gboolean ags_conversation_is_busy (AgsConversation *self);
const AgsNotice *ags_conversation_get_notice (AgsConversation *self);
AgsFeed ags_conversation_get_feed (AgsConversation *self);
gboolean ags_conversation_offers (AgsConversation *self, AgsCapabilities capability);
/* Now, on the server's clock. */
gint64 ags_conversation_get_time (AgsConversation *self);

/* In the transcript, or where a reader has scrolled far back to. NULL if it is in neither. */
AgsExecution *ags_conversation_find_execution (AgsConversation *self, const char *id);

/* Finishes once the prompt is on disk, in the outbox, and the draft is empty: clear the composer
 * then. On an error (too long, disk full) nothing was queued. One that @steers goes into the
 * running turn, if that can be steered. */
void ags_conversation_send_async (AgsConversation *self, const char *text, gboolean steers,
                                  GAsyncReadyCallback callback, gpointer user_data);
gboolean ags_conversation_send_finish (AgsConversation *self, GAsyncResult *result, GError **error);
gboolean ags_conversation_check_length (const char *text, GError **error);

/* For fibers that are never cancelled. Sends a prompt likewise, but it leaves the draft alone. It
 * takes @write, which is done in the same transaction, or NULL. */
gboolean ags_conversation_say (AgsConversation *self, const char *text, AgsWrite *write,
                               GError **error);

/* Stops the execution that is live now, and holds the prompts behind it. */
void ags_conversation_stop (AgsConversation *self);
/* A notice's Retry: resubscribes, and never resends. */
void ags_conversation_retry (AgsConversation *self);

/* For a session that is on its server. */
void ags_conversation_rename_async (AgsConversation *self, const char *title,
                                    GAsyncReadyCallback callback, gpointer user_data);
gboolean ags_conversation_rename_finish (AgsConversation *self, GAsyncResult *result,
                                         GError **error);

/* The rest is for sync/. */

/* @list follows the server's sessions. It speaks for the link until this session exists there.
 * @needs_command is for an agent that starts only once the user has run a command. */
AgsConversation *ags_conversation_new (AgsServer *server, AgsSession *session,
                                       AgsSupervisor *supervisor, AgsSubscription *list,
                                       AgsStore *store, gboolean needs_command);

AgsSubscription *ags_conversation_get_subscription (AgsConversation *self);
AgsSupervisor *ags_conversation_get_supervisor (AgsConversation *self);
AgsStore *ags_conversation_get_store (AgsConversation *self);
/* It is cancelled when the conversation ends. */
GCancellable *ags_conversation_get_cancellable (AgsConversation *self);

void ags_conversation_add_viewer (AgsConversation *self);
void ags_conversation_remove_viewer (AgsConversation *self);
guint ags_conversation_count_viewers (AgsConversation *self);
/* Where its one reader has scrolled far back to, or NULL. It takes no reference. */
void ags_conversation_set_stretch (AgsConversation *self, AgsHistory *stretch);

/* For when its session has been given another. */
void ags_conversation_follow_id (AgsConversation *self);
void ags_conversation_wake (AgsConversation *self);
/* The list of sessions says that this one is at work, which no stream may be open to tell. */
void ags_conversation_expect_execution (AgsConversation *self);
/* Whether nobody looks at it, and it has nothing left to do or to save. */
gboolean ags_conversation_is_finished (AgsConversation *self);
/* Ends all its activity, for good. */
void ags_conversation_end (AgsConversation *self, gboolean save);

G_END_DECLS
