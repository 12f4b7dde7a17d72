/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The list of all servers' sessions, over those that need the user. It emits "selected"
 * (AgsSession) as the user moves through the list, and "activated" (AgsSession) for a click or
 * Enter. */

#pragma once

#include <adwaita.h>

#include "sync/ags-engine.h"
#include "sync/sessions/ags-attention.h"

G_BEGIN_DECLS

#define AGS_TYPE_SIDEBAR (ags_sidebar_get_type ())
G_DECLARE_FINAL_TYPE (AgsSidebar, ags_sidebar, AGS, SIDEBAR, AdwBin)

/* Call once, before anything else. */
void ags_sidebar_set_engine (AgsSidebar *self, AgsEngine *engine, AgsAttention *attention);

/* Marks @session, which may be NULL, and brings it into view. */
void ags_sidebar_set_selected (AgsSidebar *self, AgsSession *session);
void ags_sidebar_mark_inbox (AgsSidebar *self, gboolean is_shown);
/* The session after (1) or before (-1) the selected one; NULL if there are none. */
AgsSession *ags_sidebar_get_neighbor (AgsSidebar *self, int direction);

G_END_DECLS
