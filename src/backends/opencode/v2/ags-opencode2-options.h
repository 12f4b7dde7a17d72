/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What the user can choose for a prompt. This does no I/O. */

#pragma once

#include "backends/opencode/v2/ags-opencode2-settings.h"

#include <json-glib/json-glib.h>

G_BEGIN_DECLS

/* The settings need all their extras. */
AgsSetup *ags_opencode2_options_describe (AgsOpencode2Settings *settings);

/* These take an AGS_CHOSEN_TYPE, change the settings, and refuse what the server does not offer. */
gboolean ags_opencode2_options_choose_agent (AgsOpencode2Settings *settings, GVariant *chosen,
                                             GError **error);
/* @body gets the member “model”, if that is not the one that the session would run on anyway. */
gboolean ags_opencode2_options_choose_model (AgsOpencode2Settings *settings, GVariant *chosen,
                                             JsonObject *body, GError **error);
/* Whether that has anything to do. */
gboolean ags_opencode2_options_name_model (GVariant *chosen);

G_END_DECLS
