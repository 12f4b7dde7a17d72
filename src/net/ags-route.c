/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "net/ags-route.h"

#include "base/ags-fiber.h"
#include "net/ags-address.h"
#include "net/ags-http-failure.h"

#include <glib/gi18n.h>

struct _AgsRoute
{
  GObject parent_instance;

  /* Never sent: they only name the two ends in the words for a failure. */
  SoupMessage *server;
  SoupMessage *proxy;

  GSocketConnectable *destination;
  GIOStream *connection;
  char *pinned;
  GError *certificate_error;
};

G_DEFINE_FINAL_TYPE (AgsRoute, ags_route, G_TYPE_OBJECT)

static GUri *
get_address (AgsRoute *self)
{
  return soup_message_get_uri (self->server);
}

static gboolean
is_secure (AgsRoute *self)
{
  return g_str_equal (g_uri_get_scheme (get_address (self)), "https");
}

static SoupMessage *
get_first_hop (AgsRoute *self)
{
  return self->proxy != NULL ? self->proxy : self->server;
}

static const char *
get_first_host (AgsRoute *self)
{
  return g_uri_get_host (soup_message_get_uri (get_first_hop (self)));
}

static char *
fail (SoupMessage *end, const GError *cause, GError **error)
{
  g_propagate_error (error, ags_http_failure_from_connecting (end, cause, FALSE));
  return NULL;
}

static void
find_proxy (AgsRoute *self)
{
  GProxyResolver *resolver = g_proxy_resolver_get_default ();
  g_autofree char *server = g_uri_to_string (get_address (self));
  g_auto (GStrv) proxies = g_proxy_resolver_lookup_finish (
      resolver, AGS_AWAIT (g_proxy_resolver_lookup_async, resolver, server), NULL);
  g_autofree char *host = NULL;
  int port;

  /* Only these two are kept, as the rest may hold a password. The host of "direct://" is empty. */
  if (proxies != NULL && proxies[0] != NULL
      && g_uri_split_network (proxies[0], G_URI_FLAGS_NONE, NULL, &host, &port, NULL)
      && *host != '\0')
    {
      g_autofree char *url =
          g_uri_join (G_URI_FLAGS_NONE, "http", NULL, host, port, "", NULL, NULL);

      self->proxy = soup_message_new (SOUP_METHOD_GET, url);
    }
}

static gboolean
certificate_doubted_cb (AgsRoute *self, GTlsCertificate *certificate, GTlsCertificateFlags problems)
{
  g_clear_error (&self->certificate_error);
  self->certificate_error =
      ags_http_failure_from_certificate (self->server, certificate, problems, self->pinned);
  return self->certificate_error == NULL;
}

static void
ags_route_finalize (GObject *object)
{
  AgsRoute *self = AGS_ROUTE (object);

  g_clear_object (&self->server);
  g_clear_object (&self->proxy);
  g_clear_object (&self->destination);
  g_clear_object (&self->connection);
  g_free (self->pinned);
  g_clear_error (&self->certificate_error);

  G_OBJECT_CLASS (ags_route_parent_class)->finalize (object);
}

static void
ags_route_class_init (AgsRouteClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_route_finalize;
}

static void
ags_route_init (AgsRoute *self)
{
}

AgsRoute *
ags_route_new (const char *base_url, const char *pinned)
{
  g_autoptr (SoupMessage) server =
      base_url != NULL ? soup_message_new (SOUP_METHOD_GET, base_url) : NULL;
  AgsRoute *self;
  GUri *address;

  if (server == NULL)
    return NULL;

  address = soup_message_get_uri (server);
  self = g_object_new (AGS_TYPE_ROUTE, NULL);
  self->server = g_steal_pointer (&server);
  self->pinned = g_strdup (pinned);
  self->destination =
      g_object_new (G_TYPE_NETWORK_ADDRESS, "scheme", g_uri_get_scheme (address), "hostname",
                    g_uri_get_host (address), "port", g_uri_get_port (address), NULL);
  return self;
}

/* Behind a proxy, the server's own name is the proxy's to find. */
char *
ags_route_resolve (AgsRoute *self, GError **error)
{
  g_autoptr (GResolver) resolver = g_resolver_get_default ();
  g_autolist (GInetAddress) addresses = NULL;
  g_autoptr (GError) cause = NULL;
  g_autofree char *number = NULL;

  if (!ags_address_is_loopback (get_address (self)))
    find_proxy (self);
  if (g_hostname_is_ip_address (get_first_host (self)))
    return NULL;

  addresses = g_resolver_lookup_by_name_finish (
      resolver, AGS_AWAIT (g_resolver_lookup_by_name_async, resolver, get_first_host (self)),
      &cause);
  if (addresses == NULL)
    return fail (get_first_hop (self), cause, error);

  number = g_inet_address_to_string (addresses->data);
  /* Translators: the name of a computer, then its numeric address. */
  return g_strdup_printf (_ ("“%s” is at %s."), get_first_host (self), number);
}

char *
ags_route_connect (AgsRoute *self, GError **error)
{
  g_autoptr (GSocketClient) client = g_socket_client_new ();
  g_autoptr (GError) cause = NULL;

  g_socket_client_set_enable_proxy (client, self->proxy != NULL);
  /* Plain requests are handed to a proxy, which may well refuse to open a tunnel for them. */
  if (!is_secure (self))
    g_socket_client_add_application_proxy (client, "http");

  self->connection = G_IO_STREAM (g_socket_client_connect_finish (
      client, AGS_AWAIT (g_socket_client_connect_async, client, self->destination), &cause));
  if (self->connection == NULL)
    return fail (get_first_hop (self), cause, error);

  if (self->proxy != NULL)
    return g_strdup_printf (_ ("Connected through the network proxy at %s."),
                            get_first_host (self));
  return g_strdup_printf (_ ("Port %d accepts connections."), g_uri_get_port (get_address (self)));
}

char *
ags_route_secure (AgsRoute *self, GError **error)
{
  g_autoptr (GIOStream) plain = g_steal_pointer (&self->connection);
  g_autoptr (GTlsConnection) secure = NULL;
  g_autoptr (GError) cause = NULL;
  GTlsCertificateFlags problems;

  if (!is_secure (self))
    return NULL;

  secure = G_TLS_CONNECTION (g_tls_client_connection_new (plain, self->destination, &cause));
  if (secure == NULL)
    return fail (self->server, cause, error);

  g_signal_connect_swapped (secure, "accept-certificate", G_CALLBACK (certificate_doubted_cb),
                            self);
  g_tls_connection_handshake_finish (
      secure, AGS_AWAIT (g_tls_connection_handshake_async, secure, G_PRIORITY_DEFAULT), &cause);
  problems = g_tls_connection_get_peer_certificate_errors (secure);
  /* A resumed session has not been asked about. */
  if (cause == NULL)
    certificate_doubted_cb (self, g_tls_connection_get_peer_certificate (secure), problems);

  if (self->certificate_error != NULL)
    {
      g_propagate_error (error, g_steal_pointer (&self->certificate_error));
      return NULL;
    }
  if (cause != NULL)
    return fail (self->server, cause, error);

  /* Requests make connections of their own, and the fiber's last result would hold this one. */
  AGS_AWAIT (g_io_stream_close_async, G_IO_STREAM (secure), G_PRIORITY_DEFAULT);
  return g_strdup (problems != 0 ? _ ("The server’s certificate is the one that you trusted.")
                                 : _ ("The server’s certificate is trusted."));
}

gboolean
ags_route_has_proxy (AgsRoute *self)
{
  return self->proxy != NULL;
}
