/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/execution/ags-span-paint.h"

#include "ui/widgets/ags-compat.h"

#define THICKNESS 12
#define RADIUS 3
#define STRIPE_SPACING 5
#define SAMPLE_WIDTH 18
#define QUIET_FLAG 0x100

static void
trace_box (cairo_t *cr, double x, double width, double middle, double thickness)
{
  double radius = MIN (RADIUS, MIN (width, thickness) / 2);
  double top = middle - thickness / 2, bottom = middle + thickness / 2;

  cairo_new_sub_path (cr);
  cairo_arc (cr, x + width - radius, top + radius, radius, -G_PI_2, 0);
  cairo_arc (cr, x + width - radius, bottom - radius, radius, 0, G_PI_2);
  cairo_arc (cr, x + radius, bottom - radius, radius, G_PI_2, G_PI);
  cairo_arc (cr, x + radius, top + radius, radius, G_PI, 3 * G_PI_2);
  cairo_close_path (cr);
}

static void
use_color (GtkWidget *widget, cairo_t *cr, const char *name, double opacity)
{
  GdkRGBA color = ags_compat_get_color (widget, name);

  cairo_set_source_rgba (cr, color.red, color.green, color.blue, color.alpha * opacity);
}

static void
paint_stripes (cairo_t *cr, double x, double width, double middle)
{
  trace_box (cr, x, width, middle, THICKNESS);
  cairo_clip (cr);
  cairo_paint_with_alpha (cr, 0.3);

  for (int offset = -THICKNESS; offset < width; offset += STRIPE_SPACING)
    {
      cairo_move_to (cr, x + offset, middle + THICKNESS / 2.0);
      cairo_rel_line_to (cr, THICKNESS, -THICKNESS);
    }
  cairo_stroke (cr);
}

void
ags_span_paint (GtkWidget *widget, cairo_t *cr, AgsSpanKind kind, gboolean is_quiet, double x,
                double width, double middle)
{
  cairo_save (cr);
  cairo_set_line_width (cr, 1.5);

  switch (kind)
    {
    case AGS_SPAN_WAIT:
      use_color (widget, cr, "warning_color", 1);
      trace_box (cr, x + 0.75, MAX (width - 1.5, 0.5), middle, THICKNESS - 1.5);
      cairo_stroke (cr);
      break;
    case AGS_SPAN_BACKOFF:
      use_color (widget, cr, NULL, 0.7);
      cairo_set_dash (cr, (const double[]){ 2, 2 }, 2, 0);
      cairo_move_to (cr, x, middle);
      cairo_rel_line_to (cr, width, 0);
      cairo_stroke (cr);
      break;
    case AGS_SPAN_FAILED_WORK:
      use_color (widget, cr, "error_color", 1);
      paint_stripes (cr, x, width, middle);
      break;
    case AGS_SPAN_AGENT:
      use_color (widget, cr, "accent_color", 1);
      trace_box (cr, x, width, middle - THICKNESS * 0.3, THICKNESS * 0.4);
      trace_box (cr, x, width, middle + THICKNESS * 0.3, THICKNESS * 0.4);
      cairo_fill (cr);
      break;
    default:
      use_color (widget, cr, is_quiet ? NULL : "accent_bg_color", is_quiet ? 0.45 : 1);
      trace_box (cr, x, width, middle, is_quiet ? THICKNESS * 0.6 : THICKNESS);
      cairo_fill (cr);
    }

  cairo_restore (cr);
}

static void
draw_sample (GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer data)
{
  guint kind = GPOINTER_TO_UINT (data);

  ags_span_paint (GTK_WIDGET (area), cr, kind & ~QUIET_FLAG, (kind & QUIET_FLAG) != 0, 0, width,
                  height / 2.0);
}

GtkWidget *
ags_span_legend_new (AgsSpanKind kind, gboolean is_quiet, const char *name)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6);
  GtkWidget *sample = g_object_new (GTK_TYPE_DRAWING_AREA, "content-width", SAMPLE_WIDTH,
                                    "accessible-role", GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL);

  gtk_drawing_area_set_draw_func (GTK_DRAWING_AREA (sample), draw_sample,
                                  GUINT_TO_POINTER (kind | (is_quiet ? QUIET_FLAG : 0)), NULL);
  gtk_box_append (GTK_BOX (box), sample);
  gtk_box_append (GTK_BOX (box), gtk_label_new (name));
  return box;
}
