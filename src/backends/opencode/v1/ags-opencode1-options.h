/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What the user can choose for a prompt. This does no I/O. */

#pragma once

#include "backends/opencode/ags-opencode-rulebook.h"
#include "backends/opencode/v1/ags-opencode1-settings.h"

#include <json-glib/json-glib.h>

G_BEGIN_DECLS

/* Floating AGS_OPTIONS_TYPE. */
GVariant *ags_opencode1_options_list (AgsOpencode1Settings *settings);

/* What no rule can make ask. */
char *ags_opencode1_options_describe_exceptions (AgsOpencode1Settings *settings);

/* These take an AGS_CHOSEN_TYPE, and refuse what the server does not offer. */
gboolean ags_opencode1_options_choose_agent (AgsOpencode1Settings *settings, GVariant *chosen,
                                             GError **error);
gboolean ags_opencode1_options_choose_model (AgsOpencode1Settings *settings, GVariant *chosen,
                                             GError **error);

/* Whether a sub-agent runs it. */
gboolean ags_opencode1_options_is_delegated (AgsOpencode1Settings *settings, JsonObject *command);
/* What @command would do that no rule applies to, a line for each thing; or NULL. */
char *ags_opencode1_options_describe_unasked (AgsOpencode1Settings *settings, JsonObject *command,
                                              const char *arguments, AgsOpencodeAsking asking);

G_END_DECLS
