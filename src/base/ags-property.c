/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "base/ags-property.h"

typedef struct
{
  GParamSpec *pspec;
  AgsAccessors access;
} Property;

#define VALUES_KEY g_quark_from_static_string ("ags-property-values")

static GQuark properties_key;

/* A property's id is one more than its index. */
static GArray *
get_properties (GType type)
{
  return g_type_get_qdata (type, properties_key);
}

#define READ(Type)                                                                                 \
  (property->access.getter != NULL ? ((Type (*) (gpointer)) property->access.getter) (object)      \
                                   : G_STRUCT_MEMBER (Type, object, property->access.offset))

static AgsPropertyValue
read_value (const Property *property, gpointer object)
{
  AgsPropertyValue value = { 0 };
  GType type = property->pspec->value_type;

  if (!(property->pspec->flags & G_PARAM_READABLE))
    return value;

  if (type == G_TYPE_BOOLEAN)
    value.number = READ (gboolean) != FALSE;
  else if (type == G_TYPE_UINT)
    value.number = READ (guint);
  else if (type == G_TYPE_INT64)
    value.number = READ (gint64);
  else if (type == G_TYPE_DOUBLE)
    value.real = READ (double);
  else
    value.pointer = READ (gpointer);
  return value;
}

static void
get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  AgsPropertyValue read =
      read_value (&g_array_index (get_properties (pspec->owner_type), Property, id - 1), object);

  if (G_VALUE_HOLDS_BOOLEAN (value))
    g_value_set_boolean (value, read.number != 0);
  else if (G_VALUE_HOLDS_UINT (value))
    g_value_set_uint (value, read.number);
  else if (G_VALUE_HOLDS_INT64 (value))
    g_value_set_int64 (value, read.number);
  else if (G_VALUE_HOLDS_DOUBLE (value))
    g_value_set_double (value, read.real);
  else if (G_VALUE_HOLDS_STRING (value))
    g_value_set_string (value, read.pointer);
  else if (G_VALUE_HOLDS_VARIANT (value))
    g_value_set_variant (value, read.pointer);
  else if (G_VALUE_HOLDS_POINTER (value))
    g_value_set_pointer (value, read.pointer);
  else
    g_value_set_object (value, read.pointer);
}

static void
set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  GCallback set =
      g_array_index (get_properties (pspec->owner_type), Property, id - 1).access.setter;

  if (G_VALUE_HOLDS_BOOLEAN (value))
    ((void (*) (gpointer, gboolean)) set) (object, g_value_get_boolean (value));
  else
    ((void (*) (gpointer, gpointer)) set) (object, g_value_peek_pointer (value));
}

static GParamSpec *
new_pspec (const char *name, GType type, GParamFlags flags)
{
  switch (type)
    {
    case G_TYPE_BOOLEAN:
      return g_param_spec_boolean (name, NULL, NULL, FALSE, flags);
    case G_TYPE_UINT:
      return g_param_spec_uint (name, NULL, NULL, 0, G_MAXUINT, 0, flags);
    case G_TYPE_INT64:
      return g_param_spec_int64 (name, NULL, NULL, G_MININT64, G_MAXINT64, 0, flags);
    case G_TYPE_DOUBLE:
      return g_param_spec_double (name, NULL, NULL, -G_MAXDOUBLE, G_MAXDOUBLE, 0, flags);
    case G_TYPE_STRING:
      return g_param_spec_string (name, NULL, NULL, NULL, flags);
    case G_TYPE_VARIANT:
      return g_param_spec_variant (name, NULL, NULL, G_VARIANT_TYPE_ANY, NULL, flags);
    case G_TYPE_POINTER:
      return g_param_spec_pointer (name, NULL, NULL, flags);
    default:
      return g_param_spec_object (name, NULL, NULL, type, flags);
    }
}

void
ags_property_install (gpointer klass, const char *name, GType type, const AgsAccessors *access)
{
  GParamFlags flags = G_PARAM_STATIC_STRINGS
                      | (access->getter != NULL || access->offset != 0 ? G_PARAM_READABLE : 0)
                      | (access->setter != NULL ? G_PARAM_WRITABLE | G_PARAM_EXPLICIT_NOTIFY : 0);
  Property property = { new_pspec (name, type, flags), *access };
  GArray *properties;

  properties_key = g_quark_from_static_string ("ags-properties");
  properties =
      get_properties (G_TYPE_FROM_CLASS (klass)) ?: g_array_new (FALSE, FALSE, sizeof (Property));
  g_type_set_qdata (G_TYPE_FROM_CLASS (klass), properties_key, properties);
  g_array_append_val (properties, property);
  G_OBJECT_CLASS (klass)->get_property = get_property;
  G_OBJECT_CLASS (klass)->set_property = set_property;
  g_object_class_install_property (klass, properties->len, property.pspec);
}

void
ags_notify_changes (gpointer object)
{
  GArray *properties = get_properties (G_OBJECT_TYPE (object));
  GArray *values = g_object_get_qdata (object, VALUES_KEY);

  if (values == NULL)
    {
      values = g_array_set_size (g_array_new (FALSE, TRUE, sizeof (GValue)), properties->len);
      g_array_set_clear_func (values, (GDestroyNotify) g_value_unset);
      g_object_set_qdata_full (object, VALUES_KEY, values, (GDestroyNotify) g_array_unref);
    }

  g_object_freeze_notify (object);
  for (guint i = 0; i < properties->len; i++)
    {
      const Property *property = &g_array_index (properties, Property, i);
      GValue *last = &g_array_index (values, GValue, i);
      GValue now = G_VALUE_INIT;

      if (!property->access.is_derived)
        continue;

      get_property (object, i + 1, g_value_init (&now, property->pspec->value_type),
                    property->pspec);
      if (!G_IS_VALUE (last) || g_param_values_cmp (property->pspec, last, &now) != 0)
        g_object_notify_by_pspec (object, property->pspec);
      g_value_unset (last);
      *last = now;
    }
  g_object_thaw_notify (object);
}

AgsPropertyValues
ags_property_values_read (gpointer object)
{
  AgsPropertyValues read = { object };

  for (GType type = G_OBJECT_TYPE (object); read.properties == NULL; type = g_type_parent (type))
    read.properties = get_properties (type);
  g_assert (read.properties->len <= AGS_MAX_PROPERTIES);

  for (guint i = 0; i < read.properties->len; i++)
    {
      const Property *property = &g_array_index (read.properties, Property, i);

      read.values[i] = read_value (property, object);
      if (property->pspec->value_type == G_TYPE_STRING)
        read.values[i].pointer = g_strdup (read.values[i].pointer);
    }

  return read;
}

void
ags_property_values_notify (AgsPropertyValues *before)
{
  g_autoptr (GObject) object = NULL;
  GParamSpec *changed[AGS_MAX_PROPERTIES];
  guint n_changed = 0;

  /* All are compared first, since a handler may make changes of its own. */
  for (guint i = 0; i < before->properties->len; i++)
    {
      const Property *property = &g_array_index (before->properties, Property, i);
      gboolean is_string = property->pspec->value_type == G_TYPE_STRING;
      AgsPropertyValue now = read_value (property, before->object);

      if (is_string ? g_strcmp0 (now.pointer, before->values[i].pointer) != 0
                    : now.number != before->values[i].number)
        changed[n_changed++] = property->pspec;
      if (is_string)
        g_free (before->values[i].pointer);
    }

  object = n_changed > 0 ? g_object_ref (before->object) : NULL;
  for (guint i = 0; i < n_changed; i++)
    g_object_notify_by_pspec (object, changed[i]);
}
