/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <adwaita.h>

#include "sync/ags-outage-log.h"

G_BEGIN_DECLS

#define AGS_TYPE_OUTAGE_GROUP (ags_outage_group_get_type ())
G_DECLARE_FINAL_TYPE (AgsOutageGroup, ags_outage_group, AGS, OUTAGE_GROUP, AdwPreferencesGroup)

/* Lists what @log holds now. Rows are reused, so that the focus and the scroll position stay. */
void ags_outage_group_show (AgsOutageGroup *self, AgsOutageLog *log);

G_END_DECLS
