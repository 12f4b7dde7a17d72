/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include <math.h>

#include "ui/drawings/ags-drawing-picture.h"

#include "ui/widgets/ags-compat.h"
#include "ui/widgets/ags-widget-util.h"

/* Italic letters and accents reach beyond a formula's box. */
#define OVERHANG_EMS 0.25
#define COPY_PIXELS_PER_EM 32
#define COPY_MARGIN_EMS 0.5

struct _AgsDrawingPicture
{
  GtkWidget parent_instance;

  AgsDrawing *drawing;
  double smallest_zoom;
  double largest_zoom;

  /* The last that was painted, which stands in until there is one for a new size or colour. */
  GdkTexture *texture;
  AgsDrawingCanvas canvas;

  GCancellable *painting;
  AgsDrawingCanvas wanted;
};

G_DEFINE_FINAL_TYPE (AgsDrawingPicture, ags_drawing_picture, GTK_TYPE_WIDGET)

double
ags_get_em (GtkWidget *widget)
{
  /* GTK gives every widget's font its size in pixels. */
  return pango_units_to_double (pango_font_description_get_size (
      pango_context_get_font_description (gtk_widget_get_pango_context (widget))));
}

static const AgsDrawingSize *
get_size (AgsDrawingPicture *self)
{
  return self->drawing != NULL ? ags_drawing_get_size (self->drawing) : NULL;
}

static guint32
get_color (AgsDrawingPicture *self, const char *name)
{
  GdkRGBA color = ags_compat_get_color (GTK_WIDGET (self), name);
  const float channels[] = { color.red, color.green, color.blue, color.alpha };
  guint32 packed = 0;

  for (guint i = 0; i < G_N_ELEMENTS (channels); i++)
    packed = packed << 8 | (guint32) roundf (CLAMP (channels[i], 0, 1) * 255);

  return packed;
}

/* With the baseline between two rows of pixels, and fewer of those if there would be too many. */
static AgsDrawingCanvas
plan_canvas (AgsDrawingPicture *self, double pixels_per_em, double margin_ems)
{
  const AgsDrawingSize *size = get_size (self);
  double width = size->width + 2 * margin_ems, height = size->height + 2 * margin_ems;
  double most = 0.9
                * MIN (AGS_DRAWING_MAX_SIDE / MAX (width, height),
                       sqrt (AGS_DRAWING_MAX_PIXELS / (width * height)));
  double scale = MIN (pixels_per_em, most);
  double margin = ceil (margin_ems * scale), ascent = (size->height - size->depth) * scale;

  return (AgsDrawingCanvas){
    .columns = (guint32) ceil (size->width * scale + 2 * margin),
    .rows = (guint32) ceil (size->height * scale + 2 * margin + 1),
    .left = (float) margin,
    .top = (float) (margin + ceil (ascent) - ascent),
    .pixels_per_em = (float) scale,
    .colors = { get_color (self, NULL), get_color (self, "window_bg_color"),
                get_color (self, "accent_color") },
  };
}

static void
forget_texture (AgsDrawingPicture *self)
{
  g_cancellable_cancel (self->painting);
  g_clear_object (&self->texture);
}

static void
painted_cb (GObject *drawing, GAsyncResult *result, gpointer data)
{
  g_autoptr (AgsDrawingPicture) self = data;
  g_autoptr (GCancellable) painting = g_steal_pointer (&self->painting);
  g_autoptr (GdkTexture) texture = ags_drawing_paint_finish (AGS_DRAWING (drawing), result);

  if (texture != NULL && !g_cancellable_is_cancelled (painting))
    {
      g_set_object (&self->texture, texture);
      self->canvas = self->wanted;
    }
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
update_texture (AgsDrawingPicture *self, const AgsDrawingCanvas *canvas)
{
  GdkTexture *texture;

  if (self->texture != NULL && ags_drawing_canvas_equal (canvas, &self->canvas))
    return;

  texture = ags_drawing_find_texture (self->drawing, canvas);
  if (texture != NULL)
    {
      g_set_object (&self->texture, texture);
      self->canvas = *canvas;
    }
  else if (self->painting == NULL)
    {
      self->painting = g_cancellable_new ();
      self->wanted = *canvas;
      ags_drawing_paint_async (self->drawing, canvas, self->painting, painted_cb,
                               g_object_ref (self));
    }
}

static void
ags_drawing_picture_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  AgsDrawingPicture *self = AGS_DRAWING_PICTURE (widget);
  const AgsDrawingSize *size = get_size (self);
  double em = ags_get_em (widget) * ags_drawing_picture_get_zoom (self);
  AgsDrawingCanvas canvas;
  double left, baseline, pixel;

  if (size == NULL || em <= 0)
    return;

  canvas = plan_canvas (self, em * gtk_widget_get_scale_factor (widget), OVERHANG_EMS);
  update_texture (self, &canvas);
  if (self->texture == NULL)
    return;

  canvas = self->canvas;
  pixel = em / canvas.pixels_per_em;
  left = floor ((gtk_widget_get_width (widget) - size->width * em) / 2);
  baseline = floor (MAX (0, gtk_widget_get_height (widget) - size->height * em - 1) / 2)
             + ceil ((size->height - size->depth) * em);
  gtk_snapshot_append_texture (
      snapshot, self->texture,
      &GRAPHENE_RECT_INIT (left - canvas.left * pixel,
                           baseline - (size->height - size->depth) * em - canvas.top * pixel,
                           canvas.columns * pixel, canvas.rows * pixel));
}

static void
ags_drawing_picture_measure (GtkWidget *widget, GtkOrientation orientation, int for_size,
                             int *minimum, int *natural, int *minimum_baseline,
                             int *natural_baseline)
{
  AgsDrawingPicture *self = AGS_DRAWING_PICTURE (widget);
  const AgsDrawingSize *size = get_size (self);
  double length =
      size == NULL ? 0
                   : ags_get_em (widget)
                         * (orientation == GTK_ORIENTATION_HORIZONTAL ? size->width : size->height);

  *minimum = (int) ceil (length * self->smallest_zoom);
  *natural = (int) ceil (length * self->largest_zoom);
}

static void
ags_drawing_picture_css_changed (GtkWidget *widget, GtkCssStyleChange *change)
{
  double em = ags_get_em (widget);

  GTK_WIDGET_CLASS (ags_drawing_picture_parent_class)->css_changed (widget, change);
  if (ags_get_em (widget) != em)
    gtk_widget_queue_resize (widget);
  gtk_widget_queue_draw (widget);
}

static void
ags_drawing_picture_unmap (GtkWidget *widget)
{
  forget_texture (AGS_DRAWING_PICTURE (widget));

  GTK_WIDGET_CLASS (ags_drawing_picture_parent_class)->unmap (widget);
}

static void
ags_drawing_picture_dispose (GObject *object)
{
  AgsDrawingPicture *self = AGS_DRAWING_PICTURE (object);

  forget_texture (self);
  g_clear_pointer (&self->drawing, ags_drawing_release);

  G_OBJECT_CLASS (ags_drawing_picture_parent_class)->dispose (object);
}

static void
ags_drawing_picture_class_init (AgsDrawingPictureClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ags_drawing_picture_dispose;
  widget_class->css_changed = ags_drawing_picture_css_changed;
  widget_class->measure = ags_drawing_picture_measure;
  widget_class->snapshot = ags_drawing_picture_snapshot;
  widget_class->unmap = ags_drawing_picture_unmap;
  gtk_widget_class_set_css_name (widget_class, "drawing");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_IMG);
}

static void
ags_drawing_picture_init (AgsDrawingPicture *self)
{
  self->largest_zoom = 1;
  g_signal_connect (self, "notify::scale-factor", G_CALLBACK (gtk_widget_queue_draw), NULL);
}

GtkWidget *
ags_drawing_picture_new (void)
{
  return g_object_new (AGS_TYPE_DRAWING_PICTURE, NULL);
}

void
ags_drawing_picture_set_drawing (AgsDrawingPicture *self, AgsDrawing *drawing)
{
  if (drawing == self->drawing)
    return;

  forget_texture (self);
  g_clear_pointer (&self->drawing, ags_drawing_release);
  if (drawing != NULL)
    {
      self->drawing = ags_drawing_hold (drawing);
      ags_widget_set_accessible_label (GTK_WIDGET (self), ags_drawing_get_name (drawing));
    }
  gtk_widget_queue_resize (GTK_WIDGET (self));
}

AgsDrawing *
ags_drawing_picture_get_drawing (AgsDrawingPicture *self)
{
  return self->drawing;
}

void
ags_drawing_picture_set_zoom_range (AgsDrawingPicture *self, double smallest, double largest)
{
  self->smallest_zoom = smallest;
  self->largest_zoom = largest;
  gtk_widget_queue_resize (GTK_WIDGET (self));
}

double
ags_drawing_picture_get_zoom (AgsDrawingPicture *self)
{
  GtkWidget *widget = GTK_WIDGET (self);
  const AgsDrawingSize *size = get_size (self);

  if (size == NULL)
    return self->largest_zoom;

  return MIN (self->largest_zoom, MIN (gtk_widget_get_width (widget) / size->width,
                                       gtk_widget_get_height (widget) / size->height)
                                      / ags_get_em (widget));
}

static void
copy_cb (GObject *drawing, GAsyncResult *result, gpointer data)
{
  g_autoptr (GdkClipboard) clipboard = data;
  g_autoptr (GdkTexture) texture = ags_drawing_paint_finish (AGS_DRAWING (drawing), result);

  if (texture != NULL)
    gdk_clipboard_set_texture (clipboard, texture);
}

void
ags_drawing_picture_copy (AgsDrawingPicture *self)
{
  AgsDrawingCanvas canvas;

  if (get_size (self) == NULL)
    return;

  canvas = plan_canvas (self, COPY_PIXELS_PER_EM, COPY_MARGIN_EMS);
  canvas.is_opaque = TRUE;
  ags_drawing_paint_async (self->drawing, &canvas, NULL, copy_cb,
                           g_object_ref (gtk_widget_get_clipboard (GTK_WIDGET (self))));
}
