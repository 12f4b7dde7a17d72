/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/execution/ags-line-paint.h"

#include <math.h>

#include "ui/widgets/ags-widget-util.h"

double
ags_line_mirror (GtkWidget *widget, double x, double width)
{
  return gtk_widget_get_direction (widget) == GTK_TEXT_DIR_RTL
             ? gtk_widget_get_width (widget) - x - width
             : x;
}

int
ags_line_paint_text (GtkWidget *widget, GtkSnapshot *snapshot, const char *text,
                     const char *command, double x, double room, double alignment,
                     const GdkRGBA *color)
{
  g_autoptr (PangoLayout) layout = gtk_widget_create_pango_layout (widget, text);
  g_autoptr (PangoAttrList) attributes = ags_command_attributes_new (text, command);
  PangoRectangle extents;

  pango_layout_set_attributes (layout, attributes);
  pango_layout_set_width (layout, MAX (room, 1) * PANGO_SCALE);
  pango_layout_set_ellipsize (layout, PANGO_ELLIPSIZE_END);
  pango_layout_set_single_paragraph_mode (layout, TRUE);
  pango_layout_get_pixel_extents (layout, NULL, &extents);
  x = ags_line_mirror (widget, x + (room - extents.width) * alignment, extents.width) - extents.x;

  gtk_snapshot_save (snapshot);
  gtk_snapshot_translate (
      snapshot, &GRAPHENE_POINT_INIT (
                    round (x), round ((gtk_widget_get_height (widget) - extents.height) / 2.0)));
  gtk_snapshot_append_layout (snapshot, layout, color);
  gtk_snapshot_restore (snapshot);
  return extents.width;
}
