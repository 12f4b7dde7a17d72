/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Searches all stored history. A result activates "win.open-match" with the ids of a server, a
 * session, an execution and a part, and the query. */

#pragma once

#include <adwaita.h>

#include "sync/ags-engine.h"

G_BEGIN_DECLS

void ags_search_dialog_present (GtkWidget *parent, AgsEngine *engine);

G_END_DECLS
