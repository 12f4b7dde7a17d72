/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "net/ags-json.h"

#include <math.h>
#include <string.h>

static gboolean
holds (JsonNode *node, GType type)
{
  return node != NULL && json_node_get_value_type (node) == type;
}

static JsonNode *
node_at (JsonArray *array, guint index)
{
  return index < ags_json_length (array) ? json_array_get_element (array, index) : NULL;
}

/* NAN if @node holds no number. */
static double
to_double (JsonNode *node)
{
  const char *text = ags_json_as_string (node);
  char *end = NULL;
  double value;

  if (holds (node, G_TYPE_DOUBLE) || holds (node, G_TYPE_INT64))
    return json_node_get_double (node);

  if (text == NULL || text[strspn (text, "0123456789+-.eE")] != '\0')
    return NAN;

  value = g_ascii_strtod (text, &end);
  return end != text && *end == '\0' ? value : NAN;
}

/* The object that holds the last member of @path, which is left pointing at that member's name. */
static JsonObject *
ensure_parent (JsonObject *object, const char **path)
{
  const char *dot;

  while ((dot = strchr (*path, '.')) != NULL)
    {
      g_autofree char *name = g_strndup (*path, dot - *path);

      if (ags_json_object (object, name) == NULL)
        json_object_set_object_member (object, name, json_object_new ());

      object = ags_json_object (object, name);
      *path = dot + 1;
    }

  return object;
}

JsonNode *
ags_json_node (JsonObject *object, const char *path)
{
  while (object != NULL && path != NULL)
    {
      JsonNode *node = json_object_get_member (object, path);
      const char *dot = strchr (path, '.');
      g_autofree char *name = NULL;

      if (node != NULL || dot == NULL)
        return node;

      name = g_strndup (path, dot - path);
      object = ags_json_as_object (json_object_get_member (object, name));
      path = dot + 1;
    }

  return NULL;
}

gboolean
ags_json_has (JsonObject *object, const char *path)
{
  JsonNode *node = ags_json_node (object, path);

  return node != NULL && !JSON_NODE_HOLDS_NULL (node);
}

const char *
ags_json_string (JsonObject *object, const char *path)
{
  return ags_json_as_string (ags_json_node (object, path));
}

gboolean
ags_json_is (JsonObject *object, const char *path, const char *value)
{
  return value != NULL && g_strcmp0 (ags_json_string (object, path), value) == 0;
}

gint64
ags_json_int (JsonObject *object, const char *path, gint64 fallback)
{
  JsonNode *node = ags_json_node (object, path);
  const char *text = ags_json_as_string (node);
  gint64 integer;
  double real;

  if (holds (node, G_TYPE_INT64))
    return json_node_get_int (node);

  if (text != NULL && g_ascii_string_to_signed (text, 10, G_MININT64, G_MAXINT64, &integer, NULL))
    return integer;

  real = to_double (node);
  return real > (double) G_MININT64 && real < (double) G_MAXINT64 ? (gint64) real : fallback;
}

double
ags_json_double (JsonObject *object, const char *path, double fallback)
{
  double value = to_double (ags_json_node (object, path));

  return isfinite (value) ? value : fallback;
}

gint64
ags_json_date (JsonObject *object, const char *path)
{
  const char *text = ags_json_string (object, path);
  g_autoptr (GDateTime) date = text != NULL ? g_date_time_new_from_iso8601 (text, NULL) : NULL;

  if (date == NULL)
    return 0;

  return g_date_time_to_unix (date) * 1000 + g_date_time_get_microsecond (date) / 1000;
}

gboolean
ags_json_boolean (JsonObject *object, const char *path)
{
  JsonNode *node = ags_json_node (object, path);

  return holds (node, G_TYPE_BOOLEAN) && json_node_get_boolean (node);
}

JsonObject *
ags_json_object (JsonObject *object, const char *path)
{
  return ags_json_as_object (ags_json_node (object, path));
}

JsonArray *
ags_json_array (JsonObject *object, const char *path)
{
  return ags_json_as_array (ags_json_node (object, path));
}

guint
ags_json_length (JsonArray *array)
{
  return array != NULL ? json_array_get_length (array) : 0;
}

JsonObject *
ags_json_object_at (JsonArray *array, guint index)
{
  return ags_json_as_object (node_at (array, index));
}

const char *
ags_json_string_at (JsonArray *array, guint index)
{
  return ags_json_as_string (node_at (array, index));
}

const char *
ags_json_as_string (JsonNode *node)
{
  return holds (node, G_TYPE_STRING) ? json_node_get_string (node) : NULL;
}

JsonObject *
ags_json_as_object (JsonNode *node)
{
  return holds (node, JSON_TYPE_OBJECT) ? json_node_get_object (node) : NULL;
}

JsonArray *
ags_json_as_array (JsonNode *node)
{
  return holds (node, JSON_TYPE_ARRAY) ? json_node_get_array (node) : NULL;
}

void
ags_json_set_string (JsonObject *object, const char *path, const char *value)
{
  g_autofree char *valid = NULL;

  if (value == NULL)
    return;

  valid = g_utf8_make_valid (value, -1);
  object = ensure_parent (object, &path);
  json_object_set_string_member (object, path, valid);
}

void
ags_json_set_int (JsonObject *object, const char *path, gint64 value)
{
  object = ensure_parent (object, &path);
  json_object_set_int_member (object, path, value);
}

void
ags_json_set_boolean (JsonObject *object, const char *path, gboolean value)
{
  object = ensure_parent (object, &path);
  json_object_set_boolean_member (object, path, value);
}

JsonArray *
ags_json_ensure_array (JsonObject *object, const char *path)
{
  object = ensure_parent (object, &path);
  if (ags_json_array (object, path) == NULL)
    json_object_set_array_member (object, path, json_array_new ());

  return ags_json_array (object, path);
}

JsonObject *
ags_json_append_object (JsonObject *object, const char *path)
{
  JsonObject *element = json_object_new ();

  json_array_add_object_element (ags_json_ensure_array (object, path), element);
  return element;
}

char *
ags_json_to_string (JsonNode *node, gboolean pretty)
{
  g_autofree char *text = NULL;
  g_auto (GStrv) pieces = NULL;

  if (node == NULL)
    return NULL;

  text = json_to_string (node, pretty);
  if (strchr (text, '\x1f') == NULL)
    return g_steal_pointer (&text);

  /* The one control character that json-glib 1.6 leaves unescaped. */
  pieces = g_strsplit (text, "\x1f", -1);
  return g_strjoinv ("\\u001f", pieces);
}

char *
ags_json_object_to_string (JsonObject *object, gboolean pretty)
{
  g_autoptr (JsonNode) node = NULL;

  if (object == NULL)
    return NULL;

  node = json_node_init_object (json_node_alloc (), object);
  return ags_json_to_string (node, pretty);
}

JsonObject *
ags_json_find (JsonArray *array, const char *key, const char *value)
{
  for (guint i = 0; value != NULL && i < ags_json_length (array); i++)
    if (ags_json_is (ags_json_object_at (array, i), key, value))
      return ags_json_object_at (array, i);

  return NULL;
}
