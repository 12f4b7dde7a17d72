/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Where prompts are written. Emits "sent" when one has left for the outbox. */

#pragma once

#include <gtk/gtk.h>

#include "sync/conversation/ags-conversation.h"

G_BEGIN_DECLS

#define AGS_TYPE_COMPOSER (ags_composer_get_type ())
G_DECLARE_FINAL_TYPE (AgsComposer, ags_composer, AGS, COMPOSER, GtkBox)

void ags_composer_set_conversation (AgsComposer *self, AgsConversation *conversation);
/* Adds @text after whatever is there, as a paragraph of its own. */
void ags_composer_add_text (AgsComposer *self, const char *text);
/* Takes it out again, if the draft still ends in it. */
void ags_composer_remove_text (AgsComposer *self, const char *text);
/* Files that are dropped anywhere on @area are attached. */
void ags_composer_take_drops (AgsComposer *self, GtkWidget *area);
/* Takes the focus, with the cursor where it was, and the key press that @controller is handling. */
gboolean ags_composer_take_key (AgsComposer *self, GtkEventControllerKey *controller);
/* Puts a prompt of the outbox back, attachments and all. */
void ags_composer_take_back (AgsComposer *self, AgsOutgoing *outgoing);

G_END_DECLS
