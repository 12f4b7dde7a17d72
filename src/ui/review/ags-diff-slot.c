/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/review/ags-diff-slot.h"

#include <glib/gi18n.h>

#include "base/ags-property.h"
#include "diff/ags-hunks.h"
#include "ui/review/ags-change-row.h"
#include "ui/review/ags-diff-row.h"
#include "ui/review/ags-file-words.h"
#include "ui/widgets/ags-text.h"
#include "ui/widgets/ags-widget-util.h"
#include "workspace/ags-rewrite.h"

#define VERB_KEY "ags-verb"
#define MAX_HEADING_BYTES 200
#define MAX_COMMENT_BYTES 2000
#define MAX_COMMENT_LINES 24

struct _AgsDiffSlot
{
  AdwBin parent_instance;

  AgsDiffItem *item;
};

G_DEFINE_FINAL_TYPE (AgsDiffSlot, ags_diff_slot, ADW_TYPE_BIN)

static void
clicked_cb (AgsDiffSlot *self, GObject *button)
{
  g_signal_emit_by_name (self, "act", g_object_get_data (button, VERB_KEY));
}

/* The list has keys for all of them, and Tab passes it in one step. */
static void
add_control (AgsDiffSlot *self, GtkWidget *box, GtkWidget *button, const char *verb)
{
  gtk_widget_set_focusable (button, FALSE);
  g_object_set_data (G_OBJECT (button), VERB_KEY, (char *) verb);
  AGS_WATCH (self, button, "clicked", clicked_cb);
  gtk_box_append (GTK_BOX (box), button);
}

static void
add_rewrites (AgsDiffSlot *self, GtkWidget *box, AgsListedFile *file, gboolean is_hunk)
{
  if (ags_rewrite_is_possible (AGS_REWRITE_DISCARD, file))
    add_control (self, box,
                 ags_icon_button_new ("edit-undo-symbolic",
                                      is_hunk ? _ ("Discard Hunk") : _ ("Discard File’s Changes")),
                 "discard");
  if (ags_rewrite_is_possible (AGS_REWRITE_STAGE, file))
    add_control (
        self, box,
        ags_icon_button_new ("list-add-symbolic", is_hunk ? _ ("Stage Hunk") : _ ("Stage File")),
        "stage");
  if (ags_rewrite_is_possible (AGS_REWRITE_UNSTAGE, file))
    add_control (self, box,
                 ags_icon_button_new ("list-remove-symbolic",
                                      is_hunk ? _ ("Unstage Hunk") : _ ("Unstage File")),
                 "unstage");
}

static GtkWidget *
new_box (const char *css_class)
{
  return g_object_new (GTK_TYPE_BOX, "css-classes", (const char *[]){ css_class, NULL }, NULL);
}

static char *
show_file (AgsDiffSlot *self, AgsDiffSection *section)
{
  AgsListedFile *file = ags_diff_section_get_file (section);
  GtkWidget *box = new_box ("file");
  AgsChangeRow *row = g_object_new (AGS_TYPE_CHANGE_ROW, "hexpand", TRUE, NULL);
  GtkWidget *viewed =
      g_object_new (GTK_TYPE_TOGGLE_BUTTON, "icon-name", "object-select-symbolic", "tooltip-text",
                    _ ("Viewed"), "has-frame", FALSE, "valign", GTK_ALIGN_CENTER, NULL);

  gtk_box_append (GTK_BOX (box), GTK_WIDGET (row));
  add_rewrites (self, box, file, FALSE);
  if (file->diff->status != AGS_FILE_DELETED)
    add_control (self, box, ags_icon_button_new ("text-x-generic-symbolic", _ ("Open File")),
                 "open");

  gtk_widget_add_css_class (viewed, "small");
  ags_widget_set_accessible_label (viewed, _ ("Viewed"));
  g_object_bind_property (section, "viewed", viewed, "active", G_BINDING_SYNC_CREATE);
  add_control (self, box, viewed, "viewed");

  adw_bin_set_child (ADW_BIN (self), box);
  return ags_change_row_show (row, file, TRUE);
}

static char *
show_hunk (AgsDiffSlot *self, AgsListedFile *file, guint hunk)
{
  g_autofree char *start =
      ags_text_shorten (ags_changed_file_get_line (file->diff, hunk)->text, MAX_HEADING_BYTES, 1);
  g_autofree char *heading = ags_text_reveal_controls (start);
  g_autoptr (GArray) lines = g_array_new (FALSE, FALSE, sizeof (guint));
  g_autofree char *authors = NULL;
  GtkWidget *box = new_box ("hunk");

  for (guint i = hunk, end = ags_hunk_get_end (file->diff, hunk); i < end; i++)
    g_array_append_val (lines, i);
  authors = ags_file_name_authors (file, lines, file->stage == AGS_STAGE_NONE);

  gtk_box_append (GTK_BOX (box),
                  g_object_new (GTK_TYPE_LABEL, "label", heading, "ellipsize", PANGO_ELLIPSIZE_END,
                                "max-width-chars", 1, "hexpand", TRUE, "xalign", 0.0, "css-classes",
                                (const char *[]){ "range", NULL }, NULL));
  gtk_box_append (GTK_BOX (box),
                  g_object_new (GTK_TYPE_LABEL, "label", authors, "ellipsize", PANGO_ELLIPSIZE_END,
                                "css-classes", (const char *[]){ "authors", NULL }, NULL));
  if (file->path != NULL && !ags_changed_file_is_one_sided (file->diff))
    add_control (self, box, ags_icon_button_new ("ags-unfold-symbolic", _ ("Show More Lines")),
                 "expand");
  if (ags_rewrite_is_divisible (file))
    add_rewrites (self, box, file, TRUE);

  adw_bin_set_child (ADW_BIN (self), box);
  return g_strjoin (" ", heading, authors, NULL);
}

static char *
show_remark (AgsDiffSlot *self, AgsListedFile *file)
{
  char *remark = ags_file_dup_remark (file);

  adw_bin_set_child (ADW_BIN (self), ags_wrapping_label_new (remark, "remark"));
  return remark;
}

static char *
show_comment (AgsDiffSlot *self, const AgsDiffPlace *place)
{
  g_autofree char *text =
      ags_text_shorten (place->comment->text, MAX_COMMENT_BYTES, MAX_COMMENT_LINES);
  g_autofree char *whence = g_strdup_printf (
      _ ("About line %u, which is not shown here or has changed"), place->comment->number);
  GtkWidget *box = new_box ("comment");
  GtkWidget *words = g_object_new (GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "hexpand",
                                   TRUE, "valign", GTK_ALIGN_CENTER, NULL);

  if (place->index == AGS_NO_LINE)
    gtk_box_append (GTK_BOX (words), ags_wrapping_label_new (whence, "authors"));
  gtk_box_append (GTK_BOX (words), ags_wrapping_label_new (text, NULL));
  gtk_box_append (GTK_BOX (box), words);
  add_control (self, box, ags_icon_button_new ("document-edit-symbolic", _ ("Edit Comment")),
               "comment");
  add_control (self, box, ags_icon_button_new ("user-trash-symbolic", _ ("Delete Comment")),
               "discard");

  adw_bin_set_child (ADW_BIN (self), box);
  /* Translators: read out for a comment in a review. %s is its text. */
  return g_strdup_printf (_ ("Comment: %s"), text);
}

static char *
show_line (AgsDiffSlot *self, AgsDiffItem *item)
{
  if (!AGS_IS_DIFF_ROW (adw_bin_get_child (ADW_BIN (self))))
    adw_bin_set_child (ADW_BIN (self), g_object_new (AGS_TYPE_DIFF_ROW, NULL));

  ags_diff_row_show (AGS_DIFF_ROW (adw_bin_get_child (ADW_BIN (self))),
                     ags_diff_section_get_text (item->section), item->place.index,
                     ags_diff_section_is_split (item->section));
  return ags_diff_row_describe (AGS_DIFF_ROW (adw_bin_get_child (ADW_BIN (self))));
}

/* A line that is not this session’s has a mark in the margin. Returns whose it is. */
static char *
mark_author (AgsDiffSlot *self, AgsDiffItem *item)
{
  static const char *const styles[] = { [AGS_AUTHOR_OTHER_SESSION] = "by-other",
                                        [AGS_AUTHOR_USER] = "by-user",
                                        [AGS_AUTHOR_UNKNOWN] = "by-unknown" };
  AgsListedFile *file = ags_diff_section_get_file (item->section);
  g_autoptr (GArray) lines = g_array_new (FALSE, FALSE, sizeof (guint));
  const char *style = NULL;

  if (item->place.kind == AGS_DIFF_ITEM_LINE)
    {
      AgsLinePair pair = ags_diff_section_get_lines (item->section, &item->place);

      g_array_append_vals (lines, (guint[]){ pair.old_line, pair.new_line }, 2);
    }
  for (guint i = 0; i < lines->len; i++)
    {
      const AgsAuthor *author = ags_listed_file_get_author (file, g_array_index (lines, guint, i));

      style = (author != NULL ? styles[author->kind] : NULL) ?: style;
    }

  gtk_widget_set_css_classes (GTK_WIDGET (self), (const char *[]){ style, NULL });
  return ags_file_name_authors (file, item->place.kind == AGS_DIFF_ITEM_FILE ? NULL : lines, FALSE);
}

static void
show (AgsDiffSlot *self, AgsDiffItem *item)
{
  AgsListedFile *file = ags_diff_section_get_file (item->section);
  AgsDiffItemKind kind = item->place.kind;
  g_autofree char *authors = mark_author (self, item);
  g_autofree char *name = kind == AGS_DIFF_ITEM_LINE     ? show_line (self, item)
                          : kind == AGS_DIFF_ITEM_FILE   ? show_file (self, item->section)
                          : kind == AGS_DIFF_ITEM_HUNK   ? show_hunk (self, file, item->place.index)
                          : kind == AGS_DIFF_ITEM_REMARK ? show_remark (self, file)
                                                         : show_comment (self, &item->place);

  gtk_accessible_update_property (GTK_ACCESSIBLE (gtk_widget_get_parent (GTK_WIDGET (self))),
                                  GTK_ACCESSIBLE_PROPERTY_LABEL, name,
                                  GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, authors ?: "", -1);
}

static void
ags_diff_slot_finalize (GObject *object)
{
  g_clear_object (&AGS_DIFF_SLOT (object)->item);

  G_OBJECT_CLASS (ags_diff_slot_parent_class)->finalize (object);
}

static void
ags_diff_slot_class_init (AgsDiffSlotClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_diff_slot_finalize;
  AGS_SIGNAL (klass, "act", 1, G_TYPE_STRING);

  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (klass), "diffslot");
}

static void
ags_diff_slot_init (AgsDiffSlot *self)
{
}

void
ags_diff_slot_show (AgsDiffSlot *self, AgsDiffItem *item)
{
  /* GTK 4.8 binds a row again whenever it moves or is selected. */
  if (g_set_object (&self->item, item))
    show (self, item);
}

void
ags_diff_slot_catch_up (AgsDiffSlot *self)
{
  if (AGS_IS_DIFF_ROW (adw_bin_get_child (ADW_BIN (self))))
    ags_diff_row_catch_up (AGS_DIFF_ROW (adw_bin_get_child (ADW_BIN (self))));
}
