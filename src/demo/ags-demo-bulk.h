/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* At least @size bytes of Markdown of one @shape, or NULL if there is no such shape. */
char *ags_demo_make_bulk (const char *shape, gsize size);

G_END_DECLS
