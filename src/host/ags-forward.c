/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "host/ags-forward.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gunixsocketaddress.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>

#include "base/ags-property.h"

/* That of the requests that it carries, so that it takes turns with them and with drawing. */
#define IO_PRIORITY (G_PRIORITY_HIGH_IDLE + 20)
/* Requests come in bursts, and one that finds the queue full fails. */
#define BACKLOG 512

struct _AgsForward
{
  GObject parent_instance;

  AgsHost *host;
  int folder;
  char *socket;

  /* While it is open. */
  char *url;
  char *address;
  guint16 port;
  GSocketService *service;
  GCancellable *cancellable;
};

G_DEFINE_FINAL_TYPE (AgsForward, ags_forward, G_TYPE_OBJECT)

/* What the names of this run's sockets begin with. */
static const char *
get_prefix (void)
{
  static char *prefix;

  if (prefix == NULL)
    prefix = g_uuid_string_random ();
  return prefix;
}

static gboolean
fail_with_errno (GError **error)
{
  int code = errno;

  g_set_error_literal (error, G_IO_ERROR, g_io_error_from_errno (code), g_strerror (code));
  return FALSE;
}

static gboolean
is_abandoned (const char *path)
{
  g_autoptr (GSocket) socket = g_socket_new (G_SOCKET_FAMILY_UNIX, G_SOCKET_TYPE_STREAM, 0, NULL);
  g_autoptr (GSocketAddress) address = g_unix_socket_address_new (path);
  g_autoptr (GError) error = NULL;

  if (socket == NULL)
    return FALSE;

  g_socket_set_blocking (socket, FALSE);
  g_socket_connect (socket, address, NULL, &error);
  return g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CONNECTION_REFUSED);
}

/* Those of a run that was killed. */
static void
remove_abandoned (const char *folder)
{
  g_autoptr (GDir) listing = g_dir_open (folder, 0, NULL);
  const char *name;

  while (listing != NULL && (name = g_dir_read_name (listing)) != NULL)
    {
      g_autofree char *path = g_build_filename (folder, name, NULL);

      if (!g_str_has_prefix (name, get_prefix ()) && is_abandoned (path))
        g_unlink (path);
    }
}

static gboolean
choose_socket (AgsForward *self, GError **error)
{
  static guint n_sockets;
  g_autofree char *folder =
      g_build_filename (g_get_user_runtime_dir (), "agent-shell-forwards", NULL);
  g_autofree char *alias = NULL;

  if (g_mkdir_with_parents (folder, 0700) < 0 || g_chmod (folder, 0700) < 0
      || (self->folder = open (folder, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC)) < 0)
    return fail_with_errno (error);

  /* The address of a socket holds only about a hundred bytes. */
  alias = g_strdup_printf ("/proc/self/fd/%d", self->folder);
  remove_abandoned (alias);
  self->socket = g_strdup_printf ("%s/%s-%u", alias, get_prefix (), ++n_sockets);
  return TRUE;
}

static gboolean
incoming_cb (AgsForward *self, GSocketConnection *connection)
{
  g_autoptr (GIOStream) far_end = ags_host_connect (self->host, self->address, self->port, NULL);

  if (far_end != NULL)
    g_io_stream_splice_async (G_IO_STREAM (connection), far_end,
                              G_IO_STREAM_SPLICE_CLOSE_STREAM1 | G_IO_STREAM_SPLICE_CLOSE_STREAM2,
                              IO_PRIORITY, self->cancellable, NULL, NULL);
  return TRUE;
}

static gboolean
aim (AgsForward *self, const char *url, GError **error)
{
  g_autoptr (GInetAddress) address = NULL;
  g_autofree char *name = NULL;
  int port;

  if (g_uri_split_network (url, G_URI_FLAGS_NONE, NULL, &name, &port, NULL) && port > 0)
    address = g_inet_address_new_from_string (g_str_equal (name, "localhost") ? "127.0.0.1" : name);
  if (address != NULL && g_inet_address_get_is_any (address))
    {
      g_autoptr (GInetAddress) any = address;

      address = g_inet_address_new_loopback (g_inet_address_get_family (any));
    }

  if (address == NULL || !g_inet_address_get_is_loopback (address))
    {
      g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_INVALID_ARGUMENT,
                           _ ("The address is not valid."));
      return FALSE;
    }

  self->address = g_inet_address_to_string (address);
  self->port = port;
  return TRUE;
}

static gboolean
start_listening (AgsForward *self, GError **error)
{
  g_autoptr (GSocketAddress) address = NULL;

  if (self->socket == NULL && !choose_socket (self, error))
    return FALSE;

  address = g_unix_socket_address_new (self->socket);
  self->cancellable = g_cancellable_new ();
  self->service = g_object_new (G_TYPE_SOCKET_SERVICE, "listen-backlog", BACKLOG, NULL);
  AGS_WATCH (self, self->service, "incoming", incoming_cb);
  return g_socket_listener_add_address (G_SOCKET_LISTENER (self->service), address,
                                        G_SOCKET_TYPE_STREAM, 0, NULL, NULL, error)
         && (g_chmod (self->socket, 0600) == 0 || fail_with_errno (error));
}

static void
ags_forward_finalize (GObject *object)
{
  AgsForward *self = AGS_FORWARD (object);

  ags_forward_close (self);
  if (self->folder >= 0)
    close (self->folder);
  g_free (self->socket);
  g_object_unref (self->host);

  G_OBJECT_CLASS (ags_forward_parent_class)->finalize (object);
}

static void
ags_forward_class_init (AgsForwardClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_forward_finalize;
}

static void
ags_forward_init (AgsForward *self)
{
  self->folder = -1;
}

AgsForward *
ags_forward_new (AgsHost *host)
{
  AgsForward *self = g_object_new (AGS_TYPE_FORWARD, NULL);

  self->host = g_object_ref (host);
  AGS_WATCH (self, host, "lost", ags_forward_close);
  return self;
}

gboolean
ags_forward_open (AgsForward *self, const char *url, GError **error)
{
  const char *machine = ags_host_get_name (self->host);
  g_autoptr (GError) cause = NULL;

  if (g_strcmp0 (self->url, url) == 0)
    return TRUE;

  ags_forward_close (self);
  if (machine == NULL || (aim (self, url, &cause) && start_listening (self, &cause)))
    {
      self->url = g_strdup (url);
      return TRUE;
    }

  ags_forward_close (self);
  g_set_error (error, G_IO_ERROR, G_IO_ERROR_FAILED, _ ("Could not connect to %s: %s"), machine,
               cause->message);
  return FALSE;
}

void
ags_forward_close (AgsForward *self)
{
  g_clear_pointer (&self->url, g_free);
  g_clear_pointer (&self->address, g_free);
  if (self->service == NULL)
    return;

  g_unlink (self->socket);
  g_signal_handlers_disconnect_by_data (self->service, self);
  g_socket_service_stop (self->service);
  g_socket_listener_close (G_SOCKET_LISTENER (self->service));
  g_clear_object (&self->service);
  g_cancellable_cancel (self->cancellable);
  g_clear_object (&self->cancellable);
}

gboolean
ags_forward_is_open (AgsForward *self)
{
  return self->url != NULL;
}

const char *
ags_forward_get_socket (AgsForward *self)
{
  return self->socket;
}
