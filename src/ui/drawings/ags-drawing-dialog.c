/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include <adwaita.h>

#include "ui/drawings/ags-drawing-dialog.h"

#include "ui/drawings/ags-drawing-picture.h"
#include "ui/drawings/ags-drawings-style.h"
#include "ui/widgets/ags-compat.h"
#include "ui/widgets/ags-copy-button.h"
#include "ui/widgets/ags-widget-util.h"

#define DIALOG_WIDTH 1100
#define DIALOG_HEIGHT 800
#define FORMULA_DIALOG_HEIGHT 420
#define LARGEST_FIT 2.5
#define SMALLEST_ZOOM 0.1
#define LARGEST_ZOOM 6
#define ZOOM_STEP 1.25

struct _AgsDrawingDialog
{
  GtkWidget parent_instance;

  GtkScrolledWindow *scroller;
  AgsDrawingPicture *picture;

  /* 0 while it fits. */
  double zoom;
  double drag_x;
  double drag_y;
};

G_DEFINE_FINAL_TYPE (AgsDrawingDialog, ags_drawing_dialog, GTK_TYPE_WIDGET)

/* Keeps in the middle what is there. */
static void
scale_adjustment (GtkAdjustment *adjustment, double factor)
{
  double page = gtk_adjustment_get_page_size (adjustment);
  double middle = (gtk_adjustment_get_value (adjustment) + page / 2) * factor;

  gtk_adjustment_set_upper (adjustment, MAX (page, gtk_adjustment_get_upper (adjustment) * factor));
  gtk_adjustment_set_value (adjustment, middle - page / 2);
}

static void
zoom_by (AgsDrawingDialog *self, double factor)
{
  double before = self->zoom > 0 ? self->zoom : ags_drawing_picture_get_zoom (self->picture);

  if (before <= 0)
    return;

  self->zoom = CLAMP (before * factor, SMALLEST_ZOOM, LARGEST_ZOOM);
  ags_drawing_picture_set_zoom_range (self->picture, self->zoom, self->zoom);
  scale_adjustment (gtk_scrolled_window_get_hadjustment (self->scroller), self->zoom / before);
  scale_adjustment (gtk_scrolled_window_get_vadjustment (self->scroller), self->zoom / before);
}

static void
zoom_action (GtkWidget *widget, const char *action_name, GVariant *parameter)
{
  zoom_by (AGS_DRAWING_DIALOG (widget),
           g_str_equal (action_name, "drawing.zoom-in") ? ZOOM_STEP : 1 / ZOOM_STEP);
}

static void
fit_action (GtkWidget *widget, const char *action_name, GVariant *parameter)
{
  AgsDrawingDialog *self = AGS_DRAWING_DIALOG (widget);

  self->zoom = 0;
  ags_drawing_picture_set_zoom_range (self->picture, 0, LARGEST_FIT);
}

static void
copy_image_action (GtkWidget *widget, const char *action_name, GVariant *parameter)
{
  ags_drawing_picture_copy (AGS_DRAWING_DIALOG (widget)->picture);
}

static gboolean
scroll_cb (AgsDrawingDialog *self, double dx, double dy, GtkEventController *controller)
{
  if (!(gtk_event_controller_get_current_event_state (controller) & GDK_CONTROL_MASK))
    return GDK_EVENT_PROPAGATE;

  if (dy != 0)
    zoom_by (self, dy < 0 ? ZOOM_STEP : 1 / ZOOM_STEP);
  return GDK_EVENT_STOP;
}

static void
drag_begin_cb (AgsDrawingDialog *self, double x, double y, GtkGesture *gesture)
{
  GtkWidget *target = gtk_widget_pick (GTK_WIDGET (self->scroller), x, y, GTK_PICK_DEFAULT);

  if (target != GTK_WIDGET (self->picture))
    gtk_gesture_set_state (gesture, GTK_EVENT_SEQUENCE_DENIED);

  self->drag_x = gtk_adjustment_get_value (gtk_scrolled_window_get_hadjustment (self->scroller));
  self->drag_y = gtk_adjustment_get_value (gtk_scrolled_window_get_vadjustment (self->scroller));
}

static void
drag_update_cb (AgsDrawingDialog *self, double x, double y)
{
  gtk_adjustment_set_value (gtk_scrolled_window_get_hadjustment (self->scroller), self->drag_x - x);
  gtk_adjustment_set_value (gtk_scrolled_window_get_vadjustment (self->scroller), self->drag_y - y);
}

static void
ags_drawing_dialog_dispose (GObject *object)
{
  gtk_widget_dispose_template (GTK_WIDGET (object), AGS_TYPE_DRAWING_DIALOG);
  ags_widget_remove_children (GTK_WIDGET (object));

  G_OBJECT_CLASS (ags_drawing_dialog_parent_class)->dispose (object);
}

static void
ags_drawing_dialog_class_init (AgsDrawingDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  ags_drawings_ensure_style ();
  g_type_ensure (AGS_TYPE_COPY_BUTTON);
  g_type_ensure (AGS_TYPE_DRAWING_PICTURE);

  G_OBJECT_CLASS (klass)->dispose = ags_drawing_dialog_dispose;
  gtk_widget_class_set_css_name (widget_class, "drawingdialog");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_GROUP);

  gtk_widget_class_install_action (widget_class, "drawing.zoom-in", NULL, zoom_action);
  gtk_widget_class_install_action (widget_class, "drawing.zoom-out", NULL, zoom_action);
  gtk_widget_class_install_action (widget_class, "drawing.fit", NULL, fit_action);
  gtk_widget_class_install_action (widget_class, "drawing.copy-image", NULL, copy_image_action);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_plus, 0, "drawing.zoom-in", NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_equal, 0, "drawing.zoom-in", NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_minus, 0, "drawing.zoom-out", NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_0, 0, "drawing.fit", NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_c, GDK_CONTROL_MASK,
                                       "drawing.copy-image", NULL);

  gtk_widget_class_set_template_from_resource (
      widget_class, "/org/example/AgentShell/drawings/ags-drawing-dialog.ui");
  gtk_widget_class_bind_template_child (widget_class, AgsDrawingDialog, scroller);
  gtk_widget_class_bind_template_child (widget_class, AgsDrawingDialog, picture);
  gtk_widget_class_bind_template_callback (widget_class, scroll_cb);
  gtk_widget_class_bind_template_callback (widget_class, drag_begin_cb);
  gtk_widget_class_bind_template_callback (widget_class, drag_update_cb);
}

static void
ags_drawing_dialog_init (AgsDrawingDialog *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  fit_action (GTK_WIDGET (self), NULL, NULL);
}

void
ags_drawing_dialog_present (GtkWidget *parent, AgsDrawing *drawing)
{
  AgsDrawingDialog *self = g_object_new (AGS_TYPE_DRAWING_DIALOG, NULL);

  ags_drawing_picture_set_drawing (self->picture, drawing);
  ags_compat_present_sized_dialog (
      parent, GTK_WIDGET (self), ags_drawing_get_name (drawing), DIALOG_WIDTH,
      ags_drawing_get_kind (drawing) == AGS_DRAWING_DIAGRAM ? DIALOG_HEIGHT
                                                            : FORMULA_DIALOG_HEIGHT);
  gtk_widget_grab_focus (GTK_WIDGET (self->scroller));
}
