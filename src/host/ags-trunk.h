/* SPDX-License-Identifier: GPL-3.0-or-later */

/* One connection to “agent-shell-relay serve”, which carries any number of lanes. It watches for
 * silence: all that it sends is answered, and it pings when it has nothing to send.
 *
 * Properties:
 *   state  AgsTrunkState. It changes only from the main loop, or in ags_trunk_close (). */

#pragma once

#include <gio/gio.h>

#include "base/ags-clock.h"
#include "wire/ags-trunk-mux.h"

G_BEGIN_DECLS

/* In milliseconds. The first two are beside the link's own round trip. */
#define AGS_TRUNK_SILENT_AFTER 2000
#define AGS_TRUNK_DISTRUSTED_SILENT_AFTER 400
#define AGS_TRUNK_DORMANT_AFTER 7000
#define AGS_TRUNK_PING_INTERVAL 15000
#define AGS_TRUNK_GREETING_DEADLINE 15000

typedef enum
{
  AGS_TRUNK_GREETING,
  AGS_TRUNK_LIVE,
  AGS_TRUNK_SILENT,  /* an answer is overdue */
  AGS_TRUNK_DORMANT, /* so long that its lanes are cut; but any byte makes it live again */
  AGS_TRUNK_ENDED,
} AgsTrunkState;

#define AGS_TYPE_TRUNK (ags_trunk_get_type ())
G_DECLARE_FINAL_TYPE (AgsTrunk, ags_trunk, AGS, TRUNK, GObject)

/* Both halves of @stream are pollable. @name is the machine's, for errors. */
AgsTrunk *ags_trunk_new (GIOStream *stream, const char *name, AgsClock *clock);
/* As if the connection had broken. */
void ags_trunk_close (AgsTrunk *self);

AgsTrunkState ags_trunk_get_state (AgsTrunk *self);
/* Whether it is live or silent. */
gboolean ags_trunk_is_up (AgsTrunk *self);
/* Why its lanes were last cut, or NULL. */
const GError *ags_trunk_get_error (AgsTrunk *self);
/* Once it has been greeted. */
const AgsGreeting *ags_trunk_get_greeting (AgsTrunk *self);
/* Tells the relay that greeted with @identity, on the same machine, that its link is gone. */
void ags_trunk_dismiss (AgsTrunk *self, guint64 identity);

/* For fibers. */
gboolean ags_trunk_await_greeting (AgsTrunk *self, GError **error);
/* For fibers, while it is up. One round trip. */
gboolean ags_trunk_check (AgsTrunk *self, GError **error);
/* Pings, and takes it for silent sooner than usual. */
void ags_trunk_distrust (AgsTrunk *self);

/* For channels, while it is up. A GString that is made the lane's user data gets standard error. */
AgsLane *ags_trunk_open_lane (AgsTrunk *self, AgsLaneKind kind, guint number,
                              const char *const *words, GError **error);
/* After anything is done to a lane. */
void ags_trunk_flush (AgsTrunk *self);

G_END_DECLS
