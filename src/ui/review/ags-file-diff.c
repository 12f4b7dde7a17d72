/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/review/ags-file-diff.h"

#include <glib/gi18n.h>

#include "base/ags-property.h"
#include "diff/ags-diff-quote.h"
#include "ui/review/ags-diff-row.h"
#include "ui/review/ags-positions.h"
#include "ui/review/ags-tab-stop.h"
#include "ui/widgets/ags-widget-util.h"

#define MAX_QUOTE_BYTES 100000

struct _AgsFileDiff
{
  GtkBox parent_instance;

  GtkWidget *lines;
  GtkListView *list;
  GtkWidget *bar;
  GtkLabel *hint;
  AdwStatusPage *page;

  AgsDiffText *text;
  gboolean is_split;
};

G_DEFINE_FINAL_TYPE (AgsFileDiff, ags_file_diff, GTK_TYPE_BOX)

static AgsChangedFile *
get_file (AgsFileDiff *self)
{
  return self->text != NULL ? ags_diff_text_get_file (self->text) : NULL;
}

static void
add_line (AgsFileDiff *self, GtkBitset *lines, guint index)
{
  if (index != AGS_NO_LINE
      && ags_changed_file_get_line (get_file (self), index)->kind != AGS_LINE_HUNK)
    gtk_bitset_add (lines, index);
}

static GArray *
dup_selected_lines (AgsFileDiff *self)
{
  g_autoptr (GtkBitset) rows =
      gtk_selection_model_get_selection (gtk_list_view_get_model (self->list));
  g_autoptr (GtkBitset) lines = gtk_bitset_new_empty ();
  GArray *indices = g_array_new (FALSE, FALSE, sizeof (guint));
  GtkBitsetIter iter;
  guint i;

  for (gboolean more = gtk_bitset_iter_init_first (&iter, rows, &i); more;
       more = gtk_bitset_iter_next (&iter, &i))
    {
      AgsLinePair pair = self->is_split ? g_array_index (get_file (self)->pairs, AgsLinePair, i)
                                        : (AgsLinePair){ i, AGS_NO_LINE };

      add_line (self, lines, pair.old_line);
      add_line (self, lines, pair.new_line);
    }

  for (gboolean more = gtk_bitset_iter_init_first (&iter, lines, &i); more;
       more = gtk_bitset_iter_next (&iter, &i))
    g_array_append_val (indices, i);

  return indices;
}

static void
update_bar (AgsFileDiff *self)
{
  g_autoptr (GArray) lines = dup_selected_lines (self);
  g_autofree char *count = g_strdup_printf (
      ngettext ("%'u line selected", "%'u lines selected", lines->len), lines->len);

  gtk_label_set_label (self->hint, lines->len > 0 ? count : _ ("Select lines to quote them"));
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "diff.copy", lines->len > 0);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "diff.quote", lines->len > 0);
}

static void
copy_action (GtkWidget *widget, const char *action, GVariant *parameter)
{
  AgsFileDiff *self = AGS_FILE_DIFF (widget);
  g_autoptr (GArray) lines = dup_selected_lines (self);
  g_autofree char *text = ags_diff_dup_text (get_file (self), lines);

  gdk_clipboard_set_text (gtk_widget_get_clipboard (widget), text);
  gtk_widget_activate_action (widget, "win.show-toast", "s", _ ("Copied to clipboard"));
}

static void
quote_action (GtkWidget *widget, const char *action, GVariant *parameter)
{
  /* In a narrow window, the pane makes way for the composer. */
  g_autoptr (AgsFileDiff) self = g_object_ref (AGS_FILE_DIFF (widget));
  g_autoptr (GArray) lines = dup_selected_lines (self);
  g_autofree char *quote = ags_diff_quote (get_file (self), lines);
  g_autofree char *limit = g_format_size (MAX_QUOTE_BYTES);
  /* Translators: %s is a size, such as “100 kB”. */
  g_autofree char *refusal = g_strdup_printf (_ ("Select fewer lines: a quote can hold %s"), limit);

  if (strlen (quote) > MAX_QUOTE_BYTES)
    gtk_widget_activate_action (widget, "win.show-toast", "s", refusal);
  else
    gtk_widget_activate_action (widget, "chat.quote", "s", quote);
}

static void
activate_cb (AgsFileDiff *self, guint position)
{
  GtkSelectionModel *selection = gtk_list_view_get_model (self->list);

  if (!gtk_selection_model_is_selected (selection, position))
    gtk_selection_model_select_item (selection, position, TRUE);
  gtk_widget_activate_action (GTK_WIDGET (self), "diff.quote", NULL);
}

static void
set_up_item_cb (AgsFileDiff *self, GtkListItem *item)
{
  GtkAdjustment *adjustment = gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (self->list));
  GtkWidget *row = g_object_new (AGS_TYPE_DIFF_ROW, NULL);

  g_signal_connect_object (adjustment, "changed", G_CALLBACK (ags_diff_row_catch_up), row,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (adjustment, "value-changed", G_CALLBACK (ags_diff_row_catch_up), row,
                           G_CONNECT_SWAPPED);
  gtk_list_item_set_child (item, row);
}

static void
bind_item_cb (AgsFileDiff *self, GtkListItem *item)
{
  GtkWidget *row = gtk_list_item_get_child (item);
  g_autofree char *name = NULL;

  ags_diff_row_show (AGS_DIFF_ROW (row), self->text,
                     ags_positions_read_item (gtk_list_item_get_item (item)), self->is_split);
  name = ags_diff_row_describe (AGS_DIFF_ROW (row));
  ags_widget_set_accessible_label (gtk_widget_get_parent (row), name);
}

static void
explain_lack_of_lines (AgsFileDiff *self, AgsChangedFile *file)
{
  const char *title = _ ("No Lines Changed");
  g_autofree char *text = NULL;

  if (file->is_binary)
    {
      title = _ ("Binary File");
      text = g_strdup (_ ("Its changes cannot be shown as text"));
    }
  else if (file->status == AGS_FILE_RENAMED)
    {
      title = _ ("Renamed File");
      /* Translators: %s is the path that a file had before. */
      text = g_strdup_printf (_ ("It was “%s”, and its content is the same"), file->old_path);
    }
  else if (file->status != AGS_FILE_MODIFIED)
    title = _ ("Empty File");

  ags_status_page_show (self->page, NULL, title, text);
}

static void
ags_file_diff_dispose (GObject *object)
{
  gtk_widget_dispose_template (GTK_WIDGET (object), AGS_TYPE_FILE_DIFF);
  g_clear_object (&AGS_FILE_DIFF (object)->text);

  G_OBJECT_CLASS (ags_file_diff_parent_class)->dispose (object);
}

static void
ags_file_diff_class_init (AgsFileDiffClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ags_file_diff_dispose;

  gtk_widget_class_install_action (widget_class, "diff.copy", NULL, copy_action);
  gtk_widget_class_install_action (widget_class, "diff.quote", NULL, quote_action);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_c, GDK_CONTROL_MASK, "diff.copy",
                                       NULL);

  g_type_ensure (AGS_TYPE_TAB_STOP);
  gtk_widget_class_set_css_name (widget_class, "filediff");
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/example/AgentShell/review/ags-file-diff.ui");
  gtk_widget_class_bind_template_child (widget_class, AgsFileDiff, lines);
  gtk_widget_class_bind_template_child (widget_class, AgsFileDiff, list);
  gtk_widget_class_bind_template_child (widget_class, AgsFileDiff, bar);
  gtk_widget_class_bind_template_child (widget_class, AgsFileDiff, hint);
  gtk_widget_class_bind_template_child (widget_class, AgsFileDiff, page);
  gtk_widget_class_bind_template_callback (widget_class, activate_cb);
  gtk_widget_class_bind_template_callback (widget_class, set_up_item_cb);
  gtk_widget_class_bind_template_callback (widget_class, bind_item_cb);
}

static void
ags_file_diff_init (AgsFileDiff *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

static gboolean
is_showing (AgsFileDiff *self, AgsChangedFile *file)
{
  return file != NULL && self->text != NULL && ags_changed_file_equal (file, get_file (self));
}

void
ags_file_diff_show (AgsFileDiff *self, AgsChangedFile *file, gboolean is_split)
{
  gboolean is_same = is_showing (self, file);
  g_autoptr (GtkMultiSelection) selection = NULL;
  guint n_rows = 0;

  /* Half the width would stay empty. */
  is_split = is_split && file != NULL && !ags_changed_file_is_one_sided (file);
  if (is_same && self->is_split == is_split)
    return;

  /* The old rows go first, as they must not be bound to another file. */
  gtk_list_view_set_model (self->list, NULL);
  self->is_split = is_split;
  if (!is_same)
    {
      g_clear_object (&self->text);
      self->text = file != NULL ? ags_diff_text_new (file) : NULL;
    }

  if (file != NULL)
    n_rows = is_split ? file->pairs->len : file->lines->len;
  if (file != NULL && n_rows == 0)
    explain_lack_of_lines (self, file);
  gtk_widget_set_visible (GTK_WIDGET (self->page), file != NULL && n_rows == 0);
  gtk_widget_set_visible (self->lines, n_rows > 0);
  gtk_widget_set_visible (self->bar, n_rows > 0);

  selection = gtk_multi_selection_new (ags_positions_new (n_rows));
  AGS_WATCH (self, selection, "selection-changed", update_bar);
  gtk_list_view_set_model (self->list, GTK_SELECTION_MODEL (selection));
  update_bar (self);
}
