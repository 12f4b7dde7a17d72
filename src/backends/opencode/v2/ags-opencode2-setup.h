/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What a session runs on, and under which rules. All of these are for fibers. */

#pragma once

#include "backends/opencode/ags-opencode-rulebook.h"
#include "backends/opencode/v2/ags-opencode2-settings.h"

G_BEGIN_DECLS

/* The methods of AgsBackendClass. */
AgsSetup *ags_opencode2_describe (AgsBackend *backend, const AgsTopic *topic, GError **error);
char *ags_opencode2_create_session (AgsBackend *backend, const AgsTopic *topic, GError **error);
char *ags_opencode2_fork (AgsBackend *backend, const AgsTopic *topic, const char *execution_id,
                          GError **error);
gboolean ags_opencode2_set_asking (AgsBackend *backend, const AgsTopic *topic, const char *value,
                                   GError **error);

/* Its key in the memory. */
char *ags_opencode2_name_told_grant (AgsOpencode2Settings *settings, const char *grant);
/* The level that a prompt with these options runs at, under the settings' agent. */
AgsOpencodeAsking ags_opencode2_choose_asking (AgsOpencode2Settings *settings, GVariant *chosen);
/* Gives the session and its sub-agents the rules of that level, unless they have them. */
gboolean ags_opencode2_enforce (AgsBackend *backend, AgsOpencode2Settings *settings,
                                AgsOpencodeAsking asking, GError **error);

G_END_DECLS
