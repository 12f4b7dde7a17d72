/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Every option on one page. A long list of choices opens on a page of its own. */

#pragma once

#include <adwaita.h>

#include "sync/conversation/ags-conversation.h"

G_BEGIN_DECLS

#define AGS_TYPE_OPTIONS_POPOVER (ags_options_popover_get_type ())
G_DECLARE_FINAL_TYPE (AgsOptionsPopover, ags_options_popover, AGS, OPTIONS_POPOVER, GtkPopover)

GtkWidget *ags_options_popover_new (AgsConversation *conversation);
/* Gives the focus to the present choice of that option, or to the search of its list. */
void ags_options_popover_go_to (AgsOptionsPopover *self, const char *key);

G_END_DECLS
