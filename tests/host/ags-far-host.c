/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ags-far-host.h"

#include <sys/socket.h>

#include "host/ags-kept-process.h"
#include "host/ags-native-host.h"
#include "net/ags-error.h"

struct _AgsFarHost
{
  AgsHost parent_instance;

  GCancellable *link; /* NULL while it is down */
  guint16 port;
  char *target;
};

G_DEFINE_FINAL_TYPE (AgsFarHost, ags_far_host, AGS_TYPE_HOST)

static GError *
new_link_error (void)
{
  return g_error_new_literal (AGS_ERROR, AGS_ERROR_UNREACHABLE, "The link is down.");
}

static gboolean
is_reached (AgsHost *host)
{
  return AGS_FAR_HOST (host)->link != NULL;
}

static gboolean
check (AgsHost *host, GError **error)
{
  if (!is_reached (host))
    g_propagate_error (error, new_link_error ());
  return is_reached (host);
}

static GIOStream *
wrap_socket (int fd)
{
  g_autoptr (GSocket) socket = g_socket_new_from_fd (fd, NULL);

  return G_IO_STREAM (g_socket_connection_factory_create_connection (socket));
}

/* Takes @far_end, and gives a stream that ends with the link. */
static GIOStream *
carry (AgsHost *host, GIOStream *far_end)
{
  g_autoptr (GIOStream) held = far_end;
  g_autoptr (GIOStream) middle = NULL;
  int pair[2];

  g_assert_nonnull (far_end);
  g_assert_no_errno (socketpair (AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, pair));
  middle = wrap_socket (pair[0]);
  g_io_stream_splice_async (middle, held,
                            G_IO_STREAM_SPLICE_CLOSE_STREAM1 | G_IO_STREAM_SPLICE_CLOSE_STREAM2,
                            G_PRIORITY_DEFAULT, AGS_FAR_HOST (host)->link, NULL, NULL);
  return wrap_socket (pair[1]);
}

static GIOStream *
open_relay (AgsHost *host, const char *const *arguments, gboolean needs_login, GError **error)
{
  if (!check (host, error))
    return NULL;

  return carry (host, ags_host_open_relay (ags_native_host_get (), arguments, needs_login, NULL));
}

static GIOStream *
connect_to (AgsHost *host, const char *address, guint16 port, GError **error)
{
  AgsFarHost *self = AGS_FAR_HOST (host);
  g_autoptr (GSocketClient) client = g_object_new (G_TYPE_SOCKET_CLIENT, "enable-proxy", FALSE, NULL);

  if (!check (host, error))
    return NULL;

  g_free (self->target);
  self->target = g_strdup_printf ("%s %u", address, port);
  return carry (host, G_IO_STREAM (g_socket_client_connect_to_host (client, "127.0.0.1", self->port,
                                                                    NULL, NULL)));
}

static AgsProcess *
spawn (AgsHost *host, const AgsLaunch *launch, GError **error)
{
  return check (host, error) ? ags_kept_process_start (host, launch) : NULL;
}

static const char *
get_name (AgsHost *host)
{
  return "far";
}

static void
ags_far_host_finalize (GObject *object)
{
  g_clear_object (&AGS_FAR_HOST (object)->link);
  g_free (AGS_FAR_HOST (object)->target);

  G_OBJECT_CLASS (ags_far_host_parent_class)->finalize (object);
}

static void
ags_far_host_class_init (AgsFarHostClass *klass)
{
  AgsHostClass *host_class = AGS_HOST_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ags_far_host_finalize;
  host_class->is_reached = is_reached;
  host_class->check = check;
  host_class->open_relay = open_relay;
  host_class->connect = connect_to;
  host_class->spawn = spawn;
  host_class->get_name = get_name;
}

static void
ags_far_host_init (AgsFarHost *self)
{
  self->link = g_cancellable_new ();
}

AgsHost *
ags_far_host_new (guint16 port)
{
  AgsFarHost *self = g_object_new (ags_far_host_get_type (), NULL);

  self->port = port;
  return AGS_HOST (self);
}

void
ags_far_host_set_reached (AgsHost *host, gboolean reached)
{
  AgsFarHost *self = AGS_FAR_HOST (host);
  g_autoptr (GCancellable) link = self->link;
  g_autoptr (GError) error = new_link_error ();

  self->link = reached ? g_cancellable_new () : NULL;
  g_cancellable_cancel (link);
  if (reached)
    g_signal_emit_by_name (self, "reached");
  else
    g_signal_emit_by_name (self, "lost", error);
}

const char *
ags_far_host_get_target (AgsHost *host)
{
  return AGS_FAR_HOST (host)->target;
}
