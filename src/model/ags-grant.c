/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "model/ags-grant.h"

#include "base/ags-util.h"

GVariant *
ags_grant_new (const AgsPartRecord *request)
{
  gboolean goes_by_title = request->tool == AGS_TOOL_EDIT || request->tool == AGS_TOOL_READ
                           || request->tool == AGS_TOOL_FETCH;
  const char *subject = goes_by_title ? request->title : request->input ?: request->title;

  /* A title that was cut short could stand for more than one thing. */
  if (subject == request->title && g_str_has_suffix (subject ?: "", "…"))
    return NULL;

  /* What a sub-agent goes on to do is not on the card. */
  if (request->kind != AGS_PART_APPROVAL || request->tool == AGS_TOOL_AGENT
      || ags_is_empty (subject)
      || ags_find_choice (request->details, AGS_CHOICE_ALLOW_ALWAYS) == NULL
      || ags_find_choice (request->details, AGS_CHOICE_ALLOW_ONCE) == NULL)
    return NULL;

  return g_variant_ref_sink (g_variant_new ("(usss)", request->tool,
                                            request->tool == AGS_TOOL_EDIT ? "" : request->name ?: "",
                                            subject, request->folder ?: ""));
}

gboolean
ags_grants_contain (GVariant *grants, GVariant *grant)
{
  for (gsize i = 0; grants != NULL && i < g_variant_n_children (grants); i++)
    {
      g_autoptr (GVariant) other = g_variant_get_child_value (grants, i);

      if (g_variant_equal (other, grant))
        return TRUE;
    }

  return FALSE;
}

GVariant *
ags_grants_change (GVariant *grants, GVariant *grant, gboolean is_granted)
{
  GVariantBuilder builder;

  g_variant_builder_init (&builder, AGS_GRANTS_TYPE);
  for (gsize i = 0; grants != NULL && i < g_variant_n_children (grants); i++)
    {
      g_autoptr (GVariant) other = g_variant_get_child_value (grants, i);

      if (!g_variant_equal (other, grant))
        g_variant_builder_add_value (&builder, other);
    }
  if (is_granted)
    g_variant_builder_add_value (&builder, grant);

  return g_variant_ref_sink (g_variant_builder_end (&builder));
}
