/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Finds a session by its title, folder or server. A result activates "win.open-session". */

#pragma once

#include <adwaita.h>

#include "sync/ags-engine.h"

G_BEGIN_DECLS

void ags_switcher_present (GtkWidget *parent, AgsEngine *engine);

G_END_DECLS
