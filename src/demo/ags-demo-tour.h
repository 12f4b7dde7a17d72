/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "demo/ags-demo-request.h"

G_BEGIN_DECLS

/* The script, and the title, for a prompt that has no directive. */
char *ags_demo_tour_get_script (const AgsDemoRequest *request);
const char *ags_demo_tour_get_title (void);

G_END_DECLS
