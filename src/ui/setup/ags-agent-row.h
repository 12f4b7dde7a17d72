/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <adwaita.h>

#include "sync/ags-engine.h"

G_BEGIN_DECLS

/* An agent’s state, and a button that brings it nearer to being ready. */

#define AGS_TYPE_AGENT_ROW (ags_agent_row_get_type ())
G_DECLARE_FINAL_TYPE (AgsAgentRow, ags_agent_row, AGS, AGENT_ROW, AdwActionRow)

AdwActionRow *ags_agent_row_new (AgsEngine *engine, AgsLocalAgent *agent);

G_END_DECLS
