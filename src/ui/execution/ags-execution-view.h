/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What one execution did, and is doing: its header, waterfall and timeline. */

#pragma once

#include <gtk/gtk.h>

#include "sync/conversation/ags-conversation.h"
#include "ui/chat/ags-view-state.h"

G_BEGIN_DECLS

#define AGS_TYPE_EXECUTION_VIEW (ags_execution_view_get_type ())
G_DECLARE_FINAL_TYPE (AgsExecutionView, ags_execution_view, AGS, EXECUTION_VIEW, GtkBox)

/* With no @execution_id, whichever is the newest. */
GtkWidget *ags_execution_view_new (AgsConversation *conversation, const char *execution_id,
                                   AgsViewState *view_state);

G_END_DECLS
