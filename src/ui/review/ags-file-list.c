/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/review/ags-file-list.h"

#include "base/ags-property.h"
#include "ui/review/ags-change-row.h"
#include "ui/review/ags-tab-stop.h"
#include "ui/widgets/ags-list-update.h"
#include "ui/widgets/ags-ramp.h"
#include "ui/widgets/ags-widget-util.h"

#define FILE_KEY "ags-file"

struct _AgsFileList
{
  AdwBin parent_instance;

  GtkWidget *view;
  GtkSingleSelection *selection;
  GListStore *files;

  AgsReviewNotes *notes;
  gboolean is_updating;
};

G_DEFINE_FINAL_TYPE (AgsFileList, ags_file_list, ADW_TYPE_BIN)

static void
selected_cb (AgsFileList *self)
{
  if (!self->is_updating)
    g_signal_emit_by_name (self, "chosen", gtk_single_selection_get_selected (self->selection),
                           FALSE);
}

static void
activate_cb (AgsFileList *self, guint position)
{
  g_signal_emit_by_name (self, "chosen", position, TRUE);
}

static void
show_viewed (GtkListItem *item, AgsReviewNotes *notes)
{
  AgsListedFile *file = gtk_list_item_get_item (item);

  if (file != NULL)
    ags_widget_set_css_class (
        gtk_list_item_get_child (item), "viewed",
        ags_review_notes_is_viewed (notes, file->diff->path, file->viewed_mark));
}

static void
set_up_item_cb (AgsFileList *self, GtkListItem *item)
{
  gtk_list_item_set_child (item, g_object_new (AGS_TYPE_CHANGE_ROW, NULL));
  AGS_WATCH (item, self->notes, "changed", show_viewed);
}

static void
bind_item_cb (AgsFileList *self, GtkListItem *item)
{
  GtkWidget *row = gtk_list_item_get_child (item);
  g_autofree char *name = NULL;

  /* GTK 4.8 binds a row again whenever it moves or is selected. */
  if (g_object_get_data (G_OBJECT (row), FILE_KEY) == gtk_list_item_get_item (item))
    return;

  g_object_set_data_full (G_OBJECT (row), FILE_KEY, g_object_ref (gtk_list_item_get_item (item)),
                          g_object_unref);
  name = ags_change_row_show (AGS_CHANGE_ROW (row), gtk_list_item_get_item (item), FALSE);
  ags_widget_set_accessible_label (gtk_widget_get_parent (row), name);
  show_viewed (item, self->notes);
}

static void
ags_file_list_dispose (GObject *object)
{
  AgsFileList *self = AGS_FILE_LIST (object);

  self->is_updating = TRUE;
  adw_bin_set_child (ADW_BIN (self), NULL);
  gtk_widget_dispose_template (GTK_WIDGET (self), AGS_TYPE_FILE_LIST);
  g_clear_object (&self->files);
  g_clear_object (&self->notes);

  G_OBJECT_CLASS (ags_file_list_parent_class)->dispose (object);
}

static void
ags_file_list_class_init (AgsFileListClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ags_file_list_dispose;

  AGS_SIGNAL (klass, "chosen", 2, G_TYPE_UINT, G_TYPE_BOOLEAN);

  g_type_ensure (AGS_TYPE_TAB_STOP);
  gtk_widget_class_set_css_name (widget_class, "filelist");
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/example/AgentShell/review/ags-file-list.ui");
  gtk_widget_class_bind_template_child (widget_class, AgsFileList, view);
  gtk_widget_class_bind_template_child (widget_class, AgsFileList, selection);
  gtk_widget_class_bind_template_callback (widget_class, activate_cb);
  gtk_widget_class_bind_template_callback (widget_class, bind_item_cb);
  gtk_widget_class_bind_template_callback (widget_class, selected_cb);
  gtk_widget_class_bind_template_callback (widget_class, set_up_item_cb);
}

static void
ags_file_list_init (AgsFileList *self)
{
  g_autoptr (GtkSliceListModel) ramp = NULL;

  gtk_widget_init_template (GTK_WIDGET (self));
  self->files = g_list_store_new (AGS_TYPE_LISTED_FILE);
  ramp = ags_ramp_new (G_LIST_MODEL (g_object_ref (self->files)));
  gtk_single_selection_set_model (self->selection, G_LIST_MODEL (ramp));
}

void
ags_file_list_show (AgsFileList *self, GPtrArray *files, AgsReviewNotes *notes)
{
  g_set_object (&self->notes, notes);
  self->is_updating = TRUE;
  ags_list_store_update (self->files, files);
  self->is_updating = FALSE;
}

void
ags_file_list_follow (AgsFileList *self, AgsListedFile *file)
{
  guint position;

  if (!g_list_store_find (self->files, file, &position)
      || position >= g_list_model_get_n_items (G_LIST_MODEL (self->selection)))
    return;

  self->is_updating = TRUE;
  gtk_single_selection_set_selected (self->selection, position);
  gtk_widget_activate_action (self->view, "list.scroll-to-item", "u", position);
  self->is_updating = FALSE;
}
