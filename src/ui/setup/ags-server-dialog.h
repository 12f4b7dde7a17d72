/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Editing and removing a server. */

#pragma once

#include <adwaita.h>

#include "sync/ags-engine.h"

G_BEGIN_DECLS

void ags_server_dialog_present (GtkWidget *parent, AgsEngine *engine, AgsServer *server);
/* Asks first. */
void ags_server_dialog_remove (GtkWidget *parent, AgsEngine *engine, AgsServer *server);

G_END_DECLS
