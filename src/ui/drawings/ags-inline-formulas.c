/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include <math.h>

#include "ui/drawings/ags-inline-formulas.h"

#include "base/ags-property.h"
#include "markdown/ags-block.h"
#include "ui/drawings/ags-drawing-picture.h"

#define MAX_FORMULAS 200
/* So that a paragraph is laid out again for several of its formulas at once. */
#define GATHERING_MS 20

typedef struct
{
  AgsDrawing *drawing;
  gulong handler_id;
  /* NULL while it shows as source. */
  GtkWidget *picture;
  int width;
  int ascent;
  int depth;
} Formula;

struct _AgsInlineFormulas
{
  GtkWidget parent_instance;

  GtkLabel *label;
  GArray *formulas;
  double em;
  /* Of a line of plain text, in Pango's units. */
  int line_ascent;
  int line_depth;
  int room;
  guint changed_id;
};

G_DEFINE_FINAL_TYPE (AgsInlineFormulas, ags_inline_formulas, GTK_TYPE_WIDGET)

static guint changed_signal;

static void
emit_changed (gpointer data)
{
  AgsInlineFormulas *self = data;

  g_clear_handle_id (&self->changed_id, g_source_remove);
  g_signal_emit (self, changed_signal, 0);
}

static void
queue_changed (AgsInlineFormulas *self)
{
  if (self->changed_id == 0)
    self->changed_id = g_timeout_add_once (GATHERING_MS, emit_changed, self);
}

static void
free_formulas (GArray *formulas)
{
  for (guint i = 0; i < formulas->len; i++)
    {
      Formula *formula = &g_array_index (formulas, Formula, i);

      g_clear_pointer (&formula->picture, gtk_widget_unparent);
      g_signal_handler_disconnect (formula->drawing, formula->handler_id);
      ags_drawing_release (formula->drawing);
    }
  g_array_unref (formulas);
}

/* @source has its delimiters: one dollar, or two characters. */
static AgsDrawing *
acquire (const char *source)
{
  gsize length = strlen (source), delimiter = source[0] == '$' && source[1] != '$' ? 1 : 2;
  g_autofree char *tex =
      length > 2 * delimiter ? g_strndup (source + delimiter, length - 2 * delimiter) : NULL;

  return tex != NULL && g_utf8_validate (tex, -1, NULL)
             ? ags_drawing_acquire (AGS_DRAWING_INLINE_FORMULA, tex)
             : NULL;
}

static PangoAttrIterator *
iterate_runs (PangoLayout *layout)
{
  return pango_attr_list_get_iterator (pango_layout_get_attributes (layout));
}

static double
get_fitting_em (AgsInlineFormulas *self, const AgsDrawingSize *size)
{
  return MIN (self->em, self->room / size->width);
}

static void
measure_line (AgsInlineFormulas *self)
{
  PangoFontMetrics *metrics =
      pango_context_get_metrics (gtk_widget_get_pango_context (GTK_WIDGET (self)), NULL, NULL);
  g_autoptr (PangoAttrIterator) runs = iterate_runs (gtk_label_get_layout (self->label));
  PangoAttribute *line_height = pango_attr_iterator_get (runs, PANGO_ATTR_LINE_HEIGHT);
  int ascent = pango_font_metrics_get_ascent (metrics),
      depth = pango_font_metrics_get_descent (metrics);
  int leading = line_height != NULL
                    ? (int) ((ascent + depth) * (((PangoAttrFloat *) line_height)->value - 1))
                    : 0;

  self->em = ags_get_em (GTK_WIDGET (self));
  self->line_ascent = ascent + leading / 2;
  self->line_depth = depth + leading / 2;
  pango_font_metrics_unref (metrics);
}

/* Pango's shapes would do this, but GTK draws each through a surface as large as the label. So one
 * character is given the formula's box: one from the middle, since a line's ends lose their
 * spacing. */
static void
append_room (AgsInlineFormulas *self, GString *markup, const Formula *formula, const char *source)
{
  int ascent = MAX (formula->ascent * PANGO_SCALE, self->line_ascent);
  int depth = MAX (formula->depth * PANGO_SCALE, self->line_depth);
  g_autofree char *line = g_strdelimit (g_strdup (source), "\n", ' ');
  const char *rest = g_utf8_next_char (line + 1);
  g_autofree char *middle = g_strndup (line + 1, rest - line - 1);
  g_autofree char *room = g_markup_printf_escaped (
      "<span lang=\"x-tex\" size=\"1\" alpha=\"1\" allow_breaks=\"false\">%c"
      "<span letter_spacing=\"%d\" line_height=\"%d\" rise=\"%d\">%s</span>%s</span>",
      line[0], formula->width * PANGO_SCALE, ascent + depth, (ascent - depth) / 2, middle, rest);

  g_string_append (markup, room);
}

static GtkWidget *
find_last_picture (AgsInlineFormulas *self)
{
  GtkWidget *picture = NULL;

  for (guint i = self->formulas->len; i > 0 && picture == NULL; i--)
    picture = g_array_index (self->formulas, Formula, i - 1).picture;

  return picture;
}

/* FALSE if it shows as source. */
static gboolean
add_formula (AgsInlineFormulas *self, GArray *before, GString *markup, const char *source)
{
  guint index = self->formulas->len;
  Formula formula = { index < MAX_FORMULAS ? acquire (source) : NULL };
  const AgsDrawingSize *size;

  if (formula.drawing == NULL)
    return FALSE;

  formula.handler_id = g_signal_connect_swapped (formula.drawing, "notify::is-shown",
                                                 G_CALLBACK (queue_changed), self);
  size = ags_drawing_get_size (formula.drawing);
  if (size != NULL)
    {
      double em = get_fitting_em (self, size);

      if (index < before->len)
        formula.picture = g_steal_pointer (&g_array_index (before, Formula, index).picture);
      formula.picture = formula.picture ?: ags_drawing_picture_new ();
      if (gtk_widget_get_parent (formula.picture) == NULL)
        gtk_widget_insert_after (formula.picture, GTK_WIDGET (self), find_last_picture (self));
      ags_drawing_picture_set_drawing (AGS_DRAWING_PICTURE (formula.picture), formula.drawing);

      formula.width = MAX (1, MIN (self->room, (int) ceil (size->width * em)));
      formula.ascent = (int) ceil ((size->height - size->depth) * em);
      formula.depth = (int) ceil (size->depth * em);
      append_room (self, markup, &formula, source);
    }

  g_array_append_val (self->formulas, formula);
  return size != NULL;
}

/* Moves @runs past the next room that was left. Gives its left end, on the baseline. */
static gboolean
find_room (PangoLayout *layout, PangoAttrIterator *runs, int *x, int *y)
{
  g_autoptr (PangoLayoutIter) lines = NULL;
  PangoRectangle place;
  int start, end, line;

  do
    if (!pango_attr_iterator_next (runs))
      return FALSE;
  while (pango_attr_iterator_get (runs, PANGO_ATTR_LETTER_SPACING) == NULL);

  pango_attr_iterator_range (runs, &start, &end);
  pango_layout_index_to_pos (layout, start, &place);
  pango_layout_index_to_line_x (layout, start, FALSE, &line, NULL);
  for (lines = pango_layout_get_iter (layout); line > 0; line--)
    pango_layout_iter_next_line (lines);

  *x = PANGO_PIXELS (place.x + MIN (place.width, 0));
  *y = PANGO_PIXELS (pango_layout_iter_get_baseline (lines));
  return TRUE;
}

static void
ags_inline_formulas_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  AgsInlineFormulas *self = AGS_INLINE_FORMULAS (widget);
  PangoLayout *layout = gtk_label_get_layout (self->label);
  g_autoptr (PangoAttrIterator) runs = iterate_runs (layout);
  int left, top;

  gtk_label_get_layout_offsets (self->label, &left, &top);
  for (guint i = 0; i < self->formulas->len; i++)
    {
      Formula *formula = &g_array_index (self->formulas, Formula, i);
      int x = 0, y = 0;

      if (formula->picture == NULL)
        continue;

      find_room (layout, runs, &x, &y);
      gtk_widget_get_preferred_size (formula->picture, NULL, NULL);
      gtk_widget_size_allocate (formula->picture,
                                &(GtkAllocation){ left + x, top + y - formula->ascent,
                                                  formula->width,
                                                  formula->ascent + formula->depth },
                                -1);
    }
}

static void
ags_inline_formulas_css_changed (GtkWidget *widget, GtkCssStyleChange *change)
{
  AgsInlineFormulas *self = AGS_INLINE_FORMULAS (widget);
  double em = self->em;
  int line_ascent = self->line_ascent;

  GTK_WIDGET_CLASS (ags_inline_formulas_parent_class)->css_changed (widget, change);
  measure_line (self);
  if (self->em != em || self->line_ascent != line_ascent)
    emit_changed (self);
}

static void
ags_inline_formulas_dispose (GObject *object)
{
  AgsInlineFormulas *self = AGS_INLINE_FORMULAS (object);

  g_clear_handle_id (&self->changed_id, g_source_remove);
  if (self->formulas != NULL)
    free_formulas (g_steal_pointer (&self->formulas));

  G_OBJECT_CLASS (ags_inline_formulas_parent_class)->dispose (object);
}

static void
ags_inline_formulas_class_init (AgsInlineFormulasClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ags_inline_formulas_dispose;
  widget_class->css_changed = ags_inline_formulas_css_changed;
  widget_class->size_allocate = ags_inline_formulas_size_allocate;
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_GROUP);

  changed_signal = AGS_SIGNAL (klass, "changed", 0);
}

static void
ags_inline_formulas_init (AgsInlineFormulas *self)
{
  self->formulas = g_array_new (FALSE, FALSE, sizeof (Formula));
  self->room = G_MAXINT16;
  gtk_widget_set_can_target (GTK_WIDGET (self), FALSE);
}

GtkWidget *
ags_inline_formulas_new (GtkLabel *label)
{
  AgsInlineFormulas *self = g_object_new (AGS_TYPE_INLINE_FORMULAS, NULL);

  self->label = label;
  return GTK_WIDGET (self);
}

char *
ags_inline_formulas_read (AgsInlineFormulas *self, const char *markup)
{
  GArray *before = self->formulas;
  GString *result = g_string_new (NULL);
  const char *start, *end;

  self->formulas = g_array_new (FALSE, FALSE, sizeof (Formula));
  measure_line (self);

  for (; (start = strstr (markup, AGS_FORMULA_TAG)) != NULL
         && (end = strstr (start, "</span>")) != NULL;
       markup = end)
    {
      g_autofree char *source = NULL;

      end += strlen ("</span>");
      g_string_append_len (result, markup, start - markup);
      if (!pango_parse_markup (start, (int) (end - start), 0, NULL, &source, NULL, NULL)
          || !add_formula (self, before, result, source))
        g_string_append_len (result, start, end - start);
    }

  free_formulas (before);
  return g_string_free (g_string_append (result, markup), FALSE);
}

void
ags_inline_formulas_set_room (AgsInlineFormulas *self, int width)
{
  int narrower = MIN (width, self->room);

  if (width == self->room || width <= 0)
    return;

  self->room = width;
  for (guint i = 0; i < self->formulas->len; i++)
    {
      const AgsDrawingSize *size =
          ags_drawing_get_size (g_array_index (self->formulas, Formula, i).drawing);

      if (size != NULL && size->width * self->em > narrower)
        queue_changed (self);
    }
}
