/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/search/ags-marks.h"

#include "ui/widgets/ags-shown-text.h"

/* Output is laid out in full, so beyond this much it would stall the window. */
#define MAX_UNCOVERED_LINES 3000
#define MAX_PAINTED 500

/* From GNOME’s palette, and translucent, so they suit both light and dark. */
static const GdkRGBA match_tint = { 0.96F, 0.83F, 0.18F, 0.3F };
static const GdkRGBA current_tint = { 1, 0.47F, 0, 0.25F };
static const GdkRGBA current_outline = { 1, 0.47F, 0, 1 };

/* In characters. */
typedef struct
{
  GtkWidget *widget;
  int start;
  int end;
} Mark;

static void
add_marks (GArray *marks, GtkWidget *widget, const AgsNeedle *needle)
{
  g_autofree char *text = ags_shown_text_dup (widget);
  const char *start, *end, *counted = text;
  Mark mark = { widget };

  for (; (start = ags_needle_find (needle, counted, &end)) != NULL; counted = end)
    {
      mark.start = mark.end + g_utf8_pointer_to_offset (counted, start);
      mark.end = mark.start + g_utf8_pointer_to_offset (start, end);
      g_array_append_val (marks, mark);
    }
}

static void
mark_labels (GArray *marks, GtkWidget *widget, const AgsNeedle *needle)
{
  if (GTK_IS_LABEL (widget))
    add_marks (marks, widget, needle);

  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    if (gtk_widget_get_visible (child))
      mark_labels (marks, child, needle);
}

static GArray *
mark_content (GtkWidget *row, const AgsNeedle *needle)
{
  g_autoptr (GPtrArray) widgets = ags_shown_text_collect (row);
  GArray *marks = g_array_new (FALSE, FALSE, sizeof (Mark));

  for (guint i = 0; i < widgets->len; i++)
    add_marks (marks, widgets->pdata[i], needle);
  return marks;
}

/* What can be selected is content. Other labels count only in a row that has no match in that. */
static GArray *
find_marks (GtkWidget *row, const AgsNeedle *needle)
{
  GArray *marks = mark_content (row, needle);

  if (marks->len == 0)
    mark_labels (marks, row, needle);
  return marks;
}

static GArray *
measure_mark (GArray *marks, guint index, GtkWidget *target)
{
  const Mark *mark = &g_array_index (marks, Mark, index);

  return ags_shown_text_measure (mark->widget, mark->start, mark->end, target);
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

void
ags_marks_paint (GtkWidget *row, const AgsNeedle *needle, guint current, GtkWidget *target,
                 GtkSnapshot *snapshot)
{
  g_autoptr (GArray) marks = find_marks (row, needle);
  guint first = current < marks->len && current > MAX_PAINTED / 2 ? current - MAX_PAINTED / 2 : 0;
  graphene_rect_t box;

  for (guint i = first; i < MIN (marks->len, first + MAX_PAINTED); i++)
    {
      g_autoptr (GArray) boxes = measure_mark (marks, i, target);

      for (guint j = 0; j < boxes->len; j++)
        paint_box (snapshot, g_array_index (boxes, graphene_rect_t, j),
                   i == current ? &current_tint : &match_tint, i == current);
    }

  if (current != AGS_NO_MARK && current >= marks->len
      && gtk_widget_compute_bounds (row, target, &box))
    paint_box (snapshot, *graphene_rect_inset (&box, 12, 0), NULL, TRUE);
}

gboolean
ags_marks_uncover (GtkWidget *row, const AgsNeedle *needle, guint index)
{
  g_autoptr (GArray) marks = mark_content (row, needle);
  const Mark *mark;
  int n_lines = 0;

  if (index >= marks->len)
    return !show_more (row, &n_lines);

  mark = &g_array_index (marks, Mark, index);
  return !ags_shown_text_uncover (mark->widget, mark->start, mark->end, row);
}

graphene_rect_t
ags_marks_locate (GtkWidget *row, const AgsNeedle *needle, guint index, GtkWidget *target)
{
  g_autoptr (GArray) marks = find_marks (row, needle);
  g_autoptr (GArray) boxes = index < marks->len ? measure_mark (marks, index, target) : NULL;
  graphene_rect_t box;

  if (boxes != NULL && boxes->len > 0)
    return g_array_index (boxes, graphene_rect_t, 0);

  return gtk_widget_compute_bounds (row, target, &box) ? box : GRAPHENE_RECT_INIT (0, 0, 0, 0);
}
