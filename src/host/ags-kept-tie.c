/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "host/ags-kept-tie.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <sys/stat.h>

#include "host/ags-kept-channel.h"

struct _AgsKeptTie
{
  int fd;
  char *path;
};

AgsKeptTie *
ags_kept_tie_new (const char *client, GError **error)
{
  g_autofree char *root = ags_kept_dup_local_root ();
  g_autofree char *folder = g_build_filename (root, AGS_KEEPING_TIES, NULL);
  g_autofree char *path = g_build_filename (folder, client, NULL);
  int fd = g_mkdir_with_parents (folder, 0700) == 0 && mkfifo (path, 0600) == 0
               ? open (path, O_RDWR | O_CLOEXEC)
               : -1;
  int code = errno;

  if (fd >= 0)
    return g_memdup2 (&(AgsKeptTie){ fd, g_steal_pointer (&path) }, sizeof (AgsKeptTie));

  g_set_error (error, G_IO_ERROR, g_io_error_from_errno (code), _ ("Could not create “%s”: %s"),
               folder, g_strerror (code));
  return NULL;
}

void
ags_kept_tie_break (AgsKeptTie *self)
{
  close (self->fd);
  g_free (self->path);
  g_free (self);
}

void
ags_kept_tie_undo (AgsKeptTie *self)
{
  unlink (self->path);
  ags_kept_tie_break (self);
}
