/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "sync/ags-engine.h"

G_BEGIN_DECLS

/* For a session that its agent can no longer go on with. */

/* For fibers. A reference to a new session in the same folder, whose draft has the old one’s text
 * attached and holds the messages that were not sent. */
AgsSession *ags_engine_carry_over (AgsEngine *engine, AgsConversation *old, GError **error);

G_END_DECLS
