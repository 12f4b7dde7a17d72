/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Whether one server answers. However many subscriptions lose it, it is reconnected once.
 *
 * Signals:
 *   answered ()         It answers, perhaps again: whatever waited for it may go on.
 *   failed (GError *)   An attempt to reach it failed, or it will not have us.
 *   lost (GError *)     The link to its host is gone, and with it every stream.
 *   reached ()          There is a link to its host again.
 *   replaced ()         It has changed generation, and so has another backend. Keep none. */

#pragma once

#include "backends/ags-backend.h"
#include "base/ags-clock.h"
#include "sync/link/ags-policy.h"

G_BEGIN_DECLS

typedef enum
{
  AGS_NEED_NONE,
  AGS_NEED_URGENT,  /* a turn or a prompt is waiting */
  AGS_NEED_REVIVAL, /* it has given up, and tries again only after a knock is answered */
} AgsNeed;

#define AGS_TYPE_SUPERVISOR (ags_supervisor_get_type ())
G_DECLARE_FINAL_TYPE (AgsSupervisor, ags_supervisor, AGS, SUPERVISOR, GObject)

AgsSupervisor *ags_supervisor_new (AgsBackend *backend, AgsClock *clock, AgsPolicy *policy);

AgsBackend *ags_supervisor_get_backend (AgsSupervisor *self);
AgsClock *ags_supervisor_get_clock (AgsSupervisor *self);
AgsPolicy *ags_supervisor_get_policy (AgsSupervisor *self);

/* From now on, it is asked only once @host is reached. NULL for none. */
void ags_supervisor_set_host (AgsSupervisor *self, AgsHost *host);

gboolean ags_supervisor_is_connected (AgsSupervisor *self);
/* Names the present connection, so that news of an earlier one can be told apart. */
guint ags_supervisor_get_epoch (AgsSupervisor *self);

/* Starts an attempt, unless one is under way. One of the signals follows. */
void ags_supervisor_connect (AgsSupervisor *self);
/* Asks the server now, beside an attempt that may be stuck. */
void ags_supervisor_knock (AgsSupervisor *self);
/* A request or stream begun in @epoch ended in @error. */
void ags_supervisor_report (AgsSupervisor *self, guint epoch, const GError *error);
/* Has it distrust what is held open, after a suspend for instance. */
void ags_supervisor_wake (AgsSupervisor *self);
/* For a silence: has its host replace a link that does not answer. */
void ags_supervisor_check_host (AgsSupervisor *self);
/* For the user's Retry: has its host try again, though it was refused. */
void ags_supervisor_forget_refusal (AgsSupervisor *self);
/* Ends the connection and any attempt, for a reason found elsewhere. */
void ags_supervisor_fail (AgsSupervisor *self, const GError *error);

/* While held, for want of an address or a secret, attempts go no further than the host, and wait.
 * Releasing makes them afresh. */
gboolean ags_supervisor_is_held (AgsSupervisor *self);
/* Whether nothing but that stands in their way. */
gboolean ags_supervisor_awaits_release (AgsSupervisor *self);
void ags_supervisor_set_held (AgsSupervisor *self, gboolean held);

void ags_supervisor_set_need (AgsSupervisor *self, gpointer who, AgsNeed need);

G_END_DECLS
