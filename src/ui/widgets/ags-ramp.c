/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/widgets/ags-ramp.h"

#define FIRST_ITEMS 2
#define MAX_STEP 16
#define STEP_MS 16
/* A view has no rows for those beyond. */
#define LAST_ITEM 210
#define SOURCE_KEY "ags-ramp-source"

static void
remove_source (gpointer id)
{
  g_source_remove (GPOINTER_TO_UINT (id));
}

static gboolean
step_cb (gpointer ramp)
{
  guint size = gtk_slice_list_model_get_size (ramp);

  if (size >= MIN (LAST_ITEM, g_list_model_get_n_items (gtk_slice_list_model_get_model (ramp))))
    ags_ramp_finish (ramp);
  else
    gtk_slice_list_model_set_size (ramp, size + MIN (2 * size, MAX_STEP));
  return G_SOURCE_CONTINUE;
}

static void
items_changed_cb (GtkSliceListModel *ramp)
{
  if (g_list_model_get_n_items (gtk_slice_list_model_get_model (ramp)) == 0)
    {
      g_object_set_data (G_OBJECT (ramp), SOURCE_KEY, NULL);
      gtk_slice_list_model_set_size (ramp, FIRST_ITEMS);
    }
  else if (gtk_slice_list_model_get_size (ramp) == FIRST_ITEMS)
    g_object_set_data_full (G_OBJECT (ramp), SOURCE_KEY,
                            GUINT_TO_POINTER (g_timeout_add_full (G_PRIORITY_DEFAULT_IDLE, STEP_MS,
                                                                  step_cb, ramp, NULL)),
                            remove_source);
}

GtkSliceListModel *
ags_ramp_new (GListModel *model)
{
  GtkSliceListModel *ramp = gtk_slice_list_model_new (model, 0, FIRST_ITEMS);

  g_signal_connect_object (model, "items-changed", G_CALLBACK (items_changed_cb), ramp,
                           G_CONNECT_SWAPPED);
  return ramp;
}

void
ags_ramp_finish (GtkSliceListModel *ramp)
{
  g_object_set_data (G_OBJECT (ramp), SOURCE_KEY, NULL);
  gtk_slice_list_model_set_size (ramp, G_MAXINT);
}
