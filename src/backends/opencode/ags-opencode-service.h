/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The server that OpenCode’s terminal client keeps in the background, from version 2 on. Which
 * turns run, and what they ask, is known only to the process that runs them. */

#pragma once

#include "host/ags-host.h"

G_BEGIN_DECLS

/* An AgsFindServerFunc. */
gboolean ags_opencode_find_service (AgsHost *host, char **address, char **secret);
/* An AgsAwaitServerFunc. */
void ags_opencode_await_service (AgsHost *host);

G_END_DECLS
