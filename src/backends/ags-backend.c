/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/ags-backend.h"

#include "base/ags-util.h"

typedef struct
{
  const AgsProtocol *protocol;
  AgsTraits traits;
  AgsEndpoint endpoint;
  GStrv entered; /* the folders that have passed its gate */
} AgsBackendPrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (AgsBackend, ags_backend, G_TYPE_OBJECT)

static AgsBackendPrivate *
get_private (AgsBackend *self)
{
  return ags_backend_get_instance_private (self);
}

static void
ags_backend_finalize (GObject *object)
{
  AgsEndpoint *endpoint = &get_private (AGS_BACKEND (object))->endpoint;

  g_free (endpoint->address);
  g_free (endpoint->owner);
  g_free (endpoint->socket);
  g_clear_object (&endpoint->host);
  g_clear_object (&endpoint->gate);
  g_strfreev (get_private (AGS_BACKEND (object))->entered);
  ags_access_clear (&endpoint->access);

  G_OBJECT_CLASS (ags_backend_parent_class)->finalize (object);
}

static void
ags_backend_class_init (AgsBackendClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_backend_finalize;
  klass->new_session_id = g_uuid_string_random;
  klass->new_prompt_id = g_uuid_string_random;
}

static void
ags_backend_init (AgsBackend *self)
{
}

AgsTopic
ags_topic_copy (const AgsTopic *topic)
{
  return (AgsTopic){ g_strdup (topic->id), g_strdup (topic->folder), topic->is_log,
                     g_strdup (topic->cursor), topic->is_at_work };
}

void
ags_topic_clear (AgsTopic *topic)
{
  g_free ((char *) topic->id);
  g_free ((char *) topic->folder);
  g_free ((char *) topic->cursor);
  *topic = (AgsTopic){ 0 };
}

AgsSetup *
ags_setup_copy (const AgsSetup *setup)
{
  AgsSetup copy = { g_strdup (setup->model),
                    g_strdup (setup->provider),
                    setup->hosted_fallback,
                    setup->options != NULL ? g_variant_ref (setup->options) : NULL,
                    setup->commands != NULL ? g_variant_ref (setup->commands) : NULL,
                    g_strdup (setup->exceptions) };

  return g_memdup2 (&copy, sizeof copy);
}

void
ags_setup_free (AgsSetup *setup)
{
  g_free (setup->model);
  g_free (setup->provider);
  g_free (setup->exceptions);
  g_clear_pointer (&setup->options, g_variant_unref);
  g_clear_pointer (&setup->commands, g_variant_unref);
  g_free (setup);
}

AgsBackend *
ags_backend_new (GType type, const AgsProtocol *protocol)
{
  AgsBackend *self = g_object_new (type, NULL);

  get_private (self)->protocol = protocol;
  return self;
}

const AgsProtocol *
ags_backend_get_protocol (AgsBackend *self)
{
  return get_private (self)->protocol;
}

const AgsTraits *
ags_backend_get_traits (AgsBackend *self)
{
  return &get_private (self)->traits;
}

gboolean
ags_backend_can (AgsBackend *self, AgsCapabilities capability)
{
  return (get_private (self)->traits.capabilities & capability) != 0;
}

gboolean
ags_backend_reads_files (AgsBackend *self)
{
  return AGS_BACKEND_GET_CLASS (self)->peek != NULL;
}

void
ags_backend_set_traits (AgsBackend *self, const AgsTraits *traits)
{
  get_private (self)->traits = *traits;
}

const AgsEndpoint *
ags_backend_get_endpoint (AgsBackend *self)
{
  return &get_private (self)->endpoint;
}

void
ags_backend_set_endpoint (AgsBackend *self, const AgsEndpoint *endpoint)
{
  AgsBackendClass *klass = AGS_BACKEND_GET_CLASS (self);
  AgsEndpoint *own = &get_private (self)->endpoint;
  AgsAccess old = own->access; /* which @endpoint may borrow from */

  ags_access_copy (&own->access, &endpoint->access);
  ags_access_clear (&old);
  ags_set_string (&own->address, endpoint->address);
  ags_set_string (&own->owner, endpoint->owner);
  ags_set_string (&own->socket, endpoint->socket);
  g_set_object (&own->host, endpoint->host);
  g_set_object (&own->gate, endpoint->gate);
  g_clear_pointer (&get_private (self)->entered, g_strfreev);
  if (klass->set_endpoint != NULL)
    klass->set_endpoint (self, own);
}

void
ags_backend_wake (AgsBackend *self)
{
  AgsBackendClass *klass = AGS_BACKEND_GET_CLASS (self);

  if (klass->wake != NULL)
    klass->wake (self);
}

void
ags_backend_leave (AgsBackend *self)
{
  AgsBackendClass *klass = AGS_BACKEND_GET_CLASS (self);

  if (klass->leave != NULL)
    klass->leave (self);
}

GStrv
ags_backend_dup_secrets (AgsBackend *self)
{
  AgsBackendClass *klass = AGS_BACKEND_GET_CLASS (self);

  return klass->dup_secrets != NULL ? klass->dup_secrets (self) : g_new0 (char *, 1);
}

gint64
ags_backend_get_clock_offset (AgsBackend *self)
{
  AgsBackendClass *klass = AGS_BACKEND_GET_CLASS (self);

  return klass->get_clock_offset != NULL ? klass->get_clock_offset (self) : 0;
}

AgsRoute *
ags_backend_new_route (AgsBackend *self)
{
  AgsBackendClass *klass = AGS_BACKEND_GET_CLASS (self);

  return klass->new_route != NULL ? klass->new_route (self) : NULL;
}

char *
ags_backend_new_session_id (AgsBackend *self)
{
  return AGS_BACKEND_GET_CLASS (self)->new_session_id ();
}

char *
ags_backend_new_prompt_id (AgsBackend *self)
{
  return AGS_BACKEND_GET_CLASS (self)->new_prompt_id ();
}

void
ags_backend_look_ahead (AgsBackend *self, const AgsTopic *topic, const AgsPromptRecord *prompt,
                        gboolean is_admitted)
{
  AgsBackendClass *klass = AGS_BACKEND_GET_CLASS (self);

  if (klass->look_ahead != NULL)
    klass->look_ahead (self, topic, prompt, is_admitted);
}

gboolean
ags_backend_is_gated (AgsBackend *self)
{
  return get_private (self)->endpoint.gate != NULL && !get_private (self)->protocol->uses_pipes;
}

gboolean
ags_backend_enter_folder (AgsBackend *self, const char *folder, const char *consent, GError **error)
{
  AgsBackendPrivate *priv = get_private (self);

  if (folder == NULL || !ags_backend_is_gated (self))
    return TRUE;
  if (!ags_folder_gate_pass (priv->endpoint.gate, folder, consent, error))
    return FALSE;

  if (!ags_strv_has (priv->entered, folder))
    ags_strv_add (&priv->entered, folder);
  return TRUE;
}

gboolean
ags_backend_stay_in_folder (AgsBackend *self, const char *folder, GError **error)
{
  return folder == NULL || ags_strv_has (get_private (self)->entered, folder)
         || ags_backend_enter_folder (self, folder, NULL, error);
}

gboolean
ags_backend_reach_topic (AgsBackend *self, const AgsTopic *topic, GError **error)
{
  if (topic == NULL)
    return TRUE;

  return topic->is_at_work ? ags_backend_stay_in_folder (self, topic->folder, error)
                           : ags_backend_enter_folder (self, topic->folder, NULL, error);
}
