/* SPDX-License-Identifier: GPL-3.0-or-later */

/* One thing that needs the user, under the names of its session, project and agent: a request's
 * card, a turn that failed, or a session whose request is not known yet. */

#pragma once

#include "sync/sessions/ags-attention.h"
#include "sync/sessions/ags-needs.h"
#include "ui/chat/ags-request-card.h"

G_BEGIN_DECLS

#define AGS_TYPE_INBOX_ENTRY (ags_inbox_entry_get_type ())
G_DECLARE_FINAL_TYPE (AgsInboxEntry, ags_inbox_entry, AGS, INBOX_ENTRY, GtkBox)

AgsInboxEntry *ags_inbox_entry_new (AgsEngine *engine, AgsAttention *attention,
                                    AgsSession *session);

/* Until it is given a request. @needs may be NULL. */
void ags_inbox_entry_show_note (AgsInboxEntry *self, AgsNeeds *needs);
/* Once at most. */
void ags_inbox_entry_show_request (AgsInboxEntry *self, AgsNeeds *needs, AgsPart *request,
                                   AgsViewState *view_state);

AgsSession *ags_inbox_entry_get_session (AgsInboxEntry *self);
/* Both are NULL for a note. */
AgsPart *ags_inbox_entry_get_request (AgsInboxEntry *self);
AgsRequestCard *ags_inbox_entry_get_card (AgsInboxEntry *self);
/* Whether the user has answered or dismissed it in this app. */
gboolean ags_inbox_entry_was_dealt_with (AgsInboxEntry *self);

void ags_inbox_entry_open_session (AgsInboxEntry *self);
/* Does nothing unless it is of a failure. */
void ags_inbox_entry_dismiss (AgsInboxEntry *self);

G_END_DECLS
