/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/review/ags-diff-text.h"

#include <adwaita.h>
#include <glib/gi18n.h>

#include "diff/ags-changed-words.h"
#include "ui/blocks/ags-languages.h"
#include "ui/widgets/ags-text.h"

#define MAX_LINE_BYTES 1000
/* Some languages’ patterns take very long on a long line. */
#define MAX_HIGHLIGHTED_BYTES 300
#define MIN_PIECE_LINES 80
#define MAX_PIECE_LINES 300
#define MIN_DIGITS 2
#define TINT_ALPHA 0.13F
#define SHADE_ALPHA 0.04F
#define MARK_ALPHA 0.3F
#define REMARK_ALPHA 0.55F

/* Highlighting goes by pieces, each from a clean start: a hunk may end inside a comment, and the
 * end of a long file must not wait for all that comes before it. */
typedef struct
{
  guint start;
  guint end;
  gboolean is_highlighted;
} Piece;

struct _AgsDiffText
{
  GObject parent_instance;

  AgsChangedFile *file;
  gsize line_limit;
  GtkSourceBuffer *buffer; /* NULL for plain text */
  GArray *pieces;
  GHashTable *syntax; /* a line’s index → PangoAttrList */
  gboolean is_dark;
};

G_DEFINE_FINAL_TYPE (AgsDiffText, ags_diff_text, G_TYPE_OBJECT)

static const AgsDiffLine *
get_line (AgsDiffText *self, guint index)
{
  return ags_changed_file_get_line (self->file, index);
}

/* A carriage return is only worth showing where it came or went. */
static gsize
measure_line (AgsDiffText *self, const AgsDiffLine *line)
{
  gboolean hides_return = g_str_has_suffix (line->text, "\r")
                          && (line->partner == AGS_NO_LINE
                              || g_str_has_suffix (get_line (self, line->partner)->text, "\r"));

  return strlen (line->text) - hides_return;
}

static gsize
measure_shown (AgsDiffText *self, const AgsDiffLine *line)
{
  return ags_text_measure_start (line->text, MIN (measure_line (self, line), self->line_limit), 1);
}

static char *
dup_code (AgsDiffText *self, guint index)
{
  const AgsDiffLine *line = get_line (self, index);
  g_autofree char *start = g_strndup (line->text, measure_shown (self, line));

  return ags_text_reveal_controls (start);
}

/* Where a definition is likely to start, outside any string or comment. */
static gboolean
is_top_level (AgsDiffText *self, guint index)
{
  const char *previous = get_line (self, index - 1)->text;

  return g_ascii_isgraph (*get_line (self, index)->text) && ags_text_is_blank (previous);
}

static void
cut_pieces (AgsDiffText *self)
{
  guint start = 0;

  for (guint i = 1; i <= self->file->lines->len; i++)
    if (i == self->file->lines->len || get_line (self, i)->kind == AGS_LINE_HUNK
        || i - start >= MAX_PIECE_LINES || (i - start >= MIN_PIECE_LINES && is_top_level (self, i)))
      {
        g_array_append_vals (self->pieces, &(Piece){ start, i }, 1);
        start = i;
      }
}

static int
compare_with_piece (gconstpointer index, gconstpointer data)
{
  const Piece *piece = data;

  return *(const guint *) index < piece->start ? -1 : *(const guint *) index >= piece->end;
}

static void
add_attribute (PangoAttrList *list, PangoAttribute *attribute, guint start, guint end)
{
  attribute->start_index = start;
  attribute->end_index = end;
  pango_attr_list_change (list, attribute);
}

static guint16
to_pango (float channel)
{
  return channel * G_MAXUINT16;
}

static GdkRGBA *
dup_color_at (const GtkTextIter *iter)
{
  g_autoptr (GSList) tags = g_slist_reverse (gtk_text_iter_get_tags (iter));
  GdkRGBA *color = NULL;

  for (GSList *link = tags; link != NULL && color == NULL; link = link->next)
    {
      gboolean has_color;

      g_object_get (link->data, "foreground-set", &has_color, NULL);
      if (has_color)
        g_object_get (link->data, "foreground-rgba", &color, NULL);
    }

  return color;
}

static PangoAttrList *
read_syntax (GtkTextBuffer *buffer, int number)
{
  PangoAttrList *list = pango_attr_list_new ();
  GtkTextIter iter;

  gtk_text_buffer_get_iter_at_line (buffer, &iter, number);
  while (gtk_text_iter_get_line (&iter) == number && !gtk_text_iter_ends_line (&iter))
    {
      g_autoptr (GdkRGBA) color = dup_color_at (&iter);
      guint start = gtk_text_iter_get_line_index (&iter);
      guint end = gtk_text_iter_get_bytes_in_line (&iter) - 1;

      gtk_text_iter_forward_to_tag_toggle (&iter, NULL);
      if (gtk_text_iter_get_line (&iter) == number)
        end = gtk_text_iter_get_line_index (&iter);
      if (color != NULL)
        add_attribute (list,
                       pango_attr_foreground_new (to_pango (color->red), to_pango (color->green),
                                                  to_pango (color->blue)),
                       start, end);
    }

  return list;
}

/* The piece as it was before or is after: together, a changed line would open its string twice. */
static void
highlight_side (AgsDiffText *self, const Piece *piece, AgsLineKind side)
{
  GtkTextBuffer *buffer = GTK_TEXT_BUFFER (self->buffer);
  g_autoptr (GString) text = g_string_new (NULL);
  gboolean is_needed = FALSE;
  GtkTextIter start, end;

  for (guint i = piece->start; i < piece->end; i++)
    {
      AgsLineKind kind = get_line (self, i)->kind;
      gboolean is_short =
          strnlen (get_line (self, i)->text, MAX_LINE_BYTES) <= MAX_HIGHLIGHTED_BYTES;
      g_autofree char *code =
          is_short && (kind == side || kind == AGS_LINE_CONTEXT) ? dup_code (self, i) : NULL;

      is_needed |= code != NULL && (kind == side || side == AGS_LINE_ADDED);
      g_string_append_printf (text, "%s\n", code ?: "");
    }
  if (!is_needed)
    return;

  gtk_text_buffer_set_text (buffer, text->str, text->len);
  gtk_text_buffer_get_bounds (buffer, &start, &end);
  gtk_source_buffer_ensure_highlight (self->buffer, &start, &end);

  for (guint i = piece->start; i < piece->end; i++)
    if ((get_line (self, i)->kind == AGS_LINE_REMOVED) == (side == AGS_LINE_REMOVED))
      g_hash_table_insert (self->syntax, GUINT_TO_POINTER (i),
                           read_syntax (buffer, i - piece->start));
}

static void
follow_style (AgsDiffText *self)
{
  gboolean is_dark = adw_style_manager_get_dark (adw_style_manager_get_default ());

  if (self->pieces->len > 0 && self->is_dark == is_dark)
    return;

  self->is_dark = is_dark;
  ags_set_code_colors (self->buffer, is_dark);
  g_array_set_size (self->pieces, 0);
  cut_pieces (self);
}

static PangoAttrList *
get_syntax (AgsDiffText *self, guint index)
{
  Piece *piece;

  if (self->buffer == NULL || get_line (self, index)->kind == AGS_LINE_HUNK)
    return NULL;

  follow_style (self);
  piece =
      bsearch (&index, self->pieces->data, self->pieces->len, sizeof (Piece), compare_with_piece);
  if (!piece->is_highlighted)
    {
      piece->is_highlighted = TRUE;
      highlight_side (self, piece, AGS_LINE_REMOVED);
      highlight_side (self, piece, AGS_LINE_ADDED);
    }

  return g_hash_table_lookup (self->syntax, GUINT_TO_POINTER (index));
}

static GdkRGBA
get_tint (AgsLineKind kind, float alpha)
{
  /* From GNOME’s palette. */
  return kind == AGS_LINE_ADDED ? (GdkRGBA){ 0.18F, 0.76F, 0.49F, alpha }
                                : (GdkRGBA){ 0.93F, 0.2F, 0.23F, alpha };
}

static void
mark_words (AgsDiffText *self, const AgsDiffLine *line, const char *code, PangoAttrList *list)
{
  gboolean is_added = line->kind == AGS_LINE_ADDED;
  g_autofree char *other = dup_code (self, line->partner);
  g_autoptr (GArray) ranges =
      ags_find_changed_words (is_added ? other : code, is_added ? code : other, is_added);
  GdkRGBA tint = get_tint (line->kind, MARK_ALPHA);
  /* Some of the syntax’s colours are hard to read on a mark. */
  guint16 ink = adw_style_manager_get_dark (adw_style_manager_get_default ()) ? G_MAXUINT16 : 0;

  for (guint i = 0; i < ranges->len; i++)
    {
      AgsTextRange range = g_array_index (ranges, AgsTextRange, i);

      add_attribute (list, pango_attr_foreground_new (ink, ink, ink), range.start, range.end);
      add_attribute (list,
                     pango_attr_background_new (to_pango (tint.red), to_pango (tint.green),
                                                to_pango (tint.blue)),
                     range.start, range.end);
      add_attribute (list, pango_attr_background_alpha_new (to_pango (tint.alpha)), range.start,
                     range.end);
    }
}

static int
count_digits (AgsDiffText *self)
{
  int n_digits = 0;

  for (guint rest = self->file->highest_number; rest > 0; rest /= 10)
    n_digits++;
  return MAX (n_digits, MIN_DIGITS);
}

static gboolean
has_both_numbers (AgsDiffText *self)
{
  return !ags_changed_file_is_one_sided (self->file) && self->file->added + self->file->removed > 0;
}

static void
append_number (AgsDiffText *self, GString *gutter, guint number)
{
  /* With no digits demanded, 0 prints as none. */
  g_string_append_printf (gutter, "%*.0u ", count_digits (self), number);
}

static void
ags_diff_text_finalize (GObject *object)
{
  AgsDiffText *self = AGS_DIFF_TEXT (object);

  g_object_unref (self->file);
  g_clear_object (&self->buffer);
  g_array_unref (self->pieces);
  g_hash_table_unref (self->syntax);

  G_OBJECT_CLASS (ags_diff_text_parent_class)->finalize (object);
}

static void
ags_diff_text_class_init (AgsDiffTextClass *klass)
{
  gtk_source_init ();

  G_OBJECT_CLASS (klass)->finalize = ags_diff_text_finalize;
}

static void
ags_diff_text_init (AgsDiffText *self)
{
  self->line_limit = MAX_LINE_BYTES;
  self->pieces = g_array_new (FALSE, FALSE, sizeof (Piece));
  self->syntax = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) pango_attr_list_unref);
}

AgsDiffText *
ags_diff_text_new (AgsChangedFile *file)
{
  AgsDiffText *self = g_object_new (AGS_TYPE_DIFF_TEXT, NULL);
  g_autofree char *name = g_path_get_basename (file->path);
  const char *extension = strrchr (name, '.');
  GtkSourceLanguage *language =
      (extension != NULL ? ags_find_language (extension + 1) : NULL) ?: ags_find_language (name);

  self->file = g_object_ref (file);
  if (language != NULL)
    self->buffer = g_object_new (GTK_SOURCE_TYPE_BUFFER, "language", language, "enable-undo", FALSE,
                                 "highlight-matching-brackets", FALSE, NULL);
  return self;
}

AgsChangedFile *
ags_diff_text_get_file (AgsDiffText *self)
{
  return self->file;
}

void
ags_diff_text_set_line_limit (AgsDiffText *self, gsize n_bytes)
{
  self->line_limit = n_bytes;
}

char *
ags_diff_text_dup_line (AgsDiffText *self, guint index)
{
  const AgsDiffLine *line = get_line (self, index);
  g_autofree char *code = dup_code (self, index);
  GString *text = g_string_new (code);
  gsize n_left = measure_line (self, line) - measure_shown (self, line);

  if (n_left > 0)
    {
      g_autofree char *size = g_format_size (n_left);

      /* Translators: ends a very long line that is cut short. %s is a size, such as “2.1 kB”. */
      g_string_append_printf (text, _ ("… %s more"), size);
    }
  if (line->lacks_newline && line->kind != AGS_LINE_CONTEXT)
    /* Translators: follows the last line of a file. */
    g_string_append_printf (text, "  %s", _ ("(no newline at the end)"));

  return g_string_free (text, FALSE);
}

PangoAttrList *
ags_diff_text_dup_colors (AgsDiffText *self, guint index)
{
  const AgsDiffLine *line = get_line (self, index);
  PangoAttrList *list = pango_attr_list_copy (get_syntax (self, index)) ?: pango_attr_list_new ();
  g_autofree char *code = dup_code (self, index);

  if (line->partner != AGS_NO_LINE)
    mark_words (self, line, code, list);
  add_attribute (list, pango_attr_foreground_alpha_new (to_pango (REMARK_ALPHA)), strlen (code),
                 PANGO_ATTR_INDEX_TO_TEXT_END);
  return list;
}

char *
ags_diff_text_dup_gutter (AgsDiffText *self, guint index, AgsDiffSide side)
{
  const AgsDiffLine *line = get_line (self, index);
  GString *gutter = g_string_new (NULL);

  if (side != AGS_DIFF_SIDE_BOTH)
    append_number (self, gutter, side == AGS_DIFF_SIDE_OLD ? line->old_number : line->new_number);
  else if (!has_both_numbers (self))
    append_number (self, gutter, line->new_number ?: line->old_number);
  else
    {
      append_number (self, gutter, line->old_number);
      append_number (self, gutter, line->new_number);
    }

  if (line->kind != AGS_LINE_CONTEXT)
    g_string_append (gutter, line->kind == AGS_LINE_ADDED ? "+" : "−");
  return g_string_free (gutter, FALSE);
}

int
ags_diff_text_count_gutter_columns (AgsDiffText *self, gboolean is_split)
{
  return (count_digits (self) + 1) * (!is_split && has_both_numbers (self) ? 2 : 1) + 2;
}

GdkRGBA
ags_diff_get_background (const AgsDiffLine *line, GdkRGBA ink)
{
  if (line == NULL || line->kind == AGS_LINE_HUNK)
    return ags_diff_fade (ink, SHADE_ALPHA);

  return get_tint (line->kind, line->kind == AGS_LINE_CONTEXT ? 0 : TINT_ALPHA);
}

GdkRGBA
ags_diff_fade (GdkRGBA color, float alpha)
{
  color.alpha *= alpha;
  return color;
}
