/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/review/ags-positions.h"

struct _AgsPositions
{
  GObject parent_instance;

  GObject **items;
  guint n_items;
};

static void list_model_init (GListModelInterface *iface);

G_DEFINE_FINAL_TYPE_WITH_CODE (AgsPositions, ags_positions, G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (G_TYPE_LIST_MODEL, list_model_init))

static GType
get_item_type (GListModel *model)
{
  return G_TYPE_OBJECT;
}

static guint
get_n_items (GListModel *model)
{
  return AGS_POSITIONS (model)->n_items;
}

static gpointer
get_item (GListModel *model, guint position)
{
  AgsPositions *self = AGS_POSITIONS (model);

  if (position >= self->n_items)
    return NULL;

  if (self->items[position] == NULL)
    {
      self->items[position] = g_object_new (G_TYPE_OBJECT, NULL);
      g_object_set_data (self->items[position], "position", GUINT_TO_POINTER (position));
    }
  return g_object_ref (self->items[position]);
}

static void
list_model_init (GListModelInterface *iface)
{
  iface->get_item_type = get_item_type;
  iface->get_n_items = get_n_items;
  iface->get_item = get_item;
}

static void
ags_positions_finalize (GObject *object)
{
  AgsPositions *self = AGS_POSITIONS (object);

  for (guint i = 0; i < self->n_items; i++)
    g_clear_object (&self->items[i]);
  g_free (self->items);

  G_OBJECT_CLASS (ags_positions_parent_class)->finalize (object);
}

static void
ags_positions_class_init (AgsPositionsClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_positions_finalize;
}

static void
ags_positions_init (AgsPositions *self)
{
}

GListModel *
ags_positions_new (guint n_items)
{
  AgsPositions *self = g_object_new (AGS_TYPE_POSITIONS, NULL);

  self->items = g_new0 (GObject *, n_items);
  self->n_items = n_items;
  return G_LIST_MODEL (self);
}

guint
ags_positions_read_item (gpointer item)
{
  return GPOINTER_TO_UINT (g_object_get_data (item, "position"));
}
