/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "model/ags-conceal.h"

#define MIN_SECRET_BYTES 6

static gboolean
is_value_of_variable (const char *text, const char *at, gsize length)
{
  return at > text && at[-1] == '=' && (at[length] == '\0' || g_ascii_isspace (at[length]));
}

void
ags_conceal_text (const char *text, const char *const *secrets)
{
  for (; text != NULL && secrets != NULL && *secrets != NULL; secrets++)
    {
      gsize length = strlen (*secrets);

      /* Masking part of a character would leave the text invalid. */
      if (length == 0 || !g_utf8_validate (*secrets, length, NULL))
        continue;

      for (char *at = (char *) text; (at = strstr (at, *secrets)) != NULL; at += length)
        if (length >= MIN_SECRET_BYTES || is_value_of_variable (text, at, length))
          memset (at, '*', length);
    }
}

GVariant *
ags_conceal_variant (GVariant *value, const char *const *secrets)
{
  GVariantBuilder builder;

  if (g_variant_is_of_type (value, G_VARIANT_TYPE_STRING))
    {
      char *text = g_variant_dup_string (value, NULL);

      ags_conceal_text (text, secrets);
      return g_variant_ref_sink (g_variant_new_take_string (text));
    }
  if (!g_variant_is_container (value))
    return g_variant_ref (value);

  g_variant_builder_init (&builder, g_variant_get_type (value));
  for (gsize i = 0; i < g_variant_n_children (value); i++)
    {
      g_autoptr (GVariant) child = g_variant_get_child_value (value, i);
      g_autoptr (GVariant) concealed = ags_conceal_variant (child, secrets);

      g_variant_builder_add_value (&builder, concealed);
    }

  return g_variant_ref_sink (g_variant_builder_end (&builder));
}
