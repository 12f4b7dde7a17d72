/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <glib.h>

/* Call before any thread starts. From then on, ssh finds every machine’s port closed. */
static inline void
ags_test_keep_machines_out_of_reach (void)
{
  g_autofree char *path = g_strconcat (NO_SSH_FOLDER ":", g_getenv ("PATH"), NULL);

  g_setenv ("PATH", path, TRUE);
}
