/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Runs a connection's check and shows its steps. Leaving the screen cancels it. */

#pragma once

#include <adwaita.h>

#include "sync/ags-connection.h"

G_BEGIN_DECLS

#define AGS_TYPE_CHECK_GROUP (ags_check_group_get_type ())
G_DECLARE_FINAL_TYPE (AgsCheckGroup, ags_check_group, AGS, CHECK_GROUP, AdwPreferencesGroup)

void ags_check_group_set_connection (AgsCheckGroup *self, AgsConnection *connection);

G_END_DECLS
