/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "host/ags-installer.h"

#include <glib/gi18n.h>

#include "base/ags-fiber.h"
#include "host/ags-programs.h"

/* Of the script below. */
#define EXIT_NO_NODE 3
#define EXIT_OLD_NODE 4
#define EXIT_NO_NPM 5
#define MAX_COMPLAINTS 6

/* A desktop's PATH often leads to an older Node than one that the user has installed, so it takes
 * the first that will do, and the launcher keeps to that. */
static const char script[] =
    "package=$1 program=$2 wanted=$3 root=$4 node= seen=\n"
    "IFS=:; for folder in $PATH; do\n"
    "  [ -x \"$folder/node\" ] && version=$(\"$folder/node\" --version) || continue\n"
    "  version=${version#v}; seen=${seen:-$version}\n"
    "  [ \"${version%%.*}\" -ge \"$wanted\" ] && { node=$folder/node; break; }\n"
    "done; unset IFS\n"
    "[ -n \"$seen\" ] || exit 3\n"
    "[ -n \"$node\" ] || { echo \"$seen\"; exit 4; }\n"
    "PATH=${node%/*}:$PATH\n"
    "command -v npm >/dev/null || exit 5\n"
    "exec 2>&1; set -e; umask 077; new=$root/$program.new\n"
    "trap 'rm -rf \"$new\"' EXIT; trap exit TERM PIPE\n"
    "rm -rf \"$new\"; mkdir -p \"$new\" \"$root/bin\"\n"
    "npm install --prefix \"$new\" --ignore-scripts --no-audit --no-fund --no-update-notifier \\\n"
    "  --loglevel=http -- \"$package\"\n"
    "ln -s \"$node\" \"$new/node\"\n"
    "printf '%s\\n' '#!/bin/sh' 'here=${0%/*}/../${0##*/}; node=$here/node' \\\n"
    "  '[ -x \"$node\" ] || node=node' \\\n"
    "  'exec \"$node\" \"$here/node_modules/.bin/${0##*/}\" \"$@\"' >\"$new/launcher\"\n"
    "chmod +x \"$new/launcher\"; rm -rf \"${root:?}/$program\"; mv \"$new\" \"$root/$program\"\n"
    "mv \"$root/$program/launcher\" \"$root/bin/$program\"\n";

/* Returns what it said that was no progress. */
static char *
follow (AgsProcess *process, const AgsInstallation *installation)
{
  g_autoptr (GDataInputStream) lines = g_data_input_stream_new (ags_process_get_stdout (process));
  g_autoptr (GString) complaints = g_string_new (NULL);
  guint n_packages = 0, n_complaints = 0;
  char *line;

  while ((line = g_data_input_stream_read_line_finish (
              lines, AGS_AWAIT (g_data_input_stream_read_line_async, lines, G_PRIORITY_DEFAULT),
              NULL, NULL))
         != NULL)
    {
      if (g_str_has_prefix (line, "npm http") && strstr (line, ".tgz") != NULL)
        installation->progressed (++n_packages, installation->user_data);
      else if (!g_regex_match_simple ("^npm (http|warn|WARN)|^\\s*$", line, G_REGEX_RAW, 0)
               && n_complaints++ < MAX_COMPLAINTS)
        g_string_append_printf (complaints, "%s\n", line);
      g_free (line);
    }

  return g_strchomp (g_utf8_make_valid (complaints->str, -1));
}

gboolean
ags_install (AgsHost *host, const AgsInstallation *installation, GError **error)
{
  g_autofree char *root = ags_host_dup_agents_folder (host);
  g_autofree char *wanted = g_strdup_printf ("%u", installation->node_version);
  const char *argv[] = { "sh",   "-c", script, "sh", installation->package, installation->program,
                         wanted, root, NULL };
  g_autoptr (AgsProcess) process = NULL;
  g_autofree char *said = NULL;
  int status;

  if (root == NULL)
    return ags_host_fail_as_unreached (host, error);

  process =
      ags_host_spawn (host, &(AgsLaunch){ (GStrv) argv, (char *[]){ (char *) "/", NULL } }, error);
  if (process == NULL)
    return FALSE;

  said = follow (process, installation);
  if (!ags_process_await_exit (process, &status, error))
    return FALSE;

  if (status == EXIT_NO_NODE)
    g_set_error (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
                 _ ("This needs Node.js %s or later, and none is installed."), wanted);
  else if (status == EXIT_OLD_NODE && g_ascii_isdigit (*said))
    g_set_error (error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED,
                 _ ("This needs Node.js %1$s or later, and only %2$s is installed."), wanted, said);
  else if (status == EXIT_NO_NPM && *said == '\0')
    g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
                         _ ("This needs npm, which is not installed."));
  else if (status != 0)
    g_set_error (error, G_IO_ERROR, G_IO_ERROR_FAILED, "%s\n%s", _ ("It could not be installed."),
                 said);
  return status == 0;
}
