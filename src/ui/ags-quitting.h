/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <gtk/gtk.h>

#include "sync/ags-engine.h"

G_BEGIN_DECLS

/* Whether quitting now would lose anything. */
gboolean ags_must_ask_to_quit (AgsEngine *engine);
/* Asks about that, and quits if the user agrees. The dialog emits "response" either way. */
GObject *ags_ask_to_quit (GtkWidget *window, AgsEngine *engine);
/* Quits once the turns of the agents that end with us are stopped: at once, if there are none. */
void ags_stop_and_quit (AgsEngine *engine);

G_END_DECLS
