/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/chat/ags-plain-text.h"

#include "ui/blocks/ags-prose.h"
#include "ui/widgets/ags-text.h"
#include "ui/widgets/ags-widget-util.h"

#include <glib/gi18n.h>

#define PANE_HEIGHT 340

/* A text view lays out a whole paragraph at a time, so very long ones are broken up. */
static char *
break_paragraphs (const char *text)
{
  GString *broken = g_string_new (NULL);

  while (*text != '\0')
    {
      gsize length = ags_text_measure_start (text, AGS_PLAIN_TEXT_MAX_BYTES, 1);
      gboolean is_whole = text[length] == '\n' || text[length] == '\0';
      const char *space = is_whole ? NULL : memrchr (text, ' ', length);

      if (space != NULL)
        length = space + 1 - text;
      g_string_append_len (broken, text, length);
      text += length;

      if (*text != '\0')
        g_string_append_c (broken, '\n');
      text += *text == '\n';
    }

  return g_string_free (broken, FALSE);
}

static GtkWidget *
create_pane (const char *text, const char *name)
{
  g_autofree char *broken = break_paragraphs (text);
  GtkWidget *view = g_object_new (GTK_TYPE_TEXT_VIEW, "editable", FALSE, "cursor-visible", FALSE,
                                  "wrap-mode", GTK_WRAP_WORD_CHAR, NULL);

  gtk_text_buffer_set_text (gtk_text_view_get_buffer (GTK_TEXT_VIEW (view)), broken, -1);
  ags_widget_set_accessible_label (view, name);
  ags_text_view_show_cursor_on_keys (GTK_TEXT_VIEW (view));

  /* The scrollbar stays, as the sign that there is more. */
  return g_object_new (GTK_TYPE_SCROLLED_WINDOW, "hscrollbar-policy", GTK_POLICY_EXTERNAL,
                       "overlay-scrolling", FALSE, "height-request", PANE_HEIGHT, "hexpand", TRUE,
                       "child", view, NULL);
}

gboolean
ags_plain_text_is_long (const char *text)
{
  return !ags_text_is_blank (
      text + ags_text_measure_start (text, AGS_PLAIN_TEXT_MAX_BYTES, AGS_PLAIN_TEXT_MAX_LINES));
}

GtkWidget *
ags_plain_text_new (const char *text, const char *name)
{
  g_autofree char *trimmed = NULL;
  g_autofree char *markup = NULL;
  GtkWidget *prose;

  if (ags_plain_text_is_long (text))
    return create_pane (text, name);

  trimmed = g_strchomp (g_strdup (text));
  markup = g_markup_escape_text (trimmed, -1);
  prose = ags_prose_new (GTK_ACCESSIBLE_ROLE_GROUP);
  ags_prose_set_markup (AGS_PROSE (prose), markup, FALSE);
  return prose;
}

GtkWidget *
ags_plain_text_new_literal (const char *text, const char *name, const char *css_class)
{
  g_autofree char *revealed = ags_text_reveal_command (text);
  GtkWidget *view = ags_plain_text_new (revealed, name);
  GtkWidget *box, *caption;

  gtk_widget_add_css_class (view, css_class);
  if (!ags_plain_text_is_long (revealed))
    return view;

  caption = ags_wrapping_label_new (_ ("There is more than fits here. Scroll to read all of it."),
                                    "caption");
  gtk_widget_add_css_class (caption, "warning");
  box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 6);
  gtk_box_append (GTK_BOX (box), view);
  gtk_box_append (GTK_BOX (box), caption);
  return box;
}
