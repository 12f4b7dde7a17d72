/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include <glib/gi18n.h>

#include "ui/blocks/ags-blocks-style.h"
#include "ui/blocks/ags-code-view.h"
#include "ui/blocks/ags-excerpt.h"
#include "ui/blocks/ags-languages.h"
#include "ui/blocks/ags-source-text.h"
#include "ui/drawings/ags-block-drawing.h"
#include "ui/drawings/ags-drawing-view.h"
#include "ui/widgets/ags-copy-button.h"
#include "ui/widgets/ags-widget-util.h"

#define FIRST_LINES 40
#define MORE_LINES 200
#define BYTES_PER_LINE 160

struct _AgsCodeView
{
  GtkWidget parent_instance;

  GtkWidget *header;
  GtkLabel *caption_label;
  AgsCopyButton *copy_button;
  GtkWidget *scroller;
  AgsSourceText *source_text;
  GtkWidget *footer;
  GtkLabel *rest_label;

  char *text;
  gsize max_lines;
  char *language;
  char *caption;
  AgsBlock *block;

  /* Of a formula or diagram. Each widget is made when it is first needed. */
  AgsDrawing *drawing;
  GtkWidget *drawing_view;
  GtkWidget *draw_button;
  GtkWidget *problem_label;
};

G_DEFINE_FINAL_TYPE (AgsCodeView, ags_code_view, GTK_TYPE_WIDGET)

static char *
describe_rest (const char *rest, gboolean whole_lines)
{
  g_autofree char *size = NULL;
  guint n_lines = 0;

  if (!whole_lines)
    {
      size = g_format_size (strlen (rest));
      /* Translators: %s is a size, such as “2.1 MB”. */
      return g_strdup_printf (_ ("%s not shown"), size);
    }

  for (; *rest != '\0'; rest += *rest == '\n')
    {
      rest = strchrnul (rest, '\n');
      n_lines++;
    }

  return g_strdup_printf (ngettext ("%'u line not shown", "%'u lines not shown", n_lines), n_lines);
}

static void
update_text (AgsCodeView *self)
{
  const char *rest;
  g_autofree char *excerpt =
      ags_excerpt (self->text, self->max_lines, self->max_lines * BYTES_PER_LINE, &rest);

  /* In a block, which comes without its last newline, this would be an empty line of the code. */
  if (self->block == NULL && g_str_has_suffix (excerpt, "\n") && *rest == '\0')
    excerpt[strlen (excerpt) - 1] = '\0';

  ags_source_text_set_text (self->source_text, excerpt);
  if (self->block == NULL)
    gtk_widget_set_visible (self->scroller, *self->text != '\0');

  gtk_widget_set_visible (self->footer, *rest != '\0');
  if (*rest != '\0')
    {
      g_autofree char *description = describe_rest (rest, rest[-1] == '\n');

      gtk_label_set_text (self->rest_label, description);
    }
}

static void
update_caption (AgsCodeView *self)
{
  GtkTextBuffer *buffer = gtk_text_view_get_buffer (GTK_TEXT_VIEW (self->source_text));
  GtkSourceLanguage *language = gtk_source_buffer_get_language (GTK_SOURCE_BUFFER (buffer));
  const char *caption = self->caption != NULL ? self->caption : self->language;

  if (g_strcmp0 (caption, AGS_LANGUAGE_MATH) == 0)
    caption = "TeX";
  else if (g_strcmp0 (caption, "mermaid") == 0)
    caption = "Mermaid";
  /* GtkSourceView calls these two “sh” and “Python 3”. */
  else if (self->caption == NULL && language != NULL)
    {
      const char *id = gtk_source_language_get_id (language);

      caption = g_str_equal (id, "sh")        ? _ ("Shell")
                : g_str_equal (id, "python3") ? "Python"
                                              : gtk_source_language_get_name (language);
    }

  gtk_label_set_text (self->caption_label, caption != NULL ? caption : "");
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->source_text), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  caption != NULL && *caption != '\0' ? caption : _ ("Code"), -1);
}

static void
start_over (AgsCodeView *self)
{
  self->max_lines = FIRST_LINES;
  ags_source_text_set_text (self->source_text, "");
  gtk_adjustment_set_value (
      gtk_scrolled_window_get_hadjustment (GTK_SCROLLED_WINDOW (self->scroller)), 0);
  ags_copy_button_reset (self->copy_button);
}

static void
take_text (AgsCodeView *self, char *text)
{
  g_free (self->text);
  self->text = text;
  update_text (self);
}

static void
show_drawing_extras (AgsCodeView *self, gboolean can_draw, const char *problem)
{
  if (can_draw && self->draw_button == NULL)
    {
      self->draw_button = ags_icon_button_new ("view-reveal-symbolic", _ ("Show Drawing"));
      gtk_actionable_set_action_name (GTK_ACTIONABLE (self->draw_button), "code.draw");
      gtk_widget_insert_before (self->draw_button, self->header, GTK_WIDGET (self->copy_button));
    }
  if (self->draw_button != NULL)
    gtk_widget_set_visible (self->draw_button, can_draw);

  if (problem != NULL && self->problem_label == NULL)
    {
      self->problem_label = ags_wrapping_label_new (problem, "problem");
      gtk_widget_add_css_class (self->problem_label, "dim-label");
      gtk_widget_insert_after (self->problem_label, GTK_WIDGET (self), self->header);
    }
  if (self->problem_label != NULL)
    ags_label_show_text (GTK_LABEL (self->problem_label), problem);
}

/* The first block of a run draws all of it, and the others then take no room. */
static void
update_block (AgsCodeView *self)
{
  GtkWidget *widget = GTK_WIDGET (self);
  gboolean is_first = !ags_block_is_continuation (self->block);
  gboolean is_drawn = self->drawing != NULL && ags_drawing_is_shown (self->drawing);
  AgsDrawing *drawing = is_first ? self->drawing : NULL;

  if (is_drawn && is_first && self->drawing_view == NULL)
    {
      self->drawing_view = ags_drawing_view_new ();
      gtk_widget_set_parent (self->drawing_view, widget);
    }
  if (self->drawing_view != NULL)
    ags_drawing_view_set_drawing (AGS_DRAWING_VIEW (self->drawing_view), is_drawn ? drawing : NULL);
  show_drawing_extras (self, drawing != NULL && ags_drawing_get_size (drawing) != NULL,
                       drawing != NULL ? ags_drawing_get_problem (drawing) : NULL);

  take_text (self, g_strdup (is_drawn ? "" : ags_block_get_text (self->block)));
  gtk_widget_set_visible (self->scroller, !is_drawn);
  gtk_widget_set_visible (self->header, is_first && !is_drawn);
  ags_widget_set_css_class (widget, "drawn", is_drawn);
}

/* The button that went from one to the other has gone with it. */
static void
drawing_changed_cb (AgsCodeView *self)
{
  gboolean had_focus = gtk_widget_get_state_flags (GTK_WIDGET (self)) & GTK_STATE_FLAG_FOCUS_WITHIN;

  update_block (self);
  if (had_focus)
    gtk_widget_child_focus (gtk_widget_get_visible (self->header) || self->drawing_view == NULL
                                ? self->header
                                : self->drawing_view,
                            GTK_DIR_TAB_FORWARD);
}

static void
take_drawing (AgsCodeView *self, AgsDrawing *drawing)
{
  if (self->drawing != NULL)
    {
      g_signal_handlers_disconnect_by_data (self->drawing, self);
      ags_drawing_release (self->drawing);
    }

  self->drawing = drawing;
  if (drawing != NULL)
    g_signal_connect_swapped (drawing, "notify", G_CALLBACK (drawing_changed_cb), self);
}

static void
draw_action (GtkWidget *widget, const char *action_name, GVariant *parameter)
{
  AgsCodeView *self = AGS_CODE_VIEW (widget);

  if (self->drawing != NULL)
    ags_drawing_set_prefers_source (self->drawing, FALSE);
}

static void
copy_action (GtkWidget *widget, const char *action_name, GVariant *parameter)
{
  AgsCodeView *self = AGS_CODE_VIEW (widget);
  g_autofree char *text = self->block != NULL ? ags_block_dup_whole_text (self->block)
                                              : g_utf8_make_valid (self->text, -1);

  gdk_clipboard_set_text (gtk_widget_get_clipboard (widget), text);
}

static void
show_more_action (GtkWidget *widget, const char *action_name, GVariant *parameter)
{
  AgsCodeView *self = AGS_CODE_VIEW (widget);

  self->max_lines += MORE_LINES;
  update_text (self);
}

static void
ags_code_view_dispose (GObject *object)
{
  AgsCodeView *self = AGS_CODE_VIEW (object);

  take_drawing (self, NULL);
  g_clear_object (&self->block);
  g_clear_pointer (&self->drawing_view, gtk_widget_unparent);
  g_clear_pointer (&self->problem_label, gtk_widget_unparent);
  gtk_widget_dispose_template (GTK_WIDGET (self), AGS_TYPE_CODE_VIEW);

  G_OBJECT_CLASS (ags_code_view_parent_class)->dispose (object);
}

static void
ags_code_view_finalize (GObject *object)
{
  AgsCodeView *self = AGS_CODE_VIEW (object);

  g_free (self->text);
  g_free (self->language);
  g_free (self->caption);

  G_OBJECT_CLASS (ags_code_view_parent_class)->finalize (object);
}

static void
ags_code_view_class_init (AgsCodeViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  ags_blocks_ensure_style ();
  g_type_ensure (AGS_TYPE_COPY_BUTTON);

  G_OBJECT_CLASS (klass)->dispose = ags_code_view_dispose;
  G_OBJECT_CLASS (klass)->finalize = ags_code_view_finalize;

  gtk_widget_class_set_css_name (widget_class, "codeview");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_GROUP);
  gtk_widget_class_install_action (widget_class, "code.copy", NULL, copy_action);
  gtk_widget_class_install_action (widget_class, "code.draw", NULL, draw_action);
  gtk_widget_class_install_action (widget_class, "code.show-more", NULL, show_more_action);

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/example/AgentShell/blocks/ags-code-view.ui");
  gtk_widget_class_bind_template_child (widget_class, AgsCodeView, header);
  gtk_widget_class_bind_template_child (widget_class, AgsCodeView, caption_label);
  gtk_widget_class_bind_template_child (widget_class, AgsCodeView, copy_button);
  gtk_widget_class_bind_template_child (widget_class, AgsCodeView, scroller);
  gtk_widget_class_bind_template_child (widget_class, AgsCodeView, footer);
  gtk_widget_class_bind_template_child (widget_class, AgsCodeView, rest_label);
}

static void
ags_code_view_init (AgsCodeView *self)
{
  self->text = g_strdup ("");
  self->max_lines = FIRST_LINES;

  gtk_widget_init_template (GTK_WIDGET (self));

  self->source_text = AGS_SOURCE_TEXT (ags_source_text_new ());
  gtk_scrolled_window_set_child (GTK_SCROLLED_WINDOW (self->scroller),
                                 GTK_WIDGET (self->source_text));
  update_caption (self);
}

GtkWidget *
ags_code_view_new (void)
{
  return g_object_new (AGS_TYPE_CODE_VIEW, NULL);
}

void
ags_code_view_set_text (AgsCodeView *self, const char *text)
{
  g_return_if_fail (AGS_IS_CODE_VIEW (self));

  if (text == NULL)
    text = "";
  if (!g_str_has_prefix (text, self->text))
    start_over (self);

  take_text (self, g_strdup (text));
}

void
ags_code_view_set_language (AgsCodeView *self, const char *language)
{
  g_return_if_fail (AGS_IS_CODE_VIEW (self));

  if (g_strcmp0 (language, self->language) == 0)
    return;

  g_free (self->language);
  self->language = g_strdup (language);
  ags_source_text_set_language (self->source_text, ags_find_language (language));
  update_caption (self);
}

void
ags_code_view_set_caption (AgsCodeView *self, const char *caption)
{
  g_return_if_fail (AGS_IS_CODE_VIEW (self));

  g_free (self->caption);
  self->caption = g_strdup (caption);
  update_caption (self);
}

void
ags_code_view_show_block (AgsCodeView *self, AgsBlock *block)
{
  gboolean continuation = ags_block_is_continuation (block);
  gboolean continued = ags_block_is_continued (block);

  if (g_set_object (&self->block, block))
    start_over (self);

  /* Blocks are short already. */
  self->max_lines = G_MAXUINT16;
  ags_code_view_set_language (self, ags_block_get_language (block));
  take_drawing (self, ags_block_acquire_drawing (block));
  update_block (self);

  ags_source_text_set_continued (self->source_text, continued);
  ags_widget_set_css_class (GTK_WIDGET (self), "continuation", continuation);
  ags_widget_set_css_class (GTK_WIDGET (self), "continued", continued);
}
