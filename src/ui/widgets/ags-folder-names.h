/* SPDX-License-Identifier: GPL-3.0-or-later */

/* How a server's folders are written for people. Each name is one line of plain text. */

#pragma once

#include "model/ags-server.h"

G_BEGIN_DECLS

/* The last part of the path. @folder may be NULL or empty, if the server has not said. */
char *ags_folder_get_name (const char *folder);
/* The whole path, with "~" for the home of a server that the app runs, on whichever machine. */
char *ags_folder_get_label (AgsServer *server, const char *folder);
/* Likewise for @home, which may be NULL. */
char *ags_folder_get_label_for_home (const char *home, const char *folder);
/* The same path, but to edit: nothing else in it changes. */
char *ags_folder_abbreviate (const char *folder, const char *home);

G_END_DECLS
