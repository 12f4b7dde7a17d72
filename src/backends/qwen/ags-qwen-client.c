/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/qwen/ags-qwen-client.h"

#include "base/ags-property.h"

typedef struct
{
  AgsQwenAttachments *attachments;
  GHashTable *changed_on_disk; /* session ids */
  GHashTable *senders;
  GHashTable *strays;
  GHashTable *commands;
  GHashTable *images;
} AgsQwenClientPrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (AgsQwenClient, ags_qwen_client, AGS_TYPE_HTTP_BACKEND)

static AgsQwenClientPrivate *
get_private (gpointer backend)
{
  return ags_qwen_client_get_instance_private (AGS_QWEN_CLIENT (backend));
}

static void
ags_qwen_client_finalize (GObject *object)
{
  AgsQwenClientPrivate *priv = get_private (object);

  ags_qwen_attachments_free (priv->attachments);
  g_hash_table_unref (priv->changed_on_disk);
  g_hash_table_unref (priv->senders);
  g_hash_table_unref (priv->strays);
  g_hash_table_unref (priv->commands);
  g_hash_table_unref (priv->images);

  G_OBJECT_CLASS (ags_qwen_client_parent_class)->finalize (object);
}

static void
ags_qwen_client_class_init (AgsQwenClientClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_qwen_client_finalize;

  AGS_SIGNAL (klass, "changed-on-disk", 1, G_TYPE_STRING);
  AGS_SIGNAL (klass, "reverted", 2, G_TYPE_STRING, G_TYPE_STRV);
}

static void
ags_qwen_client_init (AgsQwenClient *self)
{
  AgsQwenClientPrivate *priv = get_private (self);

  priv->attachments = ags_qwen_attachments_new (AGS_BACKEND (self));
  priv->changed_on_disk = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  priv->senders = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  priv->strays = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  priv->commands =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_variant_unref);
  priv->images = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
}

AgsQwenAttachments *
ags_qwen_get_attachments (AgsBackend *backend)
{
  return get_private (backend)->attachments;
}

GHashTable *
ags_qwen_get_senders (AgsBackend *backend)
{
  return get_private (backend)->senders;
}

GHashTable *
ags_qwen_get_strays (AgsBackend *backend)
{
  return get_private (backend)->strays;
}

GHashTable *
ags_qwen_get_commands (AgsBackend *backend)
{
  return get_private (backend)->commands;
}

GHashTable *
ags_qwen_get_images (AgsBackend *backend)
{
  return get_private (backend)->images;
}

void
ags_qwen_note_change (AgsBackend *backend, const char *session_id)
{
  g_hash_table_add (get_private (backend)->changed_on_disk, g_strdup (session_id));
  g_signal_emit_by_name (backend, "changed-on-disk", session_id);
}

gboolean
ags_qwen_take_change (AgsBackend *backend, const char *session_id)
{
  return g_hash_table_remove (get_private (backend)->changed_on_disk, session_id);
}
