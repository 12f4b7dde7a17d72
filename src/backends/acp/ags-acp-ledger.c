/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/acp/ags-acp-ledger.h"

#include "base/ags-util.h"
#include "net/ags-json.h"

#define CURSOR_FORMAT "(sumsubxxxdms)"
/* No printed variant holds one. */
#define PLACE_MARK "\n"

AgsAcpLedger *
ags_acp_ledger_new (const char *cursor)
{
  AgsAcpLedger *self = g_new0 (AgsAcpLedger, 1);

  self->keys = g_array_new (FALSE, FALSE, sizeof (guint32));
  ags_acp_ledger_load (self, cursor);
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

void
ags_acp_ledger_load (AgsAcpLedger *self, const char *cursor)
{
  g_autoptr (GVariant) state = cursor != NULL
                                   ? g_variant_parse (G_VARIANT_TYPE (CURSOR_FORMAT), cursor,
                                                      strstr (cursor, PLACE_MARK), NULL, NULL)
                                   : NULL;
  g_autofree char *base64 = NULL;
  g_autofree guchar *keys = NULL;
  gsize size;

  g_free (self->tail_id);
  g_free (self->model);
  *self = (AgsAcpLedger){ g_array_set_size (self->keys, 0) };
  if (state == NULL)
    return;

  g_variant_get (state, CURSOR_FORMAT, &base64, &self->n_vague, &self->tail_id, &self->tail_key,
                 &self->was_running, &self->seen_at, &self->usage.context_used,
                 &self->usage.context_size, &self->usage.cost, &self->model);
  keys = g_base64_decode (base64, &size);
  g_array_append_vals (self->keys, keys, size / sizeof (guint32));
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

char *
ags_acp_cursor_add_place (const char *cursor, const char *name, guint64 position, const char *turn)
{
  char number[24];

  g_snprintf (number, sizeof number, "%" G_GUINT64_FORMAT, position);
  return g_strjoin (PLACE_MARK, cursor, name, number, turn, NULL);
}

guint64
ags_acp_cursor_get_place (const char *cursor, const char *name, char **turn)
{
  g_auto (GStrv) fields = g_strsplit (cursor ?: "", PLACE_MARK, 4);

  if (g_strv_length (fields) < 3 || !g_str_equal (fields[1], name))
    return 0;

  *turn = g_strdup (fields[3]);
  return g_ascii_strtoull (fields[2], NULL, 10);
}

double
ags_acp_ledger_read_usage (AgsAcpLedger *self, JsonObject *update, double *reported)
{
  AgsUsage *usage = &self->usage;
  double cost =
      ags_json_is (update, "cost.currency", "USD") ? ags_json_double (update, "cost.amount", 0) : 0;
  /* An agent's sum may or may not take in what earlier processes spent. */
  double before = *reported == 0 && cost > usage->cost ? usage->cost : *reported;

  usage->context_used = MAX (0, ags_json_int (update, "used", usage->context_used));
  usage->context_size = MAX (0, ags_json_int (update, "size", usage->context_size));
  if (cost <= before)
    return 0;

  usage->cost += cost - before;
  *reported = cost;
  return cost - before;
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
ags_acp_ledger_set_tail (AgsAcpLedger *self, const char *id, guint32 key, gboolean is_running,
                         gint64 time)
{
  ags_set_string (&self->tail_id, id);
  self->tail_key = key;
  self->was_running = is_running;
  self->seen_at = MAX (self->seen_at, time);
}
