/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/chat/ags-slots.h"

#include "ui/chat/ags-row-slot.h"

/* How far from the view heavy rows are built, and kept. */
#define BUILD_PAGES 3
#define KEEP_PAGES 6

#define TEND_MS 12

/* NULL unless it has a row. */
static AgsRowSlot *
get_slot (GtkWidget *item)
{
  AgsRowSlot *slot = ags_row_slot_from_item (item);

  return slot != NULL && ags_row_slot_get_row (slot) != NULL ? slot : NULL;
}

int
ags_slots_measure (GtkWidget *list, GtkWidget *item)
{
  int height;

  gtk_widget_measure (item, GTK_ORIENTATION_VERTICAL, gtk_widget_get_width (list), &height, NULL,
                      NULL, NULL);
  return height;
}

gboolean
ags_slots_fill_last_page (GtkWidget *list)
{
  gboolean has_filled = FALSE;
  int height = 0;

  for (GtkWidget *item = gtk_widget_get_last_child (list);
       item != NULL && height < gtk_widget_get_height (list);
       item = gtk_widget_get_prev_sibling (item))
    if (get_slot (item) != NULL)
      {
        has_filled |= ags_row_slot_fill (get_slot (item));
        height += ags_slots_measure (list, item);
      }

  return has_filled;
}

gboolean
ags_slots_fill_in_view (GtkWidget *list)
{
  gboolean has_filled = FALSE;

  for (GtkWidget *item = gtk_widget_get_first_child (list); item != NULL;
       item = gtk_widget_get_next_sibling (item))
    if (gtk_widget_get_mapped (item) && get_slot (item) != NULL)
      has_filled |= ags_row_slot_fill (get_slot (item));

  return has_filled;
}

typedef struct
{
  GtkWidget *item;
  GtkWidget *(*next) (GtkWidget *item);
  int distance;
} Walk;

/* Returns whether it filled or emptied the slot. */
static gboolean
tend_next (GtkWidget *list, Walk *walk, int build_pages, gboolean may_change)
{
  GtkWidget *item = walk->item;
  AgsRowSlot *slot = get_slot (item);
  int page = gtk_widget_get_height (list);
  gboolean has_changed = FALSE;

  walk->item = walk->next (item);
  if (slot == NULL || gtk_widget_get_mapped (item))
    return FALSE;

  if (!ags_row_slot_is_heavy (slot) || walk->distance < build_pages * page)
    has_changed = may_change && ags_row_slot_fill (slot);
  else if (walk->distance >= KEEP_PAGES * page && item != gtk_widget_get_focus_child (list))
    has_changed = may_change && ags_row_slot_empty (slot);

  /* Measuring is most of the cost of a new row, so it has to count against the time. */
  walk->distance += ags_slots_measure (list, item);
  return has_changed;
}

gboolean
ags_slots_tend (GtkWidget *list, GtkWidget *in_view, gboolean fills_heavy)
{
  Walk up = { in_view, gtk_widget_get_prev_sibling, 0 };
  Walk down = { in_view, gtk_widget_get_next_sibling, 0 };
  gint64 deadline = g_get_monotonic_time () + TEND_MS * G_TIME_SPAN_MILLISECOND;
  gboolean has_changed = FALSE;

  while (up.item != NULL || down.item != NULL)
    {
      gboolean is_up = down.item == NULL || (up.item != NULL && up.distance <= down.distance);

      has_changed |= tend_next (list, is_up ? &up : &down, fills_heavy ? BUILD_PAGES : 0,
                                !has_changed || g_get_monotonic_time () < deadline);
    }

  return has_changed;
}
