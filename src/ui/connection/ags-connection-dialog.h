/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The state of one server's connection, its recent outages, and a way to check it. */

#pragma once

#include <adwaita.h>

#include "sync/ags-engine.h"

G_BEGIN_DECLS

#define AGS_TYPE_CONNECTION_DIALOG (ags_connection_dialog_get_type ())
G_DECLARE_FINAL_TYPE (AgsConnectionDialog, ags_connection_dialog, AGS, CONNECTION_DIALOG, AdwBin)

void ags_connection_dialog_present (GtkWidget *parent, AgsEngine *engine, AgsServer *server);

G_END_DECLS
