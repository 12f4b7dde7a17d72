/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/selection/ags-selection.h"

#include "base/ags-property.h"
#include "ui/selection/ags-row-text.h"

typedef struct
{
  AgsSpot spot;
  AgsRow *row;
  /* A block’s text up to the spot. Markup that closes takes characters out of it. */
  char *before;
} End;

struct _AgsSelection
{
  GObject parent_instance;

  AgsRowModel *rows;
  End anchor;
  End head;
};

G_DEFINE_FINAL_TYPE (AgsSelection, ags_selection, G_TYPE_OBJECT)

static guint changed_signal;

static void
clear_end (End *end)
{
  g_clear_object (&end->row);
  g_clear_pointer (&end->before, g_free);
}

static void
place_end (AgsSelection *self, End *end, AgsSpot spot)
{
  clear_end (end);
  end->spot = spot;
  end->row = g_object_ref (ags_row_model_get (self->rows, spot.row));
  if (ags_row_get_block (end->row) != NULL)
    end->before = g_strndup (ags_row_get_text (end->row), spot.offset);
}

static AgsSpot
resolve_end (const End *end)
{
  const char *text = ags_row_get_text (end->row);
  AgsSpot spot = { end->spot.row, end->before != NULL ? 0 : strnlen (text, end->spot.offset) };

  for (const char *old = end->before; old != NULL && *old != '\0'; old++)
    if (*old == text[spot.offset])
      spot.offset++;
    else if (!g_ascii_ispunct (*old) && !g_ascii_isspace (*old) && strchr (old, ')') == NULL)
      {
        /* Not markup, nor a link’s address: it was written anew. */
        spot.offset = strnlen (text, end->spot.offset);
        break;
      }

  while ((text[spot.offset] & 0xC0) == 0x80)
    spot.offset--;
  return spot;
}

/* Returns whether its row is still there. */
static gboolean
follow_row (AgsSelection *self, End *end, guint position, guint n_removed, guint n_added)
{
  if (end->spot.row < position)
    return TRUE;

  if (end->spot.row >= position + n_removed)
    {
      end->spot.row += n_added - n_removed;
      return TRUE;
    }

  for (end->spot.row = position; end->spot.row < position + n_added; end->spot.row++)
    if (ags_row_model_get (self->rows, end->spot.row) == end->row)
      return TRUE;

  return FALSE;
}

/* A row that takes the place of another, as a prompt does once it is sent, inherits its ends. */
static gboolean
find_heir (AgsSelection *self, End *end, guint position, guint n_added)
{
  for (guint i = position; i < position + n_added; i++)
    if (*ags_row_get_text (end->row) != '\0'
        && g_str_equal (ags_row_get_text (ags_row_model_get (self->rows, i)),
                        ags_row_get_text (end->row)))
      {
        place_end (self, end, (AgsSpot){ i, resolve_end (end).offset });
        return TRUE;
      }

  return FALSE;
}

static void
rows_changed_cb (AgsSelection *self, guint position, guint n_removed, guint n_added)
{
  End *first = &self->anchor, *last = &self->head;
  gboolean has_first, has_last;

  if (!ags_selection_is_placed (self))
    return;

  if (ags_spot_compare (first->spot, last->spot) > 0)
    first = &self->head, last = &self->anchor;
  has_first = follow_row (self, first, position, n_removed, n_added)
              || find_heir (self, first, position, n_added);
  has_last = follow_row (self, last, position, n_removed, n_added)
             || find_heir (self, last, position, n_added);

  if (!has_first && !has_last)
    ags_selection_clear (self);
  else if (!has_first)
    place_end (self, first, (AgsSpot){ position, 0 });
  else if (!has_last)
    place_end (self, last, ags_units_get_row_end (self->rows, position + n_added - 1));

  if (has_first != has_last)
    g_signal_emit (self, changed_signal, 0);
}

static void
select_range (AgsSelection *self, AgsSpot anchor, AgsSpot head)
{
  if (ags_selection_is_placed (self) && ags_spot_compare (anchor, resolve_end (&self->anchor)) == 0
      && ags_spot_compare (head, resolve_end (&self->head)) == 0)
    return;

  place_end (self, &self->anchor, anchor);
  place_end (self, &self->head, head);
  g_signal_emit (self, changed_signal, 0);
}

static void
ags_selection_finalize (GObject *object)
{
  AgsSelection *self = AGS_SELECTION (object);

  clear_end (&self->anchor);
  clear_end (&self->head);
  g_clear_object (&self->rows);

  G_OBJECT_CLASS (ags_selection_parent_class)->finalize (object);
}

static void
ags_selection_class_init (AgsSelectionClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_selection_finalize;

  changed_signal = AGS_SIGNAL (klass, "changed", 0);
}

static void
ags_selection_init (AgsSelection *self)
{
}

AgsSelection *
ags_selection_new (void)
{
  return g_object_new (AGS_TYPE_SELECTION, NULL);
}

void
ags_selection_set_rows (AgsSelection *self, AgsRowModel *rows)
{
  ags_selection_clear (self);
  if (self->rows != NULL)
    g_signal_handlers_disconnect_by_data (self->rows, self);
  g_set_object (&self->rows, rows);
  if (rows != NULL)
    AGS_WATCH (self, rows, "items-changed", rows_changed_cb);
}

AgsRowModel *
ags_selection_get_rows (AgsSelection *self)
{
  return self->rows;
}

gboolean
ags_selection_is_placed (AgsSelection *self)
{
  return self->head.row != NULL;
}

AgsSpot
ags_selection_get_anchor (AgsSelection *self)
{
  return resolve_end (&self->anchor);
}

AgsSpot
ags_selection_get_head (AgsSelection *self)
{
  return resolve_end (&self->head);
}

gboolean
ags_selection_get_bounds (AgsSelection *self, AgsSpot *start, AgsSpot *end)
{
  AgsSpot anchor, head;
  int order;

  if (!ags_selection_is_placed (self))
    return FALSE;

  anchor = resolve_end (&self->anchor);
  head = resolve_end (&self->head);
  order = ags_spot_compare (anchor, head);
  *start = order < 0 ? anchor : head;
  *end = order < 0 ? head : anchor;
  return order != 0;
}

void
ags_selection_begin (AgsSelection *self, AgsSpot spot, AgsUnit unit)
{
  AgsSpot start, end;

  ags_units_find (self->rows, spot, unit, &start, &end);
  select_range (self, start, end);
}

void
ags_selection_extend (AgsSelection *self, AgsSpot spot, AgsUnit unit)
{
  AgsSpot anchor = ags_selection_get_anchor (self), inside = anchor;
  AgsSpot first_start, first_end, start, end;

  /* The first unit stays selected, whichever way the head goes. */
  if (unit != AGS_UNIT_CHARACTER && ags_spot_compare (ags_selection_get_head (self), anchor) < 0)
    inside = ags_units_step (self->rows, anchor, AGS_UNIT_CHARACTER, FALSE);
  ags_units_find (self->rows, inside, unit, &first_start, &first_end);
  ags_units_find (self->rows, spot, unit, &start, &end);

  if (ags_spot_compare (start, first_start) < 0)
    select_range (self, first_end, start);
  else
    select_range (self, first_start, end);
}

void
ags_selection_clear (AgsSelection *self)
{
  if (!ags_selection_is_placed (self))
    return;

  clear_end (&self->anchor);
  clear_end (&self->head);
  g_signal_emit (self, changed_signal, 0);
}
