/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/chat/ags-diff-lines.h"

#include <adwaita.h>

#include "base/ags-bidi.h"
#include "base/ags-property.h"
#include "ui/review/ags-columns.h"
#include "ui/widgets/ags-compat.h"
#include "ui/widgets/ags-widget-util.h"

/* A paragraph of prose fits, since this is what the user is asked to allow. */
#define MAX_LINE_BYTES 8000
#define USUAL_LINE_BYTES 160
#define MIN_COLUMNS 12
#define LEFT_TO_RIGHT_MARK "\u200e"
/* A text view keeps this much free for its cursor. */
#define CURSOR_WIDTH 1

struct _AgsDiffLines
{
  GtkTextView parent_instance;

  AgsDiffText *text;
  GPtrArray *shown; /* each line as it is in the buffer */

  guint font_serial; /* that of the widget’s Pango context, when the next was taken */
  int column_width;  /* in Pango’s units */

  /* The height of the first so many lines, at that width. */
  guint n_measured;
  int measured_width;
  int measured_height;
};

G_DEFINE_FINAL_TYPE (AgsDiffLines, ags_diff_lines, GTK_TYPE_TEXT_VIEW)

static const AgsDiffLine *
get_line (AgsDiffLines *self, guint index)
{
  return ags_changed_file_get_line (ags_diff_text_get_file (self->text), index);
}

static GtkTextBuffer *
get_buffer (AgsDiffLines *self)
{
  return gtk_text_view_get_buffer (GTK_TEXT_VIEW (self));
}

static gboolean
starts_from_right (const char *text)
{
  while (*text != '\0' && !g_unichar_isalpha (g_utf8_get_char (text)))
    text = g_utf8_next_char (text);

  return ags_bidi_is_right_to_left (g_utf8_get_char (text));
}

static char *
dup_signed_line (AgsDiffLines *self, guint index)
{
  static const char *const signs[] = {
    [AGS_LINE_CONTEXT] = " ", [AGS_LINE_REMOVED] = "-", [AGS_LINE_ADDED] = "+", [AGS_LINE_HUNK] = ""
  };
  g_autofree char *code = ags_diff_text_dup_line (self->text, index);

  /* A text view would turn the whole line around. */
  return g_strconcat (starts_from_right (code) ? LEFT_TO_RIGHT_MARK : "",
                      signs[get_line (self, index)->kind], code, NULL);
}

static void
read_color (PangoAttrIterator *run, PangoAttrType type, PangoAttrType alpha_type, GdkRGBA *color)
{
  PangoAttrColor *given = (PangoAttrColor *) pango_attr_iterator_get (run, type);
  PangoAttrInt *alpha = (PangoAttrInt *) pango_attr_iterator_get (run, alpha_type);
  const float whole = G_MAXUINT16;

  if (given != NULL)
    *color = (GdkRGBA){ given->color.red / whole, given->color.green / whole,
                        given->color.blue / whole, 1 };
  if (alpha != NULL)
    color->alpha *= alpha->value / whole;
}

/* @start and @end are bytes into that line. */
static void
tint (AgsDiffLines *self, guint index, int start, int end, const char *property, GdkRGBA color)
{
  GtkTextBuffer *buffer = get_buffer (self);
  g_autofree char *value = gdk_rgba_to_string (&color);
  g_autofree char *name = g_strconcat (property, value, NULL);
  GtkTextTag *tag = gtk_text_tag_table_lookup (gtk_text_buffer_get_tag_table (buffer), name);
  GtkTextIter from, to;

  gtk_text_buffer_get_iter_at_line_index (buffer, &from, index, start);
  gtk_text_buffer_get_iter_at_line_index (buffer, &to, index, end);
  gtk_text_buffer_apply_tag (
      buffer, tag ?: gtk_text_buffer_create_tag (buffer, name, property, &color, NULL), &from, &to);
}

static void
color_code (AgsDiffLines *self, guint index, GdkRGBA ink)
{
  const char *shown = self->shown->pdata[index];
  int length = strlen (shown);
  int offset = 1 + (g_str_has_prefix (shown, LEFT_TO_RIGHT_MARK) ? strlen (LEFT_TO_RIGHT_MARK) : 0);
  g_autoptr (PangoAttrList) colors = ags_diff_text_dup_colors (self->text, index);
  PangoAttrIterator *run = pango_attr_list_get_iterator (colors);

  /* The gutter has the sign, so this one is the space after that. */
  tint (self, index, 0, offset, "foreground-rgba", ags_diff_fade (ink, 1.0F / G_MAXUINT8));
  do
    {
      GdkRGBA text = ink, mark = { 0 };
      int start, end;

      pango_attr_iterator_range (run, &start, &end);
      start = offset + MIN (start, length - offset);
      end = offset + MIN (end, length - offset);
      read_color (run, PANGO_ATTR_FOREGROUND, PANGO_ATTR_FOREGROUND_ALPHA, &text);
      read_color (run, PANGO_ATTR_BACKGROUND, PANGO_ATTR_BACKGROUND_ALPHA, &mark);
      if (!gdk_rgba_equal (&text, &ink))
        tint (self, index, start, end, "foreground-rgba", text);
      if (mark.alpha > 0)
        tint (self, index, start, end, "background-rgba", mark);
    }
  while (pango_attr_iterator_next (run));
  pango_attr_iterator_destroy (run);
}

static void
color_lines (AgsDiffLines *self, guint first)
{
  gboolean is_dark = adw_style_manager_get_dark (adw_style_manager_get_default ());
  GdkRGBA ink = is_dark ? (GdkRGBA){ 1, 1, 1, 1 } : (GdkRGBA){ 0, 0, 0, 0.8F };
  GtkTextBuffer *buffer = get_buffer (self);
  GtkTextIter start, end;

  gtk_text_buffer_get_iter_at_line (buffer, &start, first);
  gtk_text_buffer_get_end_iter (buffer, &end);
  gtk_text_buffer_remove_all_tags (buffer, &start, &end);
  gtk_text_buffer_apply_tag_by_name (buffer, "code", &start, &end);

  for (guint i = first; i < self->shown->len; i++)
    if (get_line (self, i)->kind == AGS_LINE_HUNK)
      tint (self, i, 0, strlen (self->shown->pdata[i]), "foreground-rgba",
            ags_diff_fade (ink, AGS_DIFF_DIM_ALPHA));
    else
      color_code (self, i, ink);
}

static void
style_changed_cb (AgsDiffLines *self)
{
  color_lines (self, 0);
}

static int
to_pixels (AgsDiffLines *self, int n_columns)
{
  return PANGO_PIXELS_CEIL (n_columns * self->column_width);
}

/* Up to the hidden sign. */
static int
get_left_margin (AgsDiffLines *self)
{
  return AGS_DIFF_SIDE_PADDING
         + to_pixels (self, ags_diff_text_count_gutter_columns (self->text, FALSE) - 1);
}

static PangoTabArray *
create_tabs (AgsDiffLines *self)
{
  return pango_tab_array_new_with_positions (
      2, FALSE, PANGO_TAB_LEFT, (1 + AGS_TAB_COLUMNS) * self->column_width, PANGO_TAB_LEFT,
      (1 + 2 * AGS_TAB_COLUMNS) * self->column_width);
}

static void
follow_font (AgsDiffLines *self)
{
  guint serial = pango_context_get_serial (gtk_widget_get_pango_context (GTK_WIDGET (self)));
  g_autoptr (PangoLayout) layout = NULL;
  g_autoptr (PangoTabArray) tabs = NULL;
  int before = self->column_width;

  if (self->font_serial == serial)
    return;

  self->font_serial = serial;
  self->measured_width = 0;
  layout = gtk_widget_create_pango_layout (GTK_WIDGET (self), "0");
  pango_layout_get_size (layout, &self->column_width, NULL);
  if (self->column_width == before)
    return;

  tabs = create_tabs (self);
  g_object_set (self, "left-margin", get_left_margin (self), "indent", -to_pixels (self, 1), "tabs",
                tabs, NULL);
}

static PangoLayout *
create_layout (AgsDiffLines *self, int width)
{
  PangoLayout *layout = gtk_widget_create_pango_layout (GTK_WIDGET (self), NULL);
  g_autoptr (PangoAttrList) attributes = pango_attr_list_new ();
  g_autoptr (PangoTabArray) tabs = create_tabs (self);
  int room = width - get_left_margin (self) - AGS_DIFF_SIDE_PADDING - CURSOR_WIDTH;

  pango_attr_list_insert (attributes, pango_attr_insert_hyphens_new (FALSE));
  pango_layout_set_attributes (layout, attributes);
  pango_layout_set_width (layout, MAX (room, 1) * PANGO_SCALE);
  pango_layout_set_wrap (layout, PANGO_WRAP_WORD_CHAR);
  pango_layout_set_indent (layout, -to_pixels (self, 1) * PANGO_SCALE);
  pango_layout_set_tabs (layout, tabs);
  return layout;
}

static int
measure_lines (AgsDiffLines *self, int width)
{
  g_autoptr (PangoLayout) layout = create_layout (self, width);

  if (self->measured_width != width)
    self->n_measured = self->measured_height = 0;
  self->measured_width = width;

  for (; self->n_measured < self->shown->len; self->n_measured++)
    {
      int height;

      pango_layout_set_text (layout, self->shown->pdata[self->n_measured], -1);
      pango_layout_get_size (layout, NULL, &height);
      self->measured_height += PANGO_PIXELS (height) + 2 * AGS_DIFF_LINE_PADDING;
    }

  return self->measured_height;
}

/* A text view learns its height in an idle, after a list has already placed the rows below it. */
static void
ags_diff_lines_measure (GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum,
                        int *natural, int *minimum_baseline, int *natural_baseline)
{
  AgsDiffLines *self = AGS_DIFF_LINES (widget);

  follow_font (self);
  if (orientation == GTK_ORIENTATION_HORIZONTAL)
    *minimum = *natural = get_left_margin (self) + to_pixels (self, MIN_COLUMNS);
  else
    *minimum = *natural = for_size > 0 ? measure_lines (self, for_size) : 0;
}

static GtkSizeRequestMode
ags_diff_lines_get_request_mode (GtkWidget *widget)
{
  return GTK_SIZE_REQUEST_HEIGHT_FOR_WIDTH;
}

static void
paint_line (AgsDiffLines *self, GtkSnapshot *snapshot, guint index, const graphene_rect_t *area)
{
  const AgsDiffLine *line = get_line (self, index);
  GdkRGBA ink = ags_compat_get_color (GTK_WIDGET (self), NULL);
  GdkRGBA dim = ags_diff_fade (ink, AGS_DIFF_DIM_ALPHA);
  GdkRGBA background = ags_diff_get_background (line, ink);
  g_autofree char *gutter = NULL;
  g_autoptr (PangoLayout) layout = NULL;

  gtk_snapshot_append_color (snapshot, &background, area);
  if (line->kind == AGS_LINE_HUNK)
    return;

  gutter = ags_diff_text_dup_gutter (self->text, index, AGS_DIFF_SIDE_BOTH);
  layout = gtk_widget_create_pango_layout (GTK_WIDGET (self), gutter);
  gtk_snapshot_save (snapshot);
  gtk_snapshot_translate (snapshot, &GRAPHENE_POINT_INIT (AGS_DIFF_SIDE_PADDING,
                                                          area->origin.y + AGS_DIFF_LINE_PADDING));
  gtk_snapshot_append_layout (snapshot, layout, &dim);
  gtk_snapshot_restore (snapshot);
}

static void
ags_diff_lines_snapshot_layer (GtkTextView *view, GtkTextViewLayer layer, GtkSnapshot *snapshot)
{
  AgsDiffLines *self = AGS_DIFF_LINES (view);
  int width = gtk_widget_get_width (GTK_WIDGET (view));

  for (guint i = 0; layer == GTK_TEXT_VIEW_LAYER_BELOW_TEXT && i < self->shown->len; i++)
    {
      GtkTextIter line;
      int y, height;

      gtk_text_buffer_get_iter_at_line (get_buffer (self), &line, i);
      gtk_text_view_get_line_yrange (view, &line, &y, &height);
      if (height > 0)
        paint_line (self, snapshot, i, &GRAPHENE_RECT_INIT (0, y, width, height));
    }
}

static void
ags_diff_lines_finalize (GObject *object)
{
  AgsDiffLines *self = AGS_DIFF_LINES (object);

  g_object_unref (self->text);
  g_ptr_array_unref (self->shown);

  G_OBJECT_CLASS (ags_diff_lines_parent_class)->finalize (object);
}

static void
ags_diff_lines_class_init (AgsDiffLinesClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_diff_lines_finalize;
  GTK_WIDGET_CLASS (klass)->get_request_mode = ags_diff_lines_get_request_mode;
  GTK_WIDGET_CLASS (klass)->measure = ags_diff_lines_measure;
  GTK_TEXT_VIEW_CLASS (klass)->snapshot_layer = ags_diff_lines_snapshot_layer;
}

static void
ags_diff_lines_init (AgsDiffLines *self)
{
  self->shown = g_ptr_array_new_with_free_func (g_free);
}

GtkWidget *
ags_diff_lines_new (AgsChangedFile *file)
{
  AgsDiffLines *self =
      g_object_new (AGS_TYPE_DIFF_LINES, "editable", FALSE, "cursor-visible", FALSE, "accepts-tab",
                    FALSE, "monospace", TRUE, "wrap-mode", GTK_WRAP_WORD_CHAR, "right-margin",
                    AGS_DIFF_SIDE_PADDING, "pixels-above-lines", AGS_DIFF_LINE_PADDING,
                    "pixels-below-lines", AGS_DIFF_LINE_PADDING, NULL);

  ags_text_view_show_cursor_on_keys (GTK_TEXT_VIEW (self));
  self->text = ags_diff_text_new (file);
  ags_diff_text_set_line_limit (self->text, MAX_LINE_BYTES);
  gtk_widget_set_direction (GTK_WIDGET (self), GTK_TEXT_DIR_LTR);
  gtk_text_buffer_set_enable_undo (get_buffer (self), FALSE);
  /* A hyphen would read as part of the code. */
  gtk_text_buffer_create_tag (get_buffer (self), "code", "insert-hyphens", FALSE, NULL);
  AGS_WATCH (self, adw_style_manager_get_default (), "notify::dark", style_changed_cb);
  return GTK_WIDGET (self);
}

static gboolean
is_letter (gunichar character, gpointer user_data)
{
  return g_unichar_isalpha (character);
}

guint
ags_diff_lines_show_more (AgsDiffLines *self, guint n_lines)
{
  guint first = self->shown->len, total = ags_diff_text_get_file (self->text)->lines->len;
  g_autoptr (GString) added = g_string_new (NULL);
  GtkTextIter iter;

  for (guint i = first; i < MIN (total, first + n_lines) && added->len < n_lines * USUAL_LINE_BYTES;
       i++)
    {
      g_ptr_array_add (self->shown, dup_signed_line (self, i));
      g_string_append_printf (added, "%s%s", i > 0 ? "\n" : "", (char *) self->shown->pdata[i]);
    }

  gtk_text_buffer_get_end_iter (get_buffer (self), &iter);
  gtk_text_buffer_insert (get_buffer (self), &iter, added->str, added->len);
  color_lines (self, first);
  gtk_widget_queue_resize (GTK_WIDGET (self));

  /* A line with no letter takes the keyboard’s direction while it has the hidden cursor. */
  if (first == 0)
    {
      gtk_text_buffer_get_start_iter (get_buffer (self), &iter);
      gtk_text_iter_forward_find_char (&iter, is_letter, NULL, NULL);
      gtk_text_buffer_place_cursor (get_buffer (self), &iter);
    }

  return total - self->shown->len;
}
