/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/chat/ags-comment-cards.h"

#include <glib/gi18n.h>

#include "diff/ags-comment-message.h"
#include "ui/chat/ags-plain-text.h"
#include "ui/widgets/ags-text.h"

#define MAX_COMMENTS 40
#define MAX_CODE_LINES 4
#define MAX_LINE_BYTES 200

struct _AgsCommentCards
{
  GtkBox parent_instance;
};

G_DEFINE_FINAL_TYPE (AgsCommentCards, ags_comment_cards, GTK_TYPE_BOX)

static void
add_line (GtkWidget *card, const char *text, const char *css_class, const char *color)
{
  g_autofree char *start = ags_text_shorten (text, MAX_LINE_BYTES, 1);
  g_autofree char *shown = ags_text_reveal_controls (start);

  gtk_box_append (GTK_BOX (card), g_object_new (GTK_TYPE_LABEL, "label", shown, "xalign", 0.0,
                                                "ellipsize", PANGO_ELLIPSIZE_END, "css-classes",
                                                (const char *[]){ css_class, color, NULL }, NULL));
}

static GtkWidget *
create_card (const AgsSentComment *comment)
{
  GtkWidget *card = gtk_box_new (GTK_ORIENTATION_VERTICAL, 2);
  g_auto (GStrv) lines = g_strsplit (comment->code, "\n", MAX_CODE_LINES + 1);
  GtkWidget *text = ags_plain_text_new (comment->text, _ ("Prompt"));

  add_line (card, comment->place, "caption-heading", NULL);
  /* The last is empty, or all the rest. */
  for (guint i = 0; lines[i] != NULL && (lines[i + 1] != NULL || *lines[i] != '\0'); i++)
    {
      int sign = comment->is_diff && i < MAX_CODE_LINES ? *lines[i] : ' ';

      add_line (card, i < MAX_CODE_LINES ? lines[i] : "…", "code",
                sign == '+'   ? "success"
                : sign == '-' ? "error"
                              : "dim-label");
    }
  gtk_widget_set_margin_top (text, 4);
  gtk_box_append (GTK_BOX (card), text);
  return card;
}

static void
ags_comment_cards_class_init (AgsCommentCardsClass *klass)
{
  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (klass), "commentcards");
}

static void
ags_comment_cards_init (AgsCommentCards *self)
{
  g_object_set (self, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", 6, "margin-bottom", 4,
                NULL);
}

GtkWidget *
ags_comment_cards_new (const char *prompt)
{
  g_autofree char *heading = NULL;
  g_autoptr (GArray) comments = ags_comments_parse (prompt, &heading);
  GtkBox *self;

  if (comments == NULL || comments->len > MAX_COMMENTS)
    return NULL;

  self = g_object_new (AGS_TYPE_COMMENT_CARDS, NULL);
  gtk_box_append (self, ags_plain_text_new (heading, _ ("Prompt")));
  for (guint i = 0; i < comments->len; i++)
    gtk_box_append (self, create_card (&g_array_index (comments, AgsSentComment, i)));
  return GTK_WIDGET (self);
}
