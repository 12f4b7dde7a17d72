/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Machines, as people name them to ssh. */

#pragma once

#include <gio/gio.h>

G_BEGIN_DECLS

/* The spelling under which it is stored, for an alias, user@host, an ssh:// address or a pasted
 * ssh command. The error is AGS_ERROR_BAD_ADDRESS. */
char *ags_ssh_destination_parse (const char *typed, GError **error);
/* Short, for a heading. */
char *ags_ssh_destination_get_name (const char *destination);
/* Only its host and port, as an ssh:// address. */
char *ags_ssh_destination_get_origin (const char *destination);
/* The last words before the command, on ssh's command line. What was stored is checked again. */
GStrv ags_ssh_destination_get_arguments (const char *destination, GError **error);

/* For fibers. The hosts that the user's SSH configuration names, without patterns. */
GStrv ags_ssh_list_configured (void);

G_END_DECLS
