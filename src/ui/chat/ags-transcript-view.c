/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/chat/ags-transcript-view.h"

#include "base/ags-property.h"
#include "ui/chat/ags-row-slot.h"

/* With the wait for the next frame, this makes about 25 updates a second. */
#define FLUSH_PAUSE_MS 40

struct _AgsTranscriptView
{
  AdwBin parent_instance;

  GtkScrolledWindow *window;
  GtkListView *list;
  GtkWidget *jump_button;

  AgsScroller *scroller;
  AgsRowModel *rows;
  guint tick_id;
  guint pause_id;
  guint settled_id;
  gboolean is_selecting;

  AgsRowPainter painter;
  gpointer painter_data;
};

G_DEFINE_FINAL_TYPE (AgsTranscriptView, ags_transcript_view, ADW_TYPE_BIN)

enum
{
  WANTS_OLDER,
  WANTS_NEWER,
  WANTS_LATEST,
  PAINT,
  N_SIGNALS
};

static guint signals[N_SIGNALS];

static void schedule_flush (AgsTranscriptView *self);

static void
end_pause_cb (gpointer user_data)
{
  AgsTranscriptView *self = user_data;

  self->pause_id = 0;
  schedule_flush (self);
}

static gboolean
flush_cb (GtkWidget *widget, GdkFrameClock *clock, gpointer user_data)
{
  AgsTranscriptView *self = AGS_TRANSCRIPT_VIEW (widget);

  self->tick_id = 0;
  if (self->rows != NULL && gtk_widget_get_mapped (widget))
    {
      self->pause_id = g_timeout_add_once (FLUSH_PAUSE_MS, end_pause_cb, self);
      ags_row_model_flush (self->rows);
      /* So that the scroller settles. Allocating the list would lay out the whole window. */
      gdk_frame_clock_request_phase (clock, GDK_FRAME_CLOCK_PHASE_LAYOUT);
    }

  return G_SOURCE_REMOVE;
}

/* No frame comes while the window is hidden, and so no flush. */
static void
schedule_flush (AgsTranscriptView *self)
{
  if (self->tick_id == 0 && self->pause_id == 0 && self->rows != NULL
      && ags_row_model_is_stale (self->rows) && gtk_widget_get_mapped (GTK_WIDGET (self)))
    self->tick_id = gtk_widget_add_tick_callback (GTK_WIDGET (self), flush_cb, NULL, NULL);
}

/* When the focused row goes, GTK would pick another, and the list would scroll to that. */
static void
give_up_focus (AgsTranscriptView *self)
{
  if (self->is_selecting)
    gtk_widget_grab_focus (GTK_WIDGET (self->window));
  else
    gtk_widget_activate_action (GTK_WIDGET (self), "chat.focus-composer", NULL);
}

static void
rows_changed_cb (AgsTranscriptView *self, guint position, guint n_removed, guint n_added)
{
  GtkWidget *item = n_removed > 0 ? gtk_widget_get_focus_child (GTK_WIDGET (self->list)) : NULL;
  AgsRowSlot *focused = item != NULL ? ags_row_slot_from_item (item) : NULL;

  if (focused != NULL && !ags_row_model_contains (self->rows, ags_row_slot_get_row (focused)))
    give_up_focus (self);

  ags_scroller_expect_rows (self->scroller, position, n_added);
}

static void
rows_flushed_cb (AgsTranscriptView *self)
{
  ags_scroller_set_open_ended (self->scroller, ags_row_model_has_newer (self->rows));
}

static gboolean
wants_older (AgsTranscriptView *self)
{
  return self->rows != NULL && ags_row_model_wants_older (self->rows)
         && ags_scroller_is_near_top (self->scroller);
}

static gboolean
wants_newer (AgsTranscriptView *self)
{
  return self->rows != NULL && ags_row_model_has_newer (self->rows)
         && !ags_row_model_is_stale (self->rows) && ags_scroller_is_near_bottom (self->scroller);
}

static void
after_settling_cb (gpointer user_data)
{
  AgsTranscriptView *self = user_data;

  self->settled_id = 0;
  gtk_widget_set_visible (self->jump_button, !ags_scroller_is_following (self->scroller));
  if (wants_older (self))
    g_signal_emit (self, signals[WANTS_OLDER], 0);
  else if (wants_newer (self))
    g_signal_emit (self, signals[WANTS_NEWER], 0);
}

static void
settled_cb (AgsTranscriptView *self)
{
  GtkWidget *focused = gtk_widget_get_focus_child (GTK_WIDGET (self->list));
  gboolean button_is_wrong =
      gtk_widget_get_visible (self->jump_button) == ags_scroller_is_following (self->scroller);

  if (focused != NULL && !gtk_widget_get_child_visible (focused))
    give_up_focus (self);

  /* The middle of a frame is no time to change the layout or the model. */
  if (self->settled_id == 0 && (button_is_wrong || wants_older (self) || wants_newer (self)))
    self->settled_id = g_timeout_add_once (0, after_settling_cb, self);
}

static void
item_changed_cb (GtkListItem *item, GParamSpec *pspec, AgsTranscriptView *self)
{
  AgsRowSlot *slot = AGS_ROW_SLOT (gtk_list_item_get_child (item));

  if (slot == NULL)
    return;

  ags_row_slot_set_row (slot, gtk_list_item_get_item (item));
  if (gtk_list_item_get_item (item) != NULL && !ags_row_slot_is_heavy (slot)
      && ags_scroller_may_build_ahead (self->scroller))
    ags_row_slot_fill (slot);
}

static void
set_up_item_cb (AgsTranscriptView *self, GtkListItem *item)
{
  gtk_list_item_set_activatable (item, FALSE);
  gtk_list_item_set_selectable (item, FALSE);
  gtk_list_item_set_child (item, ags_row_slot_new ());
  /* Not "bind": that comes for every row whenever one is added above it. */
  g_signal_connect_object (item, "notify::item", G_CALLBACK (item_changed_cb), self, 0);
}

static void
show_toggled_row (GtkWidget *widget, const char *action, GVariant *parameter)
{
  AgsTranscriptView *self = AGS_TRANSCRIPT_VIEW (widget);

  ags_scroller_hold (self->scroller);
  ags_row_model_flush (self->rows);
}

static GtkWidget *
step (GtkWidget *item, gboolean forward)
{
  return forward ? gtk_widget_get_next_sibling (item) : gtk_widget_get_prev_sibling (item);
}

static gboolean
focus_first_from (AgsTranscriptView *self, GtkWidget *item, gboolean forward)
{
  for (; item != NULL; item = step (item, forward))
    if (ags_scroller_move_focus (self->scroller, item,
                                 forward ? GTK_DIR_TAB_FORWARD : GTK_DIR_TAB_BACKWARD))
      return TRUE;

  return FALSE;
}

static gboolean
enter_list (AgsTranscriptView *self, gboolean forward)
{
  GtkWidget *list = GTK_WIDGET (self->list);
  GtkWidget *item;

  for (item = gtk_widget_get_first_child (list); item != NULL; item = step (item, TRUE))
    if (gtk_widget_get_mapped (item) && ags_row_slot_from_item (item) != NULL
        && ags_row_slot_focus_request (ags_row_slot_from_item (item)))
      {
        ags_scroller_reveal_focus (self->scroller);
        return TRUE;
      }

  item = forward ? gtk_widget_get_first_child (list) : gtk_widget_get_last_child (list);
  while (item != NULL && !gtk_widget_get_mapped (item))
    item = step (item, forward);

  return focus_first_from (self, item, forward);
}

/* A list view would enter at its first row, and give up at any row with nothing to focus. */
static gboolean
ags_transcript_view_focus (GtkWidget *widget, GtkDirectionType direction)
{
  AgsTranscriptView *self = AGS_TRANSCRIPT_VIEW (widget);
  GtkWidget *item = gtk_widget_get_focus_child (GTK_WIDGET (self->list));
  gboolean forward = direction == GTK_DIR_TAB_FORWARD || direction == GTK_DIR_DOWN;

  if (gtk_widget_is_focus (self->jump_button))
    return !forward && enter_list (self, FALSE);

  if (item != NULL && ags_scroller_move_focus (self->scroller, item, direction))
    return TRUE;
  if (direction == GTK_DIR_LEFT || direction == GTK_DIR_RIGHT)
    return FALSE;

  if (item != NULL)
    return focus_first_from (self, step (item, forward), forward);

  /* Far from the end, the button is the way to whatever waits there. */
  return gtk_widget_child_focus (self->jump_button, direction) || enter_list (self, forward);
}

static void
ags_transcript_view_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  AgsTranscriptView *self = AGS_TRANSCRIPT_VIEW (widget);

  gtk_snapshot_push_clip (snapshot, &GRAPHENE_RECT_INIT (0, 0, gtk_widget_get_width (widget),
                                                         gtk_widget_get_height (widget)));
  g_signal_emit (self, signals[PAINT], 0, snapshot);
  GTK_WIDGET_CLASS (ags_transcript_view_parent_class)->snapshot (widget, snapshot);
  if (self->painter != NULL)
    {
      g_autoptr (GPtrArray) slots = ags_transcript_view_list_slots (self);

      for (guint i = 0; i < slots->len; i++)
        self->painter (ags_row_slot_get_row (slots->pdata[i]), slots->pdata[i], widget, snapshot,
                       self->painter_data);
    }
  gtk_snapshot_pop (snapshot);
}

static void
ags_transcript_view_map (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (ags_transcript_view_parent_class)->map (widget);
  schedule_flush (AGS_TRANSCRIPT_VIEW (widget));
}

static void
ags_transcript_view_dispose (GObject *object)
{
  AgsTranscriptView *self = AGS_TRANSCRIPT_VIEW (object);

  if (self->scroller != NULL)
    ags_transcript_view_set_rows (self, NULL);
  g_clear_handle_id (&self->settled_id, g_source_remove);
  g_clear_object (&self->scroller);
  gtk_widget_dispose_template (GTK_WIDGET (self), AGS_TYPE_TRANSCRIPT_VIEW);

  G_OBJECT_CLASS (ags_transcript_view_parent_class)->dispose (object);
}

static void
ags_transcript_view_class_init (AgsTranscriptViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ags_transcript_view_dispose;
  widget_class->focus = ags_transcript_view_focus;
  widget_class->map = ags_transcript_view_map;
  widget_class->snapshot = ags_transcript_view_snapshot;

  signals[WANTS_OLDER] = AGS_SIGNAL (klass, "wants-older", 0);
  signals[WANTS_NEWER] = AGS_SIGNAL (klass, "wants-newer", 0);
  signals[WANTS_LATEST] = AGS_SIGNAL (klass, "wants-latest", 0);
  signals[PAINT] = AGS_SIGNAL (klass, "paint", 1, GTK_TYPE_SNAPSHOT);
  AGS_PROPERTY (klass, "rows", AGS_TYPE_ROW_MODEL, ags_transcript_view_get_rows);

  gtk_widget_class_install_action (widget_class, "transcript.show-toggled-row", NULL,
                                   show_toggled_row);

  gtk_widget_class_set_css_name (widget_class, "transcriptview");
  gtk_widget_class_set_template_from_resource (
      widget_class, "/org/example/AgentShell/chat/ags-transcript-view.ui");
  gtk_widget_class_bind_template_child (widget_class, AgsTranscriptView, window);
  gtk_widget_class_bind_template_child (widget_class, AgsTranscriptView, list);
  gtk_widget_class_bind_template_child (widget_class, AgsTranscriptView, jump_button);
  gtk_widget_class_bind_template_callback (widget_class, set_up_item_cb);
  gtk_widget_class_bind_template_callback (widget_class, ags_transcript_view_jump_to_end);
}

static void
ags_transcript_view_init (AgsTranscriptView *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));

  self->scroller = ags_scroller_new (self->window, self->list);
  g_signal_connect_swapped (self->scroller, "settled", G_CALLBACK (settled_cb), self);
}

void
ags_transcript_view_set_rows (AgsTranscriptView *self, AgsRowModel *rows)
{
  g_autoptr (GtkNoSelection) selection = NULL;

  if (self->rows != NULL)
    g_signal_handlers_disconnect_by_data (self->rows, self);
  g_clear_handle_id (&self->pause_id, g_source_remove);
  g_set_object (&self->rows, rows);
  ags_scroller_follow (self->scroller);

  if (rows != NULL)
    {
      g_signal_connect_swapped (rows, "stale", G_CALLBACK (schedule_flush), self);
      g_signal_connect_swapped (rows, "items-changed", G_CALLBACK (rows_changed_cb), self);
      g_signal_connect_swapped (rows, "flushed", G_CALLBACK (rows_flushed_cb), self);
      selection = gtk_no_selection_new (G_LIST_MODEL (g_object_ref (rows)));
    }

  gtk_list_view_set_model (self->list, GTK_SELECTION_MODEL (selection));
  g_object_notify (G_OBJECT (self), "rows");
  schedule_flush (self);
}

AgsRowModel *
ags_transcript_view_get_rows (AgsTranscriptView *self)
{
  return self->rows;
}

void
ags_transcript_view_jump_to_end (AgsTranscriptView *self)
{
  if (gtk_widget_is_focus (self->jump_button))
    give_up_focus (self);

  g_signal_emit (self, signals[WANTS_LATEST], 0);
  ags_scroller_follow (self->scroller);
}

void
ags_transcript_view_scroll_pages (AgsTranscriptView *self, double n_pages)
{
  ags_scroller_scroll_pages (self->scroller, n_pages);
}

void
ags_transcript_view_reveal (AgsTranscriptView *self, AgsRow *row, AgsLocateFunc locate,
                            gpointer user_data)
{
  ags_scroller_seek (self->scroller, row, locate, user_data);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

GPtrArray *
ags_transcript_view_list_slots (AgsTranscriptView *self)
{
  GPtrArray *slots = g_ptr_array_new ();

  for (GtkWidget *item = gtk_widget_get_first_child (GTK_WIDGET (self->list)); item != NULL;
       item = step (item, TRUE))
    {
      AgsRowSlot *slot = gtk_widget_get_mapped (item) ? ags_row_slot_from_item (item) : NULL;

      if (slot != NULL && ags_row_slot_get_row (slot) != NULL)
        g_ptr_array_add (slots, slot);
    }

  return slots;
}

GtkScrolledWindow *
ags_transcript_view_get_window (AgsTranscriptView *self)
{
  return self->window;
}

void
ags_transcript_view_set_selecting (AgsTranscriptView *self, gboolean selecting)
{
  self->is_selecting = selecting;
  ags_scroller_set_pinned (self->scroller, selecting);
}

gboolean
ags_transcript_view_get_selecting (AgsTranscriptView *self)
{
  return self->is_selecting;
}

void
ags_transcript_view_set_painter (AgsTranscriptView *self, AgsRowPainter painter, gpointer user_data)
{
  self->painter = painter;
  self->painter_data = user_data;
  gtk_widget_queue_draw (GTK_WIDGET (self));
}
