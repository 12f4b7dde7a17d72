/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "demo/ags-demo-request.h"

G_BEGIN_DECLS

/* Resolves C escapes. The result is valid UTF-8, whatever they stand for. */
char *ags_demo_unescape (const char *escaped);

gboolean ags_demo_is_tool_directive (const char *directive);

/* Returns the call's arguments as JSON, and in @tool its name, both as the asking agent wants. */
char *ags_demo_make_tool_call (const AgsDemoRequest *request, const char *directive,
                               const char *argument, char **tool, GError **error);

G_END_DECLS
