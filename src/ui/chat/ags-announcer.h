/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Decides what a screen reader is told unasked about a conversation: each finished turn, request
 * and change of connection, once. Emits "announce" (const char *). */

#pragma once

#include "sync/conversation/ags-conversation.h"

G_BEGIN_DECLS

#define AGS_TYPE_ANNOUNCER (ags_announcer_get_type ())
G_DECLARE_FINAL_TYPE (AgsAnnouncer, ags_announcer, AGS, ANNOUNCER, GObject)

AgsAnnouncer *ags_announcer_new (AgsConversation *conversation);

G_END_DECLS
