/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "sync/ags-invitation.h"

#include "backends/ags-protocols.h"
#include "host/ags-daemon.h"

#define LOOPBACK "127.0.0.1"
#define N_PORTS_TRIED 100
#define SECRET_LENGTH 24

static gboolean
is_free (guint16 port)
{
  g_autoptr (GSocketAddress) address = g_inet_socket_address_new_from_string (LOOPBACK, port);
  g_autoptr (GSocket) socket =
      g_socket_new (G_SOCKET_FAMILY_IPV4, G_SOCKET_TYPE_STREAM, G_SOCKET_PROTOCOL_TCP, NULL);

  return socket != NULL && g_socket_bind (socket, address, TRUE, NULL);
}

/* The usual one if it can be, so that the same server is found again next time. */
static guint16
choose_port (guint16 usual)
{
  for (guint i = 0; i < N_PORTS_TRIED; i++)
    if (is_free (usual + i))
      return usual + i;

  return usual;
}

AgsInvitation *
ags_invitation_new (const char *kind)
{
  const AgsProtocol *protocol = ags_protocols_find (kind);
  AgsInvitation *self = g_new0 (AgsInvitation, 1);
  g_auto (GStrv) words = g_strdupv ((GStrv) protocol->local_command);
  guint16 port = choose_port (protocol->usual_port);
  g_autofree char *command = NULL;

  g_clear_pointer (&words[g_strv_length (words) - 1], g_free);
  command = g_strjoinv (" ", words);

  self->secret = ags_make_secret ();
  self->secret[SECRET_LENGTH] = '\0';
  self->address = g_strdup_printf ("http://" LOOPBACK ":%u", port);
  self->command =
      g_strdup_printf ("%s=%s %s %u", protocol->secret_variable, self->secret, command, port);
  return self;
}

void
ags_invitation_free (AgsInvitation *self)
{
  g_free (self->command);
  g_free (self->address);
  g_free (self->secret);
  g_free (self);
}
