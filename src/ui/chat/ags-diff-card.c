/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/chat/ags-diff-card.h"

#include <glib/gi18n.h>

#include "ui/blocks/ags-blocks-style.h"
#include "ui/chat/ags-diff-lines.h"
#include "ui/review/ags-change-row.h"
#include "ui/review/ags-file-words.h"
#include "ui/widgets/ags-copy-button.h"
#include "ui/widgets/ags-widget-util.h"

#define FIRST_LINES 40
#define MORE_LINES 200

struct _AgsDiffCard
{
  GtkBox parent_instance;

  char *diff;
  AgsDiffLines *lines;
  GtkWidget *footer;
  GtkLabel *rest_label;
};

G_DEFINE_FINAL_TYPE (AgsDiffCard, ags_diff_card, GTK_TYPE_BOX)

static void
show_lines (AgsDiffCard *self, guint n_lines)
{
  guint n_left = ags_diff_lines_show_more (self->lines, n_lines);
  g_autofree char *rest =
      g_strdup_printf (ngettext ("%'u line not shown", "%'u lines not shown", n_left), n_left);

  gtk_label_set_label (self->rest_label, rest);
  gtk_widget_set_visible (self->footer, n_left > 0);
}

static GtkWidget *
add_bar (AgsDiffCard *self, const char *css_class, GtkWidget *subject, GtkWidget *button,
         const char *action)
{
  GtkWidget *bar = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 0);

  gtk_widget_set_hexpand (subject, TRUE);
  gtk_widget_set_focus_on_click (button, FALSE);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (button), action);
  gtk_widget_add_css_class (bar, css_class);
  gtk_box_append (GTK_BOX (bar), subject);
  gtk_box_append (GTK_BOX (bar), button);
  gtk_box_append (GTK_BOX (self), bar);
  return bar;
}

static void
add_footer (AgsDiffCard *self)
{
  GtkWidget *button = g_object_new (GTK_TYPE_BUTTON, "label", _ ("Show More"), NULL);

  gtk_widget_add_css_class (button, "flat");
  gtk_widget_add_css_class (button, "caption-heading");
  self->rest_label =
      g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "ellipsize", PANGO_ELLIPSIZE_END, "css-classes",
                    (const char *[]){ "caption", "dim-label", NULL }, NULL);
  self->footer = add_bar (self, "footer", GTK_WIDGET (self->rest_label), button, "code.show-more");
}

static GtkWidget *
create_copy_button (void)
{
  GtkWidget *button =
      g_object_new (AGS_TYPE_COPY_BUTTON, "icon-name", "edit-copy-symbolic", "tooltip-text",
                    _ ("Copy"), "has-frame", FALSE, "valign", GTK_ALIGN_CENTER, NULL);

  gtk_widget_add_css_class (button, "small");
  ags_widget_set_accessible_label (button, _ ("Copy"));
  return button;
}

static void
show_file (AgsDiffCard *self, AgsChangedFile *diff)
{
  g_autoptr (AgsListedFile) file = ags_listed_file_new (diff);
  AgsChangeRow *heading = g_object_new (AGS_TYPE_CHANGE_ROW, NULL);
  g_autofree char *name = ags_change_row_show (heading, file, TRUE);
  g_autofree char *remark = ags_file_dup_remark (file);

  add_bar (self, "header", GTK_WIDGET (heading), create_copy_button (), "code.copy");
  if (remark != NULL)
    gtk_box_append (GTK_BOX (self), ags_wrapping_label_new (remark, "remark"));

  self->lines = AGS_DIFF_LINES (ags_diff_lines_new (diff));
  ags_widget_set_accessible_label (GTK_WIDGET (self->lines), name);
  gtk_widget_set_visible (GTK_WIDGET (self->lines), diff->lines->len > 0);
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->lines));
  add_footer (self);
  show_lines (self, FIRST_LINES);
}

static void
copy_action (GtkWidget *widget, const char *action, GVariant *parameter)
{
  gdk_clipboard_set_text (gtk_widget_get_clipboard (widget), AGS_DIFF_CARD (widget)->diff);
}

static void
show_more_action (GtkWidget *widget, const char *action, GVariant *parameter)
{
  show_lines (AGS_DIFF_CARD (widget), MORE_LINES);
}

static void
ags_diff_card_finalize (GObject *object)
{
  g_free (AGS_DIFF_CARD (object)->diff);

  G_OBJECT_CLASS (ags_diff_card_parent_class)->finalize (object);
}

static void
ags_diff_card_class_init (AgsDiffCardClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  ags_blocks_ensure_style ();

  G_OBJECT_CLASS (klass)->finalize = ags_diff_card_finalize;

  gtk_widget_class_set_css_name (widget_class, "diffcard");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_GROUP);
  /* Those of any other code, so that Find can uncover a match. */
  gtk_widget_class_install_action (widget_class, "code.copy", NULL, copy_action);
  gtk_widget_class_install_action (widget_class, "code.show-more", NULL, show_more_action);
}

static void
ags_diff_card_init (AgsDiffCard *self)
{
}

GtkWidget *
ags_diff_card_new (const char *diff, gsize length, const char *path)
{
  AgsDiffCard *self = g_object_new (AGS_TYPE_DIFF_CARD, "orientation", GTK_ORIENTATION_VERTICAL,
                                    "overflow", GTK_OVERFLOW_HIDDEN, NULL);
  g_autoptr (GPtrArray) files = g_ptr_array_new_with_free_func (g_object_unref);

  self->diff = g_strndup (diff, length);
  ags_changed_files_read (files, self->diff, path);
  if (files->len > 0)
    show_file (self, files->pdata[0]);
  return GTK_WIDGET (self);
}
