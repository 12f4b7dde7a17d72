/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The slash commands that a server offers. This does no I/O. */

#pragma once

#include <json-glib/json-glib.h>

G_BEGIN_DECLS

typedef enum
{
  AGS_OPENCODE_EXPAND_IN_TURN, /* any “$” with digits, and then “$ARGUMENTS” in the result */
  AGS_OPENCODE_EXPAND_AT_ONCE, /* both in one pass, and “$0” is text */
} AgsOpencodeExpansion;

/* Floating AGS_SLASH_COMMANDS_TYPE. */
GVariant *ags_opencode_list_commands (JsonArray *offered);
/* The one that a prompt's text names, or NULL. @arguments points into @text. */
JsonObject *ags_opencode_find_command (JsonArray *offered, const char *text,
                                       const char **arguments);

/* Adds a line for each backquoted command that the server runs, unasked, to fill in @template. */
void ags_opencode_list_shell_commands (GString *lines, const char *template, const char *arguments,
                                       AgsOpencodeExpansion expansion);

G_END_DECLS
