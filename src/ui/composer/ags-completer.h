/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Offers commands after a “/” that starts the message, and files after an “@” that starts a word.
 * The focus stays in the text view. */

#pragma once

#include <adwaita.h>

#include "sync/conversation/ags-conversation.h"

G_BEGIN_DECLS

#define AGS_TYPE_COMPLETER (ags_completer_get_type ())
G_DECLARE_FINAL_TYPE (AgsCompleter, ags_completer, AGS, COMPLETER, GtkPopover)

void ags_completer_set_text_view (AgsCompleter *self, GtkTextView *text_view);
/* NULL for none. */
void ags_completer_set_conversation (AgsCompleter *self, AgsConversation *conversation);

/* For a key with no modifiers. Returns whether it was used. */
gboolean ags_completer_handle_key (AgsCompleter *self, guint keyval);
void ags_completer_dismiss (AgsCompleter *self);

G_END_DECLS
