/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What becomes of our agents when the app quits. Turns on a machine always go on; those on this
 * computer, if the user lets them finish. */

#pragma once

#include "sync/ags-engine.h"

G_BEGIN_DECLS

/* Whether quitting would cut short a turn of an agent that we started. */
gboolean ags_engine_has_local_turn (AgsEngine *self);
/* Whether any of those could go on without us; and lets them. */
gboolean ags_engine_can_finish_turns (AgsEngine *self);
void ags_engine_let_turns_finish (AgsEngine *self);
/* For fibers; it takes seconds at most. A turn that merely dies with its agent may be taken up
 * again by the next. */
void ags_engine_stop_local_turns (AgsEngine *self);

/* Ends each AgsConnection, but for the turns that go on. While a machine has yet to hear of that,
 * it runs the main loop, for a second at most. */
void ags_part_with_connections (GList *connections);

G_END_DECLS
