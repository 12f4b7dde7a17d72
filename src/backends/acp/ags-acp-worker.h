/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "backends/acp/ags-acp-agent.h"
#include "backends/acp/ags-acp-feed.h"
#include "backends/acp/ags-acp-past.h"
#include "backends/acp/ags-acp-prompt.h"

G_BEGIN_DECLS

/* One process, for as long as it has a session open. It ends when it has been idle for a while.
 *
 * A kept one gets a memo once it is ready, before each prompt, and when a turn has reached our
 * disk. So its journal from the latest memo on holds all that our store may lack.
 *
 * Signals:
 *   batch (AgsBatch *)     These two are as its run’s.
 *   signed-out (GError *)
 *   spent ()               It has ended, and its journal can go: with this object. */

#define AGS_TYPE_ACP_WORKER (ags_acp_worker_get_type ())
G_DECLARE_FINAL_TYPE (AgsAcpWorker, ags_acp_worker, AGS, ACP_WORKER, GObject)

/* What a session keeps from one process to the next. Each borrows it. */
typedef struct
{
  AgsAcpAgent *agent;
  AgsTopic topic;
  gboolean is_spare;
  AgsAcpLedger *ledger;
  AgsAcpReceipts receipts;
  AgsAcpFeed *feed;
  AgsBatch *unsaved; /* the last that ended a kept turn, until it is seen to be on our disk */
  AgsFuture *lock;   /* over starting one, setting it up, and giving it a prompt */
} AgsAcpDesk;

/* For fibers. It has yet to open the session. @level may be NULL. */
AgsAcpWorker *ags_acp_worker_start (AgsAcpDesk *desk, const AgsAcpLevel *level, GError **error);
/* For fibers. A spare gets a new id; any other is retold in *@replay, which is yet to be finished.
 */
gboolean ags_acp_worker_open (AgsAcpWorker *self, AgsAcpReplay **replay, GError **error);

/* The session that @memo was written for, with no id if it is of no use. */
AgsTopic ags_acp_worker_read_topic (GVariantDict *memo);
/* Takes over @kept, and loads the desk from @memo, which is its latest. */
AgsAcpWorker *ags_acp_worker_adopt (AgsAcpDesk *desk, const AgsKept *kept, GVariantDict *memo);
/* For fibers, right after that. It completes @past, and gives what that tells as one batch. */
void ags_acp_worker_read_past (AgsAcpWorker *self, AgsAcpPast past);

AgsAcpOpening *ags_acp_worker_get_opening (AgsAcpWorker *self);
/* NULL until it has the session open. */
AgsAcpRun *ags_acp_worker_get_run (AgsAcpWorker *self);
gboolean ags_acp_worker_is_open (AgsAcpWorker *self);
/* Whether it is, under rules that fit @level, which may be NULL. */
gboolean ags_acp_worker_serves (AgsAcpWorker *self, const AgsAcpLevel *level);

/* Whether its journal may hold a turn that our disk lacks. */
gboolean ags_acp_worker_is_needed (AgsAcpWorker *self);

/* For fibers. Sets @options, which may be NULL. *@refusal is for any but the level. */
gboolean ags_acp_worker_set_up (AgsAcpWorker *self, GVariant *options, GError **refusal,
                                GError **error);
/* Whether it confirmed those a moment ago, and nothing has happened since. */
gboolean ags_acp_worker_is_set_up (AgsAcpWorker *self, GVariant *options);
/* For fibers. */
gboolean ags_acp_worker_send (AgsAcpWorker *self, AgsAcpPrompt *prompt, GError **error);
/* To be called before anything that the user does is written to it. See ags_acp_feed_hold (). */
void ags_acp_worker_hold_feed (AgsAcpWorker *self);
/* For fibers. Ends an agent that hangs in a turn. */
void ags_acp_worker_probe (AgsAcpWorker *self);

/* On the way out, after which it says nothing. Its process is ended, unless it has work and
 * @may_go_on, or is still being adopted. A journal that our store may need stays. */
void ags_acp_worker_close (AgsAcpWorker *self, gboolean may_go_on);

G_END_DECLS
