/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/blocks/ags-table-grid.h"
#include "ui/blocks/ags-table-view.h"
#include "ui/widgets/ags-widget-util.h"

struct _AgsTableView
{
  GtkWidget parent_instance;
  GtkWidget *scroller;
  GtkWidget *grid;
};

G_DEFINE_FINAL_TYPE (AgsTableView, ags_table_view, GTK_TYPE_WIDGET)

/* It lives with the table, so the blocks of a run scroll as one and a recycled row forgets it. */
static GtkAdjustment *
get_adjustment (AgsBlock *block)
{
  GObject *first = G_OBJECT (ags_block_get_first_of_run (block));

  if (g_object_get_data (first, "hadjustment") == NULL)
    g_object_set_data_full (first, "hadjustment",
                            g_object_ref_sink (gtk_adjustment_new (0, 0, 0, 0, 0, 0)),
                            g_object_unref);

  return g_object_get_data (first, "hadjustment");
}

static GtkSizeRequestMode
ags_table_view_get_request_mode (GtkWidget *widget)
{
  return GTK_SIZE_REQUEST_HEIGHT_FOR_WIDTH;
}

/* A scrolled window does not pass a width on to its child, so the height comes from the grid. */
static void
ags_table_view_measure (GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum,
                        int *natural, int *minimum_baseline, int *natural_baseline)
{
  AgsTableView *self = AGS_TABLE_VIEW (widget);
  int min_width;
  int natural_width;

  if (orientation == GTK_ORIENTATION_HORIZONTAL)
    {
      gtk_widget_measure (self->scroller, orientation, -1, minimum, natural, NULL, NULL);
      return;
    }

  gtk_widget_measure (self->grid, GTK_ORIENTATION_HORIZONTAL, -1, &min_width, &natural_width, NULL,
                      NULL);
  gtk_widget_measure (self->grid, orientation,
                      for_size < 0 ? natural_width : MAX (for_size, min_width), minimum, natural,
                      NULL, NULL);
}

static void
ags_table_view_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  gtk_widget_allocate (AGS_TABLE_VIEW (widget)->scroller, width, height, -1, NULL);
}

static void
ags_table_view_dispose (GObject *object)
{
  ags_widget_remove_children (GTK_WIDGET (object));

  G_OBJECT_CLASS (ags_table_view_parent_class)->dispose (object);
}

static void
ags_table_view_class_init (AgsTableViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ags_table_view_dispose;
  widget_class->get_request_mode = ags_table_view_get_request_mode;
  widget_class->measure = ags_table_view_measure;
  widget_class->size_allocate = ags_table_view_size_allocate;
  gtk_widget_class_set_css_name (widget_class, "tableview");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_GROUP);
}

static void
ags_table_view_init (AgsTableView *self)
{
  GtkWidget *viewport;

  self->grid = ags_table_grid_new ();
  viewport = g_object_new (GTK_TYPE_VIEWPORT, "child", self->grid, "scroll-to-focus", FALSE, NULL);
  self->scroller = g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", viewport, "vscrollbar-policy",
                                 GTK_POLICY_NEVER, NULL);
  gtk_widget_set_parent (self->scroller, GTK_WIDGET (self));
  gtk_widget_set_overflow (GTK_WIDGET (self), GTK_OVERFLOW_HIDDEN);
}

GtkWidget *
ags_table_view_new (void)
{
  return g_object_new (AGS_TYPE_TABLE_VIEW, NULL);
}

void
ags_table_view_show (AgsTableView *self, AgsBlock *block)
{
  ags_table_grid_show (AGS_TABLE_GRID (self->grid), block);
  gtk_scrolled_window_set_hadjustment (GTK_SCROLLED_WINDOW (self->scroller),
                                       get_adjustment (block));
  ags_widget_set_css_class (GTK_WIDGET (self), "continuation", ags_block_is_continuation (block));
  ags_widget_set_css_class (GTK_WIDGET (self), "continued", ags_block_is_continued (block));
}
