/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/ags-http-backend.h"

#include "base/ags-util.h"

typedef struct
{
  AgsHttp *http;
} AgsHttpBackendPrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (AgsHttpBackend, ags_http_backend, AGS_TYPE_BACKEND)

static char *
authorize (const char *secret)
{
  return g_strconcat ("Bearer ", secret, NULL);
}

static void
set_endpoint (AgsBackend *self, const AgsEndpoint *endpoint)
{
  AgsHttp *http = ags_backend_get_http (self);
  const char *secret = endpoint->access.secret;
  g_autofree char *header =
      ags_is_empty (secret) ? NULL : AGS_HTTP_BACKEND_GET_CLASS (self)->authorize (secret);

  if (g_strcmp0 (endpoint->address, ags_http_get_base_url (http)) != 0)
    ags_http_set_base_url (http, endpoint->address);
  ags_http_set_forward (http, endpoint->socket,
                        endpoint->host != NULL ? ags_host_get_name (endpoint->host) : NULL);
  ags_http_set_authorization (http, header);
  ags_http_set_access (http, &endpoint->access);
}

static void
wake (AgsBackend *self)
{
  ags_http_forget_connections (ags_backend_get_http (self));
}

static GStrv
dup_secrets (AgsBackend *self)
{
  return ags_http_dup_secrets (ags_backend_get_http (self));
}

static gint64
get_clock_offset (AgsBackend *self)
{
  return ags_http_get_clock_offset (ags_backend_get_http (self));
}

static AgsRoute *
new_route (AgsBackend *self)
{
  AgsHttp *http = ags_backend_get_http (self);

  /* The address means something else on this computer. */
  if (ags_backend_get_endpoint (self)->socket != NULL)
    return NULL;

  return ags_route_new (ags_http_get_base_url (http), ags_http_get_certificate (http));
}

static void
ags_http_backend_finalize (GObject *object)
{
  g_object_unref (ags_backend_get_http (object));

  G_OBJECT_CLASS (ags_http_backend_parent_class)->finalize (object);
}

static void
ags_http_backend_class_init (AgsHttpBackendClass *klass)
{
  AgsBackendClass *backend_class = AGS_BACKEND_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ags_http_backend_finalize;
  backend_class->set_endpoint = set_endpoint;
  backend_class->wake = wake;
  backend_class->dup_secrets = dup_secrets;
  backend_class->get_clock_offset = get_clock_offset;
  backend_class->new_route = new_route;
  klass->authorize = authorize;
}

static void
ags_http_backend_init (AgsHttpBackend *self)
{
  AgsHttpBackendPrivate *priv = ags_http_backend_get_instance_private (self);

  priv->http = ags_http_new (NULL);
}

AgsHttp *
ags_backend_get_http (gpointer self)
{
  AgsHttpBackendPrivate *priv = ags_http_backend_get_instance_private (AGS_HTTP_BACKEND (self));

  return priv->http;
}
