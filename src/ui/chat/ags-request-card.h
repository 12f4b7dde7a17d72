/* SPDX-License-Identifier: GPL-3.0-or-later */

/* An open approval or question. It answers through the action "chat.answer". */

#pragma once

#include <gtk/gtk.h>

#include "ui/chat/ags-row.h"

G_BEGIN_DECLS

#define AGS_TYPE_REQUEST_CARD (ags_request_card_get_type ())
G_DECLARE_FINAL_TYPE (AgsRequestCard, ags_request_card, AGS, REQUEST_CARD, GtkBox)

GtkWidget *ags_request_card_new (AgsRow *row);

G_END_DECLS
