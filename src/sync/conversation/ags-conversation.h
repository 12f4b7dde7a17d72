/* SPDX-License-Identifier: GPL-3.0-or-later */

/* One session in use: its transcript, kept true to the server and to the disk, and everything
 * that the user can do in it. Emits "changed" when anything that it has a getter for changes. */

#pragma once

#include "backends/ags-backend.h"
#include "model/ags-outgoing.h"
#include "model/ags-server.h"
#include "model/ags-transcript.h"
#include "sync/link/ags-notice.h"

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
AgsTranscript *ags_conversation_get_transcript (AgsConversation *self);
/* Of AgsOutgoing, in the order written. They belong after the transcript. */
AgsKeyedList *ags_conversation_get_outbox (AgsConversation *self);

gboolean ags_conversation_offers (AgsConversation *self, AgsCapabilities capability);

/* Whether the stored history, outbox and draft have been read. That takes moments. */
gboolean ags_conversation_is_restored (AgsConversation *self);
/* Whether an empty transcript means an empty session, rather than one not yet fetched. */
gboolean ags_conversation_is_loaded (AgsConversation *self);
/* Whether the transcript follows the server now. If not, nothing may claim to be working. */
gboolean ags_conversation_is_current (AgsConversation *self);
const AgsNotice *ags_conversation_get_notice (AgsConversation *self);
AgsFeed ags_conversation_get_feed (AgsConversation *self);
/* Now, on the server's clock. */
gint64 ags_conversation_get_time (AgsConversation *self);
/* NULL until the server has said. */
const AgsSetup *ags_conversation_get_setup (AgsConversation *self);
/* Likewise. Both are asked for on opening, and as turns end. */
const AgsUsage *ags_conversation_get_usage (AgsConversation *self);
/* For when the user is about to look closely at either. */
void ags_conversation_ask_again (AgsConversation *self);

gboolean ags_conversation_can_compact (AgsConversation *self);
/* Emits "problem" if it fails. */
void ags_conversation_compact (AgsConversation *self);

/* Paths in the session’s folder, the best match first. It does not keep the conversation alive. */
void ags_conversation_find_files_async (AgsConversation *self, const char *query,
                                        GCancellable *cancellable, GAsyncReadyCallback callback,
                                        gpointer user_data);
GStrv ags_conversation_find_files_finish (GAsyncResult *result, GError **error);

/* In the transcript, or where a reader has scrolled far back to. NULL if it is in neither. */
AgsExecution *ags_conversation_find_execution (AgsConversation *self, const char *id);

/* Does nothing if there is no more, or if a page is on its way. */
void ags_conversation_load_older (AgsConversation *self);
/* Why the last page did not come, or NULL. */
const char *ags_conversation_get_older_problem (AgsConversation *self);

const char *ags_conversation_get_draft (AgsConversation *self);
/* Emits "draft-changed", rather than "changed". */
void ags_conversation_set_draft (AgsConversation *self, const char *draft);
/* What the user has chosen for one of the setup's options, or NULL. It goes with each prompt. */
const char *ags_conversation_get_option (AgsConversation *self, const char *key);
void ags_conversation_set_option (AgsConversation *self, const char *key, const char *value);
/* What the turn under way runs on, for the level of asking and the mode; otherwise NULL. */
const char *ags_conversation_get_running_option (AgsConversation *self, const char *key);
/* Whether the mode leaves no choice of it: an agent that is only to plan asks before all else. */
gboolean ags_conversation_is_asking_fixed (AgsConversation *self);

/* AGS_GRANTS_TYPE, or NULL if there are none. */
GVariant *ags_conversation_get_grants (AgsConversation *self);
gboolean ags_conversation_can_grant (AgsConversation *self);
/* Allows @request, and from now on those like it. */
void ags_conversation_grant (AgsConversation *self, AgsPart *request);
void ags_conversation_revoke (AgsConversation *self, GVariant *grant);

/* The draft’s, each an item of AGS_ATTACHMENTS_TYPE. They go with the next prompt. */
GPtrArray *ags_conversation_get_attachments (AgsConversation *self);
/* These attach what they can. Their error has a line for each refusal. */
void ags_conversation_attach_files_async (AgsConversation *self, GSList *files,
                                          GAsyncReadyCallback callback, gpointer user_data);
void ags_conversation_attach_bytes_async (AgsConversation *self, const char *name, GBytes *bytes,
                                          GAsyncReadyCallback callback, gpointer user_data);
gboolean ags_conversation_attach_finish (AgsConversation *self, GAsyncResult *result,
                                         GError **error);
void ags_conversation_attach_again (AgsConversation *self, AgsOutgoing *outgoing);
void ags_conversation_detach (AgsConversation *self, GVariant *attachment);

/* Finishes once the prompt is on disk, in the outbox, and the draft is empty: clear the composer
 * then. On an error (too long, disk full) nothing was queued. */
void ags_conversation_send_async (AgsConversation *self, const char *text,
                                  GAsyncReadyCallback callback, gpointer user_data);
/* Likewise, but it goes into the running turn if that can be steered. It finishes the same way. */
void ags_conversation_steer_async (AgsConversation *self, const char *text,
                                   GAsyncReadyCallback callback, gpointer user_data);
gboolean ags_conversation_send_finish (AgsConversation *self, GAsyncResult *result, GError **error);
/* Whether the last turn was cut off, and nothing follows it yet. */
gboolean ags_conversation_can_continue (AgsConversation *self);
/* Asks the agent to go on, and leaves the draft alone. Emits "problem" if that cannot be saved. */
void ags_conversation_continue (AgsConversation *self);
gboolean ags_conversation_can_steer (AgsConversation *self);
/* For a prompt that is queued. */
void ags_conversation_steer_with (AgsConversation *self, AgsOutgoing *outgoing);
/* For a prompt that needs a choice. */
void ags_conversation_resend (AgsConversation *self, AgsOutgoing *outgoing);
/* For one that needs a choice or can be withdrawn. To edit, put its text in the composer first. */
void ags_conversation_discard (AgsConversation *self, AgsOutgoing *outgoing);

/* Stops the execution that is live now. Emits "problem" (const char *) if the server refuses. */
void ags_conversation_stop (AgsConversation *self);
gboolean ags_conversation_is_stopping (AgsConversation *self);

/* Whether the server has the command, and the phase allows it. */
gboolean ags_conversation_can (AgsConversation *self, AgsExecution *execution, AgsCommand command);
/* One at a time. Emits "problem" if it fails. */
void ags_conversation_command (AgsConversation *self, AgsExecution *execution, AgsCommand command);
gboolean ags_conversation_is_commanding (AgsConversation *self);

/* For a session that is on its server. */
void ags_conversation_rename_async (AgsConversation *self, const char *title,
                                    GAsyncReadyCallback callback, gpointer user_data);
gboolean ags_conversation_rename_finish (AgsConversation *self, GAsyncResult *result,
                                         GError **error);

/* Progress and failure show on @request. For a question, @answers is AGS_ANSWERS_TYPE (a floating
 * one is taken), or NULL to decline. Emits "problem" if the server no longer held the request. */
void ags_conversation_approve (AgsConversation *self, AgsPart *request, const char *choice);
void ags_conversation_reply (AgsConversation *self, AgsPart *request, GVariant *answers);

/* A notice's Retry: resubscribes, and never resends. */
void ags_conversation_retry (AgsConversation *self);

G_END_DECLS
