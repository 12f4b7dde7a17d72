/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/acp/ags-acp-memo.h"

#include "net/ags-json.h"

/* Entries may be added under the same version. */
#define VERSION 1
#define MAX_SIZE (16 * 1024 * 1024)
#define MAX_PACKED_SIZE ((gsize) 1024 * 1024)

/* Takes @given. */
static GBytes *
convert (gpointer given, GBytes *bytes)
{
  g_autoptr (GConverter) converter = given;
  g_autoptr (GInputStream) source = g_memory_input_stream_new_from_bytes (bytes);
  g_autoptr (GInputStream) converted = g_converter_input_stream_new (source, converter);
  g_autoptr (GByteArray) result = g_byte_array_new ();
  guint8 buffer[4096];
  gssize size;

  while ((size = g_input_stream_read (converted, buffer, sizeof buffer, NULL, NULL)) > 0
         && result->len < MAX_SIZE)
    g_byte_array_append (result, buffer, size);
  return size == 0 ? g_byte_array_free_to_bytes (g_steal_pointer (&result)) : NULL;
}

GVariantDict *
ags_acp_memo_new (void)
{
  GVariantDict *memo = g_variant_dict_new (NULL);

  g_variant_dict_insert (memo, "version", "u", VERSION);
  g_variant_dict_insert (memo, "time", "x", g_get_real_time () / 1000);
  return memo;
}

/* One goes before each prompt, and an agent’s commands are many. */
GBytes *
ags_acp_memo_pack (GVariantDict *memo)
{
  g_autoptr (GVariant) entries = g_variant_ref_sink (g_variant_dict_end (memo));
  g_autoptr (GBytes) plain = g_variant_get_data_as_bytes (entries);
  g_autoptr (GBytes) packed =
      convert (g_zlib_compressor_new (G_ZLIB_COMPRESSOR_FORMAT_ZLIB, -1), plain);

  return packed != NULL && g_bytes_get_size (packed) <= MAX_PACKED_SIZE
             ? g_steal_pointer (&packed)
             : g_bytes_new_static ("", 1);
}

GVariantDict *
ags_acp_memo_unpack (GBytes *bytes)
{
  g_autoptr (GBytes) plain =
      bytes != NULL ? convert (g_zlib_decompressor_new (G_ZLIB_COMPRESSOR_FORMAT_ZLIB), bytes)
                    : NULL;
  g_autoptr (GVariant) entries = NULL;
  guint version = 0;

  if (plain == NULL)
    return NULL;

  entries = g_variant_ref_sink (g_variant_new_from_bytes (G_VARIANT_TYPE_VARDICT, plain, FALSE));
  g_variant_lookup (entries, "version", "u", &version);
  return version == VERSION ? g_variant_dict_new (entries) : NULL;
}

void
ags_acp_memo_set_string (GVariantDict *memo, const char *key, const char *value)
{
  if (value != NULL)
    g_variant_dict_insert_value (memo, key, g_variant_new_bytestring (value));
}

char *
ags_acp_memo_dup_string (GVariantDict *memo, const char *key)
{
  char *value = NULL;

  g_variant_dict_lookup (memo, key, "^ay", &value);
  return value;
}

void
ags_acp_memo_set_object (GVariantDict *memo, const char *key, JsonObject *value)
{
  g_autofree char *text = ags_json_object_to_string (value, FALSE);

  ags_acp_memo_set_string (memo, key, text);
}

JsonObject *
ags_acp_memo_dup_object (GVariantDict *memo, const char *key)
{
  g_autofree char *text = ags_acp_memo_dup_string (memo, key);

  return text != NULL ? ags_json_parse_object (text, -1, NULL) : NULL;
}

gint64
ags_acp_memo_get_time (GVariantDict *memo)
{
  gint64 time = 0;

  g_variant_dict_lookup (memo, "time", "x", &time);
  return time;
}
