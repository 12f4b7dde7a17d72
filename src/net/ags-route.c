/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "net/ags-route.h"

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

static void
return_finding (GTask *task, char *finding)
{
  g_task_return_pointer (task, finding, g_free);
}

static void
return_failure (GTask *task, SoupMessage *end, const GError *cause)
{
  g_task_return_error (task, ags_http_failure_from_connecting (end, cause, FALSE));
}

static void
name_found_cb (GObject *resolver, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  AgsRoute *self = g_task_get_source_object (task);
  g_autoptr (GError) error = NULL;
  g_autolist (GInetAddress) addresses =
      g_resolver_lookup_by_name_finish (G_RESOLVER (resolver), result, &error);
  g_autofree char *number = NULL;

  if (addresses == NULL)
    {
      return_failure (task, get_first_hop (self), error);
      return;
    }

  number = g_inet_address_to_string (addresses->data);
  /* Translators: the name of a computer, then its numeric address. */
  return_finding (task, g_strdup_printf (_ ("“%s” is at %s."), get_first_host (self), number));
}

/* Behind a proxy, the server's own name is the proxy's to find. */
static void
look_up_name (AgsRoute *self, GTask *task)
{
  g_autoptr (GResolver) resolver = g_resolver_get_default ();

  if (g_hostname_is_ip_address (get_first_host (self)))
    return_finding (task, NULL);
  else
    g_resolver_lookup_by_name_async (resolver, get_first_host (self), g_task_get_cancellable (task),
                                     name_found_cb, g_object_ref (task));
}

static void
proxy_found_cb (GObject *resolver, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  AgsRoute *self = g_task_get_source_object (task);
  g_auto (GStrv) proxies =
      g_proxy_resolver_lookup_finish (G_PROXY_RESOLVER (resolver), result, NULL);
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

  look_up_name (self, task);
}

static void
connected_cb (GObject *client, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  AgsRoute *self = g_task_get_source_object (task);
  g_autoptr (GError) error = NULL;

  self->connection =
      G_IO_STREAM (g_socket_client_connect_finish (G_SOCKET_CLIENT (client), result, &error));

  if (self->connection == NULL)
    return_failure (task, get_first_hop (self), error);
  else if (self->proxy != NULL)
    return_finding (task, g_strdup_printf (_ ("Connected through the network proxy at %s."),
                                           get_first_host (self)));
  else
    return_finding (task, g_strdup_printf (_ ("Port %d accepts connections."),
                                           g_uri_get_port (get_address (self))));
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
secured_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  GTlsConnection *connection = G_TLS_CONNECTION (source);
  g_autoptr (GTask) task = user_data;
  AgsRoute *self = g_task_get_source_object (task);
  g_autoptr (GError) error = NULL;
  gboolean is_secured = g_tls_connection_handshake_finish (connection, result, &error);
  GTlsCertificateFlags problems = g_tls_connection_get_peer_certificate_errors (connection);

  /* A resumed session has not been asked about. */
  if (is_secured)
    certificate_doubted_cb (self, g_tls_connection_get_peer_certificate (connection), problems);

  if (self->certificate_error != NULL)
    g_task_return_error (task, g_steal_pointer (&self->certificate_error));
  else if (!is_secured)
    return_failure (task, self->server, error);
  else if (problems != 0)
    return_finding (task, g_strdup (_ ("The server’s certificate is the one that you trusted.")));
  else
    return_finding (task, g_strdup (_ ("The server’s certificate is trusted.")));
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

void
ags_route_resolve_async (AgsRoute *self, GCancellable *cancellable, GAsyncReadyCallback callback,
                         gpointer user_data)
{
  g_autoptr (GTask) task = g_task_new (self, cancellable, callback, user_data);
  g_autofree char *url = g_uri_to_string (get_address (self));

  g_task_set_source_tag (task, ags_route_resolve_async);
  if (ags_address_is_loopback (get_address (self)))
    look_up_name (self, task);
  else
    g_proxy_resolver_lookup_async (g_proxy_resolver_get_default (), url, cancellable,
                                   proxy_found_cb, g_steal_pointer (&task));
}

void
ags_route_connect_async (AgsRoute *self, GCancellable *cancellable, GAsyncReadyCallback callback,
                         gpointer user_data)
{
  GTask *task = g_task_new (self, cancellable, callback, user_data);
  g_autoptr (GSocketClient) client = g_socket_client_new ();

  g_task_set_source_tag (task, ags_route_connect_async);
  g_socket_client_set_enable_proxy (client, self->proxy != NULL);
  /* Plain requests are handed to a proxy, which may well refuse to open a tunnel for them. */
  if (!is_secure (self))
    g_socket_client_add_application_proxy (client, "http");
  g_socket_client_connect_async (client, self->destination, cancellable, connected_cb, task);
}

void
ags_route_secure_async (AgsRoute *self, GCancellable *cancellable, GAsyncReadyCallback callback,
                        gpointer user_data)
{
  g_autoptr (GTask) task = g_task_new (self, cancellable, callback, user_data);
  /* Hung up with this step: requests make connections of their own. */
  g_autoptr (GIOStream) plain = g_steal_pointer (&self->connection);
  g_autoptr (GIOStream) secure = NULL;
  g_autoptr (GError) error = NULL;

  g_task_set_source_tag (task, ags_route_secure_async);
  if (!is_secure (self))
    {
      return_finding (task, NULL);
      return;
    }

  secure = g_tls_client_connection_new (plain, self->destination, &error);
  if (secure == NULL)
    {
      return_failure (task, self->server, error);
      return;
    }

  g_signal_connect_swapped (secure, "accept-certificate", G_CALLBACK (certificate_doubted_cb),
                            self);
  g_tls_connection_handshake_async (G_TLS_CONNECTION (secure), G_PRIORITY_DEFAULT, cancellable,
                                    secured_cb, g_steal_pointer (&task));
}

char *
ags_route_finish (AgsRoute *self, GAsyncResult *result, GError **error)
{
  g_return_val_if_fail (g_task_is_valid (result, self), NULL);

  return g_task_propagate_pointer (G_TASK (result), error);
}

gboolean
ags_route_has_proxy (AgsRoute *self)
{
  return self->proxy != NULL;
}
