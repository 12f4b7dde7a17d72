/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "model/ags-keyed-list.h"

#include "base/ags-util.h"

struct _AgsKeyedList
{
  GObject parent_instance;

  GType item_type;
  AgsKeyFunc get_key;
  GArray *items;
  GHashTable *by_key;
};

static void list_model_init (GListModelInterface *iface);

G_DEFINE_FINAL_TYPE_WITH_CODE (AgsKeyedList, ags_keyed_list, G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (G_TYPE_LIST_MODEL, list_model_init))

static GType
get_item_type (GListModel *model)
{
  return AGS_KEYED_LIST (model)->item_type;
}

static guint
get_n_items (GListModel *model)
{
  return AGS_KEYED_LIST (model)->items->len;
}

static gpointer
get_item (GListModel *model, guint index)
{
  gpointer item = ags_keyed_list_get (AGS_KEYED_LIST (model), index);

  return item != NULL ? g_object_ref (item) : NULL;
}

static void
list_model_init (GListModelInterface *iface)
{
  iface->get_item_type = get_item_type;
  iface->get_n_items = get_n_items;
  iface->get_item = get_item;
}

static gboolean
replace_from (AgsKeyedList *self, guint start, GPtrArray *items)
{
  AgsSplice splice = { start, self->items->len - start, items->pdata, items->len };

  if (!ags_splice_narrow (&splice, (gpointer *) self->items->data))
    return FALSE;

  ags_keyed_list_splice (self, splice.start, splice.n_old, splice.fresh, splice.n_fresh);
  return TRUE;
}

static void
ags_keyed_list_finalize (GObject *object)
{
  AgsKeyedList *self = AGS_KEYED_LIST (object);

  g_hash_table_unref (self->by_key);
  for (guint i = 0; i < self->items->len; i++)
    g_object_unref (ags_keyed_list_get (self, i));
  g_array_unref (self->items);

  G_OBJECT_CLASS (ags_keyed_list_parent_class)->finalize (object);
}

static void
ags_keyed_list_class_init (AgsKeyedListClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_keyed_list_finalize;
}

static void
ags_keyed_list_init (AgsKeyedList *self)
{
  self->items = g_array_new (FALSE, FALSE, sizeof (gpointer));
  self->by_key = g_hash_table_new (g_str_hash, g_str_equal);
}

AgsKeyedList *
ags_keyed_list_new (GType item_type, AgsKeyFunc get_key)
{
  AgsKeyedList *self = g_object_new (AGS_TYPE_KEYED_LIST, NULL);

  self->item_type = item_type;
  self->get_key = get_key;
  return self;
}

gpointer
ags_keyed_list_lookup (AgsKeyedList *self, const char *key)
{
  return key != NULL ? g_hash_table_lookup (self->by_key, key) : NULL;
}

gpointer
ags_keyed_list_get (AgsKeyedList *self, guint index)
{
  return index < self->items->len ? g_array_index (self->items, gpointer, index) : NULL;
}

gpointer
ags_keyed_list_get_last (AgsKeyedList *self)
{
  return self->items->len > 0 ? ags_keyed_list_get (self, self->items->len - 1) : NULL;
}

guint
ags_keyed_list_get_size (AgsKeyedList *self)
{
  return self->items->len;
}

gboolean
ags_keyed_list_find (AgsKeyedList *self, gpointer item, guint *index)
{
  /* What changes is nearly always near the end. */
  for (guint i = self->items->len; i > 0; i--)
    if (ags_keyed_list_get (self, i - 1) == item)
      {
        *index = i - 1;
        return TRUE;
      }

  return FALSE;
}

void
ags_keyed_list_splice (AgsKeyedList *self, guint index, guint n_removed, gpointer *added,
                       guint n_added)
{
  g_autoptr (GPtrArray) removed = g_ptr_array_new_with_free_func (g_object_unref);

  g_return_if_fail (index + n_removed <= self->items->len);

  if (n_removed == 0 && n_added == 0)
    return;

  for (guint i = 0; i < n_removed; i++)
    {
      gpointer item = ags_keyed_list_get (self, index + i);

      g_hash_table_remove (self->by_key, self->get_key (item));
      g_ptr_array_add (removed, item);
    }
  for (guint i = 0; i < n_added; i++)
    g_hash_table_replace (self->by_key, (char *) self->get_key (added[i]), g_object_ref (added[i]));

  if (n_removed > 0)
    g_array_remove_range (self->items, index, n_removed);
  g_array_insert_vals (self->items, index, added, n_added);

  g_list_model_items_changed (G_LIST_MODEL (self), index, n_removed, n_added);
}

void
ags_keyed_list_append (AgsKeyedList *self, gpointer item)
{
  ags_keyed_list_splice (self, self->items->len, 0, &item, 1);
}

void
ags_keyed_list_remove (AgsKeyedList *self, gpointer item)
{
  guint index;

  if (ags_keyed_list_find (self, item, &index))
    ags_keyed_list_splice (self, index, 1, NULL, 0);
}

void
ags_keyed_list_set_key (AgsKeyedList *self, gpointer item, const char *key, AgsSetKeyFunc set)
{
  g_return_if_fail (ags_keyed_list_lookup (self, self->get_key (item)) == item);
  g_return_if_fail (ags_keyed_list_lookup (self, key) == NULL);

  g_hash_table_remove (self->by_key, self->get_key (item));
  set (item, key);
  g_hash_table_insert (self->by_key, (char *) self->get_key (item), item);
}

gboolean
ags_keyed_list_merge (AgsKeyedList *self, guint start, GPtrArray *wanted, AgsKeepFunc keep,
                      gpointer user_data)
{
  g_autoptr (GHashTable) is_wanted = g_hash_table_new (NULL, NULL);
  /* Wanted item (or NULL, for the start) → the kept items that follow it. */
  g_autoptr (GHashTable) followers =
      g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_ptr_array_unref);
  g_autoptr (GPtrArray) merged = g_ptr_array_new ();
  gpointer leader = NULL;

  for (guint i = 0; i < wanted->len; i++)
    g_hash_table_add (is_wanted, wanted->pdata[i]);

  for (guint i = start; i < self->items->len; i++)
    {
      gpointer item = ags_keyed_list_get (self, i);

      if (g_hash_table_contains (is_wanted, item))
        leader = item;
      else if (keep != NULL && keep (item, user_data))
        {
          if (!g_hash_table_contains (followers, leader))
            g_hash_table_insert (followers, leader, g_ptr_array_new ());
          g_ptr_array_add (g_hash_table_lookup (followers, leader), item);
        }
    }

  for (guint i = 0; i <= wanted->len; i++)
    {
      gpointer item = i > 0 ? wanted->pdata[i - 1] : NULL;
      GPtrArray *kept = g_hash_table_lookup (followers, item);

      if (item != NULL)
        g_ptr_array_add (merged, item);
      if (kept != NULL)
        g_ptr_array_extend (merged, kept, NULL, NULL);
    }

  return replace_from (self, start, merged);
}
