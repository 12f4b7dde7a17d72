/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What the user can choose for a prompt. This does no I/O. */

#pragma once

#include "backends/opencode/ags-opencode-rules.h"

G_BEGIN_DECLS

#define AGS_OPENCODE_STRICT_ASKING "always"

/* Floating AGS_OPTIONS_TYPE and AGS_SLASH_COMMANDS_TYPE. */
GVariant *ags_opencode_options_list (AgsOpencodeSettings *settings);
GVariant *ags_opencode_options_list_commands (AgsOpencodeSettings *settings);

/* What no rule can make ask. */
char *ags_opencode_options_describe_exceptions (AgsOpencodeSettings *settings);

/* These take an AGS_CHOSEN_TYPE, and refuse what the server does not offer. */
gboolean ags_opencode_options_choose_agent (AgsOpencodeSettings *settings, GVariant *chosen,
                                            GError **error);
gboolean ags_opencode_options_choose_model (AgsOpencodeSettings *settings, GVariant *chosen,
                                            GError **error);
AgsOpencodeAsking ags_opencode_options_choose_asking (GVariant *chosen, AgsOpencodeAsking present);

/* Whether a sub-agent runs it. */
gboolean ags_opencode_options_is_delegated (AgsOpencodeSettings *settings, JsonObject *command);
/* What @command would do that no rule applies to, a line for each thing; or NULL. */
char *ags_opencode_options_describe_unasked (AgsOpencodeSettings *settings, JsonObject *command,
                                             const char *arguments, AgsOpencodeAsking asking);
/* The command that a prompt's text names, or NULL. @arguments points into @text. */
JsonObject *ags_opencode_options_find_command (AgsOpencodeSettings *settings, const char *text,
                                               const char **arguments);

G_END_DECLS
