/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "base/ags-property.h"

typedef struct
{
  GParamSpec *pspec;
  GCallback get;
  GCallback set;
  gboolean is_derived;
} Property;

#define PROPERTIES_KEY g_quark_from_static_string ("ags-properties")
#define VALUES_KEY g_quark_from_static_string ("ags-property-values")

/* A property's id is one more than its index. */
static GArray *
get_properties (GType type)
{
  return g_type_get_qdata (type, PROPERTIES_KEY);
}

static void
get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  GCallback get = g_array_index (get_properties (pspec->owner_type), Property, id - 1).get;

  if (G_VALUE_HOLDS_BOOLEAN (value))
    g_value_set_boolean (value, ((gboolean (*) (gpointer)) get) (object));
  else if (G_VALUE_HOLDS_UINT (value))
    g_value_set_uint (value, ((guint (*) (gpointer)) get) (object));
  else if (G_VALUE_HOLDS_STRING (value))
    g_value_set_string (value, ((gpointer (*) (gpointer)) get) (object));
  else if (G_VALUE_HOLDS_VARIANT (value))
    g_value_set_variant (value, ((gpointer (*) (gpointer)) get) (object));
  else if (G_VALUE_HOLDS_POINTER (value))
    g_value_set_pointer (value, ((gpointer (*) (gpointer)) get) (object));
  else
    g_value_set_object (value, ((gpointer (*) (gpointer)) get) (object));
}

static void
set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  GCallback set = g_array_index (get_properties (pspec->owner_type), Property, id - 1).set;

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
ags_property_install (gpointer klass, const char *name, GType type, GCallback get, GCallback set,
                      gboolean is_derived)
{
  GParamFlags access = get != NULL ? G_PARAM_READABLE : G_PARAM_WRITABLE;
  Property property = { new_pspec (name, type, access | G_PARAM_STATIC_STRINGS), get, set,
                        is_derived };
  GArray *properties =
      get_properties (G_TYPE_FROM_CLASS (klass)) ?: g_array_new (FALSE, FALSE, sizeof (Property));

  g_type_set_qdata (G_TYPE_FROM_CLASS (klass), PROPERTIES_KEY, properties);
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

      if (!property->is_derived)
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
