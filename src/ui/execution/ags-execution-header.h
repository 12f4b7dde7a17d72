/* SPDX-License-Identifier: GPL-3.0-or-later */

/* An execution's phase and figures, and the commands that it allows now. */

#pragma once

#include <gtk/gtk.h>

#include "model/ags-trace.h"
#include "sync/conversation/ags-conversation.h"

G_BEGIN_DECLS

#define AGS_TYPE_EXECUTION_HEADER (ags_execution_header_get_type ())
G_DECLARE_FINAL_TYPE (AgsExecutionHeader, ags_execution_header, AGS, EXECUTION_HEADER, GtkBox)

/* @trace is NULL while there is no execution. @now is on the server's clock. */
void ags_execution_header_update (AgsExecutionHeader *self, AgsConversation *conversation,
                                  AgsTrace *trace, gint64 now);

G_END_DECLS
