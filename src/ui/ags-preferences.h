/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <adwaita.h>

#include "sync/conversation/ags-defaults.h"
#include "sync/link/ags-policy.h"

G_BEGIN_DECLS

#define AGS_TYPE_PREFERENCES (ags_preferences_get_type ())
G_DECLARE_FINAL_TYPE (AgsPreferences, ags_preferences, AGS, PREFERENCES, AdwPreferencesPage)

/* NULL if we are not installed at all. */
GSettings *ags_preferences_open (void);
/* Has @policy follow @settings, and saves its changes there. */
void ags_preferences_bind (GSettings *settings, AgsPolicy *policy);
void ags_preferences_bind_defaults (GSettings *settings, AgsDefaults *defaults);
void ags_preferences_present (GtkWidget *parent, GSettings *settings, AgsPolicy *policy);

G_END_DECLS
