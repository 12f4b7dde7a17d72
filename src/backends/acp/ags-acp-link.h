/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "host/ags-kept-process.h"
#include "net/ags-rpc.h"

G_BEGIN_DECLS

/* The way to one process, which may be slow or down. It keeps the time that can be held against
 * that process: seconds in which we ran, and the way was clear.
 *
 * Signals:
 *   silent ()   It has said nothing for longer than somebody’s patience.
 *   overdue ()  Its deadline has passed. */

#define AGS_TYPE_ACP_LINK (ags_acp_link_get_type ())
G_DECLARE_FINAL_TYPE (AgsAcpLink, ags_acp_link, AGS, ACP_LINK, GObject)

AgsAcpLink *ags_acp_link_new (AgsHost *host, AgsProcess *process, AgsRpc *rpc);
/* Once the process is of no more use. */
void ags_acp_link_close (AgsAcpLink *self);

/* Whether what the process has said so far is here, as far as we know. */
gboolean ags_acp_link_is_up (AgsAcpLink *self);
/* For fibers. Until that is so, or it is closed. */
gboolean ags_acp_link_await (AgsAcpLink *self, GError **error);
/* For fibers. Until the relay has all that has been said to the process, or never will. */
void ags_acp_link_flush (AgsAcpLink *self);

void ags_acp_link_add_patience (AgsAcpLink *self, guint seconds);
void ags_acp_link_remove_patience (AgsAcpLink *self, guint seconds);
/* 0 is none. */
void ags_acp_link_set_deadline (AgsAcpLink *self, guint seconds);
/* While it is paused, no second counts. */
void ags_acp_link_set_paused (AgsAcpLink *self, gboolean is_paused);

G_END_DECLS
