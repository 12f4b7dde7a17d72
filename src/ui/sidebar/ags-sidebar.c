/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/sidebar/ags-sidebar.h"

#include "base/ags-property.h"
#include "sync/ags-machines.h"
#include "ui/sidebar/ags-folder-row.h"
#include "ui/sidebar/ags-machine-row.h"
#include "ui/sidebar/ags-server-row.h"
#include "ui/sidebar/ags-session-menu.h"
#include "ui/sidebar/ags-session-row.h"
#include "ui/sidebar/ags-sidebar-model.h"
#include "ui/widgets/ags-figures.h"
#include "ui/widgets/ags-widget-util.h"

/* A list view guesses where a far row is, and guesses better once it has been there. */
#define N_SCROLLS 3

struct _AgsSidebar
{
  AdwBin parent_instance;

  GtkMenuButton *menu_button;
  GtkWidget *needy_scroller;
  GtkListView *needy_view;
  GtkWidget *inbox_button;
  GtkLabel *needy_count;
  GtkListView *list_view;
  GtkWidget *popover;

  AgsEngine *engine;
  AgsSidebarModel *model;
  guint n_scrolls_left;
  guint scroll_tick;
  double held_offset;
};

G_DEFINE_FINAL_TYPE (AgsSidebar, ags_sidebar, ADW_TYPE_BIN)

static guint selected_signal;
static guint activated_signal;

static void
activate_cb (GtkListView *view, guint position, AgsSidebar *self)
{
  g_autoptr (GObject) item =
      g_list_model_get_item (G_LIST_MODEL (gtk_list_view_get_model (view)), position);

  if (AGS_IS_HEADING (item))
    ags_heading_set_expanded (AGS_HEADING (item), !ags_heading_is_expanded (AGS_HEADING (item)));
  else if (AGS_IS_MACHINE (item))
    gtk_widget_activate_action (GTK_WIDGET (self), "win.start-on-machine", "s",
                                ags_machine_get_destination (AGS_MACHINE (item)));
  else if (item != NULL)
    g_signal_emit (self, activated_signal, 0, item);
}

/* The list view's own activation by a single click would also select on hovering. */
static void
row_clicked_cb (GtkGestureClick *gesture, int n_presses, double x, double y, GtkListItem *list_item)
{
  GtkWidget *row = gtk_list_item_get_child (list_item);

  if (n_presses > 1)
    return;

  gtk_gesture_set_state (GTK_GESTURE (gesture), GTK_EVENT_SEQUENCE_CLAIMED);
  gtk_widget_activate_action (row, "list.activate-item", "u",
                              gtk_list_item_get_position (list_item));
}

static GtkAdjustment *
get_adjustment (AgsSidebar *self)
{
  return gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (self->list_view));
}

static void
laid_out_cb (AgsSidebar *self, GdkFrameClock *clock)
{
  g_signal_handlers_disconnect_by_func (clock, laid_out_cb, self);
  if (self->scroll_tick == 0)
    gtk_adjustment_set_value (get_adjustment (self), self->held_offset);
}

/* Given another height, a list view holds still around a row, which is rarely the top one. */
static void
hold_still (AgsSidebar *self)
{
  GdkFrameClock *clock = gtk_widget_get_frame_clock (GTK_WIDGET (self));

  if (!gtk_widget_get_mapped (GTK_WIDGET (self)))
    return;

  self->held_offset = gtk_adjustment_get_value (get_adjustment (self));
  g_signal_handlers_disconnect_by_func (clock, laid_out_cb, self);
  g_signal_connect_object (clock, "layout", G_CALLBACK (laid_out_cb), self,
                           G_CONNECT_SWAPPED | G_CONNECT_AFTER);
}

static void
update_needy (AgsSidebar *self)
{
  guint count =
      g_list_model_get_n_items (G_LIST_MODEL (gtk_list_view_get_model (self->needy_view)));
  g_autofree char *figure = count > 0 ? ags_format_count (count) : NULL;

  hold_still (self);
  ags_label_show_text (self->needy_count, figure);
  ags_widget_set_css_class (GTK_WIDGET (self->needy_view), "empty", count == 0);
  gtk_widget_set_can_focus (self->needy_scroller, count > 0);
}

/* @widget is a row, the list view’s widget around one, or something inside. */
static GtkWidget *
find_session_row (GtkWidget *widget)
{
  GtkWidget *child = widget != NULL ? gtk_widget_get_first_child (widget) : NULL;

  if (AGS_IS_SESSION_ROW (child))
    return child;

  return widget != NULL ? gtk_widget_get_ancestor (widget, AGS_TYPE_SESSION_ROW) : NULL;
}

/* The popover is ours, since a row may be recycled while it is open. */
static void
show_menu (AgsSidebar *self, GtkWidget *row, const GdkRectangle *anchor)
{
  g_autoptr (GMenuModel) menu =
      ags_session_menu_new (self->engine, ags_sidebar_row_get_session (AGS_SIDEBAR_ROW (row)));

  g_clear_pointer (&self->popover, gtk_widget_unparent);
  self->popover = g_object_new (GTK_TYPE_POPOVER_MENU, "menu-model", menu, "has-arrow", FALSE,
                                "halign", GTK_ALIGN_START, NULL);
  gtk_widget_set_parent (self->popover, GTK_WIDGET (self));
  gtk_popover_set_pointing_to (GTK_POPOVER (self->popover), anchor);
  gtk_popover_popup (GTK_POPOVER (self->popover));
}

static void
long_pressed_cb (GtkGesture *gesture, double x, double y, AgsSidebar *self)
{
  GtkWidget *row = find_session_row (gtk_widget_pick (GTK_WIDGET (self), x, y, GTK_PICK_DEFAULT));

  if (row == NULL)
    return;

  gtk_gesture_set_state (gesture, GTK_EVENT_SEQUENCE_CLAIMED);
  show_menu (self, row, &(GdkRectangle){ x, y, 1, 1 });
}

static void
right_clicked_cb (GtkGesture *gesture, int n_presses, double x, double y, AgsSidebar *self)
{
  long_pressed_cb (gesture, x, y, self);
}

static void
menu_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  GtkWidget *row = find_session_row (gtk_root_get_focus (gtk_widget_get_root (widget)));
  graphene_rect_t box;

  if (row != NULL && gtk_widget_compute_bounds (row, widget, &box))
    show_menu (AGS_SIDEBAR (widget), row,
               &(GdkRectangle){ box.origin.x, box.origin.y, box.size.width, box.size.height });
}

static GType
get_row_type (gpointer item)
{
  if (AGS_IS_SESSION (item))
    return AGS_TYPE_SESSION_ROW;
  if (AGS_IS_MACHINE (item))
    return AGS_TYPE_MACHINE_ROW;

  return ags_heading_get_folder (item) != NULL ? AGS_TYPE_FOLDER_ROW : AGS_TYPE_SERVER_ROW;
}

static void
bind_cb (GtkSignalListItemFactory *factory, GtkListItem *list_item, AgsSidebar *self)
{
  gpointer item = gtk_list_item_get_item (list_item);
  GtkWidget *row = gtk_list_item_get_child (list_item);

  if (row == NULL || G_OBJECT_TYPE (row) != get_row_type (item))
    {
      GtkGesture *click = gtk_gesture_click_new ();

      row = AGS_IS_SESSION (item) ? ags_session_row_new (
                ags_engine_get_clock (self->engine), ags_engine_get_servers (self->engine),
                factory == (gpointer) gtk_list_view_get_factory (self->needy_view))
                                  : g_object_new (get_row_type (item), NULL);
      g_signal_connect_object (click, "released", G_CALLBACK (row_clicked_cb), list_item,
                               G_CONNECT_DEFAULT);
      gtk_widget_add_controller (row, GTK_EVENT_CONTROLLER (click));
      gtk_list_item_set_child (list_item, row);
    }

  ags_sidebar_row_set_item (AGS_SIDEBAR_ROW (row), item);
}

static void
unbind_cb (GtkSignalListItemFactory *factory, GtkListItem *list_item)
{
  ags_sidebar_row_set_item (AGS_SIDEBAR_ROW (gtk_list_item_get_child (list_item)), NULL);
}

static void
select_requested_cb (AgsSidebar *self, AgsSession *session)
{
  g_signal_emit (self, selected_signal, 0, session);
}

static gboolean
scroll_cb (GtkWidget *widget, GdkFrameClock *clock, gpointer user_data)
{
  AgsSidebar *self = AGS_SIDEBAR (widget);
  GtkWidget *list_view = GTK_WIDGET (self->list_view);
  guint position = ags_sidebar_model_get_selected (self->model);

  if (position != GTK_INVALID_LIST_POSITION && gtk_widget_get_mapped (widget))
    {
      /* Scrolled before it has a size, a list view stays blank. Before it has laid out a new row,
       * it puts that row at the top. */
      if (gtk_widget_get_height (list_view) > 0 && self->n_scrolls_left <= N_SCROLLS)
        gtk_widget_activate_action (list_view, "list.scroll-to-item", "u", position);
      if (--self->n_scrolls_left > 0)
        return G_SOURCE_CONTINUE;

      /* The list holds still around the row last scrolled to. At the top that must be the first,
       * or new sessions would push the server's heading out of view. */
      if (gtk_widget_get_height (list_view) > 0
          && gtk_adjustment_get_value (get_adjustment (self)) == 0)
        gtk_widget_activate_action (list_view, "list.scroll-to-item", "u", 0);
    }

  self->scroll_tick = 0;
  return G_SOURCE_REMOVE;
}

static void
scroll_to_selected (AgsSidebar *self)
{
  self->n_scrolls_left = N_SCROLLS + 1;
  if (self->scroll_tick == 0)
    self->scroll_tick = gtk_widget_add_tick_callback (GTK_WIDGET (self), scroll_cb, NULL, NULL);
}

/* Tab leaves a list rather than stop at every session. The arrow keys move within it. */
static gboolean
ags_sidebar_focus (GtkWidget *widget, GtkDirectionType direction)
{
  GtkWidget *focus = gtk_root_get_focus (gtk_widget_get_root (widget));
  GtkWidget *list = focus != NULL && gtk_widget_is_ancestor (focus, widget)
                        ? gtk_widget_get_ancestor (focus, GTK_TYPE_LIST_VIEW)
                        : NULL;
  gboolean skips = list != NULL && find_session_row (focus) != NULL
                   && (direction == GTK_DIR_TAB_FORWARD || direction == GTK_DIR_TAB_BACKWARD);
  gboolean moved;

  if (skips)
    gtk_widget_set_can_focus (list, FALSE);
  moved = GTK_WIDGET_CLASS (ags_sidebar_parent_class)->focus (widget, direction);
  if (skips)
    gtk_widget_set_can_focus (list, TRUE);
  return moved;
}

static void
ags_sidebar_map (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (ags_sidebar_parent_class)->map (widget);

  scroll_to_selected (AGS_SIDEBAR (widget));
}

static void
set_menu_model (AgsSidebar *self, GMenuModel *menu)
{
  gtk_menu_button_set_menu_model (self->menu_button, menu);
}

static void
ags_sidebar_dispose (GObject *object)
{
  AgsSidebar *self = AGS_SIDEBAR (object);

  g_clear_pointer (&self->popover, gtk_widget_unparent);
  g_clear_object (&self->model);
  g_clear_object (&self->engine);

  G_OBJECT_CLASS (ags_sidebar_parent_class)->dispose (object);
}

static void
ags_sidebar_class_init (AgsSidebarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ags_sidebar_dispose;
  widget_class->focus = ags_sidebar_focus;
  widget_class->map = ags_sidebar_map;

  AGS_INPUT_PROPERTY (klass, "menu-model", G_TYPE_MENU_MODEL, set_menu_model);

  selected_signal = AGS_SIGNAL (klass, "selected", 1, AGS_TYPE_SESSION);
  activated_signal = AGS_SIGNAL (klass, "activated", 1, AGS_TYPE_SESSION);

  gtk_widget_class_install_action (widget_class, "sidebar.show-menu", NULL, menu_action);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Menu, 0, "sidebar.show-menu", NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_F10, GDK_SHIFT_MASK,
                                       "sidebar.show-menu", NULL);

  gtk_widget_class_set_css_name (widget_class, "sessionsidebar");
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/example/AgentShell/sidebar/ags-sidebar.ui");
  gtk_widget_class_bind_template_child (widget_class, AgsSidebar, menu_button);
  gtk_widget_class_bind_template_child (widget_class, AgsSidebar, list_view);
  gtk_widget_class_bind_template_child (widget_class, AgsSidebar, needy_scroller);
  gtk_widget_class_bind_template_child (widget_class, AgsSidebar, needy_count);
  gtk_widget_class_bind_template_child (widget_class, AgsSidebar, inbox_button);
  gtk_widget_class_bind_template_child (widget_class, AgsSidebar, needy_view);
  gtk_widget_class_bind_template_callback (widget_class, long_pressed_cb);
  gtk_widget_class_bind_template_callback (widget_class, right_clicked_cb);
  gtk_widget_class_bind_template_callback (widget_class, activate_cb);
  gtk_widget_class_bind_template_callback (widget_class, bind_cb);
  gtk_widget_class_bind_template_callback (widget_class, unbind_cb);
}

static void
ags_sidebar_init (AgsSidebar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
ags_sidebar_set_engine (AgsSidebar *self, AgsEngine *engine, AgsAttention *attention)
{
  g_autoptr (GtkNoSelection) needy =
      gtk_no_selection_new (g_object_ref (ags_attention_get_needy (attention)));

  g_return_if_fail (self->model == NULL);

  self->engine = g_object_ref (engine);
  gtk_list_view_set_model (self->needy_view, GTK_SELECTION_MODEL (needy));
  AGS_WATCH (self, needy, "items-changed", update_needy);
  update_needy (self);

  self->model =
      ags_sidebar_model_new (ags_engine_get_servers (engine), ags_engine_get_machines (engine));
  AGS_WATCH (self, self->model, "select-requested", select_requested_cb);
  gtk_list_view_set_model (self->list_view, GTK_SELECTION_MODEL (self->model));
}

void
ags_sidebar_set_selected (AgsSidebar *self, AgsSession *session)
{
  ags_sidebar_model_set_selected (self->model, session);
  scroll_to_selected (self);
}

void
ags_sidebar_mark_inbox (AgsSidebar *self, gboolean is_shown)
{
  ags_widget_set_css_class (self->inbox_button, "current", is_shown);
}

AgsSession *
ags_sidebar_get_neighbor (AgsSidebar *self, int direction)
{
  return ags_sidebar_model_get_neighbor (self->model, direction);
}
