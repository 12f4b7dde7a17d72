/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/chat/ags-scroller.h"

#include <math.h>

#include "base/ags-property.h"
#include "ui/chat/ags-row-slot.h"
#include "ui/chat/ags-slots.h"

/* A list view rounds its position, so smaller differences mean nothing. */
#define TOLERANCE 1.5
/* The frame clock gives up after four, and what is done in one can take two more. */
#define MAX_LAYOUTS_PER_FRAME 2
#define MANY_ROWS 40
#define MAX_ROWS_BUILT_AHEAD 8
#define NEAR_END_PAGES 2
#define TEND_DELAY_MS 60
#define REVEAL_MARGIN 12
#define MAX_SEEK_LAYOUTS 90

struct _AgsScroller
{
  GObject parent_instance;

  GtkScrolledWindow *window;
  GtkWidget *list;
  GtkAdjustment *adjustment;
  GSignalGroup *clock_signals;
  GSignalGroup *root_signals;

  gboolean is_following;
  gboolean is_pinned;
  gboolean is_open_ended;
  gboolean is_jumping;
  gboolean is_revealing_focus;

  /* Heights out of view are guesses, so a place is a row and where its top is in the view. */
  AgsRow *anchor;
  double anchor_top;
  gboolean has_strayed; /* from it, since the reader last scrolled */

  AgsRow *sought;
  AgsLocateFunc locate;
  gpointer locate_data;
  guint n_seek_layouts;
  gboolean is_centering;

  /* To tell the reader's scrolling from ours and the list's. */
  double known_value;
  gboolean focus_has_moved;

  gint64 frame;
  guint n_layouts;
  guint n_built_ahead;
  guint tend_id;
  gboolean is_tending;
  double tended_value;
};

G_DEFINE_FINAL_TYPE (AgsScroller, ags_scroller, G_TYPE_OBJECT)

static guint settled_signal;

static double
get_page_size (AgsScroller *self)
{
  return gtk_adjustment_get_page_size (self->adjustment);
}

static double
get_distance_to_end (AgsScroller *self)
{
  return gtk_adjustment_get_upper (self->adjustment) - get_page_size (self)
         - gtk_adjustment_get_value (self->adjustment);
}

static gboolean
has_reached_end (AgsScroller *self)
{
  return !self->is_open_ended && get_distance_to_end (self) < TOLERANCE;
}

/* Returns whether that moved anything. */
static gboolean
move_by (AgsScroller *self, double distance)
{
  double value = gtk_adjustment_get_value (self->adjustment);

  distance = CLAMP (distance, -value, get_distance_to_end (self));
  if (fabs (distance) < TOLERANCE)
    return FALSE;

  self->known_value = value + distance;
  gtk_adjustment_set_value (self->adjustment, self->known_value);
  return TRUE;
}

/* A fling goes on setting positions that were worked out when it began. */
static void
stop_fling (AgsScroller *self)
{
  gtk_scrolled_window_set_kinetic_scrolling (self->window, FALSE);
  gtk_scrolled_window_set_kinetic_scrolling (self->window, TRUE);
}

static AgsRow *
get_row (GtkWidget *item)
{
  AgsRowSlot *slot = ags_row_slot_from_item (item);

  return slot != NULL ? ags_row_slot_get_row (slot) : NULL;
}

static GtkWidget *
find_first_in_view (AgsScroller *self, double *top)
{
  for (GtkWidget *item = gtk_widget_get_first_child (self->list); item != NULL;
       item = gtk_widget_get_next_sibling (item))
    {
      graphene_rect_t bounds;

      if (gtk_widget_get_mapped (item) && get_row (item) != NULL
          && ags_row_get_kind (get_row (item)) != AGS_ROW_HEAD
          && gtk_widget_compute_bounds (item, self->list, &bounds)
          && bounds.origin.y + bounds.size.height > 0)
        {
          *top = bounds.origin.y;
          return item;
        }
    }

  return NULL;
}

/* Rows out of view have no allocation, so this adds up the heights on the way to @row. */
static gboolean
locate_row (AgsScroller *self, AgsRow *row, double *top)
{
  double first_top;
  GtkWidget *first = find_first_in_view (self, &first_top);

  if (first == NULL)
    return FALSE;

  *top = first_top;
  for (GtkWidget *item = first; item != NULL; item = gtk_widget_get_next_sibling (item))
    {
      if (get_row (item) == row)
        return TRUE;
      *top += ags_slots_measure (self->list, item);
    }

  *top = first_top;
  for (GtkWidget *item = gtk_widget_get_prev_sibling (first); item != NULL;
       item = gtk_widget_get_prev_sibling (item))
    {
      *top -= ags_slots_measure (self->list, item);
      if (get_row (item) == row)
        return TRUE;
    }

  return FALSE;
}

static void
pick_anchor (AgsScroller *self)
{
  GtkWidget *item = self->is_following ? NULL : find_first_in_view (self, &self->anchor_top);

  g_clear_object (&self->anchor);
  if (item != NULL)
    self->anchor = g_object_ref (get_row (item));
}

/* How far to scroll to see a span of the list, or its nearer end if it is too tall. */
static double
get_distance_to (AgsScroller *self, double top, double height)
{
  double to_top = top - REVEAL_MARGIN;
  double to_bottom = top + height + REVEAL_MARGIN - get_page_size (self);

  return CLAMP (0, MIN (to_top, to_bottom), MAX (to_top, to_bottom));
}

static double
get_distance_to_focus (AgsScroller *self)
{
  GtkWidget *focus = gtk_root_get_focus (gtk_widget_get_root (self->list));
  graphene_rect_t bounds;
  double in_view;

  if (focus == NULL || !gtk_widget_is_ancestor (focus, self->list) || !gtk_widget_get_mapped (focus)
      || !gtk_widget_compute_bounds (focus, self->list, &bounds))
    return 0;

  in_view =
      MIN (bounds.origin.y + bounds.size.height, get_page_size (self)) - MAX (bounds.origin.y, 0);
  return in_view >= MIN (bounds.size.height, 2 * REVEAL_MARGIN)
             ? 0
             : get_distance_to (self, bounds.origin.y, bounds.size.height);
}

static void
tend_cb (gpointer user_data)
{
  AgsScroller *self = user_data;
  double value = gtk_adjustment_get_value (self->adjustment), top;
  /* What is built behind a fast stream would be out of reach again before anybody saw it. */
  gboolean is_racing = self->is_following && value - self->tended_value > get_page_size (self) / 2;

  self->tended_value = value;
  self->is_tending = ags_slots_tend (self->list, find_first_in_view (self, &top), !is_racing);
  self->tend_id = is_racing ? g_timeout_add_once (TEND_DELAY_MS, tend_cb, self) : 0;
}

static GtkWidget *
find_item (AgsScroller *self, AgsRow *row)
{
  GtkWidget *item = gtk_widget_get_first_child (self->list);

  while (item != NULL && get_row (item) != row)
    item = gtk_widget_get_next_sibling (item);

  return item;
}

/* Returns FALSE if the list no longer has it. */
static gboolean
scroll_to_row (AgsScroller *self, AgsRow *row)
{
  GtkSelectionModel *selection = gtk_list_view_get_model (GTK_LIST_VIEW (self->list));
  GListModel *rows = gtk_no_selection_get_model (GTK_NO_SELECTION (selection));
  guint position;

  return ags_row_model_find (AGS_ROW_MODEL (rows), row, &position)
         && gtk_widget_activate_action (self->list, "list.scroll-to-item", "u", position);
}

/* Heights out of view are guesses, so a long jump takes several tries. Returns whether it is over.
 */
static gboolean
approach_sought (AgsScroller *self)
{
  GtkWidget *item = find_item (self, self->sought);
  graphene_rect_t spot;

  if (++self->n_seek_layouts > MAX_SEEK_LAYOUTS)
    return TRUE;

  if (item == NULL || !gtk_widget_get_mapped (item))
    {
      self->is_centering = TRUE;
      return !scroll_to_row (self, self->sought);
    }

  /* Rows above it that outgrow their guessed heights would push it out of view. */
  if (ags_slots_fill_in_view (self->list)
      || !self->locate (GTK_WIDGET (ags_row_slot_from_item (item)), self->list, &spot,
                        self->locate_data))
    return FALSE;

  spot.size.height = MIN (spot.size.height, get_page_size (self) / 2);
  self->is_centering |= get_distance_to (self, spot.origin.y, spot.size.height) != 0;
  if (!self->is_centering
      || !move_by (self, spot.origin.y + (spot.size.height - get_page_size (self)) / 2))
    return TRUE;

  self->is_centering = FALSE;
  return FALSE;
}

/* Returns whether that takes another layout. */
static gboolean
return_to_anchor (AgsScroller *self)
{
  double top;

  if (locate_row (self, self->anchor, &top))
    return move_by (self, top - self->anchor_top);

  /* Scrolled twice between layouts, a list view may land anywhere. */
  if (self->has_strayed)
    return FALSE;

  self->has_strayed = TRUE;
  scroll_to_row (self, self->anchor);
  gtk_widget_queue_allocate (self->list);
  return TRUE;
}

/* Likewise. */
static gboolean
correct_position (AgsScroller *self)
{
  if (self->is_jumping)
    {
      move_by (self, get_distance_to_end (self));
      self->is_jumping = FALSE;
      ags_slots_fill_last_page (self->list);
      gtk_widget_queue_allocate (self->list);
      return TRUE;
    }

  if (self->sought != NULL)
    {
      self->is_following = FALSE;
      g_clear_object (&self->anchor);
      if (approach_sought (self))
        {
          g_clear_object (&self->sought);
          return FALSE;
        }

      gtk_widget_queue_allocate (self->list);
      return TRUE;
    }

  if (self->is_following)
    {
      gboolean has_moved = move_by (self, get_distance_to_end (self));

      return ags_slots_fill_last_page (self->list) || has_moved;
    }
  if (self->is_revealing_focus)
    return move_by (self, get_distance_to_focus (self));

  return self->anchor != NULL && return_to_anchor (self);
}

static gboolean
lay_out_again_cb (GtkWidget *list, GdkFrameClock *clock, gpointer user_data)
{
  gtk_widget_queue_allocate (list);
  return G_SOURCE_REMOVE;
}

/* Set any earlier, a value moves the adjustment and not the rows; any later, a frame lags. */
static void
after_layout_cb (AgsScroller *self, GdkFrameClock *clock)
{
  if (self->frame != gdk_frame_clock_get_frame_counter (clock))
    self->n_layouts = 0;
  self->frame = gdk_frame_clock_get_frame_counter (clock);

  if (++self->n_layouts > MAX_LAYOUTS_PER_FRAME)
    {
      gtk_widget_add_tick_callback (self->list, lay_out_again_cb, NULL, NULL);
      return;
    }
  if (correct_position (self))
    return;

  /* After a leap, rows that outgrow their guessed heights must not move the first one. */
  if (self->anchor == NULL)
    pick_anchor (self);
  if (ags_slots_fill_in_view (self->list))
    return;

  if (self->tend_id == 0)
    self->tend_id = g_timeout_add_once (self->is_tending ? 0 : TEND_DELAY_MS, tend_cb, self);

  self->n_built_ahead = 0;
  self->is_revealing_focus = self->focus_has_moved = FALSE;
  self->is_following |= !self->is_pinned && has_reached_end (self);
  pick_anchor (self);
  g_signal_emit (self, settled_signal, 0);
}

static void
focus_moved_cb (AgsScroller *self)
{
  if (gtk_widget_get_focus_child (self->list) == NULL)
    return;

  /* The list may scroll to it, which is undone unless the keyboard took it out of view. */
  self->focus_has_moved = TRUE;
  gtk_widget_queue_allocate (self->list);
}

/* Comes before "value-changed" when a layout changes both the height and the value. */
static void
bounds_changed_cb (AgsScroller *self)
{
  self->known_value = gtk_adjustment_get_value (self->adjustment);
}

static gboolean
is_in_layout (AgsScroller *self)
{
  GdkFrameClock *clock = gtk_widget_get_frame_clock (self->list);
  GSignalInvocationHint *phase = clock != NULL ? g_signal_get_invocation_hint (clock) : NULL;

  return phase != NULL && g_str_equal (g_signal_name (phase->signal_id), "layout");
}

static void
value_changed_cb (AgsScroller *self)
{
  double distance = gtk_adjustment_get_value (self->adjustment) - self->known_value;

  self->known_value += distance;
  if (distance == 0 || self->focus_has_moved || is_in_layout (self))
    return;

  if (!self->is_pinned && has_reached_end (self))
    self->is_following = TRUE;
  else if (distance < 0 && self->is_following)
    {
      self->is_following = FALSE;
      /* The rows have yet to move. */
      pick_anchor (self);
    }

  self->anchor_top -= distance;
  self->has_strayed = FALSE;
  if (fabs (distance) > get_page_size (self))
    g_clear_object (&self->anchor);
}

static void
map_cb (AgsScroller *self)
{
  g_signal_group_set_target (self->clock_signals, gtk_widget_get_frame_clock (self->list));
  g_signal_group_set_target (self->root_signals, gtk_widget_get_root (self->list));
  gtk_widget_queue_allocate (self->list);
}

static void
unmap_cb (AgsScroller *self)
{
  g_clear_handle_id (&self->tend_id, g_source_remove);
  g_signal_group_set_target (self->clock_signals, NULL);
  g_signal_group_set_target (self->root_signals, NULL);
}

static void
ags_scroller_finalize (GObject *object)
{
  AgsScroller *self = AGS_SCROLLER (object);

  g_clear_handle_id (&self->tend_id, g_source_remove);
  g_object_unref (self->clock_signals);
  g_object_unref (self->root_signals);
  g_clear_object (&self->anchor);
  g_clear_object (&self->sought);

  G_OBJECT_CLASS (ags_scroller_parent_class)->finalize (object);
}

static void
ags_scroller_class_init (AgsScrollerClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_scroller_finalize;

  settled_signal = AGS_SIGNAL (klass, "settled", 0);
}

static void
ags_scroller_init (AgsScroller *self)
{
  self->is_following = TRUE;

  self->clock_signals = g_signal_group_new (GDK_TYPE_FRAME_CLOCK);
  g_signal_group_connect_data (self->clock_signals, "layout", G_CALLBACK (after_layout_cb), self,
                               NULL, G_CONNECT_SWAPPED | G_CONNECT_AFTER);
  self->root_signals = g_signal_group_new (GTK_TYPE_WINDOW);
  g_signal_group_connect_swapped (self->root_signals, "notify::focus-widget",
                                  G_CALLBACK (focus_moved_cb), self);
}

AgsScroller *
ags_scroller_new (GtkScrolledWindow *window, GtkListView *list)
{
  AgsScroller *self = g_object_new (AGS_TYPE_SCROLLER, NULL);

  self->window = window;
  self->list = GTK_WIDGET (list);
  self->adjustment = gtk_scrolled_window_get_vadjustment (window);

  AGS_WATCH (self, list, "map", map_cb);
  AGS_WATCH (self, list, "unmap", unmap_cb);
  AGS_WATCH (self, self->adjustment, "changed", bounds_changed_cb);
  AGS_WATCH (self, self->adjustment, "value-changed", value_changed_cb);
  return self;
}

void
ags_scroller_follow (AgsScroller *self)
{
  stop_fling (self);
  g_clear_object (&self->sought);
  self->is_following = TRUE;
  gtk_widget_queue_allocate (self->list);
}

gboolean
ags_scroller_is_following (AgsScroller *self)
{
  return self->is_following || (self->is_pinned && has_reached_end (self));
}

void
ags_scroller_hold (AgsScroller *self)
{
  self->is_following = FALSE;
  pick_anchor (self);
  gtk_widget_queue_allocate (self->list);
}

void
ags_scroller_set_pinned (AgsScroller *self, gboolean pinned)
{
  if (self->is_pinned == pinned)
    return;

  self->is_pinned = pinned;
  if (pinned)
    ags_scroller_hold (self);
  else
    gtk_widget_queue_allocate (self->list);
}

gboolean
ags_scroller_move_focus (AgsScroller *self, GtkWidget *item, GtkDirectionType direction)
{
  gboolean is_in_view = gtk_widget_get_child_visible (item);
  double top = 0;

  if (get_row (item) == NULL || (!is_in_view && !locate_row (self, get_row (item), &top)))
    return FALSE;

  /* The list unmaps the rows out of view, and the focus passes over what is unmapped. */
  gtk_widget_set_child_visible (item, TRUE);
  ags_row_slot_fill (ags_row_slot_from_item (item));
  if (!gtk_widget_child_focus (GTK_WIDGET (ags_row_slot_from_item (item)), direction))
    {
      gtk_widget_set_child_visible (item, is_in_view);
      return FALSE;
    }

  if (!is_in_view)
    move_by (self, get_distance_to (self, top, ags_slots_measure (self->list, item)));
  ags_scroller_reveal_focus (self);
  return TRUE;
}

void
ags_scroller_reveal_focus (AgsScroller *self)
{
  self->is_revealing_focus = TRUE;
  self->is_following = FALSE;
  gtk_widget_queue_allocate (self->list);
}

void
ags_scroller_seek (AgsScroller *self, AgsRow *row, AgsLocateFunc locate, gpointer user_data)
{
  g_set_object (&self->sought, row);
  self->locate = locate;
  self->locate_data = user_data;
  self->n_seek_layouts = 0;
  self->is_centering = FALSE;

  stop_fling (self);
  gtk_widget_queue_allocate (self->list);
}

void
ags_scroller_scroll_pages (AgsScroller *self, double n_pages)
{
  gtk_adjustment_set_value (self->adjustment,
                            gtk_adjustment_get_value (self->adjustment)
                                + n_pages * gtk_adjustment_get_page_increment (self->adjustment));
}

gboolean
ags_scroller_is_near_top (AgsScroller *self)
{
  double value = gtk_adjustment_get_value (self->adjustment);

  /* Somebody who has not scrolled needs no more than fills the view. */
  return self->is_following ? value < TOLERANCE : value < NEAR_END_PAGES * get_page_size (self);
}

gboolean
ags_scroller_is_near_bottom (AgsScroller *self)
{
  return get_distance_to_end (self) < NEAR_END_PAGES * get_page_size (self);
}

void
ags_scroller_set_open_ended (AgsScroller *self, gboolean open_ended)
{
  self->is_open_ended = open_ended;
}

void
ags_scroller_expect_rows (AgsScroller *self, guint position, guint n_added)
{
  if (self->is_following)
    self->is_jumping |= n_added > MANY_ROWS;
  else if (position == 0)
    stop_fling (self);
}

gboolean
ags_scroller_may_build_ahead (AgsScroller *self)
{
  return !self->is_jumping && self->n_built_ahead++ < MAX_ROWS_BUILT_AHEAD;
}
