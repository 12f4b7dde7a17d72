/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Keeps code, paths, addresses and formulas in their own order amid right-to-left text. */

#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* A copy of @markup, with directional marks only if it has right-to-left letters. */
char *ags_direct_markup (const char *markup);
/* Whether @c is of the kinds that it adds. */
gboolean ags_is_direction_mark (gunichar c);

G_END_DECLS
