/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Changes a transcript as a server would. */

#pragma once

#include "model/ags-outgoing.h"
#include "model/ags-transcript.h"

G_BEGIN_DECLS

void ags_test_put_turn (AgsTranscript *transcript, const char *id, AgsPhase phase);
/* The part goes in the last turn. */
AgsPart *ags_test_put_part (AgsTranscript *transcript, AgsPartRecord record);
#define PUT_PART(transcript, ...) ags_test_put_part (transcript, (AgsPartRecord){ __VA_ARGS__ })

/* Prepends finished turns numbered @first to @last, with “Prompt N” and “Reply N”. */
void ags_test_prepend_turns (AgsTranscript *transcript, guint first, guint last, gboolean more);

AgsOutgoing *ags_test_add_outgoing (AgsKeyedList *outbox, const char *text, AgsOutgoingState state);

G_END_DECLS
