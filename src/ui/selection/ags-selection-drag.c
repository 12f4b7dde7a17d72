/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/selection/ags-selection-drag.h"

#include "base/ags-property.h"
#include "ui/selection/ags-spots.h"
#include "ui/widgets/ags-shown-text.h"

#define EDGE 16
/* Pixels a second, for each pixel that the pointer is past the edge. */
#define SCROLL_RATE 20.0
#define MAX_FRAME_SECONDS 0.05

struct _AgsSelectionDrag
{
  GObject parent_instance;

  AgsTranscriptView *view;
  AgsSelection *selection;

  gboolean is_pressed;
  AgsUnit unit;
  graphene_point_t origin;
  graphene_point_t point;
  guint tick_id;
  gint64 ticked_at;
};

G_DEFINE_FINAL_TYPE (AgsSelectionDrag, ags_selection_drag, G_TYPE_OBJECT)

static guint clicked_signal;
static guint finished_signal;
static guint menu_signal;

static GtkWidget *
pick_widget (AgsSelectionDrag *self)
{
  return gtk_widget_pick (GTK_WIDGET (self->view), self->origin.x, self->origin.y,
                          GTK_PICK_DEFAULT);
}

static char *
pick_link (AgsSelectionDrag *self)
{
  GtkWidget *widget = pick_widget (self);

  return GTK_IS_LABEL (widget) ? g_strdup (
             ags_shown_text_pick_link (GTK_LABEL (widget), self->origin, GTK_WIDGET (self->view)))
                               : NULL;
}

static void
extend (AgsSelectionDrag *self)
{
  graphene_point_t point = self->point;
  g_autoptr (AgsRowLayout) layout = NULL;
  AgsSpot spot;

  point.y = CLAMP (point.y, 0, gtk_widget_get_height (GTK_WIDGET (self->view)));
  if (!ags_selection_is_placed (self->selection) || !ags_spots_pick (self->view, point, &spot))
    return;

  ags_selection_extend (self->selection, spot, self->unit);
  layout = ags_spots_lay_out (self->view, spot.row);
  ags_row_layout_uncover (layout, spot.offset);
}

/* Each frame, since text also moves under a pointer that is still. */
static gboolean
tick_cb (GtkWidget *view, GdkFrameClock *clock, gpointer user_data)
{
  AgsSelectionDrag *self = user_data;
  GtkAdjustment *adjustment =
      gtk_scrolled_window_get_vadjustment (ags_transcript_view_get_window (self->view));
  gint64 now = gdk_frame_clock_get_frame_time (clock);
  double seconds = MIN ((double) (now - self->ticked_at) / G_USEC_PER_SEC, MAX_FRAME_SECONDS);
  double excess = self->point.y - CLAMP (self->point.y, EDGE, gtk_widget_get_height (view) - EDGE);
  double page = gtk_adjustment_get_page_size (adjustment);

  self->ticked_at = now;
  extend (self);
  if (excess != 0)
    gtk_adjustment_set_value (adjustment,
                              gtk_adjustment_get_value (adjustment)
                                  + CLAMP (excess * SCROLL_RATE * seconds, -page / 2, page / 2));
  return G_SOURCE_CONTINUE;
}

/* Returns whether the press is on text, and so ours. */
static gboolean
claim_press (AgsSelectionDrag *self, GtkGesture *click, double x, double y, AgsSpot *spot)
{
  GdkEvent *event = gtk_event_controller_get_current_event (GTK_EVENT_CONTROLLER (click));
  GtkNative *window = gtk_widget_get_native (GTK_WIDGET (self->view));
  gboolean is_ours;

  self->origin = self->point = GRAPHENE_POINT_INIT (x, y);
  /* A finger scrolls, and a menu’s clicks come this way too. */
  is_ours = gdk_event_get_event_type (event) == GDK_BUTTON_PRESS
            && gdk_event_get_surface (event) == gtk_native_get_surface (window)
            && pick_widget (self) != NULL && ags_spots_is_text (self->view, pick_widget (self))
            && ags_spots_pick (self->view, self->origin, spot);

  gtk_gesture_set_state (click, is_ours ? GTK_EVENT_SEQUENCE_CLAIMED : GTK_EVENT_SEQUENCE_DENIED);
  return is_ours;
}

static void
menu_pressed_cb (AgsSelectionDrag *self, int n_presses, double x, double y, GtkGesture *click)
{
  g_autofree char *link = NULL;
  AgsSpot spot, start, end;

  if (!claim_press (self, click, x, y, &spot))
    return;

  if (!ags_selection_get_bounds (self->selection, &start, &end)
      || ags_spot_compare (spot, start) < 0 || ags_spot_compare (spot, end) > 0)
    ags_selection_begin (self->selection, spot, AGS_UNIT_MESSAGE);
  link = pick_link (self);
  g_signal_emit (self, menu_signal, 0, &self->origin, link);
}

static void
pressed_cb (AgsSelectionDrag *self, int n_presses, double x, double y, GtkGesture *click)
{
  static const AgsUnit units[] = { AGS_UNIT_CHARACTER, AGS_UNIT_WORD, AGS_UNIT_PARAGRAPH };
  GdkModifierType state =
      gtk_event_controller_get_current_event_state (GTK_EVENT_CONTROLLER (click));
  AgsSpot spot;

  if (!claim_press (self, click, x, y, &spot))
    return;

  self->is_pressed = TRUE;
  self->unit = units[(n_presses - 1) % G_N_ELEMENTS (units)];
  if ((state & GDK_SHIFT_MASK) != 0 && ags_selection_is_placed (self->selection))
    ags_selection_extend (self->selection, spot, self->unit);
  else
    ags_selection_begin (self->selection, spot, self->unit);
}

static void
dragged_cb (AgsSelectionDrag *self, double dx, double dy)
{
  self->point = GRAPHENE_POINT_INIT (self->origin.x + dx, self->origin.y + dy);
  if (self->is_pressed && self->tick_id == 0
      && gtk_drag_check_threshold (GTK_WIDGET (self->view), 0, 0, (int) (2 * dx), (int) (2 * dy)))
    self->tick_id = gtk_widget_add_tick_callback (GTK_WIDGET (self->view), tick_cb, self, NULL);
}

static void
released_cb (AgsSelectionDrag *self)
{
  gboolean was_dragged = self->tick_id != 0, is_handled;
  g_autofree char *link = NULL;
  AgsSpot start, end;

  if (!self->is_pressed)
    return;

  self->is_pressed = FALSE;
  if (was_dragged)
    {
      gtk_widget_remove_tick_callback (GTK_WIDGET (self->view), self->tick_id);
      self->tick_id = 0;
      extend (self);
    }

  if (ags_selection_get_bounds (self->selection, &start, &end))
    g_signal_emit (self, finished_signal, 0);
  else if (!was_dragged && (link = pick_link (self)) != NULL)
    g_signal_emit_by_name (pick_widget (self), "activate-link", link, &is_handled);
  else
    g_signal_emit (self, clicked_signal, 0);
}

static void
ags_selection_drag_finalize (GObject *object)
{
  AgsSelectionDrag *self = AGS_SELECTION_DRAG (object);

  if (self->tick_id != 0)
    gtk_widget_remove_tick_callback (GTK_WIDGET (self->view), self->tick_id);

  G_OBJECT_CLASS (ags_selection_drag_parent_class)->finalize (object);
}

static void
ags_selection_drag_class_init (AgsSelectionDragClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_selection_drag_finalize;

  clicked_signal = AGS_SIGNAL (klass, "clicked", 0);
  finished_signal = AGS_SIGNAL (klass, "finished", 0);
  menu_signal = AGS_SIGNAL (klass, "menu", 2, G_TYPE_POINTER, G_TYPE_STRING);
}

static void
ags_selection_drag_init (AgsSelectionDrag *self)
{
}

/* Ahead of the labels, each of which would select within itself. */
static GtkGesture *
add_gesture (AgsSelectionDrag *self, GType type, guint button)
{
  GtkGesture *gesture =
      g_object_new (type, "button", button, "propagation-phase", GTK_PHASE_CAPTURE, NULL);

  gtk_widget_add_controller (GTK_WIDGET (self->view), GTK_EVENT_CONTROLLER (gesture));
  return gesture;
}

AgsSelectionDrag *
ags_selection_drag_new (AgsTranscriptView *view, AgsSelection *selection)
{
  AgsSelectionDrag *self = g_object_new (AGS_TYPE_SELECTION_DRAG, NULL);
  GtkGesture *click, *drag, *menu;

  self->view = view;
  self->selection = selection;

  click = add_gesture (self, GTK_TYPE_GESTURE_CLICK, GDK_BUTTON_PRIMARY);
  drag = add_gesture (self, GTK_TYPE_GESTURE_DRAG, GDK_BUTTON_PRIMARY);
  gtk_gesture_group (drag, click);
  AGS_WATCH (self, click, "pressed", pressed_cb);
  AGS_WATCH (self, drag, "drag-update", dragged_cb);
  AGS_WATCH (self, drag, "drag-end", released_cb);

  menu = add_gesture (self, GTK_TYPE_GESTURE_CLICK, GDK_BUTTON_SECONDARY);
  AGS_WATCH (self, menu, "pressed", menu_pressed_cb);
  return self;
}
