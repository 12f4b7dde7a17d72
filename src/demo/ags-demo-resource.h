/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* The text of a built-in file, named relative to this folder. */
const char *ags_demo_resource_get_text (const char *name);
GStrv ags_demo_resource_list (const char *folder);

G_END_DECLS
