/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/widgets/ags-shown-text.h"

#include "base/ags-bidi.h"

#define SIDE_MARGIN 24

static void
collect (GPtrArray *widgets, GtkWidget *widget)
{
  if (!gtk_widget_get_visible (widget))
    return;

  if (GTK_IS_TEXT_VIEW (widget)
      || (GTK_IS_LABEL (widget) && gtk_label_get_selectable (GTK_LABEL (widget))))
    g_ptr_array_add (widgets, widget);
  else
    for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL;
         child = gtk_widget_get_next_sibling (child))
      collect (widgets, child);
}

static int
get_index (GtkLabel *label, int offset)
{
  const char *text = gtk_label_get_text (label);

  return g_utf8_offset_to_pointer (text, offset) - text;
}

static graphene_rect_t
place_in_label (GtkLabel *label, PangoRectangle extents)
{
  int x, y;

  gtk_label_get_layout_offsets (label, &x, &y);
  /* By its edges, so that the boxes of two lines meet without overlapping. */
  pango_extents_to_pixels (NULL, &extents);
  return GRAPHENE_RECT_INIT (x + extents.x, y + extents.y, extents.width, extents.height);
}

static graphene_rect_t
place_in_view (GtkTextView *view, const GtkTextIter *iter, gboolean is_cursor)
{
  GdkRectangle area;
  graphene_rect_t box;
  int y, height, x;

  gtk_text_view_get_iter_location (view, iter, &area);
  /* With the padding of its line, unless that line wraps. */
  gtk_text_view_get_line_yrange (view, iter, &y, &height);
  if (height > area.height && height < 2 * area.height)
    area = (GdkRectangle){ area.x, y, area.width, height };

  gtk_text_view_buffer_to_window_coords (view, GTK_TEXT_WINDOW_WIDGET, area.x, area.y, &x, &y);
  /* This turns a width that runs from right to left around. */
  return *graphene_rect_init (&box, x, y, is_cursor ? 0 : area.width, area.height);
}

static void
measure_label (GtkLabel *label, int start, int end, GArray *boxes)
{
  g_autoptr (PangoLayoutIter) iter = pango_layout_get_iter (gtk_label_get_layout (label));

  do
    {
      PangoLayoutLine *line = pango_layout_iter_get_line_readonly (iter);
      int from = MAX (start, line->start_index), to = MIN (end, line->start_index + line->length);
      g_autofree int *ranges = NULL;
      int n_ranges = 0, top, bottom;

      pango_layout_iter_get_line_yrange (iter, &top, &bottom);
      if (from < to)
        pango_layout_line_get_x_ranges (line, from, to, &ranges, &n_ranges);
      for (int *range = ranges; n_ranges-- > 0; range += 2)
        {
          graphene_rect_t box = place_in_label (
              label, (PangoRectangle){ range[0], top, range[1] - range[0], bottom - top });

          g_array_append_val (boxes, box);
        }
    }
  while (pango_layout_iter_next_line (iter));
}

/* Joins @box to the last one if they are neighbors, or if there is known to be no gap between. */
static void
add_box (GArray *boxes, graphene_rect_t box, gboolean has_no_gap)
{
  graphene_rect_t *last =
      boxes->len > 0 ? &g_array_index (boxes, graphene_rect_t, boxes->len - 1) : NULL;

  if (last != NULL && box.origin.y < last->origin.y + last->size.height / 2
      && (has_no_gap
          || (box.origin.x <= last->origin.x + last->size.width + 1
              && last->origin.x <= box.origin.x + box.size.width + 1)))
    graphene_rect_union (last, &box, last);
  else
    g_array_append_val (boxes, box);
}

static gboolean
runs_from_right (gunichar character, gpointer user_data)
{
  return ags_bidi_is_right_to_left (character);
}

static void
measure_view (GtkTextView *view, int start, int end, GArray *boxes)
{
  GtkTextBuffer *buffer = gtk_text_view_get_buffer (view);
  GtkTextIter iter, limit;

  gtk_text_buffer_get_iter_at_offset (buffer, &iter, start);
  gtk_text_buffer_get_iter_at_offset (buffer, &limit, end);
  while (gtk_text_iter_compare (&iter, &limit) < 0)
    {
      GtkTextIter next = iter, probe = iter;
      gboolean is_plain;

      gtk_text_view_forward_display_line (view, &next);
      if (gtk_text_iter_compare (&next, &limit) > 0 || gtk_text_iter_equal (&next, &iter))
        next = limit;

      /* Then it runs one way, and its two ends are enough. */
      is_plain = !runs_from_right (gtk_text_iter_get_char (&iter), NULL)
                 && !gtk_text_iter_forward_find_char (&probe, runs_from_right, NULL, &next);
      add_box (boxes, place_in_view (view, &iter, FALSE), FALSE);
      if (is_plain)
        gtk_text_iter_set_offset (
            &iter, MAX (gtk_text_iter_get_offset (&iter), gtk_text_iter_get_offset (&next) - 2));
      while (gtk_text_iter_forward_char (&iter) && gtk_text_iter_compare (&iter, &next) < 0)
        add_box (boxes, place_in_view (view, &iter, FALSE), is_plain);
      iter = next;
    }
}

static gboolean
pick_in_label (GtkLabel *label, graphene_point_t point, int *offset, int *trailing)
{
  const char *text = gtk_label_get_text (label);
  gboolean is_inside;
  int x, y, index;

  gtk_label_get_layout_offsets (label, &x, &y);
  is_inside =
      pango_layout_xy_to_index (gtk_label_get_layout (label), pango_units_from_double (point.x - x),
                                pango_units_from_double (point.y - y), &index, trailing);
  *offset = g_utf8_pointer_to_offset (text, text + index);
  return is_inside;
}

static graphene_point_t
translate (GtkWidget *from, GtkWidget *to, graphene_point_t point)
{
  graphene_point_t result;

  return gtk_widget_compute_point (from, to, &point, &result) ? result : point;
}

static GtkWidget *
find_window (GtkWidget *widget, GtkWidget *target)
{
  GtkWidget *window = gtk_widget_get_ancestor (widget, GTK_TYPE_SCROLLED_WINDOW);

  return window != NULL && gtk_widget_is_ancestor (window, target) ? window : NULL;
}

static gboolean
scroll_to (GtkAdjustment *adjustment, double start, double size, double margin)
{
  double value = gtk_adjustment_get_value (adjustment);

  gtk_adjustment_clamp_page (adjustment, value + start - margin, value + start + size + margin);
  return value != gtk_adjustment_get_value (adjustment);
}

GPtrArray *
ags_shown_text_collect (GtkWidget *parent)
{
  GPtrArray *widgets = g_ptr_array_new ();

  collect (widgets, parent);
  return widgets;
}

char *
ags_shown_text_dup (GtkWidget *widget)
{
  char *text;

  if (GTK_IS_LABEL (widget))
    return g_strdup (gtk_label_get_text (GTK_LABEL (widget)));

  g_object_get (gtk_text_view_get_buffer (GTK_TEXT_VIEW (widget)), "text", &text, NULL);
  return text;
}

GArray *
ags_shown_text_measure (GtkWidget *widget, int start, int end, GtkWidget *target)
{
  GArray *boxes = g_array_new (FALSE, FALSE, sizeof (graphene_rect_t));
  GtkWidget *window = find_window (widget, target);
  graphene_rect_t visible;
  guint n_kept = 0;

  if (GTK_IS_LABEL (widget))
    measure_label (GTK_LABEL (widget), get_index (GTK_LABEL (widget), start),
                   get_index (GTK_LABEL (widget), end), boxes);
  else
    measure_view (GTK_TEXT_VIEW (widget), start, end, boxes);

  if (window != NULL && !gtk_widget_compute_bounds (window, target, &visible))
    window = NULL;
  for (guint i = 0; i < boxes->len; i++)
    {
      graphene_rect_t box = g_array_index (boxes, graphene_rect_t, i);

      box.origin = translate (widget, target, box.origin);
      if (window == NULL || graphene_rect_intersection (&box, &visible, &box))
        g_array_index (boxes, graphene_rect_t, n_kept++) = box;
    }

  return g_array_set_size (boxes, n_kept);
}

graphene_rect_t
ags_shown_text_locate (GtkWidget *widget, int offset, GtkWidget *target)
{
  PangoRectangle extents;
  graphene_rect_t box;
  GtkTextIter iter;

  if (GTK_IS_LABEL (widget))
    {
      pango_layout_get_cursor_pos (gtk_label_get_layout (GTK_LABEL (widget)),
                                   get_index (GTK_LABEL (widget), offset), &extents, NULL);
      box = place_in_label (GTK_LABEL (widget), extents);
    }
  else
    {
      gtk_text_buffer_get_iter_at_offset (gtk_text_view_get_buffer (GTK_TEXT_VIEW (widget)), &iter,
                                          offset);
      box = place_in_view (GTK_TEXT_VIEW (widget), &iter, TRUE);
    }

  box.origin = translate (widget, target, box.origin);
  return box;
}

int
ags_shown_text_pick (GtkWidget *widget, graphene_point_t point, GtkWidget *target)
{
  int x, y, offset, trailing = 0;
  GtkTextIter iter;

  point = translate (target, widget, point);
  if (GTK_IS_LABEL (widget))
    {
      pick_in_label (GTK_LABEL (widget), point, &offset, &trailing);
      return offset + trailing;
    }

  gtk_text_view_window_to_buffer_coords (GTK_TEXT_VIEW (widget), GTK_TEXT_WINDOW_WIDGET,
                                         (int) point.x, (int) point.y, &x, &y);
  gtk_text_view_get_iter_at_position (GTK_TEXT_VIEW (widget), &iter, &trailing, x, y);
  return gtk_text_iter_get_offset (&iter) + (gtk_text_iter_ends_line (&iter) ? 0 : trailing);
}

const char *
ags_shown_text_pick_link (GtkLabel *label, graphene_point_t point, GtkWidget *target)
{
  const char *address;
  int offset, trailing;

  if (!pick_in_label (label, translate (target, GTK_WIDGET (label), point), &offset, &trailing))
    return NULL;

  /* A label tells only of the link that its cursor touches, so try both sides of the character. */
  gtk_label_select_region (label, offset, offset);
  address = gtk_label_get_current_uri (label);
  gtk_label_select_region (label, offset + 1, offset + 1);
  return address == gtk_label_get_current_uri (label) ? address : NULL;
}

gboolean
ags_shown_text_uncover (GtkWidget *widget, int start, int end, GtkWidget *target)
{
  GtkScrolledWindow *window = GTK_SCROLLED_WINDOW (find_window (widget, target));
  graphene_rect_t box;
  gboolean has_moved;
  double width;

  if (window == NULL)
    return FALSE;

  box = ags_shown_text_locate (widget, start, GTK_WIDGET (window));
  width = MAX (0, ags_shown_text_locate (widget, end, GTK_WIDGET (window)).origin.x - box.origin.x);
  has_moved =
      scroll_to (gtk_scrolled_window_get_hadjustment (window), box.origin.x, width, SIDE_MARGIN);
  has_moved |=
      scroll_to (gtk_scrolled_window_get_vadjustment (window), box.origin.y, box.size.height, 0);
  return has_moved;
}
