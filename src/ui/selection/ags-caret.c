/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/selection/ags-caret.h"

#include <math.h>

#include "base/ags-property.h"
#include "ui/selection/ags-row-text.h"
#include "ui/selection/ags-spots.h"
#include "ui/widgets/ags-compat.h"

/* Beyond the end of any line, and within Pango’s range. */
#define FAR 1e6F

struct _AgsCaret
{
  GObject parent_instance;

  AgsTranscriptView *view;
  AgsSelection *selection;

  gboolean is_shown;
  float column; /* that a run of moves up and down keeps to, or NAN */
  guint focus_id;
};

G_DEFINE_FINAL_TYPE (AgsCaret, ags_caret, G_TYPE_OBJECT)

static AgsRowModel *
get_rows (AgsCaret *self)
{
  return ags_transcript_view_get_rows (self->view);
}

static void
focus_text (gpointer user_data)
{
  AgsCaret *self = user_data;
  AgsSpot head = ags_selection_get_head (self->selection);
  g_autoptr (AgsRowLayout) layout = ags_spots_lay_out (self->view, head.row);
  int position = 0;
  GtkWidget *widget = layout ? ags_row_layout_find_widget (layout, head.offset, &position) : NULL;
  GtkTextBuffer *buffer;
  GtkTextIter iter;

  self->focus_id = 0;
  if (widget == NULL || !ags_spots_is_text (self->view, widget))
    widget = GTK_WIDGET (ags_transcript_view_get_window (self->view));
  /* Not by grabbing it, which has a label select all of itself. */
  gtk_root_set_focus (gtk_widget_get_root (widget), widget);

  if (GTK_IS_LABEL (widget))
    gtk_label_select_region (GTK_LABEL (widget), position, position);
  else if (GTK_IS_TEXT_VIEW (widget))
    {
      buffer = gtk_text_view_get_buffer (GTK_TEXT_VIEW (widget));
      gtk_text_buffer_get_iter_at_offset (buffer, &iter, position);
      gtk_text_buffer_place_cursor (buffer, &iter);
    }
}

static gboolean
locate_cb (GtkWidget *widget, GtkWidget *list, graphene_rect_t *bounds, gpointer user_data)
{
  AgsCaret *self = user_data;
  AgsSpot head = ags_selection_get_head (self->selection);
  g_autoptr (AgsRowLayout) layout =
      ags_row_layout_new (ags_row_model_get (get_rows (self), head.row), widget, list);

  if (ags_row_layout_uncover (layout, head.offset))
    return FALSE;

  *bounds = ags_row_layout_locate (layout, head.offset);
  /* The middle of a frame is no time to move the focus. */
  if (self->focus_id == 0)
    self->focus_id = g_idle_add_once (focus_text, self);
  return TRUE;
}

static void
reveal (AgsCaret *self)
{
  AgsSpot head = ags_selection_get_head (self->selection);

  if (!self->is_shown)
    {
      self->is_shown = TRUE;
      g_object_notify (G_OBJECT (self), "shown");
    }
  ags_transcript_view_reveal (self->view, ags_row_model_get (get_rows (self), head.row), locate_cb,
                              self);
}

static void
paint_cb (AgsCaret *self, GtkSnapshot *snapshot)
{
  g_autoptr (AgsRowLayout) layout = NULL;
  graphene_rect_t box;
  GdkRGBA color;
  AgsSpot head;

  if (!self->is_shown)
    return;

  head = ags_selection_get_head (self->selection);
  if ((layout = ags_spots_lay_out (self->view, head.row)) == NULL)
    return;

  box = ags_row_layout_locate (layout, head.offset);
  color = ags_compat_get_color (GTK_WIDGET (self->view), "accent_color");
  gtk_snapshot_append_color (snapshot, &color, graphene_rect_inset (&box, -1, 0));
}

static gboolean
runs_from_right (AgsCaret *self, AgsSpot spot)
{
  g_autoptr (AgsRowLayout) layout = ags_spots_lay_out (self->view, spot.row);
  int position;
  GtkWidget *widget = layout ? ags_row_layout_find_widget (layout, spot.offset, &position) : NULL;

  return widget != NULL && gtk_widget_get_direction (widget) == GTK_TEXT_DIR_RTL;
}

static AgsSpot
move_by_line (AgsCaret *self, AgsSpot spot, gboolean forward)
{
  g_autoptr (AgsRowLayout) layout = ags_spots_lay_out (self->view, spot.row);
  g_autoptr (AgsRowLayout) next = NULL;
  graphene_rect_t cursor = { 0 };

  if (layout != NULL)
    {
      cursor = ags_row_layout_locate (layout, spot.offset);
      cursor.origin.x = self->column = isnan (self->column) ? cursor.origin.x : self->column;
      if (ags_row_layout_pick_beyond (layout, cursor, forward, &spot.offset))
        return spot;
    }

  if (!ags_units_skip_rows (get_rows (self), &spot.row, forward))
    return forward ? ags_units_get_row_end (get_rows (self), spot.row) : (AgsSpot){ spot.row, 0 };

  spot = forward ? (AgsSpot){ spot.row, 0 } : ags_units_get_row_end (get_rows (self), spot.row);
  if (layout != NULL && (next = ags_spots_lay_out (self->view, spot.row)) != NULL)
    ags_row_layout_pick_beyond (next, cursor, forward, &spot.offset);
  return spot;
}

static AgsSpot
move_to_line_end (AgsCaret *self, AgsSpot spot, gboolean forward)
{
  g_autoptr (AgsRowLayout) layout = ags_spots_lay_out (self->view, spot.row);
  graphene_rect_t cursor;
  AgsSpot start, end;

  if (layout == NULL)
    {
      ags_units_find (get_rows (self), spot, AGS_UNIT_PARAGRAPH, &start, &end);
      return forward ? end : start;
    }

  cursor = ags_row_layout_locate (layout, spot.offset);
  spot.offset = ags_row_layout_pick (
      layout, GRAPHENE_POINT_INIT (forward != runs_from_right (self, spot) ? FAR : -FAR,
                                   cursor.origin.y + cursor.size.height / 2));
  return spot;
}

/* To the edge of the view, which then moves on by half a page to show it. */
static AgsSpot
move_by_page (AgsCaret *self, AgsSpot spot, gboolean forward)
{
  float y = forward ? gtk_widget_get_height (GTK_WIDGET (self->view)) : 0;
  AgsSpot edge;

  if (ags_spots_pick (self->view, GRAPHENE_POINT_INIT (0, y), &edge)
      && (ags_spot_compare (edge, spot) > 0) == forward)
    spot = edge;
  return move_by_line (self, spot, forward);
}

static AgsSpot
move_sideways (AgsCaret *self, AgsSpot spot, gboolean rightward, GdkModifierType modifiers)
{
  gboolean forward = rightward != runs_from_right (self, spot);
  AgsSpot start, end;

  if (modifiers == 0 && ags_selection_get_bounds (self->selection, &start, &end))
    return forward ? end : start;

  return ags_units_step (get_rows (self), spot,
                         modifiers & GDK_CONTROL_MASK ? AGS_UNIT_WORD : AGS_UNIT_CHARACTER,
                         forward);
}

static void
selection_changed_cb (AgsCaret *self)
{
  if (!ags_selection_is_placed (self->selection))
    ags_caret_hide (self);
}

static void
ags_caret_finalize (GObject *object)
{
  g_clear_handle_id (&AGS_CARET (object)->focus_id, g_source_remove);

  G_OBJECT_CLASS (ags_caret_parent_class)->finalize (object);
}

static void
ags_caret_class_init (AgsCaretClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_caret_finalize;

  AGS_PROPERTY (klass, "shown", G_TYPE_BOOLEAN, ags_caret_get_shown);
}

static void
ags_caret_init (AgsCaret *self)
{
  self->column = NAN;
}

AgsCaret *
ags_caret_new (AgsTranscriptView *view, AgsSelection *selection)
{
  AgsCaret *self = g_object_new (AGS_TYPE_CARET, NULL);

  self->view = view;
  self->selection = selection;
  AGS_WATCH (self, view, "paint", paint_cb);
  AGS_WATCH (self, selection, "changed", selection_changed_cb);
  return self;
}

gboolean
ags_caret_get_shown (AgsCaret *self)
{
  return self->is_shown;
}

void
ags_caret_show (AgsCaret *self)
{
  AgsSpot spot, start, end;

  if (!ags_selection_get_bounds (self->selection, &start, &end))
    {
      if (!ags_spots_pick (self->view,
                           GRAPHENE_POINT_INIT (0, gtk_widget_get_height (GTK_WIDGET (self->view))),
                           &spot)
          || (*ags_row_get_text (ags_row_model_get (get_rows (self), spot.row)) == '\0'
              && !ags_units_skip_rows (get_rows (self), &spot.row, FALSE)))
        return;

      ags_units_find (get_rows (self), spot, AGS_UNIT_MESSAGE, &start, &end);
      ags_selection_begin (self->selection, start, AGS_UNIT_CHARACTER);
    }

  reveal (self);
  /* At once, for the keys that follow. */
  g_clear_handle_id (&self->focus_id, g_source_remove);
  focus_text (self);
}

void
ags_caret_hide (AgsCaret *self)
{
  self->column = NAN;
  if (!self->is_shown)
    return;

  self->is_shown = FALSE;
  g_clear_handle_id (&self->focus_id, g_source_remove);
  ags_transcript_view_reveal (self->view, NULL, NULL, NULL);
  g_object_notify (G_OBJECT (self), "shown");
}

gboolean
ags_caret_take_key (AgsCaret *self, guint key, GdkModifierType modifiers)
{
  AgsSpot spot = ags_selection_get_head (self->selection), start, end;
  gboolean forward = key == GDK_KEY_Down || key == GDK_KEY_Page_Down || key == GDK_KEY_End;

  if ((modifiers & ~(GDK_SHIFT_MASK | GDK_CONTROL_MASK)) != 0)
    return FALSE;

  if (key != GDK_KEY_Up && key != GDK_KEY_Down)
    self->column = NAN;

  if (key == GDK_KEY_Left || key == GDK_KEY_Right)
    spot = move_sideways (self, spot, key == GDK_KEY_Right, modifiers);
  else if (key == GDK_KEY_Up || key == GDK_KEY_Down)
    spot = move_by_line (self, spot, forward);
  else if (key == GDK_KEY_Page_Up || key == GDK_KEY_Page_Down)
    spot = move_by_page (self, spot, forward);
  else if (key != GDK_KEY_Home && key != GDK_KEY_End)
    return FALSE;
  else if ((modifiers & GDK_CONTROL_MASK) == 0)
    spot = move_to_line_end (self, spot, forward);
  else
    {
      ags_units_find (get_rows (self), spot, AGS_UNIT_ALL, &start, &end);
      spot = forward ? end : start;
    }

  if ((modifiers & GDK_SHIFT_MASK) != 0)
    ags_selection_extend (self->selection, spot, AGS_UNIT_CHARACTER);
  else
    ags_selection_begin (self->selection, spot, AGS_UNIT_CHARACTER);
  reveal (self);
  return TRUE;
}
