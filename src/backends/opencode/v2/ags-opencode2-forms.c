/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/v2/ags-opencode2-forms.h"

#include "model/ags-records.h"
#include "net/ags-error.h"
#include "net/ags-json.h"

#include <glib/gi18n.h>
#include <math.h>

static void
add_question (GVariantBuilder *questions, JsonObject *form, JsonObject *field)
{
  JsonArray *options = ags_json_array (field, "options");
  const char *title = ags_json_string (field, "title"),
             *description = ags_json_string (field, "description");
  gboolean is_link = ags_json_is (field, "type", "external"),
           is_boolean = ags_json_is (field, "type", "boolean");
  g_autofree char *text = g_strjoin ("\n", description ?: title ?: ags_json_string (field, "key") ?: "", is_link ? ags_json_string (field, "url") : NULL, NULL);
  GVariantBuilder labels;

  g_variant_builder_init (&labels, G_VARIANT_TYPE ("a(ss)"));
  if (is_link || is_boolean)
    g_variant_builder_add (&labels, "(ss)", is_link ? _ ("Done") : _ ("Yes"), "");
  if (is_boolean)
    g_variant_builder_add (&labels, "(ss)", _ ("No"), "");

  for (guint i = 0; i < ags_json_length (options); i++)
    {
      JsonObject *option = ags_json_object_at (options, i);

      if (ags_json_string (option, "label") != NULL)
        g_variant_builder_add (&labels, "(ss)", ags_json_string (option, "label"),
                               ags_json_string (option, "description") ?: "");
    }

  g_variant_builder_add (
      questions, "(ssbba(ss))",
      (description != NULL ? title : ags_json_string (form, "title")) ?: "", text,
      ags_json_is (field, "type", "multiselect"),
      options != NULL ? ags_json_boolean (field, "custom") : !is_link && !is_boolean, &labels);
}

static const char *
find_value (JsonObject *field, const char *label)
{
  return ags_json_string (ags_json_find (ags_json_array (field, "options"), "label", label),
                          "value")
             ?: label;
}

static JsonNode *
read_number (const char *text, GError **error)
{
  char *end;
  double number = g_strtod (text, &end);

  if (end != text && end[strspn (end, " ")] == '\0' && isfinite (number))
    return json_node_init_double (json_node_alloc (), number);

  g_set_error (error, AGS_ERROR, AGS_ERROR_REFUSED, _ ("“%s” is not a number."), text);
  return NULL;
}

static JsonNode *
read_answer (JsonObject *field, const char *const *labels, GError **error)
{
  g_autoptr (JsonArray) values = json_array_new ();

  if (ags_json_is (field, "type", "boolean") || ags_json_is (field, "type", "external"))
    return json_node_init_boolean (json_node_alloc (), !g_str_equal (*labels, _ ("No")));
  if (ags_json_is (field, "type", "number") || ags_json_is (field, "type", "integer"))
    return read_number (*labels, error);
  if (!ags_json_is (field, "type", "multiselect"))
    return json_node_init_string (json_node_alloc (), find_value (field, *labels));

  for (; *labels != NULL; labels++)
    json_array_add_string_element (values, find_value (field, *labels));
  return json_node_init_array (json_node_alloc (), values);
}

static gboolean
holds (JsonNode *given, JsonNode *value)
{
  JsonArray *several = ags_json_as_array (given);

  for (guint i = 0; i < ags_json_length (several); i++)
    if (json_node_equal (json_array_get_element (several, i), value))
      return TRUE;

  return json_node_equal (given, value);
}

/* All fields are shown at once, so one may turn out not to apply. */
static gboolean
applies (JsonObject *field, JsonObject *answer)
{
  JsonArray *conditions = ags_json_array (field, "when");

  for (guint i = 0; i < ags_json_length (conditions); i++)
    {
      JsonObject *condition = ags_json_object_at (conditions, i);
      JsonNode *given = json_object_get_member (answer, ags_json_string (condition, "key") ?: "");
      JsonNode *value = ags_json_node (condition, "value");

      if (given == NULL || value == NULL
          || holds (given, value) != ags_json_is (condition, "op", "eq"))
        return FALSE;
    }

  return TRUE;
}

GVariant *
ags_opencode2_form_read (JsonObject *form)
{
  JsonArray *fields = ags_json_array (form, "fields");
  GVariantBuilder questions;

  g_variant_builder_init (&questions, AGS_QUESTIONS_TYPE);
  for (guint i = 0; i < ags_json_length (fields); i++)
    if (!ags_json_boolean (ags_json_object_at (fields, i), "hidden"))
      add_question (&questions, form, ags_json_object_at (fields, i));

  return g_variant_builder_end (&questions);
}

JsonObject *
ags_opencode2_form_fill_in (JsonObject *form, GVariant *answers, GError **error)
{
  JsonArray *fields = ags_json_array (form, "fields");
  g_autoptr (JsonObject) body = json_object_new ();
  JsonObject *answer = json_object_new ();
  gsize n_read = 0;

  json_object_set_object_member (body, "answer", answer);
  for (guint i = 0; i < ags_json_length (fields); i++)
    {
      JsonObject *field = ags_json_object_at (fields, i);
      g_autofree const char **labels = NULL;
      JsonNode *value = NULL;

      if (!ags_json_boolean (field, "hidden") && n_read < g_variant_n_children (answers))
        g_variant_get_child (answers, n_read++, "^a&s", &labels);
      if (!applies (field, answer))
        continue;

      if (labels != NULL && *labels != NULL)
        value = read_answer (field, labels, error);
      else if (ags_json_has (field, "default"))
        value = json_object_dup_member (field, "default");

      if (*error != NULL)
        return NULL;
      if (value != NULL)
        json_object_set_member (answer, ags_json_string (field, "key") ?: "", value);
    }

  return g_steal_pointer (&body);
}
