/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/selection/ags-spots.h"

#include "ui/chat/ags-row-slot.h"
#include "ui/selection/ags-row-text.h"

static AgsRowLayout *
lay_out_slot (AgsTranscriptView *view, gpointer slot)
{
  return ags_row_layout_new (ags_row_slot_get_row (slot), slot, GTK_WIDGET (view));
}

static gboolean
is_continued (AgsRow *row)
{
  return ags_row_get_block (row) != NULL && ags_block_is_continued (ags_row_get_block (row));
}

AgsRowLayout *
ags_spots_lay_out (AgsTranscriptView *view, guint row)
{
  g_autoptr (GPtrArray) slots = ags_transcript_view_list_slots (view);
  AgsRow *wanted = ags_row_model_get (ags_transcript_view_get_rows (view), row);

  for (guint i = 0; i < slots->len; i++)
    if (ags_row_slot_get_row (slots->pdata[i]) == wanted)
      return lay_out_slot (view, slots->pdata[i]);

  return NULL;
}

gboolean
ags_spots_pick (AgsTranscriptView *view, graphene_point_t point, AgsSpot *spot)
{
  g_autoptr (GPtrArray) slots = ags_transcript_view_list_slots (view);
  g_autoptr (AgsRowLayout) layout = NULL;
  AgsRowModel *rows = ags_transcript_view_get_rows (view);
  AgsRowSlot *nearest = NULL;
  graphene_rect_t bounds;
  int position;

  for (guint i = 0; i < slots->len; i++)
    if (gtk_widget_compute_bounds (slots->pdata[i], GTK_WIDGET (view), &bounds)
        && (nearest == NULL || bounds.origin.y <= point.y))
      nearest = slots->pdata[i];

  if (nearest == NULL || !ags_row_model_find (rows, ags_row_slot_get_row (nearest), &spot->row))
    return FALSE;

  layout = lay_out_slot (view, nearest);
  spot->offset = ags_row_layout_pick (layout, point);

  /* A long drawing is shown whole by its first block. */
  if (spot->offset > 0 && ags_row_layout_find_widget (layout, 0, &position) == NULL)
    while (is_continued (ags_row_model_get (rows, spot->row)))
      *spot = ags_units_get_row_end (rows, spot->row + 1);
  return TRUE;
}

gboolean
ags_spots_is_text (AgsTranscriptView *view, GtkWidget *widget)
{
  GtkWidget *window = GTK_WIDGET (ags_transcript_view_get_window (view));
  GtkWidget *slot = gtk_widget_get_ancestor (widget, AGS_TYPE_ROW_SLOT);
  g_autoptr (AgsRowLayout) layout = NULL;

  if (slot == NULL || ags_row_slot_get_row (AGS_ROW_SLOT (slot)) == NULL)
    return widget == window
           || (gtk_widget_is_ancestor (widget, window)
               && gtk_widget_get_ancestor (widget, GTK_TYPE_SCROLLBAR) == NULL);

  layout = lay_out_slot (view, slot);
  for (; widget != slot; widget = gtk_widget_get_parent (widget))
    if (GTK_IS_SCROLLBAR (widget) || GTK_IS_POPOVER (widget)
        || (gtk_widget_get_focusable (widget) && !GTK_IS_SCROLLED_WINDOW (widget)
            && !ags_row_layout_has_widget (layout, widget)))
      return FALSE;

  return TRUE;
}
