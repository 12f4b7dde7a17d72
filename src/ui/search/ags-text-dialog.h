/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A conversation as one text, in which a selection can span messages. */

#pragma once

#include <adwaita.h>

#include "sync/conversation/ags-conversation.h"
#include "ui/chat/ags-view-state.h"

G_BEGIN_DECLS

void ags_text_dialog_present (GtkWidget *parent, AgsConversation *conversation,
                              AgsViewState *view_state);

G_END_DECLS
