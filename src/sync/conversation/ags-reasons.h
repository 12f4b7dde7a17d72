/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Gets the reason for a rejection to the model once, and notes it in the turn. Where the answer
 * cannot carry it, the turn is stopped, and the reason follows as the next prompt.
 *
 * From the answer on, it is on disk as a prompt that waits for a click. That is what the user finds
 * after a crash, or if the request ends without that answer. */

#pragma once

#include "sync/conversation/ags-agent-setup.h"
#include "sync/conversation/ags-controls.h"
#include "sync/conversation/ags-outbox.h"

G_BEGIN_DECLS

#define AGS_TYPE_REASONS (ags_reasons_get_type ())
G_DECLARE_FINAL_TYPE (AgsReasons, ags_reasons, AGS, REASONS, GObject)

/* It follows the answers that @controls gives. */
AgsReasons *ags_reasons_new (AgsHistory *history, AgsControls *controls, AgsOutbox *outbox,
                             AgsAgentSetup *setup);

G_END_DECLS
