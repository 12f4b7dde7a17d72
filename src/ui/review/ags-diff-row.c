/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/review/ags-diff-row.h"

#include <glib/gi18n.h>

#include "base/ags-property.h"
#include "ui/review/ags-columns.h"
#include "ui/widgets/ags-compat.h"

#define MIN_COLUMNS 4
#define BORDER_ALPHA 0.13F

typedef struct
{
  guint index; /* or AGS_NO_LINE */
  char *text;
  gboolean is_ascii; /* other characters may come from another font, whose sizes only Pango knows */
} Cell;

struct _AgsDiffRow
{
  GtkWidget parent_instance;

  AgsDiffText *text;
  Cell cells[2];
  guint n_cells;
  gboolean is_unpainted;

  guint font_serial; /* that of the widget’s Pango context, when the sizes below were taken */
  /* In Pango’s units. */
  int column_width;
  int line_height;
};

G_DEFINE_FINAL_TYPE (AgsDiffRow, ags_diff_row, GTK_TYPE_WIDGET)

static const AgsDiffLine *
get_line (AgsDiffRow *self, const Cell *cell)
{
  return cell->index != AGS_NO_LINE
             ? ags_changed_file_get_line (ags_diff_text_get_file (self->text), cell->index)
             : NULL;
}

static void
set_cell (AgsDiffRow *self, Cell *cell, guint index)
{
  g_free (cell->text);
  *cell = (Cell){ index };
  if (index == AGS_NO_LINE)
    return;

  cell->text = ags_diff_text_dup_line (self->text, index);
  cell->is_ascii = g_str_is_ascii (get_line (self, cell)->text);
}

static void
measure_font (AgsDiffRow *self)
{
  guint serial = pango_context_get_serial (gtk_widget_get_pango_context (GTK_WIDGET (self)));
  g_autoptr (PangoLayout) layout = NULL;

  if (self->font_serial == serial)
    return;

  self->font_serial = serial;
  layout = gtk_widget_create_pango_layout (GTK_WIDGET (self), "0");
  pango_layout_get_size (layout, &self->column_width, &self->line_height);
}

static int
to_pixels (AgsDiffRow *self, int n_columns)
{
  return PANGO_PIXELS_CEIL (n_columns * self->column_width);
}

/* Up to the text: the numbers and the sign, each with a space after it. */
static int
get_gutter_width (AgsDiffRow *self)
{
  int n_columns = ags_diff_text_count_gutter_columns (self->text, self->n_cells == 2);

  return AGS_DIFF_SIDE_PADDING + to_pixels (self, n_columns);
}

static int
get_room (AgsDiffRow *self, int width)
{
  return MAX (width / (int) self->n_cells - get_gutter_width (self) - AGS_DIFF_SIDE_PADDING,
              to_pixels (self, MIN_COLUMNS));
}

static guint
count_columns (AgsDiffRow *self, int room)
{
  return room * PANGO_SCALE / MAX (self->column_width, 1);
}

static PangoLayout *
create_layout (AgsDiffRow *self, const Cell *cell, int room, PangoAttrList *attributes)
{
  PangoLayout *layout = gtk_widget_create_pango_layout (GTK_WIDGET (self), NULL);
  PangoTabArray *tabs = pango_tab_array_new_with_positions (1, FALSE, PANGO_TAB_LEFT,
                                                            AGS_TAB_COLUMNS * self->column_width);
  g_autofree char *wrapped = NULL;

  if (cell->is_ascii)
    wrapped = ags_columns_wrap (cell->text, count_columns (self, room), attributes);
  else
    pango_layout_set_width (layout, room * PANGO_SCALE);

  /* A hyphen would read as part of the code. */
  pango_attr_list_insert (attributes, pango_attr_insert_hyphens_new (FALSE));
  pango_layout_set_text (layout, wrapped ?: cell->text, -1);
  pango_layout_set_attributes (layout, attributes);
  pango_layout_set_auto_dir (layout, FALSE);
  pango_layout_set_wrap (layout, PANGO_WRAP_WORD_CHAR);
  pango_layout_set_tabs (layout, tabs);
  pango_tab_array_free (tabs);
  return layout;
}

static int
measure_cell (AgsDiffRow *self, const Cell *cell, int room)
{
  g_autoptr (PangoAttrList) attributes = NULL;
  g_autoptr (PangoLayout) layout = NULL;
  int height;

  if (cell->text == NULL)
    return self->line_height;
  if (cell->is_ascii)
    return ags_columns_count_rows (cell->text, count_columns (self, room)) * self->line_height;

  attributes = pango_attr_list_new ();
  layout = create_layout (self, cell, room, attributes);
  pango_layout_get_size (layout, NULL, &height);
  return height;
}

static void
paint_layout (GtkSnapshot *snapshot, PangoLayout *layout, int x, int y, const GdkRGBA *color)
{
  gtk_snapshot_save (snapshot);
  gtk_snapshot_translate (snapshot, &GRAPHENE_POINT_INIT (x, y));
  gtk_snapshot_append_layout (snapshot, layout, color);
  gtk_snapshot_restore (snapshot);
}

static PangoLayout *
create_gutter (AgsDiffRow *self, const Cell *cell)
{
  AgsDiffSide side = self->n_cells == 1    ? AGS_DIFF_SIDE_BOTH
                     : cell == self->cells ? AGS_DIFF_SIDE_OLD
                                           : AGS_DIFF_SIDE_NEW;
  g_autofree char *gutter = ags_diff_text_dup_gutter (self->text, cell->index, side);

  return gtk_widget_create_pango_layout (GTK_WIDGET (self), gutter);
}

static void
paint_cell (AgsDiffRow *self, GtkSnapshot *snapshot, Cell *cell, int x, int width)
{
  GtkWidget *widget = GTK_WIDGET (self);
  const AgsDiffLine *line = get_line (self, cell);
  GdkRGBA color = ags_compat_get_color (widget, NULL),
          dim = ags_diff_fade (color, AGS_DIFF_DIM_ALPHA);
  gboolean is_code = line != NULL;
  GdkRGBA tint = ags_diff_get_background (line, color);
  g_autoptr (PangoLayout) gutter = is_code ? create_gutter (self, cell) : NULL;

  if (line == NULL || line->kind != AGS_LINE_CONTEXT)
    gtk_snapshot_append_color (snapshot, &tint,
                               &GRAPHENE_RECT_INIT (x, 0, width, gtk_widget_get_height (widget)));
  if (gutter != NULL)
    paint_layout (snapshot, gutter, x + AGS_DIFF_SIDE_PADDING, AGS_DIFF_LINE_PADDING, &dim);
  if (line != NULL)
    {
      g_autoptr (PangoAttrList) colors = ags_diff_text_dup_colors (self->text, cell->index);
      g_autoptr (PangoLayout) layout =
          create_layout (self, cell, get_room (self, gtk_widget_get_width (widget)), colors);

      paint_layout (snapshot, layout, x + get_gutter_width (self), AGS_DIFF_LINE_PADDING, &color);
    }
}

static gboolean
is_in_view (GtkWidget *widget)
{
  GtkWidget *list = gtk_widget_get_ancestor (widget, GTK_TYPE_LIST_VIEW);
  graphene_rect_t bounds;

  return gtk_widget_compute_bounds (widget, list, &bounds)
         && bounds.origin.y + bounds.size.height >= 0
         && bounds.origin.y <= gtk_widget_get_height (list);
}

static void
ags_diff_row_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  AgsDiffRow *self = AGS_DIFF_ROW (widget);
  int width = gtk_widget_get_width (widget);
  GdkRGBA border;

  self->is_unpainted = self->n_cells == 0 || !is_in_view (widget);
  if (self->is_unpainted)
    return;

  measure_font (self);
  paint_cell (self, snapshot, &self->cells[0], 0, width / (int) self->n_cells);
  if (self->n_cells == 1)
    return;

  paint_cell (self, snapshot, &self->cells[1], width / 2, width - width / 2);
  border = ags_diff_fade (ags_compat_get_color (widget, NULL), BORDER_ALPHA);
  gtk_snapshot_append_color (
      snapshot, &border, &GRAPHENE_RECT_INIT (width >> 1, 0, 1, gtk_widget_get_height (widget)));
}

static void
ags_diff_row_measure (GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum,
                      int *natural, int *minimum_baseline, int *natural_baseline)
{
  AgsDiffRow *self = AGS_DIFF_ROW (widget);
  int height;

  if (orientation == GTK_ORIENTATION_HORIZONTAL)
    return;

  measure_font (self);
  height = self->line_height;
  for (guint i = 0; i < self->n_cells && for_size > 0; i++)
    {
      int cell_height = measure_cell (self, &self->cells[i], get_room (self, for_size));

      height = MAX (height, cell_height);
    }

  *minimum = *natural = PANGO_PIXELS_CEIL (height) + 2 * AGS_DIFF_LINE_PADDING;
}

static GtkSizeRequestMode
ags_diff_row_get_request_mode (GtkWidget *widget)
{
  return GTK_SIZE_REQUEST_HEIGHT_FOR_WIDTH;
}

static void
ags_diff_row_dispose (GObject *object)
{
  AgsDiffRow *self = AGS_DIFF_ROW (object);

  self->n_cells = 0;
  set_cell (self, &self->cells[0], AGS_NO_LINE);
  set_cell (self, &self->cells[1], AGS_NO_LINE);
  g_clear_object (&self->text);

  G_OBJECT_CLASS (ags_diff_row_parent_class)->dispose (object);
}

static void
ags_diff_row_class_init (AgsDiffRowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ags_diff_row_dispose;
  widget_class->get_request_mode = ags_diff_row_get_request_mode;
  widget_class->measure = ags_diff_row_measure;
  widget_class->snapshot = ags_diff_row_snapshot;

  gtk_widget_class_set_css_name (widget_class, "diffrow");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_PRESENTATION);
}

static void
ags_diff_row_init (AgsDiffRow *self)
{
  gtk_widget_set_direction (GTK_WIDGET (self), GTK_TEXT_DIR_LTR);
  AGS_WATCH (self, adw_style_manager_get_default (), "notify::dark", gtk_widget_queue_draw);
}

void
ags_diff_row_show (AgsDiffRow *self, AgsDiffText *text, guint index, gboolean is_split)
{
  AgsChangedFile *file = ags_diff_text_get_file (text);
  AgsLinePair pair =
      is_split ? g_array_index (file->pairs, AgsLinePair, index) : (AgsLinePair){ index, index };

  g_set_object (&self->text, text);
  set_cell (self, &self->cells[0], pair.old_line);
  set_cell (self, &self->cells[1], pair.new_line);
  self->n_cells = 1;
  if (is_split)
    self->n_cells = 2;

  gtk_widget_queue_resize (GTK_WIDGET (self));
}

void
ags_diff_row_catch_up (AgsDiffRow *self)
{
  if (self->is_unpainted)
    gtk_widget_queue_draw (GTK_WIDGET (self));
}

static char *
describe_cell (AgsDiffRow *self, const Cell *cell)
{
  const AgsDiffLine *line = get_line (self, cell);
  const char *text = cell->text;

  switch (line->kind)
    {
    case AGS_LINE_ADDED:
      /* Translators: read out for a line of a diff: its number, then its text. */
      return g_strdup_printf (_ ("Added line %u: %s"), line->new_number, text);
    case AGS_LINE_REMOVED:
      /* Translators: read out for a line of a diff: its number, then its text. */
      return g_strdup_printf (_ ("Removed line %u: %s"), line->old_number, text);
    case AGS_LINE_CONTEXT:
      /* Translators: read out for a line of a diff: its number, then its text. */
      return g_strdup_printf (_ ("Line %u: %s"), line->new_number, text);
    default:
      return g_strdup (text);
    }
}

char *
ags_diff_row_describe (AgsDiffRow *self)
{
  const Cell *old = &self->cells[0], *new = &self->cells[1];
  g_autofree char *before = NULL;
  g_autofree char *after = NULL;

  if (old->index == new->index || old->index == AGS_NO_LINE)
    return describe_cell (self, new);

  before = describe_cell (self, old);
  after = new->index != AGS_NO_LINE ? describe_cell (self, new) : NULL;
  return g_strjoin ("\n", before, after, NULL);
}
