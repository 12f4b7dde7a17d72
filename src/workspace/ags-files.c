/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "workspace/ags-files.h"

#include <glib/gi18n.h>

#define READ_TO_LIMIT "head -c $(((" G_STRINGIFY (AGS_MAX_VIEWED_MIB) " << 20) + 1))"

/* It asks where the open file is, so that no link can be changed after the check. */
static const char read_inside_script[] =
    "top=$(cd -P -- \"$2\" && pwd) || exit 1\n"
    "case $1 in \"${2%/}\"/* | \"${top%/}\"/*) ;; *) exit 1 ;; esac\n"
    "[ -f \"$1\" ] && [ -r \"$1\" ] && exec <\"$1\" || exit 1\n"
    "case $(readlink /proc/self/fd/0) in \"${top%/}\"/*) " READ_TO_LIMIT " ;; *) exit 1 ;; esac";

static const char edit_script[] =
    "id=$(LC_ALL=C gio mime text/plain | sed -n '1s/.*: \\(.*\\.desktop\\)$/\\1/p')\n"
    "IFS=:\n"
    "for folder in \"${XDG_DATA_HOME:-$HOME/.local/share}\" "
    "${XDG_DATA_DIRS:-/usr/local/share:/usr/share}; do\n"
    "  [ ! -f \"$folder/applications/$id\" ] || exec gio launch \"$folder/applications/$id\" "
    "\"$1\" >/dev/null 2>&1\n"
    "done\n"
    "exit 1";

/* Each argument is read as a GVariant. */
static const char show_script[] =
    "gdbus call --session --dest org.freedesktop.FileManager1"
    "  --object-path /org/freedesktop/FileManager1"
    "  --method org.freedesktop.FileManager1.ShowItems \"[\\\"$1\\\"]\" '\"\"' ||"
    "gio open \"$2\" >/dev/null 2>&1";

static GBytes *
run (AgsHost *host, const char *script, const char *first, const char *second, GError **error,
     const char *failure)
{
  g_autoptr (GError) cause = NULL;
  GBytes *output = ags_host_run (
      host, (const char *[]){ "/bin/sh", "-c", script, "sh", first, second, NULL }, &cause);

  if (cause != NULL)
    g_set_error_literal (error, cause->domain, cause->code,
                         g_error_matches (cause, G_IO_ERROR, G_IO_ERROR_FAILED) ? failure
                                                                                : cause->message);
  return output;
}

static GBytes *
read_with (AgsHost *host, const char *script, const char *path, const char *folder, GError **error)
{
  g_autofree char *name = g_filename_display_name (path);
  g_autofree char *missing = g_strdup_printf (_ ("There is no file “%s” that can be read."), name);
  g_autoptr (GBytes) bytes = run (host, script, path, folder, error, missing);

  if (bytes == NULL || g_bytes_get_size (bytes) <= (gsize) AGS_MAX_VIEWED_MIB << 20)
    return g_steal_pointer (&bytes);

  g_set_error (error, G_IO_ERROR, G_IO_ERROR_MESSAGE_TOO_LARGE,
               _ ("This file is larger than the limit of %d MiB."), AGS_MAX_VIEWED_MIB);
  return NULL;
}

GBytes *
ags_files_read (AgsHost *host, const char *path, GError **error)
{
  return read_with (host, "[ -f \"$1\" ] && " READ_TO_LIMIT " \"$1\"", path, NULL, error);
}

GBytes *
ags_files_read_inside (AgsHost *host, const char *folder, const char *path, GError **error)
{
  g_autofree char *top = g_canonicalize_filename (folder, "/");
  g_autofree char *whole = g_canonicalize_filename (path, top);

  return read_with (host, read_inside_script, whole, top, error);
}

gboolean
ags_files_edit (AgsHost *host, const char *path, GError **error)
{
  g_autoptr (GBytes) output =
      run (host, edit_script, path, NULL, error, _ ("No text editor could be started."));

  return output != NULL;
}

gboolean
ags_files_show (AgsHost *host, const char *path, GError **error)
{
  g_autofree char *uri = g_filename_to_uri (path, NULL, error);
  g_autofree char *folder = g_path_get_dirname (path);
  g_autoptr (GBytes) output = uri != NULL ? run (host, show_script, uri, folder, error,
                                                 _ ("No file manager could be started."))
                                          : NULL;

  return output != NULL;
}
