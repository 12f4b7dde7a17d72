/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/acp/ags-acp-ledger.h"

#include "base/ags-util.h"

#define CURSOR_FORMAT "(sumsubxxxdms)"

AgsAcpLedger *
ags_acp_ledger_new (const char *cursor)
{
  g_autoptr (GVariant) state =
      cursor != NULL ? g_variant_parse (G_VARIANT_TYPE (CURSOR_FORMAT), cursor, NULL, NULL, NULL)
                     : NULL;
  AgsAcpLedger *self = g_new0 (AgsAcpLedger, 1);
  g_autofree char *base64 = NULL;
  g_autofree guchar *keys = NULL;
  gsize size;

  self->keys = g_array_new (FALSE, FALSE, sizeof (guint32));
  if (state == NULL)
    return self;

  g_variant_get (state, CURSOR_FORMAT, &base64, &self->n_vague, &self->tail_id, &self->tail_key,
                 &self->was_running, &self->seen_at, &self->usage.context_used,
                 &self->usage.context_size, &self->usage.cost, &self->model);
  keys = g_base64_decode (base64, &size);
  g_array_append_vals (self->keys, keys, size / sizeof (guint32));
  return self;
}

void
ags_acp_ledger_free (AgsAcpLedger *self)
{
  g_array_unref (self->keys);
  g_free (self->tail_id);
  g_free (self->model);
  g_free (self);
}

char *
ags_acp_ledger_dup_cursor (const AgsAcpLedger *self)
{
  g_autofree char *base64 =
      g_base64_encode ((const guchar *) self->keys->data, self->keys->len * sizeof (guint32));
  g_autoptr (GVariant) state = g_variant_ref_sink (
      g_variant_new (CURSOR_FORMAT, base64, self->n_vague, self->tail_id, self->tail_key,
                     self->was_running, self->seen_at, self->usage.context_used,
                     self->usage.context_size, self->usage.cost, self->model));

  return g_variant_print (state, FALSE);
}

guint32
ags_acp_make_key (const char *text)
{
  g_autofree char *bare = g_strstrip (g_strdup (text));
  g_autofree char *digest = g_compute_checksum_for_string (G_CHECKSUM_MD5, bare, -1);

  digest[2 * sizeof (guint32)] = '\0';
  return g_ascii_strtoull (digest, NULL, 16);
}

void
ags_acp_ledger_set_tail (AgsAcpLedger *self, const char *id, guint32 key, gboolean is_running)
{
  ags_set_string (&self->tail_id, id);
  self->tail_key = key;
  self->was_running = is_running;
  self->seen_at = MAX (self->seen_at, g_get_real_time () / 1000);
}
