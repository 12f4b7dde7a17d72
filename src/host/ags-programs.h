/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "host/ags-host.h"

G_BEGIN_DECLS

/* The absolute path of an installed program, or NULL. A desktop session's PATH lacks what shell
 * profiles add to it, so this goes on to where installers put things. */
char *ags_find_program (const char *name);

/* @path, taken from the user’s home folder there. It fails until @host has been reached once. */
char *ags_host_build_home_path (AgsHost *host, const char *path, GError **error);
/* Sets AGS_ERROR_UNREACHABLE, and returns FALSE. */
gboolean ags_host_fail_as_unreached (AgsHost *host, GError **error);

/* Where the app installs agents. Their launchers are in its bin/, which is looked in last. NULL
 * until @host has been reached once. */
char *ags_host_dup_agents_folder (AgsHost *host);

/* The PATH with which @program finds its interpreter and the user's tools. */
char *ags_get_path_for_program (const char *program);

/* Shell commands that extend PATH likewise, for a host whose files we cannot see. */
char *ags_host_write_path_script (AgsHost *host, const char *name);
/* That for this computer. */
char *ags_write_path_script (const char *name);

/* The words of a command as somebody would type it in a shell, less what only a shell can do.
 * Any NAME=VALUE before them is added to *@variables. For a “~/” while the home folder of @host is
 * not known yet, the error is AGS_ERROR_UNREACHABLE. */
GStrv ags_host_parse_command (AgsHost *host, const char *text, GStrv *variables, GError **error);

/* The path of one of our own programs. AGS_HELPER_PATH lists folders to try first, for running
 * from the build directory. */
char *ags_find_helper (const char *name);

G_END_DECLS
