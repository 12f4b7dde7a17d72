/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "host/ags-host.h"

G_BEGIN_DECLS

/* What has to be added to an agent's command or environment, because no mode makes it ask. Each
 * keeps the user's own settings and denials. */

/* For fibers. @launch owns its words and variables. @rules are those of the level, or NULL. */
typedef gboolean (*AgsAcpRestrainFunc) (AgsHost *host, AgsLaunch *launch, const char *rules,
                                        GError **error);

gboolean ags_acp_restrain_codex (AgsHost *host, AgsLaunch *launch, const char *rules,
                                 GError **error);
gboolean ags_acp_restrain_gemini (AgsHost *host, AgsLaunch *launch, const char *rules,
                                  GError **error);
gboolean ags_acp_restrain_opencode (AgsHost *host, AgsLaunch *launch, const char *rules,
                                    GError **error);

G_END_DECLS
