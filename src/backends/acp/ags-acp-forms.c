/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/acp/ags-acp-forms.h"

#include <glib/gi18n.h>
#include <math.h>

#include "model/ags-records.h"
#include "net/ags-error.h"
#include "net/ags-json.h"

typedef struct
{
  const char *key;
  JsonObject *schema;
  /* Claude Code and Codex take an answer of the user's own in a field beside the question's. */
  const char *own_answer_key;
} Field;

static gboolean
is_for_own_answer (const char *key, JsonObject *schema, const Field *before)
{
  return ags_json_is (schema, "_meta.codex.questionId", before->key)
         || (g_str_has_prefix (key, before->key)
             && g_str_equal (key + strlen (before->key), "_custom"));
}

static GArray *
list_fields (JsonObject *request)
{
  JsonObject *properties = ags_json_object (request, "requestedSchema.properties");
  g_autoptr (GList) keys = properties != NULL ? json_object_get_members (properties) : NULL;
  GArray *fields = g_array_new (FALSE, FALSE, sizeof (Field));

  for (GList *l = keys; l != NULL; l = l->next)
    {
      Field field = { l->data, ags_json_as_object (json_object_get_member (properties, l->data)) };
      Field *before = fields->len > 0 ? &g_array_index (fields, Field, fields->len - 1) : NULL;

      if (before != NULL && is_for_own_answer (field.key, field.schema, before))
        before->own_answer_key = field.key;
      else
        g_array_append_val (fields, field);
    }

  return fields;
}

/* Of (label, description, value). */
static GVariant *
list_choices (const Field *field)
{
  JsonObject *schema = ags_json_object (field->schema, "items") ?: field->schema;
  JsonArray *titled = ags_json_array (schema, "oneOf") ?: ags_json_array (schema, "anyOf");
  JsonArray *plain = ags_json_array (schema, "enum");
  GVariantBuilder choices;

  g_variant_builder_init (&choices, G_VARIANT_TYPE ("a(sss)"));
  for (guint i = 0; i < ags_json_length (titled); i++)
    {
      JsonObject *choice = ags_json_object_at (titled, i);
      const char *value = ags_json_string (choice, "const") ?: "";

      g_variant_builder_add (&choices, "(sss)", ags_json_string (choice, "title") ?: value,
                             ags_json_string (choice, "description") ?: "", value);
    }
  for (guint i = 0; i < ags_json_length (plain); i++)
    {
      const char *value = ags_json_string_at (plain, i) ?: "";

      g_variant_builder_add (&choices, "(sss)", value, "", value);
    }
  if (ags_json_is (schema, "type", "boolean"))
    {
      g_variant_builder_add (&choices, "(sss)", _ ("Yes"), "", "true");
      g_variant_builder_add (&choices, "(sss)", _ ("No"), "", "false");
    }

  return g_variant_ref_sink (g_variant_builder_end (&choices));
}

/* Codex has a choice that only leads to the field beside it, and wants that with any such answer.
 */
static const char *
get_stand_in (const Field *field, GVariant *choices)
{
  const char *value = NULL;

  if (field->own_answer_key != NULL && ags_json_boolean (field->schema, "_meta.codex.isOther")
      && g_variant_n_children (choices) > 0)
    g_variant_get_child (choices, g_variant_n_children (choices) - 1, "(&s&s&s)", NULL, NULL,
                         &value);
  return value;
}

static void
add_question (GVariantBuilder *questions, const Field *field, const char *message)
{
  g_autoptr (GVariant) choices = list_choices (field);
  gsize n_choices = g_variant_n_children (choices) - (get_stand_in (field, choices) != NULL);
  gboolean is_codex = ags_json_has (field->schema, "_meta.codex");
  const char *header = ags_json_string (field->schema, is_codex ? "description" : "title");
  const char *text = ags_json_string (field->schema, is_codex ? "title" : "description");
  g_autofree char *whole = NULL;
  GVariantBuilder labels;

  g_variant_builder_init (&labels, G_VARIANT_TYPE ("a(ss)"));
  for (gsize i = 0; i < n_choices; i++)
    {
      const char *label, *description;

      g_variant_get_child (choices, i, "(&s&s&s)", &label, &description, NULL);
      g_variant_builder_add (&labels, "(ss)", label, description);
    }

  /* The form's own words are of no use beside a whole question of those two. */
  if (message != NULL && text != NULL && field->own_answer_key == NULL && !is_codex)
    text = whole = g_strjoin ("\n", message, text, NULL);
  g_variant_builder_add (questions, "(ssbba(ss))", header ?: "", text ?: message ?: header ?: field->key, ags_json_is (field->schema, "type", "array"), field->own_answer_key != NULL || n_choices == 0, &labels);
}

GVariant *
ags_acp_form_read (JsonObject *request)
{
  g_autoptr (GArray) fields = list_fields (request);
  const char *message = ags_json_string (request, "message");
  GVariantBuilder questions;

  g_variant_builder_init (&questions, AGS_QUESTIONS_TYPE);
  for (guint i = 0; i < fields->len; i++)
    add_question (&questions, &g_array_index (fields, Field, i), i == 0 ? message : NULL);
  /* It only wants to know whether to go on. */
  if (fields->len == 0)
    g_variant_builder_add_parsed (&questions, "('', %s, false, false, [(%s, '')])", message ?: "",
                                  _ ("Yes"));

  return g_variant_builder_end (&questions);
}

static const char *
find_value (GVariant *choices, const char *wanted)
{
  for (gsize i = 0; i < g_variant_n_children (choices); i++)
    {
      const char *label, *value;

      g_variant_get_child (choices, i, "(&s&s&s)", &label, NULL, &value);
      if (g_str_equal (label, wanted))
        return value;
    }

  return NULL;
}

static gboolean
set_value (JsonObject *content, const Field *field, const char *text, GError **error)
{
  gboolean is_integer = ags_json_is (field->schema, "type", "integer");
  gint64 integer;
  char *end;

  if (ags_json_is (field->schema, "type", "array"))
    {
      if (!json_object_has_member (content, field->key))
        json_object_set_array_member (content, field->key, json_array_new ());
      json_array_add_string_element (json_object_get_array_member (content, field->key), text);
    }
  else if (ags_json_is (field->schema, "type", "boolean"))
    json_object_set_boolean_member (content, field->key, g_str_equal (text, "true"));
  else if (!is_integer && !ags_json_is (field->schema, "type", "number"))
    json_object_set_string_member (content, field->key, text);
  else if (g_ascii_string_to_signed (text, 10, G_MININT64, G_MAXINT64, &integer, NULL))
    json_object_set_int_member (content, field->key, integer);
  else if (!is_integer && isfinite (g_strtod (text, &end)) && end > text && *end == '\0')
    json_object_set_double_member (content, field->key, g_strtod (text, NULL));
  else
    {
      g_set_error (error, AGS_ERROR, AGS_ERROR_REFUSED,
                   is_integer ? _ ("“%s” is not a whole number.") : _ ("“%s” is not a number."),
                   text);
      return FALSE;
    }

  return TRUE;
}

static gboolean
fill_field (JsonObject *content, const Field *field, GStrv labels, GError **error)
{
  g_autoptr (GVariant) choices = list_choices (field);

  for (GStrv label = labels; *label != NULL; label++)
    {
      const char *value = find_value (choices, *label);

      if (value == NULL && field->own_answer_key != NULL)
        {
          json_object_set_string_member (content, field->own_answer_key, *label);
          value = get_stand_in (field, choices);
        }
      else if (value == NULL)
        value = g_strstrip (*label);

      if (value != NULL && !set_value (content, field, value, error))
        return FALSE;
    }

  return TRUE;
}

JsonObject *
ags_acp_form_answer (JsonObject *request, GVariant *answers, GError **error)
{
  g_autoptr (GArray) fields = list_fields (request);
  g_autoptr (JsonObject) result = json_object_new ();

  ags_json_set_string (result, "action", answers != NULL ? "accept" : "decline");
  if (answers != NULL)
    json_object_set_object_member (result, "content", json_object_new ());

  for (guint i = 0; answers != NULL && i < MIN (fields->len, g_variant_n_children (answers)); i++)
    {
      g_auto (GStrv) labels = NULL;

      g_variant_get_child (answers, i, "^as", &labels);
      if (!fill_field (ags_json_object (result, "content"), &g_array_index (fields, Field, i),
                       labels, error))
        return NULL;
    }

  return g_steal_pointer (&result);
}
