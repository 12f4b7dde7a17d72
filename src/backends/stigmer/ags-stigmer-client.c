/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/stigmer/ags-stigmer-client.h"

#include "net/ags-connect.h"

typedef struct
{
  GHashTable *ids;
} AgsStigmerClientPrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (AgsStigmerClient, ags_stigmer_client, AGS_TYPE_HTTP_BACKEND)

static void
ags_stigmer_client_finalize (GObject *object)
{
  g_hash_table_unref (ags_stigmer_get_ids (AGS_BACKEND (object)));

  G_OBJECT_CLASS (ags_stigmer_client_parent_class)->finalize (object);
}

static void
ags_stigmer_client_class_init (AgsStigmerClientClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_stigmer_client_finalize;
}

static void
ags_stigmer_client_init (AgsStigmerClient *self)
{
  AgsStigmerClientPrivate *priv = ags_stigmer_client_get_instance_private (self);

  priv->ids = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
}

GHashTable *
ags_stigmer_get_ids (AgsBackend *backend)
{
  AgsStigmerClientPrivate *priv =
      ags_stigmer_client_get_instance_private (AGS_STIGMER_CLIENT (backend));

  return priv->ids;
}

JsonObject *
ags_stigmer_request (const char *path, ...)
{
  JsonObject *request = json_object_new ();
  va_list members;

  va_start (members, path);
  for (; path != NULL; path = va_arg (members, const char *))
    ags_json_set_string (request, path, va_arg (members, const char *));
  va_end (members);
  return request;
}

JsonObject *
ags_stigmer_new_resource (const char *kind, const char *name, const char *organization)
{
  return ags_stigmer_request ("apiVersion", "agentic.stigmer.ai/v1", "kind", kind, "metadata.name",
                              name, "metadata.slug", name, "metadata.org", organization, NULL);
}

JsonObject *
ags_stigmer_call (AgsBackend *backend, const char *method, JsonObject *request, GError **error)
{
  g_autoptr (JsonObject) taken = request;
  g_autoptr (AgsFuture) future = ags_connect_start (ags_backend_get_http (backend), method, taken);
  JsonObject *answer = ags_connect_await (future, error);

  return answer != NULL ? json_object_ref (answer) : NULL;
}

gboolean
ags_stigmer_tell (AgsBackend *backend, const char *method, JsonObject *request, GError **error)
{
  g_autoptr (JsonObject) answer = ags_stigmer_call (backend, method, request, error);

  return answer != NULL;
}

JsonObject *
ags_stigmer_get (AgsBackend *backend, const char *method, const char *id, GError **error)
{
  return ags_stigmer_call (backend, method, ags_stigmer_request ("value", id, NULL), error);
}
