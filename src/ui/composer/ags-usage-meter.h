/* SPDX-License-Identifier: GPL-3.0-or-later */

/* How full the context is and what the session has cost, with Compact behind it. Hidden while the
 * server has told neither. */

#pragma once

#include <adwaita.h>

#include "sync/conversation/ags-agent-setup.h"

G_BEGIN_DECLS

#define AGS_TYPE_USAGE_METER (ags_usage_meter_get_type ())
G_DECLARE_FINAL_TYPE (AgsUsageMeter, ags_usage_meter, AGS, USAGE_METER, AdwBin)

/* NULL for none. */
void ags_usage_meter_set_setup (AgsUsageMeter *self, AgsAgentSetup *setup);
/* Where room is short, the ring speaks for the figures. */
void ags_usage_meter_set_narrow (AgsUsageMeter *self, gboolean is_narrow);

G_END_DECLS
