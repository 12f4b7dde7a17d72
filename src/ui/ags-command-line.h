/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "ui/ags-window.h"

G_BEGIN_DECLS

/* The app’s options. */

void ags_command_line_describe (GApplication *application);
/* In the process that was given them: checks them, and adds what only that one knows. @secret may
 * be NULL. Returns an exit status, or -1 to go on. */
int ags_command_line_prepare (GVariantDict *options, const char *secret);
/* In the first instance. Returns whether they name something that takes the window’s page. */
gboolean ags_command_line_open (GVariantDict *options, AgsWindow *window);

G_END_DECLS
