/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/widgets/ags-side-pane.h"

#include "base/ags-property.h"
#include "ui/widgets/ags-widget-util.h"

#include <adwaita.h>
#include <glib/gi18n.h>

#define MIN_SIDE_WIDTH 360
#define MAX_PANE_WIDTH 640
#define PANE_SHARE 0.48
#define WIDE_PANE_SHARE 0.6
#define HANDLE_WIDTH 6
#define HANDLE_STEP 40

struct _AgsSidePane
{
  GtkWidget parent_instance;

  GtkWidget *pane;
  /* Hidden, not taken out: GTK 4.8 loses a widget’s own actions when that changes its parent. */
  GtkWidget *covered;
  GtkWidget *handle;
  double share;
  int dragged_width; /* of the pane, as the drag began */
  guint restyle_id;
};

G_DEFINE_FINAL_TYPE (AgsSidePane, ags_side_pane, GTK_TYPE_WIDGET)

static GtkWidget *
get_content (AgsSidePane *self)
{
  return gtk_widget_get_first_child (GTK_WIDGET (self));
}

static int
get_least_size (GtkWidget *child, GtkOrientation orientation, int for_size)
{
  int minimum;

  gtk_widget_measure (child, orientation, for_size, &minimum, NULL, NULL, NULL);
  return minimum;
}

static int
get_side_width (GtkWidget *child)
{
  return MAX (MIN_SIDE_WIDTH, get_least_size (child, GTK_ORIENTATION_HORIZONTAL, -1));
}

static int
get_pane_share (AgsSidePane *self, int width)
{
  return gtk_widget_get_hexpand (self->pane) ? width * self->share
                                             : MIN (width * PANE_SHARE, MAX_PANE_WIDTH);
}

static gboolean
is_split (AgsSidePane *self)
{
  return self->pane != NULL && gtk_widget_get_visible (get_content (self))
         && gtk_widget_get_width (GTK_WIDGET (self))
                >= get_side_width (get_content (self)) + get_side_width (self->pane);
}

static void
restyle_cb (gpointer user_data)
{
  AgsSidePane *self = user_data;

  self->restyle_id = 0;
  ags_widget_set_css_class (GTK_WIDGET (self), "split", is_split (self));
}

static void
place (AgsSidePane *self, GtkWidget *child, GtkAllocation area)
{
  if (gtk_widget_get_direction (GTK_WIDGET (self)) == GTK_TEXT_DIR_RTL)
    area.x = gtk_widget_get_width (GTK_WIDGET (self)) - area.x - area.width;

  /* Large text may need more than there is, and is then cut off at the bottom. */
  area.height = MAX (area.height, get_least_size (child, GTK_ORIENTATION_VERTICAL, area.width));
  gtk_widget_size_allocate (child, &area, -1);
}

static void
ags_side_pane_measure (GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum,
                       int *natural, int *minimum_baseline, int *natural_baseline)
{
  if (orientation == GTK_ORIENTATION_HORIZONTAL)
    for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL;
         child = gtk_widget_get_next_sibling (child))
      *natural = *minimum = MAX (*minimum, get_least_size (child, orientation, -1));
}

static void
ags_side_pane_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  AgsSidePane *self = AGS_SIDE_PANE (widget);
  GtkWidget *content = get_content (self), *banner = gtk_widget_get_last_child (widget);
  gboolean shows_content = ags_side_pane_shows_content (self);
  int content_width = shows_content ? width : 0;
  int banner_width, banner_height, banner_y;

  if (is_split (self))
    content_width -= CLAMP (get_pane_share (self, width), get_side_width (self->pane),
                            width - get_side_width (content));

  gtk_widget_set_child_visible (content, shows_content);
  if (shows_content)
    place (self, content, (GtkAllocation){ 0, 0, content_width, height });
  if (self->pane != NULL)
    place (self, self->pane, (GtkAllocation){ content_width, 0, width - content_width, height });
  if (self->handle != NULL)
    {
      gtk_widget_set_child_visible (self->handle, is_split (self));
      place (self, self->handle,
             (GtkAllocation){ content_width - HANDLE_WIDTH / 2, 0, HANDLE_WIDTH, height });
    }

  banner_width = shows_content ? content_width : width;
  banner_height = get_least_size (banner, GTK_ORIENTATION_VERTICAL, banner_width);
  banner_y = shows_content ? get_least_size (gtk_widget_get_first_child (content),
                                             GTK_ORIENTATION_VERTICAL, content_width)
                           : height - banner_height;
  place (self, banner, (GtkAllocation){ 0, banner_y, banner_width, banner_height });

  if (self->restyle_id == 0 && is_split (self) != gtk_widget_has_css_class (widget, "split"))
    self->restyle_id = g_idle_add_once (restyle_cb, self);
}

/* From @width, by as much as the handle has moved to the right. */
static void
resize_pane (AgsSidePane *self, int width, double offset)
{
  int total = gtk_widget_get_width (GTK_WIDGET (self));
  double wanted =
      width + (gtk_widget_get_direction (GTK_WIDGET (self)) == GTK_TEXT_DIR_RTL ? offset : -offset);

  ags_side_pane_set_share (self,
                           CLAMP (wanted, MIN_SIDE_WIDTH, total - MIN_SIDE_WIDTH) / MAX (total, 1));
}

static int
get_pane_width (AgsSidePane *self)
{
  return gtk_widget_get_width (GTK_WIDGET (self)) - gtk_widget_get_width (get_content (self));
}

static void
drag_began_cb (AgsSidePane *self, double x, double y, GtkGesture *drag)
{
  gboolean is_on_handle =
      self->handle != NULL
      && gtk_widget_pick (GTK_WIDGET (self), x, y, GTK_PICK_DEFAULT) == self->handle;

  self->dragged_width = get_pane_width (self);
  gtk_gesture_set_state (drag,
                         is_on_handle ? GTK_EVENT_SEQUENCE_CLAIMED : GTK_EVENT_SEQUENCE_DENIED);
}

static void
dragged_cb (AgsSidePane *self, double offset)
{
  resize_pane (self, self->dragged_width, offset);
}

static gboolean
key_pressed_cb (AgsSidePane *self, guint key)
{
  if (key != GDK_KEY_Left && key != GDK_KEY_Right)
    return GDK_EVENT_PROPAGATE;

  resize_pane (self, get_pane_width (self), key == GDK_KEY_Left ? -HANDLE_STEP : HANDLE_STEP);
  return GDK_EVENT_STOP;
}

static GtkWidget *
create_handle (AgsSidePane *self)
{
  GtkWidget *handle = g_object_new (ADW_TYPE_BIN, "accessible-role", GTK_ACCESSIBLE_ROLE_SEPARATOR,
                                    "focusable", TRUE, "focus-on-click", FALSE, NULL);
  GtkEventController *keys = gtk_event_controller_key_new ();

  gtk_widget_add_css_class (handle, "handle");
  gtk_widget_set_cursor_from_name (handle, "col-resize");
  ags_widget_set_accessible_label (handle, _ ("Width of the Pane"));
  AGS_WATCH (self, keys, "key-pressed", key_pressed_cb);
  gtk_widget_add_controller (handle, keys);
  return handle;
}

static void
replace_pane (AgsSidePane *self, GtkWidget *pane)
{
  g_clear_pointer (&self->pane, gtk_widget_unparent);
  g_clear_pointer (&self->handle, gtk_widget_unparent);
  self->pane = pane;
  if (pane == NULL)
    {
      gtk_widget_set_child_visible (get_content (self), TRUE);
      return;
    }

  if (gtk_widget_get_hexpand (pane))
    gtk_widget_insert_after (self->handle = create_handle (self), GTK_WIDGET (self),
                             get_content (self));
  gtk_widget_insert_after (pane, GTK_WIDGET (self), get_content (self));
  gtk_widget_set_visible (pane, TRUE);
}

static void
ags_side_pane_dispose (GObject *object)
{
  g_clear_handle_id (&AGS_SIDE_PANE (object)->restyle_id, g_source_remove);
  AGS_SIDE_PANE (object)->pane = AGS_SIDE_PANE (object)->covered = AGS_SIDE_PANE (object)->handle =
      NULL;
  ags_widget_remove_children (GTK_WIDGET (object));

  G_OBJECT_CLASS (ags_side_pane_parent_class)->dispose (object);
}

static void
ags_side_pane_class_init (AgsSidePaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ags_side_pane_dispose;
  widget_class->measure = ags_side_pane_measure;
  widget_class->size_allocate = ags_side_pane_size_allocate;

  AGS_FIELD_PROPERTY (klass, "share", G_TYPE_DOUBLE, AgsSidePane, share);

  gtk_widget_class_set_css_name (widget_class, "sidepane");
}

static void
ags_side_pane_init (AgsSidePane *self)
{
  /* Not on the handle, which moves under the pointer. */
  GtkGesture *drag = gtk_gesture_drag_new ();

  self->share = WIDE_PANE_SHARE;
  AGS_WATCH (self, drag, "drag-begin", drag_began_cb);
  AGS_WATCH (self, drag, "drag-update", dragged_cb);
  gtk_widget_add_controller (GTK_WIDGET (self), GTK_EVENT_CONTROLLER (drag));
}

void
ags_side_pane_set_share (AgsSidePane *self, double share)
{
  self->share = share;
  gtk_widget_queue_allocate (GTK_WIDGET (self));
  g_object_notify (G_OBJECT (self), "share");
}

void
ags_side_pane_set_pane (AgsSidePane *self, GtkWidget *pane)
{
  g_clear_pointer (&self->covered, gtk_widget_unparent);
  replace_pane (self, pane);
}

void
ags_side_pane_cover (AgsSidePane *self, GtkWidget *pane)
{
  if (self->covered == NULL && (self->covered = g_steal_pointer (&self->pane)) != NULL)
    gtk_widget_set_visible (self->covered, FALSE);
  replace_pane (self, pane);
}

void
ags_side_pane_uncover (AgsSidePane *self)
{
  replace_pane (self, g_steal_pointer (&self->covered));
}

GtkWidget *
ags_side_pane_get_covered (AgsSidePane *self)
{
  return self->covered;
}

GtkWidget *
ags_side_pane_get_pane (AgsSidePane *self)
{
  return self->pane;
}

gboolean
ags_side_pane_shows_content (AgsSidePane *self)
{
  return gtk_widget_get_visible (get_content (self)) && (self->pane == NULL || is_split (self));
}
