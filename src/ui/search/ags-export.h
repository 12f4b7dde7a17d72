/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A whole conversation, to a file or the clipboard. Reports through "win.show-toast". */

#pragma once

#include <adwaita.h>

#include "sync/conversation/ags-conversation.h"

G_BEGIN_DECLS

/* @format is "markdown" or "json". */
void ags_export_save (GtkWidget *parent, AgsConversation *conversation, const char *format);
void ags_export_copy (GtkWidget *parent, AgsConversation *conversation);

G_END_DECLS
