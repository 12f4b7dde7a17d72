/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The button beside a prompt of the transcript. Its menu is made when it is first opened. */

#pragma once

#include <gtk/gtk.h>

#include "ui/chat/ags-row.h"

G_BEGIN_DECLS

/* The menu uses the action "prompt.copy" of an ancestor. */
GtkWidget *ags_message_menu_new (AgsRow *row);

G_END_DECLS
