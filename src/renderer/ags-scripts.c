/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include <gio/gio.h>
#include <pango/pango.h>

#include "renderer/ags-fonts.h"
#include "renderer/ags-scripts.h"

static char *
read_script (const char *name)
{
  g_autofree char *path = g_strconcat ("/renderer/", name, NULL);
  g_autoptr (GBytes) bytes = g_resources_lookup_data (path, 0, NULL);

  /* A resource ends with a nul. */
  return bytes != NULL ? g_strdup (g_bytes_get_data (bytes, NULL)) : NULL;
}

/* As #rrggbb, or NULL. */
static char *
parse_color (const char *text)
{
  PangoColor color;

  if (text == NULL || !pango_color_parse_with_alpha (&color, &(guint16){ 0 }, text))
    return NULL;

  return g_strdup_printf ("#%02x%02x%02x", color.red >> 8, color.green >> 8, color.blue >> 8);
}

static void
define (JSCContext *context, const char *name, JSCValue *function)
{
  jsc_context_set_value (context, name, function);
  g_object_unref (function);
}

JSCContext *
ags_scripts_new (void)
{
  g_autofree char *script = read_script ("main.js");
  JSCContext *context = jsc_context_new ();

  define (context, "readScript",
          jsc_value_new_function (context, NULL, G_CALLBACK (read_script), NULL, NULL,
                                  G_TYPE_STRING, 1, G_TYPE_STRING));
  define (context, "parseColor",
          jsc_value_new_function (context, NULL, G_CALLBACK (parse_color), NULL, NULL,
                                  G_TYPE_STRING, 1, G_TYPE_STRING));
  define (context, "measureText",
          jsc_value_new_function (context, NULL, G_CALLBACK (ags_fonts_measure), NULL, NULL,
                                  G_TYPE_DOUBLE, 3, G_TYPE_STRING, G_TYPE_STRING, G_TYPE_INT));
  g_object_unref (jsc_context_evaluate (context, script, -1));

  return context;
}

static float
get_number (JSCValue *object, const char *name)
{
  g_autoptr (JSCValue) value = jsc_value_object_get_property (object, name);

  return (float) jsc_value_to_double (value);
}

static char *
dup_string (JSCValue *object, const char *name)
{
  g_autoptr (JSCValue) value = jsc_value_object_get_property (object, name);

  return jsc_value_is_string (value) ? jsc_value_to_string (value) : NULL;
}

char *
ags_scripts_draw (JSCContext *context, const AgsDrawingRequest *request, const char *source,
                  AgsDrawingReply *reply)
{
  static const char *const kinds[] = { [AGS_DRAWING_DIAGRAM] = "diagram",
                                       [AGS_DRAWING_FORMULA] = "formula",
                                       [AGS_DRAWING_INLINE_FORMULA] = "inline" };
  const AgsDrawingColors *colors = &request->canvas.colors;
  g_autoptr (JSCValue) draw = jsc_context_get_value (context, "draw");
  g_autoptr (JSCValue) result = jsc_value_function_call (
      draw, G_TYPE_STRING, kinds[request->kind], G_TYPE_STRING, source, G_TYPE_STRING,
      request->font_family, G_TYPE_DOUBLE, (double) colors->text, G_TYPE_DOUBLE,
      (double) colors->background, G_TYPE_DOUBLE, (double) colors->accent, G_TYPE_NONE);
  g_autofree char *refusal = NULL;

  jsc_context_clear_exception (context);
  reply->status = AGS_DRAWING_FAILED;
  if (!jsc_value_is_object (result))
    return NULL;

  refusal = dup_string (result, "refusal");
  if (refusal != NULL)
    {
      reply->status = g_str_equal (refusal, "invalid")       ? AGS_DRAWING_INVALID
                      : g_str_equal (refusal, "unsupported") ? AGS_DRAWING_UNSUPPORTED
                                                             : AGS_DRAWING_FAILED;
      return dup_string (result, "detail");
    }

  reply->status = AGS_DRAWING_DONE;
  reply->size = (AgsDrawingSize){ get_number (result, "width"), get_number (result, "height"),
                                  get_number (result, "depth") };
  return dup_string (result, "svg");
}
