/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* The start of @text, fit to draw: valid UTF-8 without terminal escape sequences or control
 * characters, with newlines as its only line ends. @rest is set to what the limits left out. */
char *ags_excerpt (const char *text, gsize max_lines, gsize max_bytes, const char **rest);

G_END_DECLS
