/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "sync/ags-engine.h"

G_BEGIN_DECLS

/* Quits once the turns of the agents that end with us are stopped: at once, if there are none. */
void ags_stop_and_quit (AgsEngine *engine);

G_END_DECLS
