/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The inbox’s entries, as its children: one for each open request of every session that needs the
 * user, and for each failure. New ones go last, so that nothing moves for them.
 *
 * Signals:
 *   leaving (AgsInboxEntry *, AgsInboxEntry *)  The first is about to go. The second is the nearest
 *                                               that stays or has come, or NULL.
 *   updated ()                                  Entries may have come or gone. */

#pragma once

#include "ui/inbox/ags-inbox-entry.h"

G_BEGIN_DECLS

/* Of sessions that wait, and again of those that failed: each may cost a stream. */
#define AGS_INBOX_MAX_SESSIONS 20

#define AGS_TYPE_INBOX_LIST (ags_inbox_list_get_type ())
G_DECLARE_FINAL_TYPE (AgsInboxList, ags_inbox_list, AGS, INBOX_LIST, GtkBox)

AgsInboxList *ags_inbox_list_new (AgsEngine *engine, AgsAttention *attention,
                                  AgsViewState *view_state);

/* For when a server may have come back. */
void ags_inbox_list_look_again (AgsInboxList *self);
/* The sessions that there is no room for until others have left. */
guint ags_inbox_list_count_left_out (AgsInboxList *self);

G_END_DECLS
