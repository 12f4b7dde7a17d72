/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Says what the next prompt will run on, and opens the choices if the server offers any. */

#pragma once

#include <adwaita.h>

#include "sync/conversation/ags-conversation.h"

G_BEGIN_DECLS

#define AGS_TYPE_OPTIONS_BUTTON (ags_options_button_get_type ())
G_DECLARE_FINAL_TYPE (AgsOptionsButton, ags_options_button, AGS, OPTIONS_BUTTON, AdwBin)

/* NULL for none. */
void ags_options_button_set_conversation (AgsOptionsButton *self, AgsConversation *conversation);
/* Opens the choices at that option. Returns whether the agent has it. */
gboolean ags_options_button_open (AgsOptionsButton *self, const char *key);

G_END_DECLS
