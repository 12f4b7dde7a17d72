/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/search/ags-marks.h"

/* Output is laid out in full, so beyond this much it would stall the window. */
#define MAX_UNCOVERED_LINES 3000
#define MAX_PAINTED 500
#define SIDE_MARGIN 24

/* From GNOME’s palette, and translucent, so they suit both light and dark. */
static const GdkRGBA match_tint = { 0.96F, 0.83F, 0.18F, 0.3F };
static const GdkRGBA current_tint = { 1, 0.47F, 0, 0.25F };
static const GdkRGBA current_outline = { 1, 0.47F, 0, 1 };

/* In a label, in bytes; in a text view, in characters. */
typedef struct
{
  GtkWidget *widget;
  int start;
  int end;
} Mark;

static void
add_marks (GArray *marks, GtkWidget *widget, const char *text, const AgsNeedle *needle)
{
  const char *start, *end, *counted = text;
  int offset = 0;

  for (; (start = ags_needle_find (needle, counted, &end)) != NULL; counted = end)
    {
      Mark mark = { widget, start - text, end - text };

      if (GTK_IS_TEXT_VIEW (widget))
        {
          mark.start = offset + g_utf8_pointer_to_offset (counted, start);
          mark.end = offset = mark.start + g_utf8_pointer_to_offset (start, end);
        }
      g_array_append_val (marks, mark);
    }
}

static void
collect (GArray *marks, GtkWidget *widget, const AgsNeedle *needle, gboolean in_any_label)
{
  if (!gtk_widget_get_visible (widget))
    return;

  if (GTK_IS_TEXT_VIEW (widget))
    {
      g_autofree char *text = NULL;

      g_object_get (gtk_text_view_get_buffer (GTK_TEXT_VIEW (widget)), "text", &text, NULL);
      add_marks (marks, widget, text, needle);
    }
  else if (!GTK_IS_LABEL (widget))
    for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL;
         child = gtk_widget_get_next_sibling (child))
      collect (marks, child, needle, in_any_label);
  else if (in_any_label || gtk_label_get_selectable (GTK_LABEL (widget)))
    add_marks (marks, widget, gtk_label_get_text (GTK_LABEL (widget)), needle);
}

/* What can be selected is content. Other labels count only in a row that has no match in that. */
static GArray *
find_marks (GtkWidget *row, const AgsNeedle *needle)
{
  GArray *marks = g_array_new (FALSE, FALSE, sizeof (Mark));

  collect (marks, row, needle, FALSE);
  if (marks->len == 0)
    collect (marks, row, needle, TRUE);
  return marks;
}

static graphene_rect_t
measure_character (GtkWidget *widget, int position)
{
  PangoRectangle extents;
  graphene_rect_t box;
  GdkRectangle area;
  GtkTextIter iter;
  int x, y;

  if (GTK_IS_LABEL (widget))
    {
      gtk_label_get_layout_offsets (GTK_LABEL (widget), &x, &y);
      pango_layout_index_to_pos (gtk_label_get_layout (GTK_LABEL (widget)), position, &extents);
      area = (GdkRectangle){ 0, 0, PANGO_PIXELS (extents.width), PANGO_PIXELS (extents.height) };
      x += PANGO_PIXELS (extents.x);
      y += PANGO_PIXELS (extents.y);
    }
  else
    {
      GtkTextView *view = GTK_TEXT_VIEW (widget);

      gtk_text_buffer_get_iter_at_offset (gtk_text_view_get_buffer (view), &iter, position);
      gtk_text_view_get_iter_location (view, &iter, &area);
      gtk_text_view_buffer_to_window_coords (view, GTK_TEXT_WINDOW_WIDGET, area.x, area.y, &x, &y);
    }

  /* This turns a width that runs from right to left around. */
  return *graphene_rect_init (&box, x, y, area.width, area.height);
}

/* The box, in its widget, of the part of @mark that is on one line from *@position on. */
static graphene_rect_t
measure_line (const Mark *mark, int *position)
{
  const char *text =
      GTK_IS_LABEL (mark->widget) ? gtk_label_get_text (GTK_LABEL (mark->widget)) : NULL;
  graphene_rect_t line = measure_character (mark->widget, *position);

  while ((*position = text ? g_utf8_next_char (text + *position) - text : *position + 1)
         < mark->end)
    {
      graphene_rect_t box = measure_character (mark->widget, *position);

      if (box.origin.y > line.origin.y + line.size.height / 2)
        break;
      graphene_rect_union (&line, &box, &line);
    }

  return line;
}

/* Into @target, less what is scrolled out of sight within the row. Returns whether any is left. */
static gboolean
translate (graphene_rect_t *box, GtkWidget *widget, GtkWidget *target)
{
  GtkWidget *window = gtk_widget_get_ancestor (widget, GTK_TYPE_SCROLLED_WINDOW);
  graphene_rect_t visible;

  return gtk_widget_compute_point (
             widget, target, &GRAPHENE_POINT_INIT (box->origin.x, box->origin.y), &box->origin)
         && (window == NULL || !gtk_widget_is_ancestor (window, target)
             || (gtk_widget_compute_bounds (window, target, &visible)
                 && graphene_rect_intersection (box, &visible, box)));
}

static void
paint_box (GtkSnapshot *snapshot, graphene_rect_t box, const GdkRGBA *tint, gboolean is_outlined)
{
  const GdkRGBA colors[] = { current_outline, current_outline, current_outline, current_outline };
  GskRoundedRect shape;

  gsk_rounded_rect_init_from_rect (&shape, graphene_rect_inset (&box, is_outlined ? -2 : 0, 0), 3);
  if (tint != NULL)
    {
      gtk_snapshot_push_rounded_clip (snapshot, &shape);
      gtk_snapshot_append_color (snapshot, tint, &box);
      gtk_snapshot_pop (snapshot);
    }
  if (is_outlined)
    gtk_snapshot_append_border (snapshot, &shape, (float[]){ 1, 1, 1, 1 }, colors);
}

static gboolean
show_more (GtkWidget *widget, int *n_lines)
{
  if (GTK_IS_TEXT_VIEW (widget))
    *n_lines = gtk_text_buffer_get_line_count (gtk_text_view_get_buffer (GTK_TEXT_VIEW (widget)));
  if (GTK_IS_BUTTON (widget))
    return g_strcmp0 (gtk_actionable_get_action_name (GTK_ACTIONABLE (widget)), "code.show-more")
               == 0
           && *n_lines < MAX_UNCOVERED_LINES
           && gtk_widget_activate_action (widget, "code.show-more", NULL);

  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    if (gtk_widget_get_visible (child) && show_more (child, n_lines))
      return TRUE;

  return FALSE;
}

static gboolean
scroll_to (GtkAdjustment *adjustment, double start, double size, double margin)
{
  double value = gtk_adjustment_get_value (adjustment);

  gtk_adjustment_clamp_page (adjustment, value + start - margin, value + start + size + margin);
  return value != gtk_adjustment_get_value (adjustment);
}

void
ags_marks_paint (GtkWidget *row, const AgsNeedle *needle, guint current, GtkWidget *target,
                 GtkSnapshot *snapshot)
{
  g_autoptr (GArray) marks = find_marks (row, needle);
  guint first = current < marks->len && current > MAX_PAINTED / 2 ? current - MAX_PAINTED / 2 : 0;
  graphene_rect_t box;

  for (guint i = first; i < MIN (marks->len, first + MAX_PAINTED); i++)
    {
      const Mark *mark = &g_array_index (marks, Mark, i);

      for (int position = mark->start; position < mark->end;)
        {
          box = measure_line (mark, &position);
          if (translate (&box, mark->widget, target))
            paint_box (snapshot, box, i == current ? &current_tint : &match_tint, i == current);
        }
    }

  if (current != AGS_NO_MARK && current >= marks->len
      && gtk_widget_compute_bounds (row, target, &box))
    paint_box (snapshot, *graphene_rect_inset (&box, 12, 0), NULL, TRUE);
}

gboolean
ags_marks_uncover (GtkWidget *row, const AgsNeedle *needle, guint index)
{
  g_autoptr (GArray) marks = g_array_new (FALSE, FALSE, sizeof (Mark));
  GtkScrolledWindow *window;
  graphene_point_t origin;
  graphene_rect_t box;
  gboolean has_moved;
  const Mark *mark;
  int position = 0;

  collect (marks, row, needle, FALSE);
  if (index >= marks->len)
    return !show_more (row, &position);

  mark = &g_array_index (marks, Mark, index);
  position = mark->start;
  box = measure_line (mark, &position);
  window = GTK_SCROLLED_WINDOW (gtk_widget_get_ancestor (mark->widget, GTK_TYPE_SCROLLED_WINDOW));
  if (window == NULL || !gtk_widget_is_ancestor (GTK_WIDGET (window), row)
      || !gtk_widget_compute_point (mark->widget, GTK_WIDGET (window), &box.origin, &origin))
    return TRUE;

  has_moved = scroll_to (gtk_scrolled_window_get_hadjustment (window), origin.x, box.size.width,
                         SIDE_MARGIN);
  has_moved |=
      scroll_to (gtk_scrolled_window_get_vadjustment (window), origin.y, box.size.height, 0);
  return !has_moved;
}

graphene_rect_t
ags_marks_locate (GtkWidget *row, const AgsNeedle *needle, guint index, GtkWidget *target)
{
  g_autoptr (GArray) marks = find_marks (row, needle);
  graphene_rect_t box;

  if (index < marks->len)
    {
      const Mark *mark = &g_array_index (marks, Mark, index);
      int position = mark->start;

      box = measure_line (mark, &position);
      if (translate (&box, mark->widget, GTK_WIDGET (row))
          && gtk_widget_compute_point (
              row, target, &GRAPHENE_POINT_INIT (box.origin.x, box.origin.y), &box.origin))
        return box;
    }

  return gtk_widget_compute_bounds (row, target, &box) ? box : GRAPHENE_RECT_INIT (0, 0, 0, 0);
}
