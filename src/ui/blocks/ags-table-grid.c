/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include <glib/gi18n.h>

#include "ui/blocks/ags-prose.h"
#include "ui/blocks/ags-table-grid.h"
#include "ui/widgets/ags-widget-util.h"

/* Rather than wrap a column narrower than this, the table scrolls. */
#define WRAPPED_COLUMN_WIDTH 140
#define MIN_COLUMN_WIDTH 48

typedef struct
{
  guint n_columns;
  int minimum[AGS_BLOCK_MAX_COLUMNS];
  int natural[AGS_BLOCK_MAX_COLUMNS];
  int total_minimum;
  int total_natural;
} Columns;

struct _AgsTableGrid
{
  GtkWidget parent_instance;

  GPtrArray *cells;
  guint n_columns;
  gboolean has_header;
  /* The first block of the run, which keeps the widths for all of it, or NULL if there is none. */
  AgsBlock *run;
  Columns columns;
};

G_DEFINE_FINAL_TYPE (AgsTableGrid, ags_table_grid, GTK_TYPE_WIDGET)

static void
measure_columns (AgsTableGrid *self)
{
  Columns *columns = &self->columns;
  Columns *shared = self->run != NULL ? g_object_get_data (G_OBJECT (self->run), "columns") : NULL;

  if (shared != NULL && shared->n_columns == self->n_columns)
    {
      *columns = *shared;
      return;
    }

  *columns = (Columns){ .n_columns = self->n_columns };
  for (guint column = 0; column < self->n_columns; column++)
    {
      int minimum = MIN_COLUMN_WIDTH;
      int natural = MIN_COLUMN_WIDTH;

      for (guint i = column; i < self->cells->len; i += self->n_columns)
        {
          int cell_minimum;
          int cell_natural;

          gtk_widget_measure (self->cells->pdata[i], GTK_ORIENTATION_HORIZONTAL, -1, &cell_minimum,
                              &cell_natural, NULL, NULL);
          minimum = MAX (minimum, cell_minimum);
          natural = MAX (natural, cell_natural);
        }

      columns->minimum[column] = MAX (minimum, MIN (natural, WRAPPED_COLUMN_WIDTH));
      columns->natural[column] = natural;
      columns->total_minimum += columns->minimum[column];
      columns->total_natural += natural;
    }

  if (self->run != NULL)
    g_object_set_data_full (G_OBJECT (self->run), "columns", g_memdup2 (columns, sizeof *columns),
                            g_free);
}

/* Narrow columns get their natural width first. What is left after all have it is shared out. */
static void
distribute (AgsTableGrid *self, int width, GtkRequestedSize *sizes)
{
  Columns *columns = &self->columns;
  int spare;

  for (guint i = 0; i < self->n_columns; i++)
    sizes[i] = (GtkRequestedSize){ NULL, columns->minimum[i], columns->natural[i] };

  spare = gtk_distribute_natural_allocation (MAX (0, width - columns->total_minimum),
                                             self->n_columns, sizes);
  for (guint i = 0; i < self->n_columns; i++)
    {
      int share = spare / (int) (self->n_columns - i);

      sizes[i].minimum_size += share;
      spare -= share;
    }
}

/* Returns the height at @width. */
static int
lay_out (AgsTableGrid *self, int width, gboolean allocate)
{
  gboolean rtl = gtk_widget_get_direction (GTK_WIDGET (self)) == GTK_TEXT_DIR_RTL;
  GtkRequestedSize sizes[AGS_BLOCK_MAX_COLUMNS];
  guint n_columns = self->n_columns;
  int y = 0;

  measure_columns (self);
  distribute (self, width, sizes);

  for (guint first = 0; first < self->cells->len; first += n_columns)
    {
      GtkWidget **row = (GtkWidget **) self->cells->pdata + first;
      int row_height = 0;
      int x = 0;

      for (guint i = 0; i < n_columns; i++)
        {
          int height;

          gtk_widget_measure (row[i], GTK_ORIENTATION_VERTICAL, sizes[i].minimum_size, &height,
                              NULL, NULL, NULL);
          row_height = MAX (row_height, height);
        }

      for (guint i = 0; allocate && i < n_columns; i++)
        {
          int cell_width = sizes[i].minimum_size;
          GtkAllocation cell = { rtl ? width - x - cell_width : x, y, cell_width, row_height };

          gtk_widget_size_allocate (row[i], &cell, -1);
          x += cell_width;
        }

      y += row_height;
    }

  return y;
}

static void
remove_cells_from (AgsTableGrid *self, guint first)
{
  while (self->cells->len > first)
    gtk_widget_unparent (g_ptr_array_steal_index (self->cells, self->cells->len - 1));
}

static void
add_cell (AgsTableGrid *self)
{
  gboolean is_header = self->has_header && self->cells->len < self->n_columns;
  GtkWidget *cell =
      ags_prose_new (is_header ? GTK_ACCESSIBLE_ROLE_COLUMN_HEADER : GTK_ACCESSIBLE_ROLE_CELL);

  ags_widget_set_css_class (cell, "header", is_header);
  gtk_widget_set_parent (cell, GTK_WIDGET (self));
  g_ptr_array_add (self->cells, cell);
}

static GtkSizeRequestMode
ags_table_grid_get_request_mode (GtkWidget *widget)
{
  return GTK_SIZE_REQUEST_HEIGHT_FOR_WIDTH;
}

static void
ags_table_grid_measure (GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum,
                        int *natural, int *minimum_baseline, int *natural_baseline)
{
  AgsTableGrid *self = AGS_TABLE_GRID (widget);

  if (orientation == GTK_ORIENTATION_HORIZONTAL)
    {
      measure_columns (self);
      *minimum = self->columns.total_minimum;
      *natural = self->columns.total_natural;
    }
  else
    *minimum = *natural = for_size < 0 ? 0 : lay_out (self, for_size, FALSE);
}

static void
ags_table_grid_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  lay_out (AGS_TABLE_GRID (widget), width, TRUE);
}

static void
ags_table_grid_finalize (GObject *object)
{
  g_ptr_array_unref (AGS_TABLE_GRID (object)->cells);

  G_OBJECT_CLASS (ags_table_grid_parent_class)->finalize (object);
}

static void
ags_table_grid_dispose (GObject *object)
{
  AgsTableGrid *self = AGS_TABLE_GRID (object);

  remove_cells_from (self, 0);
  g_clear_object (&self->run);

  G_OBJECT_CLASS (ags_table_grid_parent_class)->dispose (object);
}

static void
ags_table_grid_class_init (AgsTableGridClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ags_table_grid_dispose;
  G_OBJECT_CLASS (klass)->finalize = ags_table_grid_finalize;
  widget_class->get_request_mode = ags_table_grid_get_request_mode;
  widget_class->measure = ags_table_grid_measure;
  widget_class->size_allocate = ags_table_grid_size_allocate;
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_TABLE);
}

static void
ags_table_grid_init (AgsTableGrid *self)
{
  self->cells = g_ptr_array_new ();
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL, _ ("Table"),
                                  -1);
}

GtkWidget *
ags_table_grid_new (void)
{
  return g_object_new (AGS_TYPE_TABLE_GRID, NULL);
}

void
ags_table_grid_show (AgsTableGrid *self, AgsBlock *block)
{
  guint n_columns = ags_block_get_n_columns (block);
  guint n_cells = ags_block_get_n_rows (block) * n_columns;
  gboolean has_header = !ags_block_is_continuation (block);
  gboolean in_run = !has_header || ags_block_is_continued (block);
  AgsBlock *run = in_run ? ags_block_get_first_of_run (block) : NULL;

  remove_cells_from (self,
                     n_columns == self->n_columns && has_header == self->has_header ? n_cells : 0);
  self->n_columns = n_columns;
  self->has_header = has_header;
  g_set_object (&self->run, run);
  gtk_widget_set_direction (
      GTK_WIDGET (self), ags_prose_find_direction (ags_block_get_cell_markup (run ?: block, 0, 0)));

  for (guint i = 0; i < n_cells; i++)
    {
      if (i == self->cells->len)
        add_cell (self);

      /* In a run, other rows may have set the widths. */
      ags_prose_set_markup (self->cells->pdata[i],
                            ags_block_get_cell_markup (block, i / n_columns, i % n_columns),
                            in_run);
      ags_prose_set_align (self->cells->pdata[i], ags_block_get_column_align (block, i % n_columns),
                           gtk_widget_get_direction (GTK_WIDGET (self)));
    }

  gtk_widget_queue_resize (GTK_WIDGET (self));
}
