/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Gets an AgsSshHost its trunk, and emits its signals. Its functions are as that host's.
 *
 * When the trunk leaves something unanswered, a second is dialed beside it, and the first to
 * speak is kept. If neither does, the link is lost; but the old trunk stays open, since it may
 * have taken a second factor. So "reached" can come when nobody is reaching.
 *
 * Servers ban those who fail to sign in. After AGS_ERROR_AUTH or AGS_ERROR_REFUSED it gives that
 * error again without dialing, for a time that grows, unless the user asks. */

#pragma once

#include "host/ags-host.h"
#include "host/ags-ssh-dialer.h"
#include "host/ags-trunk.h"

G_BEGIN_DECLS

typedef struct _AgsSshLink AgsSshLink;

/* For fibers. As ags_ssh_dialer_dial (). */
typedef GIOStream *(*AgsSshDialFunc) (gpointer data, AgsSshAskFunc ask, gpointer user_data,
                                      GError **error);

/* It lasts as long as the app, and so must these. */
AgsSshLink *ags_ssh_link_new (AgsHost *host, const char *destination);
void ags_ssh_link_set_means (AgsSshLink *self, AgsClock *clock, AgsSshDialFunc dial, gpointer data);
AgsSshDialer *ags_ssh_link_get_dialer (AgsSshLink *self);

/* NULL unless it is reached. No reference. */
AgsTrunk *ags_ssh_link_get_trunk (AgsSshLink *self, GError **error);
/* The latest; all zeros until there is one. */
const AgsGreeting *ags_ssh_link_get_greeting (AgsSshLink *self);

/* For fibers. */
gboolean ags_ssh_link_reach (AgsSshLink *self, GError **error);
gboolean ags_ssh_link_sign_in (AgsSshLink *self, AgsSshAskFunc ask, gpointer user_data,
                               GError **error);

void ags_ssh_link_wake (AgsSshLink *self);
void ags_ssh_link_forget_refusal (AgsSshLink *self);
void ags_ssh_link_disconnect (AgsSshLink *self);

G_END_DECLS
