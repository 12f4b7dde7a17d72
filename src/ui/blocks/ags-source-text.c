/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include <adwaita.h>

#include "base/ags-property.h"
#include "ui/blocks/ags-languages.h"
#include "ui/blocks/ags-source-text.h"

#include "ui/widgets/ags-widget-util.h"

#define SIDE_MARGIN 12
#define BOTTOM_MARGIN 9
#define LINE_PADDING 2

struct _AgsSourceText
{
  GtkSourceView parent_instance;
  char *text;
};

G_DEFINE_FINAL_TYPE (AgsSourceText, ags_source_text, GTK_SOURCE_TYPE_VIEW)

static GtkTextBuffer *
get_buffer (AgsSourceText *self)
{
  return gtk_text_view_get_buffer (GTK_TEXT_VIEW (self));
}

static void
update_colors (AgsSourceText *self)
{
  gboolean dark = adw_style_manager_get_dark (adw_style_manager_get_default ());

  ags_set_code_colors (GTK_SOURCE_BUFFER (get_buffer (self)), dark);
}

static int
measure_line (PangoLayout *layout, const char *line)
{
  PangoRectangle extents;

  pango_layout_set_text (layout, line, -1);
  pango_layout_get_extents (layout, NULL, &extents);

  return PANGO_PIXELS (extents.height) + 2 * LINE_PADDING;
}

/* A text view learns its height in an idle, after a list has already placed the rows below it.
 * Lines do not wrap here, so only those that may need another font differ in height. */
static void
ags_source_text_measure (GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum,
                         int *natural, int *minimum_baseline, int *natural_baseline)
{
  GtkTextView *view = GTK_TEXT_VIEW (widget);
  g_autoptr (PangoLayout) layout = NULL;
  g_auto (GStrv) lines = NULL;
  int line_height;
  int height;

  if (orientation == GTK_ORIENTATION_HORIZONTAL)
    {
      GTK_WIDGET_CLASS (ags_source_text_parent_class)
          ->measure (widget, orientation, for_size, minimum, natural, minimum_baseline,
                     natural_baseline);
      return;
    }

  layout = gtk_widget_create_pango_layout (widget, NULL);
  line_height = measure_line (layout, "0");
  lines = g_strsplit (AGS_SOURCE_TEXT (widget)->text, "\n", -1);

  height = lines[0] == NULL ? line_height : 0;
  for (char **line = lines; *line != NULL; line++)
    height += g_str_is_ascii (*line) ? line_height : measure_line (layout, *line);

  *minimum = *natural =
      height + gtk_text_view_get_top_margin (view) + gtk_text_view_get_bottom_margin (view);
}

static void
ags_source_text_constructed (GObject *object)
{
  AgsSourceText *self = AGS_SOURCE_TEXT (object);

  G_OBJECT_CLASS (ags_source_text_parent_class)->constructed (object);

  g_object_set (get_buffer (self), "enable-undo", FALSE, "highlight-matching-brackets", FALSE,
                NULL);
  gtk_widget_set_direction (GTK_WIDGET (self), GTK_TEXT_DIR_LTR);
  AGS_WATCH (self, adw_style_manager_get_default (), "notify::dark", update_colors);
  update_colors (self);
}

static void
ags_source_text_finalize (GObject *object)
{
  g_free (AGS_SOURCE_TEXT (object)->text);

  G_OBJECT_CLASS (ags_source_text_parent_class)->finalize (object);
}

static void
ags_source_text_class_init (AgsSourceTextClass *klass)
{
  gtk_source_init ();

  G_OBJECT_CLASS (klass)->constructed = ags_source_text_constructed;
  G_OBJECT_CLASS (klass)->finalize = ags_source_text_finalize;
  GTK_WIDGET_CLASS (klass)->measure = ags_source_text_measure;
}

static void
ags_source_text_init (AgsSourceText *self)
{
  self->text = g_strdup ("");
  ags_text_view_show_cursor_on_keys (GTK_TEXT_VIEW (self));
}

GtkWidget *
ags_source_text_new (void)
{
  return g_object_new (AGS_TYPE_SOURCE_TEXT, "editable", FALSE, "cursor-visible", FALSE,
                       "accepts-tab", FALSE, "monospace", TRUE, "tab-width", 4, "left-margin",
                       SIDE_MARGIN, "right-margin", SIDE_MARGIN, "bottom-margin", BOTTOM_MARGIN,
                       "pixels-above-lines", LINE_PADDING, "pixels-below-lines", LINE_PADDING,
                       NULL);
}

static gboolean
is_letter (gunichar character, gpointer user_data)
{
  return g_unichar_isalpha (character);
}

void
ags_source_text_set_text (AgsSourceText *self, const char *text)
{
  GtkTextBuffer *buffer = get_buffer (self);
  gsize common = 0;
  GtkTextIter start;
  GtkTextIter end;

  if (g_str_equal (text, self->text))
    return;

  while (text[common] == self->text[common])
    common++;
  while ((text[common] & 0xC0) == 0x80)
    common--;

  gtk_text_buffer_get_iter_at_offset (buffer, &start, g_utf8_strlen (text, common));
  gtk_text_buffer_get_end_iter (buffer, &end);
  gtk_text_buffer_delete (buffer, &start, &end);
  gtk_text_buffer_insert (buffer, &start, text + common, -1);

  /* The hidden cursor would follow the text to its end, and a key press would scroll there. And
   * a line with no letter takes the keyboard’s direction while it has the cursor. */
  if (!gtk_text_buffer_get_has_selection (buffer))
    {
      gtk_text_buffer_get_start_iter (buffer, &start);
      if (!g_unichar_isalpha (gtk_text_iter_get_char (&start)))
        gtk_text_iter_forward_find_char (&start, is_letter, NULL, NULL);
      gtk_text_iter_set_line_offset (&start, 0);
      gtk_text_buffer_place_cursor (buffer, &start);
    }

  g_free (self->text);
  self->text = g_strdup (text);
  gtk_widget_queue_resize (GTK_WIDGET (self));
}

void
ags_source_text_set_language (AgsSourceText *self, GtkSourceLanguage *language)
{
  gtk_source_buffer_set_language (GTK_SOURCE_BUFFER (get_buffer (self)), language);
}

void
ags_source_text_set_continued (AgsSourceText *self, gboolean continued)
{
  gtk_text_view_set_bottom_margin (GTK_TEXT_VIEW (self), continued ? 0 : BOTTOM_MARGIN);
  gtk_widget_queue_resize (GTK_WIDGET (self));
}
