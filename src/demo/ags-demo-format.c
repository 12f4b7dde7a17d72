/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "demo/ags-demo-format.h"

#include <json-glib/json-glib.h>

char *
ags_demo_serialize (GVariant *value)
{
  g_autoptr (GVariant) owned = g_variant_ref_sink (value);

  return json_gvariant_serialize_data (owned, NULL);
}

void
ags_demo_write_event (AgsDemoWriter *self, const char *type, const char *format, ...)
{
  g_autoptr (GVariant) members = NULL;
  g_autofree char *json = NULL;
  GVariantDict event;
  va_list arguments;

  va_start (arguments, format);
  members = g_variant_ref_sink (g_variant_new_parsed_va (format, &arguments));
  va_end (arguments);

  g_variant_dict_init (&event, members);
  if (type != NULL)
    {
      g_variant_dict_insert (&event, "type", "s", type);
      g_string_append_printf (self->events, "event: %s\n", type);
    }
  json = ags_demo_serialize (g_variant_dict_end (&event));
  g_string_append_printf (self->events, "data: %s\n\n", json);
}
