/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/ags-opencode-choices.h"

#include "model/ags-records.h"

#include <glib/gi18n.h>

/* From the one that asks most. Some are only told, of rules that others have made. */
static const struct
{
  AgsOpencodeAsking asking;
  gboolean is_offered;
  const char *value;
  const char *label;
} askings[] = {
  { AGS_OPENCODE_ASK_ALWAYS, TRUE, AGS_OPENCODE_STRICT_ASKING, N_ ("Ask Before Acting") },
  { AGS_OPENCODE_ASK_COMMANDS | AGS_OPENCODE_ASK_EDITS, FALSE, "commands-and-edits",
    N_ ("Ask Before Commands and Edits") },
  { AGS_OPENCODE_ASK_EDITS, FALSE, "edits", N_ ("Ask Before Edits") },
  { AGS_OPENCODE_ASK_COMMANDS, TRUE, "commands", N_ ("Ask Before Commands") },
  { AGS_OPENCODE_ASK_NEVER, TRUE, "never", N_ ("Act Without Asking") },
};

/* Agents and variants have only names, such as "build" and "high". */
void
ags_opencode_add_named_choice (GVariantBuilder *choices, const char *name)
{
  g_autofree char *label = g_strdup (name);

  label[0] = g_ascii_toupper (label[0]);
  g_variant_builder_add (choices, "(ss)", name, label);
}

char *
ags_opencode_name_model (const char *provider_id, const char *model_id)
{
  return g_strconcat (provider_id ?: "", "/", model_id, NULL);
}

AgsOpencodeAsking
ags_opencode_choose_asking (GVariant *chosen, AgsOpencodeAsking present)
{
  const char *value = ags_get_chosen (chosen, AGS_OPTION_ASKING);

  for (guint i = 0; i < G_N_ELEMENTS (askings); i++)
    if (g_strcmp0 (value, askings[i].value) == 0)
      return askings[i].asking;

  return value != NULL ? AGS_OPENCODE_ASK_ALWAYS : present;
}

void
ags_opencode_add_model_choice (GVariantBuilder *choices, const char *value, const char *name,
                               const char *provider)
{
  /* Translators: a model, and its provider */
  g_autofree char *full_name = g_strdup_printf (C_ ("model", "%s (%s)"), name, provider ?: "");

  g_variant_builder_add (choices, "(ss)", value, provider != NULL ? full_name : name);
}

void
ags_opencode_add_variants (GVariantBuilder *options, GList *names, const char *present)
{
  const char *value = AGS_OPENCODE_NO_VARIANT;
  GVariantBuilder choices;

  if (names == NULL)
    return;

  g_variant_builder_init (&choices, AGS_OPENCODE_CHOICES_TYPE);
  g_variant_builder_add (&choices, "(ss)", AGS_OPENCODE_NO_VARIANT, C_ ("effort", "Default"));
  for (GList *name = names; name != NULL; name = name->next)
    {
      if (!g_str_equal (name->data, AGS_OPENCODE_NO_VARIANT))
        ags_opencode_add_named_choice (&choices, name->data);
      if (g_strcmp0 (name->data, present) == 0)
        value = present;
    }

  /* Translators: how hard a model thinks */
  g_variant_builder_add (options, "(sssa(ss))", AGS_OPENCODE_OPTION_VARIANT, _ ("Effort"), value,
                         &choices);
}

void
ags_opencode_add_askings (GVariantBuilder *options, AgsOpencodeAsking present,
                          const char *strict_label, const char *commands_label)
{
  const char *value = "never";
  GVariantBuilder choices;

  g_variant_builder_init (&choices, AGS_OPENCODE_CHOICES_TYPE);
  for (guint i = 0; i < G_N_ELEMENTS (askings); i++)
    {
      const char *label = askings[i].asking == AGS_OPENCODE_ASK_ALWAYS     ? strict_label
                          : askings[i].asking == AGS_OPENCODE_ASK_COMMANDS ? commands_label
                                                                           : NULL;

      if (askings[i].asking == present)
        value = askings[i].value;
      if (askings[i].is_offered || askings[i].asking == present)
        g_variant_builder_add (&choices, "(ss)", askings[i].value, label ?: _ (askings[i].label));
    }

  g_variant_builder_add (options, "(sssa(ss))", AGS_OPTION_ASKING, _ ("Approvals"), value,
                         &choices);
}
