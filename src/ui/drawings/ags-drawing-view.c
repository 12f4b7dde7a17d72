/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include <math.h>

#include "ui/drawings/ags-drawing-view.h"

#include "ui/drawings/ags-drawing-dialog.h"
#include "ui/drawings/ags-drawing-picture.h"
#include "ui/drawings/ags-drawings-style.h"
#include "ui/widgets/ags-copy-button.h"
#include "ui/widgets/ags-widget-util.h"

#define SMALLEST_ZOOM 0.7
/* Above and below, where the scroll bar is too. */
#define PADDING 8

struct _AgsDrawingView
{
  GtkWidget parent_instance;

  GtkInscription *source;
  GtkWidget *scroller;
  AgsDrawingPicture *picture;
  GtkWidget *buttons;
};

G_DEFINE_FINAL_TYPE (AgsDrawingView, ags_drawing_view, GTK_TYPE_WIDGET)

static AgsDrawing *
get_drawing (GtkWidget *widget)
{
  return ags_drawing_picture_get_drawing (AGS_DRAWING_VIEW (widget)->picture);
}

static void
act (GtkWidget *widget, const char *action_name, GVariant *parameter)
{
  AgsDrawing *drawing = get_drawing (widget);

  if (drawing == NULL)
    return;

  if (g_str_equal (action_name, "drawing.enlarge"))
    ags_drawing_dialog_present (widget, drawing);
  else if (g_str_equal (action_name, "drawing.copy-image"))
    ags_drawing_picture_copy (AGS_DRAWING_VIEW (widget)->picture);
  else if (g_str_equal (action_name, "drawing.copy-source"))
    gdk_clipboard_set_text (gtk_widget_get_clipboard (widget), ags_drawing_get_source (drawing));
  else
    ags_drawing_set_prefers_source (drawing, TRUE);
}

static void
released_cb (GtkWidget *widget, int n_presses)
{
  if (n_presses == 1)
    gtk_widget_activate_action (widget, "drawing.enlarge", NULL);
}

static GtkSizeRequestMode
ags_drawing_view_get_request_mode (GtkWidget *widget)
{
  return GTK_SIZE_REQUEST_HEIGHT_FOR_WIDTH;
}

static void
ags_drawing_view_measure (GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum,
                          int *natural, int *minimum_baseline, int *natural_baseline)
{
  AgsDrawingView *self = AGS_DRAWING_VIEW (widget);
  GtkRequisition picture, scroller, buttons;

  gtk_widget_get_preferred_size (GTK_WIDGET (self->picture), NULL, &picture);
  gtk_widget_get_preferred_size (self->scroller, &scroller, NULL);
  gtk_widget_get_preferred_size (self->buttons, &buttons, NULL);

  if (orientation == GTK_ORIENTATION_HORIZONTAL)
    {
      *minimum = MAX (scroller.width, buttons.width);
      *natural = MAX (*minimum, picture.width);
    }
  else
    {
      double zoom = for_size < 0
                        ? SMALLEST_ZOOM
                        : CLAMP ((double) for_size / MAX (picture.width, 1), SMALLEST_ZOOM, 1);
      int height = (int) ceil (picture.height * zoom) + 2 * PADDING;

      *minimum = *natural = MAX (height, MAX (scroller.height, buttons.height));
    }
}

static void
ags_drawing_view_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  AgsDrawingView *self = AGS_DRAWING_VIEW (widget);

  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    {
      if (child == GTK_WIDGET (self->source))
        gtk_widget_get_preferred_size (child, NULL, NULL);
      gtk_widget_allocate (child, width, height, -1, NULL);
    }
}

static void
ags_drawing_view_dispose (GObject *object)
{
  gtk_widget_dispose_template (GTK_WIDGET (object), AGS_TYPE_DRAWING_VIEW);

  G_OBJECT_CLASS (ags_drawing_view_parent_class)->dispose (object);
}

static void
ags_drawing_view_class_init (AgsDrawingViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  ags_drawings_ensure_style ();
  g_type_ensure (AGS_TYPE_COPY_BUTTON);
  g_type_ensure (AGS_TYPE_DRAWING_PICTURE);

  G_OBJECT_CLASS (klass)->dispose = ags_drawing_view_dispose;
  widget_class->get_request_mode = ags_drawing_view_get_request_mode;
  widget_class->measure = ags_drawing_view_measure;
  widget_class->size_allocate = ags_drawing_view_size_allocate;
  gtk_widget_class_set_css_name (widget_class, "drawingview");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_GROUP);

  gtk_widget_class_install_action (widget_class, "drawing.enlarge", NULL, act);
  gtk_widget_class_install_action (widget_class, "drawing.copy-image", NULL, act);
  gtk_widget_class_install_action (widget_class, "drawing.copy-source", NULL, act);
  gtk_widget_class_install_action (widget_class, "drawing.show-source", NULL, act);

  gtk_widget_class_set_template_from_resource (
      widget_class, "/org/example/AgentShell/drawings/ags-drawing-view.ui");
  gtk_widget_class_bind_template_child (widget_class, AgsDrawingView, source);
  gtk_widget_class_bind_template_child (widget_class, AgsDrawingView, scroller);
  gtk_widget_class_bind_template_child (widget_class, AgsDrawingView, picture);
  gtk_widget_class_bind_template_child (widget_class, AgsDrawingView, buttons);
  gtk_widget_class_bind_template_callback (widget_class, released_cb);
}

static void
ags_drawing_view_init (AgsDrawingView *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  ags_drawing_picture_set_zoom_range (self->picture, SMALLEST_ZOOM, 1);
  gtk_widget_set_cursor_from_name (GTK_WIDGET (self->picture), "zoom-in");
}

GtkWidget *
ags_drawing_view_new (void)
{
  return g_object_new (AGS_TYPE_DRAWING_VIEW, NULL);
}

void
ags_drawing_view_set_drawing (AgsDrawingView *self, AgsDrawing *drawing)
{
  GtkWidget *widget = GTK_WIDGET (self);

  gtk_widget_set_visible (widget, drawing != NULL);
  if (drawing == get_drawing (widget))
    return;

  ags_drawing_picture_set_drawing (self->picture, drawing);
  gtk_inscription_set_text (self->source, drawing != NULL ? ags_drawing_get_source (drawing) : "");
  ags_widget_set_css_class (
      widget, "diagram", drawing != NULL && ags_drawing_get_kind (drawing) == AGS_DRAWING_DIAGRAM);
  gtk_adjustment_set_value (
      gtk_scrolled_window_get_hadjustment (GTK_SCROLLED_WINDOW (self->scroller)), 0);
}
