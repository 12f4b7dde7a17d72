/* SPDX-License-Identifier: GPL-3.0-or-later */

/* “Needs You”: all that waits for the user, on every server, to be answered in place. It follows
 * those sessions for as long as it lasts. */

#pragma once

#include <gtk/gtk.h>

#include "sync/ags-engine.h"
#include "sync/sessions/ags-attention.h"
#include "ui/chat/ags-view-state.h"

G_BEGIN_DECLS

#define AGS_TYPE_INBOX_PAGE (ags_inbox_page_get_type ())
G_DECLARE_FINAL_TYPE (AgsInboxPage, ags_inbox_page, AGS, INBOX_PAGE, GtkBox)

/* @view_state keeps the answers that are half given. */
GtkWidget *ags_inbox_page_new (AgsEngine *engine, AgsAttention *attention,
                               AgsViewState *view_state);

G_END_DECLS
