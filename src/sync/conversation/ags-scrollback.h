/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Lets one reader scroll through any length of history in bounded memory. Far back, the reader
 * leaves the conversation's transcript for a stretch of earlier turns, which slides over the store.
 *
 * Emits "lost" when the stretch has been given up, so that the reader is back in the transcript, at
 * no particular place.
 *
 * Properties: stretch, older-problem. */

#pragma once

#include "sync/conversation/ags-conversation.h"

G_BEGIN_DECLS

#define AGS_TYPE_SCROLLBACK (ags_scrollback_get_type ())
G_DECLARE_FINAL_TYPE (AgsScrollback, ags_scrollback, AGS, SCROLLBACK, GObject)

AgsScrollback *ags_scrollback_new (AgsConversation *conversation);

/* NULL while the reader is in the transcript. */
AgsTranscript *ags_scrollback_get_stretch (AgsScrollback *self);

/* Each is for a reader at that end, and lets go of turns at the other. */
void ags_scrollback_load_older (AgsScrollback *self);
void ags_scrollback_load_newer (AgsScrollback *self);
/* Why the last page of older turns did not come, or NULL. */
const char *ags_scrollback_get_older_problem (AgsScrollback *self);

void ags_scrollback_leave (AgsScrollback *self);

G_END_DECLS
