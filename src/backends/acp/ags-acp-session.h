/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "backends/acp/ags-acp-agent.h"
#include "backends/acp/ags-acp-run.h"

G_BEGIN_DECLS

/* One session, whether or not a process has it open. It starts one when there is work, and ends one
 * that is idle. Its changes wait until somebody watches it, since nothing could tell them again.
 *
 * Signals:
 *   batch (AgsBatch *)
 *   failed (GError *)  Its streams are to end.
 *   status-changed () */

#define AGS_TYPE_ACP_SESSION (ags_acp_session_get_type ())
G_DECLARE_FINAL_TYPE (AgsAcpSession, ags_acp_session, AGS, ACP_SESSION, GObject)

/* With no id, it is a spare that is made anew with each process, until it is claimed. */
AgsAcpSession *ags_acp_session_new (AgsAcpAgent *agent, const AgsTopic *topic);
void ags_acp_session_claim (AgsAcpSession *self);
/* Ends its process. */
void ags_acp_session_close (AgsAcpSession *self);

const AgsTopic *ags_acp_session_get_topic (AgsAcpSession *self);
const AgsUsage *ags_acp_session_get_usage (AgsAcpSession *self);
AgsStatus ags_acp_session_get_status (AgsAcpSession *self);
/* Whether a process has it open, and nothing is changing that. */
gboolean ags_acp_session_is_ready (AgsAcpSession *self);
/* NULL unless a turn is open. */
AgsAcpRun *ags_acp_session_get_working_run (AgsAcpSession *self);
/* Why the agent cannot resume it, or NULL. */
const GError *ags_acp_session_get_loss (AgsAcpSession *self);
void ags_acp_session_forget_loss (AgsAcpSession *self);
/* As it last ran. */
AgsSetup *ags_acp_session_describe (AgsAcpSession *self);

/* @cursor counts only if it knows no better. */
void ags_acp_session_restore (AgsAcpSession *self, const char *cursor);
void ags_acp_session_add_watcher (AgsAcpSession *self);
void ags_acp_session_remove_watcher (AgsAcpSession *self);
/* Whether we have seen nothing of it yet; and whether the agent may hold more than we do. */
gboolean ags_acp_session_is_unseen (AgsAcpSession *self);
gboolean ags_acp_session_is_behind (AgsAcpSession *self);

/* The rest is for fibers, and mostly as a backend’s methods. */

gboolean ags_acp_session_catch_up (AgsAcpSession *self, GError **error);
gboolean ags_acp_session_prepare (AgsAcpSession *self, GVariant *options, GError **error);
char *ags_acp_session_send (AgsAcpSession *self, const AgsPromptRecord *prompt, GError **error);
gboolean ags_acp_session_find_prompt (AgsAcpSession *self, const AgsPromptRecord *prompt,
                                      AgsArrival *arrival, GError **error);
gboolean ags_acp_session_set_asking (AgsAcpSession *self, const char *value, GError **error);
/* Waits until no process has it open. */
gboolean ags_acp_session_put_down (AgsAcpSession *self, GError **error);

G_END_DECLS
