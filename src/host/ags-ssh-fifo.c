/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "host/ags-ssh-fifo.h"

#include <errno.h>
#include <fcntl.h>
#include <glib-unix.h>
#include <glib/gi18n.h>
#include <sys/stat.h>

#include "net/ags-line-splitter.h"

/* As much as a pipe holds. */
#define READ_SIZE ((gsize) 64 * 1024)
#define MAX_LINE_SIZE 4096

struct _AgsSshFifo
{
  int fd;
  guint source;
  AgsLineSplitter *splitter;
  AgsSshLineFunc func;
  gpointer user_data;
};

void
ags_ssh_fifo_drain (AgsSshFifo *self)
{
  g_autofree char *buffer = g_malloc (READ_SIZE);
  gssize size = read (self->fd, buffer, READ_SIZE);

  for (gssize done = 0; done < size;)
    {
      g_autoptr (GBytes) bytes = NULL;
      g_autofree char *line = NULL;

      done += (gssize) ags_line_splitter_feed (self->splitter, buffer + done, size - done, &bytes,
                                               NULL);
      if (bytes == NULL || g_bytes_get_size (bytes) == 0)
        continue;

      line = g_strndup (g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes));
      self->func (g_strchomp (line), self->user_data);
    }
}

static gboolean
readable_cb (int fd, GIOCondition condition, gpointer self)
{
  ags_ssh_fifo_drain (self);
  return G_SOURCE_CONTINUE;
}

AgsSshFifo *
ags_ssh_fifo_new (const char *folder, const char *name, AgsSshLineFunc func, gpointer user_data,
                  GError **error)
{
  g_autofree char *path = g_build_filename (folder, name, NULL);
  /* Being a writer too, we see no end between the others. */
  int fd = mkfifo (path, 0600) == 0 ? open (path, O_RDWR | O_NONBLOCK | O_CLOEXEC) : -1;
  int code = errno;
  AgsSshFifo *self;

  if (fd < 0)
    {
      g_set_error (error, G_IO_ERROR, g_io_error_from_errno (code), _ ("Could not create “%s”: %s"),
                   path, g_strerror (code));
      return NULL;
    }

  self = g_new (AgsSshFifo, 1);
  *self = (AgsSshFifo){ fd, 0, ags_line_splitter_new (MAX_LINE_SIZE), func, user_data };
  /* Or a flood would keep the window from drawing. */
  self->source = g_unix_fd_add_full (G_PRIORITY_DEFAULT_IDLE, fd, G_IO_IN, readable_cb, self, NULL);
  return self;
}

void
ags_ssh_fifo_free (AgsSshFifo *self)
{
  g_source_remove (self->source);
  close (self->fd);
  ags_line_splitter_free (self->splitter);
  g_free (self);
}
