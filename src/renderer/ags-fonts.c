/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include <fontconfig/fontconfig.h>
#include <pango/pangocairo.h>

#include "renderer/ags-fonts.h"

/* Large enough that rounding does not matter. */
#define EM (100 * PANGO_SCALE)

GStrv
ags_fonts_list_files (void)
{
  g_autoptr (GStrvBuilder) files = g_strv_builder_new ();
  FcFontSet *fonts = FcConfigGetFonts (NULL, FcSetSystem);
  FcChar8 *file;

  for (int i = 0; fonts != NULL && i < fonts->nfont; i++)
    if (FcPatternGetString (fonts->fonts[i], FC_FILE, 0, &file) == FcResultMatch)
      g_strv_builder_add (files, (const char *) file);

  return g_strv_builder_end (files);
}

static PangoLayout *
create_layout (const char *text, const char *family, int weight, PangoStyle style)
{
  PangoContext *context = pango_font_map_create_context (pango_cairo_font_map_get_default ());
  g_autoptr (PangoFontDescription) font = pango_font_description_new ();
  PangoLayout *layout = pango_layout_new (context);

  pango_font_description_set_family (font, family);
  pango_font_description_set_weight (font, weight);
  pango_font_description_set_style (font, style);
  pango_font_description_set_absolute_size (font, EM);
  pango_layout_set_font_description (layout, font);
  pango_layout_set_text (layout, text, -1);
  g_object_unref (context);

  return layout;
}

void
ags_fonts_load (const char *family)
{
  static const int weights[] = { PANGO_WEIGHT_NORMAL, PANGO_WEIGHT_MEDIUM, PANGO_WEIGHT_SEMIBOLD,
                                 PANGO_WEIGHT_BOLD };
  /* A font stays open while a layout has it. */
  static GSList *layouts;

  for (guint i = 0; i <= G_N_ELEMENTS (weights); i++)
    {
      layouts = g_slist_prepend (
          layouts, i < G_N_ELEMENTS (weights)
                       ? create_layout ("a", family, weights[i], PANGO_STYLE_NORMAL)
                       : create_layout ("a", family, PANGO_WEIGHT_NORMAL, PANGO_STYLE_ITALIC));
      pango_layout_get_extents (layouts->data, &(PangoRectangle){ 0 }, NULL);
    }
}

double
ags_fonts_measure (const char *text, const char *family, int weight)
{
  g_autoptr (PangoLayout) layout = create_layout (text, family, weight, PANGO_STYLE_NORMAL);
  int width;

  pango_layout_get_size (layout, &width, NULL);
  return (double) width / EM;
}
