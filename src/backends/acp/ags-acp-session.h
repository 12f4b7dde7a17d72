/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "backends/acp/ags-acp-worker.h"

G_BEGIN_DECLS

/* One session, whether or not a process has it open. It starts one when there is work.
 *
 * Signals:
 *   failed (GError *)        Its streams are to end.
 *   status-changed () */

#define AGS_TYPE_ACP_SESSION (ags_acp_session_get_type ())
G_DECLARE_FINAL_TYPE (AgsAcpSession, ags_acp_session, AGS, ACP_SESSION, GObject)

/* With no id, it is a spare that is made anew with each process, until it is claimed. */
AgsAcpSession *ags_acp_session_new (AgsAcpAgent *agent, const AgsTopic *topic);
void ags_acp_session_claim (AgsAcpSession *self);
/* Takes over a process from an earlier run of the app, before it has had any. @memo is the latest.
 */
void ags_acp_session_adopt (AgsAcpSession *self, const AgsKept *kept, GVariantDict *memo);
void ags_acp_session_end_process (AgsAcpSession *self);
/* As ags_acp_worker_close (). */
void ags_acp_session_close (AgsAcpSession *self, gboolean may_go_on);

const AgsTopic *ags_acp_session_get_topic (AgsAcpSession *self);
const AgsAcpLedger *ags_acp_session_get_ledger (AgsAcpSession *self);
AgsAcpFeed *ags_acp_session_get_feed (AgsAcpSession *self);
AgsAcpReceipts *ags_acp_session_get_receipts (AgsAcpSession *self);
/* Unknown while the journal of a turn is being read. */
AgsStatus ags_acp_session_get_status (AgsAcpSession *self);
/* When the turns that were last adopted had their last news, or 0. */
gint64 ags_acp_session_get_adopted_time (AgsAcpSession *self);
/* Whether a process has it open, and nothing is changing that. */
gboolean ags_acp_session_is_ready (AgsAcpSession *self);
/* NULL unless a turn is open. */
AgsAcpWorker *ags_acp_session_get_busy_worker (AgsAcpSession *self);
/* Why the agent cannot resume it, or NULL. */
const GError *ags_acp_session_get_loss (AgsAcpSession *self);
void ags_acp_session_forget_loss (AgsAcpSession *self);
/* As it last ran. */
AgsSetup *ags_acp_session_describe (AgsAcpSession *self);

/* @cursor is our store’s, and counts only if it knows no better. */
void ags_acp_session_restore (AgsAcpSession *self, const char *cursor);
/* Whether we have seen nothing of it yet; and whether the agent may hold more than we do. */
gboolean ags_acp_session_is_unseen (AgsAcpSession *self);
gboolean ags_acp_session_is_behind (AgsAcpSession *self);
gboolean ags_acp_session_is_adopting (AgsAcpSession *self);

/* The rest is for fibers. Each waits out a lost link, and is an AgsAcpErrandFunc: @nothing is NULL.
 */

gboolean ags_acp_session_await_adoption (AgsAcpSession *self, gpointer nothing, GError **error);
/* Also until all that its process has said is here. */
gboolean ags_acp_session_await_link (AgsAcpSession *self, gpointer nothing, GError **error);
/* Also until the relay has all that we have said. */
gboolean ags_acp_session_await_flush (AgsAcpSession *self, gpointer nothing, GError **error);

gboolean ags_acp_session_catch_up (AgsAcpSession *self, gpointer nothing, GError **error);
/* Waits until no process has it open. */
gboolean ags_acp_session_put_down (AgsAcpSession *self, gpointer nothing, GError **error);
/* Until nothing is under way that may yet send a prompt. */
gboolean ags_acp_session_await_rest (AgsAcpSession *self, gpointer nothing, GError **error);

/* As a backend’s methods. */
gboolean ags_acp_session_prepare (AgsAcpSession *self, GVariant *options, GError **error);
gboolean ags_acp_session_send (AgsAcpSession *self, AgsAcpPrompt *prompt, GError **error);
gboolean ags_acp_session_set_asking (AgsAcpSession *self, const char *value, GError **error);

G_END_DECLS
