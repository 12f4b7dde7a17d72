/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/ags-questions.h"

#include "model/ags-records.h"
#include "net/ags-json.h"

GVariant *
ags_read_questions (JsonArray *questions, const char *own_answer_key)
{
  GVariantBuilder builder;

  g_variant_builder_init (&builder, AGS_QUESTIONS_TYPE);
  for (guint i = 0; i < ags_json_length (questions); i++)
    {
      JsonObject *question = ags_json_object_at (questions, i);
      JsonArray *options = ags_json_array (question, "options");
      gboolean takes_text = own_answer_key == NULL || !ags_json_has (question, own_answer_key)
                            || ags_json_boolean (question, own_answer_key);
      GVariantBuilder labels;

      g_variant_builder_init (&labels, G_VARIANT_TYPE ("a(ss)"));
      for (guint j = 0; j < ags_json_length (options); j++)
        g_variant_builder_add (
            &labels, "(ss)", ags_json_string (ags_json_object_at (options, j), "label") ?: "",
            ags_json_string (ags_json_object_at (options, j), "description") ?: "");

      g_variant_builder_add (&builder, "(ssbba(ss))", ags_json_string (question, "header") ?: "",
                             ags_json_string (question, "question") ?: "",
                             ags_json_boolean (question, "multiSelect"), takes_text, &labels);
    }

  return g_variant_builder_end (&builder);
}
