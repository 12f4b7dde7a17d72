/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Decides what deserves the user’s attention, from the status of every session of every server.
 * It keeps their unread marks.
 *
 * Signals:
 *   alert (AgsSession *)     Once for each turn that ends or needs the user out of view. The
 *                            session’s noted status says which. It replaces any earlier alert.
 *   withdraw (AgsSession *)  The session has been seen, answered or removed.
 *   marked (AgsSession *)    Its marks have changed. */

#pragma once

#include "base/ags-clock.h"
#include "model/ags-server.h"
#include "model/ags-session.h"

G_BEGIN_DECLS

#define AGS_TYPE_ATTENTION (ags_attention_get_type ())
G_DECLARE_FINAL_TYPE (AgsAttention, ags_attention, AGS, ATTENTION, GObject)

AgsAttention *ags_attention_new (AgsKeyedList *servers, AgsClock *clock);

/* The sessions that wait for an answer, or have failed unseen; the longest waiting first. */
GListModel *ags_attention_get_needy (AgsAttention *self);
/* The one of those after @session, wrapping around, or else the first; NULL if there are none. */
AgsSession *ags_attention_find_next (AgsAttention *self, AgsSession *session);
gboolean ags_attention_is_needy (AgsAttention *self, AgsSession *session);

/* The session that the user is looking at, or NULL. */
void ags_attention_set_in_view (AgsAttention *self, AgsSession *session);
/* While the user looks at all that is needy, what joins it brings no alert. */
void ags_attention_set_inbox_in_view (AgsAttention *self, gboolean is_in_view);
/* As if the user had looked at it. */
void ags_attention_mark_seen (AgsAttention *self, AgsSession *session);

G_END_DECLS
