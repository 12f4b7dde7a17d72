/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Moves through the inbox’s entries and answers the one that has the focus, by single keys. It
 * sees to it that a key answers only the entry that it was meant for. */

#pragma once

#include "ui/inbox/ags-inbox-list.h"

G_BEGIN_DECLS

/* How long the keys answer nothing after the entries have changed under the user’s hands. */
#define AGS_INBOX_HOLD_MS 600

#define AGS_TYPE_INBOX_KEYS (ags_inbox_keys_get_type ())
G_DECLARE_FINAL_TYPE (AgsInboxKeys, ags_inbox_keys, AGS, INBOX_KEYS, GObject)

/* @page holds @scroller, which shows @list. It has the focus while no entry does, and must be the
 * only owner of what is returned. */
AgsInboxKeys *ags_inbox_keys_new (GtkWidget *page, GtkScrolledWindow *scroller, AgsInboxList *list,
                                  AgsClock *clock);

/* Scrolls to whatever has the focus. */
void ags_inbox_keys_reveal_focus (AgsInboxKeys *self);

G_END_DECLS
